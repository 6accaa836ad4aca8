package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gyrus/engine/change"
	"gyrus/engine/files"
	"gyrus/gate"
	"gyrus/internal/store"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// Change is one command's work on one workspace, and Actor who does it.
type (
	Change = change.Change
	Actor  = change.Actor
)

// plansMax is how often a command is planned. If other writers overtake even the
// last plan, it is stored with what is known by then, and the rest is judged late.
const plansMax = 10

// errPlanAgain lets go of the lock, because the command needs a model or the index.
var errPlanAgain = errors.New("the workspace has changed in a way that bears on the plan")

// plan holds what a command has learnt from Postgres, the index and the models, so that nothing is asked twice.
type plan struct {
	engine *Engine
	rows   change.Rows
	// recent are the memories that others stamped after the index was first asked.
	recent    []schemas.ID
	vectors   *embedder
	nearest   map[claimQuery][]schemas.ClaimRef
	judgments map[gate.Pair]gate.Judgment
	// roles has what each claim's text says of a name, or nil if it lacks the name.
	roles    map[[2]string]*retrieval.Role
	comparer gate.Comparer
	overlaps gate.Overlaps
	baseline float32
	// exactOnly is set once the judge will not be asked. degraded then says why, as it does after an answer from part of the index.
	exactOnly bool
	degraded  string
	// beforeSave, if set, runs in the transaction.
	beforeSave func(*Change) error
}

func (e *Engine) newPlan() *plan {
	return &plan{
		engine: e, rows: change.Rows{}, vectors: e.newEmbedder(embeddedAtOnce),
		nearest: map[claimQuery][]schemas.ClaimRef{}, judgments: map[gate.Pair]gate.Judgment{}, roles: map[[2]string]*retrieval.Role{},
	}
}

// writer is one run of a command.
type writer struct {
	*Change
	*plan
	// locked is set under the workspace's lock, where neither a model nor the index is asked.
	locked, lastTry bool
}

// run plans a command, and then applies the plan.
//
// To plan, the command runs with no lock and no transaction. It asks the index and the models, and
// leaves a Change. If nothing is stamped meanwhile, that Change is saved. Otherwise the command runs
// again under the lock, on the answers that it has; if those are not enough, it lets go and plans again.
// So a command must do nothing but fill its Change and set its results.
func (p *plan) run(ctx context.Context, workspace schemas.Workspace, actor Actor, command func(*writer) error) error {
	e := p.engine
	for try := 1; ; try++ {
		w := &writer{plan: p, Change: change.New(workspace, actor, e.Now(), e.DB.Queries, p.rows)}
		if err := command(w); err != nil {
			return err
		}
		p.vectors.embedMemories(ctx, w.Changed())

		err := e.apply(ctx, workspace, p.vectors, func(q store.Queries, stamp int64) (*Change, error) {
			if stamp != workspace.Stamp+1 {
				if _, err := p.catchUp(ctx, q, workspace); err != nil {
					return nil, err
				}
				workspace.Stamp = stamp - 1
				w = &writer{plan: p, Change: change.New(workspace, actor, e.Now(), q, p.rows), locked: true, lastTry: try == plansMax}
				if err := command(w); err != nil {
					return nil, err
				}
			}
			if w.DB = q; p.beforeSave != nil {
				return w.Change, p.beforeSave(w.Change)
			}
			return w.Change, nil
		})
		if err == nil && p.beforeSave == nil {
			e.offerToIndex(w.Change, workspace.Stamp+1)
		}
		if !errors.Is(err, errPlanAgain) {
			return err
		}
		if try == 1 {
			done, err := e.overtaken.wait(ctx, workspace.ID)
			if err != nil {
				return err
			}
			defer done()
		}
		if workspace.Stamp, err = p.catchUp(ctx, e.DB.Queries, workspace); err != nil {
			return err
		}
	}
}

// offerToIndex spares the in-process index reading back a change that was just stored, and alone has its stamp.
func (e *Engine) offerToIndex(c *Change, stamp int64) {
	if local, ok := e.Index.(*retrieval.Local); ok && len(c.Forgotten()) == 0 {
		memories := c.Changed()
		for i, m := range memories {
			memories[i] = m.Clone()
		}
		local.Offer(c.Workspace.ID, stamp, memories)
	}
}

