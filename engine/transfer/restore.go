package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// A batch of an export's records is of one type, and ends at so many of them or once it has so many bytes.
const (
	batchRecords     = 500
	batchRecordBytes = 2 << 20
)

// restoration is the import of an export.
type restoration struct {
	*importer
	head head
	ids  renaming
	// missing counts the memories that the workspace has never had.
	missing int
	// shared counts by kind those that are active in it.
	shared map[schemas.Kind]int
	// stranded are the newcomers that an interrupted import left pending, before it handed them to the gate.
	stranded  []schemas.ID
	newcomers *newcomers
}

// restore imports an export. It reads all of it first, so that a damaged one changes nothing.
func (im *importer) restore(ctx context.Context) error {
	r := &restoration{importer: im, shared: map[schemas.Kind]int{}}
	if err := r.chooseIDs(ctx); err != nil {
		return err
	}
	if err := r.eachBatch(ctx, r.check); err != nil {
		return err
	}
	// Rows that the workspace has dropped since it had all of this export must not come back.
	origin := hash(headRecord, r.head.Workspace.String(), r.head.ExportedAt.String())
	known, err := im.recordsOf(ctx, origin)
	if err != nil || r.missing == 0 && (len(known) > 0 || r.head.Workspace == im.workspace.ID) {
		return err
	}
	if err := r.linkProject(ctx); err != nil {
		return fmt.Errorf("linking the workspace to its project: %w", err)
	}
	if r.newcomers, err = r.expectNewcomers(ctx); err != nil {
		return err
	}
	if err := r.eachBatch(ctx, r.add); err != nil {
		return err
	}
	err = r.engine.Update(ctx, r.workspace, r.actor(), func(c *engine.Change) error { return c.DB.UpgradeImported(ctx, r.workspace.ID) })
	if err != nil {
		return err
	}
	if err := r.handToGate(ctx); err != nil {
		return fmt.Errorf("leaving the new claims to be judged: %w", err)
	}
	if r.head.ReviewMode == schemas.Review && im.workspace.ReviewMode != schemas.Review {
		im.warn(im.Path, "it comes from a workspace in review mode, and this one is not")
	}
	return im.engine.DB.SaveImports(ctx, im.workspace.ID, store.Imported{Source: origin, Origin: origin, Folder: im.folderName()})
}

// chooseIDs keeps the export's ids, unless another workspace of this database has them.
func (r *restoration) chooseIDs(ctx context.Context) error {
	var kept, copied []schemas.ID
	err := r.eachLine(ctx, func(number int, line []byte) error {
		if r.head.Format == 0 {
			if err := json.Unmarshal(line, &record[*head]{Data: &r.head}); err != nil || r.head.Format == 0 {
				return r.unreadable(fmt.Errorf("line %d is not the head of an export: %w", number, cmp.Or(err, errors.New("it has no format"))))
			}
			return nil
		}
		var next record[struct{ ID schemas.ID }]
		if json.Unmarshal(line, &next) != nil || next.Type != memoryRecord || len(kept) == batchRecords {
			return errEnough
		}
		kept, copied = append(kept, next.Data.ID), append(copied, copying(r.head.Workspace, r.workspace.ID).of(next.Data.ID))
		return nil
	})
	if err != nil {
		return err
	}
	if err := validate.Struct(r.head.Project); err != nil {
		return r.unreadable(fmt.Errorf("its project is not valid: %w", err))
	}
	if r.head.Format > format {
		return r.unreadable(fmt.Errorf("it is in export format %d, and this Gyrus reads those up to %d", r.head.Format, format))
	}
	sightings, err := r.engine.DB.Sightings(ctx, slices.Concat(kept, copied))
	r.ids = renaming{workspace: r.workspace.ID}
	keptHere := func(s store.Sighting) bool { return s.Workspace == r.workspace.ID && slices.Contains(kept, s.ID) }
	if len(sightings) > 0 && !slices.ContainsFunc(sightings, keptHere) {
		r.ids = copying(r.head.Workspace, r.workspace.ID)
	}
	return err
}

