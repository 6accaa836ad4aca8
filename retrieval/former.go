package retrieval

import (
	"context"
	"slices"

	"gyrus/internal/lifecycle"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Points for a former hit, when the question is about the past and when it is not.
const (
	askedForPastPoints = 1.5
	formerPoints       = -1.5
)

// successorShare is how much of its successor's margin in points a former claim gains.
const successorShare = 0.75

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
		h.Status, h.ValidUntil = schemas.Expired, h.claim.Until
		if successor := h.claim.SupersededBy.MemoryID; successor != (schemas.ID{}) || m.Status == schemas.Superseded {
			h.Status = schemas.Superseded
		}
	}
	h.setText(wording.TextOf(m, func(c schemas.Claim) bool { return h.claim != nil && c.Until.Equal(h.claim.Until) }))
	return h, h.Status != schemas.Active && (s.AsOf.IsZero() || !s.AsOf.Before(h.ValidUntil))
}

// supersedes reports whether a hit is the claim that retired a former one.
func (h *Hit) supersedes(former *Hit) bool {
	if former.claim == nil || h == former {
		return false
	}
	by := former.claim.SupersededBy
	return by.MemoryID == h.Memory.ID && (by.ClaimID == 0 || h.Memory.Kind == schemas.Routine || h.claim != nil && h.claim.ID == by.ClaimID)
}

// weighFormer moves former hits up for a question about the past, and otherwise down.
// "What did we use before Redis?" names the successor, so a former claim gains from how well that matches.
// If former claims are not to be shown, they lead to their corrections instead.
func (s *search) weighFormer(ctx context.Context, hits []Hit) ([]Hit, error) {
	if !s.IncludePast {
		return s.followCorrections(ctx, hits)
	}
	matched := slices.Clone(hits)
	for i := range hits {
		h, points := &hits[i], formerPoints
		if !h.isFormer() {
			continue
		}
		if s.question.past {
			points = askedForPastPoints
			for j := range matched {
				if successor := &matched[j]; j != i && successor.supersedes(h) {
					points += max(successor.points-h.points, 0) * successorShare
					h.scored.evidence, h.scored.unrelated = max(h.scored.evidence, successor.scored.evidence), false
				}
			}
		}
		h.addPoints("former", points)
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.scored.unrelated && !s.question.subjectless })
	slices.SortStableFunc(hits, byHitPoints)
	return hits, nil
}
