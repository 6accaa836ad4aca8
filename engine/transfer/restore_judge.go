package transfer

import (
	"cmp"
	"context"
	"slices"

	"gyrus/engine"
	"gyrus/internal/export"
	"gyrus/internal/foreign"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// An export's current Facts and Routines are newcomers if the workspace has others of their kind. The gate has never compared
// the two, so the backfill job does. Newcomers are stored as pending, and handed to it once their decisions are there too.
// So an import that is interrupted leaves none current that will not be judged.

// findOthers notes the kinds of which the workspace has memories that the export lacks.
func (r *restoration) findOthers(ctx context.Context) error {
	stats, err := r.engine.DB.Stats(ctx, r.workspace.ID)
	for _, kind := range []schemas.Kind{schemas.Fact, schemas.Routine} {
		if err == nil && stats[r.workspace.ID].ByKind[kind] > r.shared[kind] {
			r.others[kind], err = r.engine.DB.HasProtected(ctx, &schemas.Memory{WorkspaceID: r.workspace.ID, Kind: kind, Authority: schemas.Low})
		}
	}
	return err
}

// holdIfNewcomer takes a memory that is about to be added.
func (r *restoration) holdIfNewcomer(m *schemas.Memory) {
	if _, meetsOthers := r.others[m.Kind]; meetsOthers && m.Status == schemas.Active {
		m.Status, r.newcomers = schemas.Pending, append(r.newcomers, m.ID)
	}
}

// wasLeftHeld reports whether a stored memory is a newcomer that an interrupted import did not hand to the gate.
func wasLeftHeld(stored, exported *schemas.Memory) bool {
	return stored.Kind.HasClaims() && stored.Status == schemas.Pending && !stored.AwaitsJudge &&
		exported.Status == schemas.Active && exported.UpdatedAt.Equal(stored.UpdatedAt)
}

// handToGate has the newcomers judged. Beside protected claims they stay pending until then.
// They are recorded as imported, so that none is compared with another.
func (r *restoration) handToGate(ctx context.Context, ids []schemas.ID) error {
	return r.engine.Update(ctx, r.workspace, r.actor(), func(c *engine.Change) error {
		recorded, err := c.DB.ImportedAmong(ctx, ids)
		if err = cmp.Or(err, c.Load(ctx, ids...)); err != nil {
			return err
		}
		var records []store.Imported
		for _, id := range ids {
			if m := c.Peek(id); m == nil || m.Status != schemas.Pending {
				continue
			}
			m := c.Edit(id)
			if m.Judged, m.AwaitsJudge = false, r.others[m.Kind]; !m.AwaitsJudge {
				m.Status = schemas.Active
			}
			if source := foreign.Hash(export.MemoryRecord, id.String()); !slices.Contains(recorded, id) {
				records = append(records, store.Imported{Source: source, Origin: source, Memory: &id})
			}
		}
		return c.DB.SaveImports(ctx, r.workspace.ID, records...)
	})
}
