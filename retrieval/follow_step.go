package retrieval

import (
	"context"
	"slices"

	"gyrus/internal/text/names"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// branch is a link by which a chain may go on.
type branch struct {
	from *chain
	link
	// to is the entries that have its name.
	to *named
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
	if err := w.findNamed(ctx, branches); err != nil {
		return nil, err
	}
	if err := w.addCrowdedOut(ctx, branches); err != nil {
		return nil, err
	}
	var next []*chain
	var steps []factStep
	for i := range branches {
		b := &branches[i]
		if b.from.isOfFacts() {
			steps = append(steps, w.factSteps(b)...)
		}
		for _, s := range b.to.sighted {
			if b.from.Scored != nil && !b.from.passes(s.Memory) && (b.from.facts == 0 || !isFact(s)) {
				signals := w.measureStep(b, s, step)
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
