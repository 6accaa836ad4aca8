package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"gyrus/engine/change"
	"gyrus/engine/files"
	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/internal/validate"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Edit replaces a memory's text through the gate. It needs Write, and Manage for a memory that a person stands behind.
// A person's edit gives the memory their authority. One that cannot take effect yet waits as a draft that replaces the memory.
func (e *Engine) Edit(ctx context.Context, caller schemas.Caller, args schemas.EditArgs) (schemas.ManageResult, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.ManageResult{}, err
	}
	return e.manage(ctx, caller, parse.ID(args.ID), func(w *writer, m *schemas.Memory) (schemas.WriteResult, error) {
		return w.edit(ctx, m, args)
	})
}

func (w *writer) edit(ctx context.Context, m *schemas.Memory, args schemas.EditArgs) (none schemas.WriteResult, _ error) {
	switch {
	case m.Status == schemas.Superseded:
		return none, wrongStatus(m, "history cannot be edited")
	case args.ExpectVersion != 0 && args.ExpectVersion != m.Version:
		return none, schemas.Errorf(schemas.Conflict, "the memory was changed meanwhile, and is now at version %d; read it before you replace it", m.Version)
	case m.Kind == schemas.File && !w.Actor.Manages:
		return none, schemas.Errorf(schemas.Forbidden, "editing a File here needs manage access; write it with the tools of its own toolset")
	case files.Pictures.Holds(m) && orIfBlank(args.Body, m.Body) != m.Body:
		return none, schemas.Errorf(schemas.Invalid, "a picture has no text to edit; upload another under the same name")
	}
	if err := mayChange(w.Actor, m, "edit"); err != nil {
		return none, err
	}
	if category := files.CategoryOf(m); category != nil && args.Title != m.Title {
		if err := category.CheckName(w.Actor, args.Title); err != nil {
			return none, err
		}
	}
	masked := maskEdit(m, &args)
	title, body := wording.TextAt(m, time.Time{})
	newBody := orIfBlank(args.Body, body)
	next, added := change.Rewritten(m, titleAfterEdit(m, args.Title, newBody), newBody, w.Now)
	if args.Tags != nil {
		next.Tags = change.Without(args.Tags, nil)
	}
	if w.Actor.Person {
		next.Authority = schemas.High
	}
	d := storedDraft(next)
	if reason := screen(next); reason != "" && (screen(m) == "" || !w.Actor.Manages) {
		return none, schemas.Errorf(schemas.Invalid, "body was not saved. %s", reason)
	} else if err := d.check(""); err != nil {
		return none, err
	}
	d.claims, d.action, d.reason, d.whole, d.edited = added, "edit", strings.TrimSpace("Edited. "+masked), true, true
	if next.Title == title && next.Body == body && slices.Equal(next.Tags, m.Tags) {
		return none, nil
	}
	needsReview := w.Workspace.ReviewMode == schemas.Review && !w.Actor.Manages
	if needsReview && m.AwaitsJudge {
		w.Edit(m.ID).AwaitsJudge = false // Or the new text would take effect without approval.
	}
	switch {
	case needsReview && !m.Waits():
		return w.proposeEdit(ctx, next)
	case next.Title == title && next.Body == body:
		w.Decide("edit", m.ID, "Its tags were edited.")
		w.SetTags(m.ID, next.Tags)
		return none, nil
	case m.Status != schemas.Active:
		w.Decide(d.action, m.ID, d.reason) // It passes the gate when it is approved or restored.
		w.place(d)
		return none, nil
	case m.Kind == schemas.File && next.Title != title:
		return w.rename(ctx, m, d)
	}
	w.deferIfLarge(len(added))
	c, err := w.judge(ctx, d)
	if err != nil {
		return none, err
	}
	if ruling := gate.Rule(c); ruling.Verdict != schemas.Quarantine {
		return w.applyVerdict(ctx, d, c, ruling)
	}
	return w.proposeEdit(ctx, next)
}

// orIfBlank returns a text, or if that is blank, another.
func orIfBlank(text, otherwise string) string {
	if strings.TrimSpace(text) == "" {
		return otherwise
	}
	return text
}

// proposeEdit leaves a memory as it is, and drafts its next text as a memory that replaces it.
func (w *writer) proposeEdit(ctx context.Context, next *schemas.Memory) (schemas.WriteResult, error) {
	learning := &schemas.Learning{
		Kind: string(next.Kind), Title: next.Title, Body: next.Body, Tags: next.Tags, Confidence: &next.Confidence, Replaces: []string{next.ID.String()},
	}
	if next.Kind == schemas.Moment {
		learning.OccurredAt = next.OccurredAt.Format(time.RFC3339Nano)
	}
	d := newDraft(w.Workspace, w.Actor, learning, w.Now)
	d.whole, d.ExpiresAt = true, next.ExpiresAt
	w.deferIfLarge(len(d.claims))
	results, err := w.makeAllCurrent(ctx, []draft{d})
	if err != nil {
		return schemas.WriteResult{}, err
	}
	return results[0], nil
}

// titleAfterEdit returns the title that an edit asks for, if that is another than the one shown.
// Otherwise a title that was only the start of its text follows the text, or it would keep stating the old value.
func titleAfterEdit(m *schemas.Memory, asked, newBody string) string {
	title, body := wording.TextAt(m, time.Time{})
	startsText := func(body string) bool { return gate.OwnTitle(&schemas.Memory{Title: title, Body: body}) == "" }
	switch {
	case orIfBlank(asked, title) != title:
		return asked
	case m.Kind != schemas.File && (startsText(body) || startsText(m.Body)) && !startsText(newBody):
		return text.Title(newBody)
	}
	return title
}
