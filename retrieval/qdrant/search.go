package qdrant

import (
	"context"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"gyrus/internal/termcount"
	"gyrus/internal/text"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// Candidates answers the Index's question of that name.
func (v *View) Candidates(ctx context.Context, query retrieval.Query) (retrieval.Pool, error) {
	pool, err := v.spell(ctx, query.Terms)
	if err != nil {
		return pool, err
	}
	terms := make([]int32, len(pool.Terms))
	for i, term := range pool.Terms {
		terms[i] = v.tenant().term(term.Text)
	}

	whole := list{filter: v.conditions(query.Filter), size: query.Depth, byMemory: true}
	whole.accepts = func(it *item) bool { return it.Passage && query.Filter.Accepts(&it.Entry) }
	if len(query.Names) > 0 {
		pool.Candidates, err = v.named(ctx, query, whole, terms)
		return pool, err
	}
	parts := []list{whole}
	for _, focus := range query.Focus {
		part := whole
		part.filter, part.size = append(slices.Clip(whole.filter), within(focus)), query.Depth/2
		part.accepts = func(it *item) bool { return whole.accepts(it) && focus.Holds(&it.Entry) }
		parts = append(parts, part)
	}
	var lists []*list
	for _, part := range parts {
		dense, lexical := v.ranked(part, query.Vector, terms)
		lists = append(lists, dense, lexical)
	}
	if err := v.fetch(ctx, lists...); err != nil {
		return pool, err
	}
	chosen := map[*item]bool{}
	for _, l := range lists {
		for _, it := range v.best(l) {
			chosen[it] = true
		}
	}
	if err := v.addNeighbours(ctx, chosen, whole, query.Reach); err != nil {
		return pool, err
	}
	for _, it := range v.items {
		if chosen[it] {
			pool.Candidates = append(pool.Candidates, candidate(it, query.Vector, terms))
		}
	}
	return pool, nil
}

// spell returns a pool with the counts, and with each term that no entry has respelled.
func (v *View) spell(ctx context.Context, terms []retrieval.Term) (retrieval.Pool, error) {
	t := v.tenant()
	spellings := make([][]string, len(terms))
	for i, term := range terms {
		spellings[i] = []string{term.Text}
	}
	if err := v.begin(ctx, t.terms(slices.Concat(spellings...))); err != nil {
		return retrieval.Pool{}, err
	}
	for i, term := range terms {
		if v.counts.Having[t.term(term.Text)] == 0 {
			spellings[i] = append(spellings[i], text.Respellings(term.Word)...)
		}
	}
	if wanted := slices.Concat(spellings...); len(wanted) > len(terms) {
		if err := v.begin(ctx, t.terms(wanted)); err != nil {
			return retrieval.Pool{}, err
		}
	}
	pool := retrieval.Pool{Entries: v.counts.Entries, MeanLength: termcount.MeanLength(v.counts), Terms: make([]retrieval.TermCount, len(terms))}
	for i := range terms {
		for at, text := range spellings[i] {
			if entries := v.counts.Having[t.term(text)]; at == 0 || entries > pool.Terms[i].Entries {
				pool.Terms[i] = retrieval.TermCount{Text: text, Entries: entries}
			}
		}
	}
	return pool, nil
}

// conditions says to Qdrant what Filter.Accepts does.
func (v *View) conditions(f retrieval.Filter) []*pb.Condition {
	conditions := []*pb.Condition{pb.NewMatch(fieldIs, isCurrent)}
	upTo := &pb.Range{Lte: new(float64(instant(f.AsOf)))}
	switch {
	case f.Former && f.AsOf.IsZero():
		conditions = []*pb.Condition{pb.NewMatch(fieldIs, isFormer)}
	case f.Former:
		conditions = []*pb.Condition{pb.NewMatch(fieldIs, isFormer), pb.NewRange(fieldUntil, upTo)}
	case !f.AsOf.IsZero():
		conditions = []*pb.Condition{
			pb.NewRange(fieldFrom, upTo), pb.NewFilterAsCondition(&pb.Filter{MustNot: []*pb.Condition{pb.NewRange(fieldUntil, upTo)}}),
		}
	}
	for field, period := range map[string]schemas.Period{fieldInstant: f.Range.Instants, fieldOccurred: f.Range.Days} {
		if !period.From.IsZero() {
			conditions = append(conditions, pb.NewRange(field, &pb.Range{Gte: new(float64(instant(period.From)))}))
		}
		if !period.Until.IsZero() {
			conditions = append(conditions, pb.NewRange(field, &pb.Range{Lt: new(float64(instant(period.Until)))}))
		}
	}
	for _, tag := range f.Tags {
		conditions = append(conditions, pb.NewMatchInt(fieldKeys, v.tenant().tagKey(tag)))
	}
	var kinds []string
	for _, kind := range f.Kinds {
		kinds = append(kinds, isKind(kind))
	}
	if len(kinds) > 0 {
		conditions = append(conditions, pb.NewMatchKeywords(fieldIs, kinds...))
	}
	return conditions
}

// within says to Qdrant what Focus.Holds does.
func within(focus retrieval.Focus) *pb.Condition {
	either := []*pb.Condition{pb.NewMatch(fieldIs, isKind(focus.Kind))}
	for _, period := range focus.During {
		either = append(either, pb.NewRange(fieldOccurred, &pb.Range{Gte: new(float64(instant(period.From))), Lt: new(float64(instant(period.Until)))}))
	}
	return pb.NewFilterAsCondition(&pb.Filter{Should: either})
}

// addNeighbours also chooses the items of a list that are within reach of a chosen one in its thread.
func (v *View) addNeighbours(ctx context.Context, chosen map[*item]bool, whole list, reach int) error {
	wanted := map[place]bool{}
	for it := range chosen {
		if e := &it.Entry; e.Thread != (schemas.ID{}) {
			for position := max(e.Position-reach, 0); position <= e.Position+reach; position++ {
				wanted[place{e.Thread, position}] = true
			}
		}
	}
	var keys []int64
	for p := range wanted {
		keys = append(keys, v.tenant().placeKey(p))
	}
	var known []*pb.PointId
	for id := range v.seen {
		known = append(known, pb.NewID(id))
	}
	if err := v.fetch(ctx, &list{size: len(keys), filter: append(slices.Clip(whole.filter),
		pb.NewMatchInts(fieldKeys, keys...), pb.NewFilterAsCondition(&pb.Filter{MustNot: []*pb.Condition{pb.NewHasID(known...)}}),
	)}); err != nil {
		return err
	}
	for _, it := range v.items {
		if wanted[place{it.Entry.Thread, it.Entry.Position}] && whole.accepts(it) {
			chosen[it] = true
		}
	}
	return nil
}

func candidate(it *item, vector schemas.Vector, terms []int32) retrieval.Candidate {
	c := retrieval.Candidate{Entry: &it.Entry, Vector: it.vector}
	c.Cosine, c.HasCosine = cosine(vector, it)
	for at, term := range it.terms {
		if index := slices.Index(terms, term); index >= 0 {
			c.Matches = append(c.Matches, retrieval.Match{Term: int32(index), At: int32(at)})
		}
	}
	return c
}

// ClaimsPerView is how many claims to give one call of NearestClaims, which makes one request of them all.
const ClaimsPerView = 16

// NearestClaims answers the Index's question of that name.
func (v *View) NearestClaims(ctx context.Context, kind schemas.Kind, claims []retrieval.ClaimQuery, k int) ([][]schemas.ClaimRef, error) {
	t := v.tenant()
	var analyzer text.Analyzer
	terms := make([][]int32, len(claims))
	for i, claim := range claims {
		terms[i] = t.terms(analyzer.Terms(claim.Text))
	}
	if err := v.begin(ctx, slices.Concat(terms...)); err != nil {
		return nil, err
	}
	ofKind := list{filter: []*pb.Condition{pb.NewMatch(fieldIs, isClaim(kind))}, size: k}
	ofKind.accepts = func(it *item) bool { return it.Claim != 0 && it.Entry.Kind == kind }
	var lists []*list
	for i, claim := range claims {
		key := retrieval.RepeatKey(claim.Text)
		exact := &list{
			filter: append(slices.Clip(ofKind.filter), pb.NewMatchInt(fieldKeys, t.repeatKey(key))), size: k, score: unordered,
			accepts: func(it *item) bool { return it.Repeat == key && ofKind.accepts(it) },
		}
		dense, lexical := v.ranked(ofKind, claim.Vector, terms[i])
		lists = append(lists, exact, dense, lexical)
	}
	if err := v.fetch(ctx, lists...); err != nil {
		return nil, err
	}
	var nearest [][]schemas.ClaimRef
	for three := range slices.Chunk(lists, 3) {
		var refs []schemas.ClaimRef
		for _, it := range retrieval.MergeNearest(v.best(three[0]), v.best(three[1]), v.best(three[2]), k) {
			refs = append(refs, schemas.ClaimRef{MemoryID: it.Entry.Memory, ClaimID: it.Claim})
		}
		nearest = append(nearest, refs)
	}
	return nearest, nil
}
