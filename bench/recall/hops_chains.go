package main

import (
	"context"
	"math"
	"slices"

	"gyrus/retrieval"
)

// choice is the chains of facts that one question's searches have weighed, each with whether it is right.
type choice map[retrieval.FactSignals]bool

// fitChains fits the weights of a chain of facts, without the role map and with it. Each round adds the
// chains that the latest weights lead to, since those decide which chains a search gets to see.
func (l *lab) fitChains(ctx context.Context, nested, single []trial) (err error) {
	const rounds = 3
	trials := slices.Concat(nested, single)
	for _, weights := range []*retrieval.FactSignals{&l.WalkWeights.PlainFact, &l.WalkWeights.Fact} {
		l.KnowsRoles = weights == &l.WalkWeights.Fact
		choices := make([]choice, len(trials))
		for range rounds {
			for at, t := range trials {
				// A question that is not read as nested has only the choice of no chain.
				if len(choices[at]) == 1 {
					continue
				}
				if choices[at], err = l.addChains(ctx, choices[at], t, at >= len(nested)); err != nil {
					return err
				}
			}
			climb(choices, weights)
		}
	}
	return nil
}

// addChains adds the chains of one search to a question's choice. For a question that one memory answers, any one fact is right, or none.
func (l *lab) addChains(ctx context.Context, known choice, t trial, single bool) (choice, error) {
	if known == nil {
		known = choice{{}: single}
	}
	chains, err := l.FactChains(ctx, t.Request)
	for _, c := range chains {
		var ids []string
		for _, id := range c.Memories {
			ids = append(ids, l.itemIDs[id])
		}
		known[c.Signals] = known[c.Signals] || single && len(ids) == 1 || !single && slices.Equal(ids, t.evidence)
	}
	return known, err
}

// option is one chain of a choice.
type option struct {
	signals retrieval.FactSignals
	right   bool
}

func (o *option) odds(weights *retrieval.FactSignals) float64 {
	var points float32
	for i := range weights {
		points += o.signals[i] * weights[i]
	}
	return math.Exp(float64(points))
}

// contenders returns a choice's right chains and those that may compete with them. Without a right one, it returns none.
func (c choice) contenders(weights *retrieval.FactSignals) (options []option) {
	const behindMax = 1e-5
	var right float64
	for signals, isRight := range c {
		o := option{signals, isRight}
		options, right = append(options, o), right+o.odds(weights)*share(isRight)
	}
	return slices.DeleteFunc(options, func(o option) bool { return right == 0 || !o.right && o.odds(weights) < behindMax*right })
}

// climb changes weights so that a softmax over each choice is likelier to pick a right chain.
// It takes steps of Adam, since one chain is right in several ways and the likelihood is therefore not concave.
func climb(choices []choice, weights *retrieval.FactSignals) {
	const steps, ridge = 120, 0.1
	var speed, spread [len(weights)]float64
	contenders := make([][]option, len(choices))
	for step := range steps {
		var gradient [len(weights)]float64
		for i, c := range choices {
			if step%20 == 0 {
				contenders[i] = c.contenders(weights)
			}
			addGradient(contenders[i], weights, &gradient)
		}
		for i, g := range gradient {
			g -= ridge * float64(weights[i])
			speed[i], spread[i] = 0.9*speed[i]+0.1*g, 0.99*spread[i]+0.01*g*g
			weights[i] += float32(0.1 * (1 - float64(step)/steps) * speed[i] / (math.Sqrt(spread[i]) + 1e-9))
		}
	}
	for i, weight := range weights {
		weights[i] = rounded(weight)
	}
}

// addGradient adds that of the log likelihood of the right options.
func addGradient(options []option, weights *retrieval.FactSignals, gradient *[len(retrieval.FactSignals{})]float64) {
	var all, right float64
	odds := make([]float64, len(options))
	for i := range options {
		odds[i] = options[i].odds(weights)
		all, right = all+odds[i], right+odds[i]*share(options[i].right)
	}
	for i := range options {
		pull := odds[i] * (share(options[i].right)/right - 1/all)
		for j := range gradient {
			gradient[j] += pull * float64(options[i].signals[j])
		}
	}
}
