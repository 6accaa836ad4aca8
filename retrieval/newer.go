package retrieval

import (
	"context"
	"slices"

	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

const (
	// comparedMax is how many of the leading hits are compared with the others.
	comparedMax = 10
	// lookedUpMax is how many of the leading hits have a newer claim looked up for them, which the query itself may not find.
	lookedUpMax = 2
	// These are the judge's probabilities from which a replacement counts as possible, and as likely.
	possiblyReplaced, likelyReplaced = 0.03, 0.3
	// A hit that hands markedFrom of its odds to a later one is marked, and from passesFrom it always comes after it.
	markedFrom, passesFrom = 1.0 / 3, 0.5
)

// markNewer gives each hit the id of the later one that most likely changed what it says.
// The gate retires a claim only when it is sure. This step destroys nothing, so it acts on less.
func (s *search) markNewer(c Contest) {
	_, _, shares := c.Odds(&s.answerWeights().Present)
	strongest := make([]float64, len(c.Entrants))
	for k, h := range c.Handovers {
		older, later := c.Entrants[h.From], c.Entrants[h.To]
		known := h.Signals[answerJudged] >= judgedSignal(likelyReplaced) || h.Signals[answerRetired] > 0
		if shares[k] <= strongest[h.From] || !known && (shares[k] < markedFrom || older.isFormer()) || later.isFormer() || later.Memory == older.Memory {
			continue
		}
		strongest[h.From], older.NewerID, older.handsOver = shares[k], later.Memory.ID, 0
		if older.givesWayTo(later.Hit) && !s.question.past {
			older.handsOver = shares[k]
		}
	}
}

// probabilityOfReplacing returns the judge's finding, made when a memory was written, that it replaces what a hit says.
func (s *search) probabilityOfReplacing(older *Hit, m *schemas.Memory) (probability float64) {
	for i := range m.Claims {
		claim := &m.Claims[i]
		for _, finding := range claim.MayReplace {
			if finding.MemoryID != older.Memory.ID || m == older.Memory || !lifecycle.HoldsAt(*claim, s.AsOf) || claim.From.Before(older.since()) {
				continue
			}
			if finding.ClaimID == older.claim.ID || finding.ClaimID == 0 || older.Memory.Kind == schemas.Routine {
				probability = max(probability, float64(finding.Probability))
			}
		}
	}
	return probability
}

// replacesTerm is in the index for each memory that likely replaces another, so that no scan is needed to find it. No text gives such a term.
func replacesTerm(older schemas.ID) string { return "\x02" + older.String() }

// replacesTerms returns those of a memory with some current claims.
func replacesTerms(claims []schemas.Claim) (terms []string) {
	for _, claim := range claims {
		for _, finding := range claim.MayReplace {
			if finding.Probability >= likelyReplaced {
				terms = append(terms, replacesTerm(finding.MemoryID))
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// addReplacing adds the memories that the judge found likely to replace one of the first hits.
func (s *search) addReplacing(ctx context.Context, hits []Hit) ([]Hit, error) {
	const replacingMax = 12
	query := Query{Depth: replacingMax}
	var leading []Hit
	for _, older := range hits[:min(lookedUpMax, len(hits))] {
		if older.claim != nil && !older.isFormer() && older.scored.evidence >= relevantShare*weakBelow {
			leading, query.Terms = append(leading, older), append(query.Terms, Term{Text: replacesTerm(older.Memory.ID)})
		}
	}
	if len(leading) == 0 || !s.AsOf.IsZero() {
		return hits, nil
	}
	pool, err := s.Index.Candidates(ctx, s.Scope, query)
	if err != nil {
		return nil, err
	}
	ids := make([]schemas.ID, len(pool.Candidates))
	for i, c := range pool.Candidates {
		ids[i] = c.Memory
	}
	if err := s.load(ctx, ids); err != nil {
		return nil, err
	}
	for _, older := range leading {
		for _, id := range ids {
			listed := slices.ContainsFunc(hits, func(h Hit) bool { return h.Memory.ID == id })
			if m := s.visible(id); listed || m == nil || s.probabilityOfReplacing(&older, m) < likelyReplaced {
				continue
			}
			if h, ok := s.hitOf(id); ok {
				hits = appendUnmatched(hits, h)
			}
		}
	}
	return hits, nil
}

// appendUnmatched adds a hit that the query did not find, with no more points than any that it did.
func appendUnmatched(hits []Hit, h Hit) []Hit {
	for i := range hits {
		h.scored.Score = min(h.scored.Score, hits[i].ownPoints())
	}
	h.points = float64(h.scored.Score)
	return append(hits, h)
}

// newerFirst moves each hit before those that it more likely than not has changed, whatever their standing.
func newerFirst(hits []Hit) {
	for i := range hits {
		// Each move starts the scan again, so that a chain of corrections ends with its last.
		for moves, j := 0, i+1; j < len(hits) && moves < len(hits); j++ {
			if older, later := &hits[i], &hits[j]; older.handsOver >= passesFrom && older.NewerID == later.Memory.ID && !later.isFormer() {
				later.Relevant = later.Relevant || older.Relevant
				moveUp(hits, j, i, "newer")
				moves, j = moves+1, i
			}
		}
	}
}
