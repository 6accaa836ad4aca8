package dashboard

import (
	"context"
	"strings"
	"time"

	"gyrus/schemas"
	"gyrus/web"
)

const (
	hitsShown      = 25
	decisionsShown = 5
)

func (d *dashboard) addMemories() {
	d.AddNav(web.Link{Label: "Memories", Path: "/w/{workspace}/memories", Icon: "memory", Order: 20})
	d.Handle("GET /w/{workspace}/memories", d.showMemories)
	d.Form("/w/{workspace}/memories/new", func(r *web.Request) error { return r.Render(d.pages, "write.html", "New memory", nil) }, d.write)
	d.Handle("GET /memories/{id}", d.showMemory)
	d.Handle("POST /memories/{id}", d.manage)
	d.Handle("GET /memories/{id}/versions", d.showVersions)
	d.Form("/memories/{id}/edit", d.showEditor("Edit memory", "Save"), func(r *web.Request) error {
		result, err := d.runEdit(r, d.Engine.Edit)
		if err != nil {
			return err
		}
		if result.Verdict == schemas.Quarantine {
			return r.Done("/inbox/"+result.ID.String(), "Saved as a draft, which the gate holds for a second look.")
		}
		return r.Notify(memoryPath(result.ID), web.Notice{Message: "Saved." + outcome("", result.Superseded, result.Conflicts), Undo: result.DecisionID})
	})
}

type memoriesView struct {
	schemas.MemoryPage
	// Search is set when the memories are the hits of a query.
	Search *schemas.SearchResult
}

func (d *dashboard) showMemories(r *web.Request) (err error) {
	var view memoriesView
	if strings.TrimSpace(r.FormValue("query")) == "" {
		view.MemoryPage, err = web.Run(r, d.review.Memories)
	} else {
		view, err = d.search(r)
	}
	if err != nil {
		return err
	}
	return r.Render(d.pages, "memories.html", "Memories", view)
}

func (d *dashboard) search(r *web.Request) (view memoriesView, err error) {
	args := schemas.SearchArgs{
		WorkspaceID: r.Workspace.ID.String(), Query: r.FormValue("query"), Kind: r.FormValue("kind"), AsOf: r.FormValue("as_of"), Limit: new(hitsShown),
	}
	if tag := strings.TrimSpace(r.FormValue("tag")); tag != "" {
		args.Tags = []string{tag}
	}
	found, err := d.Engine.Search(r.Context(), r.Caller, args)
	if err != nil {
		return view, err
	}
	var ids []schemas.ID
	for _, hit := range found.Results {
		ids = append(ids, hit.ID)
	}
	cards, err := d.review.Cards(r.Context(), r.Workspace, ids, schemas.ParseAsOf(args.AsOf))
	for _, hit := range found.Results {
		if card, exists := cards[hit.ID]; exists {
			card.Snippet = hit.Snippet
			view.Memories = append(view.Memories, card)
		}
	}
	view.Search = &found
	return view, err
}

type memoryView struct {
	*schemas.Memory
	// Title and Body are the text at AsOf, which is zero for the present.
	Title, Body string
	AsOf        time.Time
	Strength    strengthPlot
	Neighbours  *picture
	Decisions   schemas.DecisionPage
	// Questions is how many items of the inbox it is part of.
	Questions int
}

func (d *dashboard) showMemory(r *web.Request) error {
	m, err := d.memory(r, schemas.Read)
	if err != nil {
		return err
	}
	view := memoryView{Memory: m, AsOf: schemas.ParseAsOf(r.FormValue("as_of")), Strength: plotStrength(m, d.Engine.Now())}
	if view.AsOf.IsZero() && r.FormValue("as_of") != "" {
		return schemas.Errorf(schemas.Invalid, "as_of must be a date, such as 2024-03-10")
	}
	worded := []*schemas.Memory{m}
	if err := d.Engine.WordAsOf(r.Context(), worded, view.AsOf); err != nil {
		return err
	}
	view.Title, view.Body = worded[0].TextAt(view.AsOf)
	around, err := d.Engine.Explore(r.Context(), r.Caller, schemas.ExploreArgs{ID: m.ID.String(), Depth: new(2)})
	if err != nil {
		return err
	}
	items, err := d.review.ItemsOf(r.Context(), r.Workspace, m)
	if err != nil {
		return err
	}
	view.Neighbours, view.Questions = drawNeighbours(around), len(items)
	view.Decisions, err = d.review.Decisions(r.Context(), r.Caller, schemas.DecisionsArgs{
		PagingArgs: schemas.PagingArgs{WorkspaceID: r.Workspace.ID.String(), Limit: decisionsShown}, MemoryID: m.ID.String(),
	})
	if err != nil {
		return err
	}
	return r.Render(d.pages, "memory.html", schemas.Lead(view.Title, 60), view)
}

func (d *dashboard) showVersions(r *web.Request) error {
	if _, err := d.memory(r, schemas.Read); err != nil {
		return err
	}
	page, err := web.Run(r, d.review.Versions)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "versions.html", "Versions", page)
}

func (d *dashboard) manage(r *web.Request) error {
	if _, err := d.memory(r, schemas.Write); err != nil {
		return err
	}
	result, err := web.Run(r, d.Engine.Manage)
	if err != nil {
		return err
	}
	if result.Status == schemas.Forgotten {
		return r.Done(r.Base()+"/memories", "Forgotten for good.")
	}
	return r.Notify(memoryPath(result.ID), web.Notice{Message: describeAction(r.FormValue("action")).Text + ".", Undo: result.DecisionID})
}

func (d *dashboard) write(r *web.Request) error {
	result, err := web.Run(r, d.Engine.Draft)
	if err != nil {
		return err
	}
	if result.Status == schemas.Pending || result.Status == schemas.Quarantined {
		return r.Done("/inbox/"+result.ID.String(), "Saved, but the gate holds it for a second look.")
	}
	return r.Notify(memoryPath(result.ID), web.Notice{Message: "Saved." + outcome(result.Verdict, result.Superseded, result.Conflicts), Undo: result.DecisionID})
}

func (d *dashboard) showEditor(title, button string) web.Handler {
	return func(r *web.Request) error {
		m, err := d.memory(r, schemas.Manage)
		if err != nil {
			return err
		}
		view := memoryView{Memory: m}
		view.Title, view.Body = m.TextAt(time.Time{})
		return r.Render(d.pages, "edit.html", title, map[string]any{"Memory": view, "Button": button})
	}
}

// runEdit gives the editor's form to a command.
func (d *dashboard) runEdit(
	r *web.Request, command func(context.Context, schemas.Caller, schemas.EditArgs) (schemas.ManageResult, error),
) (schemas.ManageResult, error) {
	var args schemas.EditArgs
	m, err := d.memory(r, schemas.Manage)
	if err == nil {
		err = r.Decode(&args)
	}
	if err != nil {
		return schemas.ManageResult{}, err
	}
	// An emptied field removes the tags. An untouched one keeps them, even those with a comma or past the limit.
	if args.Tags == nil {
		args.Tags = []string{}
	}
	if r.FormValue("tags") == strings.Join(m.Tags, ", ") {
		args.Tags = nil
	}
	return command(r.Context(), r.Caller, args)
}
