package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/retrieval"
)

type fitHopsCommand struct {
	hopSources
	Rounds int    `default:"1" help:"How often each weight of a step between passages is tried."`
	Out    string `required:"" help:"The folder in which to write the weights."`
}

// Run fits the walk's weights, starting from the present ones.
func (c *fitHopsCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, c.sources)
	if err != nil {
		return err
	}
	l.WalkWeights = new(*retrieval.DefaultWalkWeights())
	sets, err := c.load(ctx, l, fitted)
	if err != nil {
		return err
	}
	single, err := c.singleHops(ctx, l)
	if err != nil {
		return err
	}
	var nested []trial
	sets = slices.DeleteFunc(sets, func(set hopSet) bool {
		isNested := strings.HasPrefix(set.name, "chains")
		if isNested {
			nested = append(nested, set.trials...)
		}
		return isNested
	})
	if err := l.fitChains(ctx, nested, single); err != nil {
		return err
	}
	if err := l.fitSteps(ctx, sets, single, c.Rounds); err != nil {
		return err
	}
	return errors.Join(l.models.save(), writeJSON(filepath.Join(c.Out, "follow_weights.json"), l.WalkWeights))
}

// singleHops returns questions about notes and documents that one memory answers, which the walk must not spoil.
func (c *fitHopsCommand) singleHops(ctx context.Context, l *lab) ([]trial, error) {
	sets, err := c.sets(fitted)
	if err != nil {
		return nil, err
	}
	var corpora []corpus
	for _, set := range sets {
		if set.kind == notes || set.kind == documents {
			corpora = append(corpora, set.corpora...)
		}
	}
	return l.load(ctx, corpora)
}

// fitSteps changes one weight of a step between passages at a time, and keeps each change that clearly
// helps the questions of several hops and costs those of one nothing.
func (l *lab) fitSteps(ctx context.Context, sets []hopSet, single []trial, rounds int) error {
	// With so few questions, a smaller gain is chance.
	const gainMin = 0.004
	// The walk leaves the first hit alone.
	single = slices.DeleteFunc(single, func(t trial) bool {
		t.Follow = false
		places, _ := l.places(ctx, t)
		return len(places) == 0 || slices.Min(places) == 1 || slices.Min(places) > 10
	})
	weights := &l.WalkWeights.Step
	best, err := l.merit(ctx, sets, single)
	for tried := 0; err == nil && tried < rounds*len(weights); tried++ {
		weight := &weights[tried%len(weights)]
		kept, stride := *weight, max(0.5, float32(math.Abs(float64(*weight)))/4)
		for _, value := range []float32{kept + stride, kept - stride} {
			var m merit
			*weight = rounded(value)
			if m, err = l.merit(ctx, sets, single); err != nil || m.several > best.several+gainMin && m.single >= best.single {
				best, kept = m, *weight
				break
			}
		}
		*weight = kept
	}
	fmt.Printf("a step between passages: merit %.4f with %.2f\n", best, *weights)
	return err
}

// merit is a smooth count of the questions whose evidence is within the hits: all of it, or of a single hop any.
type merit struct{ several, single float64 }

func (l *lab) merit(ctx context.Context, sets []hopSet, single []trial) (sum merit, err error) {
	within := func(place, hits int) float64 { return 1 / (1 + math.Pow(float64(place)/(float64(hits)+0.5), 3)) }
	for _, set := range sets {
		for _, t := range set.trials {
			t.Limit = set.hits + 4
			places, err := l.places(ctx, t)
			if err != nil {
				return sum, err
			}
			sum.several += within(slices.Max(places), set.hits) / float64(len(set.trials)*len(sets))
		}
	}
	for _, t := range single {
		places, err := l.places(ctx, t)
		if err != nil {
			return sum, err
		}
		sum.single += within(slices.Min(places), 10) / float64(len(single))
	}
	return sum, nil
}
