package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/internal/termcount"
	"gyrus/schemas"
)

const tallyColumns = `memory_id, entries, length, terms`

// TermCounts returns a workspace's totals and the counts of some terms, as they
// would be without some memories. It also returns those of the memories that had been counted.
func (q Queries) TermCounts(ctx context.Context, workspace schemas.ID, terms []int32, without []schemas.ID) (schemas.TermCounts, []schemas.ID, error) {
	type row struct {
		Term *int32
		schemas.TermTally
	}
	// One statement, so that its three parts are of one moment.
	rows, err := collect(ctx, q, pgx.RowToStructByName[row], `
		SELECT term, $4::uuid AS memory, entries::bigint, 0::bigint AS length, NULL::integer[] AS terms FROM unnest($2::integer[]) wanted,
			LATERAL (SELECT * FROM term_counts WHERE workspace_id = $1 AND term = wanted LIMIT 1) counts
		UNION ALL SELECT NULL, $4, entries, length, NULL FROM term_totals WHERE workspace_id = $1
		UNION ALL SELECT NULL, `+tallyColumns+` FROM unnest($3::uuid[]) wanted,
			LATERAL (SELECT * FROM term_tallies WHERE workspace_id = $1 AND memory_id = wanted LIMIT 1) tallies`,
		workspace, terms, without, schemas.ID{})
	counts := schemas.TermCounts{Having: make(map[int32]int, len(rows))}
	var counted []schemas.ID
	for _, r := range rows {
		switch {
		case r.Term != nil:
			counts.Having[*r.Term] += r.Entries
		case r.Memory == schemas.ID{}:
			termcount.Add(&counts, r.TermTally, 1)
		default:
			termcount.Add(&counts, r.TermTally, -1)
			counted = append(counted, r.Memory)
		}
	}
	return counts, counted, err
}

// SaveTallies replaces what some memories add to their workspace's counts. It
// runs in a transaction, and does nothing if the workspace is gone.
func (q Queries) SaveTallies(ctx context.Context, workspace schemas.ID, tallies []schemas.TermTally) error {
	if exists, err := q.holdWorkspace(ctx, workspace); !exists {
		return err
	}
	var batch pgx.Batch
	var change schemas.TermCounts
	ids := make([]schemas.ID, len(tallies))
	for i, tally := range tallies {
		if ids[i] = tally.Memory; tally.Entries > 0 {
			termcount.Add(&change, tally, 1)
			batch.Queue(`INSERT INTO term_tallies (workspace_id, `+tallyColumns+`) VALUES ($1, $2, $3, $4, $5)`,
				workspace, tally.Memory, tally.Entries, tally.Length, tally.Terms)
		}
	}
	replaced, err := collect(ctx, q, pgx.RowToStructByName[schemas.TermTally],
		`DELETE FROM term_tallies WHERE ctid = ANY(ARRAY(
			SELECT (SELECT ctid FROM term_tallies WHERE workspace_id = $1 AND memory_id = wanted) FROM unnest($2::uuid[]) wanted))
		RETURNING memory_id AS memory, entries, length, terms`, workspace, ids)
	if err != nil {
		return err
	}
	for _, tally := range replaced {
		termcount.Add(&change, tally, -1)
	}
	var terms []int32
	var deltas []int
	for term, delta := range change.Having {
		if delta != 0 {
			terms, deltas = append(terms, term), append(deltas, delta)
		}
	}
	batch.Queue(`INSERT INTO term_counts (workspace_id, term, entries) SELECT $1, * FROM unnest($2::integer[], $3::integer[])
		ON CONFLICT (workspace_id, term) DO UPDATE SET entries = term_counts.entries + excluded.entries`, workspace, terms, deltas)
	if len(replaced) > 0 {
		batch.Queue(`DELETE FROM term_counts WHERE entries = 0 AND ctid = ANY(ARRAY(
			SELECT (SELECT ctid FROM term_counts WHERE workspace_id = $1 AND term = wanted) FROM unnest($2::integer[]) wanted))`, workspace, terms)
	}
	batch.Queue(`INSERT INTO term_totals (workspace_id, entries, length) VALUES ($1, $2, $3) ON CONFLICT (workspace_id)
		DO UPDATE SET entries = term_totals.entries + excluded.entries, length = term_totals.length + excluded.length`,
		workspace, change.Entries, change.Length)
	return q.SendBatch(ctx, &batch).Close()
}

// ClearTallies empties a workspace's counts. It runs in a transaction.
func (q Queries) ClearTallies(ctx context.Context, workspace schemas.ID) error {
	if exists, err := q.holdWorkspace(ctx, workspace); !exists {
		return err
	}
	var batch pgx.Batch
	for _, table := range []string{"term_tallies", "term_counts", "term_totals"} {
		batch.Queue(`DELETE FROM `+table+` WHERE workspace_id = $1`, workspace)
	}
	return q.SendBatch(ctx, &batch).Close()
}

// holdWorkspace keeps a workspace from being deleted until the transaction
// ends, without holding up its writers. Taking it first avoids a deadlock with the deletion.
func (q Queries) holdWorkspace(ctx context.Context, workspace schemas.ID) (exists bool, err error) {
	tag, err := q.Exec(ctx, `SELECT FROM workspaces WHERE id = $1 FOR KEY SHARE`, workspace)
	return err == nil && tag.RowsAffected() > 0, err
}
