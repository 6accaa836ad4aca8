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
func fourSums(v vector) archsimd.Float32x4       { return v.GetLo().Add(v.GetHi()) }
func fourHighest(v vector) archsimd.Float32x4    { return v.GetLo().Max(v.GetHi()) }

// The steps of vector512_amd64.go are those of vector.go, with 512 added to each name.
//go:generate sh -c "{ echo '// Code generated from vector.go. DO NOT EDIT.'; echo; sed -E -e '/^\\s*\\/\\/ /d' -e 's/\\b(vector[A-Za-z]*|lanes|at|load[A-Za-z]*|repeat[A-Za-z]*|four[A-Z][a-z]*)\\b/&512/g' vector.go; } | gofmt > vector512_amd64.go"

const lanes512 = 16

type vector512 = archsimd.Float32x16

func load512(p *[lanes512]float32) vector512            { return archsimd.LoadFloat32x16Array(p) }
func loadWords512(p *[lanes512]int32) archsimd.Int32x16 { return archsimd.LoadInt32x16Array(p) }
func repeat512(x float32) vector512                     { return archsimd.BroadcastFloat32x16(x) }
func fourSums512(v vector512) archsimd.Float32x4        { return fourSums(v.GetLo().Add(v.GetHi())) }
func fourHighest512(v vector512) archsimd.Float32x4     { return fourHighest(v.GetLo().Max(v.GetHi())) }

func floatVersions() []floatSteps {
	versions := []floatSteps{plainFloats}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return versions
	}
	avx2, avx512 := vectorFloats, vectorFloats512
	avx2.addTransposed, avx512.addTransposed = addTransposedAVX2, addTransposedAVX2
	avx2.tile, avx2.tileColumns = floatTileAVX2, 16
	avx512.tile, avx512.tileColumns = floatTileAVX512, 32
	if archsimd.X86.AVX512() && cpu.X86.HasAVX512F {
		return append(versions, avx2, avx512)
	}
	return append(versions, avx2)
}

//go:noescape
func floatTileAVX2(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int)

//go:noescape
func floatTileAVX512(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int)

// addTransposedAVX2 leaves to plain Go the edges that fill no block of 4 rows and 8 columns.
func addTransposedAVX2(sum, x Matrix, rows, columns int) {
	wholeRows, wholeColumns := rows&^3, columns&^7
	for column := 0; column < wholeColumns && wholeRows > 0; column += 8 {
		_, _ = sum.Values[(wholeRows-1)*sum.Stride+column+7], x.Values[(column+7)*x.Stride+wholeRows-1]
		addEightTransposed(&sum.Values[column], sum.Stride, &x.Values[column*x.Stride], x.Stride, wholeRows)
	}
	if wholeRows < rows {
		plainAddTransposed(sum.From(wholeRows, 0), x.From(0, wholeRows), rows-wholeRows, wholeColumns)
	}
	if wholeColumns < columns {
		plainAddTransposed(sum.From(0, wholeColumns), x.From(wholeColumns, 0), rows, columns-wholeColumns)
	}
}

//go:noescape
func addEightTransposed(sum *float32, sumStride int, x *float32, xStride, rows int)
