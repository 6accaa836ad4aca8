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
