package retrieval

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gyrus/schemas"
)

// A chain of facts is a sure answer from surePoints above the best hit. Its alternatives are the chains up to alternativesBehind below it.
const surePoints, alternativesBehind = 3, 4

// bestChains returns the chains that may be among the hits, best first.
func (w *walk) bestChains(ctx context.Context) ([]*chain, error) {
	chains := slices.SortedFunc(maps.Values(w.reached), byPoints)
	chains = chains[:min(len(chains), 4*w.Limit+extraRead)]
	var unchecked []schemas.ID
	for _, c := range chains {
		if c.link.short != "" {
			unchecked = append(unchecked, c.Memory)
		}
	}
	err := w.load(ctx, unchecked)
	return slices.DeleteFunc(chains, func(c *chain) bool {
		return c.from == nil || w.restsOnOutdated(c) || c.link.short != "" && !w.holds(c.Scored, c.link)
	}), err
}

func (w *walk) restsOnOutdated(c *chain) bool {
	return c != nil && (w.outdated[c.Scored] || w.restsOnOutdated(c.from))
}

// rank lifts each entry to the points of the best chain through it, and adds those that only a chain found.
func (w *walk) rank(ranked []*Scored, chains []*chain) []*Scored {
	if len(chains) == 0 {
		return ranked
	}
	top := max(w.best, chains[0].points)
	// Each step is a little behind the one before, so that a chain reads in order.
	const behind = 0.001
	var lift func(c *chain, points float32) float32
	lift = func(c *chain, points float32) float32 {
		if c.from != nil {
			points = lift(c.from, points) - behind
		}
		if c.way == nil && (c.late || points > c.Score) {
			if c.late {
				ranked = append(ranked, c.Scored)
			}
			c.way, c.lift, c.Score, c.unrelated = c, max(points-c.Score, 0), max(points, c.Score), false
		}
		return points
	}
	for _, c := range chains {
		// Chains that are better than the best hit share the last point below it.
		points := min(c.points, w.best-1) + max(c.points-w.best+1, 0)/(top-w.best+1+behind)*(1-behind)
		lift(c, points)
	}
	slices.SortFunc(ranked, byScore)
	return w.withoutFiller(ranked, chains)
}

// withoutFiller leaves out what would only mislead if the best answer is a chain of facts: outdated facts and, if the
// answer is sure, all but its close alternatives and the best single hit about the question's name.
func (w *walk) withoutFiller(ranked []*Scored, chains []*chain) []*Scored {
	answer := chains[0]
	if answer.facts == 0 || answer.points <= w.best {
		return ranked
	}
	ranked = slices.DeleteFunc(ranked, func(c *Scored) bool { return w.outdated[c] })
	if w.answered = answer.points > w.best+surePoints && !w.question.all && !w.IncludePast; !w.answered {
		return ranked
	}
	alternatives := slices.DeleteFunc(chains, func(c *chain) bool { return c.points < answer.points-alternativesBehind })
	return slices.DeleteFunc(ranked, func(c *Scored) bool {
		isBestHit := c.Score >= w.best && w.nested.name.not(c.has) == termSet{}
		return !isBestHit && !slices.ContainsFunc(alternatives, func(other *chain) bool { return other.passes(c.Memory) })
	})
}

// liftChains gives hits the points of their chains. It comes after the leading hits have been
// weighed against each other, and leaves the first in its place, so that a chain never spoils a direct answer.
func liftChains(_ context.Context, hits []Hit) ([]Hit, error) {
	if !slices.ContainsFunc(hits, func(h Hit) bool { return h.scored.lift > 0 }) {
		return hits, nil
	}
	best := float64(slices.MaxFunc(hits, func(a, b Hit) int { return cmp.Compare(a.scored.Score, b.scored.Score) }).scored.Score)
	for i := range hits {
		if h := &hits[i]; h.scored.lift > 0 {
			h.addPoints("path", max(float64(h.scored.Score)+min(hits[0].points-best, 0)-h.points, 0))
		}
	}
	slices.SortStableFunc(hits[1:], byHitPoints)
	return hits, nil
}
