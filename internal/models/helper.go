package models

import (
	"sync"
	"sync/atomic"
	"time"
)

// A batch that finds a core idle starts a helper there, which takes half of each
// step. A step lasts some tens of microseconds, about as long as it takes to
// wake a thread, so the two wait for each other by spinning.
const (
	halves = 2
	// spinMax is how long either spins. Then the helper leaves, or the batch sleeps until the helper has finished its half.
	spinMax = 100 * time.Microsecond
	// A helper that keeps a batch waiting for lateMax shares its core with another program.
	// None is then started for pauseFactor times the wait, which bounds the share of time that helpers can lose.
	lateMax, pauseFactor = 500 * time.Microsecond, 20
)

// coresTaken counts the running batches and helpers of the process.
var coresTaken atomic.Int32

// crowded is set while helpers would only cost time.
var crowded atomic.Bool

func noteLateness(late time.Duration) {
	if late > lateMax && crowded.CompareAndSwap(false, true) {
		time.AfterFunc(min(pauseFactor*late, time.Second), func() { crowded.Store(false) })
	}
}

// takeIdleCore reports whether there was one.
func takeIdleCore() bool {
	taken := coresTaken.Load()
	return !crowded.Load() && int(taken) < cores() && coresTaken.CompareAndSwap(taken, taken+1)
}

// step is work whose halves can run at the same time. Each gets the scratch memory of whoever runs it.
type step struct {
	run               func(w *workspace, half int)
	started, finished atomic.Int32
}

// take runs the halves that nobody has started, and reports whether there were any.
func (s *step) take(w *workspace) (took bool) {
	for s.started.Load() < halves {
		if half := s.started.Add(1) - 1; half < halves {
			s.run(w, int(half))
			s.finished.Add(1)
			took = true
		}
	}
	return took
}

// sharing is what a batch and its helper have in common.
type sharing struct {
	current atomic.Pointer[step]
	helped  atomic.Bool
}

// share runs both halves of a step. It does not wait for a helper to arrive.
func (w *workspace) share(run func(w *workspace, half int)) {
	s, began := &step{run: run}, time.Now()
	w.current.Store(s)
	if !w.helped.Load() && takeIdleCore() {
		w.helped.Store(true)
		go w.help()
	}
	s.take(w)
	ownEnd := time.Now()
	for s.finished.Load() < halves {
		if time.Since(ownEnd) > spinMax {
			time.Sleep(spinMax)
		}
	}
	noteLateness(time.Since(ownEnd) - ownEnd.Sub(began))
	w.current.Store(nil)
}

// help takes halves until no more come, or another batch needs the core.
func (s *sharing) help() {
	scratch := helperSpaces.Get().(*workspace)
	for last := time.Now(); time.Since(last) < spinMax && int(coresTaken.Load()) <= cores(); {
		if step := s.current.Load(); step != nil && step.take(scratch) {
			last = time.Now()
		}
	}
	helperSpaces.Put(scratch)
	coresTaken.Add(-1)
	s.helped.Store(false)
}

// helperSpaces stay small, since a helper needs scratch memory only for attention.
var helperSpaces = sync.Pool{New: func() any { return new(workspace) }}
