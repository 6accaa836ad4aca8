package main

import (
	"net/http"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/secrets"
	"gyrus/internal/store"
	"gyrus/schemas"
	"gyrus/test/surface"
	"gyrus/web/rest"
)

// A switch holds only if the command's declaration finds the workspace in which the command acts.
func TestEveryToolObeysItsSwitch(t *testing.T) {
	site, s := install(t, "--data", t.TempDir(), "--database-url", pgtest.URL(t))
	ours, tools := site.First(), map[string]string{}
	for _, route := range rest.Routes(s.commands) {
		if name := route.Command.Name; route.Command.IsTool() && name != "list_workspaces" {
			tools["tool "+name], tools[route.Method+" "+route.Path] = name, name
		}
	}
	switchTool := func(name string, on bool) {
		args := schemas.SetOrgToolArgs{}
		args.OrgID, args.ToolName, args.Enabled = ours.Workspace.OrganizationID.String(), name, &on
		enginetest.Must(s.hub.SetOrgSetting(t.Context(), ours.Owner.AsPerson(), args))(t)
	}
	tried := map[string]bool{}
	for _, e := range surface.Table {
		name, isTool := tools[e.Name]
		if !isTool {
			continue
		}
		tried[e.Name] = true
		args := e.Fill(ours.Values(t, e))
		switchTool(name, false)
		if got := site.Call(t, ours.Key, e, args); got.Status != http.StatusForbidden || !strings.Contains(got.Text, name+" is disabled") {
			t.Errorf("%s is switched off, and gives %s", e.Name, got)
		}
		switchTool(name, true)
	}
	if len(tried) != len(tools) {
		t.Errorf("%d of %d tools and routes were tried", len(tried), len(tools))
	}
}

func TestTheDashboardSharesTheOrganizationsRates(t *testing.T) {
	site, _ := install(t, "--data", t.TempDir(), "--database-url", pgtest.URL(t), "--org-writes", "1", "--org-burst", "50")
	ours := site.First()
	owner, page := site.SignIn(ours.Owner)(), "/w/"+ours.Workspace.ID.String()
	key := enginetest.Must(site.Engine.CreateKey(t.Context(), ours.Owner.AsPerson(), schemas.CreateKeyArgs{Name: "runaway"}))(t)
	for range 60 {
		site.Send(t, surface.Credential{Key: key.Key}, http.MethodPost, "/api/v1/workspaces/"+ours.Workspace.ID.String()+"/memories", "application/json", "{}")
	}
	for _, test := range []struct {
		method, path string
		want         int
	}{
		{http.MethodPost, page + "/briefings", http.StatusTooManyRequests},
		{http.MethodGet, page + "/briefings", http.StatusOK},
		{http.MethodPost, "/settings/keys/" + key.ID.String() + "/revoke", http.StatusSeeOther},
	} {
		if got := site.Send(t, owner, test.method, test.path, "application/x-www-form-urlencoded", ""); got.Status != test.want {
			t.Errorf("%s %s gives %d, want %d", test.method, test.path, got.Status, test.want)
		}
	}
}

func TestThePersonalWorkspaceJoinsOnlyTheToolsThatItAllows(t *testing.T) {
	site, _ := install(t, "--data", t.TempDir(), "--database-url", pgtest.URL(t))
	ours := site.First()
	call := func(tool, args string) surface.Answer {
		return site.Call(t, ours.Key, surface.Entry{Name: "tool " + tool}, "{"+args+"}")
	}
	enginetest.Must(site.Engine.OpenProject(t.Context(), ours.Owner.AsPerson(), schemas.Project{Name: "shop", Folder: "/shop"}))(t)
	personal := enginetest.Must(site.Engine.OpenProject(t.Context(), ours.Owner.AsPerson(), schemas.Project{}))(t)
	draft := schemas.DraftArgs{WorkspaceID: "personal", Learning: enginetest.Learning(schemas.Fact, "The user prefers British spelling.")}
	id := enginetest.Must(site.Engine.Draft(t.Context(), ours.Owner.AsPerson(), draft))(t).ID.String()
	for _, tool := range []string{"search_memory", "retrieve_memory", "get_workspace_context", "record_outcome"} {
		args := `"workspace_id": "shop", "query": "Which spelling does the user prefer?", "intent": "answer",
			"outcome": "success", "items": [{"memory_id": "` + id + `", "assessment": "helpful"}]`
		for _, on := range []bool{true, false} {
			enginetest.Must(0, site.Engine.DB.SaveToolSetting(t.Context(), store.ToolSetting{Owner: personal.ID, Tool: tool, Enabled: &on, Config: secrets.Sealed{}}))(t)
			if got := call(tool, args); strings.Contains(got.Text, id) != on || !got.OK() && tool != "record_outcome" {
				t.Errorf("with its switch %v in the personal workspace, %s gives %s", on, tool, got)
			}
		}
	}
}
