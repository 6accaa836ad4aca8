package files

import (
	"context"
	"path"
	"slices"

	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// Resolve sets the TargetID of each link.
func Resolve(ctx context.Context, db store.Queries, workspace schemas.ID, links []store.Link) error {
	if len(links) == 0 {
		return nil
	}
	var names []string
	for _, link := range links {
		names = append(names, link.Name, paths.AliasOf(link))
	}
	found, err := db.FilesNamed(ctx, workspace, slices.Compact(slices.Sorted(slices.Values(names))))
	known := directoryOf(found)
	for i, link := range links {
		links[i].TargetID = known.Resolve(link)
	}
	return err
}

// directoryOf returns the directory of those of some Files that links may lead to.
func directoryOf(found []store.NamedFile) paths.Directory {
	return paths.NewDirectory(slices.DeleteFunc(found, func(file store.NamedFile) bool {
		category := categoryNamed(file.Category)
		return category == nil || !category.Linkable
	}))
}

// relink stores the links of the Files that were read again, resolves anew those of
// the notes that link to any of some names, and makes the relations agree with both.
func (f *following) relink(ctx context.Context, names []string) error {
	c := f.c
	for _, name := range names {
		names = append(names, path.Base(name)) // Links are found by the last part of an alias with slashes.
	}
	sources, err := c.DB.NotesLinking(ctx, c.Workspace.ID, names)
	if err != nil {
		return err
	}
	reread, renamed := map[schemas.ID]bool{}, setOf(names)
	var fresh []store.Link
	for _, place := range f.places {
		reread[place.ID], sources, fresh = true, append(sources, place.ID), append(fresh, f.links[place.ID]...)
	}
	before, err := c.DB.LinksFrom(ctx, sources)
	if err != nil {
		return err
	}
	var kept []store.Link
	for _, link := range before {
		switch {
		case reread[link.SourceID]:
		case renamed[link.Name]:
			fresh = append(fresh, link)
		default:
			kept = append(kept, link)
		}
	}
	if err := Resolve(ctx, c.DB, c.Workspace.ID, fresh); err != nil {
		return err
	}
	after := append(kept, fresh...)
	if err := c.DB.SaveLinks(ctx, c.Workspace.ID, without(before, after), without(after, before)); err != nil {
		return err
	}
	return f.relate(ctx, edgesOf(before), edgesOf(after))
}

// relate turns one set of relations into another.
func (f *following) relate(ctx context.Context, before, after []schemas.Edge) error {
	c := f.c
	gone := map[schemas.ID]bool{}
	for _, m := range c.Forgotten() {
		gone[m.ID] = true
	}
	removed := slices.DeleteFunc(without(before, after), func(e schemas.Edge) bool { return gone[e.From] || gone[e.To] })
	added := without(after, before)
	var unloaded []schemas.ID
	for _, edge := range slices.Concat(removed, added) {
		if !f.seen[edge.To] {
			unloaded = append(unloaded, edge.From)
		}
	}
	if err := c.Load(ctx, unloaded...); err != nil {
		return err
	}
	for _, edge := range removed {
		c.Unrelate(edge)
	}
	for _, edge := range added {
		c.Relate(edge)
	}
	return nil
}

func edgesOf(links []store.Link) []schemas.Edge {
	var edges []schemas.Edge
	for _, link := range links {
		if link.TargetID != (schemas.ID{}) {
			edges = append(edges, schemas.Edge{From: link.SourceID, To: link.TargetID, Relation: schemas.RelatedTo})
		}
	}
	return edges
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// without returns the items that are not among others.
func without[T comparable](items, others []T) []T {
	set := setOf(others)
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return set[item] })
}
