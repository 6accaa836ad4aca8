package retrieval

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/retrieval/probe"
	"gyrus/schemas"
)

// Searcher ranks what an Index returns. It is safe for concurrent use.
type Searcher struct {
	Index Index
	// Load reads memories from the store, in any order, leaving out those that are gone.
	Load func(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error)
	// Places lists the store's memories, newest first.
	Places func(ctx context.Context, workspace schemas.ID, listing schemas.Listing) ([]schemas.ListPlace, error)
	// Weights replace DefaultWeights when set.
	Weights *Weights
	// AnswerWeights replace the fitted ones when set.
	AnswerWeights *AnswerWeights
	// WalkWeights replace DefaultWalkWeights when set.
	WalkWeights *WalkWeights
	// KnowsRoles is what the function of that name says of the embedder.
	KnowsRoles bool
	// EmbedPhrase, if set, returns the vector of a few words of a query.
	EmbedPhrase func(ctx context.Context, phrase string) (schemas.Vector, error)
	// Probes, if set, returns the embedder's. Only the profile and the choice of what to offer unasked call it.
	Probes func(ctx context.Context) probe.Set
	// Graph, if set, is asked about the names that a search follows.
	Graph Entities
}

// Request is one search.
type Request struct {
	Scope
	Query string
	// Vector is the query's, from Calibration.SetVector. Without one, the search is by words alone.
	Vector schemas.Vector
	// Baseline is the embedder's mean cosine between a query and an unrelated
	// passage, and StoredBaseline that between two unrelated passages.
	Baseline, StoredBaseline float32
	// Kinds, Tags and Range filter. Entities only boost.
	Kinds          []schemas.Kind
	Tags, Entities []string
	Range          schemas.Range
	// AsOf is zero for the present. Now defaults to the clock.
	AsOf, Now time.Time
	// IncludePast also finds former claims. A question about the past finds them without it, unless CurrentOnly is set.
	IncludePast, CurrentOnly bool
	// Follow also finds the memories that the best hits lead to, by the names in them.
	Follow bool
	// Unasked marks a query that is a user's prompt. Only hits that are likely to help are returned.
	Unasked bool
	// ExceptSession leaves out the captured messages of that session.
	ExceptSession string
	// Limit defaults to 10, and to more for a question that asks for a list.
	Limit   int
	Explain bool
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
	probes   probe.Set
	// memories has those that were read, and nil for one that is gone.
	memories map[schemas.ID]*schemas.Memory
	support  float64
	// recent is when the newest memories occurred, if the question asks for the latest.
	recent schemas.Period
	// usualLimit is how many hits are returned even if they are not relevant.
	usualLimit int
	// overview is set once the hits are in an order that does not come from matching, such as newest first.
	overview bool
	// answered is set if a chain of facts surely answers the query, so that further hits would be filler.
	answered bool
}

const (
	// depth is how many memories each list of candidates holds, unless the limit asks for more.
	depth = 40
	// extraRead is how many memories beyond the limit are read, to stand in for stale ones and to be lifted by later steps.
	extraRead = 5
	// searchLimit is the default limit of a search, and listLimit that for a question such as "list all…".
	searchLimit, listLimit = 10, 20
)

func (s *Searcher) begin(req Request, defaultLimit int) *search {
	if req.Now.IsZero() {
		req.Now = time.Now()
	}
	run := &search{
		Searcher: s, Request: req, filter: Filter{Kinds: req.Kinds, Tags: FoldAll(req.Tags), AsOf: req.AsOf, Range: req.Range},
		scored: scoredBuffers.Get().(*[]Scored), weights: cmp.Or(s.Weights, DefaultWeights()).of(&req),
		memories: map[schemas.ID]*schemas.Memory{}, usualLimit: cmp.Or(req.Limit, defaultLimit),
	}
	run.question = readQuestion(&run.analyzer, &req)
	if run.Limit = run.usualLimit; req.Limit == 0 && run.question.all {
		run.Limit = listLimit
	}
	run.question.past = run.question.past && !req.CurrentOnly
	run.IncludePast = req.IncludePast || run.question.past
	return run
}

// scoredBuffers lets searches of conversations reuse their largest allocation.
var scoredBuffers = sync.Pool{New: func() any { return new([]Scored) }}

// end lets another search reuse this one's buffer, after which no Hit's scored may be read.
func (s *search) end() {
	clear(*s.scored)
	scoredBuffers.Put(s.scored)
}

// Search returns the memories that best answer a request.
func (s *Searcher) Search(ctx context.Context, req Request) (Result, error) {
	run := s.begin(req, searchLimit)
	defer run.end()
	hits, err := run.hits(ctx, "")
	if err != nil {
		return Result{}, err
	}
	run.arrange(hits)
	if req.Unasked {
		if hits, err = run.putLessonsFirst(ctx, run.keepHelpful(hits)); err != nil {
			return Result{}, err
		}
		hits = hits[:min(len(hits), offeredMax)]
	}
	hits = run.finish(hits)
	run.fitSnippets(hits)
	return Result{Hits: hits, Weak: run.weak(), Support: run.support}, nil
}

// hits returns somewhat more than Limit hits, by relevance, with their standing noted but not yet applied.
func (s *search) hits(ctx context.Context, favoured schemas.Kind) ([]Hit, error) {
	if s.Unasked {
		s.loadProbes(ctx)
	}
	ranked, err := s.score(ctx, favoured)
	if err != nil {
		return nil, err
	}
	if ranked, err = s.followNames(ctx, ranked); err != nil {
		return nil, err
	}
	hits, err := s.read(ctx, s.shortlist(ranked, favoured))
	if err != nil {
		return nil, err
	}
	for _, step := range [...]func(context.Context, []Hit) ([]Hit, error){
		s.weighAnswers,
		liftChains,
		s.weighStanding,
		s.weighRecency,
		s.giveOverview,
	} {
		if hits, err = step(ctx, hits); err != nil {
			return nil, err
		}
	}
	return hits, nil
}

