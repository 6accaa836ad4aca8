package store

import (
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// MirrorCursor is Postgres's record of a workspace's copy in Qdrant or Neo4j.
type MirrorCursor struct {
	// Mark is what the store is known to have applied.
	schemas.Mark
	// Sent is the latest stamp that the store may have applied.
	Sent int64
	// Format names the way in which the copy was made.
	Format string
	// Doubted is set when the store's mark was seen to disagree.
	Doubted bool
}

const mirrorColumns = `workspace_id AS workspace, generation, stamp, sent, format, doubted`

var scanMirror = pgx.RowToStructByName[MirrorCursor]

// Installation returns the id that this database was given when it was made.
func (q Queries) Installation(ctx context.Context) (schemas.ID, error) {
	return one(ctx, q, "installation", pgx.RowTo[schemas.ID], `SELECT id FROM installation`)
}

// WorkspaceStamps returns every workspace's id, name and stamp.
func (q Queries) WorkspaceStamps(ctx context.Context) ([]schemas.Workspace, error) {
	return collect(ctx, q, scanWorkspace, `SELECT `+workspaceColumns+` FROM workspaces w ORDER BY id`)
}

// MirrorCursor returns a workspace's cursor, which has no generation if there is no copy yet.
func (q Queries) MirrorCursor(ctx context.Context, store string, workspace schemas.ID) (MirrorCursor, error) {
	cursors, err := q.MirrorCursors(ctx, store, workspace, workspace)
	if len(cursors) == 0 {
		return MirrorCursor{Mark: schemas.Mark{Workspace: workspace}}, err
	}
	return cursors[0], nil
}

// MirrorCursors returns the cursors of the workspaces from one id to another, both included.
func (q Queries) MirrorCursors(ctx context.Context, store string, first, last schemas.ID) ([]MirrorCursor, error) {
	return collect(ctx, q, scanMirror, `SELECT `+mirrorColumns+` FROM mirrors WHERE store = $1 AND workspace_id BETWEEN $2 AND $3`, store, first, last)
}

// Doubt makes workspaces due, however far their cursors have come.
func (q Queries) Doubt(ctx context.Context, store string, workspaces ...schemas.ID) error {
	_, err := q.Exec(ctx, `INSERT INTO mirrors (store, workspace_id, doubted) SELECT $1, unnest($2::uuid[]), true
		ON CONFLICT (store, workspace_id) DO UPDATE SET doubted = true WHERE NOT mirrors.doubted`, store, workspaces)
	return err
}

// mirrorsDue selects the workspaces that store $1, in format $2, has work for, with the number of changes that each awaits.
const mirrorsDue = `
	SELECT coalesce(w.id, m.workspace_id) AS id, m.leased_until,
		CASE WHEN m.doubted OR m.format <> $2 THEN greatest(w.stamp, 1) ELSE greatest(w.stamp - coalesce(m.stamp, 0), 1) END AS changes
	FROM workspaces w FULL JOIN (SELECT * FROM mirrors WHERE store = $1) m ON m.workspace_id = w.id
	WHERE w.id IS NULL OR w.stamp <> coalesce(m.stamp, 0) OR m.doubted OR m.format <> $2`

// MirrorsDue returns some workspaces whose copies are behind, doubted or left over, and that nobody is working on.
func (q Queries) MirrorsDue(ctx context.Context, store, format string, limit int) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID],
		`SELECT id FROM (`+mirrorsDue+`) due WHERE (leased_until > now()) IS NOT TRUE ORDER BY leased_until NULLS FIRST LIMIT $3`, store, format, limit)
}

// MirrorBacklog counts the changes that a store has yet to apply.
func (q Queries) MirrorBacklog(ctx context.Context, store, format string) (int, error) {
	return one(ctx, q, "backlog", pgx.RowTo[int], `SELECT coalesce(sum(changes), 0)::bigint FROM (`+mirrorsDue+`) due`, store, format)
}

// LeftOver returns the workspaces that are gone, of those that have a cursor and some others.
func (q Queries) LeftOver(ctx context.Context, store string, others []schemas.ID) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID],
		`SELECT workspace_id FROM mirrors WHERE store = $1 UNION SELECT unnest($2::uuid[]) EXCEPT SELECT id FROM workspaces`, store, others)
}

// Lease is one worker's sole right to update a workspace's copy. It holds no
// connection, and lapses unless it is renewed.
type Lease struct {
	MirrorCursor
	store string
	token schemas.ID
}

// Lease takes the lease for a time, or fails with ErrLeased.
func (q Queries) Lease(ctx context.Context, store string, workspace schemas.ID, term time.Duration) (*Lease, error) {
	token := schemas.NewID()
	cursor, err := one(ctx, q, "lease", scanMirror, `
		INSERT INTO mirrors (store, workspace_id, lease, leased_until) VALUES ($1, $2, $3, now() + $4)
		ON CONFLICT (store, workspace_id) DO UPDATE SET lease = excluded.lease, leased_until = excluded.leased_until
		WHERE mirrors.leased_until <= now() RETURNING `+mirrorColumns, store, workspace, token, term)
	if schemas.CodeOf(err) == schemas.NotFound {
		return nil, ErrLeased
	}
	return &Lease{MirrorCursor: cursor, store: store, token: token}, err
}

