package retrieval

import (
	"cmp"
	"context"
	"slices"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// NearestNaming returns, for each of some names, at most k current Facts that have it, the nearest to a claim first.
func NearestNaming(ctx context.Context, index Index, scope Scope, claim ClaimQuery, keys []string, k int) (ids []schemas.ID, err error) {
	var analyzer text.Analyzer
	query := Query{Vector: claim.Vector, Filter: Filter{Kinds: []schemas.Kind{schemas.Fact}}, Depth: 2 * perName}
	query.number(analyzer.Terms(claim.Text))
	query.Asked = len(query.Terms)
	for _, key := range keys {
		if name := query.number(analyzer.Terms(key)); len(name) > 0 {
			query.Names = append(query.Names, name)
		}
	}
	if len(query.Names) == 0 {
		return nil, nil
	}
	pool, err := index.Candidates(ctx, scope, query)
	slices.SortFunc(pool.Candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), len(b.Matches)-len(a.Matches), a.Memory.Compare(b.Memory))
	})
	for _, name := range query.Names {
		taken := 0
		for _, c := range pool.Candidates {
			if taken < k && sight(nil, c.Matches, name).count > 0 {
				ids, taken = append(ids, c.Memory), taken+1
			}
		}
	}
	return ids, err
}
