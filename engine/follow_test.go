package engine_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/engine/objects"
	"gyrus/schemas"
)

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

func TestRetrievalFollowsNames(t *testing.T) {
	t.Run("with models", func(t *testing.T) { followsNames(t, New(t)) })
	t.Run("by words alone", func(t *testing.T) { followsNames(t, New(t, WithoutModels)) })
}

func followsNames(t *testing.T, f *Fixture) {
	// Each of these matches the question's words as well as the chain's own facts do.
	var others []schemas.Learning
	for i, name := range []string{"Aiko Mori", "Lena Weber", "Ivan Petrov", "Rosa Vega", "Kofi Mensah", "Priya Rao"} {
		others = append(others, Learning(schemas.Fact, fmt.Sprintf("%s owns Service %d.", name, i+10)),
			Learning(schemas.Fact, fmt.Sprintf("Service %d depends on Service %d.", i+20, i+10)),
			Learning(schemas.Fact, fmt.Sprintf("%s works at Site %d.", name, i+1)), Learning(schemas.Fact, fmt.Sprintf("Site %d is based in Oslo.", i+1)))
	}
	Must(f.Submit(t.Context(), f.Workspace, engine.ActorOf(f.Agent, f.Workspace), engine.Batch{Learnings: others, Imported: true}))(t)
	first := f.Fact("Checkout depends on the ledger service.").ID
	f.Fact("Priya Nair owns the ledger service.")
	before := f.Fact("Priya Nair works at Corvid Labs.").ID
	old := f.Fact("Corvid Labs is based in Lisbon.").ID
	last := f.Fact("Solvik is based in Bergen.").ID
	ask := func(asOf string) schemas.Packet {
		return Must(f.Retrieve(t.Context(), f.Agent, schemas.RetrieveArgs{
			Intent: schemas.IntentAnswer, AsOf: asOf, Query: "Where is the company that the owner of the service Checkout depends on works at based?",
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
	correction := Learning(schemas.Fact, "Priya Nair works at Fjord Group.")
	correction.Replaces = []string{before.String()}
	f.Write(f.Agent, correction)
	if _, found := chainOf(ask(""), old); found {
		t.Error("a retired claim still leads on")
	}
	Must(objects.New(f.Engine).Join(t.Context(), f.Person, schemas.JoinArgs{Entity: "Solvik", Name: "Fjord Group"}))(t)
	expect(ask(""), last, before, "ledger service", "Priya Nair", "Fjord Group")
	expect(ask(then), old, last, "ledger service", "Priya Nair", "Corvid Labs")
}
