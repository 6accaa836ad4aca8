package retrieval

import (
	"context"
	"slices"
)

const (
	// Among the first agedMax hits, each gains agePoints for every earlier one, which loses as much.
	agedMax, agePoints = 4, 0.65
)

// weighAge favours the later of the leading Facts and Routines, since the gate misses some corrections.
// For a question about the past it favours the earlier. What was stated in one sitting is of one age.
func (s *search) weighAge(_ context.Context, hits []Hit) ([]Hit, error) {
	leading := hits[:min(len(hits), agedMax)]
	var points [agedMax]float64
	for i := range leading {
		for j := range leading {
			favoured, other := &leading[i], &leading[j]
			gap := favoured.since().Sub(other.since())
			if s.question.past {
				gap = -gap
			}
			if favoured.claim != nil && other.claim != nil && gap > sessionGap && !s.asksForOther(favoured, other) {
				points[i], points[j] = points[i]+agePoints, points[j]-agePoints
			}
		}
	}
	for i := range leading {
		leading[i].addPoints("recency", points[i])
	}
	slices.SortStableFunc(leading, byHitPoints)
	return hits, nil
}

// asksForOther reports whether two claims are much alike and the query's words pick the second,
// as "staging" does between the ports of production and staging.
func (s *search) asksForOther(h, other *Hit) bool {
	return other.scored.coverage > h.scored.coverage && s.likeness(h, other) > likenessMin
}
