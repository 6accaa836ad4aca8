//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import (
	"math"
	"unsafe"
)

// These steps use the types of vector_amd64.go or vector_arm64.go. Go's
// portable simd types are not used, because Go emulates them on AVX2 processors
// that lack VPCLMULQDQ.
//
// Each step calls leaveVectors before any scalar float arithmetic, which stalls
// on Intel's processors while the upper halves of the registers are in use.
var vectorFloats = floatSteps{
	add: vectorAdd, addTransposed: plainAddTransposed, gelu: vectorGELU, softmax: vectorSoftmax, norm: vectorNorm,
	quantize: vectorQuantize, rescale: vectorRescale, unpack: vectorUnpack,
}

// at returns the lanes values that start at s[i], without a check of bounds.
func at[T float32 | int32](s []T, i int) *[lanes]T {
	return (*[lanes]T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), 4*i))
}

func repeatAt(s []float32, i int) vector {
	return repeat(*(*float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), 4*i)))
}

func vectorAdd(sum, x []float32) {
	whole := len(sum) / lanes * lanes
	for i := 0; i < whole; i += lanes {
		load(at(sum, i)).Add(load(at(x, i))).StoreArray(at(sum, i))
	}
	leaveVectors()
	plainAdd(sum[whole:], x[whole:])
}

// vectorGELU takes the normal distribution between -4 and 4 from a polynomial,
// which keeps the result within 0.0002.
func vectorGELU(x []float32) {
	low, high, half := repeat(-4), repeat(4), repeat(0.5)
	c0, c1, c2, c3 := repeat(0.39787025), repeat(-0.064554413), repeat(0.0087636964), repeat(-8.1218922e-4)
	c4, c5, c6 := repeat(4.7764108e-5), repeat(-1.5888396e-6), repeat(2.2588467e-8)
	for i := 0; i < len(x); i += lanes {
		value := load(at(x, i)).Max(low)
		t := value.Min(high)
		s := t.Mul(t)
		p := c6.MulAdd(s, c5).MulAdd(s, c4).MulAdd(s, c3).MulAdd(s, c2).MulAdd(s, c1).MulAdd(s, c0)
		p.MulAdd(t, half).Mul(value).StoreArray(at(x, i))
	}
	leaveVectors()
}

func vectorSoftmax(m Matrix, rows, columns int, scale float32) {
	toBase2, lowest := repeat(scale*math.Log2E), repeat(lowestExponent*math.Log2E)
	// Adding this rounds to a whole number, which it leaves in the lowest bits.
	rounder := repeat(3 << 22)
	one, c1, c2, c3, c4 := repeat(1), repeat(0.69312420), repeat(0.24022349), repeat(0.055906425), repeat(0.0096663685)
	x, stride, end := m.Values, m.Stride, rows*m.Stride
	for column := 0; column < columns; column += lanes {
		highest := load(at(x, column))
		for i := column; i < end; i += stride {
			highest = highest.Max(load(at(x, i)))
		}
		var total vector
		for i := column; i < end; i += stride {
			power := load(at(x, i)).Sub(highest).Mul(toBase2).Max(lowest)
			whole := power.Add(rounder)
			rest := power.Sub(whole.Sub(rounder))
			e := c4.MulAdd(rest, c3).MulAdd(rest, c2).MulAdd(rest, c1).MulAdd(rest, one)
			e = e.ToBits().Add(whole.ToBits().ShiftAllLeft(23)).BitsToFloat32()
			e.StoreArray(at(x, i))
			total = total.Add(e)
		}
		share := one.Div(total)
		for i := column; i < end; i += stride {
			load(at(x, i)).Mul(share).StoreArray(at(x, i))
		}
	}
	leaveVectors()
}

func vectorNorm(x []float32, n *Norm) {
	var sum1, sum2, squares1, squares2 vector
	for i := 0; i < len(x); i += 2 * lanes {
		a, b := load(at(x, i)), load(at(x, i+lanes))
		sum1, sum2, squares1, squares2 = sum1.Add(a), sum2.Add(b), a.MulAdd(a, squares1), b.MulAdd(b, squares2)
	}
	var sums, squares [4]float32
	fourSums(sum1.Add(sum2)).StoreArray(&sums)
	fourSums(squares1.Add(squares2)).StoreArray(&squares)
	leaveVectors()
	scale, shift := n.standardize(sums[0]+sums[1]+sums[2]+sums[3], squares[0]+squares[1]+squares[2]+squares[3])
	scales, shifts, gain, bias := repeat(scale), repeat(shift), n.Gain[:len(x)], n.Bias[:len(x)]
	for i := 0; i < len(x); i += lanes {
		load(at(x, i)).MulAdd(scales, shifts).MulAdd(load(at(gain, i)), load(at(bias, i))).StoreArray(at(x, i))
	}
	leaveVectors()
}

