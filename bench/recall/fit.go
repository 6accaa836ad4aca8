package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gyrus/retrieval"
	"gyrus/retrieval/probe"
	"gyrus/schemas"
)

type fitCommand struct {
	sources
	Out string `required:"" help:"The folder in which to write the weights."`
}

func (f *fitCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, f.sources)
	if err != nil {
		return err
	}
	usual, wordsOnly, err := l.examples(ctx)
	if err != nil {
		return err
	}
	*l.Weights = retrieval.Weights{Usual: fitRanking(usual), WordsOnly: fitRanking(wordsOnly)}
	if l.probes, err = probe.Fit(ctx, l.models.set); err != nil {
		return err
	}
	var offers retrieval.HelpWeights
	if offers.Usual, err = l.fitOffers(ctx, false); err != nil {
		return err
	}
	// Without an embedder, the probes also go by words.
	probes := l.probes
	l.probes = new(probe.Set)
	if offers.WordsOnly, err = l.fitOffers(ctx, true); err != nil {
		return err
	}
	return errors.Join(
		writeJSON(filepath.Join(f.Out, "weights.json"), l.Weights),
		writeJSON(filepath.Join(f.Out, "help_weights.json"), offers),
		writeJSON(filepath.Join(f.Out, "probe", "fitted.json"), probes),
	)
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}

type signalsCommand struct{ sources }

// Run prints what each signal adds to the mean reciprocal rank on a kind of text, when the weights are fitted on the other kinds.
func (c *signalsCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, c.sources)
	if err != nil {
		return err
	}
	examples, _, err := l.examples(ctx)
	if err != nil {
		return err
	}
	heldOut := func(without int) (ranks []float64) {
		for _, kind := range kinds {
			var own, others []example
			for _, e := range examples {
				if e.kind == kind {
					own = append(own, e)
				} else {
					others = append(others, e.without(without))
				}
			}
			ranks = append(ranks, reciprocalRank(own, fitRanking(others)))
		}
		return ranks
	}
	all := heldOut(-1)
	fmt.Printf("%-20s %14s\n%-20s %14.3f\n", "", kinds, "all signals", all)
	for signal := range signals {
		gains := heldOut(signal)
		for i := range gains {
			gains[i] = all[i] - gains[i]
		}
		fmt.Printf("%-20s %+14.3f\n", retrieval.Signal(signal), gains)
	}
	return nil
}

// examples returns the fitted half's questions, asked with their vectors and without.
func (l *lab) examples(ctx context.Context) (usual, wordsOnly []example, _ error) {
	sets, err := l.sets(fitted)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range sets {
		trials, err := l.load(ctx, s.corpora)
		if err != nil {
			return nil, nil, err
		}
		for _, t := range trials {
			// People seldom name the wrong speaker.
			e := example{question: t.text, kind: s.kind, weight: 1000 * s.weight / float64(len(trials)) * (1 - 0.5*share(t.misleading))}
			for _, list := range [...]*[]example{&usual, &wordsOnly} {
				if *list, err = l.appendExample(ctx, *list, e, t); err != nil {
					return nil, nil, err
				}
				t.Vector = schemas.Vector{}
			}
		}
	}
	return usual, wordsOnly, nil
}

// appendExample gives an example its best candidates under the present weights, and appends it if one of them is evidence.
func (l *lab) appendExample(ctx context.Context, examples []example, e example, t trial) ([]example, error) {
	// Those far down the list have next to no part in the likelihood.
	const candidatesMax = 80
	candidates, err := l.Score(ctx, t.Request)
	for _, c := range candidates[:min(len(candidates), candidatesMax)] {
		// An outdated answer matches as well as the right one. Telling them apart is a later step's job.
		if id := l.itemIDs[c.Memory]; !slices.Contains(t.outdated, id) {
			e.candidates, e.evidence = append(e.candidates, c.Signals), append(e.evidence, slices.Contains(t.evidence, id))
		}
	}
	if slices.Contains(e.evidence, true) {
		examples = append(examples, e)
	}
	return examples, err
}

// without returns the example with one signal set to 0, or as it is for -1.
func (e example) without(signal int) example {
	if signal >= 0 {
		e.candidates = slices.Clone(e.candidates)
		for i := range e.candidates {
			e.candidates[i][signal] = 0
		}
	}
	return e
}

// reciprocalRank returns the weighted mean of one over the place of each example's first evidence.
func reciprocalRank(examples []example, weights retrieval.Signals) float64 {
	var sum, total float64
	for _, e := range examples {
		best, place := float32(-1e9), 1.0
		for i := range e.candidates {
			if e.evidence[i] {
				best = max(best, e.candidates[i].Dot(&weights))
			}
		}
		for i := range e.candidates {
			place += share(e.candidates[i].Dot(&weights) > best)
		}
		sum, total = sum+e.weight/place, total+e.weight
	}
	return sum / total
}
