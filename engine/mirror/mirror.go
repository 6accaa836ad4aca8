// Package mirror keeps Qdrant and Neo4j up to date with Postgres, and reads
// from them for as long as they answer and can be trusted.
//
// Each workspace's copy has a mark in the store and a cursor in Postgres. The
// copy is trusted while the two agree, which they stop doing when either side
// is emptied or restored from a backup.
package mirror

import (
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"gyrus/internal/store"
	"gyrus/schemas"
)

// target is a store that holds a copy of each workspace.
type target interface {
	// Mark returns a workspace's mark, which has no generation if there is none.
	Mark(ctx context.Context, workspace schemas.ID) (schemas.Mark, error)
	// Marks returns at most limit marks, in order, from a workspace's id on.
	Marks(ctx context.Context, from schemas.ID, limit int) ([]schemas.Mark, error)
	// Reset empties a workspace's copy, and leaves a mark unless it has no generation.
	Reset(ctx context.Context, mark schemas.Mark) error
	// Count returns how many things a workspace's copy holds.
	Count(ctx context.Context, workspace schemas.ID) (int, error)

	// apply sends a batch, which is safe to do twice. It returns what to store with the new cursor, or nil.
	apply(ctx context.Context, batch schemas.Batch) (func(store.Queries) error, error)
	// compare returns what a batch should add to Count, and how much of it the copy has wrong.
	compare(ctx context.Context, batch schemas.Batch) (expected, wrong int, err error)
	// clear removes what apply has stored in Postgres.
	clear(ctx context.Context, q store.Queries, workspace schemas.ID) error
}

// Config holds what every mirror needs.
type Config struct {
	DB  *store.DB
	Log *slog.Logger
	// Timeout is how long a read waits for the store before it falls back.
	Timeout time.Duration
}

// Mirror is one store's copy of all the workspaces. It is safe for concurrent use.
type Mirror struct {
	// Name is the store's, as people write it.
	Name string

	config Config
	target target
	// key names the store in Postgres and in the backlog.
	key string
	// format is stored with each copy. One in another format is rebuilt.
	// It is empty while it is not known, and then no copy is read or changed.
	format    func() string
	withEdges bool
	// instead says what serves reads while the store cannot.
	instead string

	breaker breaker
	// auditFrom is the workspace at which the next sweep goes on. Sweeps that overlap only look at the same ones twice.
	auditFrom atomic.Pointer[schemas.ID]
	// failedAt is when an update last failed although the store answered, in Unix nanoseconds.
	failedAt atomic.Int64
}

func newMirror(config Config, name string, t target, format, instead string) *Mirror {
	m := &Mirror{Name: name, config: config, target: t, key: strings.ToLower(name), format: func() string { return format }, instead: instead}
	m.breaker.name, m.breaker.log = name, config.Log
	m.breaker.probe = func() error {
		ctx, cancel := context.WithTimeout(context.Background(), config.Timeout)
		defer cancel()
		_, err := t.Mark(ctx, schemas.ID{})
		return err
	}
	return m
}

// Backlog counts the changes that the store has yet to apply.
func (m *Mirror) Backlog(ctx context.Context) (int, error) {
	return m.config.DB.MirrorBacklog(ctx, m.key, m.format())
}

// agrees reports whether a store's mark is one that a cursor allows for.
func agrees(mark schemas.Mark, cursor store.MirrorCursor) bool {
	return mark.Generation == cursor.Generation && cursor.Stamp <= mark.Stamp && mark.Stamp <= cursor.Sent
}

// cursor returns a workspace's cursor, or one at the start if its copy is in another format.
func (m *Mirror) cursor(ctx context.Context, workspace schemas.ID) (store.MirrorCursor, error) {
	cursor, err := m.config.DB.MirrorCursor(ctx, m.key, workspace)
	if cursor.Format != m.format() {
		cursor = store.MirrorCursor{Mark: schemas.Mark{Workspace: workspace}}
	}
	return cursor, err
}

// trusts reports whether the store's mark agrees with a cursor that was read earlier.
func (m *Mirror) trusts(ctx context.Context, cursor store.MirrorCursor) (bool, error) {
	mark, err := m.target.Mark(ctx, cursor.Workspace)
	if err == nil && mark.Stamp > cursor.Sent {
		// A batch may have been sent since.
		if later, err := m.cursor(ctx, cursor.Workspace); err == nil {
			cursor.Sent = later.Sent
		}
	}
	return agrees(mark, cursor), err
}

// read asks the store a question, and reports whether the answer holds for a
// cursor. The mark is read last, so that a copy lost during the question is noticed.
func (m *Mirror) read(ctx context.Context, cursor store.MirrorCursor, ask func(context.Context) error) bool {
	if !m.breaker.closed() {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	failure := ask(limited)
	trusted, err := m.trusts(limited, cursor)
	if err != nil {
		if ctx.Err() == nil {
			m.breaker.set(err)
		}
		return false
	}
	if !trusted {
		_ = m.config.DB.Doubt(ctx, m.key, cursor.Workspace) // The audit would find it too.
		return false
	}
	if failure != nil {
		m.config.Log.WarnContext(ctx, "a read fell back", "store", m.Name, "workspace", cursor.Workspace, "error", failure)
	}
	return failure == nil
}
