package models

import (
	"math"

	"gyrus/internal/models/kernel"
)

// network is the layers of a BERT or DeBERTa encoder.
type network struct {
	width     int // of a token's state: the hidden size, padded for the kernels
	heads     []span
	inputNorm *kernel.Norm
	layers    []layer
	firstOnly bool // only each sequence's first token is wanted from the last layer
}

type layer struct {
	query, key, value, attended, expand, contract *kernel.Dense
	attentionNorm, outputNorm                     *kernel.Norm
	distanceQueries, distanceKeys                 *kernel.Table // nil except in DeBERTa
	exit                                          *exit         // nil except in some of the judge's layers
}

// link tells each linear layer which one runs after it.
func (n *network) link() {
	last := new(kernel.Dense)
	for _, l := range n.layers {
		for _, dense := range []*kernel.Dense{l.key, l.value, l.query, l.attended, l.expand, l.contract} {
			last.Next, last = dense, dense
		}
	}
}

// span is a run of rows or columns.
type span struct{ start, size int }

// workspace is the memory that one batch needs. Nothing in it outlives the batch.
type workspace struct {
	sharing
	states, wide, update, attended, bands []float32
	input, firstTokens                    kernel.Input
	queries, scores, table, head          kernel.Matrix
}

var workspaces scratchPool[workspace]

// newMatrix returns a matrix in buffer's memory, with room for whole tiles of rows.
func newMatrix(buffer []float32, rows, stride int) kernel.Matrix {
	return kernel.Matrix{Values: kernel.Resize(buffer, kernel.RoundUp(rows, kernel.TileRows)*stride), Stride: stride}
}

// exitFunc is called after a layer with an exit, and returns the sequences that must go on.
type exitFunc func(at *exit, x []float32, sequences []span) ([]float32, []span)

// run turns x, the input vectors of the sequences' tokens, into their final
// states. It returns those, and where each sequence's are.
func (n *network) run(w *workspace, x []float32, sequences []span, atExit exitFunc) ([]float32, []span) {
	n.inputNorm.Apply(x)
	for i := 0; i < len(n.layers) && len(sequences) > 0; i++ {
		l := &n.layers[i]
		if x, sequences = n.runLayer(w, l, x, sequences, n.firstOnly && i == len(n.layers)-1); l.exit != nil {
			x, sequences = atExit(l.exit, x, sequences)
		}
	}
	return x, sequences
}

func (n *network) runLayer(w *workspace, l *layer, x []float32, sequences []span, firstOnly bool) ([]float32, []span) {
	// Attention reads whole tiles, which may end after the last token.
	size := len(x) + 2*kernel.TileRows*n.width
	w.wide = kernel.Resize(w.wide, 3*size)
	matrix := func(i int) kernel.Matrix { return kernel.Matrix{Values: w.wide[i*size:], Stride: n.width} }
	queries, keys, values := matrix(0), matrix(1), matrix(2)
	w.input.Set(x, n.width)
	wanted, asking := sequences, &w.input
	if firstOnly {
		x, wanted = n.keepFirstTokens(x, sequences)
		asking = &w.firstTokens
		asking.Set(x, n.width)
	}
	w.attended = kernel.Resize(w.attended, len(x))
	clear(w.attended)
	attended := kernel.Matrix{Values: w.attended, Stride: n.width}
	// A core attends with the heads whose queries, keys and values it has made.
	parts := n.headParts()
	w.share(func(scratch *workspace, part int) {
		if part >= parts {
			return
		}
		l.key.Apply(keys.Values, &w.input, part, parts)
		l.value.Apply(values.Values, &w.input, part, parts)
		l.query.Apply(queries.Values, asking, part, parts)
		for i, all := range sequences {
			for _, head := range n.heads[len(n.heads)*part/parts : len(n.heads)*(part+1)/parts] {
				scratch.attend(l, head, attended.From(wanted[i].start, head.start), queries.From(wanted[i].start, head.start),
					keys.From(all.start, head.start), values.From(all.start, head.start), wanted[i].size, all.size)
			}
		}
	})
	kernel.Add(x, w.dense(&w.update, l.attended, w.attended, n.width))
	l.attentionNorm.Apply(x)

	wide := w.dense(&w.wide, l.expand, x, n.width)
	kernel.Add(x, w.dense(&w.update, l.contract, wide, len(l.expand.Bias)))
	l.outputNorm.Apply(x)
	return x, wanted
}

// headParts returns how many cores can share the heads. Each one's heads must be exactly its part of a linear layer's outputs.
func (n *network) headParts() int {
	if last := n.heads[len(n.heads)-1]; last.start+last.size == n.width && len(n.heads)%halves == 0 && n.width%(halves*kernel.Align) == 0 {
		return halves
	}
	return 1
}

func (n *network) keepFirstTokens(x []float32, sequences []span) ([]float32, []span) {
	firsts := make([]span, len(sequences))
	for i, sequence := range sequences {
		copy(x[i*n.width:][:n.width], x[sequence.start*n.width:])
		firsts[i] = span{i, 1}
	}
	return x[:len(sequences)*n.width], firsts
}

// dense applies a layer to rows of the given width, and returns the result in buffer.
func (w *workspace) dense(buffer *[]float32, layer *kernel.Dense, x []float32, width int) []float32 {
	rows, outputs := len(x)/width, len(layer.Bias)
	w.input.Set(x, width)
	*buffer = newMatrix(*buffer, rows, outputs).Values
	w.share(func(_ *workspace, half int) { layer.Apply(*buffer, &w.input, half, halves) })
	return (*buffer)[:rows*outputs]
}

// attend runs one head over one sequence, for the first wanted of its tokens.
// Scores have a row for each key and a column for each query, so that the
// softmax takes many queries at once.
func (w *workspace) attend(l *layer, head span, out, queries, keys, values kernel.Matrix, wanted, tokens int) {
	columns := kernel.Spaced(wanted)
	w.queries = newMatrix(w.queries.Values, head.size, columns)
	clear(w.queries.Values)
	kernel.AddTransposed(w.queries, queries, head.size, wanted)
	w.scores = newMatrix(w.scores.Values, tokens, columns)
	kernel.Multiply(w.scores, keys, w.queries, tokens, head.size, wanted)

	terms := 1
	if l.distanceKeys != nil {
		terms = 3
		kernel.AddTransposed(w.scores, w.distanceScores(l.distanceKeys, head, queries, wanted, tokens), tokens, wanted)
		byKey := w.distanceScores(l.distanceQueries, head, keys, tokens, wanted)
		for key := range tokens {
			kernel.Add(w.scores.Row(key, wanted), byKey.Row(key, wanted))
		}
	}
	kernel.SoftmaxColumns(w.scores, tokens, wanted, float32(1/math.Sqrt(float64(terms*head.size))))

	w.head = newMatrix(w.head.Values, wanted, kernel.RoundUp(head.size, kernel.TileColumns))
	kernel.MultiplyTransposed(w.head, w.scores, values, wanted, tokens, head.size)
	for query := range wanted {
		copy(out.Row(query, head.size), w.head.Row(query, head.size))
	}
}
