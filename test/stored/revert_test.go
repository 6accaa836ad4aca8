package stored

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/engine/review"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

func TestEveryVersionsDecisionsCanBeReverted(t *testing.T) {
	for _, folder := range enginetest.Must(filepath.Glob("testdata/*"))(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			ctx, database := t.Context(), pgtest.URL(t)
			New(t, "GYRUS_DATABASE_URL="+database).Run("restore", filepath.Join(folder, "backup.zip"))
			db := enginetest.Must(store.Open(ctx, database))(t)
			defer db.Close()
			e := engine.New(engine.Config{DB: db})
			owner := enginetest.Must(e.Owner(ctx))(t).AsPerson()

			var decisions []schemas.DecisionEntry
			for args := (schemas.DecisionsArgs{PagingArgs: schemas.PagingArgs{WorkspaceID: "demo"}}); decisions == nil || args.Cursor != ""; {
				page := enginetest.Must(review.New(e).Decisions(ctx, owner, args))(t)
				decisions, args.Cursor = append(decisions, page.Decisions...), page.NextCursor
			}
			// The view of what was dropped or retired has exactly the decisions that lost a text, with both texts of a retirement.
			lost := enginetest.Must(review.New(e).Decisions(ctx, owner, schemas.DecisionsArgs{WorkspaceID: "demo", Limit: 100, Loss: "any"}))(t).Decisions
			want := slices.DeleteFunc(slices.Clone(decisions), func(d schemas.DecisionEntry) bool { return len(d.Losses) == 0 })
			if !reflect.DeepEqual(lost, want) || !slices.ContainsFunc(lost, func(d schemas.DecisionEntry) bool {
				return d.Losses[0].Kind == schemas.LossRetired && d.Losses[0].Lost != "" && d.Losses[0].Kept != ""
			}) {
				t.Errorf("the view has %+v, want %+v", lost, want)
			}
			revert := func(id schemas.ID) schemas.ManageResult {
				return enginetest.Must(e.Manage(ctx, owner, schemas.ManageArgs{ID: id.String(), Action: "revert"}))(t)
			}
			// Reverting a quarantine would let its draft in. The others, newest first, leave nothing current.
			for _, d := range decisions {
				if !d.CanUndo || d.Action == string(schemas.Quarantine) || len(d.Effects) == 0 {
					continue
				}
				if result := revert(d.ID); d.Action == string(schemas.Discard) && result.Status == schemas.Active {
					revert(result.DecisionID) // It has let the dropped draft in.
				}
			}
			stats := enginetest.Must(e.Context(ctx, owner, schemas.ContextArgs{WorkspaceID: "demo"}))(t).Stats
			if stats.Active+stats.ByStatus[schemas.Superseded] > 0 || stats.ByStatus[schemas.Pending] == 0 {
				t.Errorf("after %d decisions were reverted, there are %v", len(decisions), stats.ByStatus)
			}
		})
	}
}
