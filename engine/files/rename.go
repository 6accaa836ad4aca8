package files

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"gyrus/engine/change"
	"gyrus/internal/markdown"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// KeepLinks rewrites the links that a live File's new path would break, in the change's current decision: those
// of other notes to it, and its own. The change has given it that path. KeepLinks counts the notes that it rewrote.
func KeepLinks(ctx context.Context, c *change.Change, before *schemas.Memory) (rewritten int, err error) {
	category := CategoryOf(before)
	if category == nil || !category.Linkable {
		return 0, nil
	}
	r := renaming{c: c, id: before.ID, oldKey: category.KeyOf(before)}
	if r.newKey, err = category.Key(c.Peek(r.id).Title); err != nil {
		return 0, err
	}
	sources, err := c.DB.NotesLinking(ctx, c.Workspace.ID, []string{paths.LinkName(r.oldKey)})
	if err != nil {
		return 0, fmt.Errorf("finding the links to it: %w", err)
	}
	targets, err := r.newTargets(ctx, append(sources, r.id))
	if err != nil {
		return 0, fmt.Errorf("finding where its links must lead: %w", err)
	}
	ids := slices.SortedFunc(maps.Keys(targets), schemas.ID.Compare)
	if err := c.Load(ctx, ids...); err != nil {
		return 0, err
	}
	for _, id := range ids {
		if note, body := c.Peek(id), markdown.Retarget(c.Peek(id).Body, targets[id]); body != note.Body {
			c.Rewrite(id, note.Title, body)
			rewritten++
		}
	}
	return rewritten, nil
}

// renaming is a File's move from one key to another.
type renaming struct {
	c              *change.Change
	id             schemas.ID
	oldKey, newKey string
}

// newTargets returns, for each of some notes, the links that would no longer lead where they do, with targets that would.
func (r renaming) newTargets(ctx context.Context, notes []schemas.ID) (map[schemas.ID]map[markdown.Link]string, error) {
	links, err := r.c.DB.LinksFrom(ctx, notes)
	if err != nil {
		return nil, err
	}
	links = slices.DeleteFunc(links, func(l store.Link) bool { return l.TargetID == schemas.ID{} || l.TargetID != r.id && l.SourceID != r.id })
	names := []string{paths.LinkName(r.newKey)}
	for _, link := range links {
		names = append(names, link.Name, paths.AliasOf(link))
	}
	found, err := r.c.DB.FilesNamed(ctx, r.c.Workspace.ID, names)
	if err != nil {
		return nil, err
	}
	keys := map[schemas.ID]string{}
	for i := range found {
		if file := &found[i]; file.ID == r.id {
			if file.Key = r.newKey; file.Name == paths.LinkName(r.oldKey) {
				file.Name = paths.LinkName(r.newKey)
			}
		}
		keys[found[i].ID] = found[i].Key
	}
	after := directoryOf(found)
	targets := map[schemas.ID]map[markdown.Link]string{}
	for _, link := range links {
		if link.SourceID == r.id {
			link.SourceKey = r.newKey
		}
		// A Markdown link by a file's name is also read by tools that try nothing but the path from its note.
		byPath := link.Relative && !path.IsAbs(link.Target) && link.Name == paths.LinkName(keys[link.TargetID])
		if !byPath && after.Resolve(link) == link.TargetID {
			continue
		}
		if targets[link.SourceID] == nil {
			targets[link.SourceID] = map[markdown.Link]string{}
		}
		targets[link.SourceID][markdown.Link{Target: link.Target, Relative: link.Relative}] = after.TargetFor(link, keys[link.TargetID])
	}
	return targets, nil
}
