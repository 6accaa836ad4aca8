package models

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// reference is the output of testdata/reference.py.
type reference struct {
	Query             string
	Passages, Awkward []string
	Pairs             [][2]string
	Models            map[string]struct {
		IDs             [][]int
		Vectors, Logits [][]float32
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

func (ref reference) checkIDs(t *testing.T, slot *slot) {
	t.Helper()
	tokenizer := must(slot.get()).tokenizer
	for i, text := range slices.Concat(ref.Passages, ref.Awkward) {
		if got, want := tokenizer.encode(text), ref.Models[slot.source.name].IDs[i]; !slices.Equal(got, want) {
			t.Errorf("ids of %q:\n got %v\nwant %v", text, got, want)
		}
	}
}

func checkLogits(t *testing.T, got, want []float32) {
	t.Helper()
	t.Logf("logits %v, reference %v", got, want)
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 0.3) {
			t.Errorf("logit %d is %v, want %v", i, got[i], want[i])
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
			ref.checkIDs(t, &set.embedder)
			vectors := append([][]float32{must(set.EmbedQuery(t.Context(), ref.Query))}, must(set.Embed(t.Context(), ref.Passages))...)
			for i, want := range ref.Models[model].Vectors {
				checkUnit(t, vectors[i])
				checkDirection(t, vectors[i], want)
			}
		})
	}
}

func TestParityOfNLI(t *testing.T) {
	ref, set := readReference(t), defaults()
	ref.checkIDs(t, &set.nli)
	results, want := must(set.Entail(t.Context(), ref.Pairs)), ref.Models[DefaultNLI]
	for i, logits := range want.Logits {
		checkLogits(t, results[i].Logits[:], logits)
	}
	checkDirection(t, results[0].Hidden, want.Vectors[0])
}
