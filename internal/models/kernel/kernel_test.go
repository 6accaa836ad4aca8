package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(source *rand.Rand, n int, spread float32) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(source.NormFloat64()) * spread
	}
	return values
}

func checkClose(t *testing.T, got, want []float32, tolerance float32) {
	t.Helper()
	for i := range want {
		if !(abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("value %d is %v, want %v", i, got[i], want[i])
		}
	}
}

// withEachVersion runs test on every version that this processor has, with several seeds.
func withEachVersion(t *testing.T, test func(*testing.T, *rand.Rand)) {
	t.Helper()
	defer func(f floatSteps, i integerStep) { floats, integers = f, i }(floats, integers)
	for number, version := range floatVersions() {
		for _, step := range integerVersions() {
			floats, integers = version, step
			t.Run(fmt.Sprint(step.name, " with floats ", number), func(t *testing.T) {
				for seed := range uint64(10) {
					test(t, rand.New(rand.NewPCG(seed, 0)))
				}
			})
		}
	}
}

// product multiplies matrices that are given as functions of row and column.
func product(a, b func(row, column int) float32, rows, depth, columns int) []float32 {
	out := make([]float32, rows*columns)
	for i := range out {
		for k := range depth {
			out[i] += a(i/columns, k) * b(k, i%columns)
		}
	}
	return out
}

func apply(d *Dense, x []float32, width int) []float32 {
	var in Input
	in.Set(x, width)
	out := make([]float32, RoundUp(len(x)/width, TileRows)*len(d.Bias))
	d.Apply(out, &in, 1, 2)
	d.Apply(out, &in, 0, 2)
	return out
}

func TestDenseIsCloseToTheExactProductAndIgnoresOtherRows(t *testing.T) {
	withEachVersion(t, func(t *testing.T, source *rand.Rand) {
		rows, inputs, outputs := 1+source.IntN(9), 1+source.IntN(1600), 1+source.IntN(140)
		width, outWidth := RoundUp(inputs, Align), RoundUp(outputs, Align)
		weights, bias := random(source, outputs*inputs, float32(1/math.Sqrt(float64(inputs)))), random(source, outputs, 1)
		x := make([]float32, rows*width)
		for row := range rows {
			copy(x[row*width:], random(source, inputs, 1))
		}
		d := NewDense(weights, bias)
		got := apply(d, x, width)
		want := product(func(r, k int) float32 { return x[r*width+k] }, func(k, c int) float32 { return weights[c*inputs+k] }, rows, inputs, outputs)
		for row := range rows {
			plainAdd(want[row*outputs:], bias)
			checkClose(t, got[row*outWidth:], want[row*outputs:][:outputs], 0.07)
			checkClose(t, got[row*outWidth:], apply(d, x[row*width:][:width], width)[:outWidth], 0)
		}
	})
}

func TestDenseDoesNotOverflowOnTheLargestValues(t *testing.T) {
	withEachVersion(t, func(t *testing.T, _ *rand.Rand) {
		ones := slices.Repeat([]float32{1}, Align)
		d := NewDense(slices.Concat(ones, slices.Repeat([]float32{-1}, Align)), []float32{0, 0})
		halfAStepEach := Align * d.Scales[0] / 2
		checkClose(t, apply(d, ones, Align), []float32{Align, -Align}, halfAStepEach+1e-3)
		checkClose(t, apply(d, make([]float32, Align), Align), []float32{0, 0}, 0)
	})
}

func TestEveryVersionAddsExactly(t *testing.T) {
	withEachVersion(t, func(t *testing.T, source *rand.Rand) {
		// All inputs but one are the highest byte, which is where 16 bits would overflow.
		const width = 6 * Align
		x := slices.Repeat([]float32{1}, width)
		x[source.IntN(width)] = -0.001
		d := NewDense(random(source, Align*width, 1), make([]float32, Align))
		got := apply(d, x, width)
		version := integers
		integers = plainIntegers
		want := apply(d, x, width)
		integers = version
		checkClose(t, got, want, 1e-3)
	})
}

func TestMultiply(t *testing.T) {
	withEachVersion(t, func(t *testing.T, source *rand.Rand) {
		const size = 70
		rows, depth, columns := 1+source.IntN(64), 1+source.IntN(64), 1+source.IntN(64)
		a, b, out := Matrix{random(source, size*size, 1), size}, Matrix{random(source, size*size, 1), size}, Matrix{make([]float32, size*size), size}
		check := func(a func(row, k int) float32) {
			want := product(a, func(k, c int) float32 { return b.Values[k*size+c] }, rows, depth, columns)
			for row := range rows {
				checkClose(t, out.Row(row, columns), want[row*columns:][:columns], 1e-4)
			}
		}
		Multiply(out, a, b, rows, depth, columns)
		check(func(row, k int) float32 { return a.Values[row*size+k] })
		MultiplyTransposed(out, a, b, rows, depth, columns)
		check(func(row, k int) float32 { return a.Values[k*size+row] })
	})
}

func TestAddTransposedChangesOnlyItsPart(t *testing.T) {
	withEachVersion(t, func(t *testing.T, source *rand.Rand) {
		const size = 30
		rows, columns := 1+source.IntN(size), 1+source.IntN(size)
		sum, x := Matrix{random(source, size*size, 1), size}, Matrix{random(source, size*size, 1), size}
		want := slices.Clone(sum.Values)
		for i := range rows * columns {
			want[i/columns*size+i%columns] += x.Values[i%columns*size+i/columns]
		}
		AddTransposed(sum, x, rows, columns)
		checkClose(t, sum.Values, want, 0)
	})
}

func TestStepsAgreeWithPlainGo(t *testing.T) {
	withEachVersion(t, func(t *testing.T, source *rand.Rand) {
		const rows, width = 5, 2 * Align
		check := func(spread, tolerance float32, step, plain func([]float32)) {
			got := random(source, rows*width, spread)
			want := slices.Clone(got)
			step(got)
			plain(want)
			checkClose(t, got, want, tolerance)
		}
		check(3, 3e-4, floats.gelu, plainGELU)
		other := random(source, 77, 1)
		check(1, 0, func(x []float32) { Add(x[:77], other) }, func(x []float32) { plainAdd(x, other) })
		for _, spread := range []float32{4, 4000} {
			check(spread, 1e-4, func(x []float32) { SoftmaxColumns(Matrix{x, width}, rows, width, 0.5) },
				func(x []float32) { plainSoftmax(Matrix{x, width}, rows, width, 0.5) })
		}
		norm := &Norm{random(source, width, 1), random(source, width, 1), width, 1e-7}
		check(3, 1e-4, norm.Apply, func(x []float32) {
			for row := range slices.Chunk(x, width) {
				plainNorm(row, norm)
			}
		})
	})
}

func TestTableRestoresItsValues(t *testing.T) {
	withEachVersion(t, func(t *testing.T, source *rand.Rand) {
		m, out := Matrix{random(source, 12*50, 1), 50}, Matrix{make([]float32, 8*TileColumns), TileColumns}
		NewTable(m, 12, 50).Read(out, 4, 8, 5, TileColumns)
		for row := range 8 {
			checkClose(t, out.Row(row, TileColumns), m.From(4, 5).Row(row, TileColumns), 0.02)
		}
	})
}
