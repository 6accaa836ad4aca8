// Package export writes and reads the JSONL file that holds a whole workspace.
package export

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"gyrus/internal/store"
	"gyrus/schemas"
)

// An export is a head, the memories, the rows of store.CarriedTables, and an end.
const (
	// Format 1 has every version whole. In 2, one may be what sets it apart from the next. 3 adds sessions, pictures and the project.
	// 4 has the names of renamedIn4.
	Format       = 4
	HeadRecord   = "gyrus_export"
	MemoryRecord = "memory"
	endRecord    = "end"
)

// record is one line of an export.
type record[Data any] struct {
	Type string `json:"type"`
	Data Data   `json:"data"`
}

// Head is the first record.
type Head struct {
	Format     int                `json:"format"`
	Workspace  schemas.ID         `json:"workspace"`
	Name       string             `json:"name"`
	ReviewMode schemas.ReviewMode `json:"review_mode"`
	ExportedAt time.Time          `json:"exported_at"`
	// Project is set if the workspace is a project's, and Personal if it is a user's personal one.
	Project  schemas.Project `json:"project,omitzero"`
	Personal bool            `json:"personal,omitempty"`
}

// end counts the records before it, so that a file that was cut short is noticed.
type end struct {
	Records int `json:"records"`
}

// exported is a memory with its vectors, so that an import need not embed it.
type exported struct {
	*schemas.Memory
	Embeddings []embedding `json:"vectors,omitempty"`
}

type embedding struct {
	Key    uint64  `json:"key,string"`
	Scale  float32 `json:"scale"`
	Values []byte  `json:"values"`
}

func recast[To, From int8 | byte](values []From) []To {
	out := make([]To, len(values))
	for i, value := range values {
		out[i] = To(value)
	}
	return out
}

// Write writes a workspace as it is at one moment, and counts its memories.
func Write(ctx context.Context, db *store.DB, workspace schemas.Workspace, now time.Time, w io.Writer) (memories int, err error) {
	out, records := bufio.NewWriter(w), 0
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	write := func(kind string, data any) error {
		records++
		return encoder.Encode(record[any]{kind, data})
	}
	err = db.Snapshot(ctx, func(q store.Queries) error {
		project, err := q.ProjectOf(ctx, workspace.ID)
		if err != nil {
			return err
		}
		err = write(HeadRecord, Head{Format, workspace.ID, workspace.Name, workspace.ReviewMode, now, project, workspace.PersonalOf != schemas.ID{}})
		err = cmp.Or(err, q.EachMemory(ctx, workspace.ID, func(m *schemas.Memory) error {
			memories++
			if m.LacksVectors {
				m.Vectors, m.VectorModel = nil, ""
			}
			whole := exported{Memory: m}
			for _, key := range slices.Sorted(maps.Keys(m.Vectors)) {
				whole.Embeddings = append(whole.Embeddings, embedding{key, m.Vectors[key].Scale, recast[byte](m.Vectors[key].Values)})
			}
			return write(MemoryRecord, whole)
		}))
		for i := 0; err == nil && i < len(store.CarriedTables); i++ {
			table := store.CarriedTables[i]
			err = q.EachRow(ctx, workspace.ID, table, func(row []byte) error { return write(table.Record, json.RawMessage(row)) })
		}
		return err
	})
	if err != nil {
		return memories, err
	}
	return memories, cmp.Or(write(endRecord, end{records}), out.Flush())
}

// IsEmpty reports whether a file is an export without memories.
func IsEmpty(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// The memories come straight after the head.
	var first, second record[json.RawMessage]
	lines := json.NewDecoder(file)
	return lines.Decode(&first) == nil && first.Type == HeadRecord && lines.Decode(&second) == nil && second.Type != MemoryRecord
}