// catchUp reads what others have stamped since a workspace was read, and returns the stamp that it has reached.
func (p *plan) catchUp(ctx context.Context, q store.Queries, workspace schemas.Workspace) (int64, error) {
	stamp, err := q.Changes(ctx, workspace.ID, workspace.Stamp, func(m *schemas.Memory) {
		if p.rows[m.ID] = m; m.Forgotten {
			p.rows[m.ID] = nil
		}
		p.recent = append(p.recent, m.ID)
	})
	if err != nil {
		return 0, fmt.Errorf("reading what changed during planning: %w", err)
	}
	return stamp, nil
}

// Update runs fn under the workspace's lock and stores what it changed, or nothing if it fails.
// The caller has authorized the actor. It is for changes that make no claim current, and so need no plan.
func (e *Engine) Update(ctx context.Context, workspace schemas.Workspace, actor Actor, fn func(*Change) error) error {
	return e.UpdateEmbedding(ctx, workspace, actor, embeddedForUpdate, fn)
}

// UpdateEmbedding is Update for a change that embeds at most budget bytes of its text, and leaves the rest to the backfill job.
func (e *Engine) UpdateEmbedding(ctx context.Context, workspace schemas.Workspace, actor Actor, budget int, fn func(*Change) error) error {
	return e.apply(ctx, workspace, e.newEmbedder(budget), func(q store.Queries, _ int64) (*Change, error) {
		c := change.New(workspace, actor, e.Now(), q, change.Rows{})
		return c, fn(c)
	})
}

// apply takes the workspace's lock, gets a change from build, and stores it with all that follows from it.
// Vectors that it still lacks are made once the lock is gone.
func (e *Engine) apply(ctx context.Context, workspace schemas.Workspace, vectors *embedder, build func(store.Queries, int64) (*Change, error)) error {
	var c *Change
	var unembedded []lack
	err := e.withLock(ctx, workspace.ID, func(q store.Queries, stamp int64) (err error) {
		if c, err = build(q, stamp); err != nil {
			return err
		}
		c.EndDecision()
		if err := files.Follow(ctx, c); err != nil {
			return err
		}
		if err := c.DropStaleEntities(ctx); err != nil {
			return err
		}
		unembedded = vectors.attach(c.Changed())
		return c.Save(ctx, stamp)
	})
	if err != nil {
		return err
	}
	for _, decision := range c.Decisions() {
		if decision.Draft != nil && e.Metrics != nil {
			e.Metrics.Verdict(decision.Action)
		}
	}
	if err := e.saveVectors(ctx, workspace.ID, vectors, vectors.embedLacking(ctx, unembedded)); err != nil {
		// The change itself is stored, and the backfill job will find what it lacks.
		e.Log.WarnContext(ctx, "saving vectors failed", "error", err)
	}
	return nil
}

// withLock runs fn in a transaction that holds a workspace's lock and has the next stamp.
func (e *Engine) withLock(ctx context.Context, workspace schemas.ID, fn func(q store.Queries, stamp int64) error) error {
	leave, err := e.writers.enter(ctx, workspace)
	if err != nil {
		return err
	}
	defer leave()
	return e.DB.InTx(ctx, func(q store.Queries) error {
		stamp, err := q.LockWorkspace(ctx, workspace)
		if err != nil {
			return fmt.Errorf("locking the workspace: %w", err)
		}
		if err := fn(q, stamp); err != nil {
			return err
		}
		return e.Mirrors.QueueJob(ctx, q, workspace)
	})
}

// queues let this process's commands through one at a time for each workspace, in order of arrival.
type queues struct{ turns sync.Map }

func (q *queues) enter(ctx context.Context, workspace schemas.ID) (leave func(), _ error) {
	queue, _ := q.turns.LoadOrStore(workspace, make(chan struct{}, 1))
	turn := queue.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// headStart is the longest that an overtaken writer plans again before the next one starts to.
const headStart = time.Second

// staggered spaces out the writers that must plan again, or they would keep overtaking each other.
// It is no lock: a writer whose model is slow goes on beside the next.
type staggered struct{ queue queues }

// wait returns once each earlier writer is done or has had its head start.
func (s *staggered) wait(ctx context.Context, workspace schemas.ID) (done func(), _ error) {
	leave, err := s.queue.enter(ctx, workspace)
	if err != nil {
		return nil, err
	}
	done = sync.OnceFunc(leave)
	time.AfterFunc(headStart, done)
	return done, nil
}