// eachBatch visits the records between the head and the end, with their ids renamed.
func (r *restoration) eachBatch(ctx context.Context, visit func(ctx context.Context, kind string, batch []json.RawMessage) error) error {
	var batch []json.RawMessage
	var kind string
	var size, records, first int
	ended := false
	err := r.eachLine(ctx, func(number int, line []byte) error {
		var next record[json.RawMessage]
		if err := cmp.Or(json.Unmarshal(line, &next), r.ids.apply(next.Type, next.Data)); err != nil {
			return r.unreadable(fmt.Errorf("line %d is not valid JSON: %w", number, err))
		}
		if len(batch) > 0 && (next.Type != kind || len(batch) == batchRecords || size > batchRecordBytes) {
			if err := visit(ctx, kind, batch); schemas.CodeOf(err) == schemas.Invalid {
				return r.unreadable(fmt.Errorf("in lines %d to %d, %w", first, number-1, err))
			} else if err != nil {
				return err
			}
			batch, size = nil, 0
		}
		var last end
		switch {
		case ended:
			return r.unreadable(fmt.Errorf("it goes on after its end, at line %d", number))
		case next.Type == headRecord && records == 0:
		case next.Type == endRecord:
			if ended = true; json.Unmarshal(next.Data, &last) != nil || last.Records != records {
				return r.unreadable(fmt.Errorf("it has %d records, and its last line counts %d", records, last.Records))
			}
		case next.Type != memoryRecord && store.CarriedAs(next.Type) == nil:
			return r.unreadable(fmt.Errorf("line %d has the unknown type %q", number, text.Shorten(next.Type, quoteMax)))
		default:
			if len(batch) == 0 {
				first = number
			}
			batch, kind, size = append(batch, next.Data), next.Type, size+len(next.Data)
		}
		records++
		return nil
	})
	if err == nil && !ended {
		err = r.unreadable(errors.New("it was cut short: its last line is missing"))
	}
	return err
}

// check refuses a batch that could not be added, and counts what the workspace has of it.
func (r *restoration) check(ctx context.Context, kind string, batch []json.RawMessage) error {
	if r.total += len(batch); kind != memoryRecord {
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
		if exported := known[m.ID]; m.Kind.HasClaims() && m.Status == schemas.Pending && exported.Status == schemas.Active && exported.UpdatedAt.Equal(m.UpdatedAt) {
			r.stranded = append(r.stranded, m.ID)
		}
		if known[m.ID].UpdatedAt.After(m.UpdatedAt) {
			return r.unreadable(fmt.Errorf("the workspace has an older copy of memory %s, and two histories cannot be merged; import into a new workspace", m.ID))
		}
	}
	return err
}

// memories reads a batch, and sets apart those that the workspace has or has forgotten.
func (r *restoration) memories(ctx context.Context, db store.Queries, batch []json.RawMessage) (fresh []*schemas.Memory, known map[schemas.ID]*schemas.Memory, err error) {
	ids := make([]schemas.ID, len(batch))
	for i, data := range batch {
		m, err := r.memory(data)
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

var statuses = []schemas.Status{schemas.Active, schemas.Pending, schemas.Quarantined, schemas.Superseded, schemas.Expired, schemas.Archived}

// memory reads one memory, and checks what the rest of Gyrus takes for granted.
func (r *restoration) memory(data []byte) (*schemas.Memory, error) {
	m := &schemas.Memory{}
	whole := exported{Memory: m}
	if err := cmp.Or(json.Unmarshal(data, &whole), validate.Struct(m)); err != nil {
		return nil, err
	}
	if m.ID == (schemas.ID{}) || m.Kind.Label() == "" || !slices.Contains(statuses, m.Status) || m.Version < 1 {
		return nil, errors.New("it needs an id, a kind, a status and a version")
	}
	for i, claim := range m.Claims {
		if claim.Start < 0 || claim.End < claim.Start || claim.End > len(m.Body) || i > 0 && claim.ID <= m.Claims[i-1].ID {
			return nil, fmt.Errorf("the claims of %s do not fit its body", m.ID)
		}
	}
	if category := files.CategoryOf(m); category != nil {
		if _, err := (&files.Draft{Title: m.Title, Body: m.Body}).Check(category); err != nil {
			return nil, err
		}
	}
	m.WorkspaceID, m.Vectors = r.workspace.ID, schemas.Vectors{}
	for _, e := range whole.Embeddings {
		m.Vectors[e.Key] = schemas.Vector{Scale: e.Scale, Values: recast[int8](e.Values)}
	}
	return m, nil
}

func (r *restoration) add(ctx context.Context, kind string, batch []json.RawMessage) error {
	defer r.advance(len(batch))
	if kind != memoryRecord {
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
			r.newcomers.note(m)
			c.Add(m)
		}
		return r.holdDuplicates(ctx, c, memories)
	})
	if err == nil {
		r.report.Imported[memoryRecord] += len(memories)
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
