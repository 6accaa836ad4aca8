package retrieval_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"gyrus/retrieval"
	"gyrus/schemas"
)

// chat stores lines as the messages of one thread.
func (s *space) chat(lines ...string) (messages []*schemas.Memory) {
	thread := schemas.NewID()
	for i, line := range lines {
		messages = append(messages, s.add(schemas.Moment, line, func(m *schemas.Memory) { m.Thread, m.Position = thread, i }))
	}
	return messages
}

func TestSpeakersBecomeTheFirstPerson(t *testing.T) {
	s := wordsOnly(t)
	s.chat(slices.Repeat([]string{"Ana Lind: I swam", "Ben: my turn", "Error: disk full"}, 6)...)
	for query, want := range map[string]string{
		"Where did Ana swim?":           "Where did I swim?",
		"What is Ana Lind’s best time?": "What is my best time?",
		"What did Ana tell Ben?":        "What did I tell Ben?",
		"Ben's turn":                    "my turn",
		"did ben swim":                  "did I swim",
		"Is Big ben a clock?":           "Is Big ben a clock?",
		"Which Error did Carla see?":    "Which Error did Carla see?",
	} {
		if got, err := retrieval.InFirstPerson(t.Context(), s.Index, s.request("").Scope, query); got != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", query, got, err, want)
		}
	}
}

func TestAnAnswerIsFoundByItsQuestion(t *testing.T) {
	bothWays(t, func(s *space) {
		s.chat("Ana: hi", "Ben: I repainted the hall", "Ana: lovely", "Ben: it took all weekend")
		messages := s.chat("Ana: morning", "Ben: hey", "Ana: where did you go on holiday", "Ben: oh", "Ben: we drove around Iceland", "Ana: wow")
		hits := s.search("Where did Ben go on holiday?").Hits
		if !slices.ContainsFunc(hits[:3], func(h retrieval.Hit) bool { return h.Memory.ID == messages[4].ID }) {
			s.Errorf("got %q", titles(retrieval.Result{Hits: hits}))
		}
	})
}

func TestASummaryDrawsOnWhatTheAssistantSaidToo(t *testing.T) {
	s := wordsOnly(t)
	reply := s.chat("User: I have 2 questions", "Assistant: The 3 boiler quotes differ in the warranty", "User: I see")[1]
	for query, heldAgainst := range map[string]bool{"Which boiler quotes did I get?": true, "Summarize the boiler quotes": false} {
		hits := s.search(query, func(r *retrieval.Request) { r.Explain = true }).Hits
		at := slices.IndexFunc(hits, func(h retrieval.Hit) bool { return h.Memory.ID == reply.ID })
		if at < 0 || slices.ContainsFunc(hits[at].Explain, func(r schemas.Reason) bool { return r.Signal == "speaker" }) != heldAgainst {
			t.Errorf("%q: got %+v", query, hits)
		}
	}
}

func TestAnEventOutranksItsUnrelatedNeighbours(t *testing.T) {
	bothWays(t, func(s *space) {
		events := s.chat("Rotated the signing key", "The disk on the build agent filled up", "Merged the refund feature", "Renewed the domain")
		fact := s.add(schemas.Fact, "Build agents have a 100 GB disk")
		hits := s.search("build agent disk").Hits
		if ids := []schemas.ID{hits[0].Memory.ID, hits[1].Memory.ID}; !slices.Contains(ids, events[1].ID) || !slices.Contains(ids, fact.ID) {
			s.Errorf("got %q", titles(retrieval.Result{Hits: hits}))
		}
	})
}

func TestAFactOutranksAChatThatOnlyTouchesOnIt(t *testing.T) {
	bothWays(t, func(s *space) {
		s.chat("Ana: is the API up?", "Ben: I restarted it at 9", "Ana: my port of call is Lisbon", "Ben: I love Lisbon")
		s.expectFirst("API port", s.add(schemas.Fact, "The API port is 9090"))
	})
}

func TestStandingOrdersOnlyRelevantHits(t *testing.T) {
	bothWays(t, func(s *space) {
		s.add(schemas.Fact, "Lunch is served at noon", func(m *schemas.Memory) { m.Pinned, m.Feedback = true, 50 })
		plain := s.add(schemas.Fact, "Backups run nightly on host alpha")
		faded := s.add(schemas.Fact, "Backups run nightly on host gamma", func(m *schemas.Memory) { m.Failures, m.BaseStrength = 2, 0.1 })
		liked := s.add(schemas.Fact, "Backups run nightly on host delta", func(m *schemas.Memory) { m.Feedback = 8 })
		pinned := s.add(schemas.Fact, "Nightly backups are also copied to the host in Oslo", func(m *schemas.Memory) { m.Pinned = true })
		s.expectFirst("nightly backups host", pinned, liked, plain, faded)
	})
}

