package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestWeightsUndoesNewDense(t *testing.T) {
	const inputs, outputs = 2 * Align, Align
	random, weights := rand.New(rand.NewPCG(1, 2)), make([]float32, inputs*outputs)
	for i := range weights {
		weights[i] = float32(random.NormFloat64())
	}
	dense := NewDense(weights, make([]float32, outputs))
	for i, got := range dense.Weights() {
		if step := dense.Scales[i/inputs]; abs(got-weights[i]) > 0.51*step {
			t.Fatalf("weight %d is %v, want %v within half a step of %v", i, got, weights[i], step)
		}
	}
}
