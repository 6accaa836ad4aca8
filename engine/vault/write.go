package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/markdown"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// Write creates or replaces a note. It needs Write.
func (v *Vault) Write(ctx context.Context, caller schemas.Caller, args schemas.WriteNoteArgs) (schemas.FileResult, error) {
	workspace, err := v.open(ctx, caller, args, schemas.Write)
	if err != nil {
		return schemas.FileResult{}, err
	}
	return v.replace(ctx, caller, workspace, files.Draft{Title: args.Path, Body: *args.Content, Expects: args.ExpectVersion})
}

// replace writes a note whole. An agent that expects no version must have read what a person last wrote there.
func (v *Vault) replace(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, draft files.Draft) (schemas.FileResult, error) {
	if !caller.Person {
		draft.MayReplace = func(ctx context.Context, db store.Queries, live *schemas.Memory) error {
			if live.Authority != schemas.High {
				return nil
			}
			if draft.Expects == nil {
				if err := refuseIfUnread(ctx, db, live, caller.ID); err != nil {
					return err
				}
			}
			return db.NoteRead(ctx, live.ID, caller.ID, live.Version+1)
		}
	}
	return v.put(ctx, caller, workspace, draft)
}

func refuseIfUnread(ctx context.Context, db store.Queries, note *schemas.Memory, reader schemas.ID) error {
	editor, err := db.UnreadEditor(ctx, note.ID, reader)
	if schemas.CodeOf(err) == schemas.NotFound {
		return nil
	}
	if err != nil {
		return fmt.Errorf("looking for a person's edit: %w", err)
	}
	return &schemas.Error{Code: schemas.Conflict, CurrentVersion: new(note.Version), Message: editor +
		" has written to this note, and you have not read that yet, so nothing was written; read it with memory_read and write again, or use memory_append"}
}

// Append adds text at the end of a note, which it creates if need be. It needs Write.
func (v *Vault) Append(ctx context.Context, caller schemas.Caller, args schemas.AppendNoteArgs) (schemas.FileResult, error) {
	workspace, err := v.open(ctx, caller, args, schemas.Write)
	if err != nil {
		return schemas.FileResult{}, err
	}
	return v.put(ctx, caller, workspace, files.Draft{Title: args.Path, Body: args.Text, Appends: true})
}

// Restore writes an earlier version's text as the next version. It needs Write.
func (v *Vault) Restore(ctx context.Context, caller schemas.Caller, args schemas.NoteVersionArgs) (schemas.FileResult, error) {
	m, workspace, err := v.note(ctx, caller, args, args.Path, schemas.Write)
	if err != nil {
		return schemas.FileResult{}, err
	}
	body, err := v.textOf(ctx, m, args.Version)
	if err != nil {
		return schemas.FileResult{}, err
	}
	return v.replace(ctx, caller, workspace, files.Draft{Title: m.Title, Body: body})
}

// Rename moves a note to a free path, and rewrites the links to it. It needs Manage.
func (v *Vault) Rename(ctx context.Context, caller schemas.Caller, args schemas.RenameNoteArgs) (result schemas.FileResult, err error) {
	m, workspace, err := v.note(ctx, caller, args, args.Path, schemas.Manage)
	if err != nil {
		return result, err
	}
	if result.Path, err = paths.NoteTitle(args.To); err != nil {
		return result, err
	}
	if other, err := files.Live(ctx, v.engine.DB.Queries, workspace.ID, files.Notes, result.Path); err == nil && other.ID != m.ID {
		return result, schemas.Errorf(schemas.Conflict, "there is already a note at this path; choose another")
	}
	edited, err := v.engine.Manage(ctx, caller, schemas.ManageArgs{ID: m.ID.String(), Action: "edit", Title: result.Path})
	result.ID, result.Status, result.DecisionID = edited.ID, edited.Status, edited.DecisionID
	return result, err
}

func (v *Vault) put(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, draft files.Draft) (result schemas.FileResult, err error) {
	if draft.Title, err = paths.NoteTitle(draft.Title); err != nil {
		return result, err
	}
	return v.engine.PutFile(ctx, workspace, engine.ActorOf(caller, workspace), files.Notes, draft)
}

// Link adds a wikilink at the end of a note, unless one of its links already leads to the same place. It needs Write.
func (v *Vault) Link(ctx context.Context, caller schemas.Caller, args schemas.LinkNotesArgs) (result schemas.FileResult, err error) {
	workspace, err := v.open(ctx, caller, args, schemas.Write)
	if err != nil {
		return result, err
	}
	target, err := paths.Clean(strings.TrimSuffix(strings.TrimPrefix(args.To, "[["), "]]"))
	if err != nil {
		return result, err
	}
	wanted := markdown.Link{Target: strings.TrimSpace(paths.Stem(target))}
	if wanted.Target == "" || strings.ContainsAny(target, "[]|#") {
		return result, schemas.Errorf(schemas.Invalid, "to must be a note's path or name; a wikilink cannot hold [, ], | or # in one")
	}
	err = v.engine.Update(ctx, workspace, engine.ActorOf(caller, workspace), func(c *engine.Change) error {
		live, err := files.LoadLive(ctx, c, files.Notes, files.Draft{Title: args.From})
		if err != nil {
			return err
		}
		if live[0] == nil {
			return files.Notes.Missing(args.From)
		}
		draft, err := v.linking(ctx, c, live[0], wanted)
		if err == nil {
			result, err = v.engine.WriteFile(ctx, c, files.Notes, live[0], draft)
		}
		return err
	})
	return result, err
}

// linking returns the draft that gives a note a link. It changes nothing if the note has it.
func (v *Vault) linking(ctx context.Context, c *engine.Change, from *schemas.Memory, wanted markdown.Link) (files.Draft, error) {
	links, err := c.DB.LinksFrom(ctx, []schemas.ID{from.ID})
	if err != nil {
		return files.Draft{}, err
	}
	added := []store.Link{paths.NewLink(from.ID, files.Notes.KeyOf(from), wanted)}
	if err := files.Resolve(ctx, c.DB, c.Workspace.ID, added); err != nil {
		return files.Draft{}, err
	}
	if slices.ContainsFunc(links, func(link store.Link) bool {
		return link.TargetID == added[0].TargetID && (link.TargetID != schemas.ID{} || paths.Fold(paths.Stem(link.Target)) == paths.Fold(wanted.Target))
	}) {
		return files.Draft{Title: from.Title, Body: from.Body}, nil
	}
	end := "\n"
	if strings.Contains(from.Body, "\r\n") {
		end = "\r\n"
	}
	// The empty line ends a table, a quotation or a block of HTML.
	text := end + "[[" + wanted.Target + "]]" + end
	if from.Body != "" && !strings.HasSuffix(from.Body, "\n") {
		text = end + text
	}
	if !slices.Contains(markdown.Parse(files.Joined(from.Body, text)).Links, wanted) {
		return files.Draft{}, schemas.Errorf(schemas.Conflict,
			"a link at the end of the note would be only text: it ends inside a block of code or HTML, or has %d links", markdown.LinksMax)
	}
	return files.Draft{Title: from.Title, Body: text, Appends: true, Once: true}, nil
}
