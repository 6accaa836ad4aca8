package retrieval

import (
	"context"
	"math"
	"slices"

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
	if err != nil || len(branches) == 0 {
		return nil, err
	}
	pool, err := w.Index.Candidates(ctx, w.Scope, w.queryFor(branches))
	if err != nil {
		return nil, err
	}
	var next []*chain
	for _, b := range branches {
		next = append(next, w.extend(b, &pool, step)...)
	}
	return w.keepBest(next), nil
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
		if !w.holds(c) {
			continue
		}
		links := w.linksOf(w.textOf(c))
		if step == 0 && i == 0 && c.answered == len(w.nested.asks) {
			links = append(links, w.askedLinks(c.Scored)...)
		}
		for _, l := range links {
			if !c.follows(l) {
				branches = append(branches, branch{from: c, link: l})
			}
		}
	}
	return w.withAliases(ctx, branches[:min(len(branches), branchesMax)])
}

// textOf returns the title and the passage of a chain's loaded entry.
func (w *walk) textOf(c *chain) (title, passage string) {
	title, body := wording.TextAt(w.memories[c.Memory], w.AsOf)
	spans := splitBody(body)
	span := spans[min(max(c.Number, 0), len(spans)-1)]
	return title, body[span.start:span.end]
}

// holds reports whether a chain's loaded entry may be shown, and has the name that led to it.
// Terms do not tell "Priya" alone from the first name of another Priya.
func (w *walk) holds(c *chain) bool {
	if m := w.visible(c.Memory); m == nil || !w.passesFilter(m) {
		return false
	}
	return c.link.short == "" || !slices.ContainsFunc(names.In(titled(w.textOf(c))), func(n names.Name) bool {
		return n.Short == c.link.short && n.Key != names.Key(c.link.name)
	})
}

// withAliases adds a branch for each other name that a branch's entity has been given.
func (w *walk) withAliases(ctx context.Context, branches []branch) ([]branch, error) {
	if w.Aliases == nil || len(branches) == 0 {
		return branches, nil
	}
	written := make([]string, len(branches))
	for i, b := range branches {
		written[i] = b.name
	}
	aliases, err := w.Aliases(ctx, w.Workspace, written)
	for _, b := range branches {
		for _, alias := range aliases[b.name] {
			if b.terms = w.analyzer.Terms(alias); len(b.terms) > 0 {
				branches = append(branches, b)
			}
		}
	}
	return branches, err
}

// queryFor returns the query for the entries that have the branches' names, and numbers their terms.
func (w *walk) queryFor(branches []branch) Query {
	query := Query{Vector: w.Vector, Filter: w.filter, Depth: perName}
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

// extend returns a chain for each entry of a pool that has a branch's name.
func (w *walk) extend(b branch, pool *Pool, step int) (chains []*chain) {
	var sighted []sighting
	having := 0
	for i := range pool.Candidates {
		candidate := &pool.Candidates[i]
		s := sight(nil, candidate.Matches, b.numbers)
		if having += min(s.count, 1); s.count > 0 && !b.from.passes(candidate.Memory) {
			s.Scored = w.measured(candidate)
			sighted = append(sighted, s)
		}
	}
	if having >= perName {
		// There may be more than the index gave, but no more than have the name's rarest term.
		rarest := slices.MinFunc(b.numbers, func(x, y int32) int { return pool.Terms[x].Entries - pool.Terms[y].Entries })
		having = max(pool.Terms[rarest].Entries, perName)
	}
	commonness := float32(math.Log(float64(max(having, 1))))
	if b.from.answered < len(w.nested.asks) {
		facts := slices.DeleteFunc(slices.Clone(sighted), func(s sighting) bool { return !isFact(s) })
		chains = w.answer(b.from, facts, StepWeights{factLater: 1, factCommonName: commonness, factDoubtful: flag(b.doubtful)})
		sighted = slices.DeleteFunc(sighted, isFact)
	}
	for _, s := range sighted {
		signals := w.measureStep(b, s, step)
		signals[stepCommonName] = commonness
		chains = append(chains, &chain{Scored: s.Scored, covered: b.from.covered.or(s.has), answered: len(w.nested.asks), points: b.from.points + signals.dot(w.weights)})
	}
	for _, c := range chains {
		c.from, c.link = b.from, b.link
	}
	return chains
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
