package upkeep

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gyrus/engine"
	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

const decayBatch = 100

// Decay archives the memories that agents wrote and whose strength has fallen under
// lifecycle.ArchiveBelow, each as a decision that can be reverted. After each batch it
// asks whether to go on. If not, it reports that there is more, and a later call takes that up.
func (s *Service) Decay(ctx context.Context, id schemas.ID, goOn func() bool) (more bool, err error) {
	workspace, _, err := s.progress(ctx, id)
	if err != nil {
		return false, err
	}
	now := s.engine.Now()
	for _, kind := range []schemas.Kind{schemas.Moment, schemas.Routine, schemas.Fact} {
		var fading []schemas.ID
		err := s.engine.DB.Fading(ctx, id, kind, now, func(m *schemas.Memory) {
			if faded(m, now) {
				fading = append(fading, m.ID)
			}
		})
		if err != nil {
			return false, err
		}
		for batch := range slices.Chunk(fading, decayBatch) {
			if err := s.engine.Update(ctx, workspace, engine.Worker("decay"), func(c *engine.Change) error { return archiveFaded(ctx, c, batch) }); err != nil {
				return false, err
			}
			if !goOn() {
				return true, nil
			}
		}
	}
	return false, s.engine.DB.MarkDecayed(ctx, id, now)
}

func faded(m *schemas.Memory, now time.Time) bool {
	return m.Status == schemas.Active && !m.Pinned && !m.BackedByPerson() && lifecycle.Strength(m, now) < lifecycle.ArchiveBelow
}

func archiveFaded(ctx context.Context, c *engine.Change, ids []schemas.ID) error {
	if err := c.Load(ctx, ids...); err != nil {
		return err
	}
	for _, id := range ids {
		m := c.Peek(id)
		if m == nil || !faded(m, c.Now) {
			continue
		}
		days := int(c.Now.Sub(m.LastUsedAt).Hours() / 24)
		c.Decide("decay", id, fmt.Sprintf("Archived: after %d days without use, its strength is under %v.", days, lifecycle.ArchiveBelow))
		c.SetStatus(id, schemas.Archived)
	}
	return nil
}
