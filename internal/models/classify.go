package models

import (
	"math"
	"slices"

	"gyrus/internal/models/kernel"
)

// The judge stops reading a pair once the mean of its exits' log-odds of "new" reaches exitAt.
// One exit alone is sometimes sure of a pair that the others doubt.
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
	x, _, err := n.run(w, x, spans, func(at *exit, x []float32, spans []span) ([]float32, []span) {
		batch, x, spans = n.settle(at, batch, x, spans)
		return x, spans
	})
	if err != nil || len(batch) == 0 {
		return err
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

// settle answers the pairs that the exits are sure of, and returns the others, moved together.
func (n *network) settle(exit *exit, batch []*sequence, x []float32, spans []span) (open []*sequence, states []float32, places []span) {
	states = x[:0]
	for i, seq := range batch {
		tokens := x[spans[i].start*n.width:][:spans[i].size*n.width]
		seq.exitSum, seq.exits = seq.exitSum+exit.logOdds(tokens, n.width), seq.exits+1
		if logOdds := seq.exitSum / seq.exits; logOdds >= exitAt && seq.shared < noExitIfShared {
			seq.logits = []float32{-math.Ln2, -math.Ln2, logOdds}
			continue
		}
		open, places = append(open, seq), append(places, span{len(states) / n.width, spans[i].size})
		states = append(states, tokens...)
	}
	return open, states, places
}
