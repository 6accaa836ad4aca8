package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gyrus/gate"
	"gyrus/internal/models"
	"gyrus/schemas"
)

// backfillBatch is how many memories are embedded or judged between looks at the backlog.
const backfillBatch = 32

// Backfill does one batch of the work that writes had to leave: vectors that are missing or another
// model's, and then the gate's judgment of what was stored without it. Only one runs at a time,
// in any process. It reports whether to call again at once.
func (e *Engine) Backfill(ctx context.Context) (more bool, err error) {
	if e.awaitModels(ctx) != nil {
		return false, ctx.Err()
	}
	if vectors, judgments, err := e.DB.Backlog(ctx, e.EmbedderName()); err != nil || vectors+judgments == 0 {
		return false, err
	}
	ctx = models.InBackground(ctx)
	err = e.DB.WithBackfillLease(ctx, func(ctx context.Context) error {
		unembedded, err := e.DB.Unembedded(ctx, e.EmbedderName(), backfillBatch)
		if err != nil {
			return fmt.Errorf("finding memories without vectors: %w", err)
		}
		if len(unembedded) > 0 {
			more, err = e.embedLate(ctx, unembedded)
		} else {
			more, err = e.judgeLate(ctx)
		}
		return err
	})
	return more, err
}

// backfillEmbedder takes text of any length, and goes on past a text that is refused.
func (e *Engine) backfillEmbedder() *embedder {
	vectors := e.newEmbedder(unlimited)
	vectors.refused = map[string]bool{}
	return vectors
}

func (e *Engine) embedLate(ctx context.Context, memories []*schemas.Memory) (more bool, _ error) {
	// Long texts are saved one at a time, so that little is lost if the job is cut short.
	size := 0
	if end := slices.IndexFunc(memories, func(m *schemas.Memory) bool { size += len(m.Body); return size > embeddedAtOnce }); end >= 0 {
		memories = memories[:end+1]
	}
	vectors := e.backfillEmbedder()
	vectors.embedMemories(ctx, memories)
	byWorkspace := map[schemas.ID][]*schemas.Memory{}
	for _, m := range memories {
		byWorkspace[m.WorkspaceID] = append(byWorkspace[m.WorkspaceID], m)
	}
	for workspace, memories := range byWorkspace {
		if err := e.saveVectors(ctx, workspace, vectors, memories); err != nil && schemas.CodeOf(err) != schemas.NotFound {
			return false, fmt.Errorf("saving vectors: %w", err)
		}
	}
	return !vectors.failed, ctx.Err()
}

// judgeLate judges the oldest memories that wait for it. A workspace whose oldest cannot be judged yet holds up no other.
func (e *Engine) judgeLate(ctx context.Context) (more bool, _ error) {
	stuck := map[schemas.ID]bool{}
	for !more {
		memories, err := e.DB.Unjudged(ctx, slices.Collect(maps.Keys(stuck)), backfillBatch)
		if err != nil || len(memories) == 0 {
			return false, err
		}
		for _, m := range memories {
			if stuck[m.WorkspaceID] {
				continue
			}
			judged, err := e.judgeStored(ctx, m)
			if ctx.Err() != nil {
				return false, ctx.Err()
			}
			if err != nil && schemas.CodeOf(err) != schemas.NotFound {
				e.Log.WarnContext(ctx, "judging a memory late failed", "memory", m.ID, "error", err)
			}
			stuck[m.WorkspaceID], more = !judged, more || judged
		}
		maps.DeleteFunc(stuck, func(_ schemas.ID, isStuck bool) bool { return !isStuck })
	}
	return true, nil
}

// judgeStored passes a memory that was stored unjudged through the gate, and reports whether it needs that no longer.
func (e *Engine) judgeStored(ctx context.Context, stored *schemas.Memory) (judged bool, _ error) {
	workspace, err := e.OpenWorkspace(ctx, stored.WorkspaceID)
	if err != nil {
		return false, err
	}
	p := e.newPlan()
	p.vectors = e.backfillEmbedder()
	err = p.run(ctx, workspace, Worker("gate"), func(w *writer) error {
		m, err := w.Get(ctx, stored.ID)
		if err != nil || !m.AwaitsJudge && (m.Judged || m.Status != schemas.Active) {
			return err
		}
		d, err := w.unjudgedDraft(ctx, m)
		if err != nil {
			return err
		}
		c, err := w.judge(ctx, d)
		if err == nil && w.degraded != "" {
			err = errNotYet
		}
		if err != nil {
			return err
		}
		if m.Pinned {
			askInsteadOfRetiring(c)
		}
		_, err = w.applyVerdict(ctx, d, c, gate.Rule(c))
		return err
	})
	if errors.Is(err, errNotYet) {
		return false, nil
	}
	return err == nil, err
}

// unjudgedDraft returns the draft by which a stored memory is judged late.
func (w *writer) unjudgedDraft(ctx context.Context, m *schemas.Memory) (d draft, err error) {
	imported, err := w.DB.ImportedAmong(ctx, []schemas.ID{m.ID})
	if err != nil {
		return d, fmt.Errorf("finding what was imported: %w", err)
	}
	// What the writer of an imported memory named as replaced was settled before it was exported.
	if d = storedDraft(m); m.AwaitsJudge && len(imported) == 0 {
		d, _, err = w.approvedDraft(ctx, m)
	}
	// One that is pinned is not the gate's to merge, archive or quarantine.
	d.approved, d.whole, d.released = false, m.Version > 1 || len(imported) > 0 || m.Pinned, m.Pinned
	return d, err
}

// askInsteadOfRetiring makes a case's sure contradictions possible ones, which a person settles.
func askInsteadOfRetiring(c gate.Case) {
	for _, matches := range append(slices.Clip(c.Matches), c.Routines) {
		for i := range matches {
			if matches[i].Finding == schemas.Contradiction {
				matches[i].Finding = schemas.Possible
			}
		}
	}
}

// errNotYet leaves a memory as it is, because it still cannot be judged in full.
var errNotYet = errors.New("the models or the index are not ready")
