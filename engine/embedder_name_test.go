package engine_test

import (
	"reflect"
	"testing"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/internal/models"
	"gyrus/schemas"
)

func TestVectorsStoredWithoutADigestAreKept(t *testing.T) {
	t.Parallel()
	const other = "sentence-transformers/all-MiniLM-L6-v2"
	f, ctx := enginetest.New(t), t.Context()
	f.Fact("Maria plays the cello")
	// The default embedder's vectors go by the other's name, so that making them again would show.
	enginetest.Must(f.DB.Pool.Exec(ctx, "UPDATE memories SET vector_model = $1", other))(t)
	stored := func() *schemas.Memory { return enginetest.Must(f.DB.Unembedded(ctx, "any", 1))(t)[0] }
	before := stored()

	set := models.Open(ctx, models.Config{Embedder: other})
	defer set.Close()
	<-set.Settled()
	config := f.Config
	config.Models = set
	f.Engine = engine.New(config)
	for enginetest.Must(f.Backfill(ctx))(t) {
	}
	after := stored()
	if after.VectorModel == other || after.VectorModel != f.EmbedderName() || len(after.Vectors) == 0 || !reflect.DeepEqual(after.Vectors, before.Vectors) {
		t.Errorf("the vectors are now those of %q, or were made again", after.VectorModel)
	}
}

func TestVectorsMadeWithoutTheSearchAdapterAreMadeAgain(t *testing.T) {
	t.Parallel()
	f, ctx := enginetest.New(t), t.Context()
	id := f.Fact("Maria plays the cello").ID
	enginetest.Must(f.DB.Pool.Exec(ctx, "UPDATE memories SET vector_model = $1", models.DefaultEmbedder))(t)
	if f.Models.Comparable(models.DefaultEmbedder) {
		t.Error("the base model's vectors would be kept")
	}
	for enginetest.Must(f.Backfill(ctx))(t) {
	}
	if stored := enginetest.Must(f.DB.Unembedded(ctx, "any", 1))(t)[0]; stored.VectorModel != f.EmbedderName() || stored.VectorModel == models.DefaultEmbedder {
		t.Errorf("the vectors are those of %q", stored.VectorModel)
	}
	if hits := f.Hits(schemas.SearchArgs{Query: "Who is a musician?"}); len(hits) == 0 || hits[0].ID != id {
		t.Errorf("a search by meaning got %+v", hits)
	}
}
