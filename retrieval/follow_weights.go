package retrieval

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// The signals of a step from one entry to another, by a name that both have.
const (
	// stepCost is 1 for a step, and up to 2 if only words speak for a long entry. stepLater counts the steps before it.
	stepCost = iota
	stepLater
	// stepMissing is the share of the query that the chain lacked, and stepAdds the part of that which the entry has.
	stepMissing
	stepAdds
	stepAddsAny
	// stepMeaning is how close the entry is to the whole query.
	stepMeaning
	// stepCommonName is the logarithm of the number of entries that have the name.
	stepCommonName
	// stepOpensWith is highest if the entry opens with the name, and stepRepeats if it has it often.
	stepOpensWith
	stepRepeats
	// These three are the link's.
	stepNear
	stepSubject
	stepDoubtful
	// stepBetweenFacts is 1 if both entries are short.
	stepBetweenFacts
	stepSignals
)

// StepWeights has a value for each signal of a step.
type StepWeights [stepSignals]float32

// WalkWeights turn the signals of a walk into points.
type WalkWeights struct {
	Step StepWeights `json:"step"`
	// Fact gives the log odds of a chain of facts against the best single hit.
	Fact FactSignals `json:"fact"`
	// PlainFact takes its place for an embedder that the role map does not fit.
	PlainFact FactSignals `json:"plain_fact"`
}

// walkWeightsJSON is written by `make fit-hops`, with the weights in the order of their signals.
//
//go:embed follow_weights.json
var walkWeightsJSON []byte

// DefaultWalkWeights returns the fitted weights. Do not change them.
var DefaultWalkWeights = sync.OnceValue(func() *WalkWeights {
	var w WalkWeights
	if err := json.Unmarshal(walkWeightsJSON, &w); err != nil {
		panic("retrieval: follow_weights.json: " + err.Error())
	}
	return &w
})

func dot(signals, weights []float32) (sum float32) {
	for i, x := range signals {
		sum += float32(x * weights[i])
	}
	return sum
}

// measureStep measures the step along a branch to an entry.
func (w *walk) measureStep(b *branch, c sighting, step int) StepWeights {
	trust := w.scorer.trustInTerms(c.Scored)
	adds := trust * w.scorer.weigh(c.has.not(b.from.covered))
	return StepWeights{
		stepCost: 2 - trust, stepLater: float32(step), stepMissing: 1 - w.scorer.weigh(b.from.covered), stepAdds: adds, stepAddsAny: flag(adds > 0),
		stepMeaning: c.closeness - w.scorer.typical, stepCommonName: b.to.commonness,
		stepOpensWith: 2 / float32(2+c.first), stepRepeats: logs[min(c.count, 8)],
		stepNear: b.near, stepSubject: flag(b.subject), stepDoubtful: flag(b.doubtful),
		stepBetweenFacts: flag(isFact(c) && b.from.Length <= factTermsMax),
	}
}
