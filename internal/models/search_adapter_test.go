package models

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestTheSearchAdapter(t *testing.T) {
	dir, src := filepath.Join(t.TempDir(), "e5"), newSource(DefaultEmbedder)
	for _, file := range src.files() {
		if err := newHub(io.Discard).download(t.Context(), src.name, src.revision(), file, dir); err != nil {
			t.Fatal(err)
		}
	}
	t.Run("IsGivenToACopyOfTheDefaultEmbedder", func(t *testing.T) {
		const query = "Who hosts the site?"
		copied := openEmbedder(t, Config{Embedder: dir})
		same := cosine(must(copied.EmbedQuery(t.Context(), query)), must(defaults().EmbedQuery(t.Context(), query)))
		if copied.EmbedderName() != defaults().EmbedderName() || same < 0.9999 {
			t.Errorf("it is %q, and its vector has a cosine of %v with the default's", copied.EmbedderName(), same)
		}
	})
	t.Run("FavoursAnswersOverNotesThatShareAWordOnAverage", func(t *testing.T) {
		// With another byte it is another model, and gets no adapter.
		config := filepath.Join(dir, fileConfig)
		writeFile(t, config, append(must(os.ReadFile(config)), '\n'))
		checkAnswersGain(t, openEmbedder(t, Config{Embedder: dir}), defaults())
	})
}

func checkAnswersGain(t *testing.T, plain, adapted *Set) {
	t.Helper()
	var gain float32
	for _, c := range [][3]string{
		{"add the left-pad package", "This repository is on yarn 4.", "The left sidebar has too much padding."},
		{"What do I do for a living?", "Qualified as a vet last spring.", "The living room needs a new carpet."},
		{"Who hosts the site?", "It all runs on two Linode machines.", "Pia hosts the quiz on Fridays."},
	} {
		read := func(set *Set) (query []float32, margin float32) {
			query, stored := must(set.EmbedQuery(t.Context(), c[0])), must(set.Embed(t.Context(), c[1:]))
			return query, dot(query, stored[0]) - dot(query, stored[1])
		}
		plainQuery, before := read(plain)
		adaptedQuery, after := read(adapted)
		checkUnit(t, adaptedQuery)
		if gain += after - before; cosine(plainQuery, adaptedQuery) < 0.9 {
			t.Errorf("%q moved to a cosine of %v", c[0], cosine(plainQuery, adaptedQuery))
		}
	}
	if gain <= 0 {
		t.Errorf("together, the answers gained %v", gain)
	}
}

func TestAnotherEmbedderGetsNoSearchAdapter(t *testing.T) {
	for _, name := range []string{miniLM, writeTinyModel(t, 1)} {
		if embedderSource(name).adapter != "" {
			t.Errorf("%s gets it", name)
		}
	}
}
