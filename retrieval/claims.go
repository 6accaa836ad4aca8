package retrieval

import (
	"slices"

	"gyrus/schemas"
)

// claimsReadMax bounds the claims of one hit that are compared with the query.
const claimsReadMax = 200

// bestClaim returns the claim of a memory that answers the query best, or nil if it has none.
func (s *search) bestClaim(m *schemas.Memory) (best *schemas.Claim) {
	var bestMatch float32
	for i := range m.Claims[:min(len(m.Claims), claimsReadMax)] {
		claim := &m.Claims[i]
		if !claim.HoldsAt(s.AsOf) {
			continue
		}
		match := s.scorer.weigh(s.termsIn(claim.Text)) / 4
		if vector := s.vectorOf(m, claim); len(vector.Values) > 0 && len(s.Vector.Values) > 0 {
			match += s.scorer.closeness(s.Vector.Cosine(vector))
		}
		if best == nil || match > bestMatch {
			best, bestMatch = claim, match
		}
	}
	return best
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
	return m.Vectors.Of(claim.Text)
}
