// Package kernel is the arithmetic of a transformer encoder: dense layers in
// int8, and the float32 steps between them.
//
// Each step has a version in plain Go, in plain.go, which says what it
// computes. Faster versions replace it where the processor has the
// instructions. A row's result never depends on the rows around it.
package kernel

const (
	// TileRows is how many rows a product handles at once. Its inputs and its
	// output need room for a whole number of tiles.
	TileRows = 4
	// TileColumns is the same for the columns of a float32 product.
	TileColumns = 32
	// Align divides the width of every row that a dense layer reads or writes.
	Align = 64
)

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Resize returns n values, in buffer's memory if it is large enough. They are
// not cleared.
func Resize[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n)
	}
	return buffer[:n]
}

// Spaced returns a stride for rows of n values. Rows that are a power of two
// apart compete for the same few places in the processor's cache.
func Spaced(n int) int {
	const lineValues = 16
	return RoundUp(n, TileColumns) + lineValues
}

// Matrix is a view of float32 values: each row starts Stride after the last.
type Matrix struct {
	Values []float32
	Stride int
}

// From returns the view that starts at a row and a column.
func (m Matrix) From(row, column int) Matrix {
	return Matrix{m.Values[row*m.Stride+column:], m.Stride}
}

// Row returns the first n values of a row.
func (m Matrix) Row(row, n int) []float32 { return m.Values[row*m.Stride:][:n] }

// Multiply sets out to a·b, for a of rows×depth and b of depth×columns.
func Multiply(out, a, b Matrix, rows, depth, columns int) {
	multiply(out, a.Values, a.Stride, 1, b, rows, depth, columns)
}

// MultiplyTransposed is Multiply for an a that is stored as depth×rows.
func MultiplyTransposed(out, a, b Matrix, rows, depth, columns int) {
	multiply(out, a.Values, 1, a.Stride, b, rows, depth, columns)
}

func multiply(out Matrix, a []float32, rowStep, depthStep int, b Matrix, rows, depth, columns int) {
	rows, columns = RoundUp(rows, TileRows), RoundUp(columns, floats.tileColumns)
	// The tiles check no bounds.
	_ = out.Values[(rows-1)*out.Stride+columns-1]
	_ = a[(rows-1)*rowStep+(depth-1)*depthStep]
	_ = b.Values[(depth-1)*b.Stride+columns-1]
	for column := 0; column < columns; column += floats.tileColumns {
		for row := 0; row < rows; row += TileRows {
			floats.tile(out.Values[row*out.Stride+column:], out.Stride, a[row*rowStep:], rowStep, depthStep, b.Values[column:], b.Stride, depth)
		}
	}
}

// Add adds x to sum.
func Add(sum, x []float32) { floats.add(sum, x[:len(sum)]) }

// AddTransposed adds x, which is columns×rows, to sum, which is rows×columns.
func AddTransposed(sum, x Matrix, rows, columns int) { floats.addTransposed(sum, x, rows, columns) }

// SoftmaxColumns replaces each column of m by the softmax of its values times
// scale. It may also change the columns up to the end of the tile.
func SoftmaxColumns(m Matrix, rows, columns int, scale float32) {
	_ = m.Values[(rows-1)*m.Stride+RoundUp(columns, TileColumns)-1]
	floats.softmax(m, rows, columns, scale)
}

// Norm is a layer normalization of Size values. Gain and Bias are padded with
// zeros to a multiple of Align, and so are the rows that it reads.
type Norm struct {
	Gain, Bias []float32
	Size       int
	Epsilon    float32
}

// Apply normalizes each row of x.
func (n *Norm) Apply(x []float32) {
	for width := len(n.Gain); len(x) > 0; x = x[width:] {
		floats.norm(x[:width], n)
	}
}

// floatSteps is one version of the float32 steps.
type floatSteps struct {
	// tile computes TileRows×tileColumns of a product.
	tile        func(out []float32, outStride int, a []float32, rowStep, depthStep int, b []float32, bStride, depth int)
	tileColumns int

	add           func(sum, x []float32)
	addTransposed func(sum, x Matrix, rows, columns int)
	gelu          func(x []float32)
	softmax       func(m Matrix, rows, columns int, scale float32)
	norm          func(x []float32, n *Norm)
	quantize      func(into []int32, x []float32) (step, zero float32)
	rescale       func(out []float32, d *Dense, first int, step, zero float32)
	unpack        func(out Matrix, words []int32, width int, scales []float32, columns int)
}

// The versions in use. The last of each list is the fastest.
var (
	floats   = last(floatVersions())
	integers = last(integerVersions())
)

func last[T any](versions []T) T { return versions[len(versions)-1] }

// Name says which instructions the dense layers run on.
func Name() string { return integers.name }
