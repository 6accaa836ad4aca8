package transfer

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/export"
	"gyrus/internal/foreign"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// restoration is the import of an export.
type restoration struct {
	*importer
	file *export.File
	// missing counts the memories that the workspace has never had.
	missing int
	// shared counts by kind those that are active in it.
	shared map[schemas.Kind]int
	// others has the kinds of which it has other memories, and says whether any of those is protected.
	others    map[schemas.Kind]bool
	newcomers []schemas.ID
}

// restore imports an export. It reads all of it first, so that a damaged one changes nothing.
func (im *importer) restore(ctx context.Context) error {
	file, err := export.Open(ctx, im.engine.DB.Queries, im.Path, im.workspace.ID)
	if err != nil {
		return err
	}
	r := &restoration{importer: im, file: file, shared: map[schemas.Kind]int{}, others: map[schemas.Kind]bool{}}
	if err := file.EachBatch(ctx, r.check); err != nil {
		return err
	}
	// Rows that the workspace has dropped since it had all of this export must not come back.
	origin := foreign.Hash(export.HeadRecord, r.file.Workspace.String(), r.file.ExportedAt.String())
	known, err := im.recordsOf(ctx, origin)
	if err != nil || r.missing+len(r.newcomers) == 0 && (len(known) > 0 || r.file.Workspace == im.workspace.ID) {
		return err
	}
	if err := r.linkProject(ctx); err != nil {
		return fmt.Errorf("linking the workspace to its project: %w", err)
	}
	if err := r.findOthers(ctx); err != nil {
		return fmt.Errorf("looking at what the workspace has: %w", err)
	}
	err = file.EachBatch(ctx, func(ctx context.Context, kind string, batch []json.RawMessage) error {
		size := func(record json.RawMessage) int { return len(record) }
		return inSteps(ctx, im, batch, size, func(some []json.RawMessage) error { return r.add(ctx, kind, some) })
	})
	if err != nil {
		return err
	}
	err = r.engine.Update(ctx, r.workspace, r.actor(), func(c *engine.Change) error { return c.DB.UpgradeImported(ctx, r.workspace.ID) })
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(r.newcomers, batchFiles) {
		if err := r.handToGate(ctx, ids); err != nil {
			return fmt.Errorf("leaving the new claims to be judged: %w", err)
		}
	}
	if len(r.newcomers) > 0 {
		im.warn(im.Path, "the workspace has other memories, so a running server will compare this export's Facts and Routines with them; beside protected ones they are pending until then")
	}
	if r.file.ReviewMode == schemas.Review && im.workspace.ReviewMode != schemas.Review {
		im.warn(im.Path, "it comes from a workspace in review mode, and this one is not")
	}
	return im.engine.DB.SaveImports(ctx, im.workspace.ID, store.Imported{Source: origin, Origin: origin, Folder: im.folderName()})
}

// check refuses a batch that could not be added, and counts what the workspace has of it.
func (r *restoration) check(ctx context.Context, kind string, batch []json.RawMessage) error {
	if r.total += len(batch); kind != export.MemoryRecord {
		return r.engine.DB.CheckRows(ctx, store.CarriedAs(kind), batch)
	}
	memories, known, err := r.memories(ctx, r.engine.DB.Queries, batch)
	if err != nil {
		return err
	}
	r.missing, r.report.Unchanged = r.missing+len(memories), r.report.Unchanged+len(known)
	var ids []schemas.ID
	for id := range known {
		ids = append(ids, id)
	}
	here, err := r.engine.DB.Memories(ctx, r.workspace.ID, ids)
	for _, m := range here {
		if m.Status == schemas.Active {
			r.shared[m.Kind]++
		}
		if wasLeftHeld(m, known[m.ID]) {
			r.newcomers = append(r.newcomers, m.ID)
		}
		if known[m.ID].UpdatedAt.After(m.UpdatedAt) {
			return schemas.Errorf(schemas.Invalid, "the workspace has an older copy of memory %s, and two histories cannot be merged; import into a new workspace", m.ID)
		}
	}
	return err
}

