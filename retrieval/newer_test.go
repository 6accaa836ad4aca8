package retrieval_test

import (
	"fmt"
	"maps"
	"testing"

	"gyrus/retrieval"
	"gyrus/schemas"
)

func daysLater(days int) func(*schemas.Memory) {
	return func(m *schemas.Memory) {
		m.OccurredAt = march10.AddDate(0, 0, days)
		for i := range m.Claims {
			m.Claims[i].From = m.OccurredAt
		}
	}
}

func mayReplace(older *schemas.Memory, probability float32) func(*schemas.Memory) {
	return func(m *schemas.Memory) {
		m.Claims[0].MayReplace = []schemas.MayReplace{{ClaimRef: schemas.ClaimRef{MemoryID: older.ID, ClaimID: 1}, Probability: probability}}
	}
}

func TestWhatTheJudgeSuspectedGoesFirstThoughTheQueryMissesIt(t *testing.T) {
	bothWays(t, func(s *space) {
		older := s.add(schemas.Fact, "RabbitMQ is the message broker")
		newer := s.add(schemas.Fact, "Celery talks to Redis, RabbitMQ is gone", daysLater(3), mayReplace(older, 0.6))
		s.expectFirst("message broker", newer, older)
		if hits := s.search("message broker").Hits; hits[1].NewerID != newer.ID || hits[0].NewerID != (schemas.ID{}) {
			s.Errorf("got %+v", hits)
		}
		s.expectFirst("what was the message broker before?", older, newer)

		older.Authority = schemas.High
		s.put(older)
		if hits := s.search("message broker").Hits; hits[0].Memory.ID != older.ID || hits[0].NewerID != newer.ID {
			s.Errorf("a person's claim should stay first, and be marked: got %+v", hits)
		}
	})
}

func TestOfTwoLikeClaimsTheNewerGoesFirstUnlessTheQueryTellsThemApart(t *testing.T) {
	bothWays(t, func(s *space) {
		older := s.add(schemas.Fact, "The staging port is 5432")
		newer := s.add(schemas.Fact, "The staging port is set to 6432", daysLater(1))
		s.add(schemas.Fact, "The production port is 5433", daysLater(2))
		s.expectFirst("staging port", newer, older)
		for _, query := range []string{"staging port", "production port"} {
			for _, h := range s.search(query).Hits {
				if h.NewerID != (schemas.ID{}) && h.NewerID != newer.ID || query == "staging port" && h.Memory.ID == older.ID && h.NewerID != newer.ID {
					s.Errorf("%q: %q has the newer id %v", query, h.Title, h.NewerID)
				}
			}
		}
	})
}

func TestTheLatestOnASubjectIsTheNewest(t *testing.T) {
	bothWays(t, func(s *space) {
		for i := range 60 {
			s.add(schemas.Moment, fmt.Sprintf("Importer: parsed file %d", i), daysLater(i))
		}
		last := s.add(schemas.Moment, "Merged the importer at last, after one more round of review", daysLater(70))
		s.add(schemas.Moment, "Ordered a new keyboard", daysLater(71))
		s.expectFirst("what's the latest on the importer?", last)
	})
}

func TestAListQuestionGetsEveryMember(t *testing.T) {
	s := wordsOnly(t)
	for i := range 14 {
		s.add(schemas.Fact, fmt.Sprintf("Café number %d is a wholesale customer", i), daysLater(i))
	}
	if all, some := s.search("List all wholesale customers").Hits, s.search("wholesale customers").Hits; len(all) != 14 || len(some) != 10 {
		t.Errorf("got %d and %d hits", len(all), len(some))
	}
}

func TestUnaskedOnlyWhatHelpsIsOffered(t *testing.T) {
	s := withModels(t)
	fix := s.add(schemas.Fact, "`database \"test_db\" is being accessed by other users` means that a psql shell was left open")
	rule := s.add(schemas.Fact, "Every migration must be reversible")
	for _, note := range []string{"TODO: write the German mail", "Fixed the flaky poller test", "Bicycles cost 60 kr", "Priya looks after the kiosk"} {
		s.add(schemas.Fact, note)
	}
	for prompt, want := range map[string]*schemas.Memory{
		`OperationalError: database "test_db" is being accessed by other users`: fix,
		"write a migration that adds a column to passengers":                    rule,
		"write a poem about rain":                                               nil, "fix it": nil, "thanks!": nil,
		"panic: runtime error: invalid memory address or nil pointer dereference\n\ngoroutine 1 [running]:\nmain.main()\n\t/tmp/x.go:9 +0x1d": nil,
		"--- FAIL: TestFare (0.00s)\n    fare_test.go:18: got 12, want 14\nFAIL\nexit status 1":                                               nil,
		"--- FAIL: TestMain (0.41s)\n    setup.go:30: dropping: database \"test_db\" is being accessed by other users\nFAIL\nexit status 1":   fix,
	} {
		hits := s.search(prompt, func(r *retrieval.Request) { r.Unasked = true }).Hits
		if want == nil && len(hits) > 0 || want != nil && (len(hits) != 1 || hits[0].Memory.ID != want.ID) {
			t.Errorf("%q: got %q", prompt, titles(retrieval.Result{Hits: hits}))
		}
	}
}

