package scale

import (
	"fmt"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/retrieval/qdrant"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

func TestALargeWorkspaceFallsBackInPartAndIsJudgedLater(t *testing.T) {
	t.Parallel()
	f := enginetest.New(t)
	whole := f.Index
	old := f.Fact("Builds run on Debian 12")
	for i := range 4 {
		f.Write(f.Agent, enginetest.Learning(schemas.Moment, fmt.Sprint("Counted crate ", i)))
	}
	down := enginetest.Must(qdrant.Open(qdrant.Config{URL: "http://" + gyrustest.FreeAddress(t)}, schemas.NewID()))(t)
	t.Cleanup(func() { _ = down.Close() })
	index := mirror.NewIndex(mirrorConfig(t, f.DB), down, named(f.EmbedderName()), mirror.NewStandby(f.DB, 2, 1<<20))
	if f.Index = index; index.Ping(t.Context()) == nil {
		t.Fatal("something answers in Qdrant's place")
	}

	found := enginetest.Must(f.Search(t.Context(), f.Agent, schemas.SearchArgs{WorkspaceID: f.Workspace.ID.String(), Query: "crate"}))(t)
	if len(found.Results) != 3 || found.Degraded == "" {
		t.Errorf("got %+v", found)
	}
	repeat := f.Fact("Builds run on Debian 12")
	if repeat.Degraded == "" {
		t.Errorf("got %+v", repeat)
	}
	f.Index = whole
	for enginetest.Must(f.Backfill(t.Context()))(t) {
	}
	if hits := f.Hits(schemas.SearchArgs{Query: "Debian", Kind: "semantic"}); len(hits) != 1 || hits[0].ID != old.ID {
		t.Errorf("once the whole workspace was searched again, got %+v", hits)
	}
}
