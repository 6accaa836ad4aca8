package store_test

import (
	"slices"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// What Postgres keeps for Qdrant and Neo4j can be read back without either.
func TestTheRowsOfAMirror(t *testing.T) {
	f, ctx := enginetest.New(t, enginetest.WithoutModels), t.Context()
	memory, workspace := f.Fact("Builds run on Debian 12").ID, f.Workspace.ID

	stamps := enginetest.Must(f.DB.WorkspaceStamps(ctx))(t)
	page := enginetest.Must(f.DB.Page(ctx, schemas.Mark{Workspace: workspace}, store.PageSize{Memories: 10, Bytes: 1000}, true))(t)
	if len(stamps) != 1 || stamps[0].Stamp != page.Stamp || len(page.Memories) != 1 {
		t.Errorf("got the workspaces %+v and the page %+v", stamps, page)
	}

	lease := enginetest.Must(f.DB.Lease(ctx, "qdrant", workspace, time.Minute))(t)
	lease.Stamp, lease.Sent = 1, 2
	enginetest.Must(0, f.DB.SaveMirrorCursor(ctx, lease))(t)
	if cursor := enginetest.Must(f.DB.MirrorCursor(ctx, "qdrant", workspace))(t); cursor != lease.MirrorCursor || cursor.Workspace != workspace {
		t.Errorf("got the cursor %+v", cursor)
	}

	for _, terms := range [][]int32{{1, 2}, {2, 3}} {
		enginetest.Must(0, f.DB.SaveTallies(ctx, workspace, []schemas.TermTally{{Memory: memory, Entries: 1, Length: 5, Terms: terms}}))(t)
	}
	counts, _, err := f.DB.TermCounts(ctx, workspace, []int32{1, 3}, nil)
	if err != nil || counts.Length != 5 || counts.Having[1] != 0 || counts.Having[3] != 1 {
		t.Errorf("got the counts %+v, %v", counts, err)
	}
	counts, counted, err := f.DB.TermCounts(ctx, workspace, []int32{3}, []schemas.ID{memory})
	if err != nil || counts.Entries != 0 || !slices.Equal(counted, []schemas.ID{memory}) {
		t.Errorf("without the memory, got the counts %+v of %v, %v", counts, counted, err)
	}
}
