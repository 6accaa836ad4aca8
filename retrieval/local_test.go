package retrieval_test

import (
	"slices"
	"testing"

	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/indextest"
	"gyrus/schemas"
)

func TestLocalMeetsTheContract(t *testing.T) {
	indextest.Run(t, func(_ *testing.T, feed retrieval.Feed) retrieval.Index { return retrieval.NewLocal(feed, 1<<30) })
}

func TestALargeWorkspaceIsSievedWithoutLosingNearVectors(t *testing.T) {
	p := newProse()
	s := filled(t, p, schemas.Fact, 8300)
	s.search("load")
	for range 20 {
		vector, near := p.vector(), p.vector()
		// A third of the components agree, for a cosine of about 0.33.
		copy(near.Values, vector.Values[:128])
		m := s.add(schemas.Fact, p.sentence(8), func(m *schemas.Memory) {
			m.VectorModel, m.Vectors = "current", schemas.Vectors{vec.Key(m.Body): near}
		})
		pool, err := s.Index.Candidates(t.Context(), s.request("").Scope, retrieval.Query{Vector: vector, Depth: 1})
		if err != nil || len(pool.Candidates) != 1 || pool.Candidates[0].Memory != m.ID {
			t.Fatalf("got %+v and %v", pool.Candidates, err)
		}
	}
}

func TestWorkspacesBeyondTheBudgetAreLoadedAgain(t *testing.T) {
	s := wordsOnly(t)
	local := retrieval.NewLocal(&s.store, 1)
	s.Index = local
	var memories []*schemas.Memory
	for range 3 {
		s.id = schemas.NewID()
		memories = append(memories, s.add(schemas.Fact, "Backups run nightly"))
	}
	for _, m := range slices.Repeat(memories, 2) {
		s.id = m.WorkspaceID
		s.expectFirst("backups", m)
		if loaded, _ := local.Size(); loaded != 1 {
			t.Errorf("%d workspaces are loaded", loaded)
		}
	}
}

func TestAnOfferIsTakenOnlyIfItIsAllThatTheIndexLacks(t *testing.T) {
	s := wordsOnly(t)
	local := s.Index.(*retrieval.Local)
	s.search("load")
	offered := s.add(schemas.Fact, "Backups run nightly")
	marked := offered.Clone()
	marked.Tags = []string{"offered"}
	local.Offer(s.id, offered.Stamp, []*schemas.Memory{marked})
	pool, err := local.Candidates(t.Context(), s.request("").Scope, retrieval.Query{Terms: []retrieval.Term{{Text: "backup"}}, Depth: 1})
	if err != nil || len(pool.Candidates) != 1 || !slices.Equal(pool.Candidates[0].Tags, marked.Tags) {
		t.Fatalf("the memory was read back: got %+v and %v", pool.Candidates, err)
	}

	before, own := s.add(schemas.Fact, "Invoices go out on Fridays"), s.add(schemas.Fact, "Builds run on Debian")
	local.Offer(s.id, own.Stamp, []*schemas.Memory{own})
	s.expectFirst("invoices", before)

	own, after := s.add(schemas.Fact, "Logs are kept for a week"), s.add(schemas.Fact, "Alerts go to Ana")
	local.Offer(s.id, own.Stamp, []*schemas.Memory{own})
	s.expectFirst("alerts", after)
}
