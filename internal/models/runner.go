package models

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"gyrus/internal/models/kernel"
)

// batchTokens is about the size of a batch. Small batches keep scratch
// memory small and let other work in between; the kernels gain little beyond it.
const batchTokens = 128

// coresMax bounds the scratch memory on large machines.
const coresMax = 16

var errClosed = fmt.Errorf("closed: %w", ErrUnavailable)

// A lane runs a fixed number of batches at once, first come first served.
type lane chan struct{}

// quietAfter is how long after a caller's last batch the background takes every core again.
const quietAfter = 2 * time.Second

type backgroundKey struct{}

// InBackground marks a context's calls as work that nobody waits for. While
// other calls are made, it leaves a core to them, and they never queue behind it.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// runner shares the processor among callers. Each batch has one core, so
// that memory is bounded by the number of cores and not by that of callers.
type runner struct {
	// Queries have a lane of their own, so that they do not wait for bulk work.
	general, queries, background lane
	// A batch of a streamed model needs much memory, so only about half the cores run one, and the others help them.
	streamed lane
	// lastCall is when a batch outside the background last began, in Unix nanoseconds.
	lastCall atomic.Int64

	mu     sync.RWMutex // held for reading while a batch runs
	closed bool
}

// cores returns how many batches a lane runs at once. Its first call gives Go's
// scheduler a thread more than that. With every thread in a batch, the scheduler
// would look at the network only every 10 ms, and each of a search's round
// trips to the database would take that long.
var cores = sync.OnceValue(func() int {
	n := min(runtime.GOMAXPROCS(0), runtime.NumCPU(), coresMax)
	if n == runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(n + 1)
	}
	return n
})

func newRunner() *runner {
	return &runner{general: make(lane, cores()), queries: make(lane, cores()), background: make(lane, cores()), streamed: make(lane, min(cores(), cores()/2+1))}
}

// run fills in the outputs of every sequence.
func (r *runner) run(ctx context.Context, lane lane, enc *encoder, groups [][]sequence) error {
	if ctx.Value(backgroundKey{}) != nil {
		lane = r.background
	}
	batches := planBatches(groups, cap(lane))
	if len(batches) == 1 {
		return r.runBatch(ctx, lane, enc, batches[0])
	}
	var next atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for worker := range min(len(batches), cap(lane)) {
		yields := lane == r.background && worker > 0 && worker == cap(lane)-1
		workers.Go(func() error {
			for !yields || time.Since(time.Unix(0, r.lastCall.Load())) > quietAfter {
				i := next.Add(1)
				if i > int64(len(batches)) {
					break
				}
				if err := r.runBatch(ctx, lane, enc, batches[i-1]); err != nil {
					return err
				}
				runtime.Gosched()
			}
			return nil
		})
	}
	return workers.Wait()
}

func (r *runner) runBatch(ctx context.Context, lane lane, enc *encoder, batch []*sequence) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	case <-ctx.Done():
		return ctx.Err()
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.closed {
		return errClosed
	}
	taken := int32(1)
	if lane == r.background {
		taken = int32(cores()) // No helper may take the core that it leaves free.
	} else {
		r.lastCall.Store(time.Now().UnixNano())
	}
	coresTaken.Add(taken)
	defer coresTaken.Add(-taken)
	return enc.forward(batch)
}

// planBatches deals the sequences into batches, so that each worker gets an equal share.
func planBatches(groups [][]sequence, workers int) [][]*sequence {
	var all []*sequence
	tokens := 0
	for _, group := range groups {
		for i := range group {
			all = append(all, &group[i])
			tokens += len(group[i].ids)
		}
	}
	slices.SortStableFunc(all, func(a, b *sequence) int { return cmp.Compare(len(b.ids), len(a.ids)) })
	batches := make([][]*sequence, min(len(all), kernel.RoundUp(tokens, workers*batchTokens)/batchTokens))
	for i, seq := range all {
		// Every other round goes backwards, so that the batch with the longest of one round gets the shortest of the next.
		round, at := i/len(batches), i%len(batches)
		if round%2 == 1 {
			at = len(batches) - 1 - at
		}
		batches[at] = append(batches[at], seq)
	}
	return batches
}

// close waits for running batches, refuses later ones, and calls free, once.
func (r *runner) close(free func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	r.closed = true
	free()
}
