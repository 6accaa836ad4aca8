package models

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gyrus/internal/models/kernel"
)

// DeBERTa has no embedding of positions. Instead the score of a query and a key
// gains two terms: the query times the key of their distance, and the key times
// the query of their distance. A distance is the query's position minus the key's.
//
// The keys and queries of distances do not depend on the text, so the pack has
// them as two tables for each layer, with a column for each distance. They run
// in opposite directions, so that in both the column for a token and another is
// distanceZero plus the other's position minus the token's own.
const (
	distanceZero    = judgeWindow
	distanceColumns = 2*judgeWindow + 2*kernel.TileColumns // room for whole tiles

	tensorDistances = "encoder.rel_embeddings.weight"
	distancesSuffix = ".distances"
)

// bucket returns the row of a distance among DeBERTa's embeddings. Far
// distances share rows, on a logarithmic scale.
func (s spec) bucket(distance int) int {
	exact, size := s.Buckets/2, max(distance, -distance)
	if size > exact {
		share := math.Log(float64(size)/float64(exact)) / math.Log(float64(s.Positions-1)/float64(exact))
		size = exact + int(math.Ceil(share*float64(exact-1)))
	}
	return s.Buckets + size*cmp.Compare(distance, 0)
}

// embedDistances fills c.distances. Only the judge's own base model gets here,
// so its tensors are known to be there.
func (c *converter) embedDistances() error {
	spec := c.out.Spec
	embeddings, embeddingsErr := c.tensors[tensorDistances].readAll()
	gain, gainErr := c.tensors["encoder.LayerNorm.weight"].readAll()
	bias, biasErr := c.tensors["encoder.LayerNorm.bias"].readAll()
	(&kernel.Norm{Gain: gain, Bias: bias, Size: spec.Hidden, Epsilon: spec.Epsilon}).Apply(embeddings)
	c.distances = newMatrix(nil, spec.Hidden, distanceColumns)
	for column := range 2*distanceZero + 1 {
		for i, value := range embeddings[spec.bucket(column-distanceZero)*spec.Hidden:][:spec.Hidden] {
			c.distances.Values[i*distanceColumns+column] = value
		}
	}
	return cmp.Or(embeddingsErr, gainErr, biasErr)
}

// projectDistances adds the table of distances, if the layer makes queries or keys.
func (c *converter) projectDistances(layer string, weights, bias []float32) {
	isKey := strings.HasSuffix(layer, ".key")
	if !isKey && !strings.HasSuffix(layer, ".query") {
		return
	}
	hidden := len(bias)
	projected := newMatrix(nil, hidden, distanceColumns)
	kernel.Multiply(projected, kernel.Matrix{Values: weights, Stride: hidden}, c.distances, hidden, hidden, distanceColumns)
	for i := range hidden {
		row := projected.Row(i, 2*distanceZero+1)
		for column := range row {
			row[column] += bias[i]
		}
		if isKey {
			slices.Reverse(row)
		}
	}
	table := kernel.NewTable(projected, hidden, distanceColumns)
	c.out.add(layer+distancesSuffix+wordsSuffix, bytesOf(table.Words))
	c.out.add(layer+distancesSuffix+scalesSuffix, bytesOf(table.Scales))
}

// distanceScores multiplies one head's vectors of some tokens with the table's
// for their distances to a number of others. Row i of the result has token i's
// score for each of the others. It is valid until the next call.
func (w *workspace) distanceScores(table *kernel.Table, head span, vectors kernel.Matrix, tokens, others int) kernel.Matrix {
	const lastRow = kernel.TileRows - 1
	// A tile of tokens needs only a band of the table, which moves left as the tile moves down.
	rows, band := kernel.RoundUp(tokens, kernel.TileRows), kernel.RoundUp(others+lastRow, kernel.TileColumns)
	columns := kernel.RoundUp(rows-kernel.TileRows+band, kernel.TileColumns)
	w.table = newMatrix(w.table.Values, head.size, kernel.Spaced(columns))
	table.Read(w.table, head.start, head.size, distanceZero-(rows-1), columns)

	// Each row of a tile wants its band from one column further left than the
	// row above, so the rows are written one value further apart than they are read.
	stride := band + kernel.TileRows
	w.bands = kernel.Resize(w.bands, (rows+1)*stride)
	for row := 0; row < rows; row += kernel.TileRows {
		out := kernel.Matrix{Values: w.bands[row*stride:], Stride: stride + 1}
		kernel.Multiply(out, vectors.From(row, 0), w.table.From(0, rows-kernel.TileRows-row), kernel.TileRows, head.size, others+lastRow)
	}
	return kernel.Matrix{Values: w.bands[lastRow:], Stride: stride}
}
