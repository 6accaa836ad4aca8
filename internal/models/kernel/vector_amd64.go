//go:build goexperiment.simd

package kernel

import (
	"simd/archsimd"

	"golang.org/x/sys/cpu"
)

const lanes = 8

type vector = archsimd.Float32x8

func load(p *[lanes]float32) vector              { return archsimd.LoadFloat32x8Array(p) }
func loadWords(p *[lanes]int32) archsimd.Int32x8 { return archsimd.LoadInt32x8Array(p) }
func repeat(x float32) vector                    { return archsimd.BroadcastFloat32x8(x) }
func leaveVectors()                              { archsimd.ClearAVXUpperBits() }

func floatVersions() []floatSteps {
	versions := []floatSteps{plainFloats}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return versions
	}
	avx2, avx512 := vectorFloats, vectorFloats
	avx2.tile, avx2.tileColumns = floatTileAVX2, 16
	avx512.tile, avx512.tileColumns = floatTileAVX512, 32
	if cpu.X86.HasAVX512F {
		return append(versions, avx2, avx512)
	}
	return append(versions, avx2)
}

//go:noescape
func floatTileAVX2(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int)

//go:noescape
func floatTileAVX512(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int)
