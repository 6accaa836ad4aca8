// Package graph answers questions about the relations between memories, and
// about the entities that they name. Read derives the entities from a memory,
// a Graph holds them, and a Resolver joins the names that mean one thing.
package graph

import (
	"context"

	"gyrus/schemas"
)

// Scope is the workspace that a question is about. The answer includes every change up to Stamp.
type Scope struct {
	Workspace schemas.ID
	Stamp     int64
	// Hurried lets the entities be as they stand, if they would first have to be read from the latest memories.
	Hurried bool
}

// Graph reads relations and entities. Edges come in a fixed order: open ones first, then by
// relation and by their ends' ids. The memories at their ends may have any status.
type Graph interface {
	// Edges returns at most limit relations with one of the memories at either end.
	// An empty relation means any.
	Edges(ctx context.Context, scope Scope, ids []schemas.ID, relation schemas.Relation, limit int) ([]schemas.Edge, error)

	// Walk returns at most limit relations within depth steps of start, in
	// either direction, nearer ones first.
	Walk(ctx context.Context, scope Scope, start schemas.ID, relation schemas.Relation, depth, limit int) ([]schemas.Edge, error)

	// Statements returns at most limit statements that have one of some names: those
	// about it first, then the newest. With when.Past, the latest to begin or end come first.
	Statements(ctx context.Context, scope Scope, keys []string, when schemas.When, limit int) ([]schemas.Statement, error)

	// Neighbours counts the other sure names in those statements. It and Names
	// return at most limit tallies, the highest first and then by key.
	Neighbours(ctx context.Context, scope Scope, keys []string, when schemas.When, limit int) ([]schemas.NameTally, error)

	// Names counts the statements that have each name of a filter.
	Names(ctx context.Context, scope Scope, filter schemas.NameFilter, when schemas.When, limit int) ([]schemas.NameTally, error)

	// About returns the memory of each of at most limit statements that are about a name, the latest to begin first.
	About(ctx context.Context, scope Scope, key string, when schemas.When, limit int) ([]schemas.ID, error)

	// Aliases returns the distinct aliases with one of some keys at either end, in order. It leaves
	// out those with a basis below least. Only an ObjectName has its MemoryID.
	Aliases(ctx context.Context, scope Scope, keys []string, least schemas.AliasBasis) ([]schemas.Alias, error)
}

// Spread makes a Walk out of calls to Edges, one for each step, so that a
// memory with very many relations cannot make the next step large.
func Spread(start schemas.ID, depth, limit int, around func([]schemas.ID) ([]schemas.Edge, error)) ([]schemas.Edge, error) {
	var walked []schemas.Edge
	seen := map[schemas.Edge]bool{}
	frontier := []schemas.ID{start}
	for range depth {
		edges, err := around(frontier)
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			if !seen[edge] && len(walked) < limit {
				seen[edge] = true
				walked = append(walked, edge)
				frontier = append(frontier, edge.From, edge.To)
			}
		}
	}
	return walked, nil
}
