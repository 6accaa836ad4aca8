// Package objects has the commands for graph objects and their relationships.
//
// An object is a File whose title is its name and whose text is YAML. A
// relationship is a File too, part of both of its objects. So both are
// searched, versioned, reviewed, reverted and exported as any memory is.
package objects

import (
	"gyrus/engine"
	"gyrus/internal/objecttext"
	"gyrus/schemas"
)

// Graph runs the commands.
type Graph struct{ engine *engine.Engine }

// New returns the graph of an engine's Files.
func New(e *engine.Engine) *Graph {
	return &Graph{e}
}

// describe returns a stored object, whose text is known to be valid.
func describe(m *schemas.Memory) schemas.Object {
	t, _ := objecttext.Parse(m.Body)
	return schemas.Object{ID: m.ID, Name: m.Title, Type: t.Type, Description: t.Description, Aliases: t.Aliases, Properties: t.Properties}
}
