package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"uuid"

	"gyrus/schemas"
)

// One sweep looks at the marks of auditSize workspaces, and returns at most dueMax.
const auditSize, dueMax = 1000, 500

// Sweep returns some workspaces that need CatchUp. That includes those whose
// copies were lost, put back or left over, though nobody has used them since.
func (m *Mirror) Sweep(ctx context.Context) ([]schemas.ID, error) {
	if m.breaker.await(ctx) != nil {
		return nil, ctx.Err()
	}
	doubtful, next, err := m.disagreeing(ctx, *cmp.Or(m.auditFrom.Load(), new(schemas.ID)))
	if err != nil {
		return nil, err
	}
	m.auditFrom.Store(&next)
	if err := m.config.DB.Doubt(ctx, m.key, doubtful...); err != nil {
		return nil, err
	}
	return m.config.DB.MirrorsDue(ctx, m.key, m.format(), dueMax)
}

// disagreeing compares the marks and the cursors from one id on. It returns the
// workspaces where they differ, and where to go on, which is zero at the end.
func (m *Mirror) disagreeing(ctx context.Context, from schemas.ID) (workspaces []schemas.ID, next schemas.ID, err error) {
	marks, err := m.target.Marks(ctx, from, auditSize)
	if err != nil {
		return nil, next, err
	}
	last := uuid.Max()
	if len(marks) == auditSize {
		last, next = marks[auditSize-1].Workspace, marks[auditSize-1].Workspace
	}
	unmatched := make(map[schemas.ID]schemas.Mark, len(marks))
	for _, mark := range marks {
		unmatched[mark.Workspace] = mark
	}
	cursors, err := m.config.DB.MirrorCursors(ctx, m.key, from, last)
	for _, cursor := range cursors {
		mark, found := unmatched[cursor.Workspace]
		trusted := agrees(mark, cursor)
		if !trusted && found && err == nil {
			// The copy may only have moved on since its mark was read.
			trusted, err = m.trusts(ctx, cursor)
		}
		if !trusted {
			workspaces = append(workspaces, cursor.Workspace)
		}
		delete(unmatched, cursor.Workspace)
	}
	return slices.AppendSeq(workspaces, maps.Keys(unmatched)), next, err
}
