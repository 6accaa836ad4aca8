package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// SavePicture keeps some bytes under their digest for as long as a memory exists.
func (q Queries) SavePicture(ctx context.Context, workspace, memory schemas.ID, digest string, data []byte) error {
	_, err := q.Exec(ctx, `INSERT INTO pictures (memory_id, workspace_id, digest, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		memory, workspace, digest, data)
	return err
}

// Picture returns the bytes that a workspace keeps under a digest, or NotFound.
func (q Queries) Picture(ctx context.Context, workspace schemas.ID, digest string) ([]byte, error) {
	return one(ctx, q, "picture", pgx.RowTo[[]byte], `SELECT data FROM pictures WHERE workspace_id = $1 AND digest = $2 LIMIT 1`, workspace, digest)
}
