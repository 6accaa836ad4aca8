package probe

import "slices"

// regress returns the ridge regression of the examples' labels on their vectors, by coordinate descent on its dual.
func regress(examples []example) Probe {
	// The ridge is relative to the spread of the vectors, which differs much between embedders.
	const sweeps, relativeRidge = 12, 1
	count, size := float32(len(examples)), len(examples[0].vector)
	mean, meanLabel := make([]float32, size), float32(0)
	for _, e := range examples {
		addScaled(mean, e.vector, 1/count)
		meanLabel += e.label / count
	}
	centred, squares, ridge := make([][]float32, len(examples)), make([]float32, len(examples)), float32(1e-9)
	for i, e := range examples {
		centred[i] = slices.Clone(e.vector)
		addScaled(centred[i], mean, -1)
		squares[i] = dot(centred[i], centred[i])
		ridge += relativeRidge * squares[i] / count
	}
	weights, shares := make([]float32, size), make([]float32, len(examples))
	for range sweeps {
		for i, e := range examples {
			step := (e.label - meanLabel - dot(weights, centred[i]) - ridge*shares[i]) / (squares[i] + ridge)
			shares[i] += step
			addScaled(weights, centred[i], step)
		}
	}
	return Probe{Weights: weights, Bias: meanLabel - dot(weights, mean)}
}

func addScaled(sum, v []float32, scale float32) {
	for i, x := range v {
		sum[i] += x * scale
	}
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
