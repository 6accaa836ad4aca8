package models

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// reference is the output of testdata/reference.py.
type reference struct {
	Query             string
	Passages, Awkward []string
	Models            map[string]struct {
		IDs     [][]int
		Vectors [][]float32
	}
}

func readReference(t *testing.T) reference {
	t.Helper()
	var ref reference
	if err := json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &ref); err != nil {
		t.Fatal(err)
	}
	return ref
}

func (ref reference) checkIDs(t *testing.T, model string, tokenizer *tokenizer) {
	t.Helper()
	for i, text := range slices.Concat(ref.Passages, ref.Awkward) {
		if got, want := tokenizer.encode(text), ref.Models[model].IDs[i]; !slices.Equal(got, want) {
			t.Errorf("ids of %q:\n got %v\nwant %v", text, got, want)
		}
	}
}

func checkDirection(t *testing.T, got, want []float32) {
	t.Helper()
	similarity := cosine(got, want)
	t.Logf("cosine with the reference %.4f", similarity)
	if !(similarity >= 0.99) {
		t.Error("want at least 0.99")
	}
}

func TestParityOfEmbedders(t *testing.T) {
	ref := readReference(t)
	for _, model := range []string{e5, miniLM, MultilingualEmbedder} {
		t.Run(model, func(t *testing.T) {
			set := openEmbedder(t, Config{Embedder: model})
			ref.checkIDs(t, model, must(set.embedder.get()).tokenizer)
			vectors := append([][]float32{must(set.EmbedQuery(t.Context(), ref.Query))}, must(set.Embed(t.Context(), ref.Passages))...)
			for i, want := range ref.Models[model].Vectors {
				checkUnit(t, vectors[i])
				checkDirection(t, vectors[i], want)
			}
		})
	}
}

func TestParityOfRobertaTokens(t *testing.T) {
	readReference(t).checkIDs(t, roberta, robertaTokenizer(t))
}

func TestRobertaCountsPositionsFromTwo(t *testing.T) {
	bert, shifted := writeTinyModel(t, 1), writeTinyModel(t, 1)
	path := filepath.Join(shifted, fileWeights)
	data := must(os.ReadFile(path))
	_, start, size := must(readTensors(bytes.NewReader(data), int64(len(data))))[sectionPositions].data.Outer()
	const rowBytes = 32 * 4
	copy(data[start+2*rowBytes:start+size], data[start:])
	writeFile(t, path, data)
	writeFile(t, filepath.Join(shifted, fileConfig), []byte(strings.Replace(tinyConfig, `"bert"`, `"roberta"`, 1)))
	embed := func(dir string) []float32 {
		return must(openEmbedder(t, Config{Embedder: dir}).EmbedQuery(t.Context(), "a b b"))
	}
	if !slices.Equal(embed(bert), embed(shifted)) {
		t.Error("the same weights, two rows further down, give another vector")
	}
}
