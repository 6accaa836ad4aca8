package workers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"gyrus/engine/upkeep"
	"gyrus/schemas"
)

const (
	upkeepInterval = 5 * time.Second
	// upkeepQueue has one worker on each replica, so that upkeep never takes more than one core's share.
	upkeepQueue = "upkeep"
	// turnMax is how long one workspace's job keeps that worker before it goes to the back of the queue.
	turnMax = 5 * time.Second
	// upkeepTimeout leaves room for a last batch that waits for a slow LLM.
	upkeepTimeout = 4 * jobTimeout
)

// AddUpkeep adds decay, extraction, consolidation and briefings. One periodic job
// finds the work, and queues a job for each workspace that has some.
func (s *Schedule) AddUpkeep(u *upkeep.Service) {
	s.queues[upkeepQueue] = river.QueueConfig{MaxWorkers: 1}
	river.AddWorker(s.workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[schemas.UpkeepJob]) error {
		due, err := u.Due(ctx)
		if err != nil {
			return err
		}
		return enqueueUpkeep(ctx, due...)
	}))
	s.every(upkeepInterval, schemas.UpkeepJob{})

	addInTurns(s, u, func(ctx context.Context, job schemas.ExtractJob, _ func() bool) (bool, error) {
		more, err := u.Extract(ctx, job.WorkspaceID)
		if more || err != nil {
			return more, err
		}
		return false, enqueueUpkeep(ctx, schemas.ConsolidateJob(job))
	})
	addInTurns(s, u, func(ctx context.Context, job schemas.ConsolidateJob, _ func() bool) (bool, error) {
		return u.Consolidate(ctx, job.WorkspaceID)
	})
	addInTurns(s, u, func(ctx context.Context, job schemas.DrawJob, _ func() bool) (bool, error) {
		return u.Draw(ctx, job)
	})
	addInTurns(s, u, func(ctx context.Context, job schemas.DecayJob, goOn func() bool) (bool, error) {
		return u.Decay(ctx, job.WorkspaceID, goOn)
	})
	addInTurns(s, u, func(ctx context.Context, job schemas.BriefingJob, _ func() bool) (bool, error) {
		return u.BriefWeek(ctx, job.WorkspaceID)
	})
}

// enqueueUpkeep queues those of the jobs that no replica has waiting or running.
// A failed one is not retried, since the periodic job finds its work again.
func enqueueUpkeep(ctx context.Context, jobs ...schemas.Job) error {
	options := &river.InsertOpts{Queue: upkeepQueue, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
	for _, job := range jobs {
		if _, err := river.ClientFromContext[pgx.Tx](ctx).Insert(ctx, job, options); err != nil {
			return err
		}
	}
	return nil
}

// step does some of a job's work, and reports whether there is more. One that does several batches calls goOn after each.
type step[Job river.JobArgs] func(ctx context.Context, job Job, goOn func() bool) (more bool, err error)

// inTurns works a job in short turns, with a rest after each batch.
type inTurns[Job river.JobArgs] struct {
	river.WorkerDefaults[Job]
	upkeep *upkeep.Service
	step   step[Job]
}

func addInTurns[Job river.JobArgs](s *Schedule, u *upkeep.Service, work step[Job]) {
	river.AddWorker(s.workers, &inTurns[Job]{upkeep: u, step: work})
}

func (*inTurns[Job]) Timeout(*river.Job[Job]) time.Duration { return upkeepTimeout }

func (w *inTurns[Job]) Work(ctx context.Context, job *river.Job[Job]) error {
	began := time.Now()
	rested := began
	goOn := func() bool {
		select {
		case <-time.After(w.upkeep.Rest(time.Since(rested))):
		case <-ctx.Done():
		}
		rested = time.Now()
		return rested.Sub(began) < turnMax
	}
	for {
		more, err := w.step(ctx, job.Args, goOn)
		switch {
		case schemas.CodeOf(err) == schemas.NotFound: // The workspace was deleted.
			return nil
		case err != nil || !more:
			return err
		case !goOn():
			return river.JobSnooze(0)
		}
	}
}
