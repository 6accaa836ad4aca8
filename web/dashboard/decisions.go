package dashboard

import (
	"cmp"
	"slices"

	"gyrus/schemas"
	"gyrus/web"
)

// droppedPath lists all that the gate dropped or retired. It also works without a workspace, for the last one visited.
const droppedPath = "/decisions/dropped"

func (d *dashboard) addDecisions() {
	d.AddNav(web.Link{Label: "Decisions", Path: "/w/{workspace}/decisions", Icon: "decision", Order: 25})
	d.Handle("GET /w/{workspace}/decisions", func(r *web.Request) error { return d.showDecisions(r, "Decisions", "") })
	d.Handle("GET "+web.WorkspacePath+droppedPath, func(r *web.Request) error { return d.showDecisions(r, "Dropped and retired", "any") })
	d.Handle("GET "+droppedPath, func(r *web.Request) error { return r.Redirect(r.Base() + droppedPath) })
	d.Handle("POST /decisions/{id}/undo", d.undo)
}

// showDecisions lists the decisions, or if loss is set those that took words out of use.
func (d *dashboard) showDecisions(r *web.Request, title, loss string) error {
	var args schemas.DecisionsArgs
	if err := r.Decode(&args); err != nil {
		return err
	}
	args.Loss = cmp.Or(args.Loss, loss)
	page, err := d.review.Decisions(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "decisions.html", title, struct {
		schemas.DecisionPage
		Losses bool
	}{page, loss != ""})
}

// undo reverts a decision and any others that the same action made. If asked, it then keeps the draft beside what it had retired.
func (d *dashboard) undo(r *web.Request) error {
	var result schemas.ManageResult
	var err error
	for _, id := range slices.Concat([]string{r.PathValue("id")}, r.PostForm["also"]) {
		if result, err = d.Engine.Manage(r.Context(), r.Caller, schemas.ManageArgs{ID: id, Action: "revert"}); err != nil {
			return err
		}
	}
	if r.PostForm.Has("keep_both") {
		if result, err = d.Engine.KeepBoth(r.Context(), r.Caller, result.ID); err != nil {
			return err
		}
		return r.Done(r.Back("/"), "The retired text is current again, beside the newer one."+outcome(result.Verdict, result.Superseded, result.Conflicts))
	}
	return r.Done(r.Back("/"), undoneMessage(r.PostFormValue("undoes"), result))
}
