// Package objects has the commands for graph objects and their relationships.
//
// An object is a File whose title is its name and whose text is YAML. A
// relationship is a File too, part of both of its objects. So both are
// searched, versioned, reviewed, reverted and exported as any memory is.
package objects

import (
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/schemas"
)

// Graph runs the commands.
type Graph struct{ engine *engine.Engine }

// New returns the graph of an engine's Files.
func New(e *engine.Engine) *Graph {
	return &Graph{e}
}

// setFields changes the fields that are given.
func setFields(t *files.ObjectText, fields schemas.ObjectFields) {
	if fields.Description != nil {
		t.Description = strings.TrimSpace(*fields.Description)
	}
	if fields.Aliases != nil {
		t.Aliases = nil
		for _, alias := range fields.Aliases {
			if alias = files.Tidy(alias); !slices.ContainsFunc(t.Aliases, func(other string) bool { return files.Fold(other) == files.Fold(alias) }) {
				t.Aliases = append(t.Aliases, alias)
			}
		}
	}
	merged := map[string]any{}
	maps.Copy(merged, t.Properties)
	maps.Copy(merged, fields.Properties)
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	t.Properties = writable(merged).(map[string]any)
}

// writable returns a JSON value in the form that YAML writes best: whole numbers without
// an exponent, so that a search finds them, and text of several lines in quotes.
func writable(value any) any {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) && math.Abs(value) <= 1<<53 {
			return int64(value)
		}
	case string:
		if strings.Contains(value, "\n") {
			return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value}
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = writable(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for name, item := range value {
			entries[name] = writable(item)
		}
		return entries
	}
	return value
}

// describe returns a stored object, whose text is known to be valid.
func describe(m *schemas.Memory) schemas.Object {
	t, _ := files.ParseObject(m.Body)
	return schemas.Object{ID: m.ID, Name: m.Title, Type: t.Type, Description: t.Description, Aliases: t.Aliases, Properties: t.Properties}
}
