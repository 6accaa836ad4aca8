package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"gyrus/internal/text/names"
	"gyrus/schemas"
)

const (
	// stepsMax is how many steps lead on from a hit, so that a chain has up to four memories.
	stepsMax = 3
	// beam is how many chains are followed at each step, and perName how many entries the index gives for a name.
	beam, perName = 4, 12
	// perFactName takes the place of perName for a nested question.
	perFactName = 24
	// A chain that is behindMax points behind the best hit is not followed.
	behindMax = 8
	// A chain of facts is a sure answer from surePoints above the best hit. Its alternatives are the chains up to alternativesBehind below it.
	surePoints, alternativesBehind = 3, 5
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
	// points is on the scale of scores.
	points float32

	// The rest is set only for a chain of short facts that answers a nested question.
	// facts counts those, and answered the question's hops.
	facts, answered int
	signals         FactSignals
	// penalty is the part of its points that is for facts that may have been replaced.
	penalty float32
}

// isOfFacts reports whether a chain answers a nested question by short facts. One that has none yet has no Scored.
func (c *chain) isOfFacts() bool { return c.facts > 0 || c.Scored == nil }

func (c *chain) passes(memory schemas.ID) bool {
	return c != nil && c.Scored != nil && (c.Memory == memory || c.from.passes(memory))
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
	weights     *StepWeights
	factWeights *FactSignals
	// asked numbers the query's terms.
	asked  map[string]int
	nested nested
	// best is the points of the best hit, and bestOfFacts the most that it or a chain of facts has reached.
	best, bestOfFacts float32
	// entries has every entry met so far, and reached the best chain that ends at each memory.
	entries map[entryKey]*Scored
	reached map[stop]*chain
	// names has those of each text that was read.
	names map[string][]names.Name
	// joined has all the names of each one that the graph was asked about, and unasked those that it was not yet.
	joined  map[string][]string
	unasked []string
	// replaced has the facts that the judge found likely to be replaced by others on the way.
	replaced map[*Scored]bool
	// laterValues has, for the older of two facts that say the same kind of thing of one name, the newer.
	laterValues map[*Scored]schemas.ID
	// onFactChain, if set, is given each chain of facts.
	onFactChain func(*chain)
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
	w := s.newWalk(ranked)
	chains, err := w.run(ctx, ranked)
	if err != nil {
		return nil, fmt.Errorf("following names: %w", err)
	}
	return w.rank(ranked, chains), nil
}

func (s *search) newWalk(ranked []*Scored) *walk {
	weights := cmp.Or(s.WalkWeights, DefaultWalkWeights())
	w := &walk{
		search: s, weights: &weights.Step, factWeights: &weights.PlainFact, best: ranked[0].Score,
		asked: map[string]int{}, entries: map[entryKey]*Scored{}, joined: map[string][]string{},
		names: map[string][]names.Name{}, replaced: map[*Scored]bool{}, laterValues: map[*Scored]schemas.ID{},
	}
	if s.KnowsRoles && len(s.Vector.Values) > 0 {
		w.factWeights = &weights.Fact
	}
	for i, term := range s.pool.Terms {
		w.asked[term.Text] = i
	}
	return w
}

// run returns the chains that may be among the hits, best first.
func (w *walk) run(ctx context.Context, ranked []*Scored) ([]*chain, error) {
	// Each round gets at least one more step right.
	for round, again := 0, true; again && round <= stepsMax+1; round++ {
		w.reached, w.bestOfFacts = map[stop]*chain{}, w.best
		frontier, err := w.start(ctx, ranked)
		for step := 0; err == nil && step < stepsMax; step++ {
			frontier, err = w.step(ctx, frontier, step)
		}
		if err == nil {
			again, err = w.lookUpJoined(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return w.bestChains(ctx)
}

// start returns the chains of one entry: the best hits, and the short facts with the query's name that may answer its first hop.
func (w *walk) start(ctx context.Context, ranked []*Scored) (chains []*chain, err error) {
	if w.isDone(&chain{Scored: ranked[0], covered: ranked[0].has, points: w.best}) {
		return nil, nil
	}
	if ranked[0].Length <= factTermsMax {
		if w.nested, err = w.readNested(ctx, ranked[0]); err != nil {
			return nil, err
		}
	}
	for i, c := range ranked {
		if w.isFormer(c.Entry) {
			continue
		}
		if w.entries[entryKey{c.Memory, c.Number}] = c; i < beam && !c.unrelated {
			chains = append(chains, &chain{Scored: c, covered: c.has, points: c.Score})
		}
	}
	facts, err := w.extend(ctx, w.nested.starts, 0)
	if len(facts) > 0 {
		chains = slices.DeleteFunc(chains, func(c *chain) bool { return c.Length <= factTermsMax })
	}
	return w.keepBest(append(chains, facts...)), err
}

// keepBest notes the chains that are the best yet to their memories, and returns the few of those that are worth following.
func (w *walk) keepBest(chains []*chain) (frontier []*chain) {
	slices.SortStableFunc(chains, byPoints)
	var ofFacts []*chain
	for _, c := range chains {
		key := stop{c.Memory, c.answered}
		if other := w.reached[key]; other != nil && other.points >= c.points {
			continue
		}
		if w.reached[key] = c; c.facts > 0 {
			ofFacts = append(ofFacts, c)
		} else if len(frontier) < beam && !w.isDone(c) {
			frontier = append(frontier, c)
		}
	}
	return append(frontier, w.worthFollowing(ofFacts)...)
}

func byPoints(a, b *chain) int {
	return cmp.Or(cmp.Compare(b.points, a.points), byScore(a.Scored, b.Scored))
}

// isDone reports whether a chain has nearly all of the query, or is too far behind the best hit to matter.
// A message is not followed: its conversation is what leads on from it.
func (w *walk) isDone(c *chain) bool {
	const coveredMax = 0.95
	return w.scorer.weigh(c.covered) > coveredMax || c.points < w.best-behindMax || isMessage(c.Scored)
}

func isMessage(c *Scored) bool { return c.Speaker != "" && !c.alone }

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
	return slices.DeleteFunc(chains, func(c *chain) bool { return c.from == nil || c.link.short != "" && !w.holds(c.Scored, c.link) }), err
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

// withoutFiller leaves out what would only mislead if the best answer is a chain of facts: those that later
// ones likely replaced and, if the answer is sure, all but its close alternatives and the best single hit.
func (w *walk) withoutFiller(ranked []*Scored, chains []*chain) []*Scored {
	answer := chains[0]
	if answer.facts == 0 || answer.points <= w.best {
		return ranked
	}
	// Without a finding of the judge's both may hold, so the older is only marked.
	for older, later := range w.laterValues {
		if answer.passes(later) && !answer.passes(older.Memory) {
			older.newerID = later
		}
	}
	isReplaced := func(c *Scored) bool { return w.replaced[c] && !answer.passes(c.Memory) }
	ranked = slices.DeleteFunc(ranked, isReplaced)
	if w.answered = answer.facts > 1 && answer.points > w.best+surePoints && !w.question.all && !w.IncludePast; !w.answered {
		return ranked
	}
	alternatives := slices.DeleteFunc(slices.Clone(chains), func(c *chain) bool {
		return c.points < answer.points-alternativesBehind || c.penalty < answer.penalty
	})
	return slices.DeleteFunc(ranked, func(c *Scored) bool {
		return c.Score < w.best && !slices.ContainsFunc(alternatives, func(other *chain) bool { return other.passes(c.Memory) })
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
