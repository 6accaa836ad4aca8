package mirror

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"gyrus/internal/store"
	"gyrus/schemas"
)

const (
	// Queue holds the jobs that feed the mirrors.
	Queue = "mirror"
	// GatherTime is how long one job covers a workspace's writes in a process. The job waits for them, and sends them as one batch.
	GatherTime = 250 * time.Millisecond
	// backlogNotable is the backlog from which a store that answers counts as degraded.
	backlogNotable = 1000
	// failureNotable is how long a failed update is reported. It spans several sweeps, each of which tries again.
	failureNotable = time.Minute
)

// Set is all the mirrors of an installation. A nil Set has none.
type Set struct {
	mirrors []*Mirror
	jobs    *river.Client[pgx.Tx]

	mu     sync.Mutex
	since  time.Time
	queued map[schemas.ID]bool
}

// NewSet returns the set of some mirrors.
func NewSet(db *store.DB, mirrors []*Mirror) (*Set, error) {
	jobs, err := river.NewClient(riverpgxv5.New(db.Pool), &river.Config{})
	return &Set{mirrors: mirrors, jobs: jobs, queued: map[schemas.ID]bool{}}, err
}

// QueueJob has a workspace's change reach the mirrors, by a job that is queued in its transaction.
func (s *Set) QueueJob(ctx context.Context, q store.Queries, workspace schemas.ID) error {
	if s == nil || s.covered(workspace) {
		return nil
	}
	if _, err := s.jobs.InsertTx(ctx, q.Tx(), schemas.MirrorJob{Workspace: workspace}, &river.InsertOpts{Queue: Queue, MaxAttempts: 1}); err != nil {
		return fmt.Errorf("queueing the job for Qdrant and Neo4j: %w", err)
	}
	return nil
}

func (s *Set) covered(workspace schemas.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.since) > GatherTime {
		s.since = time.Now()
		clear(s.queued)
	}
	covered := s.queued[workspace]
	s.queued[workspace] = true
	return covered
}

// Report adds each store's backlog to a map, and says what is degraded. It names no address or cause, since anybody may read it.
func (s *Set) Report(ctx context.Context, backlogs map[string]int) (degraded []string) {
	if s == nil {
		return nil
	}
	for _, m := range s.mirrors {
		backlog, _ := m.Backlog(ctx) // The engine reports a failure of Postgres.
		switch backlogs[m.key] = backlog; {
		case !m.breaker.check(ctx):
			degraded = append(degraded, fmt.Sprintf("%s does not answer, so %s. A backlog of %d changes waits for it.", m.Name, m.instead, backlog))
		case backlog > 0 && time.Since(time.Unix(0, m.failedAt.Load())) < failureNotable:
			degraded = append(degraded, fmt.Sprintf("%s answers, but updating it fails; the log has the cause. A backlog of %d changes waits for it.", m.Name, backlog))
		case backlog >= backlogNotable:
			degraded = append(degraded,
				fmt.Sprintf("%s is catching up with a backlog of %d changes. For the workspaces that are far behind, %s.", m.Name, backlog, m.instead))
		}
	}
	return degraded
}
