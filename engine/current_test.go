package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/internal/parse"
	"gyrus/schemas"
)

const (
	port8080 = "The API port is 8080."
	port9090 = "The API port is 9090."
	port7070 = "The API port is 7070."
)

func TestNothingGoesRoundTheGate(t *testing.T) {
	t.Parallel()
	cases(t, New(t), map[string]func(court){
		"a restore beside a pinned correction is quarantined": func(c court) {
			old := c.Fact(port8080)
			c.Do(c.Agent, "archive", old.ID)
			c.Do(c.Agent, "pin", c.Fact(port9090).ID)
			if got := c.Do(c.Agent, "restore", old.ID); got.Status != schemas.Quarantined {
				c.t.Errorf("got %+v", got)
			}
			c.current(port9090)
		},
		"a restore beside a later correction is history, and its revert is refused": func(c court) {
			old := c.Fact(port8080)
			archived := c.Do(c.Agent, "archive", old.ID)
			later := c.Fact(port9090)
			wantFailure(c.t, manage(c.t, c.Fixture, c.Agent, "revert", archived.DecisionID), schemas.Conflict, later.DecisionID.String())
			if got := c.Do(c.Agent, "restore", old.ID); got.Status != schemas.Superseded || !strings.Contains(got.Reason, "history") {
				c.t.Errorf("got %+v", got)
			}
			c.current(port9090)
		},
		"what a person kept together can be archived and restored": func(c court) {
			c.Write(c.Person, Learning(schemas.Fact, port8080))
			held := c.Fact(port9090)
			Must(c.KeepBoth(c.t.Context(), c.Person, held.ID))(c.t)
			c.Do(c.Person, "archive", held.ID)
			c.Do(c.Person, "restore", held.ID)
			c.current(port8080, port9090)
		},
		"keeping both still retires a third claim": func(c court) {
			c.Fact(port8080)
			pending := c.Write(c.Agent, unsure("The API port is 9090. The CI timeout is 45 minutes."))
			dated := Learning(schemas.Fact, "The CI timeout is 20 minutes.")
			dated.OccurredAt = "2025-01-01"
			c.Write(c.Agent, dated)
			Must(c.KeepBoth(c.t.Context(), c.Person, pending.ID))(c.t)
			c.current(port8080, port9090, "The CI timeout is 45 minutes.")
		},
		"an edit into a contradiction supersedes": func(c court) {
			c.Fact(port8080)
			edited := c.edit(c.Agent, c.titled(schemas.Fact, "Note", "Invoices go out on Friday.").ID, port9090)
			c.current(port9090)
			c.Do(c.Agent, "revert", edited.DecisionID)
			c.current(port8080, "Invoices go out on Friday.")
		},
		"an edit against a pinned claim waits, and changes nothing": func(c court) {
			c.Do(c.Person, "pin", c.Fact(port8080).ID)
			held := c.edit(c.Agent, c.titled(schemas.Fact, "Note", "Invoices go out on Friday.").ID, port9090)
			if c.current(port8080, "Invoices go out on Friday."); held.Status != schemas.Quarantined {
				c.t.Errorf("got %+v", held)
			}
			c.Do(c.Person, "approve", held.ID)
			c.current(port9090)
		},
		"an edit keeps to the limit on statements": func(c court) {
			var body strings.Builder
			for n := range schemas.MaxClaims + 1 {
				fmt.Fprintf(&body, "Crate %d is red.\n\n", n)
			}
			_, err := c.try(c.Person, schemas.ManageArgs{ID: c.Fact(port8080).ID.String(), Action: "edit", Body: body.String()})
			wantFailure(c.t, err, schemas.Invalid, "2500 statements")
		},
		"a forgotten link of a chain does not let both ends be current": func(c court) {
			c.Fact(port8080)
			middle, last := c.Fact(port9090), c.Fact(port7070)
			c.Do(c.Agent, "forget", middle.ID)
			wantFailure(c.t, manage(c.t, c.Fixture, c.Agent, "revert", middle.DecisionID), schemas.Conflict, last.DecisionID.String())
			c.current(port7070)
			c.Do(c.Agent, "revert", last.DecisionID)
			c.Do(c.Agent, "revert", middle.DecisionID)
			c.current(port8080)
		},
		"an approval replaces the pinned claim however it was reworded, and takes the pin": func(c court) {
			pinned := c.Fact(port8080).ID
			c.Do(c.Person, "pin", pinned)
			held := c.Fact(port9090)
			c.edit(c.Person, pinned, "Clients reach us on 8080, as ever.")
			approved := c.Do(c.Person, "approve", held.ID)
			if c.current(port9090); !c.Read(held.ID).Pinned {
				c.t.Error("the replacement is not pinned")
			}
			c.Do(c.Person, "revert", approved.DecisionID)
			if c.current("Clients reach us on 8080, as ever."); c.Read(held.ID).Pinned {
				c.t.Error("the pin outlived the revert")
			}
		},
		"the lines of a file do not correct each other, but do correct an agent": func(c court) {
			c.Fact(port7070)
			lines := engine.Batch{Learnings: []schemas.Learning{Learning(schemas.Fact, port8080), Learning(schemas.Fact, port9090)}, Imported: true}
			Must(c.Submit(c.t.Context(), c.Workspace, engine.ActorOf(c.Person, c.Workspace), lines))(c.t)
			c.current(port8080, port9090)
		},
	})
}

