package kernel

import (
	"math"
	"slices"
)

// Quantized values are kept four to an int32 word. Word i of a row of n words
// holds the row's values i, n+i, 2n+i and 3n+i, lowest byte first, so that
// vectors of any width fill words by shifts alone.
const wordValues = 4

// panelOutputs is how many outputs have their words side by side: one 512-bit vector.
const panelOutputs = 16

// Dense is a linear layer with int8 weights. Its inputs and outputs are padded
// to multiples of Align.
type Dense struct {
	// Words holds panels of outputs. A panel has the first word of each of its
	// outputs, then the second of each, and so on.
	Words []int32
	// Scales restores each output's weights, and Sums is their total before that.
	Scales, Sums, Bias []float32
	// GELU is set if the outputs go through that activation.
	GELU bool
	// Next, if set, is the layer that runs after this one. Its first weights are fetched ahead.
	Next *Dense
}

// NewDense quantizes weights, which has a row of inputs for each value of bias.
func NewDense(weights, bias []float32) *Dense {
	inputs, outputs := len(weights)/len(bias), RoundUp(len(bias), Align)
	row := make([]float32, RoundUp(inputs, Align))
	words := len(row) / wordValues
	d := &Dense{Words: make([]int32, outputs*words), Scales: make([]float32, outputs), Sums: make([]float32, outputs), Bias: make([]float32, outputs)}
	copy(d.Bias, bias)
	for output := range bias {
		copy(row, weights[output*inputs:][:inputs])
		d.Scales[output] = weightStep(row)
		panel := d.Words[output/panelOutputs*panelOutputs*words+output%panelOutputs:]
		for i, weight := range row {
			value := Round(weight, d.Scales[output])
			panel[i%words*panelOutputs] |= inByte(value, i/words)
			d.Sums[output] += float32(value)
		}
	}
	return d
}

// weightStep returns the finest step for an output's weights that AVX2 can use.
// It adds four products in 16 bits: those of two neighbouring bytes in two
// neighbouring words. That cannot overflow while their weights of one sign add
// up to at most 128, of which rounding may take 2.
func weightStep(row []float32) float32 {
	step, words := Largest(row)/127, len(row)/wordValues
	for half := range slices.Chunk(row, 2*words) {
		for i := 0; i < words; i += 2 {
			var positive, negative float32
			for _, weight := range [...]float32{half[i], half[i+1], half[words+i], half[words+i+1]} {
				positive, negative = positive+max(weight, 0), negative+max(-weight, 0)
			}
			step = max(step, positive/126, negative/126)
		}
	}
	return step
}

// Largest returns the greatest magnitude in x. It is never zero.
func Largest(x []float32) float32 {
	largest := float32(1e-20)
	for _, value := range x {
		largest = max(largest, abs(value))
	}
	return largest
}

// Round returns the nearest number of steps.
func Round(x, step float32) int8 { return int8(math.RoundToEven(float64(x / step))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func inByte(value int8, index int) int32 { return int32(uint8(value)) << (8 * index) }

// Input is rows of activations, quantized for dense layers. Each row has its
// own scale: a byte b stands for (b-zero)*step.
type Input struct {
	words        []int32
	steps, zeros []float32
	rowWords     int
}

// Set quantizes x, which is rows of the given width.
func (in *Input) Set(x []float32, width int) {
	rows := len(x) / width
	padded := RoundUp(rows, TileRows)
	in.rowWords = width / wordValues
	in.words, in.steps, in.zeros = Resize(in.words, padded*in.rowWords), Resize(in.steps, padded), Resize(in.zeros, padded)
	for row := range rows {
		in.steps[row], in.zeros[row] = floats.quantize(in.words[row*in.rowWords:][:in.rowWords], x[row*width:][:width])
	}
	clear(in.steps[rows:])
}

// byteRange fits the range of a row, which includes zero, into a byte.
func byteRange(low, high float32) (step, zero float32) {
	step = max(high-low, 1e-20) / 254
	return step, float32(math.Ceil(float64(-low / step)))
}

// Apply writes one of some equal parts of the layer's outputs for each row of in, up to a whole tile of rows.
// Different parts may run at the same time.
func (d *Dense) Apply(out []float32, in *Input, part, parts int) {
	outputs, rows, words := len(d.Bias), len(in.steps), in.rowWords
	first, end := d.outputsOf(part, parts)
	// The tiles check no bounds.
	out, weights := out[:rows*outputs], d.Words[:outputs*words]
	for column := first; column < end; column += Align {
		ahead := d.weightsFrom(min(column+Align, end-Align))
		if column+Align == end && d.Next != nil {
			start, _ := d.Next.outputsOf(part, parts)
			ahead = d.Next.weightsFrom(start)
		}
		for row := 0; row < rows; row += TileRows {
			// The weights come from main memory. Each tile asks for a quarter of the next ones.
			quarter := min(row/TileRows%4*panelOutputs*words, len(ahead)-1)
			integers.tile(&out[row*outputs+column], outputs, &in.words[row*words], &weights[column*words], words, &ahead[quarter])
		}
	}
	for row := range rows {
		own := out[row*outputs:][first:end]
		if floats.rescale(own, d, first, in.steps[row], in.zeros[row]-integers.offset); d.GELU {
			floats.gelu(own)
		}
	}
}

func (d *Dense) outputsOf(part, parts int) (first, end int) {
	blocks := len(d.Bias) / Align
	return blocks * part / parts * Align, blocks * (part + 1) / parts * Align
}

func (d *Dense) weightsFrom(output int) []int32 { return d.Words[output*(len(d.Words)/len(d.Bias)):] }

// integerStep is one version of the int8 product.
type integerStep struct {
	name string
	// tile writes TileRows×Align sums of products, as the bits of int32 values.
	// Each row of in, and each output of weights, has the given number of words.
	tile func(out *float32, outStride int, in, weights *int32, words int, ahead *int32)
	// offset is what tile takes from each byte of in before it multiplies.
	offset float32
}
