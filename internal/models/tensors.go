package models

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/dtypes/float16"
)

// tensor is one entry of a safetensors file.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	data *io.SectionReader
}

// bertNames gives the tensors of RoBERTa and DeBERTa the names that BERT has
// for the same computation.
var bertNames = strings.NewReplacer("roberta.", "", "deberta.", "", "bert.", "",
	"_proj.", ".",
	"LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

// readTensors lists the weights of a safetensors file, under BERT's names.
func readTensors(file io.ReaderAt, size int64) (map[string]*tensor, error) {
	var headerBytes int64
	if err := binary.Read(io.NewSectionReader(file, 0, 8), binary.LittleEndian, &headerBytes); err != nil {
		return nil, err
	}
	if headerBytes < 0 || headerBytes > size-8 {
		return nil, errors.New("it is not a safetensors file")
	}
	var header map[string]tensor
	if err := json.NewDecoder(io.NewSectionReader(file, 8, headerBytes)).Decode(&header); err != nil {
		return nil, err
	}
	tensors := map[string]*tensor{}
	for name, t := range header {
		if strings.HasSuffix(name, "_ids") || len(t.Shape) == 0 {
			continue
		}
		start, end := t.Offsets[0], t.Offsets[1]
		if start < 0 || end < start || end > size-8-headerBytes {
			return nil, fmt.Errorf("%s lies outside the file", name)
		}
		if len(t.Shape) > 2 || slices.Min(t.Shape) < 1 || int64(t.rows()) > (end-start)/int64(t.columns()) {
			return nil, fmt.Errorf("%s has the unusable shape %v", name, t.Shape)
		}
		t.data = io.NewSectionReader(file, 8+headerBytes+start, end-start)
		tensors[bertNames.Replace(name)] = &t
	}
	return tensors, nil
}

func (t *tensor) columns() int { return t.Shape[len(t.Shape)-1] }

func (t *tensor) rows() int {
	if len(t.Shape) == 1 {
		return 1
	}
	return t.Shape[0]
}

func (t *tensor) readAll() ([]float32, error) {
	values := make([]float32, t.rows()*t.columns())
	return values, t.read(0, values)
}

// read fills into with the values from the given one on.
func (t *tensor) read(from int, into []float32) (err error) {
	switch t.Type {
	case "F32":
		_, err = t.data.ReadAt(bytesOf(into), 4*int64(from))
	case "F16":
		err = readHalves[float16.Float16](t, from, into)
	case "BF16":
		err = readHalves[bfloat16.BFloat16](t, from, into)
	default:
		err = fmt.Errorf("its type is %s, and Gyrus reads F32, F16 and BF16", t.Type)
	}
	if err == nil && slices.ContainsFunc(into, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }) {
		err = errors.New("one of its values is not a number")
	}
	return err
}

func readHalves[T interface {
	~uint16
	Float32() float32
}](t *tensor, from int, into []float32) error {
	halves := make([]T, len(into))
	_, err := t.data.ReadAt(bytesOf(halves), 2*int64(from))
	for i, half := range halves {
		into[i] = half.Float32()
	}
	return err
}
