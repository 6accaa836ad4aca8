package files

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// NewLink returns a note's link, not yet resolved.
func NewLink(source schemas.ID, sourceKey string, link markdown.Link) store.Link {
	return store.Link{SourceID: source, SourceKey: sourceKey, Target: link.Target, Relative: link.Relative, Name: LinkName(link.Target)}
}

// candidate is a File that links may lead to. Its stem is its path in the form of Fold, without a note's extension.
type candidate struct {
	id        schemas.ID
	key, stem string
}

// Resolve sets the TargetID of each link.
func Resolve(ctx context.Context, db store.Queries, workspace schemas.ID, links []store.Link) error {
	if len(links) == 0 {
		return nil
	}
	var names []string
	for _, link := range links {
		names = append(names, link.Name, aliasOf(link))
	}
	found, err := db.FilesNamed(ctx, workspace, slices.Compact(slices.Sorted(slices.Values(names))))
	known := directoryOf(found)
	for i, link := range links {
		links[i].TargetID = known.lead(link)
	}
	return err
}

// directory holds the Files that links may lead to, by their names and by their aliases.
type directory struct{ named, aliased map[string][]candidate }

func directoryOf(found []store.NamedFile) directory {
	d := directory{map[string][]candidate{}, map[string][]candidate{}}
	for _, file := range found {
		if category := categoryNamed(file.Category); category == nil || !category.Linkable {
			continue
		}
		list := d.aliased
		if LinkName(file.Key) == file.Name {
			list = d.named
		}
		list[file.Name] = append(list[file.Name], candidate{file.ID, file.Key, Fold(Stem(file.Key))})
	}
	return d
}

// lead returns the File that a link leads to, or the zero id.
func (d directory) lead(link store.Link) schemas.ID {
	return choose(link, d.named[link.Name], d.aliased[aliasOf(link)])
}

// aliasOf returns the alias that a link would name. Unlike a file's name, one may hold slashes.
func aliasOf(link store.Link) string { return Fold(strings.Trim(Stem(link.Target), "/")) }

// choose returns the File that a link leads to, as Obsidian chooses: the one at that path from the vault's
// root or from the note's folder, then the nearest whose path ends so. Failing those, it is one with that alias.
func choose(link store.Link, named, aliased []candidate) schemas.ID {
	target, folder := Fold(Stem(link.Target)), path.Dir(Fold(link.SourceKey))
	exact := []string{path.Join("/", target)[1:], path.Join(folder, target)}
	switch {
	case strings.HasPrefix(target, "/"):
		exact = exact[:1]
	case strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../"):
		exact = exact[1:]
	case link.Relative:
		slices.Reverse(exact)
	}
	ending, inside := "/"+target, folder+"/"
	var best candidate
	bestRank := -1
	consider := func(c candidate, rank int) {
		if bestRank < 0 || cmp.Or(rank-bestRank, len(c.key)-len(best.key), strings.Compare(c.key, best.key)) < 0 {
			best, bestRank = c, rank
		}
	}
	for _, c := range named {
		if rank := slices.Index(exact, c.stem); rank >= 0 {
			consider(c, rank)
		} else if strings.HasSuffix(c.stem, ending) && strings.HasPrefix(c.stem, inside) {
			consider(c, 2)
		} else if strings.HasSuffix(c.stem, ending) {
			consider(c, 3)
		}
	}
	for _, c := range aliased {
		consider(c, 4)
	}
	return best.id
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
