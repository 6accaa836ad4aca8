package vault

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gyrus/engine/files"
	"gyrus/internal/wording"
	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	// linksShown bounds each list of links that comes with a note.
	linksShown    = 50
	pathsShown    = 200
	versionsShown = 50
)

// Read returns a window of a note. It needs Read.
func (v *Vault) Read(ctx context.Context, caller schemas.Caller, args schemas.ReadNoteArgs) (schemas.Note, error) {
	return v.read(ctx, caller, args, func(text string) (schemas.Window, error) {
		return wording.Window(text, args.WindowArgs, schemas.MaxWindow)
	})
}

func (v *Vault) read(ctx context.Context, caller schemas.Caller, args schemas.ReadNoteArgs, cut func(string) (schemas.Window, error)) (schemas.Note, error) {
	m, _, err := v.note(ctx, caller, args, args.Path, schemas.Read)
	if err != nil {
		return schemas.Note{}, err
	}
	note := schemas.Note{ID: m.ID, Path: files.Notes.KeyOf(m), Version: cmp.Or(args.Version, m.Version)}
	text, err := v.textOf(ctx, m, note.Version)
	if err != nil {
		return note, err
	}
	if note.Window, err = cut(text); err != nil {
		return note, err
	}
	// Only a note with a person's authority can hold a person's edit.
	if !caller.Person && m.Authority == schemas.High {
		if err := v.engine.DB.NoteRead(ctx, m.ID, caller.ID, note.Version); err != nil {
			return note, fmt.Errorf("recording the read: %w", err)
		}
	}
	if note.Offset > 0 || note.Version != m.Version {
		return note, nil
	}
	note.Tags = files.OwnTags(m.Tags)
	err = v.addLinks(ctx, &note)
	return note, err
}

func (v *Vault) textOf(ctx context.Context, m *schemas.Memory, version int) (string, error) {
	if version == m.Version {
		return m.Body, nil
	}
	earlier, err := v.engine.DB.Versions(ctx, m.ID, version+1, 1)
	if err != nil {
		return "", err
	}
	if len(earlier) == 0 || earlier[0].Number != version {
		return "", schemas.Errorf(schemas.NotFound, "the note has no version %d; it is at version %d", version, m.Version)
	}
	return earlier[0].Body, nil
}

// addLinks gives a note its first links and backlinks, and counts the rest.
func (v *Vault) addLinks(ctx context.Context, note *schemas.Note) error {
	db := v.engine.DB.Queries
	links, err := db.LinksFrom(ctx, []schemas.ID{note.ID})
	if err != nil {
		return err
	}
	destinations, err := files.Destinations(ctx, db, links)
	if err != nil {
		return err
	}
	for _, destination := range destinations {
		if destination.Exists {
			note.Links = append(note.Links, destination.Path)
		} else {
			note.Unresolved = append(note.Unresolved, destination.Path)
		}
	}
	for _, paths := range []*[]string{&note.Links, &note.Unresolved} {
		slices.Sort(*paths)
		all := slices.Compact(*paths)
		*paths = all[:min(len(all), linksShown)]
		note.MoreLinks += len(all) - len(*paths)
	}
	backlinks, err := db.Backlinks(ctx, []schemas.ID{note.ID}, linksShown)
	if err != nil {
		return err
	}
	if note.Backlinks = backlinks[0]; len(note.Backlinks) == linksShown {
		total, err := db.CountBacklinks(ctx, note.ID)
		note.MoreBacklinks = max(total-linksShown, 0)
		return err
	}
	return nil
}

// List returns a page of paths, in the order of their bytes. It needs Read.
func (v *Vault) List(ctx context.Context, caller schemas.Caller, args schemas.PageArgs) (schemas.NoteList, error) {
	list := schemas.NoteList{Paths: []string{}}
	workspace, err := v.open(ctx, caller, args, schemas.Read)
	if err != nil {
		return list, err
	}
	entries, next, err := files.List(ctx, v.engine.DB.Queries, workspace.ID, files.Notes, args, pathsShown)
	for _, entry := range entries {
		list.Paths = append(list.Paths, entry.Path)
	}
	list.NextCursor = next
	return list, err
}

// History returns a page of a note's versions. It needs Read.
func (v *Vault) History(ctx context.Context, caller schemas.Caller, args schemas.NoteHistoryArgs) (schemas.NoteHistory, error) {
	m, _, err := v.note(ctx, caller, args, args.Path, schemas.Read)
	if err != nil {
		return schemas.NoteHistory{}, err
	}
	versions, err := v.engine.DB.FileVersions(ctx, m.ID, cmp.Or(args.Before, m.Version+1), versionsShown)
	history := schemas.NoteHistory{Path: files.Notes.KeyOf(m), Version: m.Version, Versions: versions}
	if len(versions) > 0 && versions[len(versions)-1].Version > 1 {
		history.NextBefore = versions[len(versions)-1].Version
	}
	return history, err
}

// A note loses at most these shares of its score for being old and for having no backlinks, so they
// order notes that match about equally well. One that is not relevant loses both, and so never rises.
const (
	recencyShare = 0.08
	linksShare   = 0.1
	// recencyDays is the age at which half of recency's share is lost, and linksEnough earns all of the links'.
	recencyDays = 90
	linksEnough = 5
	// extraHits is how many notes beyond the limit may be lifted into it.
	extraHits = 3
)

// Search returns the notes that best fit a query. It needs Read.
func (v *Vault) Search(ctx context.Context, caller schemas.Caller, args schemas.SearchNotesArgs) (schemas.NoteHits, error) {
	workspace, err := v.open(ctx, caller, args, schemas.Read)
	if err != nil {
		return schemas.NoteHits{}, err
	}
	limit := *cmp.Or(args.Limit, new(10))
	found, err := v.engine.Find(ctx, workspace, retrieval.Request{
		Query: args.Query, Kinds: []schemas.Kind{schemas.File}, Tags: []string{files.Notes.Tag()}, Limit: limit + extraHits,
	})
	if err != nil {
		return schemas.NoteHits{}, err
	}
	ids := make([]schemas.ID, len(found.Hits))
	for i, hit := range found.Hits {
		ids[i] = hit.Memory.ID
	}
	backlinks, err := v.engine.DB.Backlinks(ctx, ids, linksEnough)
	if err != nil {
		return schemas.NoteHits{}, err
	}
	hits, now := []schemas.NoteHit{}, v.engine.Now()
	for i, hit := range found.Hits {
		recent := math.Exp2(-max(now.Sub(hit.Memory.UpdatedAt).Hours(), 0) / 24 / recencyDays)
		linked := math.Log1p(float64(len(backlinks[i]))) / math.Log1p(linksEnough)
		if !hit.Relevant {
			recent, linked = 0, 0
		}
		score := hit.Score * (1 - recencyShare*(1-recent) - linksShare*(1-linked))
		hits = append(hits, schemas.NoteHit{Path: files.Notes.KeyOf(hit.Memory), Snippet: hit.Snippet, Score: math.Round(score*1e3) / 1e3, Place: *hit.Place()})
	}
	slices.SortStableFunc(hits, func(a, b schemas.NoteHit) int { return cmp.Compare(b.Score, a.Score) })
	return schemas.NoteHits{Results: hits[:min(len(hits), limit)], Weak: found.Weak, Degraded: found.Degraded}, nil
}
