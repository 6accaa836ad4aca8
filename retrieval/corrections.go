package retrieval

import (
	"cmp"
	"context"
	"slices"

	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	// correctedMax is how many retired claims are followed, and chainMax through how many corrections each.
	correctedMax, chainMax = 4, 4
	// A retired claim that is more than correctedBehind points behind the best hit is not read.
	correctedBehind = 5
)

// addCorrections lets a current claim be found by the words of the one that it retired, and returns those.
// A correction is often made in passing: "Celery talks to Redis now" does not say "broker".
func (s *search) addCorrections(ctx context.Context, hits []Hit) (_, corrected []Hit, _ error) {
	// One word is a search for that word, and should not find what no longer has it.
	if !s.AsOf.IsZero() || len(text.Words(s.Query)) < 2 && !text.IsUnspaced(s.Query) {
		return hits, nil, nil
	}
	retired, err := s.retiredMatches(ctx, func(points float64) bool { return len(hits) > 0 && points < hits[0].points-correctedBehind })
	if err != nil {
		return nil, nil, err
	}
	for _, old := range retired {
		if old.correction, err = s.currentSuccessor(ctx, old.claim.SupersededBy); err != nil {
			return nil, nil, err
		}
		correction, ok := s.hitOf(old.correction.MemoryID)
		// An edit takes words out of a memory so that they no longer find it.
		if !ok || correction.Memory == old.Memory {
			continue
		}
		if !slices.ContainsFunc(hits, func(h Hit) bool { return h.Memory == correction.Memory }) {
			correction.claim = cmp.Or(correction.Memory.Claim(old.correction.ClaimID), correction.claim)
			hits = appendUnmatched(hits, correction)
		}
		corrected = append(corrected, old)
	}
	return hits, corrected, nil
}

// retiredMatches returns hits for the retired claims that match the query best, scored as current ones are.
// Those that are too weak to matter are not read.
func (s *search) retiredMatches(ctx context.Context, tooWeak func(points float64) bool) ([]Hit, error) {
	query := Query{Terms: s.question.terms, Vector: s.Vector, Filter: Filter{Former: true}, Depth: correctedMax}
	pool, err := s.Index.Candidates(ctx, s.Scope, query)
	if err != nil {
		return nil, err
	}
	ranked := s.scorer.measureApart(pool.Candidates)
	for _, c := range ranked {
		c.Score = c.Signals.Dot(s.weights)
	}
	ranked = slices.DeleteFunc(ranked, func(c *Scored) bool { return c.unrelated || !c.Kind.HasClaims() || tooWeak(float64(c.Score)) })
	slices.SortFunc(ranked, byScore)
	hits, err := s.read(ctx, ranked[:min(len(ranked), correctedMax)])
	return slices.DeleteFunc(hits, func(h Hit) bool { return h.claim == nil }), err
}

// measureApart measures some candidates against the pool, without changing how the pool's own are measured.
func (s *scorer) measureApart(candidates []Candidate) (measured []*Scored) {
	var floor float32
	if len(s.closest) > 0 {
		floor = s.closest[len(s.closest)-1]
	}
	all := make([]Scored, len(candidates))
	for i := range all {
		c := &all[i]
		c.Candidate = &candidates[i]
		for _, m := range c.Matches {
			c.has.add(int(m.Term))
		}
		c.coverage = s.weigh(c.has)
		if c.closeness = s.closeness(c.Cosine); !c.HasCosine {
			c.closeness = s.closenessByWords(c, floor)
		}
		c.standout = max(c.closeness-floor, 0)
		s.measureThread(all[i : i+1])
		measured = append(measured, c)
	}
	s.weighEvidence(all, floor)
	return measured
}

// currentSuccessor follows a chain of corrections to its end, and loads the memories on the way.
func (s *search) currentSuccessor(ctx context.Context, ref schemas.ClaimRef) (schemas.ClaimRef, error) {
	for range chainMax {
		if ref.MemoryID == (schemas.ID{}) {
			break
		}
		if err := s.load(ctx, []schemas.ID{ref.MemoryID}); err != nil {
			return ref, err
		}
		m := s.memories[ref.MemoryID]
		if m == nil {
			break
		}
		claim := m.Claim(ref.ClaimID)
		if claim == nil && hasEnded(m) && len(m.Claims) > 0 {
			claim = &m.Claims[0]
		}
		if claim == nil || !claim.Retired() {
			return ref, nil
		}
		ref = claim.SupersededBy
	}
	return schemas.ClaimRef{}, nil
}
