package engine_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestProjects(t *testing.T) {
	f := enginetest.New(t)
	open := func(name, remote, folder string) schemas.Workspace {
		t.Helper()
		return enginetest.Must(f.OpenProject(t.Context(), f.Agent, schemas.Project{Name: name, Remote: remote, Folder: folder}))(t)
	}
	shop, personal := open("shop", "", "/a/shop"), open("", "", "")
	if open("shop", "example.com/acme/shop", "/a/shop").ID != shop.ID || open("shop", "example.com/acme/shop", "/b/clone").ID != shop.ID {
		t.Error("a repository that got a remote, and its clone, should keep the workspace")
	}
	if other, third := open("shop", "example.com/rival/shop", "/a/shop"), open("shop", "", "/rival/shop"); other.Name != "rival/shop" || third.Name != "rival/shop 2" || personal.Name != "personal" {
		t.Errorf("got %q, %q and %q", other.Name, third.Name, personal.Name)
	}
	limited := enginetest.Must(f.CreateKey(t.Context(), f.Person, schemas.CreateKeyArgs{Name: "limited", Workspaces: []string{"shop"}}))(t).Caller()
	for _, caller := range []schemas.Caller{limited, f.Key(schemas.Read)} {
		if _, err := f.OpenProject(t.Context(), caller, schemas.Project{Folder: "/new"}); schemas.CodeOf(err) != schemas.Forbidden {
			t.Errorf("%s made a workspace: %v", caller.Name, err)
		}
	}

	t.Run("personal memories join a project's", func(t *testing.T) {
		const query = "Which spelling does the user prefer?"
		f.Workspace = personal
		everywhere := f.Fact("The user prefers British spelling.")
		f.Workspace = shop
		own := f.Fact("The shop is deployed on Tuesdays.")
		if hits := f.Hits(schemas.SearchArgs{Query: query}); hits[0].ID != everywhere.ID || !hits[0].Personal {
			t.Errorf("got %+v", hits)
		}
		packet := enginetest.Must(f.Retrieve(t.Context(), f.Agent, schemas.RetrieveArgs{WorkspaceID: "shop", Intent: schemas.IntentAnswer, Query: query}))(t)
		profile := enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: "shop"}))(t).Profile
		if packet.Weak || !packet.Facts[0].Personal || packet.RetrievedIDs[0] != everywhere.ID || !profile[0].Personal {
			t.Errorf("got %+v and %+v", packet, profile)
		}
		for caller, workspace := range map[*schemas.Caller]string{&limited: "shop", &f.Agent: "default"} {
			for _, hit := range enginetest.Must(f.Search(t.Context(), *caller, schemas.SearchArgs{WorkspaceID: workspace, Query: query}))(t).Results {
				if hit.ID == everywhere.ID {
					t.Errorf("%s found it in %s", caller.Name, workspace)
				}
			}
		}
		outcome := schemas.OutcomeArgs{Outcome: "success", Items: []schemas.Assessment{
			{MemoryID: everywhere.ID.String(), Assessment: "helpful"}, {MemoryID: own.ID.String(), Assessment: "unused"},
		}}
		for _, outcome.WorkspaceID = range []string{"", "shop"} {
			if results := enginetest.Must(f.RecordOutcome(t.Context(), f.Agent, outcome))(t).Results; len(results) != 2 || results[0].MemoryID != everywhere.ID {
				t.Errorf("got %+v", results)
			}
		}
	})

	t.Run("the list comes in small pages", func(t *testing.T) {
		var last schemas.Workspace
		for i := range 150 {
			last = enginetest.Must(f.CreateWorkspace(t.Context(), f.Person, schemas.CreateWorkspaceArgs{Name: fmt.Sprint("project ", i)}))(t)
		}
		f.Agent.Selected = last.ID
		listed := 0
		for args := (schemas.WorkspacePageArgs{}); listed == 0 || args.Cursor != ""; {
			page := enginetest.Must(f.PageWorkspaces(t.Context(), f.Agent, args))(t)
			entries := page.Organizations[0].Workspaces
			if text, _ := json.Marshal(page); len(text) > 8000 || listed == 0 && entries[len(entries)-1].ID != last.ID {
				t.Errorf("got %d bytes: %s", len(text), text)
			}
			listed, args.Cursor = listed+len(entries), page.NextCursor
		}
		found := enginetest.Must(f.PageWorkspaces(t.Context(), f.Agent, schemas.WorkspacePageArgs{Query: "SHOP"}))(t)
		if listed != 155 || len(found.Organizations[0].Workspaces) != 3 {
			t.Errorf("listed %d, and found %+v", listed, found)
		}
	})
}
