package retrieval

import (
	"context"
	"slices"
	"strings"

	"gyrus/internal/text/names"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// branch is a link of a chain, with the numbers that its terms have in the index's query.
type branch struct {
	from *chain
	link
	numbers []int32
}

// step returns the best chains that are one entry longer than those of a frontier.
func (w *walk) step(ctx context.Context, frontier []*chain, step int) ([]*chain, error) {
	branches, err := w.branches(ctx, frontier, step)
	if err != nil {
		return nil, err
	}
	next, err := w.extend(ctx, branches, step)
	return w.keepBest(next), err
}

// extend returns a chain for each entry that a branch leads to.
func (w *walk) extend(ctx context.Context, branches []branch, step int) ([]*chain, error) {
	if branches = w.withJoinedNames(branches); len(branches) == 0 {
		return nil, nil
	}
	query := w.queryFor(branches)
	pool, err := w.Index.Candidates(ctx, w.Scope, query)
	if err != nil {
		return nil, err
	}
	if err := w.addCrowdedOut(ctx, branches, &pool, query.Depth); err != nil {
		return nil, err
	}
	var next []*chain
	var steps []factStep
	found := map[string]*named{}
	for i := range branches {
		b := &branches[i]
		key := strings.Join(b.terms, " ")
		if found[key] == nil {
			found[key] = w.findNamed(b, &pool, query.Depth)
		}
		entries := found[key]
		if b.from.isOfFacts() {
			steps = append(steps, w.factSteps(b, entries.options, entries.having)...)
		}
		for _, s := range entries.sighted {
			if b.from.Scored != nil && !b.from.passes(s.Memory) && (b.from.facts == 0 || !isFact(s)) {
				signals := w.measureStep(*b, s, step, entries.having)
				points := b.from.points + dot(signals[:], w.weights[:])
				next = append(next, &chain{Scored: s.Scored, from: b.from, link: b.link, covered: b.from.covered.or(s.has), points: points})
			}
		}
	}
	ofFacts, err := w.takeFactSteps(ctx, steps)
	return append(next, ofFacts...), err
}

// branches reads the names in the entries of a frontier, as their memories now stand.
func (w *walk) branches(ctx context.Context, frontier []*chain, step int) (branches []branch, err error) {
	ids := make([]schemas.ID, len(frontier))
	for i, c := range frontier {
		ids[i] = c.Memory
	}
	if err := w.load(ctx, ids); err != nil {
		return nil, err
	}
	for i, c := range frontier {
		if !w.holds(c.Scored, c.link) {
			continue
		}
		var links []link
		if c.facts > 0 {
			links = w.factLinks(c)
		} else if links = w.linksOf(w.textOf(c.Scored)); step == 0 && i == 0 {
			links = append(links, w.askedLinks(c.Scored)...)
		}
		for _, l := range links {
			if !c.follows(l) {
				branches = append(branches, branch{from: c, link: l})
			}
		}
	}
	return firstNames(branches), nil
}

// firstNames keeps the branches of the first branchesMax names.
func firstNames(branches []branch) []branch {
	kept := map[[2]string]bool{}
	return slices.DeleteFunc(branches, func(b branch) bool {
		key := [2]string{b.name, b.short}
		if len(kept) < branchesMax {
			kept[key] = true
		}
		return !kept[key]
	})
}

// textOf returns the title and the passage of a loaded entry.
func (w *walk) textOf(c *Scored) (title, passage string) {
	title, body := wording.TextAt(w.memories[c.Memory], w.AsOf)
	spans := splitBody(body)
	span := spans[min(max(c.Number, 0), len(spans)-1)]
	return title, body[span.start:span.end]
}

// holds reports whether a loaded entry may be shown, and has the name of the link that led to it.
// Terms do not tell "Priya" alone from the first name of another Priya.
func (w *walk) holds(c *Scored, l link) bool {
	if m := w.visible(c.Memory); m == nil || !w.passesFilter(m) {
		return false
	}
	return l.short == "" || !slices.ContainsFunc(w.namesIn(titled(w.textOf(c))), func(n names.Name) bool {
		return n.Short == l.short && n.Key != names.Key(l.name)
	})
}

// queryFor returns the query for the entries that have the branches' names, and numbers their terms.
func (w *walk) queryFor(branches []branch) Query {
	query := Query{Vector: w.Vector, Filter: w.filter, Depth: perName}
	if len(w.nested.asks) > 0 {
		query.Depth = perFactName
	}
	for _, term := range w.pool.Terms {
		query.Terms = append(query.Terms, Term{Text: term.Text})
	}
	query.Asked = len(query.Terms)
	for i := range branches {
		b := &branches[i]
		b.numbers = query.number(b.terms)
		if !slices.ContainsFunc(query.Names, func(other []int32) bool { return slices.Equal(other, b.numbers) }) {
			query.Names = append(query.Names, b.numbers)
		}
	}
	return query
}

// named is the entries of a pool that have one name.
type named struct {
	sighted []sighting
	// options is empty unless the question is nested.
	options []option
	// having is about how many of the workspace's entries have the name.
	having int
}

// findNamed returns the entries that have a branch's name, in a pool with up to depth for each name.
func (w *walk) findNamed(b *branch, pool *Pool, depth int) *named {
	var found named
	for i := range pool.Candidates {
		if s := sight(nil, pool.Candidates[i].Matches, b.numbers); s.count > 0 {
			s.Scored = w.measured(&pool.Candidates[i])
			found.sighted = append(found.sighted, s)
		}
	}
	if found.having = len(found.sighted); found.having >= depth {
		// There may be more than the index gave, but no more than have the name's rarest term.
		rarest := slices.MinFunc(b.numbers, func(x, y int32) int { return pool.Terms[x].Entries - pool.Terms[y].Entries })
		found.having = max(pool.Terms[rarest].Entries, depth)
	}
	if len(w.nested.asks) > 0 {
		found.options = w.optionsOf(found.sighted)
	}
	return &found
}

// measured returns a candidate with the signals that it has for the query itself.
func (w *walk) measured(candidate *Candidate) *Scored {
	key := entryKey{candidate.Memory, candidate.Number}
	if w.entries[key] == nil {
		own := *candidate
		own.Matches = slices.DeleteFunc(slices.Clone(own.Matches), func(m Match) bool { return int(m.Term) >= len(w.pool.Terms) })
		c := w.scorer.measureLate(&own)
		c.Score, c.late = min(c.Signals.Dot(w.search.weights), w.best-1), true
		w.entries[key] = c
	}
	return w.entries[key]
}

// number returns the places of some terms among the query's, and adds those that it lacks.
func (q *Query) number(terms []string) (places []int32) {
	for _, term := range terms {
		place := slices.Index(q.Terms, Term{Text: term})
		if place < 0 {
			place, q.Terms = len(q.Terms), append(q.Terms, Term{Text: term})
		}
		places = append(places, int32(place))
	}
	return places
}
