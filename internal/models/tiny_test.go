package models

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	tinyConfig = `{"model_type": "bert", "hidden_act": "gelu", "hidden_size": 32, "intermediate_size": 32,
		"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 66}`
	tinyTokenizer = `{"pre_tokenizer": {"type": "BertPreTokenizer"},
		"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "a": 3, "b": 4}}}`
)

// writeTinyModel returns a folder with a one-layer BERT of random weights, for
// tests of loading that a real model would make slow.
func writeTinyModel(t *testing.T, seed uint64) string {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	header, data := map[string]any{}, []byte{}
	add := func(name string, shape ...int) {
		values := make([]float32, shape[0])
		if len(shape) == 2 {
			values = make([]float32, shape[0]*shape[1])
		}
		for i := range values {
			values[i] = random.Float32() - 0.5
		}
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{len(data), len(data) + 4*len(values)}}
		data = append(data, bytesOf(values)...)
	}
	add(sectionWords, 5, 32)
	add(sectionPositions, 66, 32)
	add(sectionTypes, 2, 32)
	const layer = "encoder.layer.0."
	for _, norm := range []string{"embeddings", layer + "attention.output", layer + "output"} {
		add(norm+".LayerNorm.weight", 32)
		add(norm+".LayerNorm.bias", 32)
	}
	for _, dense := range []string{"attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense"} {
		add(layer+dense+".weight", 32, 32)
		add(layer+dense+".bias", 32)
	}
	encoded := must(json.Marshal(header))
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, fileWeights), slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(encoded))), encoded, data))
	writeFile(t, filepath.Join(dir, fileConfig), []byte(tinyConfig))
	writeFile(t, filepath.Join(dir, fileTokenizer), []byte(tinyTokenizer))
	return dir
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}
