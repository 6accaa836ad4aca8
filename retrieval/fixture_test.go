package retrieval_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"gyrus/internal/models"
	"gyrus/internal/models/modelstest"
	"gyrus/internal/text/dates"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/retrieval/probe"
	"gyrus/schemas"
)

// space is one workspace with a Searcher over it.
type space struct {
	testing.TB
	retrieval.Searcher
	id          schemas.ID
	store       memstore.Store
	edges       []schemas.Edge
	models      *models.Set // nil for a search by words alone
	calibration *retrieval.Calibration
}

var march10 = time.Date(2024, time.March, 10, 12, 0, 0, 0, time.UTC)

func wordsOnly(tb testing.TB) *space {
	s := &space{TB: tb, id: schemas.NewID()}
	s.Searcher = retrieval.Searcher{Index: retrieval.NewLocal(&s.store, 1<<30), Load: s.store.Load, Places: s.store.Places}
	return s
}

func withModels(tb testing.TB) *space {
	s := wordsOnly(tb)
	s.models = modelstest.Open(tb)
	var err error
	if s.calibration, err = retrieval.Calibrate(tb.Context(), s.models); err != nil {
		tb.Fatal(err)
	}
	probes, err := probe.For(tb.Context(), s.models)
	if err != nil {
		tb.Fatal(err)
	}
	s.Probes = func(context.Context) probe.Set { return *probes }
	return s
}

// bothWays runs a test with the models and without.
func bothWays(t *testing.T, test func(s *space)) {
	t.Helper()
	t.Run("WithModels", func(t *testing.T) { test(withModels(t)) })
	t.Run("WordsOnly", func(t *testing.T) { test(wordsOnly(t)) })
}

func (s *space) add(kind schemas.Kind, text string, changes ...func(*schemas.Memory)) *schemas.Memory {
	s.Helper()
	m := memstore.New(s.id, kind, march10, text)
	for _, change := range changes {
		change(m)
	}
	s.put(m)
	return m
}

func (s *space) put(m *schemas.Memory) {
	s.Helper()
	for _, mention := range dates.Find(m.Body, m.OccurredAt) {
		m.Dates = append(m.Dates, schemas.Period(mention.Period))
	}
	if s.models != nil {
		texts := retrieval.Texts(m)
		vectors, err := s.models.Embed(s.Context(), texts)
		if err != nil {
			s.Fatal(err)
		}
		m.VectorModel, m.Vectors = "current", schemas.Vectors{}
		for i, text := range texts {
			m.Vectors[vec.Key(text)] = vec.Quantize(vectors[i])
		}
	}
	s.store.Put(m)
}

func (s *space) request(query string) retrieval.Request {
	s.Helper()
	req := retrieval.Request{Scope: retrieval.Scope{Workspace: s.id, Stamp: s.store.Stamp(), Model: "current"}, Query: query}
	if s.models != nil {
		text, err := retrieval.InFirstPerson(s.Context(), s.Index, req.Scope, query)
		if err != nil {
			s.Fatal(err)
		}
		vector, err := s.models.EmbedQuery(s.Context(), text)
		if err != nil {
			s.Fatal(err)
		}
		s.calibration.SetVector(&req, vector)
	}
	return req
}

func (s *space) search(query string, changes ...func(*retrieval.Request)) retrieval.Result {
	s.Helper()
	req := s.request(query)
	for _, change := range changes {
		change(&req)
	}
	result, err := s.Search(s.Context(), req)
	if err != nil {
		s.Fatal(err)
	}
	return result
}

func (s *space) retrieve(args schemas.RetrieveArgs) schemas.Packet {
	s.Helper()
	packet, err := s.Retrieve(s.Context(), s.request(args.Query), args, func(context.Context, []schemas.ID) ([]schemas.Edge, error) {
		return s.edges, nil
	})
	if err != nil {
		s.Fatal(err)
	}
	return packet
}

func titles(result retrieval.Result) []string {
	var all []string
	for _, h := range result.Hits {
		all = append(all, h.Title)
	}
	return all
}

// expectFirst checks that a search begins with some memories, in order.
func (s *space) expectFirst(query string, want ...*schemas.Memory) {
	s.Helper()
	result := s.search(query)
	if !slices.EqualFunc(result.Hits[:min(len(want), len(result.Hits))], want, func(h retrieval.Hit, m *schemas.Memory) bool { return h.Memory.ID == m.ID }) {
		s.Errorf("%q: got %q, want %q first", query, titles(result), want[0].Title)
	}
}
