package engine

import (
	"context"
	"fmt"
	"time"

	"gyrus/internal/models"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// activationConfidence is what an agent's draft needs to be active without approval.
const activationConfidence = 0.75

// Draft passes one learning through the gate. It needs Write.
func (e *Engine) Draft(ctx context.Context, caller schemas.Caller, args schemas.DraftArgs) (schemas.WriteResult, error) {
	results, err := e.learn(ctx, caller, args, args.WorkspaceID, []schemas.Learning{args.Learning}, noPrefix)
	if err != nil {
		return schemas.WriteResult{}, err
	}
	return results[0], nil
}

// Reflect passes learnings through the gate in order, and stores all of them or none. It needs Write.
func (e *Engine) Reflect(ctx context.Context, caller schemas.Caller, args schemas.ReflectArgs) (batch schemas.ReflectResult, err error) {
	batch.Results, err = e.learn(ctx, caller, args, args.WorkspaceID, args.Learnings, itemPrefix)
	fitBatch(&batch)
	return batch, err
}

func (e *Engine) learn(
	ctx context.Context, caller schemas.Caller, args any, idOrName string, learnings []schemas.Learning, prefix func(int) string,
) ([]schemas.WriteResult, error) {
	workspace, err := e.Open(ctx, caller, args, idOrName, schemas.Write)
	if err != nil {
		return nil, err
	}
	if learnings, err = e.citeSessions(ctx, workspace, learnings); err != nil {
		return nil, err
	}
	return e.write(ctx, workspace, ActorOf(caller, workspace), Batch{Learnings: learnings}, prefix)
}

// Batch is some learnings that pass the gate together.
type Batch struct {
	Learnings []schemas.Learning
	// Imported is set for the lines of a file. Each is stored whole, and neither replaces nor questions another imported line.
	Imported bool
	// BeforeSave, if set, runs in the transaction that stores the batch. If it fails, nothing is stored.
	BeforeSave func(*Change) error
}

// Submit is Reflect for an actor that is already authorized, such as a worker or an import.
func (e *Engine) Submit(ctx context.Context, workspace schemas.Workspace, actor Actor, batch Batch) ([]schemas.WriteResult, error) {
	if err := validate.Struct(schemas.ReflectArgs{WorkspaceID: workspace.ID.String(), Learnings: batch.Learnings}); err != nil {
		return nil, err
	}
	return e.write(ctx, workspace, actor, batch, itemPrefix)
}

// An error names a learning's field after one of these prefixes.
func noPrefix(int) string     { return "" }
func itemPrefix(i int) string { return fmt.Sprintf("learnings[%d].", i) }

func (e *Engine) write(ctx context.Context, workspace schemas.Workspace, actor Actor, batch Batch, prefix func(int) string) ([]schemas.WriteResult, error) {
	drafts, claims, now := make([]draft, len(batch.Learnings)), 0, e.Now()
	lines := map[schemas.ID]bool{}
	for i := range drafts {
		// Each draft is a moment later than the one before, so that their order is their history.
		drafts[i] = newDraft(workspace, actor, &batch.Learnings[i], now.Add(time.Duration(i)*time.Microsecond))
		if batch.Imported {
			lines[drafts[i].ID] = true
			drafts[i].imported, drafts[i].whole, drafts[i].keep = true, true, lines
		}
		if err := drafts[i].check(prefix(i)); err != nil {
			return nil, err
		}
		if claims += len(drafts[i].Claims); claims > schemas.MaxBatchClaims {
			return nil, schemas.Errorf(schemas.Invalid, "learnings must have at most %d statements in all; send those from %sbody on in another call",
				schemas.MaxBatchClaims, prefix(i))
		}
	}
	p := e.newPlan()
	if p.beforeSave = batch.BeforeSave; batch.Imported {
		ctx, p.vectors.budget = models.InBackground(ctx), unlimited
	} else {
		p.limitModelWork(drafts)
	}
	var results []schemas.WriteResult
	err := p.run(ctx, workspace, actor, func(w *writer) (err error) {
		for i := range drafts {
			if err := w.checkReferences(ctx, drafts[i], prefix(i)); err != nil {
				return err
			}
		}
		results, err = w.makeAllCurrent(ctx, drafts)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
