package main

import (
	"math"

	"gyrus/retrieval"
)

// contest is one question's contest, with which of its entrants are right and which outdated.
type contest struct {
	retrieval.Contest
	right, outdated []bool
	// replaces says of each handover whether the later entrant truly replaced the earlier one's claim.
	replaces []bool
	weight   float64
}

type answerGradient [len(retrieval.AnswerSignals{})]float64

// outdatedCost is how much worse it is to give an outdated answer than any other wrong one.
const outdatedCost = 2.5

// fitAnswers returns the weights under which the contests are most likely to pick a right entrant.
// There are few questions about the past, so their weights are drawn towards those of the present.
func fitAnswers(contests []contest) (weights retrieval.AnswerWeights) {
	var present, past []contest
	for _, c := range contests {
		if c.Past {
			past = append(past, c)
		} else {
			present = append(present, c)
		}
	}
	weights.Present = fitContests(present, retrieval.AnswerSignals{}, 0.1)
	weights.Past = fitContests(past, weights.Present, 1)
	return weights
}

// fitContests raises the likelihood by Adam's steps, with a ridge that draws the weights towards their start.
func fitContests(contests []contest, start retrieval.AnswerSignals, ridge float64) retrieval.AnswerSignals {
	const steps, rate = 250, 0.25
	weights := start
	var mean, square answerGradient
	for step := range steps {
		var gradient answerGradient
		for i := range contests {
			contests[i].accumulate(&weights, &gradient)
		}
		for j, x := range gradient {
			x -= ridge * float64(weights[j]-start[j])
			mean[j], square[j] = 0.8*mean[j]+0.2*x, 0.95*square[j]+0.05*x*x
			weights[j] += float32(rate * (1 - float64(step)/steps) * mean[j] / (math.Sqrt(square[j]) + 1e-9))
		}
	}
	for j, w := range weights {
		weights[j] = rounded(w)
	}
	return weights
}

// accumulate adds the gradient of the log chance that a right entrant wins, and that it wins against the outdated ones.
func (c *contest) accumulate(weights *retrieval.AnswerSignals, gradient *answerGradient) {
	own, kept, shares := c.Odds(weights)
	add := func(signals *retrieval.AnswerSignals, amount float64) {
		for j, x := range signals {
			gradient[j] += amount * float64(x)
		}
	}
	addChanceOf := func(weight float64, good func(entrant int) bool) {
		// reach is the share of each entrant's odds that ends with a good one.
		reach, chance := make([]float64, len(own)), 0.0
		for k, h := range c.Handovers {
			reach[h.From] += shares[k] * share(good(h.To))
		}
		for i, e := range c.Entrants {
			reach[i] += kept[i] * share(good(i) && !e.Retired)
			chance += own[i] * reach[i]
		}
		// The floor keeps a hopeless question from pulling hard.
		weight /= chance + 0.003
		for i := range c.Entrants {
			add(&c.Entrants[i].Signals, weight*own[i]*(reach[i]-chance))
		}
		for k := range c.Handovers {
			h := &c.Handovers[k]
			add(&h.Signals, weight*own[h.From]*shares[k]*(share(good(h.To))-reach[h.From]))
		}
	}
	c.accumulateHandovers(own, shares, add)
	addChanceOf(c.weight*(1+outdatedCost), func(i int) bool { return c.right[i] })
	addChanceOf(-c.weight*outdatedCost, func(i int) bool { return c.right[i] || c.outdated[i] })
}

// accumulateHandovers adds the gradient of the log chance that each entrant hands its odds to one that truly replaced
// it, or keeps them if none did. Without it, handovers would learn to rank, and mark hits that are not outdated.
func (c *contest) accumulateHandovers(own, shares []float64, add func(*retrieval.AnswerSignals, float64)) {
	const handoverWeight, least = 2, 0.02
	rightly := make([]float64, len(own))
	for k, h := range c.Handovers {
		rightly[h.From] += shares[k] * share(c.replaces[k])
	}
	for k := range c.Handovers {
		h := &c.Handovers[k]
		var target float64
		if c.replaces[k] {
			target = shares[k] / rightly[h.From]
		}
		add(&h.Signals, c.weight*handoverWeight*max(own[h.From], least)*(target-shares[k]))
	}
}
