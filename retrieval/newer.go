package retrieval

import (
	"context"
	"fmt"
	"slices"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// newerHit is a later memory that may give another value for what a hit says.
type newerHit struct {
	id schemas.ID
	// allowance is by how many points it may trail the hit and still go before it.
	allowance float64
}

const (
	// comparedMax is how many of the leading hits are compared with the others.
	comparedMax = 10
	// lookedUpMax is how many of the leading hits have a newer claim looked up for them, which the query itself may not find.
	lookedUpMax = 2
	// likelyReplaced is the judge's probability from which the newer claim always goes first.
	likelyReplaced = 0.3
	// possiblyReplaced is the probability from which it goes first unless it trails by more than possiblePoints.
	possiblyReplaced, possiblePoints = 0.03, 2
	// Without a finding of the judge's, a newer claim may trail by pointsPerLikeness for each unit of likeness above likenessMin.
	likenessMin, pointsPerLikeness = 0.45, 10
	// nearBest is the least evidence of a hit, as a share of the best one's, for likeness to count.
	nearBest = 0.85
	// always is an allowance that no gap in points exceeds.
	always = 1000
)

// findNewer notes, for each leading hit, the later hits that may have changed what it says.
// The gate retires a claim only when it is sure. This step destroys nothing, so it acts on less.
func (s *search) findNewer(ctx context.Context, hits []Hit) ([]Hit, error) {
	hits, err := s.addReplacing(ctx, hits)
	if err != nil {
		return nil, fmt.Errorf("looking for newer claims: %w", err)
	}
	for i := range hits[:min(len(hits), max(comparedMax, s.Limit))] {
		older := &hits[i]
		var newest *Hit
		for j := range hits {
			later := &hits[j]
			if older.claim == nil || later.claim == nil || later.isFormer() || j == i {
				continue
			}
			allowance := s.allowance(older, later)
			if allowance == 0 {
				continue
			}
			if later.points+allowance <= older.points {
				// It matches too poorly to go first, but the reader is told of what the judge suspected.
				if newest == nil && allowance >= possiblePoints {
					older.NewerID = later.Memory.ID
				}
				continue
			}
			// What a person stands behind does not give way to an agent's word on a guess.
			if older.isFormer() || !older.backedByPerson() || later.backedByPerson() {
				older.newer = append(older.newer, newerHit{later.Memory.ID, allowance})
			}
			if later.Memory != older.Memory && (newest == nil || byAge(later, newest) > 0) {
				newest, older.NewerID = later, later.Memory.ID
			}
		}
	}
	return hits, nil
}

func (h *Hit) backedByPerson() bool {
	return h.Memory.Authority == schemas.High || h.claim.BackedByPerson
}

// allowance returns by how many points one hit may trail another and still be taken for its newer version, or 0.
func (s *search) allowance(older, later *Hit) float64 {
	if older.isFormer() {
		return always * float64(flag(later.supersedes(older)))
	}
	if older.Memory == later.Memory {
		return 0
	}
	if probability := s.probabilityOfReplacing(older, later.Memory); probability >= likelyReplaced {
		return always
	} else if probability >= possiblyReplaced {
		return possiblePoints
	}
	writtenTogether := older.Memory.CreatedAt.Equal(later.Memory.CreatedAt) && older.since().Equal(later.since())
	if byAge(later, older) <= 0 || writtenTogether || older.Memory.Kind != later.Memory.Kind || s.question.all || !older.Relevant || !later.Relevant {
		return 0
	}
	// If the query's words tell the two apart, as "staging" does, they are about different things.
	if s.termsIn(older.Title+"\n"+older.claim.Text) != s.termsIn(later.Title+"\n"+later.claim.Text) {
		return 0
	}
	// Two that both match far worse than the best hit are not two answers.
	if older.scored.evidence < nearBest*s.support {
		return 0
	}
	// What a chain added to its points does not make it a better answer to the same thing.
	return max(pointsPerLikeness*(s.likeness(older, later)-likenessMin)-float64(later.scored.lift), 0)
}

// probabilityOfReplacing returns the judge's finding, made when a memory was written, that it replaces what a hit says.
func (s *search) probabilityOfReplacing(older *Hit, m *schemas.Memory) (probability float64) {
	for _, claim := range m.Claims {
		for _, finding := range claim.MayReplace {
			about := finding.ClaimID == older.claim.ID || finding.ClaimID == 0 || older.Memory.Kind == schemas.Routine
			if finding.MemoryID == older.Memory.ID && about && lifecycle.HoldsAt(claim, s.AsOf) && !claim.From.Before(older.since()) {
				probability = max(probability, float64(finding.Probability))
			}
		}
	}
	return probability
}

// likeness returns how alike two hits' claims are, from about 0 to 1: by their vectors, or else by their words.
func (s *search) likeness(a, b *Hit) float64 {
	first, second := s.vectorOf(a.Memory, a.claim), s.vectorOf(b.Memory, b.claim)
	if len(first.Values) > 0 && len(first.Values) == len(second.Values) {
		return float64((vec.Cosine(first, second) - s.StoredBaseline) / (1 - s.StoredBaseline))
	}
	words, others := text.FoldedWords(a.claim.Text), text.FoldedWords(b.claim.Text)
	total := len(words) + len(others)
	shared := slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(others, word) })
	return 2 * float64(len(shared)) / float64(max(total, 1))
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
		if older.claim != nil && !older.isFormer() && older.Relevant {
			leading, query.Terms = append(leading, older), append(query.Terms, Term{Text: replacesTerm(older.Memory.ID)})
		}
	}
	if len(leading) == 0 || !s.AsOf.IsZero() || s.overview {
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
				last := hits[len(hits)-1]
				h.points, h.Score = last.points, last.Score
				hits = append(hits, h)
			}
		}
	}
	return hits, nil
}

// newerFirst moves each newer hit before the hits that it may have changed. For a question about the past, it is the other way round.
func (s *search) newerFirst(hits []Hit) {
	outdates := func(later, older *Hit) bool {
		return !later.isFormer() && slices.ContainsFunc(older.newer, func(n newerHit) bool {
			return n.id == later.Memory.ID && later.points+n.allowance > older.points && (!s.question.past || n.allowance == always)
		})
	}
	for i := range hits {
		// Each move starts the scan again, so that a chain of corrections ends with its last.
		for moves, j := 0, i+1; j < len(hits) && moves < len(hits); j++ {
			later, older, why := &hits[j], &hits[i], "newer"
			if s.question.past {
				later, older, why = older, later, "former"
			}
			if outdates(later, older) {
				hits[j].Relevant = hits[j].Relevant || hits[i].Relevant
				moveUp(hits, j, i, why)
				moves, j = moves+1, i
			}
		}
	}
}
