package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gyrus/engine/change"
	"gyrus/gate"
	"gyrus/schemas"
)

// confidenceApproved is the least confidence of what a person has approved.
const confidenceApproved = 0.9

const historyWarning = " A stored claim that holds later contradicts it, so approving it will keep it as history, and not make it current."

// makeCurrent passes a draft through the gate, and applies the verdict. It is the only way in which
// a claim becomes current: by a write, an import, an approval, an edit, a restore or a revert.
func (w *writer) makeCurrent(ctx context.Context, d draft) (schemas.WriteResult, error) {
	c, err := w.judge(ctx, d)
	if err != nil {
		return schemas.WriteResult{}, err
	}
	ruling := gate.Rule(c)
	if err := w.holdUntilJudged(ctx, &d, &ruling); err != nil {
		return schemas.WriteResult{}, err
	}
	return w.applyVerdict(ctx, d, c, ruling)
}

func exactRepeatOf(m *schemas.Memory) gate.Ruling {
	return gate.Ruling{Verdict: schemas.Discard, Host: m, Reason: "It is an exact repeat."}
}

// makeAllCurrent is makeCurrent for new drafts, in order.
func (w *writer) makeAllCurrent(ctx context.Context, drafts []draft) ([]schemas.WriteResult, error) {
	if err := w.judgeAhead(ctx, drafts); err != nil {
		return nil, err
	}
	recent, err := w.loadRecentWrites(ctx, drafts)
	if err != nil {
		return nil, err
	}
	results := make([]schemas.WriteResult, len(drafts))
	for i, d := range drafts {
		d.Memory, d.waiting = d.Clone(), recent.waitingCopy(d)
		if repeated := recent.exactRepeat(d); repeated != nil {
			results[i], err = w.applyVerdict(ctx, d, gate.Case{}, exactRepeatOf(repeated))
		} else {
			results[i], err = w.makeCurrent(ctx, d)
		}
		if err != nil {
			return nil, err
		}
		if results[i].ID == d.ID {
			recent.add(w.Edit(d.ID))
		}
	}
	return results, nil
}

// applyVerdict does what a ruling says, and records the decision.
func (w *writer) applyVerdict(ctx context.Context, d draft, c gate.Case, r gate.Ruling) (result schemas.WriteResult, _ error) {
	past, err := w.contradictedThen(ctx, d, c)
	if err != nil {
		return result, err
	}
	d.Judged = len(d.claims) == 0 && d.Judged || len(d.claims) > 0 && w.degraded == "" && (d.Judged || !d.edited)
	if d.judgedLate() && r.Verdict == schemas.Create && r.Host == nil && len(r.Replacements)+len(r.Conflicts)+len(past) == 0 {
		noteMayReplace(w.Edit(d.ID), c, r)
		w.Edit(d.ID).Judged = d.Judged // It was found to be new: there is nothing to record.
		return schemas.WriteResult{ID: d.ID, Verdict: r.Verdict, Status: d.Status}, nil
	}
	waits := d.held != "" && r.Verdict != schemas.Quarantine && (r.Verdict != schemas.Discard || len(c.Named) > 0)
	switch {
	case waits && d.AwaitsJudge:
		r = gate.Ruling{Verdict: schemas.Create, Findings: r.Findings, Reason: d.held}
	case waits:
		r = gate.Ruling{Verdict: schemas.Create, Findings: r.Findings, Reason: "It waits for approval. " + d.held}
	case r.Verdict == schemas.Create && d.expiredBy(w.Now):
		r.Reason = "Its expires_at has passed, so it is kept as history and is not current." + r.Consequences()
	}
	if (waits || r.Verdict == schemas.Quarantine) && slices.ContainsFunc(r.Findings, wouldBeHistory) {
		r.Reason += historyWarning
	}
	decision := w.Decide(string(r.Verdict), d.ID, r.Reason)
	decision.Draft, decision.Findings = d.learning, r.Findings
	if d.action == "" {
		decision.ByPerson = d.Authority == schemas.High && (d.learning != nil || d.approved)
	} else if r.Verdict != schemas.Quarantine {
		decision.Action, decision.Reason = d.action, d.reason+r.Consequences()
	}
	result = schemas.WriteResult{
		ID: d.ID, Verdict: r.Verdict, DecisionID: decision.ID,
		Superseded: []schemas.ID{}, Conflicts: schemas.IDsOf(r.Conflicts), Retired: []schemas.ClaimSummary{},
	}

	switch {
	case r.Verdict == schemas.Quarantine && d.waiting != nil && d.waiting.Status == schemas.Quarantined:
		result.ID, decision.Action = d.waiting.ID, string(schemas.Discard)
		decision.Reason = "It repeats a draft that is already in quarantine. " + r.Reason
	case r.Verdict == schemas.Quarantine:
		w.place(d)
		w.SetStatus(d.ID, schemas.Quarantined)
		for _, m := range r.Conflicts {
			err = cmp.Or(err, w.RelateOnce(ctx, schemas.Edge{From: d.ID, To: m.ID, Relation: schemas.Contradicts}))
		}
	case waits:
		w.place(d)
	case d.held != "":
		result.ID = r.Host.ID
	default:
		if d.hiddenBy == nil {
			noteMayReplace(d.Memory, c, r)
		}
		err = w.accept(ctx, d, r, past, decision, &result)
	}
	if d.learning != nil {
		decision.MemoryID = result.ID
	}
	w.EndDecision()
	result.Reason, result.Status, result.Similar = decision.Reason, w.Peek(result.ID).Status, w.similar(c, r)
	if m := w.Peek(result.ID); m.Waits() && !m.AwaitsJudge || len(result.Conflicts) > 0 {
		result.ReviewURL = w.engine.reviewURL(result.ID)
	}
	if len(d.claims) > 0 {
		result.Degraded = w.degraded
	}
	return result, err
}

