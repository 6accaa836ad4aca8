package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gyrus/engine/change"
	"gyrus/gate"
	"gyrus/schemas"
)

// revert undoes a decision, given its id or that of a memory whose latest decision it is.
// It gives the earlier state back exactly, or fails with Conflict and names the decision that stands in the way.
func (e *Engine) revert(ctx context.Context, caller schemas.Caller, id schemas.ID) (schemas.ManageResult, error) {
	return e.runAt(ctx, caller, id, func(w *writer) (schemas.ManageResult, error) {
		memory := id
		decision, err := w.DB.Decision(ctx, w.Workspace.ID, id)
		if err == nil {
			memory = decision.MemoryID
		} else if schemas.CodeOf(err) == schemas.NotFound {
			if decision, err = w.DB.LatestDecision(ctx, id); schemas.CodeOf(err) == schemas.NotFound {
				err = schemas.Errorf(schemas.Conflict, "the memory has no decision left to revert")
			}
		}
		if err != nil {
			return schemas.ManageResult{}, err
		}
		written, also, err := w.revertOrRefuse(ctx, decision)
		result := w.manageResult(memory, written)
		result.AlsoReverted = also
		return result, err
	})
}

// revert undoes decisions, the latest first, and then judges what has come back. It returns the gate's result if a draft was let in.
func (w *writer) revert(ctx context.Context, decisions []*schemas.Decision) (result schemas.WriteResult, err error) {
	decisions = slices.SortedFunc(slices.Values(decisions), func(a, b *schemas.Decision) int { return cmp.Compare(a.Seq, b.Seq) })
	before := map[schemas.ID]*schemas.Memory{}
	for _, decision := range decisions {
		touched := change.Touched(decision)
		if err := w.Load(ctx, touched...); err != nil {
			return result, err
		}
		if err := w.mayRevert(decision); err != nil {
			return result, err
		}
		for _, id := range touched {
			before[id] = w.Peek(id)
		}
	}
	if holdsDraft(decisions[0]) && len(decisions) == 1 {
		return w.release(ctx, decisions[0])
	}
	for _, decision := range slices.Backward(decisions) {
		if err := w.Undo(ctx, decision); err != nil {
			return result, err
		}
	}
	for _, decision := range decisions {
		if result, err = w.followUndo(ctx, decision, before); err != nil {
			return result, err
		}
	}
	return result, nil
}

// holdsDraft reports whether a decision put a draft into quarantine. To revert it is to let the draft in.
// A memory that was quarantined on its way back from the archive just goes back there.
func holdsDraft(d *schemas.Decision) bool {
	return d.Action == string(schemas.Quarantine) &&
		!slices.ContainsFunc(d.Effects, func(e schemas.Effect) bool { return e.Op == schemas.OpStatus && e.Was != schemas.Pending })
}

// release reverts a quarantine, by letting its draft in beside what it contradicts.
func (w *writer) release(ctx context.Context, quarantine *schemas.Decision) (none schemas.WriteResult, _ error) {
	m := w.Peek(quarantine.MemoryID)
	if m == nil || m.Status != schemas.Quarantined {
		return none, w.RefuseBecauseOf(ctx, quarantine.MemoryID, "the memory is no longer in quarantine")
	}
	w.MarkReverted(quarantine)
	return w.keepBoth(ctx, m)
}

// followUndo judges what an undo has made current, and brings back the draft that the decision had dropped.
func (w *writer) followUndo(ctx context.Context, undone *schemas.Decision, before map[schemas.ID]*schemas.Memory) (none schemas.WriteResult, _ error) {
	for _, id := range change.Touched(undone) {
		if err := w.judgeReturning(ctx, before[id], undone); err != nil {
			return none, err
		}
	}
	if released := before[undone.MemoryID]; undone.Action == "release" && released != nil {
		if err := w.checkNoCopyStays(ctx, released, undone); err != nil {
			return none, err
		}
	}
	if undone.Draft != nil && (undone.Action == string(schemas.Discard) || undone.Action == string(schemas.Merge)) {
		return w.bringBack(ctx, undone)
	}
	return none, nil
}

