package models

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/internal/models/kernel"
)

// Sections of a pack. The rest are named as BERT names its tensors.
const (
	sectionWords      = "embeddings.word_embeddings.weight"
	sectionPositions  = "embeddings.position_embeddings.weight"
	sectionTypes      = "embeddings.token_type_embeddings.weight"
	sectionClassifier = "classifier.weight"

	// The parts of a quantized matrix.
	wordsSuffix  = ".words"
	scalesSuffix = ".scales"
	sumsSuffix   = ".sums"
)

// converter turns a model's tensors into the sections of a pack. It holds one
// tensor in memory at a time.
type converter struct {
	out       *packWriter
	tensors   map[string]*tensor
	distances kernel.Matrix // DeBERTa's embedding of each distance, one in a column
}

// convert writes the pack of the Hugging Face model in dir, which has the files of src.
func convert(out io.Writer, dir, name string, src source) error {
	spec, err := readSpec(dir, name, src.adapter != "")
	if err != nil {
		return err
	}
	c := &converter{out: newPackWriter(out, spec)}
	if !src.streamed {
		if err := convertTokenizer(c.out, filepath.Join(dir, fileTokenizer)); err != nil {
			return fmt.Errorf("reading %s: %w", fileTokenizer, err)
		}
	}
	if err := c.convertWeights(filepath.Join(dir, fileWeights), src.adapter); err != nil {
		return fmt.Errorf("reading %s: %w", fileWeights, err)
	}
	return c.out.finish()
}

func (c *converter) convertWeights(path, adapter string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if c.tensors, err = readTensors(file, info.Size()); err != nil {
		return err
	}
	if adapter != "" {
		if err := addAdapter(c.tensors, adapter); err != nil {
			return fmt.Errorf("adding the adapter: %w", err)
		}
	}
	if c.out.Spec.isDeberta() {
		if err := c.embedDistances(); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.tensors)) {
		if err := c.convertTensor(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (c *converter) convertTensor(name string) error {
	t := c.tensors[name]
	layer, isWeight := strings.CutSuffix(name, ".weight")
	switch {
	case name == sectionWords:
		return c.convertWords(t)
	case name == tensorDistances, strings.Contains(name, ".lora_"):
		return nil
	case isWeight && len(t.Shape) == 2 && name != sectionClassifier && c.tensors[layer+".bias"] != nil:
		return c.convertDense(layer)
	}
	values, err := t.readAll()
	c.out.add(name, bytesOf(values))
	return err
}

// convertWords quantizes the word table, which is too large to read at once.
func (c *converter) convertWords(t *tensor) error {
	row, quantized, scales := make([]float32, t.columns()), make([]int8, t.columns()), make([]float32, t.rows())
	for word := range scales {
		if err := t.read(word*len(row), row); err != nil {
			return err
		}
		scales[word] = kernel.Largest(row) / 127
		for i, value := range row {
			quantized[i] = kernel.Round(value, scales[word])
		}
		c.out.add(sectionWords, bytesOf(quantized))
	}
	c.out.add(sectionWords+scalesSuffix, bytesOf(scales))
	return nil
}

func (c *converter) convertDense(layer string) error {
	t := c.tensors[layer+".weight"]
	weights, weightsErr := t.readAll()
	bias, biasErr := c.tensors[layer+".bias"].readAll()
	if err := cmp.Or(weightsErr, biasErr, mergeLoRA(c.tensors, layer, weights)); err != nil {
		return err
	}
	if len(bias) != t.rows() {
		return fmt.Errorf("it has %d rows and %d biases", t.rows(), len(bias))
	}
	dense := kernel.NewDense(weights, bias)
	c.out.add(layer+wordsSuffix, bytesOf(dense.Words))
	c.out.add(layer+scalesSuffix, bytesOf(dense.Scales))
	c.out.add(layer+sumsSuffix, bytesOf(dense.Sums))
	if c.out.Spec.isDeberta() {
		c.projectDistances(layer, weights, bias)
	}
	return nil
}
