package retrieval

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Local is the in-process Index. It loads a workspace from the Feed on first
// use, and catches up whenever it is asked about a later stamp.
type Local struct {
	feed   Feed
	budget int64

	mu     sync.Mutex
	loaded map[schemas.ID]*follower
	uses   int64
}

// follower keeps one workspace's table up with the feed.
type follower struct {
	model   string
	lastUse int64 // guarded by Local.mu

	// updating allows one reader of the feed. It takes mu only for short
	// spells, so searches go on during a long catch-up.
	updating *semaphore.Weighted
	stamp    atomic.Int64 // -1 until loaded
	bytes    atomic.Int64
	offered  atomic.Pointer[offer]

	mu    sync.RWMutex
	table *table
}

// NewLocal returns an index that drops the least recently used workspaces
// once they take more than budgetBytes. The one in use is kept whatever its size.
func NewLocal(feed Feed, budgetBytes int64) *Local {
	return &Local{feed: feed, budget: budgetBytes, loaded: map[schemas.ID]*follower{}}
}

// Drop implements Index.
func (l *Local) Drop(workspace schemas.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.loaded, workspace)
}

// offer is all that one stamp changed. It is a Feed for whoever has reached the stamp before.
type offer struct {
	stamp    int64
	memories []*schemas.Memory
}

func (o *offer) Changes(_ context.Context, _ schemas.ID, _ int64, apply func(*schemas.Memory)) (int64, error) {
	for _, m := range o.memories {
		apply(m)
	}
	return o.stamp, nil
}

// Offer gives the index all the memories that a committed change stamped, so that it need not read them back.
// They must not be changed afterwards. The index adds them when it is next asked, if they are all that it lacks.
func (l *Local) Offer(workspace schemas.ID, stamp int64, memories []*schemas.Memory) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if f := l.loaded[workspace]; f != nil {
		f.offered.Store(&offer{stamp, memories})
	}
}

// Size returns the number of loaded workspaces and an estimate of their bytes.
func (l *Local) Size() (workspaces int, bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.loaded), l.bytes()
}

func (l *Local) bytes() (total int64) {
	for _, f := range l.loaded {
		total += f.bytes.Load()
	}
	return total
}

// open returns a workspace's follower once it has reached the scope's stamp.
func (l *Local) open(ctx context.Context, scope Scope) (*follower, error) {
	l.mu.Lock()
	f := l.loaded[scope.Workspace]
	if f == nil || f.model != scope.Model && scope.Model != "" {
		f = &follower{model: scope.Model, updating: semaphore.NewWeighted(1), table: newTable()}
		f.stamp.Store(-1)
		l.loaded[scope.Workspace] = f
	}
	l.uses++
	f.lastUse = l.uses
	l.mu.Unlock()

	if f.stamp.Load() >= scope.Stamp {
		return f, nil
	}
	before := f.bytes.Load()
	if err := f.catchUp(ctx, l.feed, scope); err != nil {
		return nil, fmt.Errorf("updating the search index: %w", err)
	}
	if f.bytes.Load() > before {
		l.evict(f)
	}
	return f, nil
}

func (l *Local) evict(keep *follower) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for total := l.bytes(); total > l.budget; {
		var oldest *follower
		var workspace schemas.ID
		for id, f := range l.loaded {
			if f != keep && f.bytes.Load() > 0 && (oldest == nil || f.lastUse < oldest.lastUse) {
				oldest, workspace = f, id
			}
		}
		if oldest == nil {
			return
		}
		total -= oldest.bytes.Load()
		delete(l.loaded, workspace)
	}
}

func (f *follower) catchUp(ctx context.Context, feed Feed, scope Scope) error {
	if err := f.updating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.updating.Release(1)
	after := f.stamp.Load()
	if after >= scope.Stamp {
		return nil
	}
	if after < 0 {
		// A first load outlives an impatient caller, or a large workspace might never load.
		ctx = context.WithoutCancel(ctx)
	}
	latest := feed
	if o := f.offered.Swap(nil); o != nil && o.stamp == after+1 && o.stamp == scope.Stamp {
		latest = o
	}
	stamp, err := f.follow(ctx, latest, scope.Workspace, max(after, 0), f.table)
	if err == nil && f.table.sparse() {
		compact := newTable()
		if stamp, err = f.follow(ctx, feed, scope.Workspace, 0, compact); err == nil {
			f.mu.Lock()
			f.table = compact
			f.mu.Unlock()
		}
	}
	if err != nil {
		return err
	}
	f.bytes.Store(f.table.bytes())
	f.stamp.Store(stamp)
	return nil
}

// follow applies the changes after a stamp to a table. Applying one twice does no harm.
func (f *follower) follow(ctx context.Context, feed Feed, workspace schemas.ID, after int64, t *table) (int64, error) {
	const batchSize, batchBytes, batchesAtOnce = 128, 256 << 10, 4
	// Batches are derived at the same time, while the next is read, and put into the table in order.
	add := func(memories []*schemas.Memory, turn <-chan struct{}) {
		var analyzer text.Analyzer
		docs := make([]Document, len(memories))
		for i, m := range memories {
			docs[i] = Derive(&analyzer, m, f.model)
		}
		<-turn
		for i, m := range memories {
			f.mu.Lock()
			t.put(m.ID, docs[i])
			f.mu.Unlock()
		}
	}
	running, previous := make(chan struct{}, batchesAtOnce), make(chan struct{})
	close(previous)
	var batch []*schemas.Memory
	size := 0
	stamp, err := feed.Changes(ctx, workspace, after, func(m *schemas.Memory) {
		if batch, size = append(batch, m), size+len(m.Body); len(batch) == batchSize || size >= batchBytes {
			full, turn, done := batch, previous, make(chan struct{})
			batch, size, previous = nil, 0, done
			running <- struct{}{}
			go func() {
				add(full, turn)
				close(done)
				<-running
			}()
		}
	})
	add(batch, previous)
	return stamp, err
}
