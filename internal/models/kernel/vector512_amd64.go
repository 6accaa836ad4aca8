// Code generated from vector.go. DO NOT EDIT.

//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import (
	"math"
	"unsafe"
)

var vectorFloats512 = floatSteps{
	add: vectorAdd512, addTransposed: plainAddTransposed, gelu: vectorGELU512, softmax: vectorSoftmax512, norm: vectorNorm512,
	quantize: vectorQuantize512, rescale: vectorRescale512, unpack: vectorUnpack512,
}

func at512[T float32 | int32](s []T, i int) *[lanes512]T {
	return (*[lanes512]T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), 4*i))
}

func repeatAt512(s []float32, i int) vector512 {
	return repeat512(*(*float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), 4*i)))
}

func vectorAdd512(sum, x []float32) {
	whole := len(sum) / lanes512 * lanes512
	for i := 0; i < whole; i += lanes512 {
		load512(at512(sum, i)).Add(load512(at512(x, i))).StoreArray(at512(sum, i))
	}
	leaveVectors()
	plainAdd(sum[whole:], x[whole:])
}

func vectorGELU512(x []float32) {
	low, high, half := repeat512(-4), repeat512(4), repeat512(0.5)
	c0, c1, c2, c3 := repeat512(0.39787025), repeat512(-0.064554413), repeat512(0.0087636964), repeat512(-8.1218922e-4)
	c4, c5, c6 := repeat512(4.7764108e-5), repeat512(-1.5888396e-6), repeat512(2.2588467e-8)
	for i := 0; i < len(x); i += lanes512 {
		value := load512(at512(x, i)).Max(low)
		t := value.Min(high)
		s := t.Mul(t)
		p := c6.MulAdd(s, c5).MulAdd(s, c4).MulAdd(s, c3).MulAdd(s, c2).MulAdd(s, c1).MulAdd(s, c0)
		p.MulAdd(t, half).Mul(value).StoreArray(at512(x, i))
	}
	leaveVectors()
}

func vectorSoftmax512(m Matrix, rows, columns int, scale float32) {
	toBase2, lowest := repeat512(scale*math.Log2E), repeat512(lowestExponent*math.Log2E)
	rounder := repeat512(3 << 22)
	one, c1, c2, c3, c4 := repeat512(1), repeat512(0.69312420), repeat512(0.24022349), repeat512(0.055906425), repeat512(0.0096663685)
	x, stride, end := m.Values, m.Stride, rows*m.Stride
	for column := 0; column < columns; column += lanes512 {
		highest := load512(at512(x, column))
		for i := column; i < end; i += stride {
			highest = highest.Max(load512(at512(x, i)))
		}
		var total vector512
		for i := column; i < end; i += stride {
			power := load512(at512(x, i)).Sub(highest).Mul(toBase2).Max(lowest)
			whole := power.Add(rounder)
			rest := power.Sub(whole.Sub(rounder))
			e := c4.MulAdd(rest, c3).MulAdd(rest, c2).MulAdd(rest, c1).MulAdd(rest, one)
			e = e.ToBits().Add(whole.ToBits().ShiftAllLeft(23)).BitsToFloat32()
			e.StoreArray(at512(x, i))
			total = total.Add(e)
		}
		share := one.Div(total)
		for i := column; i < end; i += stride {
			load512(at512(x, i)).Mul(share).StoreArray(at512(x, i))
		}
	}
	leaveVectors()
}

func vectorNorm512(x []float32, n *Norm) {
	var sum1, sum2, squares1, squares2 vector512
	for i := 0; i < len(x); i += 2 * lanes512 {
		a, b := load512(at512(x, i)), load512(at512(x, i+lanes512))
		sum1, sum2, squares1, squares2 = sum1.Add(a), sum2.Add(b), a.MulAdd(a, squares1), b.MulAdd(b, squares2)
	}
	var sums, squares [4]float32
	fourSums512(sum1.Add(sum2)).StoreArray(&sums)
	fourSums512(squares1.Add(squares2)).StoreArray(&squares)
	leaveVectors()
	scale, shift := n.standardize(sums[0]+sums[1]+sums[2]+sums[3], squares[0]+squares[1]+squares[2]+squares[3])
	scales, shifts, gain, bias := repeat512(scale), repeat512(shift), n.Gain[:len(x)], n.Bias[:len(x)]
	for i := 0; i < len(x); i += lanes512 {
		load512(at512(x, i)).MulAdd(scales, shifts).MulAdd(load512(at512(gain, i)), load512(at512(bias, i))).StoreArray(at512(x, i))
	}
	leaveVectors()
}

