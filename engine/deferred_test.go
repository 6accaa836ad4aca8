package engine_test

import (
	"fmt"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

// crates has as many claims as are judged at once.
var crates = func() (body string) {
	for n := range 150 {
		body += fmt.Sprintf("\n\nCrate %d is red.", n)
	}
	return body
}()

func TestALargeCallDoesNotGoRoundTheGate(t *testing.T) {
	t.Parallel()
	pinned := func(c court) schemas.ID {
		id := c.titled(schemas.Fact, "Notes", port8080).ID
		c.Do(c.Person, "pin", id)
		return id
	}
	wantStatus := func(c court, id schemas.ID, want schemas.Status) {
		c.t.Helper()
		if got := c.Read(id).Status; got != want {
			c.t.Errorf("the memory is %s, want %s", got, want)
		}
	}
	cases(t, New(t), map[string]func(court){
		"a write waits, and is quarantined": func(c court) {
			pinned(c)
			written := c.titled(schemas.Fact, "Notes", port9090+crates)
			if again := c.titled(schemas.Fact, "Notes", port9090+crates); again.ID != written.ID || again.Verdict != schemas.Discard || written.ReviewURL != "" {
				c.t.Errorf("got %+v, and then %+v", written, again)
			}
			c.current(port8080)
			c.backfill()
			wantStatus(c, written.ID, schemas.Quarantined)
		},
		"a harmless write takes effect, with what it replaces": func(c court) {
			pinned(c)
			old := c.Fact("The cellar is empty.")
			written := c.Write(c.Agent, replacing("The cellar is full."+crates, old.ID.String()))
			wantStatus(c, written.ID, schemas.Pending)
			c.backfill()
			wantStatus(c, written.ID, schemas.Active)
			wantStatus(c, old.ID, schemas.Superseded)
			c.Do(c.Person, "revert", written.ID)
			c.backfill()
			wantStatus(c, written.ID, schemas.Pending)
		},
		"in review mode an edit of a draft that awaits the judge needs approval": func(c court) {
			pinned(c)
			id := c.titled(schemas.Fact, "Notes", "The cellar is full."+crates).ID
			Must(c.UpdateWorkspace(c.t.Context(), c.Person, schemas.UpdateWorkspaceArgs{WorkspaceID: c.Workspace.Name, ReviewMode: schemas.Review}))(c.t)
			c.edit(c.Agent, id, "The attic is dusty.")
			c.backfill()
			wantStatus(c, id, schemas.Pending)
			c.Do(c.Person, "approve", id)
			wantStatus(c, id, schemas.Active)
		},
		"an approval": func(c court) {
			pinned(c)
			c.Do(c.Agent, "approve", c.titled(schemas.Fact, "Notes", port9090+crates).ID)
			c.current(port8080)
		},
		"an edit": func(c court) {
			pinned(c)
			c.edit(c.Agent, c.titled(schemas.Fact, "Notes", "The cellar is empty.").ID, port9090+crates)
			c.current(port8080, "Notes: The cellar is empty.")
		},
		"a restore and a revert": func(c court) {
			id := c.titled(schemas.Fact, "Notes", port9090+crates).ID
			archived := c.Do(c.Agent, "archive", id)
			pinned(c)
			wantFailure(c.t, manage(c.t, c.Fixture, c.Agent, "revert", archived.DecisionID), schemas.Conflict, "stands in the way")
			c.Do(c.Agent, "restore", id)
			c.current(port8080)
		},
		"a pin does not keep it from the judge": func(c court) {
			old := c.titled(schemas.Fact, "Notes", port8080).ID
			id := c.titled(schemas.Fact, "Notes", port9090+crates).ID
			c.Do(c.Agent, "pin", id)
			if c.backfill(); c.Read(old).Confidence != 0.45 {
				c.t.Errorf("no conflict is open: %+v", c.Read(old))
			}
			wantStatus(c, id, schemas.Active)
		},
	})
}

func TestADraftThatHasExpiredSaysSo(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	learning := Learning(schemas.Fact, port8080)
	learning.ExpiresAt = "2020-01-01"
	if got := f.Write(f.Agent, learning); got.Status != schemas.Expired || !strings.Contains(got.Reason, "expires_at has passed") {
		t.Errorf("got %+v", got)
	}
}
