package engine

import (
	"context"
	"fmt"

	"gyrus/engine/files"
	"gyrus/schemas"
)

// Files hold no claims, so the gate has nothing to judge in them and they need no plan.

// PutFile stores one draft in a workspace where the actor may write. A long text is found by words until it is embedded.
func (e *Engine) PutFile(ctx context.Context, workspace schemas.Workspace, actor Actor, category *files.Category, draft files.Draft) (schemas.FileResult, error) {
	if _, err := draft.Check(category); err != nil {
		return schemas.FileResult{}, err
	}
	budget := embeddedForUpdate
	if draft.Appends {
		budget = embeddedForAppend
	}
	results, err := e.PutFiles(ctx, workspace, actor, category, []files.Draft{draft}, budget)
	return results[0], err
}

// PutFiles stores drafts with distinct keys, all of them or none. It embeds
// at most budget bytes of their text, and leaves the rest to the backfill job.
func (e *Engine) PutFiles(
	ctx context.Context, workspace schemas.Workspace, actor Actor, category *files.Category, drafts []files.Draft, budget int,
) ([]schemas.FileResult, error) {
	results := make([]schemas.FileResult, len(drafts))
	return results, e.UpdateEmbedding(ctx, workspace, actor, budget, func(c *Change) error {
		live, err := files.LoadLive(ctx, c, category, drafts...)
		for i := 0; err == nil && i < len(drafts); i++ {
			if live[i] != nil {
				drafts[i].Title = live[i].Title
			}
			results[i], err = e.WriteFile(ctx, c, category, live[i], drafts[i])
		}
		return err
	})
}

// WriteFile applies a draft to a loaded File, which is nil if there is none yet, or leaves it for approval.
func (e *Engine) WriteFile(ctx context.Context, c *Change, category *files.Category, live *schemas.Memory, draft files.Draft) (schemas.FileResult, error) {
	result, err := files.Write(ctx, c, category, live, draft)
	if err == nil && draft.Picture != nil {
		err = c.DB.SavePicture(ctx, c.Workspace.ID, result.ID, draft.Body, draft.Picture)
	}
	if result.Status == schemas.Pending {
		result.ReviewURL = e.reviewURL(result.ID)
	}
	return result, err
}

// rename applies an edit that gives a live File another title, and makes the links to it follow.
func (w *writer) rename(ctx context.Context, before *schemas.Memory, d draft) (schemas.WriteResult, error) {
	decision := w.Decide(d.action, d.ID, d.reason)
	w.place(d)
	rewritten, err := files.KeepLinks(ctx, w.Change, before)
	if rewritten > 0 {
		decision.Reason += fmt.Sprintf(" Notes whose links were changed to follow it: %d.", rewritten)
	}
	return schemas.WriteResult{Reason: decision.Reason}, err
}

func (e *Engine) reviewURL(id schemas.ID) string { return e.PublicURL + "/inbox/" + id.String() }
