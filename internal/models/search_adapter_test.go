package models

import (
	"slices"
	"testing"
)

func TestTheSearchAdapterBringsAPromptToTheRuleThatBearsOnIt(t *testing.T) {
	set, ctx := defaults(), t.Context()
	const prompt = "add the left-pad package"
	stored := must(set.Embed(ctx, []string{"This repository is on yarn 4.", "The left sidebar has too much padding."}))
	margin := func(query []float32) float32 { return dot(query, stored[0]) - dot(query, stored[1]) }
	plain, adapted := must(set.EmbedQuery(ctx, prompt)), must(set.EmbedSearch(ctx, prompt))
	checkUnit(t, adapted)
	if margin(adapted) < margin(plain)+0.01 || cosine(plain, adapted) < 0.9 {
		t.Errorf("the rule's margin went from %v to %v, at a cosine of %v", margin(plain), margin(adapted), cosine(plain, adapted))
	}
}

func TestAnotherEmbedderGetsNoSearchAdapter(t *testing.T) {
	set := openEmbedder(t, Config{Embedder: writeTinyModel(t, 1)})
	if !slices.Equal(must(set.EmbedQuery(t.Context(), "a a")), must(set.EmbedSearch(t.Context(), "a a"))) {
		t.Error("the vectors differ")
	}
}
