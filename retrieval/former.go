package retrieval

import (
	"slices"

	"gyrus/internal/lifecycle"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// formerPoints is what a former Moment or File gains if the question is about the past, and what any former hit loses if not.
const formerPoints = 1.5

// isFormer reports whether an entry had ended by the time searched.
func (s *search) isFormer(e *Entry) bool {
	return e.Former && (s.AsOf.IsZero() || !s.AsOf.Before(e.Until))
}

// formerHitOf makes a hit of what a loaded memory said and no longer says: the retired
// claim that matches best with those that ended with it, or all of a memory that has ended.
func (s *search) formerHitOf(id schemas.ID) (Hit, bool) {
	m := s.memories[id]
	if m == nil || m.Status != schemas.Active && !hasEnded(m) || !s.passesFilter(m) {
		return Hit{}, false
	}
	h, ended := newHit(m), !lifecycle.VisibleAt(m, s.AsOf)
	h.claim = s.bestClaim(m, func(c schemas.Claim) bool { return ended || c.Retired() && !lifecycle.HoldsAt(c, s.AsOf) })
	h.Status, h.ValidUntil = m.Status, m.EndedAt
	if h.claim != nil && h.claim.Retired() {
		h.Status, h.ValidUntil, h.correction = schemas.Expired, h.claim.Until, h.claim.SupersededBy
		if successor := h.claim.SupersededBy.MemoryID; successor != (schemas.ID{}) || m.Status == schemas.Superseded {
			h.Status = schemas.Superseded
		}
	}
	h.setText(wording.TextOf(m, func(c schemas.Claim) bool { return h.claim != nil && c.Until.Equal(h.claim.Until) }))
	return h, h.Status != schemas.Active && (s.AsOf.IsZero() || !s.AsOf.Before(h.ValidUntil))
}

// weighFormer keeps the former hits that bear on the query. "What did we use before Redis?"
// names the successor, so for a question about the past a claim is kept if that was found.
func (s *search) weighFormer(hits []Hit) []Hit {
	for i := range hits {
		h := &hits[i]
		if !h.isFormer() || !s.question.past {
			continue
		}
		if slices.ContainsFunc(hits, func(other Hit) bool { return other.Memory.ID == h.correction.MemoryID && !other.isFormer() }) {
			h.scored.unrelated = false
		}
		if h.claim == nil {
			h.addPoints("former", formerPoints)
		}
	}
	return slices.DeleteFunc(hits, func(h Hit) bool { return h.scored.unrelated && !s.question.subjectless })
}