func TestEntitiesAndDatesBoostAndNeverFilter(t *testing.T) {
	s := wordsOnly(t)
	june := s.add(schemas.Moment, "Restarted the billing workers", func(m *schemas.Memory) { m.OccurredAt = time.Date(2023, time.June, 3, 0, 0, 0, 0, time.UTC) })
	march := s.add(schemas.Moment, "Restarted the search workers")
	s.expectFirst("workers restarted in June 2023", june, march)
	s.expectFirst("workers restarted in March 2024", march, june)
	for entity, want := range map[string]*schemas.Memory{"billing": june, "search": march} {
		hits := s.search("workers", func(r *retrieval.Request) { r.Entities = []string{entity} }).Hits
		if len(hits) != 2 || hits[0].Memory.ID != want.ID {
			t.Errorf("%s: got %q", entity, titles(retrieval.Result{Hits: hits}))
		}
	}
}

func TestAPoorMatchIsCalledWeak(t *testing.T) {
	bothWays(t, func(s *space) {
		for _, text := range []string{"The API port is 9090", "Backups run nightly", "Ana owns the billing service", "We deploy with Argo"} {
			s.add(schemas.Fact, text)
		}
		for query, weak := range map[string]bool{
			"which port does the API use": false, "who owns billing": false, "backups": false,
			"what is the capital of Peru": true, "how long should pasta run in the pot": true,
		} {
			if result := s.search(query); result.Weak != weak || (result.SearchResult().Note != "") != weak {
				s.Errorf("%q: weak is %v, with support %.2f", query, result.Weak, result.Support)
			}
		}
	})
}

func TestExplainAccountsForTheOrder(t *testing.T) {
	s := withModels(t)
	s.add(schemas.Fact, "Backups run nightly", func(m *schemas.Memory) { m.Feedback = 1 })
	s.add(schemas.Fact, "The nightly build publishes backups of the docs")
	s.add(schemas.Fact, "Copies of the database are kept for a month")
	last, seen := math.Inf(1), map[string]bool{}
	for _, h := range s.search("nightly backups", func(r *retrieval.Request) { r.Explain = true }).Hits {
		var sum float64
		for _, reason := range h.Explain {
			sum, seen[reason.Signal] = sum+reason.Points, true
		}
		if sum > last+0.2 {
			t.Errorf("%q has %.2f points, and the hit before it %.2f", h.Title, sum, last)
		}
		last = sum
	}
	if !seen["words"] || !seen["meaning"] || !seen["feedback"] || seen["neighbours"] {
		t.Errorf("got the reasons %v", seen)
	}
}

func TestPacketShowsConflictsEvidenceAndFailures(t *testing.T) {
	s := wordsOnly(t)
	older := s.add(schemas.Fact, "The cache lifetime is five minutes", func(m *schemas.Memory) { m.Failures = 1 })
	newer, source := s.add(schemas.Fact, "The cache lifetime is an hour"), s.add(schemas.Moment, "Read settings.yaml")
	s.edges = []schemas.Edge{
		{From: newer.ID, To: older.ID, Relation: schemas.Contradicts, Open: true}, {From: newer.ID, To: source.ID, Relation: schemas.DerivedFrom},
	}
	packet := s.retrieve(schemas.RetrieveArgs{Intent: schemas.IntentVerify, Query: "cache lifetime"})
	if len(packet.Conflicts) != 1 || packet.Conflicts[0].Older.ID != older.ID || len(packet.Evidence) != 1 || packet.Evidence[0].Supports != newer.ID ||
		len(packet.Warnings) != 1 || packet.Warnings[0].MemoryID != older.ID {
		t.Errorf("got %+v", packet)
	}
}

func FuzzAnyTextIsSearchable(f *testing.F) {
	f.Add("Ana: I met parseHTTPHeader at 5/6/2024, don’t?", "Ana’s C++ 备份 01.02.2024")
	f.Add(strings.Repeat("Ünï cödé 部署. ", 300), "cödé no, not")
	f.Fuzz(func(t *testing.T, text, query string) {
		if !utf8.ValidString(text + "\n" + query) {
			t.Skip()
		}
		s := wordsOnly(t)
		s.chat(slices.Repeat([]string{text}, 6)...)
		s.add(schemas.Routine, text)
		spoken, err := retrieval.InFirstPerson(t.Context(), s.Index, s.request("").Scope, query)
		if err != nil || !utf8.ValidString(spoken) {
			t.Errorf("got %q and %v", spoken, err)
		}
		for _, h := range s.search(query).Hits {
			if !utf8.ValidString(h.Snippet) || h.Score <= 0 || h.Score > 1 || math.IsNaN(h.Score) {
				t.Errorf("got the snippet %q with the score %v", h.Snippet, h.Score)
			}
		}
		s.retrieve(schemas.RetrieveArgs{Intent: schemas.IntentExecute, Query: query, Constraints: []string{query}})
	})
}
