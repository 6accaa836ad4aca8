package models

import "slices"

// classify gives each pair of a batch its logits. x has the input vectors of their tokens.
func (e *encoder) classify(w *workspace, batch []*sequence, x []float32, spans []span) {
	n := e.network
	x, _ = n.run(w, x, spans, func(at *exit, x []float32, spans []span) ([]float32, []span) {
		batch, x, spans = at.settle(w, batch, x, spans, n.width)
		return x, spans
	})
	if len(batch) == 0 {
		return
	}
	pooled := w.dense(&w.update, e.pooler, x, n.width)
	for i, seq := range batch {
		seq.logits = slices.Clone(e.biases)
		for label := range seq.logits {
			seq.logits[label] += dot(e.weights[label*e.spec.Hidden:][:e.spec.Hidden], pooled[i*n.width:])
		}
	}
}
