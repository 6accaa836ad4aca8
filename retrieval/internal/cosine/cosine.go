// Package cosine compares one int8 vector with many. Every kernel sums exact
// integers, so all builds and processors give identical results.
package cosine

import (
	"slices"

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
func NewQuery(v schemas.Vector) (q Query) {
	q.Set(v)
	return q
}

// Set prepares another vector in a query's memory.
func (q *Query) Set(v schemas.Vector) {
	wide := slices.Grow(q.wide[:0], len(v.Values))[:len(v.Values)]
	for i, x := range v.Values {
		wide[i] = int16(x)
	}
	*q = Query{v, wide}
}

// Scan sets out[i] to the cosine of the query and vectors[picks[i]].
func (q *Query) Scan(vectors []schemas.Vector, picks []int32, out []float32) {
	const groupSize = 256
	for group := range slices.Chunk(picks, groupSize) {
		fetch(vectors, group)
		if len(q.Values) == 0 || len(q.Values)%block != 0 || !q.scanSIMD(vectors, group, out) {
			q.scanPlain(vectors, group, out)
		}
		out = out[len(group):]
	}
}

// fetch brings some vectors into the processor's cache. This short loop waits for many at
// once, where a kernel waits for each in turn. The result only keeps the compiler from dropping the reads.
//
//go:noinline
func fetch(vectors []schemas.Vector, picks []int32) (sum int8) {
	const lineBytes = 64
	for _, pick := range picks {
		for values, at := vectors[pick].Values, 0; at < len(values); at += lineBytes {
			sum += values[at]
		}
	}
	return sum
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
