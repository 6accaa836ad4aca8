package engine

import (
	"cmp"
	"context"
	"slices"

	"gyrus/engine/files"
	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// approve passes a waiting draft through the gate again, and applies the effects.
func (e *Engine) approve(ctx context.Context, caller schemas.Caller, id schemas.ID) (schemas.ManageResult, error) {
	var warned bool
	result, err := e.manage(ctx, caller, id, func(w *writer, m *schemas.Memory) (result schemas.WriteResult, err error) {
		if !m.Waits() {
			return result, wrongStatus(m, "only a pending or quarantined draft can be approved")
		}
		if err := w.mayApprove(m); err != nil {
			return result, err
		}
		if m.Kind == schemas.File {
			result.ID, err = files.Approve(ctx, w.Change, id)
			return result, err
		}
		d, found, err := w.approvedDraft(ctx, m)
		if err != nil {
			return result, err
		}
		w.deferIfLarge(len(d.claims))
		c, err := w.judge(ctx, d)
		if err != nil {
			return result, err
		}
		ruling := gate.Rule(c)
		if warned = w.Actor.Manages && !slices.ContainsFunc(found, wouldBeHistory) && slices.ContainsFunc(ruling.Replacements, gate.Link.StoredHoldsLater); warned {
			w.Decide("hold", id, "It still waits."+historyWarning).Findings = ruling.Findings
			return result, nil
		}
		return w.applyVerdict(ctx, d, c, ruling)
	})
	if err == nil && warned {
		return schemas.ManageResult{}, schemas.Errorf(schemas.Conflict, "it was not approved yet.%s Approve it again to do that, or keep both", historyWarning)
	}
	return result, err
}

func (w *writer) mayApprove(m *schemas.Memory) error {
	switch {
	case w.Actor.Manages:
		return nil
	case m.Status == schemas.Quarantined:
		return needsPerson("releasing a memory from quarantine")
	case w.Workspace.ReviewMode == schemas.Review:
		return needsPerson("in review mode, approval")
	case m.BackedByPerson():
		return needsPerson("approving a person's draft")
	case screen(m) != "":
		return needsPerson("approving a draft that states nothing or holds a secret")
	}
	return nil
}

// approvedDraft returns the draft that approves a waiting memory, and what the gate found when it last held it.
// The draft replaces what its writer named, and the protected claims that put it in quarantine, however they are worded by now.
func (w *writer) approvedDraft(ctx context.Context, m *schemas.Memory) (d draft, found []schemas.ClaimFinding, _ error) {
	d = storedDraft(m)
	d.approved, d.released = true, m.Status == schemas.Quarantined
	if w.Actor.Manages {
		d.Authority = schemas.High
	}
	history, err := w.History(ctx, m.ID)
	if err != nil {
		return d, nil, err
	}
	var firstSeq int64
	for _, decision := range slices.Backward(history) {
		if decision.MemoryID != m.ID || decision.Findings == nil {
			continue
		}
		firstSeq = cmp.Or(firstSeq, decision.Seq)
		if decision.RevertedAt.IsZero() || decision.Action == string(schemas.Quarantine) {
			found = decision.Findings
		} else {
			// What an undone decision had retired is still what "keep both" must leave current.
			for _, finding := range decision.Findings {
				found = append(slices.Clip(found), schemas.ClaimFinding{Finding: finding.Finding, Match: finding.Match})
			}
		}
		for _, finding := range decision.Findings {
			if err := w.Load(ctx, finding.Match.MemoryID); err != nil {
				return d, nil, err
			}
			stored := w.Peek(finding.Match.MemoryID)
			quarantined := d.released && decision.Action == string(schemas.Quarantine) && opposes(finding) && !finding.HoldsLater &&
				stored != nil && (stored.Pinned || stored.BackedByPerson()) && stillStates(m, finding)
			if (quarantined || finding.Named && decision.Seq == firstSeq) && !slices.Contains(d.replaces, finding.Match) {
				d.replaces = append(d.replaces, finding.Match)
			}
		}
	}
	return d, found, nil
}

func opposes(f schemas.ClaimFinding) bool {
	return f.Finding == schemas.Contradiction || f.Finding == schemas.Possible
}

// stillStates reports whether a draft has not been edited out of what a finding is about.
func stillStates(m *schemas.Memory, f schemas.ClaimFinding) bool {
	return f.Match.ClaimID == 0 && m.Version == 1 || slices.ContainsFunc(m.Claims, func(claim schemas.Claim) bool { return claim.Text == f.Claim })
}

// KeepBoth approves a waiting draft, and leaves current what it was found to contradict. It needs Manage.
func (e *Engine) KeepBoth(ctx context.Context, caller schemas.Caller, id schemas.ID) (schemas.ManageResult, error) {
	return e.manage(ctx, caller, id, func(w *writer, m *schemas.Memory) (schemas.WriteResult, error) { return w.keepBoth(ctx, m) })
}

func (w *writer) keepBoth(ctx context.Context, m *schemas.Memory) (none schemas.WriteResult, _ error) {
	switch {
	case !w.Actor.Manages:
		return none, needsPerson("keeping both sides of a contradiction")
	case !m.Waits() || m.Kind == schemas.File:
		return none, wrongStatus(m, "only a waiting draft can be kept beside another memory")
	}
	d, found, err := w.approvedDraft(ctx, m)
	if err != nil {
		return none, err
	}
	edges, err := w.Edges(ctx, m.ID, schemas.Contradicts)
	if err != nil {
		return none, err
	}
	d.action, d.reason = "release", "Approved; the memory that it contradicts is kept too."
	d.whole, d.released, d.replaces, d.keep = true, false, nil, map[schemas.ID]bool{}
	for _, finding := range found {
		d.keep[finding.Match.MemoryID] = d.keep[finding.Match.MemoryID] || opposes(finding)
	}
	for _, edge := range edges {
		d.keep[edge.Other(m.ID)] = true
	}
	result, err := w.makeCurrent(ctx, d) // However large it is, since it is not judged again.
	if err == nil {
		w.Edit(m.ID).Judged = true // Judging it late would undo what the person decided.
	}
	return result, err
}

var settleReasons = map[string]string{
	"both": "Both claims are true, and both are kept.",
	"new":  "The newer claim is right, and supersedes the stored one.",
	"old":  "The stored claim is right, and the newer one is retired.",
}

// Settle answers a possible contradiction. Both claims stay, or the one that is kept supersedes the other. It needs Manage.
func (e *Engine) Settle(ctx context.Context, caller schemas.Caller, args schemas.SettleArgs) (schemas.ManageResult, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.ManageResult{}, err
	}
	edge := schemas.Edge{From: parse.ID(args.From), To: parse.ID(args.To), Relation: schemas.Contradicts, Open: true}
	return e.manage(ctx, caller, edge.From, func(w *writer, _ *schemas.Memory) (schemas.WriteResult, error) {
		return schemas.WriteResult{}, w.settle(ctx, edge, args.Keep)
	})
}

