package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// NoteRead records that an agent knows a version of a note, unless the note has been forgotten.
func (q Queries) NoteRead(ctx context.Context, note, reader schemas.ID, version int) error {
	_, err := q.Exec(ctx, `
		INSERT INTO note_reads AS r (memory_id, reader_id, version) SELECT id, $2, $3 FROM memories WHERE id = $1 FOR KEY SHARE
		ON CONFLICT (memory_id, reader_id) DO UPDATE SET version = $3 WHERE r.version < $3`, note, reader, version)
	return err
}

// KeepReading records that a later version of a note has the same key and names.
func (q Queries) KeepReading(ctx context.Context, note schemas.ID, version int) error {
	_, err := q.Exec(ctx, `UPDATE files SET version = $2 WHERE memory_id = $1`, note, version)
	return err
}

// UnreadEditor returns the person who last wrote to a note, if that was after the version that an agent knows, or NotFound.
func (q Queries) UnreadEditor(ctx context.Context, note, reader schemas.ID) (string, error) {
	return one(ctx, q, "edit", pgx.RowTo[string], `
		SELECT actor FROM (
			SELECT d.actor, d.effects FROM decision_memories JOIN decisions d ON d.id = decision_id
			WHERE decision_memories.memory_id = $1 AND d.memory_id = $1 AND action IN ('create', 'edit') AND reverted_at = '0001-01-01Z'
			AND by_person AND actor_id IN (SELECT id FROM users) ORDER BY decision_id DESC LIMIT 1) latest
		WHERE coalesce((SELECT max((e->>'version')::int) + 1 FROM `+elementsOf("effects")+` e WHERE e->>'op' = 'rewrite'), 1)
			> coalesce((SELECT version FROM note_reads WHERE memory_id = $1 AND reader_id = $2), 0)`, note, reader)
}

// CountBacklinks counts the other notes that link to a file.
func (q Queries) CountBacklinks(ctx context.Context, id schemas.ID) (int, error) {
	return one(ctx, q, "count", pgx.RowTo[int], `SELECT count(DISTINCT source_id) FROM links WHERE target_id = $1 AND source_id <> $1`, id)
}

// StaleNote is a live note whose names and links a migration has asked to be read again.
type StaleNote struct {
	ID, WorkspaceID schemas.ID
}

// StaleNotes returns some of them, those of one workspace together.
func (q Queries) StaleNotes(ctx context.Context, limit int) ([]StaleNote, error) {
	return collect(ctx, q, pgx.RowToStructByName[StaleNote],
		`SELECT memory_id AS id, workspace_id FROM files WHERE live AND version = 0 ORDER BY workspace_id LIMIT $1`, limit)
}