func wouldBeHistory(f schemas.ClaimFinding) bool {
	return f.Finding == schemas.Contradiction && f.HoldsLater
}

// place puts a draft into the working set as a memory of its own.
func (w *writer) place(d draft) {
	if d.learning != nil {
		w.Add(d.Memory)
		return
	}
	if d.edited {
		w.SetText(d.Memory)
		w.SetTags(d.ID, d.Tags)
	}
	w.Edit(d.ID).Judged = d.Judged
	if d.Authority == schemas.High {
		w.GiveAuthority(d.ID)
	}
	if d.Authority == schemas.High && d.approved {
		w.SetConfidence(d.ID, max(d.Confidence, confidenceApproved))
	}
}

// accept applies a ruling that takes effect now. Past has the retired claims that the draft ends sooner.
func (w *writer) accept(ctx context.Context, d draft, r gate.Ruling, past []gate.Link, decision *schemas.Decision, result *schemas.WriteResult) error {
	if err := w.confirmKnown(ctx, d, r); err != nil {
		return err
	}
	holder, places := w.store(d, r)
	result.ID = holder
	for i, finding := range decision.Findings {
		if place := places[finding.ClaimID]; holder != d.ID && place.MemoryID == holder {
			decision.Findings[i].ClaimID = place.ClaimID
		}
	}
	var edges []schemas.Edge
	if d.learning == nil && holder != d.ID {
		w.Edit(d.ID).Judged = d.Judged
		w.SetStatus(d.ID, schemas.Archived)
		edges = append(edges, schemas.Edge{From: d.ID, To: holder, Relation: schemas.Supports})
	}
	if d.waiting != nil && d.waiting.Status == schemas.Pending {
		w.SetStatus(d.waiting.ID, schemas.Archived) // Its writer has become sure, and has said so again.
	}
	if r.Verdict == schemas.Create && r.Host != nil {
		edges = append(edges, schemas.Edge{From: d.ID, To: r.Host.ID, Relation: schemas.RelatedTo})
	}
	for _, source := range d.SourceRefs {
		if r.Verdict != schemas.Discard && !d.edited {
			edges = append(edges, schemas.Edge{From: holder, To: source, Relation: schemas.DerivedFrom})
		}
	}
	for _, m := range r.Conflicts {
		edges = append(edges, schemas.Edge{From: holder, To: m.ID, Relation: schemas.Contradicts, Open: true})
	}
	for _, edge := range edges {
		if err := w.RelateOnce(ctx, edge); err != nil {
			return err
		}
	}
	for _, link := range r.Replacements {
		if err := w.replace(ctx, d, link, places[link.Claim.ID], result); err != nil {
			return err
		}
	}
	for _, link := range past {
		if err := w.EndSooner(ctx, link.Stored.Ref(), link.Claim.From, places[link.Claim.ID]); err != nil {
			return err
		}
	}
	if len(past) > 0 {
		decision.Reason += " From its date on, it also takes the place of a claim that was retired later."
	}
	if m := w.Peek(holder); m.Status == schemas.Active && !m.ExpiresAt.IsZero() && !m.ExpiresAt.After(w.Now) {
		w.Expire(holder)
	}
	lostClaims := result.Superseded
	if d.edited {
		lostClaims = append(slices.Clip(lostClaims), holder)
	}
	for _, id := range lostClaims {
		if err := w.CloseLapsedConflicts(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// confirmKnown notes what a repeat adds to the stored claims: a person's authority, another
// time at which they held, and a new start for decay. It never adds confidence.
func (w *writer) confirmKnown(ctx context.Context, d draft, r gate.Ruling) error {
	known := r.Known
	if d.whole {
		return nil
	} else if r.Verdict == schemas.Discard && len(known) == 0 && r.Host.Status == schemas.Active {
		known = []gate.Link{{Stored: gate.Whole(r.Host)}}
	}
	for _, link := range known {
		ref := link.Stored.Ref()
		w.MarkRepeated(ref.MemoryID)
		if d.Authority == schemas.High {
			w.giveAuthority(ref)
		}
		if d.dated() {
			if err := w.Confirm(ctx, ref, link.Claim); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) giveAuthority(ref schemas.ClaimRef) {
	if ref.ClaimID == 0 {
		w.GiveAuthority(ref.MemoryID)
	} else {
		w.GiveAuthority(ref.MemoryID, ref.ClaimID)
	}
}

// store puts a draft's claims where the verdict says. It returns the memory that holds
// them, and the stored claim that now stands for each of the draft's, and under 0 for all of it.
func (w *writer) store(d draft, r gate.Ruling) (holder schemas.ID, places map[int]schemas.ClaimRef) {
	places = map[int]schemas.ClaimRef{}
	for _, link := range r.Known {
		places[link.Claim.ID] = link.Stored.Ref()
	}
	own := d.claims
	if r.Host != nil {
		own = slices.Clone(r.Fresh)
		for i := range own {
			own[i] = *d.Claim(own[i].ID)
		}
	}
	switch holder = d.ID; r.Verdict {
	case schemas.Discard:
		holder = r.Host.ID
	case schemas.Merge:
		holder = r.Host.ID
		for i, id := range w.Merge(holder, d.Memory, own) {
			if places[own[i].ID] = (schemas.ClaimRef{MemoryID: holder, ClaimID: id}); d.Authority == schemas.High {
				w.GiveAuthority(holder, id)
			}
		}
		w.Edit(holder).Judged = r.Host.Judged && d.Judged
	default:
		if r.Host != nil {
			d.Memory, d.edited = change.Only(d.Memory, own), d.learning == nil
		}
		w.place(d)
		w.SetStatus(d.ID, schemas.Active)
		for _, claim := range own {
			places[claim.ID] = schemas.ClaimRef{MemoryID: holder, ClaimID: claim.ID}
			w.Edit(holder).Claim(claim.ID).MayReplace = d.Claim(claim.ID).MayReplace
		}
	}
	places[0] = schemas.ClaimRef{MemoryID: holder}
	return holder, places
}

// replace retires the earlier side of a sure contradiction. The draft's side is stored as own.
func (w *writer) replace(ctx context.Context, d draft, link gate.Link, own schemas.ClaimRef, result *schemas.WriteResult) error {
	stored := link.Stored.Ref()
	if _, current := w.Reworded(stored); !current || own == stored {
		return nil
	}
	edge := schemas.Edge{From: own.MemoryID, To: stored.MemoryID, Relation: schemas.Contradicts}
	if link.StoredHoldsLater() {
		late := append([]int{own.ClaimID}, gate.Dependents(w.Peek(own.MemoryID), own.ClaimID)...)
		for _, id := range late {
			if err := w.FileAsHistory(ctx, schemas.ClaimRef{MemoryID: own.MemoryID, ClaimID: id}, stored, link.Claim.From); err != nil {
				return err
			}
		}
		return nil
	}
	at := w.takesOverAt(d, link, own)
	for _, ref := range w.Retire(stored, at, own) {
		if len(result.Retired) < retiredShown {
			result.Retired = append(result.Retired, w.summarize(ref))
		}
	}
	if !slices.Contains(result.Superseded, stored.MemoryID) {
		result.Superseded = append(result.Superseded, stored.MemoryID)
	}
	if link.Stored.Memory.Pinned {
		w.SetPinned(own.MemoryID, true) // Only a person can replace what is pinned, and the pin passes on.
	}
	if stored.ClaimID == 0 && d.Kind == schemas.Routine {
		edge.Relation = schemas.DerivedFrom
	}
	return w.RelateOnce(ctx, edge)
}

// takesOverAt returns when a claim took the place of a stored one, and has it begin no sooner.
func (w *writer) takesOverAt(d draft, link gate.Link, own schemas.ClaimRef) time.Time {
	stored := link.Stored.Claim
	at, latest := gate.Began(link.Claim)
	if known := w.Claim(own); known != nil && known.LearntAt.Before(link.Claim.LearntAt) {
		// The draft only repeats this claim, which has held for longer.
		if known.From.After(stored.From) && known.From.After(stored.ConfirmedAt) {
			return known.From
		}
		return latest
	}
	switch {
	case at.After(stored.From) && at.After(stored.ConfirmedAt):
		return at
	case !d.dated() && latest.Before(stored.From):
		latest = w.Now // It has waited for approval since before the stored claim was written.
	}
	w.Delay(own, latest)
	return latest
}
