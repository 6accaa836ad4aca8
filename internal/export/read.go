package export

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/doctext"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// A batch of an export's records is of one type, and ends at so many of them or once it has so many bytes.
const (
	batchRecords     = 500
	batchRecordBytes = 2 << 20
)

// renamedIn4 updates the keys of an earlier format. Within a JSON string each quote is escaped, so it changes no text.
var renamedIn4 = strings.NewReplacer(`"vigour":`, `"base_strength":`, `"vouched":`, `"backed_by_person":`, `"shelf":`, `"category":`,
	`"op":"vouch"`, `"op":"authority"`, `"op": "vouch"`, `"op":"authority"`)

// File is an export that is read for a workspace. Its methods fail with Invalid where it is damaged.
type File struct {
	Head
	name string
	ids  renaming
}

// Open reads an export's head. It will keep the export's ids, unless another workspace of the database has them.
func Open(ctx context.Context, db store.Queries, name string, workspace schemas.ID) (*File, error) {
	f := &File{name: name, ids: renaming{workspace: workspace}}
	var kept, copied []schemas.ID
	err := doctext.EachLine(ctx, name, func(number int, line []byte) error {
		if f.Format == 0 {
			if err := json.Unmarshal(line, &record[*Head]{Data: &f.Head}); err != nil || f.Format == 0 {
				return schemas.Errorf(schemas.Invalid, "line %d is not the head of an export: %v", number, cmp.Or(err, errors.New("it has no format")))
			}
			return nil
		}
		var next record[struct{ ID schemas.ID }]
		if json.Unmarshal(line, &next) != nil || next.Type != MemoryRecord || len(kept) == batchRecords {
			return doctext.ErrEnough
		}
		kept, copied = append(kept, next.Data.ID), append(copied, copying(f.Workspace, workspace).of(next.Data.ID))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := validate.Struct(f.Project); err != nil {
		return nil, schemas.Errorf(schemas.Invalid, "its project is not valid: %v", err)
	}
	if f.Format > Format {
		return nil, schemas.Errorf(schemas.Invalid, "it is in export format %d, and this Gyrus reads those up to %d", f.Format, Format)
	}
	sightings, err := db.Sightings(ctx, slices.Concat(kept, copied))
	keptHere := func(s store.Sighting) bool { return s.Workspace == workspace && slices.Contains(kept, s.ID) }
	if len(sightings) > 0 && !slices.ContainsFunc(sightings, keptHere) {
		f.ids = copying(f.Workspace, workspace)
	}
	return f, err
}

// EachBatch visits the records between the head and the end, with their ids renamed.
func (f *File) EachBatch(ctx context.Context, visit func(ctx context.Context, kind string, batch []json.RawMessage) error) error {
	var batch []json.RawMessage
	var kind string
	var size, records, first int
	ended := false
	err := doctext.EachLine(ctx, f.name, func(number int, line []byte) error {
		if f.Format < 4 {
			line = []byte(renamedIn4.Replace(string(line)))
		}
		var next record[json.RawMessage]
		if err := cmp.Or(json.Unmarshal(line, &next), f.ids.apply(next.Type, next.Data)); err != nil {
			return schemas.Errorf(schemas.Invalid, "line %d is not valid JSON: %v", number, err)
		}
		if len(batch) > 0 && (next.Type != kind || len(batch) == batchRecords || size > batchRecordBytes) {
			if err := visit(ctx, kind, batch); schemas.CodeOf(err) == schemas.Invalid {
				return schemas.Errorf(schemas.Invalid, "in lines %d to %d, %v", first, number-1, err)
			} else if err != nil {
				return err
			}
			batch, size = nil, 0
		}
		var last end
		switch {
		case ended:
			return schemas.Errorf(schemas.Invalid, "it goes on after its end, at line %d", number)
		case next.Type == HeadRecord && records == 0:
		case next.Type == endRecord:
			if ended = true; json.Unmarshal(next.Data, &last) != nil || last.Records != records {
				return schemas.Errorf(schemas.Invalid, "it has %d records, and its last line counts %d", records, last.Records)
			}
		case next.Type != MemoryRecord && store.CarriedAs(next.Type) == nil:
			return schemas.Errorf(schemas.Invalid, "line %d has the unknown type %.80q", number, next.Type)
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
		err = schemas.Errorf(schemas.Invalid, "it was cut short: its last line is missing")
	}
	return err
}

var statuses = []schemas.Status{schemas.Active, schemas.Pending, schemas.Quarantined, schemas.Superseded, schemas.Expired, schemas.Archived}

// Memory reads one memory, and checks what the rest of Gyrus takes for granted.
func (f *File) Memory(data []byte) (*schemas.Memory, error) {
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
	m.WorkspaceID, m.Vectors = f.ids.workspace, schemas.Vectors{}
	for _, e := range whole.Embeddings {
		m.Vectors[e.Key] = schemas.Vector{Scale: e.Scale, Values: recast[int8](e.Values)}
	}
	return m, nil
}
