package dashboard

import (
	"fmt"
	"strings"

	"gyrus/schemas"
	"gyrus/web"
)

func (d *dashboard) addInbox() {
	d.AddNav(web.Link{Label: "Inbox", Path: "/w/{workspace}/inbox", Icon: "inbox", Order: 10, Badge: func(r *web.Request) (string, error) {
		counts, err := d.review.Counts(r.Context(), r.Workspace)
		return tally(counts.Total()), err
	}})
	d.Form("/w/{workspace}/inbox", d.showInbox, d.answer)
	d.Handle("GET /inbox/{id}", d.showItems)
	d.Form("/inbox/{id}/edit", d.showEditor("Edit and approve", "Save and approve"), d.editAndApprove)
}

func (d *dashboard) showInbox(r *web.Request) error {
	page, err := web.Run(r, d.review.Inbox)
	if err != nil {
		return err
	}
	unused, err := web.Run(r, d.review.Unused)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "inbox.html", "Review Inbox", struct {
		schemas.InboxPage
		Unused bool
	}{page, unused})
}

// showItems is where a write's review_url leads.
func (d *dashboard) showItems(r *web.Request) error {
	m, err := d.memory(r, schemas.Read)
	if err != nil {
		return err
	}
	items, err := d.review.ItemsOf(r.Context(), r.Workspace, m)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "items.html", "Review", map[string]any{"Items": items, "Memory": m.Summarize(0)})
}

var answers = map[string]string{"approve": "Approved", "reject": "Rejected", "keep_both": "Kept both"}

func (d *dashboard) answer(r *web.Request) error {
	if !r.PostForm.Has("items") {
		return schemas.Errorf(schemas.Invalid, "select some items first")
	}
	result, err := web.Run(r, d.review.Answer)
	if err != nil {
		return err
	}
	back := r.Back("")
	if !strings.HasPrefix(back, r.Base()+"/inbox") {
		back = r.Base() + "/inbox"
	}
	done := answers[r.FormValue("action")]
	if only := result.Results[0]; len(result.Results) == 1 {
		if only.Failure != nil {
			return only.Failure
		}
		return r.Notify(back, web.Notice{Message: done + "." + outcome(only.Verdict, only.Superseded, only.Conflicts), Undo: only.DecisionID})
	}
	succeeded, failure := 0, ""
	for _, answered := range result.Results {
		if answered.Failure == nil {
			succeeded++
		} else {
			failure = " The rest failed: " + answered.Failure.Message + "."
		}
	}
	return r.Done(back, fmt.Sprintf("%s: %d of %d items. Each can be undone under Decisions.%s", done, succeeded, len(result.Results), failure))
}

func (d *dashboard) editAndApprove(r *web.Request) error {
	result, err := d.runEdit(r, d.review.EditAndApprove)
	if err != nil {
		return err
	}
	message := "Edited and approved." + outcome(result.Verdict, result.Superseded, result.Conflicts)
	return r.Notify(r.Base()+"/inbox", web.Notice{Message: message, Undo: result.DecisionID})
}
