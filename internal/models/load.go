package models

import (
	"cmp"
	"fmt"
	"unsafe"

	"gyrus/internal/models/kernel"
)

// loader reads the parts of a model from its pack. It keeps the first error,
// so that its user checks once, at the end.
type loader struct {
	pack *pack
	err  error
}

// words returns a section of n words of int8 weights. Those of a mapped pack are used where they lie.
func (l *loader) words(name string, n int) []int32 {
	s := l.pack.Sections[name]
	if l.pack.mapping == nil || s.Bytes != 4*int64(n) {
		return load[int32](l, name, n)
	}
	return unsafe.Slice((*int32)(unsafe.Pointer(&l.pack.mapping.bytes[s.Offset])), n)
}

// loadAll reads a whole section.
func loadAll[T element](l *loader, name string) []T {
	values := make([]T, int(l.pack.Sections[name].Bytes)/len(bytesOf(make([]T, 1))))
	l.err = cmp.Or(l.err, l.pack.read(name, 0, bytesOf(values)))
	return values
}

// load reads a section that must have n values.
func load[T element](l *loader, name string, n int) []T {
	values := loadAll[T](l, name)
	if len(values) != n {
		l.err = cmp.Or(l.err, fmt.Errorf("the model's %s does not have the size that %s gives", name, fileConfig))
	}
	return values
}

// padded reads a vector of n values, and pads it for the kernels.
func (l *loader) padded(name string, n int) []float32 {
	return append(load[float32](l, name, n), make([]float32, kernel.RoundUp(n, kernel.Align)-n)...)
}

func (l *loader) dense(name string, inputs, outputs int) *kernel.Dense {
	rows, words := kernel.RoundUp(outputs, kernel.Align), kernel.RoundUp(inputs, kernel.Align)/4
	return &kernel.Dense{
		Words:  l.words(name+wordsSuffix, rows*words),
		Scales: load[float32](l, name+scalesSuffix, rows),
		Sums:   load[float32](l, name+sumsSuffix, rows),
		Bias:   l.padded(name+".bias", outputs),
	}
}

// activated is dense for a layer that GELU follows.
func (l *loader) activated(name string, inputs, outputs int) *kernel.Dense {
	dense := l.dense(name, inputs, outputs)
	dense.GELU = true
	return dense
}

func (l *loader) norm(name string) *kernel.Norm {
	spec := l.pack.Spec
	return &kernel.Norm{Gain: l.padded(name+".weight", spec.Hidden), Bias: l.padded(name+".bias", spec.Hidden), Size: spec.Hidden, Epsilon: spec.Epsilon}
}

func (l *loader) distances(name string) *kernel.Table {
	if !l.pack.Spec.isDeberta() {
		return nil
	}
	hidden := l.pack.Spec.Hidden
	return &kernel.Table{
		Words:  l.words(name+distancesSuffix+wordsSuffix, hidden/4*distanceColumns),
		Scales: load[float32](l, name+distancesSuffix+scalesSuffix, hidden),
	}
}

func (l *loader) exit(name string) *exit {
	if _, ok := l.pack.Sections[name+".output.bias"]; !ok {
		return nil
	}
	return &exit{
		tokens: l.activated(name+".tokens", l.pack.Spec.Hidden, exitWidth),
		groups: l.activated(name+".groups", tokenGroups*exitWidth, exitWidth),
		output: l.dense(name+".output", exitWidth, 1),
	}
}

// network returns all of a network but its layers.
func (l *loader) network(firstOnly bool) *network {
	spec := l.pack.Spec
	hidden, headSize := spec.Hidden, spec.Hidden/spec.Heads
	n := &network{width: kernel.RoundUp(hidden, kernel.Align), inputNorm: l.norm("embeddings.LayerNorm"), firstOnly: firstOnly}
	for head := range spec.Heads {
		n.heads = append(n.heads, span{head * headSize, headSize})
	}
	return n
}

func (l *loader) layer(i int) layer {
	name, hidden, wide := fmt.Sprintf("encoder.layer.%d.", i), l.pack.Spec.Hidden, l.pack.Spec.Intermediate
	return layer{
		query:           l.dense(name+"attention.self.query", hidden, hidden),
		key:             l.dense(name+"attention.self.key", hidden, hidden),
		value:           l.dense(name+"attention.self.value", hidden, hidden),
		distanceQueries: l.distances(name + "attention.self.query"),
		distanceKeys:    l.distances(name + "attention.self.key"),
		attended:        l.dense(name+"attention.output.dense", hidden, hidden),
		attentionNorm:   l.norm(name + "attention.output.LayerNorm"),
		expand:          l.activated(name+"intermediate.dense", hidden, wide),
		contract:        l.dense(name+"output.dense", wide, hidden),
		outputNorm:      l.norm(name + "output.LayerNorm"),
		exit:            l.exit(name + "exit"),
	}
}
