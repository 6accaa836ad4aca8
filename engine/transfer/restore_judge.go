package transfer

import (
	"context"
	"fmt"
	"slices"

	"gyrus/engine"
	"gyrus/internal/export"
	"gyrus/internal/foreign"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// newcomers are the current Facts and Routines that an export brings into a workspace which has others.
// The gate has never compared the two, so the backfill job does. Beside protected claims they are pending until then.
type newcomers struct {
	// protected has the kinds of which the workspace has other memories, and says whether any of those is protected.
	protected map[schemas.Kind]bool
	ids       []schemas.ID
}

// expectNewcomers looks at a workspace before an export is added.
func (r *restoration) expectNewcomers(ctx context.Context) (*newcomers, error) {
	n := &newcomers{protected: map[schemas.Kind]bool{}, ids: r.stranded}
	stats, err := r.engine.DB.Stats(ctx, r.workspace.ID)
	for _, kind := range []schemas.Kind{schemas.Fact, schemas.Routine} {
		if err == nil && stats[r.workspace.ID].ByKind[kind] > r.shared[kind] {
			n.protected[kind], err = r.engine.DB.HasProtected(ctx, &schemas.Memory{WorkspaceID: r.workspace.ID, Kind: kind, Authority: schemas.Low})
		}
	}
	if err != nil {
		return nil, fmt.Errorf("looking at what the workspace has: %w", err)
	}
	return n, nil
}

// note takes a memory that is about to be added.
func (n *newcomers) note(m *schemas.Memory) {
	if protected, meetsOthers := n.protected[m.Kind]; meetsOthers && m.Status == schemas.Active {
		if n.ids = append(n.ids, m.ID); protected {
			m.Status = schemas.Pending
		}
	}
}

// handToGate has the newcomers judged, once their decisions are there. They are recorded as imported, so that none is compared with another.
func (r *restoration) handToGate(ctx context.Context) error {
	if len(r.newcomers.ids) == 0 {
		return nil
	}
	recorded, err := r.engine.DB.ImportedAmong(ctx, r.newcomers.ids)
	if err != nil {
		return err
	}
	slices.SortFunc(recorded, schemas.ID.Compare)
	var records []store.Imported
	for _, id := range r.newcomers.ids {
		if _, found := slices.BinarySearchFunc(recorded, id, schemas.ID.Compare); !found {
			source := foreign.Hash(export.MemoryRecord, id.String())
			records = append(records, store.Imported{Source: source, Origin: source, Memory: &id})
		}
	}
	if err := r.engine.DB.SaveImports(ctx, r.workspace.ID, records...); err != nil {
		return err
	}
	r.warn(r.Path, "the workspace has other memories, so a running server will compare this export's Facts and Routines with them; beside protected ones they are pending until then")
	for ids := range slices.Chunk(r.newcomers.ids, batchFiles) {
		err := r.engine.Update(ctx, r.workspace, r.actor(), func(c *engine.Change) error {
			err := c.Load(ctx, ids...)
			for _, id := range ids {
				if m := c.Peek(id); m != nil {
					m = c.Edit(id)
					m.Judged, m.AwaitsJudge = false, m.Status == schemas.Pending
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
