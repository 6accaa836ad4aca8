package engine_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

// cases runs each test in a new autonomous workspace of one engine.
func cases(t *testing.T, shared *Fixture, tests map[string]func(court)) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(court{shared.Fresh(t, schemas.Autonomous), t}) })
	}
}

func replacing(body string, ids ...string) schemas.Learning {
	learning := Learning(schemas.Fact, body)
	learning.Replaces = ids
	return learning
}

// claimID returns the id of the claim of a memory that has some words.
func (c court) claimID(memory schemas.ID, words string) string {
	c.t.Helper()
	for _, claim := range c.Read(memory).Claims {
		if strings.Contains(claim.Text, words) {
			return claim.ID
		}
	}
	c.t.Fatalf("no claim of %+v has %q", c.Read(memory), words)
	return ""
}

// current checks the workspace's current claims, in any order.
func (c court) current(want ...string) {
	c.t.Helper()
	var got []string
	Must(0, c.DB.EachMemory(c.t.Context(), c.Workspace.ID, func(m *schemas.Memory) error {
		for _, claim := range m.Claims {
			if m.Status == schemas.Active && !claim.Retired() {
				got = append(got, claim.Text)
			}
		}
		return nil
	}))(c.t)
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		c.t.Errorf("the current claims are %q, want %q", got, want)
	}
}

func (c court) try(caller schemas.Caller, args schemas.ManageArgs) (schemas.ManageResult, error) {
	return c.Manage(c.t.Context(), caller, args)
}

func (c court) edit(caller schemas.Caller, id schemas.ID, body string) schemas.ManageResult {
	c.t.Helper()
	return Must(c.try(caller, schemas.ManageArgs{ID: id.String(), Action: "edit", Body: body}))(c.t)
}

// moment returns a time between what came before and what comes after.
func (c court) moment() string {
	c.Advance(time.Hour)
	defer c.Advance(time.Hour)
	return c.Now().Format(time.RFC3339)
}