// underLease runs a statement on the lease's row, or fails with ErrLeased if it has passed to another.
func (q Queries) underLease(ctx context.Context, l *Lease, statement string, args ...any) error {
	tag, err := q.Exec(ctx, statement+` WHERE store = $1 AND workspace_id = $2 AND lease = $3`, append([]any{l.store, l.Workspace, l.token}, args...)...)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrLeased
	}
	return err
}

// Renew makes a lease last for a time from now. A time of 0 gives it up.
func (q Queries) Renew(ctx context.Context, l *Lease, term time.Duration) error {
	return q.underLease(ctx, l, `UPDATE mirrors SET leased_until = now() + $4`, term)
}

// SaveMirrorCursor stores the lease's cursor, and ends any doubt about it.
func (q Queries) SaveMirrorCursor(ctx context.Context, l *Lease) error {
	return q.underLease(ctx, l, `UPDATE mirrors SET (generation, stamp, sent, format, doubted) = ($4, $5, $6, $7, false)`,
		l.Generation, l.Stamp, l.Sent, l.Format)
}

// DeleteMirrorCursor removes the lease's cursor.
func (q Queries) DeleteMirrorCursor(ctx context.Context, l *Lease) error {
	return q.underLease(ctx, l, `DELETE FROM mirrors`)
}

// PageSize bounds a page of changes. The changes of one stamp are never split, so a page may pass it.
type PageSize struct{ Memories, Bytes int }

// PageEnd returns the stamp at which a page that starts after another ends,
// and the workspace's latest. It fails with NotFound if the workspace is gone.
func (q Queries) PageEnd(ctx context.Context, workspace schemas.ID, after int64, size PageSize) (end, latest int64, err error) {
	type ends struct{ End, Latest int64 }
	found, err := one(ctx, q, "workspace", pgx.RowToStructByName[ends], `
		SELECT least(stamp,
			(SELECT stamp FROM tombstones WHERE workspace_id = $1 AND stamp > $2 ORDER BY stamp OFFSET $3 LIMIT 1),
			(SELECT stamp FROM (
				SELECT stamp, count(*) OVER so_far AS memories, sum(octet_length(body)) OVER so_far AS bytes
				FROM memories WHERE workspace_id = $1 AND stamp > $2 WINDOW so_far AS (ORDER BY stamp ROWS UNBOUNDED PRECEDING)
			) page WHERE memories > $3 OR bytes > $4 LIMIT 1)) AS "end", stamp AS latest
		FROM workspaces WHERE id = $1`, workspace, after, int64(size.Memories), int64(size.Bytes))
	return found.End, found.Latest, err
}

// Page reads the next changes after a mark, as they stood at one moment.
// It fails with NotFound if the workspace is gone.
func (db *DB) Page(ctx context.Context, after schemas.Mark, size PageSize, withEdges bool) (batch schemas.Batch, err error) {
	batch = schemas.Batch{Mark: after, After: after.Stamp}
	err = pgx.BeginTxFunc(ctx, db.Pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		q := Queries{tx}
		if batch.Stamp, _, err = q.PageEnd(ctx, after.Workspace, after.Stamp, size); err != nil || batch.Stamp <= batch.After {
			return err
		}
		if batch.Memories, err = q.between(ctx, after.Workspace, batch.After, batch.Stamp); err != nil || !withEdges {
			return err
		}
		batch.Edges, err = q.Edges(ctx, after.Workspace, schemas.IDsOf(batch.Memories), "", math.MaxInt32)
		return err
	})
	return batch, err
}

// between returns the memories and tombstones from after one stamp up to another.
func (q Queries) between(ctx context.Context, workspace schemas.ID, after, until int64) ([]*schemas.Memory, error) {
	const stamped = `workspace_id = $1 AND stamp > $2 AND stamp <= $3`
	memories, err := q.memoriesWhere(ctx, stamped, workspace, after, until)
	if err != nil {
		return nil, err
	}
	// An import can bring a forgotten id back, and then the memory's row speaks for it.
	gone, err := collect(ctx, q, pgx.RowTo[schemas.ID], `SELECT DISTINCT id FROM tombstones WHERE `+stamped+` AND id <> ALL($4)`,
		workspace, after, until, schemas.IDsOf(memories))
	for _, id := range gone {
		memories = append(memories, &schemas.Memory{ID: id, WorkspaceID: workspace, Stamp: until, Forgotten: true})
	}
	return memories, err
}

// StampBeforeNewest returns the stamp after which a workspace's last count
// memories were changed, or 0 if it has no more than that.
func (q Queries) StampBeforeNewest(ctx context.Context, workspace schemas.ID, count int) (int64, error) {
	return one(ctx, q, "stamp", pgx.RowTo[int64],
		`SELECT coalesce((SELECT stamp - 1 FROM memories WHERE workspace_id = $1 ORDER BY stamp DESC OFFSET $2 LIMIT 1), 0)`, workspace, count)
}
