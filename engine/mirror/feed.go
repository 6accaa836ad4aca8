package mirror

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gyrus/internal/store"
	"gyrus/schemas"
)

// leasePoll is how often Rebuild asks for a lease that another worker has.
const leasePoll = 200 * time.Millisecond

var batchSize = store.PageSize{Memories: 250, Bytes: 1 << 20}

// CatchUp brings a workspace's copy up to date, or removes it if the workspace
// is gone. It does nothing while the store is down, the format is unknown or
// another worker is at it: Sweep finds whatever is left.
func (m *Mirror) CatchUp(ctx context.Context, workspace schemas.ID) error {
	if !m.breaker.closed() || m.format() == "" {
		return nil
	}
	err := m.leased(ctx, workspace, func(ctx context.Context, lease *store.Lease) error { return m.follow(ctx, lease, func(int64) {}) })
	if err == nil || errors.Is(err, store.ErrLeased) || m.breaker.await(ctx) != nil {
		return nil
	}
	m.failedAt.Store(time.Now().UnixNano())
	return fmt.Errorf("update %s: %w", m.Name, err)
}

// Rebuild makes a workspace's copy anew, and tells progress each stamp that it reaches.
func (m *Mirror) Rebuild(ctx context.Context, workspace schemas.ID, progress func(stamp int64)) error {
	if m.format() == "" {
		return fmt.Errorf("rebuild %s: the embedder has not been downloaded yet", m.Name)
	}
	for {
		err := m.leased(ctx, workspace, func(ctx context.Context, lease *store.Lease) error {
			lease.Format = ""
			if err := m.follow(ctx, lease, progress); err != nil {
				return err
			}
			// The first vectors may have had the collection made anew, in their size.
			return m.follow(ctx, lease, progress)
		})
		if !errors.Is(err, store.ErrLeased) {
			return err
		}
		select {
		case <-time.After(leasePoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// leased runs work under the workspace's lease, and cancels it if the lease is lost.
func (m *Mirror) leased(ctx context.Context, workspace schemas.ID, work func(context.Context, *store.Lease) error) error {
	db := m.config.DB
	lease, err := db.Lease(ctx, m.key, workspace, store.LeaseTerm)
	if err != nil {
		return err
	}
	renewed := *lease // Work changes the cursor in its own.
	renew := func(ctx context.Context, term time.Duration) error { return db.Renew(ctx, &renewed, term) }
	return store.KeepLease(ctx, renew, func(ctx context.Context) error { return work(ctx, lease) })
}

// follow applies batches, in order, until the copy has every change.
func (m *Mirror) follow(ctx context.Context, lease *store.Lease, progress func(stamp int64)) error {
	db := m.config.DB
	err := m.reconcile(ctx, lease)
	for err == nil {
		var batch schemas.Batch
		if batch, err = db.Page(ctx, lease.Mark, batchSize, m.withEdges); err != nil || batch.Stamp <= batch.After {
			break
		}
		if err = m.send(ctx, lease, batch); err == nil {
			progress(lease.Stamp)
		}
	}
	if schemas.CodeOf(err) != schemas.NotFound {
		return err
	}
	if err := m.target.Reset(ctx, schemas.Mark{Workspace: lease.Workspace}); err != nil {
		return err
	}
	return db.DeleteMirrorCursor(ctx, lease)
}

// reconcile makes the cursor true to the store. A copy that was put back to an
// earlier state goes on from there. One that is missing, in another format or
// ahead of Postgres starts again. It fails with NotFound if the workspace is gone.
func (m *Mirror) reconcile(ctx context.Context, lease *store.Lease) error {
	db := m.config.DB
	if _, err := db.WorkspaceByID(ctx, lease.Workspace); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	mark, err := m.target.Mark(limited, lease.Workspace)
	if err != nil {
		return err
	}
	if lease.Format == m.format() && mark.Generation == lease.Generation && mark.Stamp <= lease.Sent {
		if mark.Stamp < lease.Stamp {
			m.config.Log.InfoContext(ctx, "a copy has lost changes, which are sent again", "store", m.Name, "workspace", lease.Workspace)
		} else if !lease.Doubted {
			return nil
		}
		lease.Stamp = min(lease.Stamp, mark.Stamp)
		return db.SaveMirrorCursor(ctx, lease)
	}
	if lease.Format != "" {
		m.config.Log.InfoContext(ctx, "a copy does not match Postgres, and is rebuilt", "store", m.Name, "workspace", lease.Workspace)
	}
	lease.MirrorCursor = store.MirrorCursor{Mark: schemas.Mark{Workspace: lease.Workspace, Generation: schemas.NewID()}, Format: m.format()}
	if err := m.save(ctx, lease, func(q store.Queries) error { return m.target.clear(ctx, q, lease.Workspace) }); err != nil {
		return err
	}
	return m.target.Reset(ctx, lease.Mark)
}

// send applies one batch. Noting it first is what tells a store that is ahead
// after a crash from one that is ahead because Postgres was restored.
func (m *Mirror) send(ctx context.Context, lease *store.Lease, batch schemas.Batch) error {
	lease.Sent = max(lease.Sent, batch.Stamp)
	if err := m.config.DB.SaveMirrorCursor(ctx, lease); err != nil {
		return err
	}
	alongside, err := m.target.apply(ctx, batch)
	if err != nil {
		return err
	}
	lease.Stamp = batch.Stamp
	return m.save(ctx, lease, alongside)
}

// save stores the lease's cursor, in one transaction with what goes with it.
func (m *Mirror) save(ctx context.Context, lease *store.Lease, alongside func(store.Queries) error) error {
	if alongside == nil {
		return m.config.DB.SaveMirrorCursor(ctx, lease)
	}
	return m.config.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.SaveMirrorCursor(ctx, lease); err != nil {
			return err
		}
		return alongside(q)
	})
}
