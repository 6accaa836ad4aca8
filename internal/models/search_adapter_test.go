package models

import (
	"slices"
	"testing"
)

func TestTheSearchAdapterFavoursAnswersOverNotesThatShareAWordOnAverage(t *testing.T) {
	set, ctx := defaults(), t.Context()
	var gain float32
	for _, c := range [][3]string{
		{"add the left-pad package", "This repository is on yarn 4.", "The left sidebar has too much padding."},
		{"What do I do for a living?", "Qualified as a vet last spring.", "The living room needs a new carpet."},
		{"Who hosts the site?", "It all runs on two Linode machines.", "Pia hosts the quiz on Fridays."},
	} {
		stored := must(set.Embed(ctx, c[1:]))
		margin := func(query []float32) float32 { return dot(query, stored[0]) - dot(query, stored[1]) }
		plain, adapted := must(set.EmbedQuery(ctx, c[0])), must(set.EmbedSearch(ctx, c[0]))
		checkUnit(t, adapted)
		if gain += margin(adapted) - margin(plain); cosine(plain, adapted) < 0.9 {
			t.Errorf("%q moved to a cosine of %v", c[0], cosine(plain, adapted))
		}
	}
	if gain <= 0 {
		t.Errorf("together, the answers gained %v", gain)
	}
}

func TestAnotherEmbedderGetsNoSearchAdapter(t *testing.T) {
	set := openEmbedder(t, Config{Embedder: writeTinyModel(t, 1)})
	if !slices.Equal(must(set.EmbedQuery(t.Context(), "a a")), must(set.EmbedSearch(t.Context(), "a a"))) {
		t.Error("the vectors differ")
	}
}
