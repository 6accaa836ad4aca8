package library

import (
	"cmp"
	"fmt"
	"strings"

	"gyrus/engine/vault"
	"gyrus/schemas"
	"gyrus/web"
)

// editorView is a text with the version that it was made from, which is 0 for a new note.
type editorView struct {
	Path, Text string
	Version    int
	// Taken is the note that is already at a new note's path.
	Taken *schemas.Note
	// Clash sets the note as it now is beside Text, after both changed the same lines.
	Clash *web.Comparison
}

// current returns the note at a path, or one of version 0 if there is none.
func (l *library) current(r *web.Request, path string) (schemas.Note, error) {
	note, err := l.vault.Whole(r.Context(), r.Caller, schemas.ReadNoteArgs{Path: path})
	if code := schemas.CodeOf(err); code == schemas.NotFound || code == schemas.Invalid {
		return schemas.Note{Path: path}, nil
	}
	return note, err
}

// editor shows a note, or after a refused save what was typed, on the version that it was typed on.
func (l *library) editor(r *web.Request) error {
	note, err := l.current(r, cmp.Or(r.PostFormValue("path"), r.FormValue("path")))
	if err != nil {
		return err
	}
	view := editorView{Path: note.Path, Text: note.Content, Version: note.Version}
	var typed schemas.WriteNoteArgs
	if r.ShownAgain() && r.Decode(&typed) == nil {
		view.Text, view.Version = r.PostFormValue("content"), min(note.Version, *cmp.Or(typed.ExpectVersion, new(0)))
		if view.Version == 0 && note.Version > 0 {
			view.Taken = &note
		}
	}
	return l.showEditor(r, view)
}

func (l *library) showEditor(r *web.Request, view editorView) error {
	title := "New note"
	if view.Version > 0 {
		title = "Edit " + vault.Name(view.Path)
	}
	return r.Render(l.pages, "edit-note.html", title, view)
}

func (l *library) save(r *web.Request) error {
	var args schemas.WriteNoteArgs
	if err := r.Decode(&args); err != nil {
		return err
	}
	if args.ExpectVersion != nil && *args.ExpectVersion > 0 {
		return l.edit(r, args)
	}
	result, err := l.vault.Write(r.Context(), r.Caller, args)
	if schemas.CodeOf(err) == schemas.Conflict {
		return schemas.Errorf(schemas.Conflict, "there is already a note at this path; choose another path, or open that note")
	}
	if err != nil {
		return err
	}
	return saved(r, vault.Edited{FileResult: result})
}

// restore is an edit that takes the version that the page showed as the latest back to an earlier one.
func (l *library) restore(r *web.Request) error {
	var args struct {
		schemas.NoteVersionArgs
		ExpectVersion *int `json:"expect_version"`
	}
	if err := r.Decode(&args); err != nil {
		return err
	}
	earlier, err := l.vault.Whole(r.Context(), r.Caller, schemas.ReadNoteArgs{NotePath: args.NotePath, Version: args.Version})
	if err != nil {
		return err
	}
	return l.edit(r, schemas.WriteNoteArgs{NotePath: args.NotePath, Content: &earlier.Content, ExpectVersion: args.ExpectVersion})
}

func (l *library) rename(r *web.Request) error {
	args := schemas.RenameNoteArgs{NotePath: schemas.NotePath{Path: r.FormValue("path")}, To: strings.TrimSpace(r.PostFormValue("to"))}
	renamed, err := l.vault.Rename(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Done(notePage(r, "read", renamed.Path), "Renamed. The links to it still lead here.", renamed.DecisionID)
}

// edit saves a text with what others have written meanwhile, or shows where the two clash.
func (l *library) edit(r *web.Request, args schemas.WriteNoteArgs) error {
	edited, err := l.vault.Edit(r.Context(), r.Caller, args)
	switch {
	case schemas.CodeOf(err) == schemas.NotFound:
		return schemas.Errorf(schemas.NotFound, "this note has been renamed, archived or forgotten meanwhile; saving again makes a new one")
	case err != nil:
		return err
	case edited.Clash == nil:
		return saved(r, edited)
	}
	theirs, err := l.vault.Whole(r.Context(), r.Caller, schemas.ReadNoteArgs{NotePath: args.NotePath, Version: edited.Version})
	if err != nil {
		return err
	}
	clash := schemas.Errorf(schemas.Conflict, "someone else changed the same lines, so nothing was saved. Compare the two; saving again takes your text for those lines")
	return r.Retry(clash, func(r *web.Request) error {
		return l.showEditor(r, editorView{Path: theirs.Path, Text: *edited.Clash, Version: theirs.Version, Clash: new(differences(theirs.Content, *edited.Clash))})
	})
}

func saved(r *web.Request, edited vault.Edited) error {
	message := fmt.Sprintf("Saved as version %d.", edited.Version)
	switch {
	case edited.Unchanged:
		message = "Nothing has changed."
	case edited.Merged:
		message += " What others wrote meanwhile is kept."
	}
	return r.Done(notePage(r, "read", edited.Path), strings.TrimSpace(message+" "+edited.Reason), edited.DecisionID)
}