func (w *writer) mayRevert(decision *schemas.Decision) error {
	switch {
	case !decision.RevertedAt.IsZero():
		return schemas.Errorf(schemas.Conflict, "the decision was already reverted")
	case !change.Undoable(decision):
		return schemas.Errorf(schemas.Conflict, "the decision changed nothing that can be undone; to drop a pending draft, reject it")
	case w.Actor.Manages:
		return nil
	case decision.ByPerson:
		return needsPerson("reverting a person's decision")
	case holdsDraft(decision):
		return needsPerson("releasing a memory from quarantine")
	}
	harmless := []schemas.Op{schemas.OpRelate, schemas.OpUnrelate, schemas.OpConfidence, schemas.OpFailure, schemas.OpPeriod}
	for _, effect := range decision.Effects {
		if m := w.Peek(effect.MemoryID); m != nil && m.BackedByPerson() && !slices.Contains(harmless, effect.Op) {
			return needsPerson("changing a memory that a person stands behind")
		}
	}
	return nil
}

const contradicted = "it would bring back a claim that a current one contradicts"

// judgeReturning passes through the gate the claims that an undo has made current again in a memory.
// Retiring anything for them would not be the earlier state, so the revert is refused instead.
func (w *writer) judgeReturning(ctx context.Context, before *schemas.Memory, undone *schemas.Decision) error {
	if before == nil || w.Peek(before.ID).Status != schemas.Active {
		return nil
	}
	d := storedDraft(w.Peek(before.ID))
	d.claims = slices.DeleteFunc(d.claims, func(claim schemas.Claim) bool {
		was := before.Claim(claim.ID)
		return before.Status == schemas.Active && was != nil && !was.Retired()
	})
	d.action, d.reason, d.whole, d.hiddenBy = "restore", "A revert brought it back.", true, undone
	d.ExpiresAt = time.Time{} // It is judged even if it is due, since that expiry can be reverted in turn.
	w.deferIfLarge(len(d.claims))
	c, err := w.judge(ctx, d)
	if err != nil {
		return err
	}
	if err := w.checkMergedSince(ctx, d, undone); err != nil {
		return err
	}
	switch ruling := gate.Rule(c); {
	case ruling.Verdict == schemas.Quarantine:
		return w.RefuseBecauseOf(ctx, ruling.Conflicts[0].ID, contradicted)
	case len(ruling.Replacements) > 0:
		return w.RefuseBecauseOf(ctx, ruling.Replacements[0].Stored.Memory.ID, contradicted)
	case len(ruling.Conflicts) > 0:
		_, err = w.applyVerdict(ctx, d, c, ruling)
	case w.degraded != "" && len(d.claims) > 0:
		w.Edit(d.ID).Judged = false
	}
	return err
}

// checkMergedSince refuses to bring back claims beside a contradicting one that was merged into their own memory
// while they were retired. The gate would not see it, since it compares no memory with itself.
func (w *writer) checkMergedSince(ctx context.Context, d draft, undone *schemas.Decision) error {
	if len(d.claims) == 0 || d.Version == 1 {
		return nil
	}
	history, err := w.History(ctx, d.ID)
	if err != nil {
		return err
	}
	var merged []gate.Match
	for _, later := range history {
		for _, effect := range later.Effects {
			if later.Seq <= undone.Seq || effect.Op != schemas.OpAppend || effect.MemoryID != d.ID {
				continue
			}
			for _, id := range effect.Claims {
				if claim := d.Claim(id); claim != nil && !claim.Retired() {
					merged = append(merged, gate.Match{Memory: d.Memory, Claim: *claim})
				}
			}
		}
	}
	c := gate.Case{Draft: d.Memory, Claims: d.claims}
	for _, claim := range d.claims {
		others := slices.DeleteFunc(slices.Clone(merged), func(m gate.Match) bool { return m.Claim.ID == claim.ID })
		c.Matches = append(c.Matches, w.best(ctx, d, claim, others))
	}
	pairs, _ := pairsOf(c)
	if err := w.compare(ctx, pairs); err != nil {
		return err
	}
	for _, pair := range pairs {
		if finding := w.judgments[pair].Finding; finding == schemas.Contradiction || finding == schemas.Possible {
			return w.RefuseBecauseOf(ctx, d.ID, contradicted)
		}
	}
	return nil
}

