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
	factLaterName // The fact before gives another name first, as in "moved to Oslo from Bergen".

	// These compare a fact with the others that have the name.
	factLength    // The logarithm of its terms, above their mean.
	factNewerTwin // How much a newer one is like it.
	factOlderTwin
	factTwins // How much they are like it on average.

	// These compare a fact with the hops that it is taken to answer.
	factTakesNone     // It shares a hop with the fact before.
	factTakesMore     // Its hops after the first.
	factSharedHop     // Of several hops, those that it has a word of.
	factCloseness     // How close its vector is.
	factCloserFact    // How much closer that is than the other facts' are.
	factCloserHop     // How much closer it is to these hops than to the others.
	factAdds          // The share of the query that it adds to the chain.
	factHasWord       // It has a rare word of these hops.
	factWords         // How many.
	factWordElsewhere // It has a rare word of another hop.

	// These need its text.
	factSameRole     // With a word of the hop, 1 if the name acts in both or in neither, and else -1.
	factSubject      // No other name comes before the name.
	factInLongerName // The name is only part of one.
	factOnlyInTitle
	factUnasked    // The logarithm of its words that are neither names nor the question's.
	factEndsInName // The chain's last fact has another name, which may be the answer.

	factRole       // The role map's score.
	factRoleOfMore // Its sum over the hops, if they are several.

	factSignals
)

// FactSignals has a value or a weight for each signal of a chain of facts.
type FactSignals [factSignals]float32

// DefaultFactWeights give the log odds of a chain against the best single hit. `make fit-hops` prints them in this order.
var DefaultFactWeights = FactSignals{
	factChain: -5.24, factLater: 1.35, factCommonStart: -1.36, factDoubtfulStart: -3.85, factCommonName: -1.02, factDoubtful: -1.72,
	factShortName: -1.28, factLaterName: -1.67, factLength: -3.16, factNewerTwin: -3.58, factOlderTwin: 0.68, factTwins: -6.48,
	factTakesNone: -5.82, factTakesMore: -1.58, factSharedHop: 1.08, factCloseness: 1.86, factCloserFact: 0.65, factCloserHop: 0.22,
	factAdds: 2.73, factHasWord: -0.1, factWords: -0.55, factWordElsewhere: -0.84, factSameRole: 0.76, factSubject: 1.5,
	factInLongerName: -2.46, factOnlyInTitle: -4.14, factUnasked: -0.17, factEndsInName: 2.36, factRole: 0.44, factRoleOfMore: 0.23,
}

// PlainFactWeights take their place for an embedder that the role map does not fit.
var PlainFactWeights = FactSignals{
	-3.65, 2.02, -1.58, -3.70, -1.13, -1.63, -1.56, -1.84, -2.93, -4.30, -0.26, -7.33, -5.86, -3.59, 3.73, 3.82, 0.95, 6.51, 3.05, 1.19, -1.56, -0.85, 0.81, 1.77, -2.66, -3.52, -0.52, 2.10, 0, 0,
}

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
