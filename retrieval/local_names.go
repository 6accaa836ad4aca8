package retrieval

import "slices"

// byName returns the accepted slots that have all of a name's terms, the best first by
// the scores that scoreTerms left and by BM25 of the name's rarest term.
func (t *table) byName(s *scratch, terms []string, name []int32, accepts acceptor, depth int) []int32 {
	lists := make([]*postings, len(name))
	for i, number := range name {
		id, ok := t.words.ids[terms[number]]
		if !ok {
			return nil
		}
		lists[i] = &t.words.lists[id]
	}
	slices.SortStableFunc(lists, func(a, b *postings) int { return int(a.entries - b.entries) })
	rarity, mean := float32(Rarity(int(lists[0].entries), t.entries)), float32(t.meanLength())
	best := newLeaders(depth)
	for _, p := range slices.Backward(lists[0].slots) {
		score := s.scores[p.slot] + float32(rarity*Saturate(p.count, t.lengths[p.slot], mean))
		if score > best.bar && accepts.slot(p.slot) && !slices.ContainsFunc(lists[1:], func(l *postings) bool { _, has := l.find(p.slot); return !has }) {
			t.offer(&best, p.slot, score)
		}
	}
	return best.slots
}

// named answers a query that has Names.
func (t *table) named(s *scratch, q *Query, terms []string) []int32 {
	// A name that few entries have gives them all, so nothing needs a score.
	var asked []string
	for _, name := range q.Names {
		if !slices.ContainsFunc(name, func(term int32) bool { return t.words.entriesWith(terms[term]) <= q.Depth }) {
			asked = terms[:q.Asked]
		}
	}
	// A term that nearly all of many entries have is the most work to score, and adds next to nothing.
	const many = 1000
	t.scoreTerms(s, slices.DeleteFunc(slices.Clone(asked), func(term string) bool { return t.words.entriesWith(term) > many+t.entries*9/10 }))
	defer s.clearScores()
	var slots []int32
	for _, name := range q.Names {
		slots = append(slots, t.byName(s, terms, name, t.acceptor(&q.Filter), q.Depth)...)
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}
