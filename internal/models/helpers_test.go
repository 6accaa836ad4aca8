package models

import (
	"context"
	"math"
	"path/filepath"
	"sync"
	"testing"
)

const (
	e5      = "intfloat/e5-small-v2"
	roberta = "FacebookAI/roberta-base"
	miniLM  = "sentence-transformers/all-MiniLM-L6-v2"
)

// defaults is the default models, shared by the tests that only read.
var defaults = sync.OnceValue(func() *Set {
	set := Open(context.Background(), Config{})
	<-set.Settled()
	return set
})

func openSet(tb testing.TB, cfg Config) *Set {
	tb.Helper()
	set := Open(tb.Context(), cfg)
	tb.Cleanup(set.Close)
	<-set.Settled()
	return set
}

// openEmbedder does not load the judge, which is pointed at an empty folder.
// The pack of a model in a folder stays out of the user's cache.
func openEmbedder(tb testing.TB, cfg Config) *Set {
	tb.Helper()
	cfg.NLI, cfg.SecondNLI = tb.TempDir(), tb.TempDir()
	if cfg.CacheDir == "" && (filepath.IsAbs(cfg.Embedder) || cfg.EmbeddingsURL != "") {
		cfg.CacheDir = tb.TempDir()
	}
	return openSet(tb, cfg)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cosine(a, b []float32) float64 {
	return float64(dot(a, b)) / math.Sqrt(float64(dot(a, a)*dot(b, b)))
}

func checkUnit(t *testing.T, v []float32) {
	t.Helper()
	if length := math.Sqrt(float64(dot(v, v))); !(math.Abs(length-1) < 1e-4) {
		t.Errorf("the vector's length is %v, want 1", length)
	}
}
