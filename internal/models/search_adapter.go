package models

import (
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"gyrus/internal/models/kernel"
)

// searchAdapter is the safetensors file that brings a question or a prompt closer to the notes that
// answer it. It changes queries only, so stored vectors stay as they are. train/search makes it.
//
//go:embed search.safetensors
var searchAdapter string

// searchAdapterBase is the contentDigest of DefaultEmbedder, the only model that the adapter fits.
const searchAdapterBase = "62325ca0e7bcab18"

// withSearchAdapter returns an encoder that shares everything with base but the layers that the adapter changes.
func withSearchAdapter(base *encoder) (*encoder, error) {
	tensors, err := readTensors(strings.NewReader(searchAdapter), int64(len(searchAdapter)))
	if err != nil {
		return nil, fmt.Errorf("reading the search adapter: %w", err)
	}
	adapted, network := *base, *base.network
	adapted.network, network.layers = &network, slices.Clone(network.layers)
	var merging errgroup.Group
	merging.SetLimit(runtime.GOMAXPROCS(0))
	for i := range network.layers {
		l := &network.layers[i]
		for name, dense := range map[string]**kernel.Dense{
			"attention.self.value": &l.value, "attention.output.dense": &l.attended, "intermediate.dense": &l.expand,
		} {
			merging.Go(func() error {
				weights := (*dense).Weights()
				err := mergeLoRA(tensors, fmt.Sprintf("encoder.layer.%d.%s", i, name), weights)
				merged := kernel.NewDense(weights, (*dense).Bias)
				merged.GELU, *dense = (*dense).GELU, merged
				return err
			})
		}
	}
	if err := merging.Wait(); err != nil {
		return nil, fmt.Errorf("adding the search adapter: %w", err)
	}
	network.link()
	return &adapted, nil
}
