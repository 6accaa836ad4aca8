package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"gyrus/schemas"
)

const (
	// stepsMax is how many steps lead on from a hit, so that a chain has up to four memories.
	stepsMax = 3
	// beam is how many chains are followed at each step, and perName how many entries the index gives for a name.
	beam, perName = 4, 12
	// factBeam takes the place of beam among short facts, which have few names each.
	factBeam = 8
	// branchesMax bounds the names that one step looks up.
	branchesMax = 32
)

// chain is an entry with the way by which it was reached.
type chain struct {
	*Scored
	// from is the chain that led here by a link. It is nil for a hit of the query itself.
	from *chain
	link link
	// covered is the query's terms that any entry on the way has.
	covered termSet
	// answered counts the hops of a nested question that the way has answered.
	answered int
	// points is on the scale of scores.
	points float32
}

func (c *chain) passes(memory schemas.ID) bool {
	return c != nil && (c.Memory == memory || c.from.passes(memory))
}

// follows reports whether a chain has already followed a name, or a longer form of it.
func (c *chain) follows(l link) bool {
	return c != nil && (!slices.ContainsFunc(l.terms, func(term string) bool { return !slices.Contains(c.link.terms, term) }) || c.from.follows(l))
}

// path returns the steps that led to a chain's end. The query's own names are not steps.
func (c *chain) path() []schemas.PathStep {
	if c == nil || c.from == nil || c.link.asked {
		return nil
	}
	return append(c.from.path(), schemas.PathStep{MemoryID: c.from.Memory, Entity: c.link.name})
}

// walk follows names from the best hits of a search.
type walk struct {
	*search
	weights *StepWeights
	// asked numbers the query's terms.
	asked  map[string]int
	nested nested
	best   float32
	// entries has every entry met so far, and reached the best chain that ends at each memory.
	entries map[entryKey]*Scored
	reached map[stop]*chain
}

// stop is where a chain ends.
type stop struct {
	memory   schemas.ID
	answered int
}

type entryKey struct {
	memory schemas.ID
	number int
}

// followNames adds the entries that the best ones lead to through the names in them, and
// ranks each by the best chain that it is part of. The best entry keeps its place.
func (s *search) followNames(ctx context.Context, ranked []*Scored) ([]*Scored, error) {
	if !s.Follow || len(ranked) == 0 || s.Limit == 1 {
		return ranked, nil
	}
	w := walk{
		search: s, weights: cmp.Or(s.StepWeights, &DefaultStepWeights), best: ranked[0].Score,
		asked: map[string]int{}, entries: map[entryKey]*Scored{}, reached: map[stop]*chain{},
	}
	for i, term := range s.pool.Terms {
		w.asked[term.Text] = i
	}
	frontier, err := w.start(ctx, ranked)
	for step := 0; err == nil && step < stepsMax; step++ {
		frontier, err = w.step(ctx, frontier, step)
	}
	var chains []*chain
	if err == nil {
		chains, err = w.bestChains(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("following names: %w", err)
	}
	return w.rank(ranked, chains), nil
}

// start returns the chains of one entry: the best hits, and the short facts with the query's name that may answer its first hop.
func (w *walk) start(ctx context.Context, ranked []*Scored) (chains []*chain, err error) {
	if w.isDone(&chain{Scored: ranked[0], covered: ranked[0].has, points: w.best}) {
		return nil, nil
	}
	var facts []sighting
	if ranked[0].Length <= factTermsMax {
		if w.nested, err = w.readNested(ctx); err != nil {
			return nil, err
		}
	}
	for i, c := range ranked {
		if w.isFormer(c.Entry) {
			continue
		}
		w.entries[entryKey{c.Memory, c.Number}] = c
		if s := sight(c, c.Matches, w.nested.name); s.count > 0 && isFact(s) {
			facts = append(facts, s)
		} else if i < beam && !c.unrelated {
			chains = append(chains, &chain{Scored: c, covered: c.has, points: c.Score, answered: len(w.nested.asks)})
		}
	}
	if len(facts) > 0 {
		chains = append(slices.DeleteFunc(chains, func(c *chain) bool { return c.Length <= factTermsMax }),
			w.answer(&chain{points: w.best}, facts, StepWeights{factFirst: 1, factBestHitCovers: ranked[0].coverage, factCommonStart: logs[min(len(facts), len(logs)-1)]})...)
	}
	return w.keepBest(chains), nil
}

// keepBest notes the chains that are the best yet to their memories, and returns the first few of those.
func (w *walk) keepBest(chains []*chain) (frontier []*chain) {
	slices.SortStableFunc(chains, byPoints)
	width := beam
	if w.nested.name != nil {
		width = factBeam
	}
	for _, c := range chains {
		key := stop{c.Memory, c.answered}
		if other := w.reached[key]; other == nil || other.points < c.points {
			if w.reached[key] = c; len(frontier) < width && !w.isDone(c) {
				frontier = append(frontier, c)
			}
		}
	}
	return frontier
}

func byPoints(a, b *chain) int {
	return cmp.Or(cmp.Compare(b.points, a.points), byScore(a.Scored, b.Scored))
}

// isDone reports whether a chain has nearly all of the query, or is too far behind the best hit to matter.
// A message is not followed: its conversation is what leads on from it.
func (w *walk) isDone(c *chain) bool {
	const coveredMax, behindMax = 0.95, 8
	finished := c.answered == len(w.nested.asks) && w.scorer.weigh(c.covered) > coveredMax
	return finished || c.points < w.best-behindMax || c.Speaker != "" && !c.alone
}

// bestChains returns the chains that may be among the hits, best first.
func (w *walk) bestChains(ctx context.Context) ([]*chain, error) {
	chains := slices.SortedFunc(maps.Values(w.reached), byPoints)
	chains = chains[:min(len(chains), 2*w.Limit+extraRead)]
	var unchecked []schemas.ID
	for _, c := range chains {
		if c.link.short != "" {
			unchecked = append(unchecked, c.Memory)
		}
	}
	err := w.load(ctx, unchecked)
	return slices.DeleteFunc(chains, func(c *chain) bool { return c.from == nil || c.link.short != "" && !w.holds(c) }), err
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
	return ranked
}
