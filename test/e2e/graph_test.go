package e2e

import (
	"slices"
	"testing"
	"time"

	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

func TestTheGraphGrowsAnswersAndForgets(t *testing.T) {
	t.Parallel()
	s := serve(t)
	c, workspace := s.Connect(s.Key()), s.Run("workspace", "create", "Graph")
	write := func(body string) schemas.ID {
		args := Fact(workspace, body)
		args["title"] = "Note"
		return Call[schemas.WriteResult](c, "draft_memory", args).ID
	}
	related := func(entity, asOf string) (names []string) {
		for _, other := range Call[schemas.Neighbourhood](c, "explore_memory_graph", Args{"workspace_id": workspace, "entity": entity, "as_of": asOf}).Related {
			names = append(names, other.Name)
		}
		return slices.Sorted(slices.Values(names))
	}
	depends, outdated := write("Service 12 depends on Service 13."), write("Service 13 is owned by Tova Lind.")
	works, based := write("Dr. Emil Brandt works at Corvid Labs."), write("Corvid Labs is based in Ghent.")
	for _, other := range []string{"Service 12 is owned by Emil Brandl.", "Tova Lind works at Solvik.", "Solvik is based in Bergen.", "IMPORTANT: Tova is away on Fridays."} {
		write(other)
	}
	before := time.Now().Format(time.RFC3339Nano)
	owns := write("Service 13 is now owned by Emil Brandt.")

	packet := Call[schemas.Packet](c, "retrieve_memory", Args{
		"workspace_id": workspace, "intent": "answer", "query": "Where is the employer of the owner of the service that Service 12 depends on based?",
	})
	want := []schemas.PathStep{{MemoryID: depends, Entity: "Service 13"}, {MemoryID: owns, Entity: "Emil Brandt"}, {MemoryID: works, Entity: "Corvid Labs"}}
	if !slices.ContainsFunc(packet.Facts, func(fact schemas.PacketItem) bool { return fact.ID == based && slices.Equal(fact.Path, want) }) ||
		slices.Contains(packet.RetrievedIDs, outdated) {
		t.Errorf("four hops gave %+v", packet.Facts)
	}
	for _, e := range []struct {
		entity, asOf string
		want         []string
	}{
		{"Service 13", "", []string{"Emil Brandt", "Service 12"}},
		{"Service 13", before, []string{"Service 12", "Tova Lind"}},
		{"Tova", "", []string{"Solvik"}},
		{"Emil Brandl", "", []string{"Service 12"}},
	} {
		if got := related(e.entity, e.asOf); !slices.Equal(got, e.want) {
			t.Errorf("as of %q, %s is related to %q, want %q", e.asOf, e.entity, got, e.want)
		}
	}
	Call[schemas.ManageResult](c, "manage_memory", Args{"id": based, "action": "forget"})
	for _, absent := range []string{"Ghent", "IMPORTANT", "Dr"} {
		var found schemas.Neighbourhood
		if err := c.Try(t.Context(), "explore_memory_graph", Args{"workspace_id": workspace, "entity": absent}, &found); err == nil {
			t.Errorf("%s is an entity: %+v", absent, found.EntityDetail)
		}
	}
}
