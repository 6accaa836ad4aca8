package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// ErasedNote stands in the place of what was said from a forgotten memory.
const ErasedNote = "This was erased, because it drew on a memory that has been forgotten."

// eraseExchanges empties the answers that drew on memories $1, directly or by repeating an earlier answer.
const eraseExchanges = `
	WITH erased AS (
		UPDATE exchanges SET answer = '', cited = NULL, places = NULL, note = $2, message = CASE WHEN sources && $1 THEN '' ELSE message END
		WHERE sources && $1 OR echoes && $1 RETURNING conversation_id)
	SELECT DISTINCT conversation_id FROM erased`

// eraseRuns empties the agents' runs that met memories $2. Any later step may have restated them, so all go, and an open run ends.
const eraseRuns = `
	WITH runs AS (
		UPDATE agent_runs SET erased = true, input = '', output = '', sources = NULL,
			reason = 'Its text was erased, because it drew on a memory that has been forgotten.',
			ended_at = CASE WHEN status IN ('queued', 'running') THEN $3 ELSE ended_at END,
			status = CASE WHEN status IN ('queued', 'running') THEN 'failed' ELSE status END
		WHERE workspace_id = $1 AND sources && $2 RETURNING id)
	UPDATE agent_steps SET arguments = '', text = '', original = '' WHERE run_id IN (SELECT id FROM runs)`

// EraseQuotes erases the conversations, agents' runs and kept answers that may quote some memories.
func (q Queries) EraseQuotes(ctx context.Context, workspace schemas.ID, memories []schemas.ID, now time.Time) error {
	if len(memories) == 0 {
		return nil
	}
	conversations, err := collect(ctx, q, pgx.RowTo[schemas.ID], eraseExchanges, memories, ErasedNote)
	if err != nil {
		return fmt.Errorf("erasing conversations: %w", err)
	}
	if _, err := q.Exec(ctx, eraseRuns, workspace, memories, now); err != nil {
		return fmt.Errorf("erasing agents' runs: %w", err)
	}
	if err := q.WithdrawReplays(ctx, workspace, slices.Concat(memories, conversations)...); err != nil {
		return fmt.Errorf("erasing kept answers: %w", err)
	}
	return nil
}
