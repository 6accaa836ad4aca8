package engine_test

import (
	"testing"
	"time"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/engine/files"
	"gyrus/schemas"
)

// These are rare in test/histories, so each has a test of its own.
func TestRevertsOutOfOrder(t *testing.T) {
	t.Parallel()
	const cat, port8080, port9090 = "The office cat is called Miso.", "The API port is 8080.", "The API port is 9090."
	refused := func(c court, decision, because schemas.ID) {
		c.t.Helper()
		wantFailure(c.t, manage(c.t, c.Fixture, c.Person, "revert", decision), schemas.Conflict, because.String())
	}
	titled := func(body string) schemas.Learning {
		return schemas.Learning{Kind: string(schemas.Fact), Title: "Setup", Body: body, Confidence: new(0.9)}
	}
	cases(t, New(t), map[string]func(court){
		"a retired claim under a merge that contradicts it": func(c court) {
			id := c.Write(c.Agent, titled(cat+" "+port8080)).ID
			retired := Must(c.Manage(c.t.Context(), c.Agent, schemas.ManageArgs{ID: c.Read(id).Claims[1].ID, Action: "retire"}))(c.t)
			refused(c, retired.DecisionID, c.Write(c.Agent, titled(cat+" "+port9090)).DecisionID)
			c.current(cat, port9090)
		},
		"a claim that is due when it comes back": func(c court) {
			brief := titled(port8080)
			brief.ExpiresAt = c.Now().Add(time.Hour).Format(time.RFC3339)
			archived := c.Do(c.Agent, "archive", c.Write(c.Agent, brief).ID)
			later := c.Write(c.Agent, titled(port9090))
			c.Advance(2 * time.Hour)
			refused(c, archived.DecisionID, later.DecisionID)
		},
		"keeping both, under a copy of one side": func(c court) {
			c.Write(c.Person, titled(port8080))
			kept := c.Do(c.Person, "revert", c.Write(c.Agent, titled(port9090)).DecisionID)
			refused(c, kept.DecisionID, c.Do(c.Person, "revert", c.Write(c.Agent, titled(port9090)).DecisionID).DecisionID)
		},
		"a restore that ended in quarantine": func(c court) {
			id := c.Write(c.Agent, titled(port8080)).ID
			c.Do(c.Agent, "archive", id)
			later := c.Write(c.Person, titled(port9090))
			if result := c.Do(c.Agent, "revert", c.Do(c.Agent, "restore", id).DecisionID); result.Status != schemas.Archived {
				c.t.Errorf("got %+v", result)
			}
			c.Do(c.Person, "archive", later.ID)
			c.Do(c.Agent, "restore", id)
			c.current(port8080)
		},
		"a report under an approval that made up for it": func(c court) {
			unsure := titled(cat)
			unsure.Confidence = new(0.7)
			id := c.Write(c.Agent, unsure).ID
			report := schemas.OutcomeArgs{Outcome: "failure", Items: []schemas.Assessment{{MemoryID: id.String(), Assessment: "misleading"}}}
			reported := Must(c.RecordOutcome(c.t.Context(), c.Agent, report))(c.t).Results[0]
			refused(c, reported.DecisionID, c.Do(c.Person, "approve", id).DecisionID)
		},
		"a note whose path was taken meanwhile": func(c court) {
			put := func() schemas.FileResult {
				return Must(c.PutFile(c.t.Context(), c.Workspace, engine.ActorOf(c.Agent, c.Workspace), files.Notes, files.Draft{Title: "a.md", Body: cat}))(c.t)
			}
			archived := c.Do(c.Agent, "archive", put().ID)
			refused(c, archived.DecisionID, put().DecisionID)
		},
	})
}
