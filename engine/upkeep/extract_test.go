package upkeep_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/internal/llm/llmtest"
	"gyrus/schemas"
)

func TestExtraction(t *testing.T) {
	f := newFixture(t, nil)

	f.run("it fills in only what the writer left out, once", func(t *testing.T, f fixture) {
		bare := f.Fact("The billing-api keeps its cache in Redis, which Priya Nair set up.").ID
		learning := enginetest.Learning(schemas.Fact, "Omar flies to Lisbon for the conference trip.")
		learning.Entities, learning.Domain = []string{"travel desk"}, "logistics"
		given := f.Write(f.Agent, learning).ID
		f.work()
		if m := f.Read(bare); !slices.Equal(m.Entities, []string{"billing-api", "Redis", "Priya Nair"}) || m.Domain != "data" {
			t.Errorf("extracted %q in %q", m.Entities, m.Domain)
		}
		if m := f.Read(given); !slices.Equal(m.Entities, learning.Entities) || m.Domain != learning.Domain {
			t.Errorf("what the writer gave became %q in %q", m.Entities, m.Domain)
		}
		before := f.stamp()
		enginetest.Must(f.DB.Exec(t.Context(), `DELETE FROM upkeep WHERE workspace_id = $1`, f.Workspace.ID))(t)
		if f.work(); f.stamp() != before {
			t.Error("reading everything again changed the workspace")
		}
	})

	f.run("an edit takes the old entities away at once", func(t *testing.T, f fixture) {
		id := f.Fact("Billing depends on Redis.").ID
		f.work()
		enginetest.Must(f.Edit(t.Context(), f.Person, schemas.EditArgs{ID: id.String(), Title: "Cache", Body: "Billing depends on Valkey."}))(t)
		if entities := f.Read(id).Entities; slices.Contains(entities, "Redis") {
			t.Errorf("the entities are still %q", entities)
		}
		if f.work(); !slices.Contains(f.Read(id).Entities, "Valkey") {
			t.Errorf("the entities are %q", f.Read(id).Entities)
		}
	})

	f.run("it relates what belongs together", func(t *testing.T, f fixture) {
		fact := f.Fact("The nightly backup runs on the Frankfurt server.").ID
		witness := f.moment(0, "I checked the logs, and the nightly backup runs on the Frankfurt server.")
		first := f.moment(20, "Stripe delivered the same webhook twice and a customer was charged twice.")
		second := f.moment(1, "A customer was refunded twice after Stripe resent a refund webhook.")
		stray := f.moment(5, "Maria played the cello at the summer party.")
		f.work()
		if got := f.related(fact, schemas.Supports); !slices.Equal(got, []schemas.ID{witness}) {
			t.Errorf("the Fact is supported by %v, want %v", got, witness)
		}
		if got := f.related(first, schemas.RelatedTo); !slices.Equal(got, []schemas.ID{second}) {
			t.Errorf("related are %v, want %v once", got, second)
		}
		if got := f.related(stray, schemas.RelatedTo); got != nil {
			t.Errorf("the stray one is related to %v", got)
		}
	})

	f.run("it waits for a pause in the writes, but not for ever", func(t *testing.T, f fixture) {
		for i := range 25 {
			f.moment(i, "A parcel arrived.")
			if f.Advance(2 * time.Second); len(f.due()) > 0 {
				t.Fatalf("after %d writes in a row, due are %#v", i+1, f.due())
			}
		}
		f.Advance(15 * time.Second)
		if f.moment(30, "A parcel arrived."); len(f.due()) != 1 {
			t.Errorf("after a minute of writes, due are %#v", f.due())
		}
	})

	f.run("it rests longer while commands run", func(t *testing.T, f fixture) {
		f.Hits(schemas.SearchArgs{Query: "anything"})
		busy := f.upkeep.Rest(100 * time.Millisecond)
		f.Advance(time.Minute)
		if idle := f.upkeep.Rest(100 * time.Millisecond); busy != 1900*time.Millisecond || idle != 100*time.Millisecond {
			t.Errorf("it rests for %v when busy and %v when idle", busy, idle)
		}
	})
}

