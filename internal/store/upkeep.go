package store

import (
	"context"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

// Cursor is a place among a workspace's memories in the order of stamp and id.
type Cursor struct {
	Stamp int64
	After schemas.ID
}

// EndOf is the cursor after every memory with a stamp.
func EndOf(stamp int64) Cursor { return Cursor{Stamp: stamp, After: uuid.Max()} }

// Upkeep is how far background work has come in a workspace.
type Upkeep struct {
	Workspace schemas.ID
	Cursor
	DecayedAt, BriefedUntil time.Time
	// Behind is set if the workspace has changed since the cursor. The oldest and newest
	// of those changes were made at FirstChange and LastChange, which are zero if no memory changed.
	Behind                  bool
	FirstChange, LastChange time.Time
}

const selectUpkeep = `
	SELECT u.workspace_id AS workspace, u.stamp, u.after_id AS after, u.decayed_at, u.briefed_until, behind,
		coalesce((SELECT greatest(created_at, updated_at) FROM memories WHERE behind AND workspace_id = w.id AND stamp > u.stamp ORDER BY stamp LIMIT 1), '0001-01-01Z') AS first_change,
		coalesce((SELECT greatest(created_at, updated_at) FROM memories WHERE behind AND workspace_id = w.id AND stamp > u.stamp ORDER BY stamp DESC LIMIT 1), '0001-01-01Z') AS last_change
	FROM upkeep u JOIN workspaces w ON w.id = u.workspace_id,
		LATERAL (SELECT (u.stamp, u.after_id) < (w.stamp, $1) AS behind) b `

// StartUpkeep gives the workspaces that have none a record of upkeep, counting from when they were made.
func (q Queries) StartUpkeep(ctx context.Context, now time.Time) error {
	_, err := q.Exec(ctx, `
		INSERT INTO upkeep SELECT id, 0, $2, $1, least(created_at, $1) FROM workspaces w
		WHERE NOT EXISTS (SELECT FROM upkeep WHERE workspace_id = w.id) FOR KEY SHARE ON CONFLICT DO NOTHING`, now, uuid.Max())
	return err
}

// Upkeep returns a workspace's record, or NotFound.
func (q Queries) Upkeep(ctx context.Context, workspace schemas.ID) (Upkeep, error) {
	return one(ctx, q, "workspace", pgx.RowToStructByName[Upkeep], selectUpkeep+`WHERE w.id = $2`, uuid.Max(), workspace)
}

// UpkeepDue returns the records of the workspaces that are behind, or were last decayed or briefed before two times.
func (q Queries) UpkeepDue(ctx context.Context, decayed, briefed time.Time) ([]Upkeep, error) {
	return collect(ctx, q, pgx.RowToStructByName[Upkeep], selectUpkeep+`WHERE behind OR decayed_at < $2 OR briefed_until < $3`,
		uuid.Max(), decayed, briefed)
}

// AdvanceCursor moves a workspace's cursor, but never back.
func (q Queries) AdvanceCursor(ctx context.Context, workspace schemas.ID, to Cursor) error {
	_, err := q.Exec(ctx, `UPDATE upkeep SET stamp = $2, after_id = $3 WHERE workspace_id = $1 AND (stamp, after_id) < ($2, $3)`,
		workspace, to.Stamp, to.After)
	return err
}

// MarkDecayed notes when a workspace was last searched for faded memories.
func (q Queries) MarkDecayed(ctx context.Context, workspace schemas.ID, at time.Time) error {
	_, err := q.Exec(ctx, `UPDATE upkeep SET decayed_at = $2 WHERE workspace_id = $1`, workspace, at)
	return err
}

// MarkBriefed notes that a workspace needs no briefing for the weeks before a time.
func (q Queries) MarkBriefed(ctx context.Context, workspace schemas.ID, until time.Time) error {
	_, err := q.Exec(ctx, `UPDATE upkeep SET briefed_until = greatest(briefed_until, $2) WHERE workspace_id = $1`, workspace, until)
	return err
}

// MemoriesAfter returns the next memories after a cursor, of any status.
func (q Queries) MemoriesAfter(ctx context.Context, workspace schemas.ID, cursor Cursor, limit int) ([]*schemas.Memory, error) {
	return q.memoriesWhere(ctx, `workspace_id = $1 AND stamp >= $2 AND (stamp, id) > ($2, $3) ORDER BY stamp, id LIMIT $4`,
		workspace, cursor.Stamp, cursor.After, limit)
}

// Fading passes visit a workspace's active, unpinned, agent-written memories of a kind whose strength would be
// under lifecycle.ArchiveBelow by now if no use had slowed their decay. They have only the fields that decay reads.
func (q Queries) Fading(ctx context.Context, workspace schemas.ID, kind schemas.Kind, now time.Time, visit func(*schemas.Memory)) error {
	halfLife := lifecycle.HalfLifeDays((&schemas.Memory{Kind: kind}))
	return each(ctx, q, scanMemory, func(m *schemas.Memory) error {
		visit(m)
		return nil
	}, `SELECT id, kind, status, claims, base_strength, last_used_at, uses FROM memories
		WHERE workspace_id = $1 AND status = 'active' AND kind = $2 AND authority = 'low' AND NOT pinned
		AND base_strength < $4 * power(2, least(date_part('epoch', $5 - last_used_at) / 86400 / $3, 100))`,
		workspace, kind, halfLife, lifecycle.ArchiveBelow, now)
}