// checkNoCopyStays refuses to undo a person's keeping of both sides of a contradiction, while a
// copy of the side that goes is current. The copy was let in only because that side was known.
func (w *writer) checkNoCopyStays(ctx context.Context, before *schemas.Memory, undone *schemas.Decision) error {
	d := storedDraft(before)
	d.action, d.whole = undone.Action, true
	w.deferIfLarge(len(d.claims))
	c, err := w.judge(ctx, d)
	if err != nil {
		return err
	}
	for _, matches := range c.Matches {
		contested := slices.ContainsFunc(matches, func(m gate.Match) bool { return m.Finding == schemas.Contradiction })
		for _, match := range matches {
			if !contested || match.Finding != schemas.Known {
				continue
			}
			if changed, err := w.changedSince(ctx, match.Memory.ID, undone); err != nil {
				return err
			} else if changed {
				return w.RefuseBecauseOf(ctx, match.Memory.ID, "a copy of the claim would stay current beside one that contradicts it")
			}
		}
	}
	return nil
}

// bringBack stores the draft of a discard or a merge as a memory of its own. It waits for approval,
// unless all that the decision did was to drop it, and the actor could approve it.
func (w *writer) bringBack(ctx context.Context, decision *schemas.Decision) (schemas.WriteResult, error) {
	author := Actor{ID: decision.ActorID, Name: decision.Actor, Person: decision.ByPerson}
	d := newDraft(w.Workspace, author, decision.Draft, decision.CreatedAt)
	d.action, d.reason, d.whole, d.held = string(schemas.Create), "Brought back by reverting a "+decision.Action+".", true, ""
	if d.LastUsedAt = w.Now; d.Kind == schemas.Moment {
		d.Thread = d.ID
	}
	host := w.Peek(decision.MemoryID)
	retired := slices.ContainsFunc(decision.Effects, func(e schemas.Effect) bool { return e.Op == schemas.OpRetire || e.Op == schemas.OpStatus })
	// A repeat of something hidden must not get past what hid it.
	mayActivate := w.Actor.Manages || host != nil && host.Status == schemas.Active && w.mayApprove(d.Memory) == nil
	if decision.Action == string(schemas.Discard) && !retired && mayActivate {
		d.replaces = nil
		w.deferIfLarge(len(d.claims))
		return w.makeCurrent(ctx, d)
	}
	w.Add(d.Memory)
	back := w.Decide(d.action, d.ID, d.reason)
	back.Draft, back.Findings = decision.Draft, decision.Findings
	if decision.Action == string(schemas.Merge) {
		return schemas.WriteResult{}, nil
	}
	return schemas.WriteResult{ID: d.ID}, nil
}

// revertOrRefuse reverts a decision, or names one from which an order of reverts does work. It also returns any others that it reverted.
//
// Two corrections that retired copies of one claim stand in each other's way: reverting either alone would bring
// a copy back beside the other. So it follows the refusals on trial, and decisions that lead in a circle are reverted together.
func (w *writer) revertOrRefuse(ctx context.Context, decision *schemas.Decision) (none schemas.WriteResult, also []schemas.ID, _ error) {
	// Each group of the path was refused because of the next. The first holds the decision that was asked for.
	path := [][]*schemas.Decision{{decision}}
	var refusal error
	for {
		group := path[len(path)-1]
		trial := *w
		trial.Change = change.New(w.Workspace, w.Actor, w.Now, w.DB, w.rows)
		result, err := trial.revert(ctx, group)
		blocked, isBlocked := errors.AsType[*change.InTheWay](err)
		switch {
		case len(path) == 1 && !isBlocked:
			w.Change = trial.Change
			for _, other := range group[1:] {
				also = append(also, other.ID)
			}
			return result, also, err
		case len(path) == 1:
			// Every circle has a decision that names an earlier one, so only that needs to look.
			if refusal = err; len(group) == 1 && blocked.Decision.Seq > decision.Seq {
				return none, nil, refusal
			}
		case schemas.CodeOf(err) == schemas.Internal:
			return none, nil, err
		case !isBlocked:
			return none, nil, refusal
		}
		at := slices.IndexFunc(path, func(group []*schemas.Decision) bool {
			return slices.ContainsFunc(group, func(d *schemas.Decision) bool { return d.ID == blocked.Decision.ID })
		})
		switch at {
		case -1:
			path = append(path, []*schemas.Decision{blocked.Decision})
		case len(path) - 1:
			return none, nil, refusal
		default:
			path = append(path[:at], slices.Concat(path[at:]...))
		}
	}
}
