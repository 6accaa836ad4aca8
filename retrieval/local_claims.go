package retrieval

import (
	"context"
	"slices"

	"gyrus/internal/text"
	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// NearestClaims implements Index.
func (l *Local) NearestClaims(ctx context.Context, scope Scope, kind schemas.Kind, claims []ClaimQuery, k int) ([][]schemas.ClaimRef, error) {
	f, err := l.open(ctx, scope)
	if err != nil {
		return nil, err
	}
	// The lock is held for one group at a time: a writer that waits for it holds up every search.
	const groupSize = 8
	s := scratches.Get().(*scratch)
	var analyzer text.Analyzer
	nearest := make([][]schemas.ClaimRef, 0, len(claims))
	for group := range slices.Chunk(claims, groupSize) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.mu.RLock()
		nearest = append(nearest, f.table.nearestClaims(s, &analyzer, claimRoles[kind], group, k)...)
		f.mu.RUnlock()
	}
	scratches.Put(s)
	return nearest, nil
}

func (t *table) nearestClaims(s *scratch, analyzer *text.Analyzer, want role, claims []ClaimQuery, k int) [][]schemas.ClaimRef {
	keys := make([]uint64, len(claims))
	var maybe [1 << 10]bool
	for i, claim := range claims {
		keys[i] = RepeatKey(claim.Text)
		maybe[keys[i]%uint64(len(maybe))] = true
	}
	exact := map[uint64][]int32{}
	s.picks = s.picks[:0]
	for slot, r := range t.roles {
		if r&want == 0 {
			continue
		}
		s.picks = append(s.picks, int32(slot))
		if key := t.repeats[slot]; maybe[key%uint64(len(maybe))] && slices.Contains(keys, key) {
			exact[key] = append(exact[key], int32(slot))
		}
	}
	nearest := make([][]schemas.ClaimRef, len(claims))
	for i, claim := range claims {
		terms := analyzer.Terms(claim.Text)
		slices.Sort(terms)
		t.scoreTerms(s, slices.Compact(terms))
		lexical := t.byTerms(s, func(slot int32) bool { return t.roles[slot]&want != 0 }, k)
		s.clearScores()
		vector := cosine.NewQuery(claim.Vector)
		for _, slot := range MergeNearest(exact[keys[i]], t.byVector(s, &vector, s.picks, k), lexical, k) {
			rec := &t.records[slot]
			nearest[i] = append(nearest[i], schemas.ClaimRef{MemoryID: rec.entry.Memory, ClaimID: int(rec.claim)})
		}
	}
	return nearest
}
