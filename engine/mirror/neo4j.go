package mirror

import (
	"context"

	"gyrus/graph"
	"gyrus/graph/neo4j"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// Graph is the graph.Graph in Neo4j. Until a workspace's copy has every change
// that a question must include, Postgres answers: it has the same relations.
type Graph struct {
	*Mirror
	// Fallback answers when Neo4j cannot.
	Fallback graph.Graph

	store *neo4j.Store
}

// NewGraph returns the mirror of the relations in a store.
func NewGraph(config Config, s *neo4j.Store) *Graph {
	m := newMirror(config, "Neo4j", neo4jTarget{s}, neo4j.Format, "relations are read from Postgres")
	m.withEdges = true
	return &Graph{Mirror: m, Fallback: graph.Postgres{DB: config.DB}, store: s}
}

// Edges implements graph.Graph.
func (g *Graph) Edges(ctx context.Context, scope graph.Scope, ids []schemas.ID, relation schemas.Relation, limit int) ([]schemas.Edge, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.Edge, error) {
		return g.store.Edges(ctx, scope.Workspace, ids, relation, limit)
	}, func() ([]schemas.Edge, error) { return g.Fallback.Edges(ctx, scope, ids, relation, limit) })
}

// Walk implements graph.Graph.
func (g *Graph) Walk(ctx context.Context, scope graph.Scope, start schemas.ID, relation schemas.Relation, depth, limit int) ([]schemas.Edge, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.Edge, error) {
		return graph.Spread(start, depth, limit, func(ids []schemas.ID) ([]schemas.Edge, error) {
			return g.store.Edges(ctx, scope.Workspace, ids, relation, limit)
		})
	}, func() ([]schemas.Edge, error) { return g.Fallback.Walk(ctx, scope, start, relation, depth, limit) })
}

// Statements implements graph.Graph.
func (g *Graph) Statements(ctx context.Context, scope graph.Scope, keys []string, when schemas.When, limit int) ([]schemas.Statement, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.Statement, error) {
		return g.store.Statements(ctx, scope.Workspace, keys, when, limit)
	}, func() ([]schemas.Statement, error) { return g.Fallback.Statements(ctx, scope, keys, when, limit) })
}

// Neighbours implements graph.Graph.
func (g *Graph) Neighbours(ctx context.Context, scope graph.Scope, keys []string, when schemas.When, limit int) ([]schemas.NameTally, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.NameTally, error) {
		return g.store.Neighbours(ctx, scope.Workspace, keys, when, limit)
	}, func() ([]schemas.NameTally, error) { return g.Fallback.Neighbours(ctx, scope, keys, when, limit) })
}

// Names implements graph.Graph.
func (g *Graph) Names(ctx context.Context, scope graph.Scope, filter schemas.NameFilter, when schemas.When, limit int) ([]schemas.NameTally, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.NameTally, error) {
		return g.store.Names(ctx, scope.Workspace, filter, when, limit)
	}, func() ([]schemas.NameTally, error) { return g.Fallback.Names(ctx, scope, filter, when, limit) })
}

// About implements graph.Graph.
func (g *Graph) About(ctx context.Context, scope graph.Scope, key string, when schemas.When, limit int) ([]schemas.ID, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.ID, error) {
		return g.store.About(ctx, scope.Workspace, key, when, limit)
	}, func() ([]schemas.ID, error) { return g.Fallback.About(ctx, scope, key, when, limit) })
}

// Aliases implements graph.Graph.
func (g *Graph) Aliases(ctx context.Context, scope graph.Scope, keys []string, least schemas.AliasBasis) ([]schemas.Alias, error) {
	return ask(ctx, g, scope, func(ctx context.Context) ([]schemas.Alias, error) {
		return g.store.Aliases(ctx, scope.Workspace, keys, least)
	}, func() ([]schemas.Alias, error) { return g.Fallback.Aliases(ctx, scope, keys, least) })
}

// ask returns Neo4j's answer if that holds for a scope, and else the fallback's.
func ask[T any](ctx context.Context, g *Graph, scope graph.Scope, question func(context.Context) (T, error), fallback func() (T, error)) (answer T, _ error) {
	cursor, err := g.cursor(ctx, scope.Workspace)
	if err == nil && cursor.Stamp >= max(scope.Stamp, 1) && g.read(ctx, cursor, func(ctx context.Context) (err error) {
		answer, err = question(ctx)
		return err
	}) {
		return answer, nil
	}
	return fallback()
}

type neo4jTarget struct{ *neo4j.Store }

func (t neo4jTarget) apply(ctx context.Context, batch schemas.Batch) (func(store.Queries) error, error) {
	return nil, t.Apply(ctx, batch)
}

func (t neo4jTarget) compare(ctx context.Context, batch schemas.Batch) (expected, wrong int, err error) {
	return t.Compare(ctx, batch)
}

func (neo4jTarget) clear(context.Context, store.Queries, schemas.ID) error { return nil }
