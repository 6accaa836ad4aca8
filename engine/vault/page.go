package vault

import (
	"cmp"
	"context"
	"path"
	"strings"

	"gyrus/engine/files"
	"gyrus/internal/markdown"
	"gyrus/schemas"
)

// Folder returns a page of the notes and folders directly in the one that is the prefix. A folder's path ends in a slash. It needs Read.
func (v *Vault) Folder(ctx context.Context, caller schemas.Caller, args schemas.PageArgs) (list schemas.NoteList, err error) {
	workspace, err := v.open(ctx, caller, args, schemas.Read)
	if err != nil {
		return list, err
	}
	if list.Paths, err = v.engine.DB.ListFolder(ctx, workspace.ID, files.Notes.Name, args.Prefix, args.Cursor, pathsShown+1); len(list.Paths) > pathsShown {
		list.Paths, list.NextCursor = list.Paths[:pathsShown], list.Paths[pathsShown-1]
	}
	return list, err
}

// Whole is Read for all of a note's text, with no window. It needs Read.
func (v *Vault) Whole(ctx context.Context, caller schemas.Caller, args schemas.ReadNoteArgs) (schemas.Note, error) {
	return v.read(ctx, caller, args, func(text string) (schemas.Window, error) { return schemas.Window{Content: text, Size: len(text)}, nil })
}

// Page is a note as HTML that is safe to show.
type Page struct {
	schemas.Note
	// The values of Properties are HTML too.
	Properties []markdown.Property
	HTML       string
}

// Destination is where a link leads: a note or a document that exists, or else the path for a new note.
type Destination struct {
	Path             string
	Exists, Document bool
}

// Render returns the current version of a note, with each link's address as a function gives it. It needs Read.
func (v *Vault) Render(ctx context.Context, caller schemas.Caller, args schemas.NotePath, address func(Destination) string) (Page, error) {
	note, err := v.Whole(ctx, caller, schemas.ReadNoteArgs{NotePath: args})
	if err != nil {
		return Page{}, err
	}
	destinations, err := v.destinations(ctx, note.ID)
	page := Page{Note: note}
	page.Properties, page.HTML = markdown.Render(note.Content, func(link markdown.Link) (string, bool) {
		destination := cmp.Or(destinations[link], Destination{Path: link.Target})
		if !destination.Exists && (link.Relative || strings.HasPrefix(link.Target, ".")) && !path.IsAbs(link.Target) {
			destination.Path = path.Join(path.Dir(note.Path), link.Target)
		}
		destination.Path = strings.TrimPrefix(destination.Path, "/")
		return address(destination), destination.Exists
	})
	return page, err
}

// destinations returns where each of a note's links leads. The Path of one that leads nowhere is its target.
func (v *Vault) destinations(ctx context.Context, note schemas.ID) (map[markdown.Link]Destination, error) {
	links, err := v.engine.DB.LinksFrom(ctx, []schemas.ID{note})
	if err != nil {
		return nil, err
	}
	targets := make([]schemas.ID, len(links))
	for i, link := range links {
		targets[i] = link.TargetID
	}
	places, err := v.engine.DB.Files(ctx, targets)
	destinations := map[markdown.Link]Destination{}
	for _, link := range links {
		place, exists := places[link.TargetID]
		destinations[markdown.Link{Target: link.Target, Relative: link.Relative}] = Destination{
			Path: cmp.Or(place.Key, link.Target), Exists: exists, Document: exists && place.Category != files.Notes.Name,
		}
	}
	return destinations, err
}

// IsPath reports whether a link's path is a note's rather than a document's.
func IsPath(linked string) bool { return files.IsMarkdown(linked) }

// Name is what a note at a path is called.
func Name(notePath string) string { return files.Stem(path.Base(notePath)) }