func TestACorrectionIsFoundByTheWordsOfWhatItRetired(t *testing.T) {
	bothWays(t, func(s *space) {
		retiredBy := func(successor *schemas.Memory) func(*schemas.Memory) {
			return func(m *schemas.Memory) {
				m.Status, m.EndedAt = schemas.Superseded, successor.OccurredAt
				m.Claims[0].Until, m.Claims[0].SupersededBy = successor.OccurredAt, schemas.ClaimRef{MemoryID: successor.ID, ClaimID: 1}
			}
		}
		current := s.add(schemas.Fact, "Celery talks to Redis now", daysLater(9))
		between := s.add(schemas.Fact, "Moved Celery to SQS", daysLater(3), retiredBy(current))
		s.add(schemas.Fact, "RabbitMQ is the message broker", retiredBy(between))
		s.add(schemas.Fact, "Each commit message is in English")
		s.expectFirst("Which message broker do we run?", current)
		if hits := s.search("RabbitMQ").Hits; len(hits) > 0 {
			s.Errorf("the old word alone finds %q", hits[0].Title)
		}
	})
}

func TestOfTwoUnlikeAnswersTheLaterGainsUnlessBothAreOfOneSitting(t *testing.T) {
	for _, days := range []int{0, 30} {
		s := wordsOnly(t)
		earlier := s.add(schemas.Fact, "Invoices are printed by the office downstairs")
		later := s.add(schemas.Fact, "Kim emails all invoices", daysLater(days))
		gains := map[schemas.ID]float64{}
		for _, h := range s.search("invoices", func(r *retrieval.Request) { r.Explain = true }).Hits {
			for _, reason := range h.Explain {
				if reason.Signal == "recency" {
					gains[h.Memory.ID] = reason.Points
				}
			}
		}
		if gains[earlier.ID] != -gains[later.ID] || gains[later.ID] < 0 || (gains[later.ID] > 0.3) != (days > 0) {
			t.Errorf("%d days apart, the later gains %v and the earlier %v", days, gains[later.ID], gains[earlier.ID])
		}
	}
}

// judged gives a memory a title, as if the judge had read it and found nothing that it replaces.
func judged(title string) func(*schemas.Memory) {
	return func(m *schemas.Memory) { m.Title, m.Judged = title, true }
}

func TestWhatTheJudgeMissedIsStillMarked(t *testing.T) {
	s := withModels(t)
	oldRoutine := s.add(schemas.Routine, "1. ssh to the box\n2. git pull\n3. restart gunicorn", judged("Deploy"))
	oldStatus := s.add(schemas.Fact, "The importer is half done.", judged("Importer status"))
	newRoutine := s.add(schemas.Routine, "1. Merge to main\n2. Run make release\n3. Watch the dashboard", judged("Releasing to production"), daysLater(30))
	newStatus := s.add(schemas.Fact, "All three feeds load, and it is live.", judged("Importer status"), daysLater(31))
	s.add(schemas.Routine, "1. Open Xero\n2. Approve the draft invoices", judged("Month end"), daysLater(40))
	s.expectFirst("How is the importer going?", newStatus, oldStatus)
	for query, want := range map[string][2]*schemas.Memory{"How do I deploy?": {newRoutine, oldRoutine}, "How is the importer going?": {newStatus, oldStatus}} {
		newer := map[schemas.ID]schemas.ID{}
		for _, h := range s.search(query).Hits[:2] {
			newer[h.Memory.ID] = h.NewerID
		}
		if !maps.Equal(newer, map[schemas.ID]schemas.ID{want[0].ID: {}, want[1].ID: want[0].ID}) {
			t.Errorf("%q: the first two hits and their newer ids are %v", query, newer)
		}
	}
}

func TestASharedTitleAloneOutdatesNothing(t *testing.T) {
	s := withModels(t)
	wanted := s.add(schemas.Fact, "The user wants dates written as day, month, year.", judged("Preference"))
	s.add(schemas.Fact, "The user likes a window seat on trains.", judged("Preference"), daysLater(10))
	s.add(schemas.Fact, "The user wants short commit messages.", judged("Preference"), daysLater(20))
	if first := s.search("How should dates be written?").Hits[0]; first.Memory.ID != wanted.ID || first.NewerID != (schemas.ID{}) {
		t.Errorf("got %q with the newer id %v", first.Body, first.NewerID)
	}
}
