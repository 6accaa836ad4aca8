package objects

import (
	"context"
	"strings"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/objecttext"
	"gyrus/internal/paths"
	"gyrus/schemas"
)

// between returns the draft of a relationship, and the live one that has its ends and name, or nil.
func between(ctx context.Context, c *engine.Change, args schemas.RelationshipArgs) (files.Draft, *schemas.Memory, error) {
	from, err := load(ctx, c, args.From)
	if err != nil {
		return files.Draft{}, nil, err
	}
	to, err := load(ctx, c, args.To)
	if err != nil {
		return files.Draft{}, nil, err
	}
	name := strings.ReplaceAll(paths.Fold(objecttext.Tidy(args.Name)), " ", "_")
	draft := files.Draft{Title: from.Title + objecttext.Separator + name + objecttext.Separator + to.Title, PartOf: []schemas.ID{from.ID, to.ID}}
	live, err := files.LoadLive(ctx, c, files.Relationships, draft)
	if err != nil {
		return draft, nil, err
	}
	return draft, live[0], nil
}

// Relate adds a relationship, or changes its description. It needs Write.
func (g *Graph) Relate(ctx context.Context, caller schemas.Caller, args schemas.RelateArgs) (schemas.FileResult, error) {
	return change(ctx, g, caller, args, args.WorkspaceID, func(c *engine.Change) (schemas.FileResult, error) {
		draft, live, err := between(ctx, c, args.RelationshipArgs)
		if err != nil {
			return schemas.FileResult{}, err
		}
		if draft.Body = strings.TrimSpace(args.Description); live != nil {
			if draft.Body == "" {
				draft.Body = live.Body
			}
			// One of its objects may have been archived, and another made under the name.
			for _, end := range draft.PartOf {
				c.Relate(schemas.Edge{From: live.ID, To: end, Relation: schemas.PartOf})
			}
			draft.PartOf = nil
		}
		result, err := g.engine.WriteFile(ctx, c, files.Relationships, live, draft)
		result.Path = draft.Title
		return result, err
	})
}

// Unrelate archives a relationship. It needs Write, and Manage to override a person.
func (g *Graph) Unrelate(ctx context.Context, caller schemas.Caller, args schemas.RelationshipArgs) (schemas.ManageResult, error) {
	return change(ctx, g, caller, args, args.WorkspaceID, func(c *engine.Change) (schemas.ManageResult, error) {
		draft, live, err := between(ctx, c, args)
		if err != nil {
			return schemas.ManageResult{}, err
		}
		if live == nil {
			return schemas.ManageResult{}, files.Relationships.Missing(draft.Title)
		}
		return archive(ctx, c, live.ID)
	})
}
