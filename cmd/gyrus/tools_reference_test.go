package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gyrus/engine/commands"
	"gyrus/internal/arguments"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
	"gyrus/web/rest"
)

const toolsIntroduction = "# Tools\n\n" +
	"Gyrus serves MCP at `/mcp` over stateless Streamable HTTP, in revisions 2026-07-28 and 2025-11-25. A key sees the toolsets named in `gyrus key create --tools`.\n\n" +
	"A result is one JSON object, both as text and as structured content. A failure is an error result that says what to change. " +
	"Unknown arguments are ignored, a number or list may be sent as a string, and the string `null` stands for an optional argument that is left out (but not for a `query`). " +
	"A star marks a required argument, and a string's bound is in characters. Each tool that needs more than read access also takes an [`idempotency_key`](rest.md#retries).\n"

func TestToolsReference(t *testing.T) {
	table := commands.New(commands.Parts{})
	var page strings.Builder
	page.WriteString(toolsIntroduction)
	for _, toolset := range schemas.Toolsets {
		fmt.Fprintf(&page, "\n## Toolset `%s`\n", toolset)
		for _, c := range table.All() {
			if c.Toolset != toolset || !c.IsTool() {
				continue
			}
			fmt.Fprintf(&page, "\n### %s\n\n%s\n", c.Name, c.Description)
			if rows := argumentRows("", c.Arguments); rows != "" {
				page.WriteString("\n| Argument | Type | At most | Meaning |\n|---|---|---|---|\n" + rows)
			}
		}
	}
	page.WriteString("\n## Routes\n\nEach tool is also a [REST](rest.md) route under its name, and some commands are only routes.\n\n")
	page.WriteString("| Name | Route | Toolset | Access | Does |\n|---|---|---|---|---|\n")
	for _, r := range rest.Routes(table) {
		toolset := strings.Replace(r.Command.Toolset, commands.Admin, "any; needs an admin", 1)
		page.WriteString(gyrustest.Row("`"+r.Name+"`", "`"+r.Method+" "+r.Path+"`", toolset, string(r.Command.Access), r.Title))
	}
	gyrustest.Generated(t, "../../docs/tools.md", page.String())
}

func argumentRows(prefix string, object *arguments.Schema) (rows string) {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(object.Properties)), func(name string) bool {
		return slices.Contains(object.Required, name) || name == commands.IdempotencyKey
	})
	for i, name := range slices.Concat(object.Required, optional) {
		argument, label := object.Properties[name], "`"+prefix+name+"`"
		if i < len(object.Required) {
			label += `\*`
		}
		kind, nested := argument.Type, ""
		if argument.Items != nil {
			kind, nested = "list of "+argument.Items.Type+"s", argumentRows(prefix+name+"[].", argument.Items)
		}
		if len(argument.Enum) > 0 {
			kind = strings.Join(argument.Enum, ", ")
		}
		rows += gyrustest.Row(label, kind, upperBound(argument), argument.Description) + nested
	}
	return rows
}

// upperBound gives an argument's largest value, length or number of items, or "" if it has none.
func upperBound(argument *arguments.Schema) string {
	bound := cmp.Or(argument.Maximum, argument.MaxLength, argument.MaxItems)
	switch {
	case bound == nil:
		return ""
	case argument.Items != nil && argument.Items.MaxLength != nil:
		return fmt.Sprintf("%.0f, of %.0f each", *bound, *argument.Items.MaxLength)
	default:
		return fmt.Sprintf("%.0f", *bound)
	}
}
