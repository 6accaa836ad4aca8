// Package cosine compares one int8 vector with many. Every kernel sums exact
// integers, so all builds and processors give identical results.
package cosine

import (
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Missing is the result for a vector that is absent or of another size. It is below every cosine.
const Missing float32 = -2

// Query is a vector prepared for scanning.
type Query struct {
	schemas.Vector
	wide []int16
}

// NewQuery prepares a vector, which may be the zero Vector.
func NewQuery(v schemas.Vector) Query {
	wide := make([]int16, len(v.Values))
	for i, x := range v.Values {
		wide[i] = int16(x)
	}
	return Query{v, wide}
}

// Scan sets out[i] to the cosine of the query and vectors[picks[i]].
func (q *Query) Scan(vectors []schemas.Vector, picks []int32, out []float32) {
	if len(q.Values) == 0 || len(q.Values)%block != 0 || !q.scanSIMD(vectors, picks, out) {
		q.scanPlain(vectors, picks, out)
	}
}

// block is the number of components that a SIMD kernel's sizes are a multiple of.
const block = 128

func (q *Query) scanPlain(vectors []schemas.Vector, picks []int32, out []float32) {
	for i, pick := range picks {
		if v := vectors[pick]; len(v.Values) == len(q.Values) && len(v.Values) > 0 {
			out[i] = vec.Cosine(v, q.Vector)
		} else {
			out[i] = Missing
		}
	}
}
