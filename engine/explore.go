package engine

import (
	"context"

	"gyrus/internal/parse"
	"gyrus/internal/validate"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Explore returns the memories around one, of any status, or what is known of an entity. It needs Read.
func (e *Engine) Explore(ctx context.Context, caller schemas.Caller, args schemas.ExploreArgs) (schemas.Neighbourhood, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Neighbourhood{}, err
	}
	if (args.ID == "") == (args.Entity == "") {
		return schemas.Neighbourhood{}, schemas.Errorf(schemas.Invalid, "give either id, which is a memory's, or entity, which is a name")
	}
	if args.Entity != "" {
		detail, err := e.Entity(ctx, caller, schemas.EntityArgs{
			WorkspaceID: args.WorkspaceID, Entity: args.Entity, AsOf: args.AsOf, IncludePast: args.IncludePast, Depth: args.Depth,
		})
		return schemas.Neighbourhood{EntityDetail: &detail, Nodes: []schemas.Summary{}, Edges: []schemas.Edge{}}, err
	}
	start, workspace, err := e.Memory(ctx, caller, parse.ID(args.ID), schemas.Read)
	if err != nil {
		return schemas.Neighbourhood{}, err
	}
	relation, depth := args.Relation, 1
	if relation == schemas.Follows {
		relation = schemas.Precedes
	}
	if args.Depth != nil {
		depth = *args.Depth
	}
	edges, err := e.Graph.Walk(ctx, GraphScope(workspace), start.ID, relation, depth, edgesWalked+1)
	if err != nil {
		return schemas.Neighbourhood{}, err
	}
	around := schemas.Neighbourhood{Nodes: []schemas.Summary{wording.Summarize(start, 0)}, Edges: []schemas.Edge{}, Truncated: len(edges) > edgesWalked}
	edges = edges[:min(len(edges), edgesWalked)]
	ends, err := e.loadEnds(ctx, start, edges)
	listed := map[schemas.ID]bool{start.ID: true}
	for _, edge := range edges {
		if ends[edge.From] == nil || ends[edge.To] == nil {
			continue
		}
		if args.Relation == schemas.Follows {
			edge = schemas.Edge{From: edge.To, To: edge.From, Relation: schemas.Follows}
		}
		around.Edges = append(around.Edges, edge)
		for _, id := range []schemas.ID{edge.From, edge.To} {
			if !listed[id] {
				around.Nodes, listed[id] = append(around.Nodes, wording.Summarize(ends[id], 0)), true
			}
		}
	}
	return around, err
}
