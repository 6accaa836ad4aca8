package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gyrus/engine/change"
	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// Manage applies one action to a memory. It needs Write, and Manage to override a person.
func (e *Engine) Manage(ctx context.Context, caller schemas.Caller, args schemas.ManageArgs) (schemas.ManageResult, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.ManageResult{}, err
	}
	ref := parse.ClaimID(args.ID)
	switch id := ref.MemoryID; {
	case args.Action == "retire" && ref.ClaimID == 0:
		return schemas.ManageResult{}, schemas.Errorf(schemas.Invalid, "id must be a claim's id for retire, as get_memory lists them; to hide a whole memory, archive it")
	case args.Action != "retire" && ref.ClaimID != 0:
		return schemas.ManageResult{}, schemas.Errorf(schemas.Invalid, "id is a claim's, and %s takes a memory's: %s", args.Action, id)
	case args.Action == "rate" && args.Value == 0:
		return schemas.ManageResult{}, schemas.Errorf(schemas.Invalid, "value must be 1 or -1 for rate")
	case args.Action == "edit" && strings.TrimSpace(args.Title+args.Body) == "":
		return schemas.ManageResult{}, schemas.Errorf(schemas.Invalid, "title or body is required for edit")
	case args.Action == "edit":
		return e.manage(ctx, caller, id, func(w *writer, m *schemas.Memory) (schemas.WriteResult, error) {
			return w.edit(ctx, m, schemas.EditArgs{Title: args.Title, Body: args.Body})
		})
	case args.Action == "approve":
		return e.approve(ctx, caller, id)
	case args.Action == "revert":
		return e.revert(ctx, caller, id)
	case args.Action == "forget":
		return e.forget(ctx, caller, id)
	}
	return e.manage(ctx, caller, ref.MemoryID, func(w *writer, m *schemas.Memory) (schemas.WriteResult, error) {
		if args.Action == "restore" {
			return w.restore(ctx, m)
		}
		return schemas.WriteResult{}, w.applyAction(ctx, m, args)
	})
}

// manage plans and applies a command on a memory. The command returns the gate's result, if it went through the gate.
func (e *Engine) manage(
	ctx context.Context, caller schemas.Caller, id schemas.ID, command func(*writer, *schemas.Memory) (schemas.WriteResult, error),
) (schemas.ManageResult, error) {
	return e.runAt(ctx, caller, id, func(w *writer) (schemas.ManageResult, error) {
		m, err := w.Get(ctx, id)
		if err != nil {
			return schemas.ManageResult{}, err
		}
		written, err := command(w, m)
		return w.manageResult(id, written), err
	})
}

// runAt plans and applies a command in the workspace that holds a memory or a decision. It needs Write.
func (e *Engine) runAt(ctx context.Context, caller schemas.Caller, id schemas.ID, command func(*writer) (schemas.ManageResult, error)) (result schemas.ManageResult, _ error) {
	workspace, err := e.Locate(ctx, caller, id, schemas.Write)
	if err == nil {
		err = e.newPlan().run(ctx, workspace, ActorOf(caller, workspace), func(w *writer) (err error) {
			result, err = command(w)
			return err
		})
	}
	if err != nil {
		return schemas.ManageResult{}, err
	}
	return result, nil
}

// manageResult describes the memory that the gate's result names, or else the one that was asked about.
func (w *writer) manageResult(asked schemas.ID, r schemas.WriteResult) schemas.ManageResult {
	r.ID = cmp.Or(r.ID, asked)
	result := schemas.ManageResult{
		ID: r.ID, Status: schemas.Forgotten, DecisionID: cmp.Or(r.DecisionID, w.EndDecision()), Verdict: r.Verdict, Reason: r.Reason,
		Superseded: r.Superseded, Conflicts: r.Conflicts, Retired: r.Retired, Similar: r.Similar, ReviewURL: r.ReviewURL, Degraded: r.Degraded,
	}
	if m := w.Peek(r.ID); m != nil {
		result.Status = m.Status
	}
	return result
}

// mayChange refuses an agent's action on a memory that a person stands behind.
func mayChange(actor Actor, m *schemas.Memory, action string) error {
	if m.BackedByPerson() && !actor.Manages {
		return needsPerson("a person stands behind this memory, so " + action)
	}
	return nil
}

func wrongStatus(m *schemas.Memory, rule string) error {
	return schemas.Errorf(schemas.Conflict, "memory %s is %s, and %s", m.ID, m.Status, rule)
}

// applyAction applies an action that makes nothing current.
func (w *writer) applyAction(ctx context.Context, m *schemas.Memory, args schemas.ManageArgs) error {
	switch args.Action {
	case "rate":
		w.Edit(m.ID).Feedback += args.Value
		return nil
	case "retire":
		return w.retire(ctx, parse.ClaimID(args.ID), "retire", "Retired.")
	}
	if err := mayChange(w.Actor, m, args.Action); err != nil {
		return err
	}
	switch {
	case args.Action == "pin" && m.Status != schemas.Active:
		return wrongStatus(m, "only an active memory can be pinned")
	case args.Action == "pin" && (!m.Pinned || w.Actor.Manages && m.Authority != schemas.High):
		w.Decide("pin", m.ID, "Pinned.")
		if w.SetPinned(m.ID, true); w.Actor.Manages {
			w.GiveAuthority(m.ID)
		}
	case args.Action == "unpin" && m.Pinned:
		w.Decide("unpin", m.ID, "Unpinned.")
		w.SetPinned(m.ID, false)
	case args.Action == "reject" && !m.Waits():
		return wrongStatus(m, "only a pending or quarantined draft can be rejected")
	case args.Action == "reject":
		w.Decide("reject", m.ID, "Rejected.")
		w.SetStatus(m.ID, schemas.Archived)
	case args.Action == "archive" && m.Status != schemas.Archived:
		w.Decide("archive", m.ID, "Archived.")
		w.SetStatus(m.ID, schemas.Archived)
	}
	return nil
}

