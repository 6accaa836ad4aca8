package retrieval

import (
	"context"
	"slices"

	"gyrus/schemas"
)

// The signals of a chain of short facts. Most are sums over its facts.
const (
	// factChain is 1 for every chain, and factLater counts its facts after the first.
	factChain = iota
	factLater

	// These are of the name that led to a fact. The first two are of the question's own name.
	factCommonStart   // The logarithm of the number of entries that have it.
	factDoubtfulStart // It may be no name.
	factCommonName
	factDoubtful
	factShortName // It is a short form, such as a first name.

	// These compare a fact with the hops that it is taken to answer.
	factTakesNone  // It shares a hop with the fact before.
	factTakesMore  // Its hops after the first.
	factCloserFact // How much closer its vector is to them than the other facts' are.
	factCloserHop  // How much closer it is to these hops than to the others.
	factHasWord    // It has a rare word of these hops.

	// These need its text.
	factSameSide     // With a word of the hop, 1 if the name acts in both or in neither, and else -1.
	factSubject      // No other name comes before the name.
	factInLongerName // The name is only part of one.
	factEndsInName   // The chain's last fact has another name, which may be the answer.

	// These need the role map.
	factRole     // How well what it says fits what the hops ask.
	factRoleSure // How far that is above sureRole.
	factDoubt    // A later fact may take its place.

	factSignals
)

// FactSignals has a value or a weight for each signal of a chain of facts.
type FactSignals [factSignals]float32

// FactChain is some short facts that a search took for an answer, in order.
type FactChain struct {
	Memories []schemas.ID
	Signals  FactSignals
}

// FactChains returns every chain of facts that a search weighs. It is what their weights are fitted on.
func (s *Searcher) FactChains(ctx context.Context, req Request) (chains []FactChain, err error) {
	run := s.begin(req, searchLimit)
	defer run.end()
	ranked, err := run.score(ctx, "")
	if err != nil || len(ranked) == 0 {
		return nil, err
	}
	w := run.newWalk(ranked)
	w.onFactChain = func(end *chain) {
		found := FactChain{Signals: end.signals}
		for c := end; c != nil; c = c.from {
			found.Memories = slices.Insert(found.Memories, 0, c.Memory)
		}
		chains = append(chains, found)
	}
	_, err = w.run(ctx, ranked)
	return chains, err
}
