package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Changes passes apply every memory and tombstone that was stamped after a
// stamp, and returns the stamp that the reader has then reached. It may also
// pass changes that are newer than that; the next call repeats them.
func (q Queries) Changes(ctx context.Context, workspace schemas.ID, after int64, apply func(*schemas.Memory)) (int64, error) {
	// The counter is read first, so every change up to it is visible to the statements after it.
	var stamp int64
	var batch pgx.Batch
	batch.Queue(`SELECT coalesce((SELECT stamp FROM workspaces WHERE id = $1), $2)`, workspace, after).
		QueryRow(func(row pgx.Row) error { return row.Scan(&stamp) })
	batch.Queue(`SELECT `+memoryColumns+` FROM memories WHERE workspace_id = $1 AND stamp > $2 ORDER BY stamp`, workspace, after).
		Query(func(rows pgx.Rows) error {
			for rows.Next() {
				m, err := scanMemory(rows)
				if err != nil {
					return err
				}
				apply(m)
			}
			return rows.Err()
		})
	batch.Queue(`SELECT id, stamp FROM tombstones WHERE workspace_id = $1 AND stamp > $2`, workspace, after).
		Query(func(rows pgx.Rows) error {
			gone := schemas.Memory{WorkspaceID: workspace, Forgotten: true}
			_, err := pgx.ForEachRow(rows, []any{&gone.ID, &gone.Stamp}, func() error {
				apply(gone.Clone())
				return nil
			})
			return err
		})
	err := q.SendBatch(ctx, &batch).Close()
	return stamp, err
}

// The two halves let the index on vector_model answer "not equal".
const (
	unembedded = `(vector_model < $1 OR vector_model > $1)`
	unjudged   = `(NOT judged AND status = 'active' OR awaits_judge)`
)

// Unembedded returns some memories, of any workspace, that lack a model's vectors.
func (q Queries) Unembedded(ctx context.Context, model string, limit int) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `
		(SELECT `+memoryColumns+` FROM memories WHERE vector_model < $1 ORDER BY vector_model LIMIT $2) UNION ALL
		(SELECT `+memoryColumns+` FROM memories WHERE vector_model > $1 ORDER BY vector_model LIMIT $2) LIMIT $2`, model, limit)
}

// Unjudged returns the oldest memories that the gate has yet to judge, of any workspace but some.
func (q Queries) Unjudged(ctx context.Context, except []schemas.ID, limit int) ([]*schemas.Memory, error) {
	return q.memoriesWhere(ctx, unjudged+` AND (workspace_id = ANY($1)) IS NOT TRUE ORDER BY seq LIMIT $2`, except, limit)
}

// Backlog counts the memories that lack a model's vectors, and those that await judgment.
func (q Queries) Backlog(ctx context.Context, model string) (vectors, judgments int, err error) {
	err = q.QueryRow(ctx, `SELECT (SELECT count(*) FROM memories WHERE `+unembedded+`),
		(SELECT count(*) FROM memories WHERE `+unjudged+`)`, model).Scan(&vectors, &judgments)
	return vectors, judgments, err
}
