package models

import (
	"cmp"
	"errors"
	"math"

	"gyrus/internal/models/kernel"
)

// encoder is one loaded model: DeBERTa for the judge, BERT or RoBERTa for an embedder.
type encoder struct {
	spec      spec
	pack      *pack
	tokenizer *tokenizer
	network   *network

	wordScales []float32
	firstType  []float32 // the vector that BERT adds to each token of a single text

	// The judge's classifier.
	pooler          *kernel.Dense
	weights, biases []float32
}

// newEncoder loads a model. A streamed one has no tokenizer, and leaves its weights in the pack.
func newEncoder(p *pack, streamed bool) (*encoder, error) {
	if streamed {
		if err := p.mapFile(); err != nil {
			return nil, err
		}
	}
	e, l := &encoder{spec: p.Spec, pack: p}, &loader{pack: p}
	hidden := e.spec.Hidden
	e.network = l.network(e.spec.isDeberta() || e.spec.Pooling.firstOnly())
	e.wordScales = load[float32](l, sectionWords+scalesSuffix, int(p.Sections[sectionWords].Bytes)/hidden)
	if e.spec.isDeberta() {
		e.pooler = l.activated("pooler.dense", hidden, hidden)
		e.weights, e.biases = load[float32](l, sectionClassifier, judgeLabels*hidden), load[float32](l, "classifier.bias", judgeLabels)
	} else {
		e.firstType = make([]float32, hidden)
		l.err = cmp.Or(l.err, p.read(sectionTypes, 0, bytesOf(e.firstType)))
	}
	for i := 0; i < e.spec.Layers && l.err == nil; i++ {
		e.network.layers = append(e.network.layers, l.layer(i))
	}
	e.network.link()
	if streamed {
		return e, l.err
	}
	e.tokenizer = l.tokenizer()
	if l.err != nil {
		return nil, l.err
	}
	return e, e.forward([]*sequence{&e.tokenizer.single("", "")[0]})
}

// forward runs a batch. Its sequences lie end to end, with no padding, and each
// one's outputs are exactly what they would be alone.
func (e *encoder) forward(batch []*sequence) error {
	w := workspaces.get()
	defer workspaces.put(w)
	width, spans, tokens := e.network.width, make([]span, len(batch)), 0
	for i, seq := range batch {
		spans[i] = span{tokens, len(seq.ids)}
		tokens += len(seq.ids)
	}
	w.states = kernel.Resize(w.states, tokens*width)
	clear(w.states)
	for i, seq := range batch {
		if err := e.lookUp(w, seq, w.states[spans[i].start*width:]); err != nil {
			return err
		}
	}
	if e.spec.isDeberta() {
		e.classify(w, batch, w.states, spans)
		return checkNumbers(batch)
	}
	states, spans := e.network.run(w, w.states, spans, nil)
	for i, seq := range batch {
		first := 0
		if e.spec.Pooling.SkipPrefix {
			first = seq.prefix
		}
		seq.state = e.spec.Pooling.pool(kernel.Matrix{Values: states[spans[i].start*width:], Stride: width}, first, spans[i].size, e.spec.Hidden)
	}
	return checkNumbers(batch)
}

func checkNumbers(batch []*sequence) error {
	for _, seq := range batch {
		if math.IsNaN(float64(dot(seq.state, seq.state) + dot(seq.logits, seq.logits))) {
			return errors.New("the model's output is not a number")
		}
	}
	return nil
}

// lookUp sets each row of x to the sum of its token's word, position and type vectors.
func (e *encoder) lookUp(w *workspace, seq *sequence, x []float32) error {
	hidden := e.spec.Hidden
	word := make([]int8, hidden)
	for position, id := range seq.ids {
		if err := e.pack.read(sectionWords, id*hidden, bytesOf(word)); err != nil {
			return err
		}
		row, scale := x[position*e.network.width:][:hidden], e.wordScales[id]
		for i, value := range word {
			row[i] = float32(value) * scale
		}
	}
	if e.spec.isDeberta() {
		return nil
	}
	w.update = kernel.Resize(w.update, len(seq.ids)*hidden)
	if err := e.pack.read(sectionPositions, 4*hidden*e.spec.firstPosition(), bytesOf(w.update)); err != nil {
		return err
	}
	for position := range seq.ids {
		row := x[position*e.network.width:][:hidden]
		kernel.Add(row, w.update[position*hidden:])
		kernel.Add(row, e.firstType)
	}
	return nil
}
