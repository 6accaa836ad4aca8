package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Replay is a request that carried an idempotency key.
type Replay struct {
	RequestHash []byte
	// Answer is nil while the request is under way or if it was interrupted, and empty if it was withdrawn.
	Answer *string
}

// ClaimReplay takes an idempotency key, or returns the request that has it.
// Keys taken before expired are free again.
func (q Queries) ClaimReplay(ctx context.Context, credential schemas.ID, key string, hash []byte, now, expired time.Time) (*Replay, error) {
	_, err := q.Exec(ctx, `DELETE FROM replays WHERE created_at < $1`, expired)
	if err != nil {
		return nil, err
	}
	taken, err := q.Exec(ctx, `INSERT INTO replays (credential_id, key, request_hash, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		credential, key, hash, now)
	if err != nil || taken.RowsAffected() == 1 {
		return nil, err
	}
	earlier, err := one(ctx, q, "request", pgx.RowToAddrOfStructByName[Replay],
		`SELECT request_hash, answer FROM replays WHERE credential_id = $1 AND key = $2`, credential, key)
	if schemas.CodeOf(err) == schemas.NotFound {
		return &Replay{RequestHash: hash}, nil // It was under way a moment ago.
	}
	return earlier, err
}

// AnswerReplay keeps the answer to a claimed request, given its workspace as it stood before the request.
// If a memory that the answer names was forgotten since then, or the workspace deleted, it is kept empty.
func (q Queries) AnswerReplay(ctx context.Context, credential schemas.ID, key string, workspace schemas.Workspace, answer string) error {
	// A batch is one transaction. The lock makes a forget come wholly before this, or wholly after.
	var batch pgx.Batch
	batch.Queue(`SELECT FROM workspaces WHERE id = $1 FOR SHARE`, workspace.ID)
	batch.Queue(`
		UPDATE replays SET workspace_id = (SELECT id FROM workspaces WHERE id = $3), answer = CASE
			WHEN $6 AND NOT EXISTS (SELECT FROM workspaces WHERE id = $3) THEN ''
			WHEN EXISTS (SELECT FROM tombstones WHERE workspace_id = $3 AND stamp > $4 AND strpos($5, id::text) > 0) THEN ''
			ELSE $5 END
		WHERE credential_id = $1 AND key = $2`, credential, key, workspace.ID, workspace.Stamp, answer, workspace.ID != schemas.ID{})
	return q.SendBatch(ctx, &batch).Close()
}

// ReleaseReplay frees the key of a request that failed.
func (q Queries) ReleaseReplay(ctx context.Context, credential schemas.ID, key string) error {
	_, err := q.Exec(ctx, `DELETE FROM replays WHERE credential_id = $1 AND key = $2`, credential, key)
	return err
}

// WithdrawReplays empties the kept answers that name any of some memories or conversations. It reads each answer once.
func (q Queries) WithdrawReplays(ctx context.Context, workspace schemas.ID, ids ...schemas.ID) error {
	_, err := q.Exec(ctx, `UPDATE replays SET answer = '' WHERE (credential_id, key) IN (
		SELECT credential_id, key FROM replays, regexp_matches(answer, '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}', 'g') named (id)
		WHERE workspace_id = $1 AND (named.id[1]::uuid IN (SELECT unnest($2::uuid[]))) IS TRUE)`, workspace, ids)
	return err
}
