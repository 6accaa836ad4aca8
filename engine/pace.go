package engine

import (
	"context"
	"fmt"
	"time"

	"gyrus/schemas"
)

const (
	// A workspace is in use if an agent wrote to it within inUseFor before an import began, or since.
	inUseFor = 5 * time.Minute
	// There, one transaction of the import stores about stepBytes, and each item counts for at least itemBytes.
	stepBytes, itemBytes = 16 << 10, 1 << 10
	// After it, the import rests for three times as long as it took, up to restMax.
	restMax = 250 * time.Millisecond
)

// Pace keeps one import from holding up the agents that use its workspace, in whichever process they are served.
type Pace struct {
	began time.Time
	inUse bool
}

// InSteps passes some items to store: all at once, or a few at a time with rests if the workspace is in use.
func InSteps[T any](ctx context.Context, e *Engine, pace *Pace, workspace schemas.ID, items []T, size func(T) int, store func([]T) error) (err error) {
	// Later looks leave out the time before, or an import of recent history would find its own.
	since := pace.began
	if since.IsZero() {
		pace.began = e.Now()
		since = pace.began.Add(-inUseFor)
	}
	if !pace.inUse {
		if pace.inUse, err = e.DB.AgentWroteAfter(ctx, workspace, since); err != nil {
			return fmt.Errorf("finding whether the workspace is in use: %w", err)
		}
	}
	if !pace.inUse {
		return store(items)
	}
	for len(items) > 0 {
		count, began := 0, time.Now()
		for bytes := 0; count < len(items) && bytes < stepBytes; count++ {
			bytes += max(size(items[count]), itemBytes)
		}
		if err := store(items[:count:count]); err != nil {
			return err
		}
		select {
		case <-time.After(min(3*time.Since(began), restMax)):
			items = items[count:]
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
