package commands

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gyrus/schemas"
)

func TestEachDeclarationIsWhole(t *testing.T) {
	table := New(Parts{})
	for _, c := range table.All() {
		check := func(holds bool, what string) {
			if !holds {
				t.Errorf("%s: %s", c.Name, what)
			}
		}
		check(table.Find(c.Name) == c, "another command has this name")
		check(regexp.MustCompile(`^[a-z_]+$`).MatchString(c.Name) && c.Title != "", "it needs a plain name and a title")
		check(c.Toolset == Admin || slices.Contains(schemas.Toolsets, c.Toolset), "it has no known toolset")
		check(c.Toolset != Admin || !c.IsTool(), "no credential could see this tool")
		check(c.Access != "" && c.Effect != 0, "it needs an Access and an Effect")
		check(c.Effect != Changes || c.Access != schemas.Read, "a read key could change what is stored")
		check(!strings.HasPrefix(c.Route, "GET ") || c.Effect == Reads, "a GET must only read")
		check(len(c.Description) <= 2000, "Claude Code would cut its description")
		for _, wildcard := range regexp.MustCompile(`\{(\w+)`).FindAllStringSubmatch(c.Route, -1) {
			check(c.Arguments.Properties[wildcard[1]] != nil, "its route has a wildcard that is no argument")
		}
	}
}

// Without In, a workspace_id that the command ignores would choose whose switch and rates apply.
func TestACommandWithoutAWorkspaceArgumentSaysWhereItActs(t *testing.T) {
	for _, c := range declare(Parts{}) {
		if c.In == nil && c.Arguments.Properties["workspace_id"] == nil {
			t.Errorf("%s needs In", c.Name)
		}
	}
}
