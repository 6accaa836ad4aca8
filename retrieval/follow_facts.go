package retrieval

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"gyrus/schemas"
)

const (
	// factsRead is how many of the index's facts a step reads from the store, and factBeam how many it leads on from.
	factsRead, factBeam = 12, 6
	// They leave out a fact that is more points than these behind the step's best.
	guessesBehind, factsBehind = 3.5, 6
	// hopPoints is about what a chain gains by a fact that answers a hop well.
	hopPoints = 3
	// sureRole is the role map's score above which a higher one says little more.
	sureRole = 5
	// asksPerFact is the most hops of a question that one fact answers.
	asksPerFact = 3
	// chainPoints is what a chain gains on the single hits, which share their odds among many.
	chainPoints = 2
)

// factStep is one way for a chain to go on: by a branch to a fact.
type factStep struct {
	*option
	branch *branch
	// guess is the points that the chain is likely to reach, before the fact's text is read.
	guess float32
}

// factSteps returns a step along a branch to each fact that its chain has not passed.
func (w *walk) factSteps(b *branch) (steps []factStep) {
	if b.to.options == nil {
		b.to.options = w.optionsOf(b.to.sighted)
	}
	for i := range b.to.options {
		if step := (factStep{&b.to.options[i], b, float32(math.Inf(-1))}); !b.from.passes(step.Memory) {
			for c := range w.chainsBy(step) {
				step.guess = max(step.guess, c.points)
			}
			steps = append(steps, step)
		}
	}
	return steps
}

// takeFactSteps reads the facts of the most promising steps, and returns the chains that those make.
func (w *walk) takeFactSteps(ctx context.Context, steps []factStep) (chains []*chain, err error) {
	chosen := promising(steps)
	if err := w.load(ctx, chosen); err != nil {
		return nil, err
	}
	steps = slices.DeleteFunc(steps, func(step factStep) bool {
		return !slices.Contains(chosen, step.Memory) || !w.holds(step.Scored, step.branch.link)
	})
	for _, step := range steps {
		if !step.said.read {
			step.said = w.readWording(step.Scored, step.branch.link)
			w.compareByAge(step.option, step.branch.to.options)
		}
	}
	for _, step := range slices.DeleteFunc(steps, func(step factStep) bool { return w.outdated[step.Scored] }) {
		for c := range w.chainsBy(step) {
			if chains = append(chains, &c); w.onFactChain != nil {
				w.onFactChain(&c)
			}
		}
	}
	return chains, nil
}

// promising returns the facts that are worth reading.
func promising(steps []factStep) (ids []schemas.ID) {
	slices.SortStableFunc(steps, func(a, b factStep) int { return cmp.Compare(b.guess, a.guess) })
	for _, step := range steps {
		if len(ids) < factsRead && step.guess > steps[0].guess-guessesBehind && !slices.Contains(ids, step.Memory) {
			ids = append(ids, step.Memory)
		}
	}
	return ids
}

// worthFollowing returns those of a step's chains of facts, given best first, that may yet become the best.
func (w *walk) worthFollowing(chains []*chain) (frontier []*chain) {
	if len(chains) == 0 {
		return nil
	}
	top := chains[0]
	w.bestOfFacts = max(w.bestOfFacts, top.points)
	// The last hop may take two facts, unless the best chain has a good fact for each hop.
	settled := top.facts == len(w.nested.asks) && top.points-top.from.points > hopPoints
	followed := map[schemas.ID]bool{}
	for _, c := range chains {
		left := float32(len(w.nested.asks) - c.answered)
		mayWin := c.points > max(w.best-behindMax, top.points-factsBehind, w.bestOfFacts-factsBehind-float32(left*hopPoints))
		if mayWin && (left > 0 || !settled) && (followed[c.Memory] || len(followed) < factBeam) {
			followed[c.Memory], frontier = true, append(frontier, c)
		}
	}
	return frontier
}

// chainsBy yields a chain for each number of the question's next hops that a step's fact may answer. A question
// may spend two hops on one fact, as in "the name of the owner of", or one on two, as in "the birth country of".
func (w *walk) chainsBy(step factStep) iter.Seq[chain] {
	return func(yield func(chain) bool) {
		from := step.branch.from
		shared := w.measureFactStep(step)
		for taken := 1 - min(from.answered, 1); taken <= asksPerFact && from.answered+taken <= len(w.nested.asks); taken++ {
			c := chain{
				Scored: step.Scored, link: step.branch.link, covered: from.covered.or(step.has),
				facts: from.facts + 1, answered: from.answered + taken, signals: shared,
			}
			if from.facts > 0 {
				c.from = from
			}
			c.signals[factTakesNone] += flag(taken == 0)
			c.signals[factTakesMore] += float32(max(taken-1, 0))
			w.measureHops(&c.signals, step.option, c.answered-max(taken, 1), c.answered)
			c.points = w.best + chainPoints + dot(c.signals[:], w.factWeights[:])
			if !yield(c) {
				return
			}
		}
	}
}

// measureFactStep returns the signals of a step's chain, with those of its fact that do not depend on the hops.
func (w *walk) measureFactStep(step factStep) FactSignals {
	var signals FactSignals
	b, said := step.branch, &step.said
	commonness, doubtful := b.to.commonness, flag(b.doubtful && b.short == "")
	if b.from.facts == 0 {
		signals[factChain], signals[factCommonStart], signals[factDoubtfulStart] = 1, commonness, doubtful
	} else {
		signals[factLater], signals[factCommonName], signals[factDoubtful] = 1, commonness, doubtful
	}
	signals[factShortName], signals[factDoubt] = flag(b.short != ""), said.doubt
	signals[factSubject], signals[factInLongerName] = flag(said.subject), flag(said.inLongerName)
	for i, x := range b.from.signals {
		signals[i] += x
	}
	signals[factEndsInName] = flag(len(said.otherNames) > 0)
	return signals
}

// measureHops adds how well a fact answers the hops from first until end.
func (w *walk) measureHops(signals *FactSignals, o *option, first, end int) {
	asks, said := w.nested.asks, &o.said
	var usual float32
	for hop := range asks {
		usual += o.closeness[hop] / float32(len(asks))
	}
	var terms termSet
	count := float32(end - first)
	for hop := first; hop < end; hop++ {
		terms = terms.or(asks[hop].terms)
		signals[factCloserFact] += o.standout[hop] / count
		signals[factCloserHop] += (o.closeness[hop] - usual) / count
		role := o.roleGuess[hop]
		if said.read {
			role = asks[hop].role.dot(&said.role)
		}
		signals[factRole] += role / count
		signals[factRoleSure] += max(role-sureRole, 0) / count
	}
	hasWord := min(w.countRare(terms.not(terms.not(said.asked))), 1)
	signals[factHasWord] += hasWord
	if said.read {
		signals[factSameSide] += float32((2*flag(said.acts == asks[first].acts) - 1) * hasWord)
	}
}

// countRare counts some of the query's terms. One that many entries have counts for less, and its name's for nothing.
func (w *walk) countRare(terms termSet) (sum float32) {
	for term, rarity := range w.nested.rarities {
		if terms.holds(term) {
			sum += rarity
		}
	}
	return sum
}
