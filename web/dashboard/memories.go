package dashboard

import (
	"cmp"
	"strings"
	"time"

	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/internal/wording"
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
	d.Form("/w/{workspace}/memories/new", web.ForWriters(func(r *web.Request) error { return r.Render(d.pages, "write.html", "New memory", nil) }), d.write)
	d.Handle("GET /memories/{id}", d.showMemory)
	d.Handle("POST /memories/{id}", d.manage)
	d.Handle("GET /memories/{id}/versions", d.showVersions)
	d.Form("/memories/{id}/edit", d.showEditor("Edit memory", "Save"), d.edit)
}

type memoriesView struct {
	schemas.MemoryPage
	// Search is set when the memories are the hits of a query.
	Search *schemas.SearchResult
	// Places are where the hits in notes and documents stand.
	Places map[schemas.ID]*schemas.Place
	// Caveats say which hits may not hold.
	Caveats map[schemas.ID]string
}

func (d *dashboard) showMemories(r *web.Request) (err error) {
	var view memoriesView
	// The search that agents use knows only what is, or was, current. Any other list is narrowed by its words.
	current := r.FormValue("as_of") != "" || cmp.Or(r.FormValue("status"), "active") == "active"
	if strings.TrimSpace(r.FormValue("query")) == "" || !current || r.FormValue("pinned") != "" {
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
	cards, err := d.review.Cards(r.Context(), r.Workspace, ids, parse.AsOf(args.AsOf))
	view.Places, view.Caveats = map[schemas.ID]*schemas.Place{}, map[schemas.ID]string{}
	for _, hit := range found.Results {
		if card, exists := cards[hit.ID]; exists {
			card.Snippet, view.Places[hit.ID], view.Caveats[hit.ID] = hit.Snippet, hit.Place, wording.Caveat(hit.Validity)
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
	view := memoryView{Memory: m, AsOf: parse.AsOf(r.FormValue("as_of")), Strength: plotStrength(m, d.Engine.Now())}
	if view.AsOf.IsZero() && r.FormValue("as_of") != "" {
		return schemas.Errorf(schemas.Invalid, "as_of must be a date, such as 2024-03-10")
	}
	worded := []*schemas.Memory{m}
	if err := d.Engine.WordAsOf(r.Context(), worded, view.AsOf); err != nil {
		return err
	}
	view.Title, view.Body = wording.TextAt(worded[0], view.AsOf)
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
	return r.Render(d.pages, "memory.html", text.Shorten(view.Title, 60), view)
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
	return r.Done(memoryPath(result.ID), describeAction(r.FormValue("action")).Text+"."+outcome(result.Verdict, result.Superseded, result.Conflicts),
		undoable(result.Verdict, result.DecisionID))
}

func (d *dashboard) write(r *web.Request) error {
	result, err := web.Run(r, d.Engine.Draft)
	if err != nil {
		return err
	}
	// The gate has dropped this text before, and the person has seen why.
	if result.Verdict == schemas.Discard && r.URL.Query().Has("again") {
		stored, err := d.Engine.Manage(r.Context(), r.Caller, schemas.ManageArgs{ID: result.DecisionID.String(), Action: "revert"})
		if err != nil {
			return err
		}
		return r.Done(memoryPath(stored.ID), undoneMessage(string(schemas.Discard), stored))
	}
	if result.Status == schemas.Pending || result.Status == schemas.Quarantined {
		return r.Done("/inbox/"+result.ID.String(), "Saved, but the gate holds it for a second look.")
	}
	message := outcome(result.Verdict, result.Superseded, result.Conflicts)
	if result.Verdict != schemas.Discard {
		message = "Saved." + message
	}
	return r.Done(memoryPath(result.ID), strings.TrimSpace(message), undoable(result.Verdict, result.DecisionID))
}

func (d *dashboard) showEditor(title, button string) web.Handler {
	return func(r *web.Request) error {
		m, err := d.memory(r, schemas.Manage)
		if err != nil {
			return err
		}
		view := memoryView{Memory: m}
		view.Title, view.Body = wording.TextAt(m, time.Time{})
		return r.Render(d.pages, "edit.html", title, map[string]any{"Memory": view, "Button": button})
	}
}

func (d *dashboard) edit(r *web.Request) error {
	args, err := d.postedEdit(r)
	if err != nil {
		return err
	}
	result, err := d.Engine.Edit(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	if result.Verdict == schemas.Quarantine {
		return r.Done("/inbox/"+result.ID.String(), "Saved as a draft, which the gate holds for a second look.")
	}
	effects := cmp.Or(outcome("", result.Superseded, result.Conflicts), strings.TrimPrefix(result.Reason, "Edited."))
	return r.Done(memoryPath(result.ID), "Saved."+effects, result.DecisionID)
}

// postedEdit reads the editor's form.
func (d *dashboard) postedEdit(r *web.Request) (args schemas.EditArgs, _ error) {
	m, err := d.memory(r, schemas.Manage)
	if err != nil {
		return args, err
	}
	err = r.Decode(&args)
	// A form has plain line ends, so an untouched text keeps its own.
	if args.Body == strings.ReplaceAll(m.Body, "\r\n", "\n") {
		args.Body = m.Body
	}
	// An emptied field removes the tags. An untouched one keeps them, even those with a comma or past the limit.
	if args.Tags == nil {
		args.Tags = []string{}
	}
	if r.FormValue("tags") == strings.Join(m.Tags, ", ") {
		args.Tags = nil
	}
	return args, err
}