func (w *writer) settle(ctx context.Context, edge schemas.Edge, keep string) error {
	if !w.Actor.Manages {
		return needsPerson("settling a conflict")
	}
	edges, err := w.Edges(ctx, edge.From, schemas.Contradicts)
	if err != nil {
		return err
	}
	disputes, err := w.Disputes(ctx, edge)
	if err != nil {
		return err
	}
	if !slices.Contains(edges, edge) || len(disputes) == 0 && keep != "both" {
		return schemas.Errorf(schemas.Conflict, "these memories have no open conflict")
	}
	decision := w.Decide("settle", edge.From, settleReasons[keep])
	if w.Unrelate(edge); keep == "both" {
		return nil
	}
	w.Relate(schemas.Edge{From: edge.From, To: edge.To, Relation: schemas.Contradicts})
	loser := edge.To
	for _, pair := range disputes {
		newer, older := w.summarize(pair[0]), w.summarize(pair[1])
		decision.Findings = append(decision.Findings, schemas.ClaimFinding{
			Claim: newer.Text, ClaimID: pair[0].ClaimID, Finding: schemas.Contradiction, Match: pair[1], MatchText: older.Text,
		})
		at := gate.Whole(w.Peek(edge.From)).Claim.From
		if claim := w.Claim(pair[0]); claim != nil {
			at = claim.From
		}
		right, wrong := pair[0], pair[1]
		if keep == "old" {
			right, wrong, loser = wrong, right, edge.From
		}
		for _, id := range append([]int{wrong.ClaimID}, gate.Dependents(w.Peek(loser), wrong.ClaimID)...) {
			w.Retire(schemas.ClaimRef{MemoryID: loser, ClaimID: id}, at, right)
		}
		if w.giveAuthority(right); w.Peek(loser).Pinned {
			w.SetPinned(right.MemoryID, true)
		}
	}
	return w.CloseLapsedConflicts(ctx, loser)
}
