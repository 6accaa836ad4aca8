package kernel

import (
	"math"
	"slices"
	"unsafe"
)

var (
	plainIntegers = integerStep{name: "plain Go", tile: plainIntegerTile}
	plainFloats   = floatSteps{
		tile: plainTile, tileColumns: 1,
		add: plainAdd, addTransposed: plainAddTransposed, gelu: plainGELU, softmax: plainSoftmax, norm: plainNorm,
		quantize: plainQuantize, rescale: plainRescale, unpack: plainUnpack,
	}
)

func plainIntegerTile(out *float32, outStride int, in, weights *int32, words int, _ *int32) {
	sums := unsafe.Slice(out, (TileRows-1)*outStride+Align)
	rows := unsafe.Slice((*[wordValues]uint8)(unsafe.Pointer(in)), TileRows*words)
	panels := unsafe.Slice((*[wordValues]int8)(unsafe.Pointer(weights)), Align*words)
	// Two rows share each multiplication, one in each half of an int64.
	var pairs [256][wordValues]int64
	for row := 0; row < TileRows; row += 2 {
		var totals [Align]int64
		for start := 0; start < words; start += len(pairs) {
			part := pairs[:min(len(pairs), words-start)]
			for i := range part {
				for b := range wordValues {
					part[i][b] = int64(rows[row*words+start+i][b]) | int64(rows[(row+1)*words+start+i][b])<<32
				}
			}
			for output := range Align {
				panel := panels[(output/panelOutputs*words+start)*panelOutputs+output%panelOutputs:]
				total := totals[output]
				for i := range part {
					x, w := &part[i], &panel[i*panelOutputs]
					total += x[0]*int64(w[0]) + x[1]*int64(w[1]) + x[2]*int64(w[2]) + x[3]*int64(w[3])
				}
				totals[output] = total
			}
		}
		for output, total := range totals {
			low := int32(total)
			sums[row*outStride+output] = math.Float32frombits(uint32(low))
			sums[(row+1)*outStride+output] = math.Float32frombits(uint32((total - int64(low)) >> 32))
		}
	}
}

func plainTile(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int) {
	var s0, s1, s2, s3 float32
	for i := range depth {
		at, y := i*depthStep, b[i*bStride]
		s0, s1, s2, s3 = s0+a[at]*y, s1+a[at+rowStep]*y, s2+a[at+2*rowStep]*y, s3+a[at+3*rowStep]*y
	}
	out[0], out[outStride], out[2*outStride], out[3*outStride] = s0, s1, s2, s3
}

func plainAdd(sum, x []float32) {
	for i, value := range x {
		sum[i] += value
	}
}

func plainAddTransposed(sum, x Matrix, rows, columns int) {
	column := 0
	for ; column+4 <= columns; column += 4 {
		a, b, c, d := x.Row(column, rows), x.Row(column+1, rows), x.Row(column+2, rows), x.Row(column+3, rows)
		for row := range a {
			to := (*[4]float32)(sum.Values[row*sum.Stride+column:])
			to[0], to[1], to[2], to[3] = to[0]+a[row], to[1]+b[row], to[2]+c[row], to[3]+d[row]
		}
	}
	for ; column < columns; column++ {
		for row, value := range x.Row(column, rows) {
			sum.Values[row*sum.Stride+column] += value
		}
	}
}

func plainGELU(x []float32) {
	for i, value := range x {
		x[i] = value / 2 * float32(1+math.Erf(float64(value)/math.Sqrt2))
	}
}

func plainSoftmax(m Matrix, rows, columns int, scale float32) {
	for column := range columns {
		x := m.Values[column : column+(rows-1)*m.Stride+1]
		highest, total := x[0], float32(0)
		for i := 0; i < len(x); i += m.Stride {
			highest = max(highest, x[i])
		}
		for i := 0; i < len(x); i += m.Stride {
			x[i] = float32(math.Exp(float64(max((x[i]-highest)*scale, lowestExponent))))
			total += x[i]
		}
		for i := 0; i < len(x); i += m.Stride {
			x[i] /= total
		}
	}
}

// lowestExponent keeps a softmax away from denormal numbers, which are slow.
const lowestExponent = -40

func plainNorm(x []float32, n *Norm) {
	var sum, squares float32
	for _, value := range x {
		sum, squares = sum+value, squares+value*value
	}
	scale, shift := n.standardize(sum, squares)
	for i, value := range x {
		x[i] = (value*scale+shift)*n.Gain[i] + n.Bias[i]
	}
}

// standardize returns what gives a row a mean of 0 and a variance of 1.
func (n *Norm) standardize(sum, squares float32) (scale, shift float32) {
	mean := sum / float32(n.Size)
	variance := max(squares/float32(n.Size)-mean*mean, 0)
	scale = float32(1 / math.Sqrt(float64(variance+n.Epsilon)))
	return scale, -mean * scale
}

func plainQuantize(into []int32, x []float32) (step, zero float32) {
	step, zero = byteRange(min(slices.Min(x), 0), max(slices.Max(x), 0))
	clear(into)
	for index := range wordValues {
		for i, value := range x[index*len(into):][:len(into)] {
			into[i] |= int32(value/step+zero+0.5) << (8 * index)
		}
	}
	return step, zero
}

func plainRescale(out []float32, d *Dense, first int, step, zero float32) {
	for i, bits := range out {
		out[i] = (float32(int32(math.Float32bits(bits)))-zero*d.Sums[first+i])*(step*d.Scales[first+i]) + d.Bias[first+i]
	}
}

func plainUnpack(out Matrix, words []int32, width int, scales []float32, columns int) {
	for row, scale := range scales {
		for column, word := range words[row/wordValues*width:][:columns] {
			out.Values[row*out.Stride+column] = float32(int8(word>>(row%wordValues*8))) * scale
		}
	}
}
