package main

import (
	"cmp"
	"math"

	"gyrus/retrieval"
)

const signals = len(retrieval.Signals{})

// example is one question's candidates, at least one of which is evidence.
type example struct {
	candidates []retrieval.Signals
	evidence   []bool
	weight     float64
	// question is the text that was asked.
	question string
	kind     string
}

type (
	vector [signals]float64
	matrix [signals]vector
)

// fitSoftmax returns the weights under which a softmax over each example's
// candidates is most likely to pick evidence. A ridge, the usual one unless given, draws them towards 0.
func fitSoftmax(examples []example, ridges vector) (weights retrieval.Signals) {
	const steps = 9
	for step := range steps {
		var gradient vector
		var curvature matrix
		for _, e := range examples {
			e.accumulate(&weights, &gradient, &curvature)
		}
		for i := range signals {
			ridge := cmp.Or(ridges[i], 0.3)
			gradient[i] -= ridge * float64(weights[i])
			curvature[i][i] += ridge
		}
		// Newton's method overshoots from far away, so the first steps are short.
		for i, change := range solve(curvature, gradient) {
			weights[i] += float32(change * min(0.25*float64(step+1), 1))
		}
	}
	for i, w := range weights {
		weights[i] = rounded(w)
	}
	return weights
}

// fitRanking holds the weight against an assistant's messages down. Nearly all of BEAM's questions
// are about what the user said, and a free fit would bury an answer that only the assistant gave.
func fitRanking(examples []example) retrieval.Signals {
	var ridges vector
	for i := range ridges {
		ridges[i] = 12 * share(retrieval.Signal(i).String() == "assistant")
	}
	return fitSoftmax(examples, ridges)
}

func rounded(weight float32) float32 { return float32(math.Round(float64(weight)*100) / 100) }

// accumulate adds the gradient of the example's log likelihood, and the lower half of the signals' covariance.
func (e example) accumulate(weights *retrieval.Signals, gradient *vector, curvature *matrix) {
	odds := make([]float64, len(e.candidates))
	var all, good, count float64
	for i := range e.candidates {
		odds[i] = math.Exp(float64(e.candidates[i].Dot(weights)))
		all, good, count = all+odds[i], good+share(e.evidence[i])*odds[i], count+share(e.evidence[i])
	}
	var mean vector
	for i, c := range e.candidates {
		p := odds[i] / all
		// Most of the credit is for finding any evidence, and the rest for finding all of it.
		target := share(e.evidence[i]) * (3*odds[i]/good + 1/count) / 4
		for j, x := range c {
			mean[j] += p * float64(x)
			gradient[j] += e.weight * (target - p) * float64(x)
			for k := 0; k <= j && x != 0 && p > 1e-5; k++ {
				curvature[j][k] += e.weight * p * float64(x) * float64(c[k])
			}
		}
	}
	for j := range signals {
		for k := range j + 1 {
			curvature[j][k] -= e.weight * mean[j] * mean[k] * 0.995
		}
	}
}

// solve returns x with a x = b, given the lower half of a symmetric, positive definite a.
func solve(a matrix, b vector) vector {
	for i := range signals {
		for j := range i {
			a[j][i] = a[i][j]
		}
	}
	for i := range signals {
		for j := range signals {
			if factor := a[j][i] / a[i][i]; j != i {
				for k := range signals {
					a[j][k] -= factor * a[i][k]
				}
				b[j] -= factor * b[i]
			}
		}
	}
	for i := range signals {
		b[i] /= a[i][i]
	}
	return b
}
