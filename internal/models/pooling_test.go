package models

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gyrus/internal/models/kernel"
)

func TestPoolingFollowsItsFile(t *testing.T) {
	states := kernel.Matrix{Values: []float32{1, 8, 2, -7}, Stride: 1}
	for file, want := range map[string][]float32{
		`{}`:                               {1},
		`{"pooling_mode": "mean"}`:         {1},
		`{"pooling_mode": "max"}`:          {8},
		`{"pooling_mode": "lasttoken"}`:    {-7},
		`{"pooling_mode": "weightedmean"}`: {-0.5},
		`{"pooling_mode": ["mean_sqrt_len_tokens", "cls"]}`:                                                    {2, 1},
		`{"pooling_mode": "max", "pooling_mode_cls_token": true}`:                                              {8},
		`{"pooling_mode_cls_token": true, "pooling_mode_max_tokens": true, "pooling_mode_mean_tokens": false}`: {1, 8},
	} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, filePooling), []byte(file))
		p, _, err := readPooling(dir)
		got := p.pool(states, 0, 4, 1)
		if err != nil || !slices.EqualFunc(got, want, func(a, b float32) bool { return max(a-b, b-a) < 1e-6 }) {
			t.Errorf("%s: got %v and %v, want %v", file, got, err, want)
		}
	}
}

// The files are those that Sentence Transformers 6.3 saves, cut to what matters.
func TestModelSavedBySentenceTransformers6(t *testing.T) {
	open := func(pooling string) *Set {
		dir := writeTinyModel(t, 1)
		writeFile(t, filepath.Join(dir, filePooling), []byte(pooling))
		writeFile(t, filepath.Join(dir, fileWindow), []byte(`{"transformer_task": "feature-extraction"}`))
		writeFile(t, filepath.Join(dir, fileLimits), []byte(`{"model_max_length": 1000000000000000019884624838656}`))
		writeFile(t, filepath.Join(dir, filePrompts), []byte(`{"model_type": "SentenceTransformer", "prompts": {"document": "", "query": "b"}}`))
		return openEmbedder(t, Config{Embedder: dir})
	}
	embed := func(pooling string) []float32 { return must(open(pooling).EmbedQuery(t.Context(), "a a")) }
	first, mean := embed(`{"embedding_dimension": 32, "pooling_mode": "cls", "include_prompt": true}`), embed(`{"pooling_mode": "mean"}`)
	if !slices.Equal(first, embed(`{"pooling_mode_cls_token": true}`)) || slices.Equal(first, mean) {
		t.Error("pooling_mode does not choose the first token")
	}
	if slices.Equal(mean, embed(`{"pooling_mode": "mean", "include_prompt": false}`)) {
		t.Error("include_prompt is ignored")
	}
	checkEmbedderAbsent(t, open(`{"pooling_mode": "median"}`), `"median"`)
}

func TestWindowComesFromTheTokenizerWhenNothingElseStatesIt(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, fileConfig), []byte(strings.Replace(tinyConfig, "66", "512", 1)))
	writeFile(t, filepath.Join(dir, fileLimits), []byte(`{"model_max_length": 256}`))
	if got := must(readSpec(dir, "", false)).Window; got != 256 {
		t.Errorf("the window is %d, want 256", got)
	}
	writeFile(t, filepath.Join(dir, fileWindow), []byte(`{"max_seq_length": 128}`))
	if got := must(readSpec(dir, "", false)).Window; got != 128 {
		t.Errorf("the window is %d, want 128", got)
	}
}