func vectorQuantize(into []int32, x []float32) (step, zero float32) {
	step, zero = byteRange(vectorRange(x))
	vectorFill(into, x, 1/step, zero+0.5)
	return step, zero
}

func vectorRange(x []float32) (low, high float32) {
	n := len(x) / 4
	x0, x1, x2, x3 := x[:n], x[n:2*n], x[2*n:3*n], x[3*n:4*n]
	var lowest, highest vector
	for i := 0; i < n; i += lanes {
		a, b, c, d := load(at(x0, i)), load(at(x1, i)), load(at(x2, i)), load(at(x3, i))
		lowest, highest = lowest.Min(a.Min(b).Min(c.Min(d))), highest.Max(a.Max(b).Max(c.Max(d)))
	}
	var depths, highs [4]float32
	fourHighest(repeat(0).Sub(lowest)).StoreArray(&depths)
	fourHighest(highest).StoreArray(&highs)
	leaveVectors()
	return -max(depths[0], depths[1], depths[2], depths[3]), max(highs[0], highs[1], highs[2], highs[3])
}

func vectorFill(into []int32, x []float32, factor, shift float32) {
	n := len(into)
	x0, x1, x2, x3 := x[:n], x[n:2*n], x[2*n:3*n], x[3*n:4*n]
	factors, shifts := repeat(factor), repeat(shift)
	for i := 0; i < n; i += lanes {
		a := load(at(x0, i)).MulAdd(factors, shifts).ConvertToInt32()
		b := load(at(x1, i)).MulAdd(factors, shifts).ConvertToInt32().ShiftAllLeft(8)
		c := load(at(x2, i)).MulAdd(factors, shifts).ConvertToInt32().ShiftAllLeft(16)
		d := load(at(x3, i)).MulAdd(factors, shifts).ConvertToInt32().ShiftAllLeft(24)
		a.Or(b).Or(c.Or(d)).StoreArray(at(into, i))
	}
	leaveVectors()
}

func vectorRescale(out []float32, d *Dense, first int, step, zero float32) {
	zero = -zero
	steps, zeros := repeat(step), repeat(zero)
	sums, scales, bias := d.Sums[first:][:len(out)], d.Scales[first:][:len(out)], d.Bias[first:][:len(out)]
	for i := 0; i < len(out); i += lanes {
		products := loadWords((*[lanes]int32)(unsafe.Pointer(at(out, i)))).ConvertToFloat32()
		load(at(sums, i)).MulAdd(zeros, products).MulAdd(load(at(scales, i)).Mul(steps), load(at(bias, i))).StoreArray(at(out, i))
	}
	leaveVectors()
}

func vectorUnpack(out Matrix, words []int32, width int, scales []float32, columns int) {
	for row := 0; row < len(scales); row += wordValues {
		s0, s1, s2, s3 := repeatAt(scales, row), repeatAt(scales, row+1), repeatAt(scales, row+2), repeatAt(scales, row+3)
		for column := 0; column < columns; column += lanes {
			word, to := loadWords(at(words, row/wordValues*width+column)), row*out.Stride+column
			word.ShiftAllLeft(24).ShiftAllRight(24).ConvertToFloat32().Mul(s0).StoreArray(at(out.Values, to))
			word.ShiftAllLeft(16).ShiftAllRight(24).ConvertToFloat32().Mul(s1).StoreArray(at(out.Values, to+out.Stride))
			word.ShiftAllLeft(8).ShiftAllRight(24).ConvertToFloat32().Mul(s2).StoreArray(at(out.Values, to+2*out.Stride))
			word.ShiftAllRight(24).ConvertToFloat32().Mul(s3).StoreArray(at(out.Values, to+3*out.Stride))
		}
	}
	leaveVectors()
}
