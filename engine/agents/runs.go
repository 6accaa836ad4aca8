package agents

import (
	"context"
	"errors"
	"slices"

	"github.com/riverqueue/river"

	"gyrus/engine"
	"gyrus/internal/auth"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	openRunsMax = 20
	runsKept    = 200
	runsShown   = 20
	taskShown   = 120
	pageBytes   = 7000
)

// held returns those of some toolsets that a caller has. A person has them all.
func held(caller schemas.Caller, toolsets []string) []string {
	return slices.DeleteFunc(append([]string{}, toolsets...), func(name string) bool { return !caller.Person && !slices.Contains(caller.Toolsets, name) })
}

// brief leaves out a run's text.
func brief(run store.Run) schemas.Run {
	run.Input, run.Output = "", ""
	return run.Run
}

// Trigger queues a run, which has those of the agent's toolsets that the caller has. It needs Write.
func (a *Agents) Trigger(ctx context.Context, caller schemas.Caller, args schemas.TriggerArgs) (schemas.Run, error) {
	agent, err := a.find(ctx, caller, args, args.AgentArgs, schemas.Write)
	if err != nil {
		return schemas.Run{}, err
	}
	if !a.HasModel() {
		return schemas.Run{}, schemas.Errorf(schemas.Unavailable, "agents need an LLM, and none is set; see GYRUS_LLM_URL")
	}
	run := store.Run{CallerID: caller.ID, UserID: caller.UserID, Run: schemas.Run{
		ID: schemas.NewID(), WorkspaceID: agent.WorkspaceID, AgentID: agent.ID, Status: schemas.RunQueued,
		StartedBy: caller.Name, Tools: held(caller, agent.Tools), Input: sensitive.Mask(args.Input), CreatedAt: a.engine.Now(),
	}}
	return brief(run), a.engine.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.HoldWorkspace(ctx, agent.WorkspaceID); err != nil {
			return err
		}
		open, err := q.OpenRuns(ctx, agent.WorkspaceID)
		if err != nil {
			return err
		}
		if open >= openRunsMax {
			return schemas.Errorf(schemas.Conflict, "a workspace may have %d runs queued or running; wait for one to end, or cancel one", openRunsMax)
		}
		queued, err := a.jobs.InsertTx(ctx, q.Tx(), schemas.AgentRunJob{RunID: run.ID}, &river.InsertOpts{Queue: schemas.AgentQueue})
		if err != nil {
			return err
		}
		run.JobID = queued.Job.ID
		return q.CreateRun(ctx, run, runsKept)
	})
}

// Runs returns a page of an agent's runs. It needs Read.
func (a *Agents) Runs(ctx context.Context, caller schemas.Caller, args schemas.ListRunsArgs) (list schemas.RunList, err error) {
	agent, err := a.find(ctx, caller, args, args.AgentArgs, schemas.Read)
	if err != nil {
		return list, err
	}
	stored, err := a.engine.DB.Runs(ctx, agent.ID, parse.ID(args.Before), runsShown+1)
	var runs []schemas.Run
	for _, run := range stored {
		listed := brief(run)
		if caller.Person {
			listed.Input = text.Shorten(run.Input, taskShown)
		}
		runs = append(runs, listed)
	}
	list.Runs, list.NextBefore = engine.CutPage(runs, runsShown, func(run schemas.Run) schemas.ID { return run.ID })
	return list, err
}

// locate checks a command's arguments, and returns a run in a workspace where the caller has a level.
func (a *Agents) locate(ctx context.Context, caller schemas.Caller, args any, id string, needed schemas.Level) (run store.Run, workspace schemas.Workspace, err error) {
	if err := validate.Struct(args); err != nil {
		return run, workspace, err
	}
	if run, err = a.engine.DB.Run(ctx, parse.ID(id)); err == nil {
		workspace, err = a.engine.Authorize(ctx, caller, run.WorkspaceID.String(), needed)
	}
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.NotFound, "run %s was not found; use an id from trigger_agent or list_agent_runs", id)
	}
	return run, workspace, err
}

// WholeRun returns a run with all its steps after a number. It needs Read, and the toolsets whose results they hold.
func (a *Agents) WholeRun(ctx context.Context, caller schemas.Caller, args schemas.ReadRunArgs) (schemas.RunDetail, error) {
	run, _, err := a.locate(ctx, caller, args, args.RunID, schemas.Read)
	if err != nil {
		return schemas.RunDetail{}, err
	}
	if len(held(caller, run.Tools)) < len(run.Tools) {
		return schemas.RunDetail{}, schemas.Errorf(schemas.Forbidden, "reading this run needs the toolsets that it had: %v", run.Tools)
	}
	steps, err := a.engine.DB.Steps(ctx, run.ID, args.After)
	return schemas.RunDetail{Run: run.Run, Steps: append([]schemas.Step{}, steps...)}, err
}

// Run is WholeRun with a page of the steps.
func (a *Agents) Run(ctx context.Context, caller schemas.Caller, args schemas.ReadRunArgs) (schemas.RunDetail, error) {
	const stepOverhead = 80
	detail, err := a.WholeRun(ctx, caller, args)
	size := 0
	for i, step := range detail.Steps {
		if size += stepOverhead + len(step.Arguments) + len(step.Text); i > 0 && size > pageBytes {
			detail.Steps, detail.NextAfter = detail.Steps[:i], step.Number-1
			break
		}
	}
	return detail, err
}

// Cancel ends a run, and interrupts its current step. One that has ended stays as it is.
// It needs Write, and Manage for another user's run.
func (a *Agents) Cancel(ctx context.Context, caller schemas.Caller, args schemas.RunArgs) (schemas.Run, error) {
	run, workspace, err := a.locate(ctx, caller, args, args.RunID, schemas.Write)
	if err != nil {
		return schemas.Run{}, err
	}
	if run.UserID != caller.UserID && auth.LevelIn(caller, workspace) != schemas.Manage {
		return schemas.Run{}, schemas.Errorf(schemas.Forbidden, "cancelling another user's run needs manage access")
	}
	if _, err := a.engine.DB.AdvanceRun(ctx, run.ID, schemas.RunCancelled, "", "", a.engine.Now()); err != nil {
		return schemas.Run{}, err
	}
	if _, err := a.jobs.JobCancel(ctx, run.JobID); err != nil && !errors.Is(err, river.ErrNotFound) {
		return schemas.Run{}, err
	}
	run, err = a.engine.DB.Run(ctx, run.ID)
	return brief(run), err
}

// WorkspaceOf returns the workspace of a run, if the caller has a level there.
func (a *Agents) WorkspaceOf(ctx context.Context, caller schemas.Caller, run string, needed schemas.Level) (schemas.Workspace, error) {
	_, workspace, err := a.locate(ctx, caller, schemas.NoArgs{}, run, needed)
	return workspace, err
}
