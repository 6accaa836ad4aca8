package models

import (
	"math"
	"slices"
	"sync"

	"gyrus/internal/models/kernel"
)

// exitAt is the log-odds of "new" from which the judge stops reading a pair.
const exitAt = 4.0

// exit estimates, from the mean of a pair's tokens after some layer, the log-odds that the pair is "new".
// Most pairs that the gate asks about plainly are, and need no further layers.
type exit struct {
	weights []float32
	bias    float32
}

func (e *exit) logOdds(tokens []float32, width int) float32 {
	var sum float32
	for token := range slices.Chunk(tokens, width) {
		sum += dot(e.weights, token)
	}
	return sum/float32(len(tokens)/width) + e.bias
}

// classify gives each pair of a batch its logits. x has the input vectors of their tokens.
func (e *encoder) classify(w *workspace, batch []*sequence, x []float32, spans []span) error {
	n := e.network
	n.inputNorm.Apply(x)
	layerAt := func(i int) (layer, error) { return n.layers[i], nil }
	if n.layers == nil {
		words := layerWords.Get().(*[]int32)
		defer layerWords.Put(words)
		layerAt = func(i int) (layer, error) { return readLayer(e.pack, i, words) }
	}
	for i := range e.spec.Layers {
		l, err := layerAt(i)
		if err != nil {
			return err
		}
		x, spans = n.runLayer(w, &l, x, spans, i == e.spec.Layers-1)
		if l.exit != nil {
			if batch, x, spans = n.settle(l.exit, batch, x, spans); len(batch) == 0 {
				return nil
			}
		}
	}
	pooled := w.dense(&w.update, e.pooler, x, n.width)
	kernel.GELU(pooled)
	for i, seq := range batch {
		seq.logits = slices.Clone(e.biases)
		for label := range seq.logits {
			seq.logits[label] += dot(e.weights[label*e.spec.Hidden:][:e.spec.Hidden], pooled[i*n.width:])
		}
	}
	return nil
}

// layerWords is the memory for the weights of one layer that is read from its pack.
var layerWords = sync.Pool{New: func() any { return new([]int32) }}

// settle answers the pairs that an exit is sure of, and returns the others, moved together.
func (n *network) settle(exit *exit, batch []*sequence, x []float32, spans []span) (open []*sequence, states []float32, places []span) {
	states = x[:0]
	for i, seq := range batch {
		tokens := x[spans[i].start*n.width:][:spans[i].size*n.width]
		if logOdds := exit.logOdds(tokens, n.width); logOdds >= exitAt {
			seq.logits = []float32{-math.Ln2, -math.Ln2, logOdds}
			continue
		}
		open, places = append(open, seq), append(places, span{len(states) / n.width, spans[i].size})
		states = append(states, tokens...)
	}
	return open, states, places
}
