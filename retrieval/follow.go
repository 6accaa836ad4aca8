package retrieval

import (
	"cmp"
	"context"
	"fmt"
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
	// named has what was found for each name's terms.
	named map[string]*named
	// outdated has the facts that a later one takes the place of.
	outdated map[*Scored]bool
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
		names: map[string][]names.Name{}, named: map[string]*named{}, outdated: map[*Scored]bool{},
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
	// One fact has all the words of "Who manages the manager of Ana?"
	repeatsWord := len(w.analyzer.Terms(w.Query)) > len(w.asked)
	if isMessage(ranked[0]) || !repeatsWord && w.isDone(&chain{Scored: ranked[0], covered: ranked[0].has, points: w.best}) {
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
