//go:build goexperiment.simd

package kernel

import (
	"simd/archsimd"
)

const lanes = 4

type vector = archsimd.Float32x4

func load(p *[lanes]float32) vector              { return archsimd.LoadFloat32x4Array(p) }
func loadWords(p *[lanes]int32) archsimd.Int32x4 { return archsimd.LoadInt32x4Array(p) }
func repeat(x float32) vector                    { return archsimd.BroadcastFloat32x4(x) }
func leaveVectors()                              {}
func fourSums(v vector) vector                   { return v }
func fourHighest(v vector) vector                { return v }

func floatVersions() []floatSteps {
	neon := vectorFloats
	neon.tile, neon.tileColumns = floatTileNEON, 2*lanes
	return []floatSteps{plainFloats, neon}
}

func floatTileNEON(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int) {
	var l0, r0, l1, r1, l2, r2, l3, r3 vector
	a1, a2, a3 := a[rowStep:], a[2*rowStep:], a[3*rowStep:]
	for i, j := 0, 0; depth > 0; i, j, depth = i+depthStep, j+bStride, depth-1 {
		left, right := load(at(b, j)), load(at(b, j+lanes))
		x0, x1, x2, x3 := repeatAt(a, i), repeatAt(a1, i), repeatAt(a2, i), repeatAt(a3, i)
		l0, r0 = x0.MulAdd(left, l0), x0.MulAdd(right, r0)
		l1, r1 = x1.MulAdd(left, l1), x1.MulAdd(right, r1)
		l2, r2 = x2.MulAdd(left, l2), x2.MulAdd(right, r2)
		l3, r3 = x3.MulAdd(left, l3), x3.MulAdd(right, r3)
	}
	l0.StoreArray(at(out, 0))
	r0.StoreArray(at(out, lanes))
	l1.StoreArray(at(out, outStride))
	r1.StoreArray(at(out, outStride+lanes))
	l2.StoreArray(at(out, 2*outStride))
	r2.StoreArray(at(out, 2*outStride+lanes))
	l3.StoreArray(at(out, 3*outStride))
	r3.StoreArray(at(out, 3*outStride+lanes))
}