func vectorQuantize512(into []int32, x []float32) (step, zero float32) {
	step, zero = byteRange(vectorRange512(x))
	vectorFill512(into, x, 1/step, zero+0.5)
	return step, zero
}

func vectorRange512(x []float32) (low, high float32) {
	n := len(x) / 4
	x0, x1, x2, x3 := x[:n], x[n:2*n], x[2*n:3*n], x[3*n:4*n]
	var lowest, highest vector512
	for i := 0; i < n; i += lanes512 {
		a, b, c, d := load512(at512(x0, i)), load512(at512(x1, i)), load512(at512(x2, i)), load512(at512(x3, i))
		lowest, highest = lowest.Min(a.Min(b).Min(c.Min(d))), highest.Max(a.Max(b).Max(c.Max(d)))
	}
	var depths, highs [4]float32
	fourHighest512(repeat512(0).Sub(lowest)).StoreArray(&depths)
	fourHighest512(highest).StoreArray(&highs)
	leaveVectors()
	return -max(depths[0], depths[1], depths[2], depths[3]), max(highs[0], highs[1], highs[2], highs[3])
}

func vectorFill512(into []int32, x []float32, factor, shift float32) {
	n := len(into)
	x0, x1, x2, x3 := x[:n], x[n:2*n], x[2*n:3*n], x[3*n:4*n]
	factors, shifts := repeat512(factor), repeat512(shift)
	for i := 0; i < n; i += lanes512 {
		a := load512(at512(x0, i)).MulAdd(factors, shifts).ConvertToInt32()
		b := load512(at512(x1, i)).MulAdd(factors, shifts).ConvertToInt32().ShiftAllLeft(8)
		c := load512(at512(x2, i)).MulAdd(factors, shifts).ConvertToInt32().ShiftAllLeft(16)
		d := load512(at512(x3, i)).MulAdd(factors, shifts).ConvertToInt32().ShiftAllLeft(24)
		a.Or(b).Or(c.Or(d)).StoreArray(at512(into, i))
	}
	leaveVectors()
}

func vectorRescale512(out []float32, d *Dense, first int, step, zero float32) {
	zero = -zero
	steps, zeros := repeat512(step), repeat512(zero)
	sums, scales, bias := d.Sums[first:][:len(out)], d.Scales[first:][:len(out)], d.Bias[first:][:len(out)]
	for i := 0; i < len(out); i += lanes512 {
		products := loadWords512((*[lanes512]int32)(unsafe.Pointer(at512(out, i)))).ConvertToFloat32()
		load512(at512(sums, i)).MulAdd(zeros, products).MulAdd(load512(at512(scales, i)).Mul(steps), load512(at512(bias, i))).StoreArray(at512(out, i))
	}
	leaveVectors()
}

func vectorUnpack512(out Matrix, words []int32, width int, scales []float32, columns int) {
	for row := 0; row < len(scales); row += wordValues {
		s0, s1, s2, s3 := repeatAt512(scales, row), repeatAt512(scales, row+1), repeatAt512(scales, row+2), repeatAt512(scales, row+3)
		for column := 0; column < columns; column += lanes512 {
			word, to := loadWords512(at512(words, row/wordValues*width+column)), row*out.Stride+column
			word.ShiftAllLeft(24).ShiftAllRight(24).ConvertToFloat32().Mul(s0).StoreArray(at512(out.Values, to))
			word.ShiftAllLeft(16).ShiftAllRight(24).ConvertToFloat32().Mul(s1).StoreArray(at512(out.Values, to+out.Stride))
			word.ShiftAllLeft(8).ShiftAllRight(24).ConvertToFloat32().Mul(s2).StoreArray(at512(out.Values, to+2*out.Stride))
			word.ShiftAllRight(24).ConvertToFloat32().Mul(s3).StoreArray(at512(out.Values, to+3*out.Stride))
		}
	}
	leaveVectors()
}