// These need no model, and so hold in any language.
func TestTheWriterCanCorrect(t *testing.T) {
	t.Parallel()
	const allergy, city = "Mia is allergic to peanuts.", "Mia lives in Leeds."
	cases(t, New(t, WithoutModels), map[string]func(court){
		"similar shows the claim, and replaces retires it alone": func(c court) {
			old := c.Fact(allergy + " " + city)
			moved := c.Fact("Mia lives in Porto.")
			if len(moved.Similar) == 0 || moved.Similar[0].Text != city || moved.Similar[0].MemoryID != old.ID || moved.Similar[0].OccurredAt.IsZero() {
				c.t.Fatalf("got %+v", moved.Similar)
			}
			if got := Must(c.Get(c.t.Context(), c.Agent, schemas.GetArgs{ID: moved.Similar[0].ClaimID}))(c.t); got.ID != old.ID {
				c.t.Errorf("the claim's id opens %s", got.ID)
			}
			again := c.Write(c.Agent, replacing("Mia lives in Porto.", moved.Similar[0].ClaimID))
			want := []schemas.ClaimSummary{{MemoryID: old.ID, ClaimID: c.claimID(old.ID, "Leeds"), Text: city}}
			if again.Verdict != schemas.Discard || again.ID != moved.ID || !slices.Equal(again.Retired, want) || len(again.Similar) > 1 {
				c.t.Errorf("got %+v", again)
			}
			c.current(allergy, "Mia lives in Porto.")
			c.Do(c.Agent, "revert", again.DecisionID)
			c.current(allergy, city, "Mia lives in Porto.")
			if far := c.Fact("Invoices go out every Friday."); far.Similar == nil || len(far.Similar) > 0 {
				c.t.Errorf("with nothing close, similar is %#v", far.Similar)
			}
		},
		"replaces takes a whole memory, in any language": func(c court) {
			old := c.Fact("会議は月曜日です。場所は東京です。")
			before := c.moment()
			c.supersedes(c.Write(c.Agent, replacing("会議は月曜日です。場所は大阪です。", old.ID.String())), old)
			c.shows("場所", "", "大阪", "東京")
			c.shows("場所", before, "東京", "大阪")
			c.shows("月曜日", "", "月曜日")
		},
		"replaces takes a Moment": func(c court) {
			old, right := c.Write(c.Agent, Learning(schemas.Moment, "Ana restarted the queue")), Learning(schemas.Moment, "Ben restarted the queue")
			right.Replaces = []string{old.ID.String()}
			written := c.Write(c.Agent, right)
			c.supersedes(written, old)
			c.repeats(c.Write(c.Agent, right), written)
			c.shows("restarted", "", "Ben", "Ana")
			c.Do(c.Agent, "revert", written.DecisionID)
			c.shows("restarted", "", "Ana", "Ben")
		},
		"what is protected quarantines the draft, until a person approves": func(c court) {
			theirs := c.Write(c.Person, Learning(schemas.Fact, city))
			held := wantWrite(c.t, c.Write(c.Agent, replacing("Mia has moved to Porto.", c.claimID(theirs.ID, "Leeds"))), schemas.Quarantine, schemas.Quarantined)
			c.current(city)
			c.Do(c.Person, "approve", held.ID)
			c.current("Mia has moved to Porto.")
		},
		"a pending draft replaces nothing until it is approved": func(c court) {
			draft := unsure("Mia has moved to Porto.")
			draft.Replaces = []string{c.Fact(city).ID.String()}
			pending := c.Write(c.Agent, draft)
			c.current(city)
			if approved := c.Do(c.Agent, "approve", pending.ID); len(approved.Retired) != 1 {
				c.t.Errorf("got %+v", approved)
			}
			c.current("Mia has moved to Porto.")
		},
		"an id that names nothing here is refused": func(c court) {
			here, elsewhere := c.Fact(city).ID.String(), c.Fresh(c.t, schemas.Autonomous).Fact(city).ID.String()
			for _, id := range []string{"claim-1", here + ".9", here + ".0", elsewhere, elsewhere + ".1"} {
				_, err := c.Draft(c.t.Context(), c.Agent, schemas.DraftArgs{WorkspaceID: c.Workspace.Name, Learning: replacing("Mia lives in Porto.", id)})
				wantFailure(c.t, err, schemas.Invalid, "replaces[0]")
			}
			c.current(city)
		},
		"retire and outdated end one claim": func(c court) {
			id := c.Fact(allergy + " " + city + " Mia drives a van.").ID
			retired := Must(c.try(c.Agent, schemas.ManageArgs{ID: c.claimID(id, "van"), Action: "retire"}))(c.t)
			Must(c.RecordOutcome(c.t.Context(), c.Agent, schemas.OutcomeArgs{
				Outcome: "failure", Items: []schemas.Assessment{{MemoryID: id.String(), Assessment: "outdated", ClaimID: c.claimID(id, "Leeds")}},
			}))(c.t)
			c.current(allergy)
			c.shows("Mia", "", "peanuts", "Leeds", "van")
			c.Do(c.Agent, "revert", retired.DecisionID)
			c.current(allergy, "Mia drives a van.")
			wantFailure(c.t, manage(c.t, c.Fixture, c.Agent, "retire", id), schemas.Invalid, "claim's id")
			c.Do(c.Person, "pin", id)
			_, err := c.try(c.Agent, schemas.ManageArgs{ID: c.claimID(id, "peanuts"), Action: "retire"})
			wantFailure(c.t, err, schemas.Forbidden)
		},
		"no claim's id is given twice": func(c court) {
			id := c.Fact(allergy).ID
			merged := c.Fact(allergy + " " + city)
			first := c.claimID(id, "Leeds")
			c.Do(c.Agent, "revert", merged.DecisionID)
			if c.Fact(allergy + " Mia drives a van."); c.claimID(id, "van") == first {
				c.t.Errorf("%s now names another claim", first)
			}
		},
		"an agent edits what agents wrote, and gains no authority": func(c court) {
			id := c.titled(schemas.Fact, "Mia", allergy+" "+city).ID
			edited := c.edit(c.Agent, id, allergy+" Mia lives in Porto.")
			if m := c.Read(id); edited.ID != id || m.Title != "Mia" || m.Version != 2 || m.Authority != schemas.Low {
				c.t.Errorf("got %+v", m)
			}
			c.current(allergy, "Mia lives in Porto.")
			c.edit(c.Person, id, allergy)
			_, err := c.try(c.Agent, schemas.ManageArgs{ID: id.String(), Action: "edit", Body: city})
			wantFailure(c.t, err, schemas.Forbidden)
		},
		"in review mode an agent's edit waits": func(c court) {
			id := c.Fact(city).ID
			Must(c.UpdateWorkspace(c.t.Context(), c.Person, schemas.UpdateWorkspaceArgs{WorkspaceID: c.Workspace.Name, ReviewMode: schemas.Review}))(c.t)
			waiting := c.edit(c.Agent, id, "Mia lives in Porto.")
			if c.current(city); waiting.Status != schemas.Pending || waiting.ReviewURL == "" {
				c.t.Errorf("got %+v", waiting)
			}
			c.Do(c.Person, "approve", waiting.ID)
			c.current("Mia lives in Porto.")
		},
		"a memory expires when its writer said": func(c court) {
			learning := Learning(schemas.Fact, "Ana is on call.")
			learning.ExpiresAt = c.Now().Add(24 * time.Hour).Format(time.RFC3339)
			first := c.Write(c.Agent, learning)
			c.repeats(c.Write(c.Agent, learning), first)
			during := c.moment()
			c.shows("on call", "", "Ana")
			c.Advance(48 * time.Hour)
			c.shows("on call", "", "", "Ana")
			c.shows("on call", during, "Ana")
			c.shows("on call", c.Now().Add(-time.Hour).Format(time.RFC3339), "", "Ana")
			if c.Read(first.ID).Status != schemas.Expired || c.Write(c.Agent, learning).Status != schemas.Expired {
				c.t.Errorf("got %+v", c.Read(first.ID))
			}
			if c.Do(c.Agent, "restore", first.ID); c.Read(first.ID).Status != schemas.Active {
				c.t.Error("a restored memory expired again")
			}
		},
		"what is to last is not left to a memory that expires": func(c court) {
			learning := Learning(schemas.Fact, "Ana is on call.")
			learning.ExpiresAt = c.Now().Add(time.Minute).Format(time.RFC3339)
			c.isNew(c.Write(c.Agent, learning), c.Fact("Ana is on call."))
			c.shows("on call", c.moment(), "Ana")
		},
	})
}
