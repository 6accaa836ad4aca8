package retrieval

import (
	"slices"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// claimsReadMax bounds the claims of one hit that are compared with the query.
const claimsReadMax = 200

// bestClaim returns the one of some of a memory's claims that answers the query best, or nil if there are none.
func (s *search) bestClaim(m *schemas.Memory, among func(schemas.Claim) bool) (best *schemas.Claim) {
	var bestMatch float32
	for i, read := 0, 0; i < len(m.Claims) && read < claimsReadMax; i++ {
		claim := &m.Claims[i]
		if !among(*claim) {
			continue
		}
		if len(m.Claims) == 1 || s.Query == "" {
			return claim
		}
		read++
		if match := s.matchOf(m, claim); best == nil || match > bestMatch {
			best, bestMatch = claim, match
		}
	}
	return best
}

// matchOf returns how well a claim answers the query. "What did we use before Redis?" names
// the successor, so for a question about the past a retired claim may match by that one instead.
func (s *search) matchOf(m *schemas.Memory, claim *schemas.Claim) float32 {
	ownMatch := func(m *schemas.Memory, claim *schemas.Claim) float32 {
		return s.claimCloseness(m, claim) + s.scorer.weigh(s.termsIn(claim.Text))/4
	}
	match := ownMatch(m, claim)
	if later, successor := s.successorOf(claim); successor != nil && s.question.past {
		match = max(match, ownMatch(later, successor))
	}
	return match
}

// successorOf returns the claim that replaced one, with its memory, if that is loaded.
func (s *search) successorOf(claim *schemas.Claim) (*schemas.Memory, *schemas.Claim) {
	later := s.memories[claim.SupersededBy.MemoryID]
	if later == nil {
		return nil, nil
	}
	return later, later.Claim(claim.SupersededBy.ClaimID)
}

// claimCloseness returns how close a claim is to the query, or 0 if either has no vector.
func (s *search) claimCloseness(m *schemas.Memory, claim *schemas.Claim) float32 {
	if vector := s.vectorOf(m, claim); len(vector.Values) > 0 && len(vector.Values) == len(s.Vector.Values) {
		return s.scorer.closeness(vec.Cosine(s.Vector, vector))
	}
	return 0
}

// termsIn returns the query's terms that a text has.
func (s *search) termsIn(passage string) (has termSet) {
	for _, token := range s.analyzer.Tokens(passage) {
		if i := slices.IndexFunc(s.pool.Terms, func(t TermCount) bool { return t.Text == token.Term }); i >= 0 {
			has.add(i)
		}
	}
	return has
}

// vectorOf returns a claim's vector, or none if the present embedder has not made one.
func (s *search) vectorOf(m *schemas.Memory, claim *schemas.Claim) schemas.Vector {
	if m.VectorModel != s.Model {
		return schemas.Vector{}
	}
	return vec.Of(m.Vectors, claim.Text)
}