// memories reads a batch, and sets apart those that the workspace has or has forgotten.
func (r *restoration) memories(ctx context.Context, db store.Queries, batch []json.RawMessage) (fresh []*schemas.Memory, known map[schemas.ID]*schemas.Memory, err error) {
	ids := make([]schemas.ID, len(batch))
	for i, data := range batch {
		m, err := r.file.Memory(data)
		if err == nil && files.CategoryOf(m) != nil {
			_, err = (&files.Draft{Title: m.Title, Body: m.Body}).Check(files.CategoryOf(m))
		}
		if err != nil {
			return nil, nil, schemas.Errorf(schemas.Invalid, "a memory is not valid: %v", err)
		}
		fresh, ids[i] = append(fresh, m), m.ID
	}
	sightings, err := db.Sightings(ctx, ids)
	known = map[schemas.ID]*schemas.Memory{}
	for _, s := range sightings {
		if s.Workspace == r.workspace.ID {
			known[s.ID] = fresh[slices.Index(ids, s.ID)]
		} else if !s.Forgotten {
			return nil, nil, schemas.Errorf(schemas.Invalid, "memory %s belongs to another workspace; import into a new one", s.ID)
		}
	}
	return slices.DeleteFunc(fresh, func(m *schemas.Memory) bool { return known[m.ID] != nil }), known, err
}

func (r *restoration) add(ctx context.Context, kind string, batch []json.RawMessage) error {
	defer r.advance(len(batch))
	if kind != export.MemoryRecord {
		return r.engine.Update(ctx, r.workspace, r.actor(), func(c *engine.Change) error {
			return c.DB.AddRows(ctx, r.workspace.ID, store.CarriedAs(kind), batch)
		})
	}
	memories, _, err := r.memories(ctx, r.engine.DB.Queries, batch)
	if err != nil || len(memories) == 0 {
		return err
	}
	err = r.engine.Update(ctx, r.workspace, r.actor(), func(c *engine.Change) error {
		for _, m := range memories {
			r.holdIfNewcomer(m)
			c.Add(m)
		}
		return r.holdDuplicates(ctx, c, memories)
	})
	if err == nil {
		r.report.Imported[export.MemoryRecord] += len(memories)
	}
	return err
}

// holdDuplicates leaves for approval each File whose path or name the workspace has already.
func (r *restoration) holdDuplicates(ctx context.Context, c *engine.Change, memories []*schemas.Memory) error {
	byCategory, drafts := map[*files.Category][]*schemas.Memory{}, map[*files.Category][]files.Draft{}
	for _, m := range memories {
		if category := files.CategoryOf(m); category != nil && m.Status == schemas.Active {
			byCategory[category], drafts[category] = append(byCategory[category], m), append(drafts[category], files.Draft{Title: m.Title})
		}
	}
	for category, incoming := range byCategory {
		existing, err := files.LoadLive(ctx, c, category, drafts[category]...)
		if err != nil {
			return err
		}
		for i, m := range incoming {
			if existing[i] == nil {
				continue
			}
			c.Relate(schemas.Edge{From: m.ID, To: existing[i].ID, Relation: schemas.PartOf})
			if m.Status = schemas.Pending; m.Body == existing[i].Body {
				m.Status, m.ArchivedFrom = schemas.Archived, schemas.Pending
			} else {
				r.warn(m.Title, "the workspace has another "+category.Name+" of this name, so this one waits in the inbox")
			}
		}
	}
	return nil
}

// linkProject makes a new workspace the project's or the personal one that the export was, unless another workspace is that.
func (r *restoration) linkProject(ctx context.Context) (err error) {
	var holder schemas.Workspace
	db, was := r.engine.DB, "a project's workspace"
	switch {
	case r.file.Personal:
		was = "a personal workspace"
		holder, err = db.PersonalWorkspace(ctx, r.caller)
	case r.file.Project != schemas.Project{}:
		holder, err = db.ProjectWorkspace(ctx, r.caller, r.file.Project)
	default:
		return nil
	}
	switch {
	case err == nil && holder.ID == r.workspace.ID:
		return nil
	case err == nil:
		r.warn(r.Path, "it comes from", was+", and agents go on using", holder.Name, "as that; import it there for them to see it")
		return nil
	case schemas.CodeOf(err) != schemas.NotFound:
		return err
	case r.workspace.Stamp > 0 || r.workspace.IsProject || r.workspace.PersonalOf != schemas.ID{}:
		r.warn(r.Path, "it comes from", was+", which only a new workspace becomes")
		return nil
	case r.file.Personal:
		_, err = db.SetPersonal(ctx, r.workspace.ID, r.caller.UserID)
		return err
	}
	return db.SetProject(ctx, r.workspace.ID, r.file.Project)
}
