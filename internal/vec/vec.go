// Package vec makes, looks up and compares the int8 vectors that memories keep.
package vec

import (
	"hash/fnv"
	"math"

	"gyrus/schemas"
)

// Key is a text's key in schemas.Vectors.
func Key(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}

// Of returns the vector of a text, or the zero Vector.
func Of(vectors schemas.Vectors, text string) schemas.Vector { return vectors[Key(text)] }

// Quantize turns an embedding into a Vector, with values from -127 to 127.
func Quantize(embedding []float32) schemas.Vector {
	var peak float32
	for _, x := range embedding {
		peak = max(peak, x, -x)
	}
	v := schemas.Vector{Scale: peak / 127, Values: make([]int8, len(embedding))}
	if peak == 0 {
		return v
	}
	for i, x := range embedding {
		v.Values[i] = int8(math.Round(float64(x / v.Scale)))
	}
	return v
}

// Cosine is the similarity of two vectors, or 0 if either is missing or their sizes differ.
func Cosine(v, w schemas.Vector) float32 {
	if len(v.Values) != len(w.Values) {
		return 0
	}
	var sum int32
	for i, x := range v.Values {
		sum += int32(x) * int32(w.Values[i])
	}
	return float32(sum) * v.Scale * w.Scale
}
