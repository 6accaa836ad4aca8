package retrieval

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Searcher ranks what an Index returns. It is safe for concurrent use.
type Searcher struct {
	Index Index
	// Load reads memories from the store, in any order, leaving out those that are gone.
	Load func(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error)
	// Weights replace DefaultWeights when set.
	Weights *Signals
}

// Request is one search.
type Request struct {
	Scope
	Query string
	// Vector is the query's. Without one, the search is by words alone.
	Vector schemas.Vector
	// Baseline is the embedder's mean cosine between a query and an unrelated passage.
	Baseline float32
	// Kinds and Tags filter. Entities only boost.
	Kinds          []schemas.Kind
	Tags, Entities []string
	// AsOf is zero for the present. Now defaults to the clock.
	AsOf, Now time.Time
	// Limit defaults to 10.
	Limit   int
	Explain bool
}

// Result is the hits of a search, best first.
type Result struct {
	Hits []Hit
	// Weak is set when no hit is a good match, and Support is the measure behind it, from 0 to 1.
	Weak    bool
	Support float64
	// Degraded is for the caller to say what the search had to do without.
	Degraded string
}

// Hit is one memory that a search found.
type Hit struct {
	Memory *schemas.Memory
	// Title and Body are the memory's text at the time that was searched.
	Title, Body string
	// Start and End are the bytes of Body that make up the matching passage. Snippet is the best part of it.
	Start, End int
	Snippet    string
	// Score is between 0 and 1, and never rises down the list.
	Score float64
	// Relevant is set if the memory's own text matches well, and not far worse than the best hit's.
	Relevant bool
	// Explain is set if the request asked for it.
	Explain []schemas.Reason

	scored *Scored
	// claim is the claim that matches best, if the memory has claims.
	claim *schemas.Claim
	// points orders the hits: the weighted signals, then what adjust added.
	points      float64
	adjustments []schemas.Reason
	// marks are the query's terms in the passage, once a snippet has needed them.
	marks []text.Token
	// snippetAt and matchAt are the bytes of Body at which the latest snippet and its match start.
	snippetAt, matchAt int
}

// search is one request on its way through a Searcher.
type search struct {
	*Searcher
	Request
	analyzer text.Analyzer
	question question
	filter   Filter
	pool     Pool
	scorer   scorer
	scored   *[]Scored
	weights  *Signals
	memories map[schemas.ID]*schemas.Memory
	support  float64
}

// depth is how many memories each list of candidates holds, unless the limit asks for more.
const depth = 40

// spare is how many memories beyond the limit are read, to stand in for stale ones and to be lifted by their standing.
const spare = 5

func (s *Searcher) begin(req Request) *search {
	if req.Limit <= 0 {
		req.Limit = 10
	}
	if req.Now.IsZero() {
		req.Now = time.Now()
	}
	run := &search{Searcher: s, Request: req, filter: Filter{Kinds: req.Kinds, Tags: FoldAll(req.Tags), AsOf: req.AsOf}}
	run.scored = scoredBuffers.Get().(*[]Scored)
	run.question = readQuestion(&run.analyzer, &req)
	run.weights = cmp.Or(s.Weights, DefaultWeights())
	return run
}

// scoredBuffers spares each search of a conversation its largest allocation.
var scoredBuffers = sync.Pool{New: func() any { return new([]Scored) }}

// end lets another search reuse this one's buffer, after which no Hit's scored may be read.
func (s *search) end() {
	clear(*s.scored)
	scoredBuffers.Put(s.scored)
}

// Search returns the memories that best answer a request.
func (s *Searcher) Search(ctx context.Context, req Request) (Result, error) {
	run := s.begin(req)
	defer run.end()
	hits, err := run.hits(ctx, "")
	if err != nil {
		return Result{}, err
	}
	hits = run.finish(arrange(hits))
	run.fitSnippets(hits)
	return Result{Hits: hits, Weak: run.weak(), Support: run.support}, nil
}

// Score returns every candidate for a request with its signals, best first. It is what weights are fitted on.
func (s *Searcher) Score(ctx context.Context, req Request) ([]*Scored, error) {
	return s.begin(req).score(ctx, "")
}

func (s *search) score(ctx context.Context, favoured schemas.Kind) ([]*Scored, error) {
	query := Query{Terms: s.question.terms, Vector: s.Vector, Filter: s.filter, Depth: max(depth, s.Limit+spare), Reach: reach}
	if len(s.question.periods) > 0 {
		query.Focus = append(query.Focus, Focus{During: s.question.widened()})
	}
	if favoured != "" {
		query.Focus = append(query.Focus, Focus{Kind: favoured})
	}
	var err error
	if s.pool, err = s.Index.Candidates(ctx, s.Scope, query); err != nil {
		return nil, err
	}
	s.scorer = scorer{q: &s.question, pool: &s.pool, baseline: s.Baseline}
	all := s.scorer.measure(*s.scored)
	*s.scored = all
	ranked := make([]*Scored, len(all))
	for i := range all {
		all[i].Score = all[i].Signals.Dot(s.weights)
		ranked[i] = &all[i]
	}
	slices.SortFunc(ranked, byScore)
	return ranked, nil
}

