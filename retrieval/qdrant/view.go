package qdrant

import (
	"cmp"
	"context"
	"maps"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"gyrus/internal/termcount"
	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// Tail is the memories that changed after the stamp that a copy has reached.
// It takes the place of whatever the copy holds of them. The zero value is empty.
type Tail struct {
	changed map[schemas.ID]bool
	items   []*item
	counts  schemas.TermCounts
}

// ReadTail reads a workspace's changes after a stamp.
func ReadTail(ctx context.Context, feed retrieval.Feed, scope retrieval.Scope, after int64) (*Tail, error) {
	latest := map[schemas.ID]*schemas.Memory{}
	_, err := feed.Changes(ctx, scope.Workspace, after, func(m *schemas.Memory) {
		if other := latest[m.ID]; other == nil || other.Stamp <= m.Stamp {
			latest[m.ID] = m
		}
	})
	tail := &Tail{changed: map[schemas.ID]bool{}}
	var analyzer text.Analyzer
	for id, m := range latest {
		items := tenant(scope.Workspace).items(&analyzer, m, scope.Model)
		tail.changed[id], tail.items = true, append(tail.items, items...)
		termcount.Add(&tail.counts, tally(id, items), 1)
	}
	return tail, err
}

// Counter returns the counts of what a copy holds, for some distinct terms and
// without some memories. It also returns those of the memories that had been counted.
type Counter func(ctx context.Context, workspace schemas.ID, terms []int32, without []schemas.ID) (schemas.TermCounts, []schemas.ID, error)

// View is a workspace as its copy and a tail show it together. It serves one question.
type View struct {
	// Store is nil if the tail is the whole workspace.
	Store     *Store
	Count     Counter
	Workspace schemas.ID
	Tail      *Tail

	counts schemas.TermCounts
	// stale are the memories of the tail that the copy has older points of.
	stale []schemas.ID
	// items has the tail's, and those that Qdrant has returned so far.
	items []*item
	seen  map[string]*item
}

func (v *View) tenant() tenant { return tenant(v.Workspace) }

// begin reads the counts of the terms that the question may use.
func (v *View) begin(ctx context.Context, terms []int32) (err error) {
	v.items, v.seen = slices.Clip(v.Tail.items), map[string]*item{}
	v.counts, terms = schemas.TermCounts{Having: map[int32]int{}}, distinct(terms)
	if v.Store != nil {
		if v.counts, v.stale, err = v.Count(ctx, v.Workspace, terms, slices.Collect(maps.Keys(v.Tail.changed))); err != nil {
			return err
		}
	}
	if v.counts.Entries == 0 {
		v.Store = nil
	}
	termcount.Add(&v.counts, schemas.TermTally{Entries: v.Tail.counts.Entries, Length: v.Tail.counts.Length}, 1)
	for _, term := range terms {
		v.counts.Having[term] += v.Tail.counts.Having[term]
	}
	return nil
}

// rarities weighs terms by how few entries have them.
func (v *View) rarities(terms []int32) map[int32]float32 {
	weights := make(map[int32]float32, len(terms))
	for _, term := range terms {
		weights[term] = float32(retrieval.Rarity(v.counts.Having[term], v.counts.Entries))
	}
	return weights
}

// list is the best items by one measure.
type list struct {
	// query is nil for a list in no order. It and filter ask Qdrant for what accepts and score choose here.
	query   *pb.Query
	using   *string
	filter  []*pb.Condition
	accepts func(*item) bool
	score   func(*item) (float32, bool)
	size    int
	// byMemory keeps only each memory's best item.
	byMemory bool

	// memories are those that Qdrant has returned for the list.
	memories []schemas.ID
}

// ranked returns two lists like one: by cosine with a vector, and by BM25.
func (v *View) ranked(like list, vector schemas.Vector, terms []int32) (dense, lexical *list) {
	dense, lexical = new(like), new(like)
	dense.query, dense.using = pb.NewQueryDense(floats(vector)), new(denseVector)
	dense.score = func(it *item) (float32, bool) { return cosine(vector, it) }
	if len(vector.Values) == 0 {
		dense.size = 0
	}

	terms = distinct(terms)
	rarities, mean := v.rarities(terms), float32(termcount.MeanLength(v.counts))
	lexical.query, lexical.using = pb.NewQuerySparse(sparse(rarities)), new(sparseVector)
	counts := make([]float32, len(terms))
	lexical.score = func(it *item) (score float32, _ bool) {
		clear(counts)
		for _, term := range it.terms {
			if at, found := slices.BinarySearch(terms, term); found {
				counts[at]++
			}
		}
		for at, count := range counts {
			if count > 0 {
				score += rarities[terms[at]] * retrieval.Saturate(count, float32(len(it.terms)), mean)
			}
		}
		return score, score > 0
	}
	if len(terms) == 0 {
		lexical.size = 0
	}
	return dense, lexical
}

func cosine(vector schemas.Vector, it *item) (float32, bool) {
	if len(vector.Values) == 0 || len(vector.Values) != len(it.vector.Values) {
		return 0, false
	}
	return vec.Cosine(vector, it.vector), true
}

// limit is how many points to ask for. The margin makes up for Qdrant's order being approximate.
func (l *list) limit() int { return l.size + l.size/4 + 2 }

// fetch adds Qdrant's candidates for some lists to the view's items. It asks
// again for a list that a few long memories have filled, leaving those out.
func (v *View) fetch(ctx context.Context, lists ...*list) error {
	lists = slices.DeleteFunc(slices.Clone(lists), func(l *list) bool { return l.size == 0 })
	for v.Store != nil && len(lists) > 0 {
		request := &pb.QueryBatchPoints{CollectionName: v.Store.collection}
		for _, l := range lists {
			request.QueryPoints = append(request.QueryPoints, v.request(l))
		}
		found, err := v.Store.points.QueryBatch(ctx, request)
		if err != nil {
			return err
		}
		var again []*list
		for i, result := range found.GetResult() {
			l := lists[i]
			for _, point := range result.GetResult() {
				it, err := v.note(point)
				if err != nil {
					return err
				}
				if l.byMemory && !slices.Contains(l.memories, it.Entry.Memory) {
					l.memories = append(l.memories, it.Entry.Memory)
				}
			}
			if l.byMemory && len(result.GetResult()) == l.limit() && len(l.memories) < l.size {
				again = append(again, l)
			}
		}
		lists = again
	}
	return nil
}

func (v *View) request(l *list) *pb.QueryPoints {
	filter := all(append([]*pb.Condition{v.tenant().owns()}, l.filter...)...)
	if without := slices.Concat(v.stale, l.memories); len(without) > 0 {
		filter.MustNot = []*pb.Condition{pb.NewMatchInts(fieldKeys, v.tenant().memoryKeys(without)...)}
	}
	return &pb.QueryPoints{
		CollectionName: v.Store.collection, Query: l.query, Using: l.using, Filter: filter,
		Limit: new(uint64(l.limit())), WithPayload: pb.NewWithPayloadInclude(fieldItem),
	}
}

// note adds a point to the view's items, unless they have it or the tail has its memory.
func (v *View) note(point *pb.ScoredPoint) (*item, error) {
	if it := v.seen[point.GetId().GetUuid()]; it != nil {
		return it, nil
	}
	it, err := unpack(point.GetPayload())
	if err != nil {
		return nil, err
	}
	if v.seen[point.GetId().GetUuid()] = it; !v.Tail.changed[it.Entry.Memory] {
		v.items = append(v.items, it)
	}
	return it, nil
}

// best chooses a list's items from the view's. Of two equals, the newer wins.
func (v *View) best(l *list) []*item {
	type scored struct {
		*item
		score float32
	}
	var passing []scored
	for _, it := range v.items {
		if l.size > 0 && l.accepts(it) {
			if score, ok := l.score(it); ok {
				passing = append(passing, scored{it, score})
			}
		}
	}
	slices.SortFunc(passing, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(b.Entry.Memory[:], a.Entry.Memory[:]), b.Slot-a.Slot)
	})
	var chosen []*item
	taken := map[schemas.ID]bool{}
	for _, s := range passing {
		if len(chosen) < l.size && !taken[s.Entry.Memory] {
			chosen, taken[s.Entry.Memory] = append(chosen, s.item), l.byMemory
		}
	}
	return chosen
}

// unordered scores a list that has no query.
func unordered(*item) (float32, bool) { return 0, true }
