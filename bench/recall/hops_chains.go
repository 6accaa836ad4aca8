package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gyrus/retrieval"
)

// choice is the chains of facts that one question's searches have weighed, each with whether it is right.
type choice map[retrieval.FactSignals]bool

// fitChains prints the weights of a chain of facts, with the role map and without. Each round adds the
// chains that the latest weights lead to, since those decide which chains a search gets to see.
func (c *fitHopsCommand) fitChains(ctx context.Context, l *lab, sets []hopSet) error {
	var trials []trial
	for _, set := range sets {
		if strings.HasPrefix(set.name, "chains") {
			trials = append(trials, set.trials...)
		}
	}
	nested := len(trials)
	others, err := c.sets(fitted)
	for _, set := range others {
		if err == nil && set.kind == notes {
			var single []trial
			single, err = l.load(ctx, set.corpora)
			trials = append(trials, single...)
		}
	}
	if err != nil {
		return err
	}
	defer func(knows bool) { l.KnowsRoles, l.FactWeights = knows, nil }(l.KnowsRoles)
	for i, weights := range []retrieval.FactSignals{retrieval.DefaultFactWeights, retrieval.PlainFactWeights} {
		l.KnowsRoles, l.FactWeights = i == 0, &weights
		choices := make([]choice, len(trials))
		for range 2 {
			for at, t := range trials {
				if choices[at], err = l.addChains(ctx, choices[at], t, at >= nested); err != nil {
					return err
				}
			}
			weights = climb(choices, weights)
		}
		fmt.Printf("a chain of facts, role map %v: %.2f\n", l.KnowsRoles, weights)
	}
	return l.models.save()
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

// climb returns weights under which a softmax over each choice is likelier to pick a right chain.
// It takes steps of Adam, since one chain is right in several ways and the likelihood is therefore not concave.
func climb(choices []choice, weights retrieval.FactSignals) retrieval.FactSignals {
	const steps, ridge = 150, 0.1
	var speed, spread [len(weights)]float64
	for step := range steps {
		var gradient [len(weights)]float64
		for _, c := range choices {
			c.addGradient(&weights, &gradient)
		}
		for i, g := range gradient {
			g -= ridge * float64(weights[i])
			speed[i], spread[i] = 0.9*speed[i]+0.1*g, 0.99*spread[i]+0.01*g*g
			weights[i] += float32(0.1 * (1 - float64(step)/steps) * speed[i] / (math.Sqrt(spread[i]) + 1e-9))
		}
	}
	return weights
}

// addGradient adds that of the log likelihood of the right chains, if the choice has any.
func (c choice) addGradient(weights *retrieval.FactSignals, gradient *[len(retrieval.FactSignals{})]float64) {
	var all, right float64
	var overAll, overRight [len(weights)]float64
	for signals, isRight := range c {
		var points float32
		for i, x := range signals {
			points += x * weights[i]
		}
		odds := math.Exp(float64(points))
		all, right = all+odds, right+odds*share(isRight)
		for i, x := range signals {
			overAll[i] += odds * float64(x)
			overRight[i] += odds * share(isRight) * float64(x)
		}
	}
	for i := 0; right > 0 && i < len(gradient); i++ {
		gradient[i] += overRight[i]/right - overAll[i]/all
	}
}
