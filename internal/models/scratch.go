package models

import (
	"sync"
	"time"
)

// scratchKeptFor is how long scratch memory outlasts its last use.
const scratchKeptFor = time.Minute

// scratchPool lends large buffers. Unlike a sync.Pool it never holds more than were
// in use at once, and a garbage collection does not empty it. The zero value is ready.
type scratchPool[T any] struct {
	mu      sync.Mutex
	free    []*T
	release *time.Timer
}

func (p *scratchPool[T]) get() *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		return new(T)
	}
	last := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return last
}

func (p *scratchPool[T]) put(buffer *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free = append(p.free, buffer); p.release == nil {
		p.release = time.AfterFunc(scratchKeptFor, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.free = nil
		})
	}
	p.release.Reset(scratchKeptFor)
}
