// Package walktest is the suite for searches that follow names. It runs on each implementation of the graph.
package walktest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/engine/objects"
	"gyrus/schemas"
)

// Run tests a fixture's engine, in a new workspace for each test. Before each question it calls settle, which does the graph's background work.
func Run(t *testing.T, f *enginetest.Fixture, settle func(t *testing.T, workspace schemas.ID)) {
	for name, test := range map[string]func(*testing.T, *enginetest.Fixture, func()){
		"FollowsCurrentClaimsAndJoinedNames": followsNames,
		"FollowsAStatedAlias":                followsAStatedAlias,
		"FindsTheFactAboutACommonName":       findsTheFactAboutACommonName,
		"LeavesAPartedFirstNameAlone":        leavesAPartedFirstNameAlone,
	} {
		t.Run(name, func(t *testing.T) {
			fresh := f.Fresh(t, f.Workspace.ReviewMode)
			test(t, fresh, func() { settle(t, fresh.Workspace.ID) })
		})
	}
}

// store writes Facts past the judge, and returns their ids.
func store(t *testing.T, f *enginetest.Fixture, facts ...string) (ids []schemas.ID) {
	batch := engine.Batch{Imported: true}
	for _, fact := range facts {
		batch.Learnings = append(batch.Learnings, enginetest.Learning(schemas.Fact, fact))
	}
	for _, result := range enginetest.Must(f.Submit(t.Context(), f.Workspace, engine.ActorOf(f.Agent, f.Workspace), batch))(t) {
		ids = append(ids, result.ID)
	}
	return ids
}

// pathTo returns the entities by which a question's packet reaches a memory.
func pathTo(t *testing.T, f *enginetest.Fixture, question string, id schemas.ID) []string {
	args := schemas.RetrieveArgs{WorkspaceID: f.Workspace.Name, Intent: schemas.IntentAnswer, Query: question}
	path, _ := chainOf(enginetest.Must(f.Retrieve(t.Context(), f.Agent, args))(t), id)
	return path
}

func followsAStatedAlias(t *testing.T, f *enginetest.Fixture, settle func()) {
	ids := store(t, f, "NTG is based in Bergen.", "Omar Haddad works at Norvik Trade Group.", "Norvik Trade Group (NTG) sells fish.", "Solvik is based in Oslo.")
	settle()
	if path := pathTo(t, f, "Where is the company that Omar Haddad works at based?", ids[0]); !slices.Equal(path, []string{"Norvik Trade Group"}) {
		t.Errorf("the path is %q", path)
	}
	stating := ids[2]
	ids = store(t, f, "Ana Silva runs NTG.", "Ana Silva lives in Porto.")
	settle()
	if path := pathTo(t, f, "Where does the head of Norvik Trade Group live?", ids[1]); !slices.Equal(path, []string{"Ana Silva"}) {
		t.Errorf("from the question's own name, the path is %q", path)
	}
	correction := enginetest.Learning(schemas.Fact, "Norvik Trade Group sells timber.")
	correction.Replaces = []string{stating.String()}
	f.Write(f.Agent, correction)
	settle()
	if path := pathTo(t, f, "Where does the head of Norvik Trade Group live?", ids[1]); !slices.Equal(path, []string{"Ana Silva"}) {
		t.Errorf("once the claim that gave the initials is retired, the path is %q", path)
	}
}

func findsTheFactAboutACommonName(t *testing.T, f *enginetest.Fixture, settle func()) {
	// The first has none of the question's words, and the rest each have one.
	facts := []string{"Priya Nair has settled in Lisbon.", "The owner of Kestrel is Priya Nair."}
	for i := range 22 {
		facts = append(facts, fmt.Sprintf("The owner of Service %d is Priya Nair.", 10+i))
	}
	ids := store(t, f, facts...)
	settle()
	if path := pathTo(t, f, "Where does the owner of Kestrel live?", ids[0]); !slices.Equal(path, []string{"Priya Nair"}) {
		t.Errorf("the path is %q", path)
	}
}

