package retrieval

import (
	"cmp"
	"context"
	"slices"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// NearestNaming returns, for each of some names, at most k current Facts that have it, the nearest to a claim
// first. If the embedder KnowsRoles, the nearest are those that may say the same kind of thing of the name.
func NearestNaming(ctx context.Context, index Index, scope Scope, claim ClaimQuery, keys []string, k int) (ids []schemas.ID, err error) {
	var analyzer text.Analyzer
	query := Query{Vector: claim.Vector, Filter: Filter{Kinds: []schemas.Kind{schemas.Fact}}, Depth: 2 * perName}
	query.number(analyzer.Terms(claim.Text))
	query.Asked = len(query.Terms)
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return len(analyzer.Terms(key)) == 0 })
	for _, key := range keys {
		query.Names = append(query.Names, query.number(analyzer.Terms(key)))
	}
	if len(keys) == 0 {
		return nil, nil
	}
	pool, err := index.Candidates(ctx, scope, query)
	for i, name := range query.Names {
		type near struct {
			*Candidate
			nearness float32
		}
		var naming []near
		nearness := nearnessTo(claim, keys[i], KnowsRoles(scope.Model))
		for at := range pool.Candidates {
			if c := &pool.Candidates[at]; sight(nil, c.Matches, name).count > 0 {
				naming = append(naming, near{c, nearness(c)})
			}
		}
		slices.SortFunc(naming, func(a, b near) int {
			return cmp.Or(cmp.Compare(b.nearness, a.nearness), len(b.Matches)-len(a.Matches), a.Memory.Compare(b.Memory))
		})
		for _, c := range naming[:min(len(naming), k)] {
			ids = append(ids, c.Memory)
		}
	}
	return ids, err
}

// nearnessTo returns a measure of how near an entry is to what a claim says of a name, before the entry's text is read.
func nearnessTo(claim ClaimQuery, key string, knowsRoles bool) func(*Candidate) float32 {
	if !knowsRoles {
		return func(c *Candidate) float32 { return c.Cosine }
	}
	const cosineWeight = 3
	role, _ := RoleOf(claim, key)
	return func(c *Candidate) float32 {
		first, later := loadRoleMap().fact[0].apply(c.Vector, Role{}), loadRoleMap().fact[1].apply(c.Vector, Role{})
		return max(role.Likeness(&first), role.Likeness(&later)) + float32(cosineWeight*c.Cosine)
	}
}
