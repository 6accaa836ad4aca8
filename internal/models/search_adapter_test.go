package models

import (
	"io"
	"testing"
)

func TestTheSearchAdapterFavoursAnswersOverNotesThatShareAWordOnAverage(t *testing.T) {
	set, ctx := defaults(), t.Context()
	var margin float32
	for _, c := range [][3]string{
		{"add the left-pad package", "This repository is on yarn 4.", "The left sidebar has too much padding."},
		{"What do I do for a living?", "Qualified as a vet last spring.", "The living room needs a new carpet."},
		{"Who hosts the site?", "It all runs on two Linode machines.", "Pia hosts the quiz on Fridays."},
	} {
		query, stored := must(set.EmbedQuery(ctx, c[0])), must(set.Embed(ctx, c[1:]))
		margin += dot(query, stored[0]) - dot(query, stored[1])
	}
	if margin <= 0 {
		t.Errorf("together, the answers lead by %v", margin)
	}
}

func TestACopyOfTheDefaultEmbedderGetsItsAdapterAndName(t *testing.T) {
	dir, src := t.TempDir()+"/e5", newSource(DefaultEmbedder)
	for _, file := range src.files() {
		if err := newHub(io.Discard).download(t.Context(), src.name, src.revision(), file, dir); err != nil {
			t.Fatal(err)
		}
	}
	copied := openEmbedder(t, Config{Embedder: dir})
	same := cosine(must(copied.EmbedQuery(t.Context(), "Who hosts the site?")), must(defaults().EmbedQuery(t.Context(), "Who hosts the site?")))
	if copied.EmbedderName() != defaults().EmbedderName() || same < 0.9999 {
		t.Errorf("it is %q, and its vector has a cosine of %v with the default's", copied.EmbedderName(), same)
	}
}

func TestAnotherEmbedderGetsNoSearchAdapter(t *testing.T) {
	for _, name := range []string{miniLM, writeTinyModel(t, 1)} {
		if embedderSource(name).adapter != "" {
			t.Errorf("%s gets it", name)
		}
	}
}