func leavesAPartedFirstNameAlone(t *testing.T, f *enginetest.Fixture, settle func()) {
	const question = "Where does the owner of Kestrel live?"
	ids := store(t, f, "Priya lives in Lisbon.", "Kestrel is owned by Priya Nair.", "Omar Haddad lives in Porto.")
	settle()
	if path := pathTo(t, f, question, ids[0]); !slices.Equal(path, []string{"Priya Nair"}) {
		t.Errorf("the path is %q", path)
	}
	enginetest.Must(objects.New(f.Engine).Part(t.Context(), f.Person, schemas.JoinArgs{WorkspaceID: f.Workspace.Name, Entity: "Priya Nair", Name: "Priya"}))(t)
	settle()
	if path := pathTo(t, f, question, ids[0]); path != nil {
		t.Errorf("the other Priya is reached by %q", path)
	}
}

// chainOf returns the entities on the path to the item of a packet with an id, and whether it is there.
func chainOf(packet schemas.Packet, id schemas.ID) (entities []string, found bool) {
	for _, item := range packet.Facts {
		if item.ID == id {
			for _, step := range item.Path {
				entities = append(entities, step.Entity)
			}
			return entities, true
		}
	}
	return nil, false
}

func followsNames(t *testing.T, f *enginetest.Fixture, settle func()) {
	// Each of these matches the question's words as well as the chain's own facts do.
	var others []schemas.Learning
	for i, name := range []string{"Aiko Mori", "Lena Weber", "Ivan Petrov", "Rosa Vega", "Kofi Mensah", "Priya Rao"} {
		others = append(others, enginetest.Learning(schemas.Fact, fmt.Sprintf("%s owns Service %d.", name, i+10)),
			enginetest.Learning(schemas.Fact, fmt.Sprintf("Service %d depends on Service %d.", i+20, i+10)),
			enginetest.Learning(schemas.Fact, fmt.Sprintf("%s works at Site %d.", name, i+1)), enginetest.Learning(schemas.Fact, fmt.Sprintf("Site %d is based in Oslo.", i+1)))
	}
	enginetest.Must(f.Submit(t.Context(), f.Workspace, engine.ActorOf(f.Agent, f.Workspace), engine.Batch{Learnings: others, Imported: true}))(t)
	first := f.Fact("Checkout depends on the ledger service.").ID
	f.Fact("Priya Nair owns the ledger service.")
	before := f.Fact("Priya Nair works at Corvid Labs.").ID
	old := f.Fact("Corvid Labs is based in Lisbon.").ID
	last := f.Fact("Solvik is based in Bergen.").ID
	ask := func(asOf string) schemas.Packet {
		settle()
		return enginetest.Must(f.Retrieve(t.Context(), f.Agent, schemas.RetrieveArgs{
			WorkspaceID: f.Workspace.Name, Intent: schemas.IntentAnswer, AsOf: asOf,
			Query: "Where is the company that the owner of the service Checkout depends on works at based?",
		}))(t)
	}
	expect := func(packet schemas.Packet, end, absent schemas.ID, want ...string) {
		t.Helper()
		if got, found := chainOf(packet, end); !found || !slices.Equal(got, want) || !slices.Contains(packet.RetrievedIDs, first) || slices.Contains(packet.RetrievedIDs, absent) {
			t.Errorf("the path is %q, want %q, in %+v", got, want, packet.Facts)
		}
	}
	expect(ask(""), old, schemas.ID{}, "ledger service", "Priya Nair", "Corvid Labs")

	f.Advance(time.Hour)
	then := f.Now().Format(time.RFC3339)
	f.Advance(time.Hour)
	correction := enginetest.Learning(schemas.Fact, "Priya Nair works at Fjord Group.")
	correction.Replaces = []string{before.String()}
	f.Write(f.Agent, correction)
	if _, found := chainOf(ask(""), old); found {
		t.Error("a retired claim still leads on")
	}
	enginetest.Must(objects.New(f.Engine).Join(t.Context(), f.Person, schemas.JoinArgs{WorkspaceID: f.Workspace.Name, Entity: "Solvik", Name: "Fjord Group"}))(t)
	expect(ask(""), last, before, "ledger service", "Priya Nair", "Fjord Group")
	expect(ask(then), old, last, "ledger service", "Priya Nair", "Corvid Labs")
}
