package retrieval

import (
	"context"
	"slices"
	"sync"

	"gyrus/internal/text"
	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// scratch holds a search's workspace-sized buffers, which are reused.
type scratch struct {
	picks, focused []int32
	cosines        []float32
	sieve          cosine.Sieve
	// scores is by slot, and all zero between searches; scored lists the slots that are not.
	scores []float32
	scored []int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// scoreTerms sets s.scores to each slot's BM25 score, until clearScores.
func (t *table) scoreTerms(s *scratch, terms []string) {
	if len(s.scores) < len(t.roles) {
		s.scores = make([]float32, cap(t.lengths))
	}
	mean := float32(t.meanLength())
	for _, term := range terms {
		id, ok := t.words.ids[term]
		if !ok {
			continue
		}
		list := &t.words.lists[id]
		rarity := float32(Rarity(int(list.entries), t.entries))
		for _, p := range list.slots {
			if s.scores[p.slot] == 0 {
				s.scored = append(s.scored, p.slot)
			}
			s.scores[p.slot] += float32(rarity * Saturate(p.count, t.lengths[p.slot], mean))
		}
	}
}

func (s *scratch) clearScores() {
	for _, slot := range s.scored {
		s.scores[slot] = 0
	}
	s.scored = s.scored[:0]
}

// Candidates implements Index.
func (l *Local) Candidates(ctx context.Context, scope Scope, query Query) (Pool, error) {
	f, err := l.open(ctx, scope)
	if err != nil {
		return Pool{}, err
	}
	s := scratches.Get().(*scratch)
	f.mu.RLock()
	defer f.mu.RUnlock()
	pool := f.table.candidates(s, &query)
	scratches.Put(s)
	return pool, nil
}

func (t *table) candidates(s *scratch, q *Query) Pool {
	pool := Pool{Entries: t.entries, MeanLength: t.meanLength(), Terms: make([]TermCount, len(q.Terms))}
	terms := make([]string, len(q.Terms))
	for i, term := range q.Terms {
		terms[i] = t.spell(term)
		pool.Terms[i] = TermCount{terms[i], t.words.entriesWith(terms[i])}
	}
	if q.Depth == 0 {
		return pool
	}
	vector := cosine.NewQuery(q.Vector)
	if len(q.Names) > 0 {
		pool.Candidates = t.describe(t.named(s, q, terms), &vector, terms)
		return pool
	}
	t.scoreTerms(s, terms)
	defer s.clearScores()

	accepts := t.acceptor(&q.Filter)
	s.picks = s.picks[:0]
	if len(q.Vector.Values) > 0 {
		s.picks = accepts.all(s.picks)
	}
	slots := append(t.byVector(s, &vector, s.picks, q.Depth), t.byTerms(s, accepts.slot, q.Depth)...)
	for _, focus := range q.Focus {
		holds := func(slot int32) bool { return focus.Holds(t.records[slot].entry) }
		s.focused = slices.DeleteFunc(append(s.focused[:0], s.picks...), func(slot int32) bool { return !holds(slot) })
		slots = append(slots, t.byVector(s, &vector, s.focused, q.Depth/2)...)
		slots = append(slots, t.byTerms(s, func(slot int32) bool { return accepts.slot(slot) && holds(slot) }, q.Depth/2)...)
	}
	slots = t.withNeighbours(slots, accepts, q.Reach)
	pool.Candidates = t.describe(slots, &vector, terms)
	return pool
}

// spell returns the term to search for.
func (t *table) spell(term Term) string {
	if term.Word == "" || t.words.entriesWith(term.Text) > 0 {
		return term.Text
	}
	best, most := term.Text, 0
	for _, other := range text.Respellings(term.Word) {
		if n := t.words.entriesWith(other); n > most {
			best, most = other, n
		}
	}
	return best
}

// acceptor applies a filter to slots. It reads a slot's record only if its role cannot tell.
type acceptor struct {
	t      *table
	need   role
	filter *Filter
}

func (t *table) acceptor(f *Filter) acceptor {
	a := acceptor{t: t, need: isEntry}
	if f.Former {
		a.need = isFormer
	} else if f.AsOf.IsZero() {
		a.need = isCurrent
	}
	if len(f.Kinds) > 0 || len(f.Tags) > 0 || !f.AsOf.IsZero() || f.Range != (schemas.Range{}) {
		a.filter = f
	}
	return a
}

func (a acceptor) slot(slot int32) bool {
	return a.t.roles[slot]&a.need != 0 && (a.filter == nil || a.filter.Accepts(a.t.records[slot].entry))
}

// all appends every accepted slot.
func (a acceptor) all(slots []int32) []int32 {
	for slot, r := range a.t.roles {
		if r&a.need != 0 && (a.filter == nil || a.slot(int32(slot))) {
			slots = append(slots, int32(slot))
		}
	}
	return slots
}

// exactMax is the most vectors that a scan compares in full. Of more, it compares those with the nearest sketches.
const exactMax = 8192

// byVector returns the picks with the highest cosines, best first.
func (t *table) byVector(s *scratch, vector *cosine.Query, picks []int32, depth int) []int32 {
	if len(vector.Values) == 0 {
		return nil
	}
	if len(picks) > exactMax && t.centre != nil {
		picks = s.sieve.Nearest(t.centre.SketchOfQuery(vector.Vector), t.sketches, picks, 512+16*depth+len(picks)/100)
	}
	s.cosines = slices.Grow(s.cosines[:0], len(picks))[:len(picks)]
	vector.Scan(t.vectors, picks, s.cosines)
	best := newLeaders(depth)
	// Going backwards lets the newer of two equals win.
	for i, score := range slices.Backward(s.cosines) {
		if score > best.bar {
			t.offer(&best, picks[i], score)
		}
	}
	return best.slots
}

// byTerms returns the accepted slots that scoreTerms scored highest, best first.
func (t *table) byTerms(s *scratch, accepts func(int32) bool, depth int) []int32 {
	best := newLeaders(depth)
	for _, slot := range slices.Backward(s.scored) {
		if score := s.scores[slot]; score > best.bar && accepts(slot) {
			t.offer(&best, slot, score)
		}
	}
	return best.slots
}

// offer adds a slot to the leaders, where a memory has one entry at most.
func (t *table) offer(l *leaders, slot int32, score float32) {
	if t.roles[slot]&hasSiblings != 0 {
		memory := t.records[slot].entry.Memory
		if i := slices.IndexFunc(l.slots, func(other int32) bool { return t.records[other].entry.Memory == memory }); i >= 0 {
			if l.scores[i] >= score {
				return
			}
			l.drop(i)
		}
	}
	l.add(slot, score)
}

// withNeighbours adds the slots near each in its thread, and removes duplicates.
func (t *table) withNeighbours(slots []int32, accepts acceptor, reach int) []int32 {
	slices.Sort(slots)
	slots = slices.Compact(slots)
	for _, slot := range slots {
		e := t.records[slot].entry
		thread := t.threads[e.Thread]
		for _, other := range thread[t.seek(thread, e.Position-reach):] {
			if t.records[other].entry.Position > e.Position+reach {
				break
			}
			if accepts.slot(other) {
				slots = append(slots, other)
			}
		}
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

func (t *table) describe(slots []int32, vector *cosine.Query, terms []string) []Candidate {
	cosines := make([]float32, len(slots))
	vector.Scan(t.vectors, slots, cosines)
	// A bit for each id's low byte lets most terms skip the search through ids.
	ids := make([]int32, len(terms))
	var maybe [256]bool
	for i, term := range terms {
		ids[i] = -1
		if id, ok := t.words.ids[term]; ok {
			ids[i], maybe[uint8(id)] = id, true
		}
	}
	candidates := make([]Candidate, len(slots))
	matches := make([]Match, 0, 2*len(slots))
	for i, slot := range slots {
		start := len(matches)
		for at, id := range t.records[slot].terms {
			if !maybe[uint8(id)] {
				continue
			}
			if term := slices.Index(ids, id); term >= 0 {
				matches = append(matches, Match{int32(term), int32(at)})
			}
		}
		candidates[i] = Candidate{Entry: t.records[slot].entry, Vector: t.vectors[slot], Matches: slices.Clip(matches[start:])}
		if cosines[i] != cosine.Missing {
			candidates[i].Cosine, candidates[i].HasCosine = cosines[i], true
		}
	}
	return candidates
}

// leaders keeps the best few slots, best first. Only a score above bar may be added.
type leaders struct {
	slots  []int32
	scores []float32
	size   int
	bar    float32
}

func newLeaders(size int) leaders { return leaders{size: size, bar: cosine.Missing} }

func (l *leaders) add(slot int32, score float32) {
	at := len(l.scores)
	for at > 0 && l.scores[at-1] < score {
		at--
	}
	l.slots, l.scores = slices.Insert(l.slots, at, slot), slices.Insert(l.scores, at, score)
	if len(l.slots) > l.size {
		l.drop(l.size)
	}
	if len(l.slots) == l.size && l.size > 0 {
		l.bar = l.scores[l.size-1]
	}
}

func (l *leaders) drop(i int) {
	l.slots, l.scores = slices.Delete(l.slots, i, i+1), slices.Delete(l.scores, i, i+1)
}
