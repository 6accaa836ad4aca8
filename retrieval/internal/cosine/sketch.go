package cosine

import (
	"math/bits"
	"slices"

	"gyrus/schemas"
)

// Sketch has one bit for each of a vector's first components: whether it is
// above a centre's. Near vectors differ in few bits, and a sketch is an eighth
// of the size, which is what counts once a scan waits on memory.
type Sketch [6]uint64

const sketchBits = 64 * len(Sketch{})

// Centre is the mean of a workspace's vectors. Some embedders put all text on
// one side of most axes, where the bare signs would tell nothing apart.
type Centre [sketchBits]float32

// CentreOf returns the mean of the vectors that are not missing.
func CentreOf(vectors []schemas.Vector) *Centre {
	var centre Centre
	var n float32
	for _, v := range vectors {
		for i, x := range v.Values[:min(len(v.Values), sketchBits)] {
			centre[i] += float32(float32(x) * v.Scale)
		}
		n += float32(min(len(v.Values), 1))
	}
	for i := range centre {
		centre[i] /= max(n, 1)
	}
	return &centre
}

// Sketch returns a vector's sketch.
func (c *Centre) Sketch(v schemas.Vector) (s Sketch) {
	for i, x := range v.Values[:min(len(v.Values), sketchBits)] {
		var bit uint64
		if float32(x)*v.Scale > c[i] {
			bit = 1
		}
		s[i/64] |= bit << (i % 64)
	}
	return s
}

// SketchOfQuery returns the sketch of a vector that need not lie among the stored
// ones. Its part along the centre says nothing about which of them is nearest.
func (c *Centre) SketchOfQuery(v schemas.Vector) Sketch {
	var along, square float32
	for i, x := range v.Values[:min(len(v.Values), sketchBits)] {
		along, square = along+float32(x)*v.Scale*c[i], square+c[i]*c[i]
	}
	nearest := *c
	for i := range nearest {
		nearest[i] *= along / max(square, 1e-9)
	}
	return nearest.Sketch(v)
}

// Sieve narrows a scan down by sketches. It keeps its buffers between calls; the zero value is ready.
type Sieve struct {
	distances []uint16
	kept      []int32
}

// Nearest returns the picks whose sketches are nearest to q: at least keep of
// them, and all that tie with the last. The slice is valid until the next call.
func (s *Sieve) Nearest(q Sketch, sketches []Sketch, picks []int32, keep int) []int32 {
	s.distances = slices.Grow(s.distances[:0], len(picks))[:len(picks)]
	distances := s.distances
	var counts [sketchBits + 1]int32
	for i, pick := range picks {
		k := &sketches[pick]
		d := bits.OnesCount64(k[0]^q[0]) + bits.OnesCount64(k[1]^q[1]) + bits.OnesCount64(k[2]^q[2]) +
			bits.OnesCount64(k[3]^q[3]) + bits.OnesCount64(k[4]^q[4]) + bits.OnesCount64(k[5]^q[5])
		distances[i] = uint16(d)
		counts[d]++
	}
	var limit uint16
	for ; keep > 0 && int(limit) < len(counts); limit++ {
		keep -= int(counts[limit])
	}
	s.kept = s.kept[:0]
	for i, d := range distances {
		if d < limit {
			s.kept = append(s.kept, picks[i])
		}
	}
	return s.kept
}
