package upkeep_test

import (
	"slices"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/llm/llmtest"
	"gyrus/schemas"
)

// lockouts writes three like Moments.
func (f fixture) lockouts() []schemas.ID {
	return []schemas.ID{
		f.moment(20, "The deploy failed because the migration lock timed out."),
		f.moment(10, "The release was blocked by a migration lock timeout."),
		f.moment(1, "Migration lock timed out again during the deploy."),
	}
}

// proposal does the work, and returns the one pending memory that it must leave.
func (f fixture) proposal() schemas.MemoryDetail {
	f.t.Helper()
	f.work()
	pending := f.withStatus(schemas.Pending)
	if len(pending) != 1 {
		f.t.Fatalf("%d memories are pending, want 1", len(pending))
	}
	return f.Read(pending[0])
}

func TestConsolidation(t *testing.T) {
	f := newFixture(t, nil)

	f.run("three like Moments give one proposal", func(t *testing.T, f fixture) {
		f.moment(3, "Maria played the cello at the summer party.")
		episodes := f.lockouts()
		proposal := f.proposal()
		if got := f.related(proposal.ID, schemas.DerivedFrom); !slices.Equal(got, episodes) || !strings.Contains(proposal.Body, "lock") {
			t.Errorf("%q is derived from %v, want %v", proposal.Body, got, episodes)
		}
		f.Do(f.Person, "approve", proposal.ID)
		if m := f.Read(proposal.ID); m.Status != schemas.Active || !slices.Equal(f.related(m.ID, schemas.DerivedFrom), episodes) {
			t.Errorf("once approved it is %+v", m)
		}
	})

	f.run("two do not, nor do three that only share a name", func(t *testing.T, f fixture) {
		f.moment(20, "The deploy failed because the migration lock timed out.")
		f.moment(10, "Migration lock timed out again during the deploy.")
		f.moment(9, "Priya Nair booked the flights.")
		f.moment(8, "Priya Nair reviewed the parser.")
		f.moment(7, "Priya Nair adopted a cat.")
		if f.work(); f.withStatus(schemas.Pending) != nil {
			t.Errorf("proposed: %q", f.Read(f.withStatus(schemas.Pending)[0]).Body)
		}
	})

	f.run("nor do like events that each name another thing", func(t *testing.T, f fixture) {
		for i, book := range []string{"Middlemarch", "Piranesi", "Beloved", "Dune"} {
			f.moment(20-5*i, "Finished reading the novel "+book+" for the book club.")
		}
		if f.work(); f.withStatus(schemas.Pending) != nil {
			t.Errorf("proposed: %q", f.Read(f.withStatus(schemas.Pending)[0]).Body)
		}
	})

	f.run("a rejected pattern is not proposed again", func(t *testing.T, f fixture) {
		f.lockouts()
		f.Do(f.Person, "reject", f.proposal().ID)
		f.Advance(2 * week)
		f.lockouts()
		if f.work(); f.withStatus(schemas.Pending) != nil {
			t.Error("it was proposed again")
		}
	})

	f.run("forgetting an episode forgets the proposal that quotes it", func(t *testing.T, f fixture) {
		var episodes []schemas.ID
		for daysAgo := range 3 {
			episodes = append(episodes, f.moment(daysAgo*3, "The Zanzibar turbine overheated during the night shift."))
		}
		f.proposal()
		for _, id := range episodes {
			f.Do(f.Agent, "forget", id)
		}
		if tables := f.TablesHolding("Zanzibar"); tables != nil {
			t.Errorf("the text is still in %v", tables)
		}
	})
}

func TestConsolidationWithLLM(t *testing.T) {
	server := llmtest.Start(t)
	f := newFixture(t, server.Client(t))
	answer := func(text string) {
		server.Otherwise(func(r llmtest.Request) llmtest.Answer {
			if strings.Contains(r.Text(), "resemble each other") {
				return llmtest.Say(text)
			}
			return llmtest.Say("{}")
		})
	}

	f.run("its proposal waits for approval, whatever it claims", func(t *testing.T, f fixture) {
		answer(`{"kind": "procedural", "title": "Clear a lock", "body": "1. End the long query.\n2. Rerun the deploy.", "confidence": 1}`)
		f.lockouts()
		if m := f.proposal(); m.Kind != schemas.Routine || m.Title != "Clear a lock" || m.Authority != schemas.Low {
			t.Errorf("the proposal is %+v", m)
		}
	})

	f.run("what is known already is not proposed", func(t *testing.T, f fixture) {
		answer(`{"kind": "semantic", "title": "Locks", "body": "Long queries block migrations."}`)
		f.Write(f.Person, enginetest.Learning(schemas.Fact, "Long queries block migrations."))
		f.lockouts()
		if f.work(); f.withStatus(schemas.Pending) != nil {
			t.Error("it was proposed")
		}
	})

	f.run("an answer that cannot be stored gives way to the rules", func(t *testing.T, f fixture) {
		answer(`{"kind": "semantic", "title": "Locks", "body": "Locks are \u0000 trouble."}`)
		f.lockouts()
		if m := f.proposal(); !strings.HasPrefix(m.Title, "Recurring: ") {
			t.Errorf("the proposal is %q", m.Title)
		}
	})
}
