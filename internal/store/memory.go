package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// memoriesWhere returns the memories that the rest of a statement selects.
func (q Queries) memoriesWhere(ctx context.Context, rest string, args ...any) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `SELECT `+memoryColumns+` FROM memories WHERE `+rest, args...)
}

// byIDs selects the memories $2 of workspace $1. The form of the workspace's test
// keeps the planner on the primary key, even before it has statistics. The subquery hides
// how many ids there are, or a statement with few would be planned anew each time.
const byIDs = ` FROM memories WHERE id = ANY((SELECT $2::uuid[])::uuid[]) AND (workspace_id = $1) IS TRUE`

// Memories returns those of the ids that are in a workspace, in no order.
func (q Queries) Memories(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return collect(ctx, q, scanMemory, `SELECT `+memoryColumns+`, `+disputed+byIDs, workspace, ids)
}

// expiring is true of the memories that the index memories_expiring holds.
const expiring = `status = 'active' AND expires_at > '0001-01-01Z'`

// DueToExpire returns the active memories whose ExpiresAt is not after a time.
func (q Queries) DueToExpire(ctx context.Context, workspace schemas.ID, now time.Time) ([]*schemas.Memory, error) {
	return q.memoriesWhere(ctx, `workspace_id = $1 AND `+expiring+` AND expires_at <= $2 ORDER BY expires_at`, workspace, now)
}

// WorkspaceOf returns the workspace that holds a memory or a decision, or NotFound.
func (q Queries) WorkspaceOf(ctx context.Context, id schemas.ID) (schemas.ID, error) {
	return one(ctx, q, "memory", pgx.RowTo[schemas.ID],
		`SELECT workspace_id FROM memories WHERE id = $1 UNION ALL SELECT workspace_id FROM decisions WHERE id = $1`, id)
}

// Pinned returns a workspace's newest active pinned memories.
func (q Queries) Pinned(ctx context.Context, workspace schemas.ID, limit int) ([]*schemas.Memory, error) {
	return q.memoriesWhere(ctx, `workspace_id = $1 AND pinned AND status = 'active' ORDER BY seq DESC LIMIT $2`, workspace, limit)
}

// Newest returns a workspace's latest memories of one status and any of some kinds.
func (q Queries) Newest(ctx context.Context, workspace schemas.ID, status schemas.Status, kinds []schemas.Kind, limit int) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `
		SELECT `+memoryColumns+` FROM unnest($3::text[]) wanted, LATERAL (
			SELECT * FROM memories WHERE workspace_id = $1 AND status = $2 AND kind = wanted ORDER BY seq DESC LIMIT $4) m
		ORDER BY seq DESC LIMIT $4`, workspace, status, kinds, limit)
}

// ByFingerprint returns the memories with one of the fingerprints that a draft may be an exact repeat of:
// those that await review, and Moments that occurred at one of the times or were stored after since.
func (q Queries) ByFingerprint(ctx context.Context, workspace schemas.ID, fingerprints []int64, times []time.Time, since time.Time) ([]*schemas.Memory, error) {
	return q.memoriesWhere(ctx, `fingerprint = ANY($2) AND (workspace_id = $1) IS TRUE
		AND (kind = 'episodic' OR status IN ('pending', 'quarantined'))
		AND (kind <> 'episodic' OR occurred_at = ANY($3) OR created_at > $4) ORDER BY seq`, workspace, fingerprints, times, since)
}

// RoutinesTitled returns the latest active Routines with a title, in any letter case.
func (q Queries) RoutinesTitled(ctx context.Context, workspace schemas.ID, title string) ([]*schemas.Memory, error) {
	return q.memoriesWhere(ctx, `workspace_id = $1 AND kind = 'procedural' AND status = 'active'
		AND fold_case(title) = fold_case($2) ORDER BY seq DESC LIMIT 10`, workspace, title)
}

// HasProtected reports whether another active memory of a draft's kind has a claim that the draft
// may not replace: a pinned one, or unless the draft has a person's authority, one that has.
func (q Queries) HasProtected(ctx context.Context, draft *schemas.Memory) (found bool, _ error) {
	err := q.QueryRow(ctx, `SELECT EXISTS (SELECT FROM memories WHERE workspace_id = $1 AND status = 'active' AND kind = $2 AND id <> $3
		AND (pinned OR $4 <> 'high' AND (authority = 'high' OR claims::text ~ '"backed_by_person" *: *true')))`,
		draft.WorkspaceID, draft.Kind, draft.ID, draft.Authority).Scan(&found)
	return found, err
}

// ImportedAmong returns those of some memories that an import wrote from a file.
func (q Queries) ImportedAmong(ctx context.Context, ids []schemas.ID) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID], `SELECT DISTINCT memory_id FROM imports WHERE memory_id = ANY($1)`, ids)
}

// LastMoment returns the latest Moment that an author wrote under a session id, or nil.
func (q Queries) LastMoment(ctx context.Context, workspace, author schemas.ID, session string) (*schemas.Memory, error) {
	found, err := q.memoriesWhere(ctx, `workspace_id = $1 AND author_id = $2 AND session_id = $3 AND kind = 'episodic'
		ORDER BY seq DESC LIMIT 1`, workspace, author, session)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// useInterval is how often being served or repeated renews a memory.
const useInterval = 24 * time.Hour

// renew has decay count from $2 for the memories $1 that were not used after $3, and adds $4 to their uses.
// No index depends on use, so it takes no stamp.
const renew = `UPDATE memories SET uses = uses + $4, last_used_at = $2 WHERE id IN (
	SELECT id FROM memories WHERE id = ANY($1) AND last_used_at <= $3 FOR NO KEY UPDATE SKIP LOCKED)`

// MarkUsed counts a use of each memory, at most once a day.
func (q Queries) MarkUsed(ctx context.Context, ids []schemas.ID, now time.Time) error {
	_, err := q.Exec(ctx, renew, ids, now, now.Add(-useInterval), 1)
	return err
}
