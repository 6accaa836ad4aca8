package vault

import (
	"context"
	"math"
	"path"

	"gyrus/engine/files"
	"gyrus/internal/paths"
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

// Page is a note as HTML that is safe to show, with all its links and backlinks.
type Page struct {
	schemas.Note
	files.Rendered
}

// Render returns the current version of a note with a passage marked, and each link's address as a function gives it. It needs Read.
func (v *Vault) Render(
	ctx context.Context, caller schemas.Caller, args schemas.NotePath, mark files.Mark, address func(files.Destination) string,
) (page Page, err error) {
	m, _, err := v.note(ctx, caller, args, args.Path, schemas.Read)
	if err != nil {
		return page, err
	}
	page.Note = schemas.Note{ID: m.ID, Path: files.Notes.KeyOf(m), Version: m.Version, Window: schemas.Window{Size: len(m.Body)}, Tags: files.OwnTags(m.Tags)}
	backlinks, err := v.engine.DB.Backlinks(ctx, []schemas.ID{m.ID}, math.MaxInt32)
	if err != nil {
		return page, err
	}
	page.Backlinks = backlinks[0]
	page.Rendered, err = files.Render(ctx, v.engine.DB.Queries, m, mark, address)
	return page, err
}

// Name is what a note at a path is called.
func Name(notePath string) string { return paths.Stem(path.Base(notePath)) }
