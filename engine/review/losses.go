package review

import (
	"slices"

	"gyrus/schemas"
)

// retiredBy returns the claims that a decision retired. One with no ClaimID is a whole memory.
func retiredBy(d *schemas.Decision) (refs []schemas.ClaimRef) {
	for _, effect := range d.Effects {
		switch {
		case effect.Op == schemas.OpRetire:
			for _, claim := range effect.Claims {
				refs = append(refs, schemas.ClaimRef{MemoryID: effect.MemoryID, ClaimID: claim})
			}
		case effect.Op == schemas.OpStatus && effect.Now == schemas.Superseded:
			refs = append(refs, schemas.ClaimRef{MemoryID: effect.MemoryID})
		}
	}
	return refs
}

// lostFrom returns the memories in which a decision retired something.
func lostFrom(d *schemas.Decision) (ids []schemas.ID) {
	for _, ref := range retiredBy(d) {
		ids = append(ids, ref.MemoryID)
	}
	return slices.Compact(ids)
}

// lossesOf lists what a decision retired, and then what it dropped. The column decisions.loss finds the decisions that have some.
func lossesOf(d *schemas.Decision, memories map[schemas.ID]*schemas.Memory) (losses []schemas.Loss) {
	for _, ref := range retiredBy(d) {
		if loss := retirement(d, ref, memories); loss.Lost != "" {
			losses = append(losses, loss)
		}
	}
	if !dropsKnownClaims(d) {
		return losses
	}
	for _, f := range d.Findings {
		if f.Finding == schemas.Known && f.Claim != "" {
			losses = append(losses, schemas.Loss{Kind: schemas.LossDropped, Lost: f.Claim, Kept: f.MatchText, KeptIn: f.Match.MemoryID, Reason: f.Reason})
		}
	}
	// An exact repeat is dropped without a look at its claims.
	if host := memories[d.MemoryID]; len(d.Findings) == 0 && d.Draft != nil && host != nil {
		losses = append(losses, schemas.Loss{Kind: schemas.LossDropped, Lost: d.Draft.Body, Kept: host.Body, KeptIn: host.ID})
	}
	return losses
}

// dropsKnownClaims reports whether the claims that a decision found known were left out of what it stored.
// A new memory is stored whole, unless it is the rest of a draft beside the memory that has its other claims.
func dropsKnownClaims(d *schemas.Decision) bool {
	switch schemas.Verdict(d.Action) {
	case schemas.Discard, schemas.Merge:
		return true
	case schemas.Create:
		return slices.ContainsFunc(d.Effects, func(e schemas.Effect) bool { return e.Edge.Relation == schemas.RelatedTo })
	}
	return false
}

// retirement sets a retired claim beside the one that took its place. Its Lost is empty if that has been forgotten.
func retirement(d *schemas.Decision, ref schemas.ClaimRef, memories map[schemas.ID]*schemas.Memory) schemas.Loss {
	loss := schemas.Loss{Kind: schemas.LossRetired, LostFrom: ref.MemoryID}
	m := memories[ref.MemoryID]
	if m == nil {
		return loss
	}
	if claim := m.Claim(ref.ClaimID); claim != nil {
		loss.Lost = claim.Text
	} else if ref.ClaimID == 0 {
		loss.Lost = m.Body
	}
	for _, f := range d.Findings {
		switch incoming := (schemas.ClaimRef{MemoryID: d.MemoryID, ClaimID: f.ClaimID}); {
		case f.Finding != schemas.Contradiction:
		case f.Match == ref:
			loss.Lost, loss.Kept, loss.KeptIn, loss.Reason = f.MatchText, f.Claim, d.MemoryID, f.Reason
			return loss
		case f.Match == schemas.ClaimRef{MemoryID: ref.MemoryID}:
			loss.Kept, loss.KeptIn, loss.Reason = f.Claim, d.MemoryID, f.Reason
		case incoming == ref: // The stored claim won: it holds later, or a person chose it.
			loss.Kept, loss.KeptIn, loss.Reason = f.MatchText, f.Match.MemoryID, f.Reason
		}
	}
	return loss
}