// retire ends one claim, with those that lean on it. If the memory has no others, it expires.
func (w *writer) retire(ctx context.Context, ref schemas.ClaimRef, action, reason string) error {
	m, claim := w.Peek(ref.MemoryID), w.Claim(ref)
	switch {
	case claim == nil:
		return schemas.Errorf(schemas.NotFound, "claim %s was not found; get_memory lists the memory's claims", ref)
	case m.Status != schemas.Active:
		return wrongStatus(m, "only a claim of an active memory can be retired")
	case claim.Retired():
		return nil
	case !w.Actor.Manages && (m.Pinned || m.Authority == schemas.High || claim.BackedByPerson):
		return needsPerson("retiring a claim that is pinned or that a person stands behind")
	}
	ids := append([]int{ref.ClaimID}, gate.Dependents(m, ref.ClaimID)...)
	ids = slices.DeleteFunc(ids, func(id int) bool { return m.Claim(id).Retired() || m.Claim(id).BackedByPerson && !w.Actor.Manages })
	w.Decide(action, m.ID, reason)
	if len(ids) == len(w.CurrentClaims(schemas.ClaimRef{MemoryID: m.ID})) {
		w.SetStatus(m.ID, schemas.Expired)
		return nil
	}
	for _, id := range ids {
		w.Retire(schemas.ClaimRef{MemoryID: m.ID, ClaimID: id}, w.Now, schemas.ClaimRef{})
	}
	return w.CloseLapsedConflicts(ctx, m.ID)
}

// forget erases a memory for good. It needs no plan, since it makes nothing current.
func (e *Engine) forget(ctx context.Context, caller schemas.Caller, id schemas.ID) (schemas.ManageResult, error) {
	result := schemas.ManageResult{ID: id, Status: schemas.Forgotten}
	workspace, err := e.Locate(ctx, caller, id, schemas.Write)
	if err != nil {
		return schemas.ManageResult{}, err
	}
	err = e.Update(ctx, workspace, ActorOf(caller, workspace), func(c *Change) error {
		m, err := c.Get(ctx, id)
		if err == nil {
			err = mayChange(c.Actor, m, "forget")
		}
		if err == nil {
			result.DecisionID, err = c.Erase(ctx, id)
		}
		return err
	})
	if err != nil {
		return schemas.ManageResult{}, err
	}
	return result, nil
}

// restore shows an archived or expired memory again. A rejected draft returns to where it waited, so that this is no way round approval.
func (w *writer) restore(ctx context.Context, m *schemas.Memory) (none schemas.WriteResult, _ error) {
	if err := mayChange(w.Actor, m, "restore"); err != nil {
		return none, err
	}
	switch {
	case m.Status == schemas.Active:
		return none, nil
	case m.Status == schemas.Superseded:
		return none, wrongStatus(m, "comes back when you revert the decision that superseded it")
	case m.Waits():
		return none, wrongStatus(m, "becomes active when it is approved")
	case m.Status == schemas.Archived && m.ArchivedFrom != schemas.Active:
		w.Decide("restore", m.ID, "Restored.")
		w.SetStatus(m.ID, m.ArchivedFrom)
		return none, nil
	}
	history, err := w.History(ctx, m.ID)
	if err != nil {
		return none, err
	}
	d := storedDraft(m)
	d.action, d.reason, d.whole = "restore", "Restored.", true
	hid := func(e schemas.Effect) bool {
		return e.Op == schemas.OpStatus && e.MemoryID == m.ID && e.Was == schemas.Active
	}
	// If it was edited while it was hidden, all of it is judged afresh.
	at := slices.IndexFunc(history, func(d *schemas.Decision) bool { return d.RevertedAt.IsZero() && change.ChangesClaims(d, m.ID) })
	// So is one that had expired before it arrived, and so was never judged.
	shown := func(e schemas.Effect) bool {
		return e.Op == schemas.OpStatus && e.MemoryID == m.ID && e.Now == schemas.Active
	}
	if at >= 0 && m.Judged && slices.ContainsFunc(history[at].Effects, hid) && !slices.ContainsFunc(history[at].Effects, shown) {
		d.hiddenBy = history[at]
	}
	w.deferIfLarge(len(d.claims))
	return w.makeCurrent(ctx, d)
}

// SaveQuoting stores text that may quote a workspace's memories. If one was forgotten since the workspace was read, its quotes are erased in the same transaction.
func (e *Engine) SaveQuoting(ctx context.Context, workspace schemas.Workspace, save func(store.Queries) error) error {
	return e.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.HoldWorkspace(ctx, workspace.ID); err != nil {
			return err
		}
		if err := save(q); err != nil {
			return err
		}
		forgotten, err := q.ForgottenSince(ctx, workspace.ID, workspace.Stamp)
		if err != nil || len(forgotten) == 0 {
			return err
		}
		return q.EraseQuotes(ctx, workspace.ID, forgotten, e.Now())
	})
}
