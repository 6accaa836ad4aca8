package engine

import (
	"context"
	"fmt"

	"gyrus/engine/change"
	"gyrus/internal/lifecycle"
	"gyrus/internal/parse"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	// helpfulGain is the share of its remaining doubt that a helpful memory loses.
	helpfulGain      = 0.1
	unusedStrength   = 0.95
	misleadingFactor = 0.85
)

// RecordOutcome applies what a task showed about the memories of one workspace:
// the named one, or else the first item's. A project's may be mixed with personal ones. It needs Write.
func (e *Engine) RecordOutcome(ctx context.Context, caller schemas.Caller, args schemas.OutcomeArgs) (schemas.OutcomeResult, error) {
	var result schemas.OutcomeResult
	if err := validate.Struct(args); err != nil {
		return result, err
	}
	var workspace schemas.Workspace
	var err error
	if args.WorkspaceID == "" {
		workspace, err = e.Locate(ctx, caller, parse.ID(args.Items[0].MemoryID), schemas.Write)
	} else {
		workspace, err = e.Authorize(ctx, caller, args.WorkspaceID, schemas.Write)
	}
	if err != nil {
		return result, err
	}
	if workspace.IsProject || workspace.PersonalOf == caller.UserID {
		return e.recordWithPersonal(ctx, caller, workspace, args)
	}
	return e.recordOutcomeIn(ctx, caller, workspace, args)
}

func (e *Engine) recordOutcomeIn(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, args schemas.OutcomeArgs) (result schemas.OutcomeResult, err error) {
	ids := make([]schemas.ID, len(args.Items))
	for i, item := range args.Items {
		ids[i] = parse.ID(item.MemoryID)
	}
	err = e.newPlan().run(ctx, workspace, ActorOf(caller, workspace), func(w *writer) error {
		if err := w.Load(ctx, ids...); err != nil {
			return err
		}
		result.Results = nil
		counted := map[schemas.ClaimRef]bool{}
		for i, item := range args.Items {
			ref := schemas.ClaimRef{MemoryID: ids[i]}
			if item.ClaimID != "" && item.Assessment == "outdated" {
				ref = parse.ClaimID(item.ClaimID)
			}
			if w.Peek(ids[i]) == nil {
				return schemas.Errorf(schemas.NotFound, "items[%d].memory_id was not found in workspace %q", i, workspace.Name)
			}
			if ref.MemoryID != ids[i] || ref.ClaimID != 0 && w.Claim(ref) == nil {
				return schemas.Errorf(schemas.NotFound, "items[%d].claim_id is not a claim of that memory; get_memory lists its claims", i)
			}
			assessed := schemas.Assessed{MemoryID: ids[i], Assessment: item.Assessment, Change: "None: an earlier item assessed it."}
			if !counted[ref] {
				var err error
				if assessed.Change, err = w.assess(ctx, ref, item.Assessment, args.Outcome); err != nil {
					return err
				}
			}
			counted[ref], assessed.DecisionID = true, w.EndDecision()
			m := w.Peek(ids[i])
			assessed.Status, assessed.Confidence, assessed.Strength = m.Status, lifecycle.Confidence(m), change.Fraction(lifecycle.Strength(m, w.Now))
			result.Results = append(result.Results, assessed)
		}
		return nil
	})
	return result, err
}

// assess applies one assessment of a memory or a claim, and says what it changed.
func (w *writer) assess(ctx context.Context, ref schemas.ClaimRef, assessment, outcome string) (string, error) {
	const protected = "None: expiring what is pinned, or what a person stands behind, needs manage access. Draft the correction to put it before a person."
	m, reported := w.Peek(ref.MemoryID), fmt.Sprintf("Reported as %s after a task ended in %s.", assessment, outcome)
	switch {
	case assessment == "helpful":
		w.SetConfidence(m.ID, m.Confidence+(1-m.Confidence)*helpfulGain)
		m = w.Edit(m.ID)
		m.Feedback, m.Uses, m.BaseStrength, m.LastUsedAt = m.Feedback+1, m.Uses+1, 1, w.Now
		return "Counted as helpful; confidence raised and strength renewed.", nil
	case assessment == "unused" && lifecycle.HalfLifeDays(m) == 0:
		return "None: it does not decay.", nil
	case assessment == "unused":
		w.Edit(m.ID).BaseStrength *= unusedStrength
		return "Strength lowered a little.", nil
	case assessment == "misleading":
		w.Decide(assessment, m.ID, reported)
		w.SetConfidence(m.ID, m.Confidence*misleadingFactor)
		w.CountFailure(m.ID)
		return "Confidence lowered; later packets warn of the failure.", nil
	case m.Status != schemas.Active:
		return fmt.Sprintf("None: it is %s.", m.Status), nil
	case ref.ClaimID != 0 && w.Claim(ref).Retired():
		return "None: that claim is no longer current.", nil
	case ref.ClaimID != 0:
		if err := w.retire(ctx, ref, assessment, reported); schemas.CodeOf(err) != schemas.Forbidden {
			return "That claim expired.", err
		}
		return protected, nil
	case (m.BackedByPerson() || m.Pinned) && !w.Actor.Manages:
		return protected, nil
	}
	w.Decide(assessment, m.ID, reported)
	w.SetStatus(m.ID, schemas.Expired)
	return "Expired.", nil
}