// byScore puts the best first, and of two equals the newer.
func byScore(a, b *Scored) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(b.OccurredAt.Compare(a.OccurredAt), bytes.Compare(b.Memory[:], a.Memory[:]), a.Number-b.Number)
}

// hits returns somewhat more than Limit hits, by relevance, with their standing noted but not yet applied.
func (s *search) hits(ctx context.Context, favoured schemas.Kind) ([]Hit, error) {
	ranked, err := s.score(ctx, favoured)
	if err != nil {
		return nil, err
	}
	hits, err := s.read(ctx, s.shortlist(ranked, favoured))
	if err != nil {
		return nil, err
	}
	s.judge(hits)
	return hits, nil
}

// read loads the memories of some entries, and returns a hit for each that may be shown, best first.
func (s *search) read(ctx context.Context, chosen []*Scored) ([]Hit, error) {
	ids := make([]schemas.ID, len(chosen))
	for i, c := range chosen {
		ids[i] = c.Memory
	}
	if err := s.load(ctx, ids); err != nil {
		return nil, err
	}
	hits := make([]Hit, 0, len(chosen))
	for _, c := range chosen {
		if m := s.memories[c.Memory]; m != nil && s.accepts(m) {
			hits = append(hits, s.hit(m, c))
		}
	}
	return hits, nil
}

// shortlist picks the best entry of each memory that is worth reading: the
// leaders, and beyond them a few that pinning or the intent may lift.
func (s *search) shortlist(ranked []*Scored, favoured schemas.Kind) []*Scored {
	const liftedMax = 8
	size, lifted := s.Limit+spare, 0
	var chosen []*Scored
	seen := map[schemas.ID]bool{}
	for _, c := range ranked {
		leader := len(chosen) < size
		if !leader && (lifted == liftedMax || !c.Pinned && c.Kind != favoured) || seen[c.Memory] || c.unrelated {
			continue
		}
		if !leader {
			lifted++
		}
		seen[c.Memory] = true
		chosen = append(chosen, c)
	}
	return chosen
}

// load reads those of the memories that it has not yet, and keeps the ones that may be shown.
func (s *search) load(ctx context.Context, ids []schemas.ID) error {
	if s.memories == nil {
		s.memories = make(map[schemas.ID]*schemas.Memory, len(ids))
	}
	var wanted []schemas.ID
	for _, id := range ids {
		if _, asked := s.memories[id]; !asked {
			s.memories[id], wanted = nil, append(wanted, id)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	memories, err := s.Load(ctx, s.Workspace, wanted)
	for _, m := range memories {
		if m.VisibleAt(s.AsOf) {
			s.memories[m.ID] = m
		}
	}
	return err
}

// accepts checks the filter again, since an index may be behind the store.
func (s *search) accepts(m *schemas.Memory) bool {
	filter, entry := Filter{Kinds: s.filter.Kinds, Tags: s.filter.Tags}, Entry{Current: true, Kind: m.Kind}
	if len(filter.Tags) > 0 {
		entry.Tags = FoldAll(m.Tags)
	}
	return filter.Accepts(&entry)
}

func (s *search) hit(m *schemas.Memory, c *Scored) Hit {
	h := Hit{Memory: m, scored: c, points: float64(c.Score)}
	h.Title, h.Body = m.TextAt(s.AsOf)
	h.End = len(h.Body)
	if spans := splitBody(h.Body); c.Number >= 0 && c.Number < len(spans) {
		h.Start, h.End = spans[c.Number].start, spans[c.Number].end
	}
	h.claim = s.bestClaim(m)
	return h
}

// finish cuts arranged hits to the limit, and explains them if asked.
func (s *search) finish(hits []Hit) []Hit {
	hits = hits[:min(len(hits), s.Limit)]
	for i := 0; s.Explain && i < len(hits); i++ {
		hits[i].Explain = explain(&hits[i], s.weights)
	}
	return hits
}

const weakNote = "No memory matches this well. Do not take any of these for an answer without checking it."

// SearchResult returns the result of search_memory.
func (r Result) SearchResult() schemas.SearchResult {
	result := schemas.SearchResult{Results: make([]schemas.SearchHit, len(r.Hits)), Weak: r.Weak}
	for i, h := range r.Hits {
		result.Results[i] = schemas.SearchHit{
			ID: h.Memory.ID, Kind: h.Memory.Kind, Label: h.Memory.Kind.Label(), Title: shorten(h.Title, titleMax), Snippet: h.Snippet,
			Score: h.Score, OccurredAt: h.Memory.OccurredAt, Explain: h.Explain, Place: h.Place(),
		}
	}
	if r.Weak {
		result.Note = noteOnWeak(len(r.Hits))
	}
	return result
}

func noteOnWeak(hits int) string {
	if hits == 0 {
		return "No memory matches this."
	}
	return weakNote
}
