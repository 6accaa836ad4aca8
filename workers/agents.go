package workers

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"gyrus/engine/agents"
	"gyrus/schemas"
)

const runsAtOnce = 8

// AddAgents works on agents' runs, in a queue of their own.
func (s *Schedule) AddAgents(a *agents.Agents) {
	s.queues[schemas.AgentQueue] = river.QueueConfig{MaxWorkers: runsAtOnce}
	river.AddWorker(s.workers, &runWorker{agents: a})
}

type runWorker struct {
	river.WorkerDefaults[schemas.AgentRunJob]
	agents *agents.Agents
}

// Timeout leaves room for a slow reply of the LLM at the end of a turn.
func (*runWorker) Timeout(*river.Job[schemas.AgentRunJob]) time.Duration { return 4 * jobTimeout }

func (*runWorker) NextRetry(job *river.Job[schemas.AgentRunJob]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * time.Second)
}

// Work takes steps for a while, and then gives other runs a turn.
func (w *runWorker) Work(ctx context.Context, job *river.Job[schemas.AgentRunJob]) error {
	more := true
	err := drain(ctx, func(ctx context.Context) (_ bool, err error) {
		more, err = w.agents.Step(ctx, job.Args.RunID, job.Attempt)
		return more, err
	})
	if err == nil && more {
		return river.JobSnooze(0)
	}
	return err
}
