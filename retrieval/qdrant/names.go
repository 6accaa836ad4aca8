package qdrant

import (
	"context"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"gyrus/retrieval"
	"gyrus/schemas"
)

// nameBoost puts the points that have a name's terms before those that only match the query.
const nameBoost = 20

// named answers a query that has Names. Qdrant cannot filter by terms, so it is asked for
// the best by the name's terms, and for a frequent name also for the best by those and the query's.
func (v *View) named(ctx context.Context, query retrieval.Query, whole list, terms []int32) (found []retrieval.Candidate, _ error) {
	var lists, fetched []*list
	for _, places := range query.Names {
		name := make([]int32, len(places))
		for i, place := range places {
			name[i] = terms[place]
		}
		rarest := slices.MinFunc(name, func(a, b int32) int { return v.counts.Having[a] - v.counts.Having[b] })
		part := whole
		part.accepts = func(it *item) bool {
			return whole.accepts(it) && !slices.ContainsFunc(name, func(term int32) bool { return !slices.Contains(it.terms, term) })
		}
		_, plain := v.ranked(part, schemas.Vector{}, append(slices.Clip(terms[:query.Asked]), rarest))
		boosted, weights := *plain, v.rarities(slices.Concat(terms[:query.Asked], name))
		for _, term := range distinct(name) {
			weights[term] *= nameBoost
		}
		boosted.query = pb.NewQuerySparse(sparse(weights))
		if lists, fetched = append(lists, plain), append(fetched, &boosted); v.counts.Having[rarest] > plain.limit() {
			fetched = append(fetched, plain)
		}
	}
	if err := v.fetch(ctx, fetched...); err != nil {
		return nil, err
	}
	chosen := map[*item]bool{}
	for _, l := range lists {
		for _, it := range v.best(l) {
			if !chosen[it] {
				chosen[it], found = true, append(found, candidate(it, query.Vector, terms))
			}
		}
	}
	return found, nil
}
