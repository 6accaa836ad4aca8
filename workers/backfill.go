package workers

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"gyrus/engine"
	"gyrus/schemas"
)

const (
	backfillInterval = 5 * time.Second
	// backfillTimeout leaves room for a last batch that embeds the longest File, or judges the longest Fact.
	backfillTimeout = 30 * time.Minute
)

func (s *Schedule) addBackfill() {
	river.AddWorker(s.workers, &backfillWorker{engine: s.engine})
	s.every(backfillInterval, schemas.BackfillJob{})
}

type backfillWorker struct {
	river.WorkerDefaults[schemas.BackfillJob]
	engine *engine.Engine
}

func (*backfillWorker) Timeout(*river.Job[schemas.BackfillJob]) time.Duration { return backfillTimeout }

func (w *backfillWorker) Work(ctx context.Context, _ *river.Job[schemas.BackfillJob]) error {
	return drain(ctx, w.engine.Backfill)
}
