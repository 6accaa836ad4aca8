package scale

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/schemas"
)

func TestTheManualsCypherQueriesRun(t *testing.T) {
	t.Parallel()
	f, server := enginetest.New(t, enginetest.WithoutModels), neo4jServer(t)
	before, after := enginetest.Learning(schemas.Fact, "Priya Nair works at Corvid Labs."), enginetest.Learning(schemas.Fact, "Priya Nair works at Solvik.")
	before.OccurredAt = "2025-01-10"
	after.Replaces = []string{f.Write(f.Agent, before).ID.String()}
	f.Write(f.Agent, after)
	f.Fact("Priya Nair owns the billing service. Solvik is based in Bergen.")
	must(t, mirror.NewGraph(mirrorConfig(t, f.DB), openNeo4j(t, f.DB)).CatchUp(t.Context(), f.Workspace.ID))

	driver := enginetest.Must(neo4j.NewDriverWithContext(server.URL, neo4j.BasicAuth("neo4j", server.Secret, "")))(t)
	defer func() { _ = driver.Close(t.Context()) }()
	var got []string
	for _, query := range regexp.MustCompile(`(?ms)^// .*?;$`).FindAllString(string(enginetest.Must(os.ReadFile("../../docs/objects.md"))(t)), -1) {
		result := enginetest.Must(neo4j.ExecuteQuery(t.Context(), driver, query, map[string]any{"workspace": f.Workspace.ID.String()}, neo4j.EagerResultTransformer))(t)
		var names []string
		for _, record := range result.Records {
			names = append(names, record.Values[0].(string))
		}
		got = append(got, strings.Join(names, ", "))
	}
	if want := []string{"Solvik, billing service", "Corvid Labs", "billing service, Priya Nair, Solvik, Bergen"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