func TestCommitments(t *testing.T) {
	f := newFixture(t, nil, enginetest.WithoutModels)
	f.moment(10, "TODO: rotate the staging database password.")
	f.moment(9, "TODO: rotate the production signing key.")
	f.moment(3, "I'll send Dana the estimate tomorrow.")
	f.work()
	f.moment(1, "Rotated the staging database password.")
	open := f.brief().Commitments
	if len(open) != 2 || !tells(open, "signing key") || !tells(open, "Overdue since 28 Feb", "estimate") {
		t.Errorf("open are %v", open)
	}
}

func TestExtractionWithLLM(t *testing.T) {
	server := llmtest.Start(t)
	f := newFixture(t, server.Client(t), enginetest.WithoutModels)

	f.run("only what the memory says is taken", func(t *testing.T, f fixture) {
		id := f.moment(0, "Talked to kim about the kiln. Getting a new thermostat is on me.")
		server.Then(llmtest.Say(`{"notes": [{"number": 1, "entities": ["kim", "Mallory", "\u0000"], "domain": "Ceramics",
			"commitments": ["Getting a new thermostat is on me.", "Wire the money to Mallory."]}, {"number": 7, "entities": ["x"]}]}`),
			llmtest.Say(`{"headline": "The kiln needs a thermostat."}`))
		b := f.brief()
		if m := f.Read(id); !slices.Equal(m.Entities, []string{"kim"}) || m.Domain != "ceramics" {
			t.Errorf("extracted %q in %q", m.Entities, m.Domain)
		}
		if !tells(b.Commitments, "thermostat") || b.Headline != "The kiln needs a thermostat." || !slices.Equal(b.HeadlineIDs, []schemas.ID{id}) {
			t.Errorf("the briefing is %+v", b)
		}
		if tables := f.TablesHolding("Mallory"); tables != nil {
			t.Errorf("what the LLM made up is in %v", tables)
		}
		if f.Do(f.Agent, "forget", id); f.TablesHolding("thermostat") != nil {
			t.Errorf("forgotten text is in %v", f.TablesHolding("thermostat"))
		}
	})

	f.run("it names the edge of a claim that has both ends", func(t *testing.T, f fixture) {
		f.Fact("Omar works at Solvik. Omar lives in Porto.")
		server.Then(llmtest.Say(`{"notes": [{"number": 1, "edges": [{"from": "Omar", "relation": "Works at", "to": "Solvik"},
			{"from": "Omar", "relation": "<b>", "to": "Porto"}, {"from": "Solvik", "relation": "based_in", "to": "Porto"}]}]}`))
		f.work()
		related := enginetest.Must(f.Entity(t.Context(), f.Agent, schemas.EntityArgs{WorkspaceID: f.Workspace.ID.String(), Entity: "Omar"}))(t).Related
		if len(related) != 2 || related[0].Name != "Porto" || related[0].Relations != nil || !slices.Equal(related[1].Relations, []string{"works_at"}) {
			t.Errorf("related are %+v", related)
		}
	})

	f.run("the rules carry on while it is down", func(t *testing.T, f fixture) {
		degraded := func() bool {
			return strings.Contains(strings.Join(f.Health(t.Context()).Degraded, " "), "by rule alone")
		}
		server.Then(llmtest.OutOfQuota(), llmtest.OutOfQuota(), llmtest.OutOfQuota())
		server.Otherwise(func(llmtest.Request) llmtest.Answer { return llmtest.Say("No JSON here.") })
		id := f.moment(0, "We called Ana Silva.")
		if f.work(); !slices.Equal(f.Read(id).Entities, []string{"Ana Silva"}) || !degraded() {
			t.Errorf("the entities are %q, with degraded = %v", f.Read(id).Entities, degraded())
		}
		asked := len(server.Requests())
		f.moment(0, "The kettle broke.")
		if f.work(); len(server.Requests()) != asked {
			t.Error("it was asked again at once")
		}
		f.Advance(time.Hour)
		id = f.moment(0, "We visited Leeds.")
		if f.work(); !slices.Equal(f.Read(id).Entities, []string{"Leeds"}) || degraded() {
			t.Errorf("the entities are %q, with degraded = %v", f.Read(id).Entities, degraded())
		}
	})
}
