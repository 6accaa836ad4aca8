package graph

import (
	"context"
	"fmt"

	"gyrus/internal/store"
	"gyrus/schemas"
)

// Postgres reads relations from the store itself. It reads entities from tables
// that follow the memories, and brings those up to date before it answers.
type Postgres struct{ DB *store.DB }

// Edges implements Graph.
func (p Postgres) Edges(ctx context.Context, scope Scope, ids []schemas.ID, relation schemas.Relation, limit int) ([]schemas.Edge, error) {
	return p.DB.Edges(ctx, scope.Workspace, ids, relation, limit)
}

// Walk implements Graph.
func (p Postgres) Walk(ctx context.Context, scope Scope, start schemas.ID, relation schemas.Relation, depth, limit int) ([]schemas.Edge, error) {
	return Spread(start, depth, limit, func(ids []schemas.ID) ([]schemas.Edge, error) {
		return p.Edges(ctx, scope, ids, relation, limit)
	})
}

// Statements implements Graph.
func (p Postgres) Statements(ctx context.Context, scope Scope, keys []string, when schemas.When, limit int) ([]schemas.Statement, error) {
	if err := p.catchUp(ctx, scope); err != nil {
		return nil, err
	}
	return p.DB.Statements(ctx, scope.Workspace, keys, when, limit)
}

// Neighbours implements Graph.
func (p Postgres) Neighbours(ctx context.Context, scope Scope, keys []string, when schemas.When, limit int) ([]schemas.NameTally, error) {
	if err := p.catchUp(ctx, scope); err != nil {
		return nil, err
	}
	return p.DB.Neighbours(ctx, scope.Workspace, keys, when, limit)
}

// Names implements Graph.
func (p Postgres) Names(ctx context.Context, scope Scope, filter schemas.NameFilter, when schemas.When, limit int) ([]schemas.NameTally, error) {
	if err := p.catchUp(ctx, scope); err != nil {
		return nil, err
	}
	return p.DB.Names(ctx, scope.Workspace, filter, when, limit)
}

// About implements Graph.
func (p Postgres) About(ctx context.Context, scope Scope, key string, when schemas.When, limit int) ([]schemas.ID, error) {
	if err := p.catchUp(ctx, scope); err != nil {
		return nil, err
	}
	return p.DB.About(ctx, scope.Workspace, key, when, limit)
}

// Aliases implements Graph.
func (p Postgres) Aliases(ctx context.Context, scope Scope, keys []string, least schemas.AliasBasis) ([]schemas.Alias, error) {
	if err := p.catchUp(ctx, scope); err != nil {
		return nil, err
	}
	return p.DB.Aliases(ctx, scope.Workspace, keys, least)
}

func (p Postgres) catchUp(ctx context.Context, scope Scope) (err error) {
	for more := !scope.Hurried; more && err == nil; {
		more, err = p.Advance(ctx, scope)
	}
	return err
}

// pageSize keeps short the time for which Advance holds up writers.
var pageSize = store.PageSize{Memories: 200, Bytes: 1 << 18}

// Advance reads the entities of the next few changed memories, and reports whether more are needed to reach the scope's stamp.
func (p Postgres) Advance(ctx context.Context, scope Scope) (more bool, err error) {
	stamp, err := p.DB.MentionStamp(ctx, scope.Workspace, Format)
	if err != nil || stamp >= scope.Stamp {
		return false, err
	}
	batch, err := p.DB.Page(ctx, schemas.Mark{Workspace: scope.Workspace, Stamp: stamp}, pageSize, false)
	if err == nil {
		reading := Read(batch.Memories...)
		err = p.DB.SaveMentions(ctx, batch, Format, reading.Mentions, reading.Aliases)
	}
	if err != nil {
		return false, fmt.Errorf("updating the entities: %w", err)
	}
	return stamp < batch.Stamp && batch.Stamp < scope.Stamp, nil
}
