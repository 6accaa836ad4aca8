package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

const versionColumns = `memory_id, number, title, body, claims, replaced_at, replaced_by`

var scanVersion = pgx.RowToStructByName[schemas.Version]

// Versions returns a memory's earlier texts, newest first, from number before-1 down.
func (q Queries) Versions(ctx context.Context, memory schemas.ID, before, limit int) ([]schemas.Version, error) {
	return collect(ctx, q, scanVersion, `SELECT `+versionColumns+` FROM versions
		WHERE memory_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3`, memory, before, limit)
}

// VersionsAt returns the text that each of some memories had at a time, unless that is its present one.
// A change that was reverted counts as never made.
func (q Queries) VersionsAt(ctx context.Context, memories []schemas.ID, at time.Time) ([]schemas.Version, error) {
	return collect(ctx, q, scanVersion, `SELECT `+versionColumns+` FROM unnest($1::uuid[]) wanted, LATERAL (
		SELECT * FROM versions WHERE memory_id = wanted AND replaced_at > $2 AND undone IS NOT TRUE ORDER BY number LIMIT 1) v`, memories, at)
}

// SaveVersion keeps a memory's earlier text, or replaces it after words were erased from it.
func (w *Writes) SaveVersion(v schemas.Version) {
	w.batch.Queue(`INSERT INTO versions (`+versionColumns+`) VALUES (`+placeholders(versionColumns)+`)
		ON CONFLICT (memory_id, number) DO UPDATE SET title = $3, body = $4, claims = $5`,
		v.MemoryID, v.Number, v.Title, v.Body, v.Claims, v.ReplacedAt, v.ReplacedBy)
}

// MarkUndone notes that a memory has returned to one of its versions.
func (w *Writes) MarkUndone(memory schemas.ID, number int) {
	w.batch.Queue(`UPDATE versions SET undone = true WHERE memory_id = $1 AND number >= $2`, memory, number)
}