// Score returns every candidate for a request with its signals, best first. It is what weights are fitted on.
func (s *Searcher) Score(ctx context.Context, req Request) ([]*Scored, error) {
	return s.begin(req, searchLimit).score(ctx, "")
}

func (s *search) score(ctx context.Context, favoured schemas.Kind) ([]*Scored, error) {
	if err := s.findCandidates(ctx, favoured); err != nil {
		return nil, fmt.Errorf("finding candidates: %w", err)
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

func (s *search) findCandidates(ctx context.Context, favoured schemas.Kind) (err error) {
	query := Query{Terms: s.question.terms, Vector: s.Vector, Filter: s.filter, Depth: max(depth, s.Limit+extraRead), Reach: reach}
	if len(s.question.periods) > 0 {
		query.Focus = append(query.Focus, Focus{During: s.question.widened()})
	}
	if favoured != "" {
		query.Focus = append(query.Focus, Focus{Kind: favoured})
	}
	if s.question.latest {
		if s.recent, err = s.recentPeriod(ctx); err != nil {
			return err
		}
		query.Focus, query.Depth = append(query.Focus, Focus{During: []schemas.Period{s.recent}}), 2*depth
	}
	if s.pool, err = s.Index.Candidates(ctx, s.Scope, query); err != nil || !s.IncludePast {
		return err
	}
	query.Filter.Former, query.Focus, query.Reach = true, nil, 0
	former, err := s.Index.Candidates(ctx, s.Scope, query)
	s.pool.Candidates = append(s.pool.Candidates, former.Candidates...)
	return err
}

// byScore puts the best first, and of two equals the newer.
func byScore(a, b *Scored) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(b.OccurredAt.Compare(a.OccurredAt), bytes.Compare(b.Memory[:], a.Memory[:]), a.Number-b.Number)
}

// shortlist picks the best entry of each memory that is worth reading, and its best former one: the
// leaders, and beyond them a few that a later step may lift.
func (s *search) shortlist(ranked []*Scored, favoured schemas.Kind) []*Scored {
	type key struct {
		memory schemas.ID
		former bool
	}
	size, liftable := s.Limit+extraRead, 8
	if s.question.past || s.question.latest {
		liftable = depth
	}
	var chosen []*Scored
	seen := map[key]bool{}
	for _, c := range ranked {
		k, leader := key{c.Memory, s.isFormer(c.Entry)}, len(chosen) < size
		mayRise := c.Pinned || c.Kind == favoured || k.former && s.question.past || s.question.latest && isBetween(c.OccurredAt, s.recent)
		if !leader && (liftable == 0 || !mayRise) || seen[k] || c.unrelated && (!k.former || !s.question.past) {
			continue
		}
		if !leader {
			liftable--
		}
		seen[k] = true
		chosen = append(chosen, c)
	}
	return chosen
}

// read loads the memories of some entries, and returns a hit for each that may be shown, the best by itself first.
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
		h, ok := s.hitOf(c.Memory)
		if s.isFormer(c.Entry) {
			h, ok = s.formerHitOf(c.Memory)
		}
		if !ok {
			continue
		}
		h.scored, h.points, h.Path, h.NewerID = c, float64(c.Score-c.lift), c.way.path(), c.newerID
		if spans := splitBody(h.Body); c.Number >= 0 && c.Number < len(spans) {
			h.Start, h.End = spans[c.Number].start, spans[c.Number].end
		}
		hits = append(hits, h)
	}
	slices.SortStableFunc(hits, byHitPoints)
	return hits, nil
}

// load reads those of the memories that it has not yet.
func (s *search) load(ctx context.Context, ids []schemas.ID) error {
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
	if err != nil {
		return fmt.Errorf("loading the hits: %w", err)
	}
	for _, m := range memories {
		s.memories[m.ID] = m
	}
	return nil
}

// visible returns a loaded memory if it was current at the time searched, or else nil.
func (s *search) visible(id schemas.ID) *schemas.Memory {
	if m := s.memories[id]; m != nil && lifecycle.VisibleAt(m, s.AsOf) {
		return m
	}
	return nil
}

// passesFilter checks the kinds, tags and range again, since an index may be behind the store.
func (s *search) passesFilter(m *schemas.Memory) bool {
	filter, entry := s.filter, entryOf(m)
	filter.AsOf, entry.Current = time.Time{}, true
	return filter.Accepts(&entry)
}

// hitOf makes a hit, with no points, of a loaded memory. It reports false if the search may not show it.
func (s *search) hitOf(id schemas.ID) (Hit, bool) {
	m := s.visible(id)
	if m == nil || !s.passesFilter(m) || s.ExceptSession != "" && m.SessionID == s.ExceptSession && m.IsTranscript() {
		return Hit{}, false
	}
	h := newHit(m)
	h.setText(wording.TextAt(m, s.AsOf))
	h.claim = s.bestClaim(m, func(c schemas.Claim) bool { return lifecycle.HoldsAt(c, s.AsOf) })
	return h, true
}

// finish cuts arranged hits to the limit, and explains them if asked.
func (s *search) finish(hits []Hit) []Hit {
	kept := hits[:min(len(hits), s.usualLimit)]
	for _, h := range hits[len(kept):] {
		if h.Relevant && len(kept) < s.Limit {
			kept = append(kept, h)
		}
	}
	for i := 0; s.Explain && i < len(kept); i++ {
		kept[i].Explain = explain(&kept[i], s.weights)
	}
	return kept
}
