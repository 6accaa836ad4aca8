package graph_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"gyrus/internal/pgtest"
	"gyrus/schemas"
	"gyrus/test/browser"
	. "gyrus/test/gyrustest"
)

const hostile = "<img src=x onerror=document.body.remove()>"

func TestPages(t *testing.T) {
	server := New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t)).Start()
	agent := server.Connect(server.Key())
	workspace := Call[schemas.WorkspaceList](agent, "list_workspaces", nil).DefaultWorkspaceID.String()
	write := func(body string, more Args) schemas.ID {
		args := Fact(workspace, body)
		for name, value := range more {
			args[name] = value
		}
		return Call[schemas.WriteResult](agent, "draft_memory", args).ID
	}
	b := browser.New(t)
	b.Welcome(server.Run("sign-in"))
	b.Click("Graph")
	b.Sees("No entities yet")

	old := write("Priya Nair works at Corvid Labs.", Args{"occurred_at": "2025-01-10"})
	write("Priya Nair works at Solvik.", Args{"occurred_at": "2025-06-01", "replaces": []schemas.ID{old}})
	write("Priya owns the billing service.", Args{"entities": []string{hostile}})
	for _, fact := range []string{"The billing service depends on Redis.", "Solvik is based in Bergen.", "Pri plays the cello.", "Omar Haddad reports to Priya Nair."} {
		write(fact, nil)
	}
	b.Click("Graph")
	b.Sees("Priya Nair", "3 claims", hostile)
	b.Lacks("Corvid Labs")
	b.Look("entities")

	b.Click("Priya Nair")
	b.Sees("Also Priya", "Priya owns the billing service.", "Ended", "Priya Nair works at Corvid Labs.")
	b.Look("entity")
	b.Fill("name", "Pri")
	b.Click("Join")
	b.Sees("Joined.", "Pri plays the cello.")
	b.Click("Undo")
	b.Lacks("cello")
	b.Click("Part")
	b.Lacks("owns the billing service")
	b.Click("Undo")
	page := b.URL()
	b.Navigating(func() { b.Fill("as_of", "2025-03-01") })
	b.Sees("What held on 2025-03-01", "Corvid Labs")
	b.Lacks("Solvik")

	b.Open(page)
	b.Click("On the map")
	walksTheMap(t, b)
}

func walksTheMap(t *testing.T, b *browser.Browser) {
	shows := func(text string) {
		Eventually(t, "the map shows "+text, func() bool { return strings.Contains(b.Text(), text) })
	}
	shows(hostile)
	b.Lacks("Bergen")
	const graph = `document.getElementById("map")._cyreg.cy`
	var at proto.Point
	if err := json.Unmarshal([]byte(b.Eval(`() => {
		const [node, box] = [`+graph+`.$id("entity solvik").renderedPosition(), document.getElementById("map").getBoundingClientRect()];
		return JSON.stringify({x: box.x + node.x, y: box.y + node.y});
	}`)), &at); err != nil {
		t.Fatal(err)
	}
	b.Page.Mouse.MustMoveTo(at.X, at.Y).MustClick(proto.InputMouseButtonLeft)
	shows("Solvik is based in Bergen.")
	if drawn := b.Eval(`() => ` + graph + `.nodes().map(n => n.data("name")).sort().join()`); drawn != hostile+",Bergen,Omar Haddad,Priya Nair,Solvik,billing service" {
		t.Errorf("the map has %s", drawn)
	}
	b.Tap("Fit")
	b.Look("map")

	place := func() string { return b.Eval(`() => JSON.stringify(` + graph + `.pan())`) }
	before, box := place(), b.Page.MustElement("#map").MustShape().Box()
	corner := proto.Point{X: box.X + 8, Y: box.Y + 8}
	b.Page.Mouse.MustMoveTo(corner.X, corner.Y).MustDown(proto.InputMouseButtonLeft).MustMoveTo(corner.X+40, corner.Y+30).MustMoveTo(corner.X+80, corner.Y+60).MustUp(proto.InputMouseButtonLeft)
	if place() == before {
		t.Errorf("dragging left the map at %s", before)
	}

	b.Fill("query", "redis")
	b.Click("Search")
	shows("The billing service depends on Redis.")
	b.Lacks("Solvik")
}