func TestTime(t *testing.T) {
	t.Parallel()
	cases(t, New(t), map[string]func(court){
		"a correction dated today is current": func(c court) {
			old := c.Fact(port8080)
			before := c.moment()
			c.supersedes(c.dated(c.Now().Format(time.DateOnly), port9090), old)
			c.shows("API port", before, "8080", "9090")
			c.shows("API port", c.Now().Format(time.DateOnly), "9090", "8080")
		},
		"a claim dated in the future can be corrected": func(c court) {
			old := c.dated("2031-01-01", port8080)
			c.supersedes(c.Fact(port9090), old)
			c.current(port9090)
		},
		"a person is told before an approval that makes only history": func(c court) {
			pending := c.Write(c.Agent, unsure(port8080))
			c.Fact(port9090)
			wantFailure(c.t, manage(c.t, c.Fixture, c.Person, "approve", pending.ID), schemas.Conflict, "history")
			if got := c.Do(c.Person, "approve", pending.ID); got.Status != schemas.Superseded {
				c.t.Errorf("got %+v", got)
			}
			old := unsure(port7070)
			old.OccurredAt = "2020-01-01"
			told := c.Write(c.Agent, old)
			if !strings.Contains(told.Reason, "history") || c.Do(c.Person, "approve", told.ID).Status != schemas.Superseded {
				c.t.Errorf("got %+v", told)
			}
			c.current(port9090)
		},
		"a repeat dated earlier moves the change back": func(c court) {
			c.dated("2024-05-01", port8080)
			known := c.dated("2025-05-01", port9090)
			earlier := c.dated("2024-05-03", port9090)
			c.repeats(earlier, known)
			c.shows("API port", "2024-10-01", "9090", "8080")
			c.shows("API port", "2024-05-02", "8080", "9090")
			c.Do(c.Agent, "revert", earlier.DecisionID)
			if claim := c.Read(known.ID).Claims[0]; claim.From.Year() != 2025 {
				c.t.Errorf("after the revert the claim is %+v", claim)
			}
		},
		"a claim dated earlier ends what held then, though it is not the current one's repeat": func(c court) {
			c.dated("2024-05-01", "The user uses Vim.")
			c.dated("2025-05-01", "The user is not using Vim.")
			stopped := c.dated("2024-05-03", "The user stopped using Vim.")
			c.shows("Vim", "2024-05-02", "uses Vim", "using")
			c.shows("Vim", "2024-10-01", "using Vim", "uses")
			c.Do(c.Agent, "revert", stopped.DecisionID)
			c.shows("Vim", "2024-10-01", "uses Vim", "using")
		},
		"a claim can hold twice": func(c court) {
			c.dated("2025-03-01", port9090)
			c.dated("2025-06-01", port8080)
			c.dated("2025-01-01", port8080)
			c.dated("2025-09-01", port8080)
			c.dated("2025-07-01", port7070)
			for day, want := range map[string]int{"2025-02-01": 0, "2025-04-01": 1, "2025-06-15": 0, "2025-08-01": 2, "2025-10-01": 0, "": 0} {
				ports := []string{"8080", "9090", "7070", "8080", "9090"}
				c.shows("API port", day, ports[want], ports[want+1], ports[want+2])
			}
		},
		"a time is on its writer's day": func(c court) {
			evening := happened(c.Fixture, "2024-06-10T20:30:00-07:00", "Shipped the importer yesterday")
			next := happened(c.Fixture, "2024-06-11T09:00:00-07:00", "Shipped the exporter yesterday")
			if got := c.Read(evening).OccurredAt.Format(time.RFC3339); got != "2024-06-10T20:30:00-07:00" {
				c.t.Errorf("it occurred at %s", got)
			}
			wantFirstHit(c.t, c.Fixture, "What shipped on 9 June 2024?", evening)
			wantFirstHit(c.t, c.Fixture, "What shipped on 11 June 2024?", next)
		},
		"as_of shows the words of then": func(c court) {
			const steps = "To deploy:\n1. Run the tests\n2. Take a snapshot\n3. Push the tag"
			moment := c.titled(schemas.Moment, "Cache restart", "Restarted Redis for billing").ID
			fact := c.titled(schemas.Fact, "Mia", "Mia plays the cello. Mia lives in Leeds.").ID
			routine := c.titled(schemas.Routine, "Deploy", steps).ID
			then := c.moment()
			Must(c.try(c.Agent, schemas.ManageArgs{ID: moment.String(), Action: "edit", Title: "Outage", Body: "Restarted Valkey for billing"}))(c.t)
			c.edit(c.Agent, fact, "Mia plays the cello. Mia lives in Porto.")
			c.edit(c.Agent, routine, "To deploy:\n1. Run the tests\n2. Push the tag\n3. Watch the graphs")
			c.shows("Redis", then, "Cache restart\nRestarted Redis", "Valkey", "Outage")
			c.shows("Redis", "", "", "Redis")
			c.shows("Where does Mia live?", then, "Mia plays the cello. Mia lives in Leeds.", "Porto")
			c.shows("deploy snapshot", then, steps, "graphs")
		},
		"as_of shows what was archived later, but not while it was": func(c court) {
			id := c.Fact(port8080).ID
			before := c.moment()
			c.Do(c.Agent, "archive", id)
			during := c.moment()
			c.shows("API port", before, "8080")
			c.Do(c.Agent, "restore", id)
			c.shows("API port", before, "8080")
			c.shows("API port", during, "", "8080")
		},
		"a rejected draft was never current": func(c court) {
			id := c.Write(c.Agent, unsure(port8080)).ID
			before := c.moment()
			c.Do(c.Agent, "reject", id)
			c.shows("API port", before, "", "8080")
		},
	})
}

