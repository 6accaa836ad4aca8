package retrieval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gyrus/schemas"
)

const (
	// factsRead is how many of the index's facts a step reads from the store, and factBeam how many it leads on from.
	factsRead, factBeam = 8, 8
	// They leave out a fact that is more points than these behind the step's best.
	guessesBehind, factsBehind = 5, 6
	// hopPoints is about what a chain gains by a fact that answers a hop well.
	hopPoints = 3
	// sureRole is the role map's score above which a higher one says little more.
	sureRole = 5
	// sameRoleLikeness is the Likeness from which two facts may give values for one thing.
	sameRoleLikeness = 0.4
	// surelySameRole is how far above that the reader is told of the newer one.
	surelySameRole = 0.3
	// asksPerFact is the most hops of a question that one fact answers.
	asksPerFact = 3
	// chainPoints is what a chain gains on the single hits, which share their odds among many.
	chainPoints = 2
	// replacedPoints is what a fact costs if the judge found it likely that another with the name replaces it.
	replacedPoints = -3
)

// factStep is one way for a chain to go on: by a branch to a fact.
type factStep struct {
	*option
	branch *branch
	// having is about how many entries have the branch's name.
	having int
	said   *factWording
	// guess is the points that the chain is likely to reach, before the fact's text is read.
	guess float32
}

// factSteps returns a step along a branch to each fact that its chain has not passed.
func (w *walk) factSteps(b *branch, options []option, having int) (steps []factStep) {
	for i := range options {
		if step := (factStep{&options[i], b, having, &factWording{asked: options[i].has}, float32(math.Inf(-1))}); !b.from.passes(step.Memory) {
			w.answer(step, func(c chain) { step.guess = max(step.guess, c.points) })
			steps = append(steps, step)
		}
	}
	return steps
}

// takeFactSteps reads the facts of the most promising steps, and returns the chains that those make.
func (w *walk) takeFactSteps(ctx context.Context, steps []factStep) (chains []*chain, err error) {
	slices.SortStableFunc(steps, func(a, b factStep) int { return cmp.Compare(b.guess, a.guess) })
	var chosen []schemas.ID
	for _, step := range steps {
		if len(chosen) < factsRead && step.guess > steps[0].guess-guessesBehind && !slices.Contains(chosen, step.Memory) {
			chosen = append(chosen, step.Memory)
		}
	}
	if err := w.load(ctx, chosen); err != nil {
		return nil, err
	}
	steps = slices.DeleteFunc(steps, func(step factStep) bool {
		return !slices.Contains(chosen, step.Memory) || !w.holds(step.Scored, step.branch.link)
	})
	w.readFacts(steps)
	for _, step := range steps {
		var penalty float32
		if slices.ContainsFunc(steps, func(other factStep) bool { return w.isReplacedBy(step.Memory, other.Memory) }) {
			penalty, w.replaced[step.Scored] = replacedPoints, true
		}
		w.answer(step, func(c chain) {
			c.penalty, c.points = c.penalty+penalty, c.points+penalty
			if chains = append(chains, &c); w.onFactChain != nil {
				w.onFactChain(&c)
			}
		})
	}
	return chains, nil
}

