package engine_test

import (
	"slices"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestUndoIsExactOrRefused(t *testing.T) {
	t.Parallel()
	const debian, invoices = "Builds run on Debian 12.", "Builds start at noon."
	refused := func(c court, decision, because schemas.ID) {
		c.t.Helper()
		wantFailure(c.t, manage(c.t, c.Fixture, c.Person, "revert", decision), schemas.Conflict, because.String())
	}
	cases(t, New(t, WithoutModels), map[string]func(court){
		"a write under an archive": func(c court) {
			written := c.Fact(debian)
			archived := c.Do(c.Agent, "archive", written.ID)
			refused(c, written.DecisionID, archived.DecisionID)
			c.Do(c.Agent, "revert", archived.DecisionID)
			c.Do(c.Agent, "revert", written.DecisionID)
			c.current()
		},
		"a merge under an edit": func(c court) {
			id := c.Fact(debian).ID
			merged := c.Fact(debian + " " + invoices)
			edited := c.edit(c.Agent, id, debian+" "+invoices+" Builds take an hour.")
			refused(c, merged.DecisionID, edited.DecisionID)
			c.Do(c.Agent, "revert", edited.DecisionID)
			if c.Do(c.Agent, "revert", merged.DecisionID); c.Read(id).Body != debian {
				c.t.Errorf("got %+v", c.Read(id))
			}
		},
		"a write under another agent's merge": func(c court) {
			written := c.Fact(debian)
			merged := c.Write(c.Key(schemas.Write), Learning(schemas.Fact, debian+" "+invoices))
			refused(c, written.DecisionID, merged.DecisionID)
			c.current(debian, invoices)
		},
		"tags and a confirmation go with their decision": func(c court) {
			id := c.dated("2025-01-01", debian).ID
			later := Learning(schemas.Fact, debian+" "+invoices)
			later.OccurredAt, later.Tags = "2025-06-01", []string{"ci"}
			c.Do(c.Agent, "revert", c.Write(c.Agent, later).DecisionID)
			m, _, err := c.Memory(c.t.Context(), c.Agent, id, schemas.Read)
			if err != nil || len(m.Tags) > 0 || !m.Claims[0].ConfirmedAt.IsZero() {
				c.t.Errorf("got %+v, %v", m, err)
			}
		},
		"an edit of tags alone is a decision": func(c court) {
			learning := Learning(schemas.Fact, debian)
			learning.Tags = []string{"ci"}
			id := c.Write(c.Agent, learning).ID
			edited := Must(c.Edit(c.t.Context(), c.Person, schemas.EditArgs{ID: id.String(), Title: debian, Body: debian, Tags: []string{"ops"}}))(c.t)
			if c.Do(c.Person, "revert", edited.DecisionID); !slices.Equal(c.Read(id).Tags, learning.Tags) {
				c.t.Errorf("got %+v", c.Read(id))
			}
		},
		"a reverted edit leaves no trace in the past": func(c court) {
			id := c.Write(c.Agent, Learning(schemas.Moment, "Restarted Redis")).ID
			edited := c.edit(c.Agent, id, "Restarted Valkey")
			during := c.moment()
			c.Do(c.Agent, "revert", edited.DecisionID)
			c.shows("restarted", during, "Redis", "Valkey")
		},
		"a reverted restore gives back the strength": func(c court) {
			id := c.Fact(debian).ID
			c.Advance(180 * 24 * time.Hour)
			c.Do(c.Agent, "archive", id)
			if c.Do(c.Agent, "revert", c.Do(c.Agent, "restore", id).DecisionID); c.Read(id).Strength != 0.5 || c.Read(id).Status != schemas.Archived {
				c.t.Errorf("got %+v", c.Read(id))
			}
		},
	})
}

func TestForgetIsComplete(t *testing.T) {
	t.Parallel()
	const secret, rest = "Billing depends on Zebulon.", "Billing runs in Dublin."
	forgotten := func(c court, id schemas.ID, word string) {
		c.t.Helper()
		if len(c.TablesHolding(word)) == 0 {
			c.t.Fatal("the check cannot see stored text")
		}
		if c.Do(c.Person, "forget", id); len(c.TablesHolding(word)) > 0 {
			c.t.Errorf("%q is still in %v", word, c.TablesHolding(word))
		}
	}
	for name, test := range map[string]func(court){
		"a draft that was approved and merged": func(c court) {
			id := c.Fact(secret).ID
			if got := c.Do(c.Person, "approve", c.Write(c.Agent, unsure(secret+" "+rest)).ID); got.Verdict != schemas.Merge {
				c.t.Fatalf("got %+v", got)
			}
			if forgotten(c, id, "Zebulon"); len(c.TablesHolding("Dublin")) > 0 {
				c.t.Errorf("the merged sentence is still in %v", c.TablesHolding("Dublin"))
			}
		},
		"the draft of a reverted merge": func(c court) {
			id := c.Fact(secret).ID
			c.Do(c.Agent, "revert", c.Fact(secret+" "+rest).DecisionID)
			forgotten(c, id, "Zebulon")
		},
		"the memory that a reverted merge had gone into": func(c court) {
			c.Fact(rest)
			c.Do(c.Agent, "revert", c.Fact(rest+" "+secret).DecisionID)
			pending := Must(c.Context(c.t.Context(), c.Agent, schemas.ContextArgs{WorkspaceID: c.Workspace.Name}))(c.t).Pending
			forgotten(c, pending[0].ID, "Zebulon")
			c.current(rest)
		},
		"a person's sentence that an agent extended": func(c court) {
			id := c.Write(c.Person, Learning(schemas.Fact, secret)).ID
			c.Fact(secret + " " + rest)
			forgotten(c, id, "Zebulon")
			c.current(rest)
		},
		"a person's sentence that an approved draft extended": func(c court) {
			id := c.Write(c.Person, Learning(schemas.Fact, secret)).ID
			c.Do(c.Agent, "approve", c.Write(c.Agent, unsure(secret+" "+rest)).ID)
			forgotten(c, id, "Zebulon")
			c.current(rest)
		},
		"a waiting draft loses only the sentence": func(c court) {
			id := c.Fact(secret).ID
			pending := c.Write(c.Agent, unsure(secret+" "+rest)).ID
			forgotten(c, id, "Zebulon")
			c.Do(c.Agent, "approve", pending)
			c.current(rest)
		},
		"the words of an earlier version, and of a correction's record": func(c court) {
			id := c.Fact(secret).ID
			Must(c.try(c.Agent, schemas.ManageArgs{ID: id.String(), Action: "edit", Title: "Billing", Body: "Billing depends on Zebulon 2."}))(c.t)
			c.Write(c.Agent, replacing(rest, id.String()))
			forgotten(c, id, "Zebulon")
		},
	} {
		// Each has a database of its own, since all of it is searched.
		t.Run(name, func(t *testing.T) { test(court{New(t, WithoutModels), t}) })
	}
}

func TestDecisionsInEachOthersWayAreRevertedTogether(t *testing.T) {
	t.Parallel()
	c := court{New(t), t}
	c.Fact(port8080)
	first := c.Fact(port9090)
	archived := c.Do(c.Agent, "archive", first.ID)
	c.Fact(port8080)
	second := c.Fact(port9090)
	c.Do(c.Agent, "revert", archived.DecisionID)
	wantFailure(t, manage(t, c.Fixture, c.Agent, "revert", first.DecisionID), schemas.Conflict, second.DecisionID.String())
	if got := c.Do(c.Agent, "revert", second.DecisionID); !slices.Equal(got.AlsoReverted, []schemas.ID{first.DecisionID}) {
		t.Errorf("got %+v", got)
	}
	c.current(port8080, port8080)
}
