package dashboard

import (
	"fmt"
	"strings"

	"gyrus/engine/review"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
	"gyrus/web"
)

func (d *dashboard) addInbox() {
	d.AddNav(web.Link{Label: "Inbox", Path: "/w/{workspace}/inbox", Icon: "inbox", Order: 10, Badge: func(r *web.Request) (string, error) {
		counts, err := d.review.Counts(r.Context(), r.Workspace)
		return itemCount(counts.Total()), err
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
		// Listed counts the items of the chosen type, on all pages.
		Listed int
	}{page, unused, map[string]int{
		"": page.Counts.Total(), "pending": page.Counts.Pending, "quarantined": page.Counts.Quarantined, "conflict": page.Counts.Conflicts,
	}[r.FormValue("type")]})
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
	return r.Render(d.pages, "items.html", "Review", map[string]any{"Items": items, "Memory": wording.Summarize(m, 0)})
}

var answers = map[string]string{"approve": "Approved", "reject": "Rejected", "keep_both": "Kept both"}

// answer acts on the ticked items, or with "all" on every item from that one back.
func (d *dashboard) answer(r *web.Request) (err error) {
	args := schemas.AnswerArgs{WorkspaceID: r.Workspace.ID.String(), Items: r.PostForm["items"], Action: r.PostFormValue("action")}
	var result schemas.AnswerResult
	switch {
	case r.PostForm.Has("all"):
		args.Items = r.PostForm["all"]
		result, err = d.review.AnswerAll(r.Context(), r.Caller, args, schemas.ItemType(r.PostFormValue("only")))
	case len(args.Items) == 0:
		err = schemas.Errorf(schemas.Invalid, "select some items first")
	default:
		result, err = d.review.Answer(r.Context(), r.Caller, args)
	}
	if err != nil {
		return err
	}
	back := r.Back("")
	if !strings.HasPrefix(back, r.Base()+"/inbox") {
		back = r.Base() + "/inbox"
	}
	if len(result.Results) > 1 {
		return r.Done(back, summarize(answers[args.Action], result.Results))
	}
	only := result.Results[0]
	if only.Failure != nil {
		return only.Failure
	}
	return r.Done(back, answered(answers[args.Action], *only.ManageResult), undoApproval(*only.ManageResult))
}

// answered says what came of one answer.
func answered(done string, result schemas.ManageResult) string {
	if result.Verdict == schemas.Quarantine {
		done = "Not approved"
	}
	return done + "." + outcome(result.Verdict, result.Superseded, result.Conflicts)
}

// undoApproval returns the decision that takes an answer back, if there is one.
func undoApproval(result schemas.ManageResult) schemas.ID {
	if result.Verdict == schemas.Quarantine {
		return schemas.ID{}
	}
	return result.DecisionID
}

// summarize says what came of answering several items, above all what they did to each other.
func summarize(done string, results []schemas.Answered) string {
	var succeeded, known, held, conflicts int
	selected, superseded, failure := map[string]bool{}, map[schemas.ID]bool{}, ""
	for _, item := range results {
		if selected[item.Item] = true; item.Failure != nil {
			failure = " Not all went through: " + web.Reword(item.Failure.Message)
			continue
		}
		switch succeeded++; item.Verdict {
		case schemas.Discard:
			known++
		case schemas.Quarantine:
			succeeded, held = succeeded-1, held+1
		}
		for _, id := range item.Superseded {
			superseded[id] = true
		}
		if len(item.Conflicts) > 0 && item.Verdict != schemas.Quarantine {
			conflicts++
		}
	}
	amongThem := 0
	for id := range superseded {
		if selected[id.String()] {
			amongThem++
		}
	}
	message := fmt.Sprintf("%s: %d of %d items.", done, succeeded, len(results))
	say := func(n int, one, many string) {
		if n > 0 {
			message += " " + text.Count(n, one, many) + "."
		}
	}
	say(amongThem, "was superseded by another of them", "were superseded by others of them")
	say(len(superseded)-amongThem, "stored memory had a claim superseded", "stored memories had a claim superseded")
	say(known, "was already known", "were already known")
	say(held, "is in quarantine", "are in quarantine")
	say(conflicts, "may contradict a memory, and is in the inbox again", "may contradict a memory, and are in the inbox again")
	if len(results) == review.AnswerAllMax {
		message += " Select all again for any older ones."
	}
	return message + " Decisions shows each, with a way back." + failure
}

func (d *dashboard) editAndApprove(r *web.Request) error {
	args, err := d.postedEdit(r)
	if err != nil {
		return err
	}
	result, err := d.review.EditAndApprove(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	if result.Verdict == schemas.Quarantine {
		return r.Done(r.Base()+"/inbox", answered("", result.ManageResult)+" Your edit is saved.")
	}
	return r.Done(r.Base()+"/inbox", answered("Edited and approved", result.ManageResult), result.DecisionID, result.EditDecisionID)
}