// readFacts reads how each step's fact speaks of its name, and compares the facts that have one name.
func (w *walk) readFacts(steps []factStep) {
	for i := range steps {
		steps[i].said = w.readWording(steps[i].Scored, steps[i].branch.link)
	}
	for _, step := range steps {
		for _, other := range steps {
			if other.branch != step.branch || cmp.Or(other.Instant().Compare(step.Instant()), other.Memory.Compare(step.Memory)) <= 0 {
				continue
			}
			if above := step.said.role.Likeness(&other.said.role) - sameRoleLikeness; above > step.said.newerOfRole {
				if step.said.newerOfRole = above; above > surelySameRole && other.Instant().After(step.Instant()) {
					w.laterValues[step.Scored] = other.Memory
				}
			}
		}
	}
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

// isReplacedBy reports whether the judge found it likely that one loaded memory replaces all that another says.
// What a person stands behind does not give way on a guess.
func (w *walk) isReplacedBy(id, later schemas.ID) bool {
	m := w.memories[id]
	if len(m.Claims) != 1 {
		return false
	}
	older := Hit{Memory: m, claim: &m.Claims[0]}
	return !m.Pinned && !older.backedByPerson() && w.probabilityOfReplacing(&older, w.memories[later]) >= likelyReplaced
}

// answer yields a chain for each number of the question's next hops that a step's fact may answer. A question
// may spend two hops on one fact, as in "the name of the owner of", or one on two, as in "the birth country of".
func (w *walk) answer(step factStep, yield func(chain)) {
	from := step.branch.from
	shared := w.measureFactStep(step)
	for taken := 1 - min(from.answered, 1); taken <= asksPerFact && from.answered+taken <= len(w.nested.asks); taken++ {
		c := chain{
			Scored: step.Scored, link: step.branch.link, covered: from.covered.or(step.has),
			facts: from.facts + 1, answered: from.answered + taken, signals: shared, penalty: from.penalty,
		}
		if from.facts > 0 {
			c.from = from
		}
		c.signals[factTakesNone] += flag(taken == 0)
		c.signals[factTakesMore] += float32(max(taken-1, 0))
		w.measureHops(&c.signals, step.option, step.said, c.answered-max(taken, 1), c.answered)
		c.points = w.best + chainPoints + c.penalty + dot(c.signals[:], w.factWeights[:])
		yield(c)
	}
}

// measureFactStep returns the signals of a step's chain, with those of its fact that do not depend on the hops.
func (w *walk) measureFactStep(step factStep) FactSignals {
	b, said, signals := step.branch, step.said, step.signals
	commonness, doubtful := float32(math.Log(float64(max(step.having, 1)))), flag(b.doubtful && b.short == "")
	if b.from.facts == 0 {
		signals[factChain], signals[factCommonStart], signals[factDoubtfulStart] = 1, commonness, doubtful
	} else {
		signals[factLater], signals[factCommonName], signals[factDoubtful] = 1, commonness, doubtful
	}
	signals[factShortName], signals[factLaterName] = flag(b.short != ""), flag(b.place > 0)
	signals[factAdds] = w.scorer.weigh(step.has.not(b.from.covered))
	signals[factSubject], signals[factInLongerName], signals[factOnlyInTitle] = flag(said.subject), flag(said.inLongerName), flag(said.onlyInTitle)
	signals[factNewerOfRole] = said.newerOfRole
	signals[factUnasked] = logs[min(1+said.unasked, len(logs)-1)]
	for i, x := range b.from.signals {
		signals[i] += x
	}
	signals[factEndsInName] = flag(said.hasOtherName)
	return signals
}

// measureHops adds how well a fact answers the hops from first until end.
func (w *walk) measureHops(signals *FactSignals, o *option, said *factWording, first, end int) {
	asks := w.nested.asks
	var usual float32
	for hop := range asks {
		usual += o.closeness[hop] / float32(len(asks))
	}
	elsewhere, count := said.asked, float32(end-first)
	for hop := first; hop < end; hop++ {
		elsewhere = elsewhere.not(asks[hop].terms)
		signals[factCloseness] += o.closeness[hop] / count
		signals[factCloserFact] += o.standout[hop] / count
		signals[factCloserHop] += (o.closeness[hop] - usual) / count
		role := max(o.roles[hop][0], o.roles[hop][1])
		if said.read {
			role = dot(asks[hop].role[:], said.role[:])
			signals[factRoleOfWords] += dot(asks[hop].role[:], said.roleOfWords[:]) / count
		}
		signals[factRoleSure] += max(role-sureRole, 0) / count
		signals[factRole] += role / count
		signals[factRoleOfMore] += float32(role * flag(count > 1))
		signals[factSharedHop] += flag(count > 1 && said.asked.not(asks[hop].terms) != said.asked)
	}
	words := w.countRare(said.asked.not(elsewhere))
	signals[factHasWord] += min(words, 1)
	signals[factWords] += min(words, 3)
	signals[factWordElsewhere] += min(w.countRare(elsewhere), 1)
	if said.read {
		signals[factSameRole] += float32((2*flag(said.acts == asks[first].acts) - 1) * min(words, 1))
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
