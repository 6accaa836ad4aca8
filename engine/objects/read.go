package objects

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"gyrus/engine/files"
	"gyrus/internal/objecttext"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// These keep a default result under about 8 KB.
const (
	relationshipsShown = 30
	memoriesShown      = 10
	textShown          = 160
	// mentionsSought is how many hits are looked through for mentions.
	mentionsSought = 50
)

// Get returns an object with its relationships and the memories that mention it. By its id, it may have any status. It needs Read.
func (g *Graph) Get(ctx context.Context, caller schemas.Caller, args schemas.ObjectArgs) (detail schemas.ObjectDetail, err error) {
	workspace, err := g.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return detail, err
	}
	id, err := idOf(ctx, g.engine.DB.Queries, workspace.ID, args.Object)
	if err != nil {
		return detail, err
	}
	found, err := g.engine.DB.Memories(ctx, workspace.ID, []schemas.ID{id})
	if err != nil {
		return detail, err
	}
	if len(found) == 0 || !files.Objects.Holds(found[0]) {
		return detail, files.Objects.Missing(args.Object)
	}
	detail = schemas.ObjectDetail{Object: describe(found[0]), Status: found[0].Status, Version: found[0].Version}
	if detail.Relationships, detail.MoreRelationships, err = g.relationships(ctx, workspace.ID, id); err != nil {
		return detail, err
	}
	detail.Memories, err = g.mentions(ctx, workspace, append([]string{detail.Name}, detail.Aliases...))
	return detail, err
}

// relationships returns the first of an object's active relationships between active objects, and counts the rest.
func (g *Graph) relationships(ctx context.Context, workspace, object schemas.ID) (shown []schemas.Relationship, more int, err error) {
	db := g.engine.DB
	parts, err := db.Parts(ctx, object)
	if err != nil {
		return nil, 0, err
	}
	parts = slices.DeleteFunc(parts, func(part store.File) bool { return !part.Live || part.Category != files.Relationships.Name })
	var names []string
	for _, part := range parts {
		from, _, to := objecttext.Ends(part.Key)
		names = append(names, from, to)
	}
	live, err := db.LiveFiles(ctx, workspace, files.Objects.Name, names)
	if err != nil {
		return nil, 0, err
	}
	var ids []schemas.ID
	for i, part := range parts {
		if live[names[2*i]] != (schemas.ID{}) && live[names[2*i+1]] != (schemas.ID{}) {
			ids = append(ids, part.ID)
		}
	}
	found, err := g.inOrder(ctx, workspace, ids[:min(len(ids), relationshipsShown)])
	shown = []schemas.Relationship{}
	for _, m := range found {
		from, name, to := objecttext.Ends(m.Title)
		shown = append(shown, schemas.Relationship{ID: m.ID, From: from, Name: name, To: to, Description: text.Shorten(m.Body, textShown)})
	}
	return shown, len(ids) - len(shown), err
}

func (g *Graph) inOrder(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error) {
	found, err := g.engine.DB.Memories(ctx, workspace, ids)
	slices.SortFunc(found, func(a, b *schemas.Memory) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return found, err
}

// mentions returns the best memories that have one of some names among their entities or in their current text.
func (g *Graph) mentions(ctx context.Context, workspace schemas.Workspace, names []string) ([]schemas.Summary, error) {
	found, err := g.engine.Find(ctx, workspace, retrieval.Request{Query: strings.Join(names, ", "), Entities: names, Limit: mentionsSought})
	folded := retrieval.FoldAll(names)
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(paths.Fold(name))
	}
	// A name must not run on into a word, in the scripts that put spaces between words.
	const edge = `[^\p{Ll}\p{N}]`
	mention := regexp.MustCompile(`(?:^|` + edge + `)(?:` + strings.Join(quoted, "|") + `)(?:$|` + edge + `)`)
	summaries := []schemas.Summary{}
	for _, hit := range found.Hits {
		m := hit.Memory
		// The entities may be those of a claim that has been retired.
		_, current := wording.TextAt(m, time.Time{})
		named := current == m.Body && slices.ContainsFunc(retrieval.FoldAll(m.Entities), func(entity string) bool { return slices.Contains(folded, entity) })
		if len(summaries) == memoriesShown || files.Objects.Holds(m) || files.Relationships.Holds(m) ||
			!named && !mention.MatchString(paths.Fold(hit.Title+"\n"+hit.Body[hit.Start:hit.End])) {
			continue
		}
		summary := wording.Summarize(m, 0)
		summary.Snippet = text.Shorten(hit.Snippet, textShown)
		summaries = append(summaries, summary)
	}
	return summaries, err
}

// Search returns the objects that best fit a query or a type, or with neither a page of them all. It needs Read.
func (g *Graph) Search(ctx context.Context, caller schemas.Caller, args schemas.SearchObjectsArgs) (schemas.ObjectList, error) {
	list := schemas.ObjectList{Results: []schemas.Object{}}
	workspace, err := g.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	request := retrieval.Request{Query: cmp.Or(objecttext.Tidy(args.Query), objecttext.Tidy(args.Type)), Tags: []string{files.Objects.Tag()}, Limit: *cmp.Or(args.Limit, new(10))}
	var found []*schemas.Memory
	if request.Query == "" {
		found, list.NextCursor, err = g.page(ctx, workspace.ID, args.Cursor, request.Limit)
	} else {
		if objecttext.Tidy(args.Type) != "" {
			request.Tags = append(request.Tags, objecttext.TypeTag(args.Type))
		}
		var result retrieval.Result
		result, err = g.engine.Find(ctx, workspace, request)
		list.Weak, list.Degraded = result.Weak && objecttext.Tidy(args.Query) != "", result.Degraded
		for _, hit := range result.Hits {
			found = append(found, hit.Memory)
		}
	}
	for _, m := range found {
		object := describe(m)
		object.Description, object.Properties = text.Shorten(object.Description, textShown), nil
		list.Results = append(list.Results, object)
	}
	return list, err
}

func (g *Graph) page(ctx context.Context, workspace schemas.ID, cursor string, limit int) ([]*schemas.Memory, string, error) {
	entries, next, err := files.List(ctx, g.engine.DB.Queries, workspace, files.Objects, schemas.PageArgs{Cursor: cursor}, limit)
	if err != nil {
		return nil, "", err
	}
	ids := make([]schemas.ID, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	found, err := g.inOrder(ctx, workspace, ids)
	return found, next, err
}
