package kernel

// Table is a matrix kept in int8, with a scale for each row.
type Table struct {
	// Words holds four rows at a time: a word has their values in one column.
	Words  []int32
	Scales []float32
}

// NewTable quantizes m. rows is a multiple of four.
func NewTable(m Matrix, rows, columns int) *Table {
	t := &Table{make([]int32, rows/wordValues*columns), make([]float32, rows)}
	for row := range rows {
		values := m.Row(row, columns)
		t.Scales[row] = Largest(values) / 127
		for column, value := range values {
			t.Words[row/wordValues*columns+column] |= inByte(Round(value, t.Scales[row]), row%wordValues)
		}
	}
	return t
}

// Read restores a part of the table into out. firstRow and rows are multiples
// of four, and columns of TileColumns.
func (t *Table) Read(out Matrix, firstRow, rows, firstColumn, columns int) {
	width := len(t.Words) * wordValues / len(t.Scales)
	words := t.Words[firstRow/wordValues*width+firstColumn:][:(rows/wordValues-1)*width+columns]
	_ = out.Values[(rows-1)*out.Stride+columns-1]
	floats.unpack(out, words, width, t.Scales[firstRow:][:rows], columns)
}