// dispute opens a conflict between a claim of each of two memories, as the gate does when it is unsure.
func (c court) dispute(newer, older string) schemas.SettleArgs {
	c.t.Helper()
	from, to := parse.ClaimID(newer), parse.ClaimID(older)
	Must(0, c.Update(c.t.Context(), c.Workspace, engine.Worker("gate"), func(change *engine.Change) error {
		err := change.Load(c.t.Context(), from.MemoryID, to.MemoryID)
		change.Decide("create", from.MemoryID, "").Findings = []schemas.ClaimFinding{{ClaimID: from.ClaimID, Finding: schemas.Possible, Match: to}}
		change.Relate(schemas.Edge{From: from.MemoryID, To: to.MemoryID, Relation: schemas.Contradicts, Open: true})
		return err
	}))(c.t)
	return schemas.SettleArgs{From: from.MemoryID.String(), To: to.MemoryID.String()}
}

func TestConflicts(t *testing.T) {
	t.Parallel()
	const cat = "The office cat is called Miso."
	confidence := func(c court, id schemas.ID, want float64) {
		c.t.Helper()
		if got := c.Read(id).Confidence; got != want {
			c.t.Errorf("the confidence is %v, want %v", got, want)
		}
	}
	cases(t, New(t, WithoutModels), map[string]func(court){
		"settling follows an edit of either side": func(c court) {
			older, newer := c.Fact(port8080+" "+cat).ID, c.Fact(port9090).ID
			args := c.dispute(c.claimID(newer, "9090"), c.claimID(older, "8080"))
			c.edit(c.Person, older, "The API port is still 8080. "+cat)
			c.edit(c.Person, newer, "We moved it to 9090.")
			for keep, want := range map[string]string{"new": "We moved it to 9090.", "old": "The API port is still 8080."} {
				args.Keep = keep
				settled := Must(c.Settle(c.t.Context(), c.Person, args))(c.t)
				c.current(want, cat)
				c.Do(c.Person, "revert", settled.DecisionID)
			}
		},
		"confidence is halved only while a conflict is open": func(c court) {
			for name, end := range map[string]func(c court, other schemas.ID){
				"archived":   func(c court, other schemas.ID) { c.Do(c.Agent, "archive", other) },
				"forgotten":  func(c court, other schemas.ID) { c.Do(c.Agent, "forget", other) },
				"superseded": func(c court, other schemas.ID) { c.Write(c.Agent, replacing("It is closed.", other.String())) },
				"edited out": func(c court, other schemas.ID) { c.edit(c.Agent, other, cat) },
				"retired alone": func(c court, other schemas.ID) {
					Must(c.try(c.Agent, schemas.ManageArgs{ID: c.claimID(other, "9090"), Action: "retire"}))(c.t)
				},
			} {
				c.t.Run(name, func(t *testing.T) {
					c := court{c.Fresh(t, schemas.Autonomous), t}
					older, newer := c.Fact(port8080).ID, c.Fact(port9090+" "+cat).ID
					c.dispute(c.claimID(newer, "9090"), c.claimID(older, "8080"))
					confidence(c, older, 0.45)
					end(c, newer)
					confidence(c, older, 0.9)
				})
			}
		},
		"it stays halved, once, until the last conflict is settled": func(c court) {
			older := c.Fact(port8080).ID
			conflicts := []schemas.SettleArgs{
				c.dispute(c.claimID(c.Fact(port9090).ID, "9090"), c.claimID(older, "8080")),
				c.dispute(c.claimID(c.Fact(port7070).ID, "7070"), c.claimID(older, "8080")),
			}
			for _, args := range conflicts {
				confidence(c, older, 0.45)
				args.Keep = "both"
				Must(c.Settle(c.t.Context(), c.Person, args))(c.t)
			}
			confidence(c, older, 0.9)
		},
		"a confidence that 0.1.0 stored halved is given back": func(c court) {
			older, newer := c.Fact(port8080).ID, c.Fact(port9090).ID
			var raised schemas.ID
			Must(0, c.Update(c.t.Context(), c.Workspace, engine.Worker("gate"), func(change *engine.Change) error {
				err := change.Load(c.t.Context(), older, newer)
				raised = change.Decide("create", newer, "").ID
				change.Relate(schemas.Edge{From: newer, To: older, Relation: schemas.Contradicts, Open: true})
				change.SetConfidence(older, 0.45)
				return err
			}))(c.t)
			for range 2 {
				Must(0, c.DB.UpgradeImported(c.t.Context(), c.Workspace.ID))(c.t)
				confidence(c, older, 0.45)
			}
			c.Do(c.Person, "revert", raised)
			confidence(c, older, 0.9)
		},
	})
}
