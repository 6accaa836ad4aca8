// Package workers runs Gyrus's background jobs on River. Each worker only calls the engine.
package workers

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"gyrus/engine"
)

// Client queues jobs and, once started, works them.
type Client = river.Client[pgx.Tx]

// Schedule gathers the workers, their queues and their periodic jobs.
type Schedule struct {
	engine   *engine.Engine
	workers  *river.Workers
	queues   map[string]river.QueueConfig
	periodic []*river.PeriodicJob
}

// NewSchedule returns a schedule with the backfill job.
func NewSchedule(e *engine.Engine) *Schedule {
	s := &Schedule{
		engine: e, workers: river.NewWorkers(),
		queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2}},
	}
	s.addBackfill()
	return s
}

// every queues a job at start and then at an interval, unless one like it is
// waiting or running. River's leader does this, so replicas do not repeat it.
// A failed run is not retried: the next one takes up its work.
func (s *Schedule) every(interval time.Duration, job river.JobArgs) {
	options := &river.InsertOpts{MaxAttempts: 1, UniqueOpts: unlessUnfinished(max(interval, jobTimeout))}
	s.periodic = append(s.periodic, river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return job, options }, &river.PeriodicJobOpts{RunOnStart: true}))
}

// unlessUnfinished drops a job if one like it, queued in the same stretch of time, is waiting or running.
func unlessUnfinished(stretch time.Duration) river.UniqueOpts {
	return river.UniqueOpts{ByArgs: true, ByPeriod: stretch, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}
}

// jobTimeout bounds one run of a job. Uniqueness is per stretch of that length,
// so a job that a crash left as running holds up its successors no longer.
const jobTimeout = time.Minute

// drain calls a batch function until it has no more to do. Near the job's
// deadline it stops, and leaves the rest to the next run.
func drain(ctx context.Context, batch func(context.Context) (more bool, err error)) error {
	for stop := time.Now().Add(jobTimeout * 3 / 4); time.Now().Before(stop); {
		if more, err := batch(ctx); err != nil || !more {
			return err
		}
	}
	return nil
}

// Client returns a client for the schedule, not yet started.
func (s *Schedule) Client() (*Client, error) {
	return river.NewClient(riverpgxv5.New(s.engine.DB.Pool), &river.Config{
		Workers: s.workers, Queues: s.queues, PeriodicJobs: s.periodic,
		PollOnly:                    s.engine.DB.Proxied,
		JobTimeout:                  jobTimeout,
		RescueStuckJobsAfter:        5 * jobTimeout,
		CompletedJobRetentionPeriod: 10 * time.Minute,
		DiscardedJobRetentionPeriod: 24 * time.Hour,
		ErrorHandler:                failureLog{s.engine.Log},
		Logger:                      slog.New(warningsOnly{s.engine.Log.Handler()}),
	})
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

type failureLog struct{ log *slog.Logger }

func (f failureLog) HandleError(ctx context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	if !errors.Is(ctx.Err(), context.Canceled) { // The server is not stopping. The job may have run out of time.
		f.log.WarnContext(ctx, "a job failed", "kind", job.Kind, "error", err)
	}
	return nil
}

func (f failureLog) HandlePanic(ctx context.Context, job *rivertype.JobRow, value any, trace string) *river.ErrorHandlerResult {
	f.log.ErrorContext(ctx, "a job panicked", "kind", job.Kind, "panic", value, "trace", trace)
	return nil
}
