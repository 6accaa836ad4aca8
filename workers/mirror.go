package workers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"gyrus/engine/mirror"
	"gyrus/schemas"
)

const (
	mirrorWorkers = 4
	sweepInterval = 5 * time.Second
	// commitTime is how long a job waits, after those that it covers were queued, for them to commit.
	commitTime = 100 * time.Millisecond
)

// AddMirrors adds the jobs that feed Qdrant and Neo4j. A failed one is not
// retried: the periodic sweep queues another for every workspace that is behind.
func (s *Schedule) AddMirrors(mirrors []*mirror.Mirror) {
	s.queues[mirror.Queue] = river.QueueConfig{MaxWorkers: mirrorWorkers}
	// The stores are served side by side, so that a slow one does not hold up the other.
	each := func(work func(*mirror.Mirror) error) error {
		var group errgroup.Group
		for _, m := range mirrors {
			group.Go(func() error { return work(m) })
		}
		return group.Wait()
	}
	river.AddWorker(s.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[schemas.MirrorJob]) error {
		select {
		case <-time.After(mirror.GatherTime + commitTime - max(time.Since(job.CreatedAt), 0)):
		case <-ctx.Done():
		}
		return each(func(m *mirror.Mirror) error { return m.CatchUp(ctx, job.Args.Workspace) })
	}))
	river.AddWorker(s.workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[schemas.MirrorSweepJob]) error {
		return each(func(m *mirror.Mirror) error {
			due, err := m.Sweep(ctx)
			if err != nil || len(due) == 0 {
				return err
			}
			options := &river.InsertOpts{Queue: mirror.Queue, MaxAttempts: 1, Priority: 2, UniqueOpts: unlessUnfinished(jobTimeout)}
			jobs := make([]river.InsertManyParams, len(due))
			for i, workspace := range due {
				jobs[i] = river.InsertManyParams{Args: schemas.MirrorJob{Workspace: workspace}, InsertOpts: options}
			}
			_, err = river.ClientFromContext[pgx.Tx](ctx).InsertMany(ctx, jobs)
			return err
		})
	}))
	s.every(sweepInterval, schemas.MirrorSweepJob{})
}
