package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

const (
	columnsButVectors = `id, workspace_id, kind, status, archived_from, authority, pinned, confidence,
	title, body, excerpt, claims, last_claim_id, version, former_words, tags, entities, domain, source_refs, dates,
	source, author_id, session_id, thread, position, occurred_at, utc_offset, created_at, updated_at, ended_at, gaps, expires_at,
	base_strength, last_used_at, uses, feedback, failures, fingerprint, judged, awaits_judge, vector_model, stamp`
	memoryColumns = columnsButVectors + `, vectors`
	// savedColumns also have the one that is derived on saving, and read only by queries.
	savedColumns = memoryColumns + `, backdated_to`

	// disputed is the derived column of that name, for a statement that selects from memories.
	disputed = `(SELECT count(*) > 0 FROM relations WHERE to_id = memories.id AND relation = 'contradicts' AND open
		AND (SELECT status FROM memories newer WHERE newer.id = from_id) = 'active') AS disputed`
)

var memoryColumnNames = strings.Fields(strings.ReplaceAll(savedColumns, ",", " "))

// memoryRow is a memory with the columns that have another form in Postgres.
type memoryRow struct {
	*schemas.Memory
	utcOffset   int
	vectorModel string
	vectors     []byte
	backdatedTo *time.Time
}

// fields maps each column to its field. Named types are given as their underlying ones, which pgx handles without reflection.
var fields = map[string]func(*memoryRow) any{
	"id":            func(r *memoryRow) any { return (*[16]byte)(&r.ID) },
	"workspace_id":  func(r *memoryRow) any { return (*[16]byte)(&r.WorkspaceID) },
	"kind":          func(r *memoryRow) any { return (*string)(&r.Kind) },
	"status":        func(r *memoryRow) any { return (*string)(&r.Status) },
	"archived_from": func(r *memoryRow) any { return (*string)(&r.ArchivedFrom) },
	"authority":     func(r *memoryRow) any { return (*string)(&r.Authority) },
	"pinned":        func(r *memoryRow) any { return &r.Pinned },
	"confidence":    func(r *memoryRow) any { return &r.Confidence },
	"disputed":      func(r *memoryRow) any { return &r.Disputed },
	"title":         func(r *memoryRow) any { return &r.Title },
	"body":          func(r *memoryRow) any { return &r.Body },
	"excerpt":       func(r *memoryRow) any { return &r.Excerpt },
	"claims":        func(r *memoryRow) any { return &r.Claims },
	"last_claim_id": func(r *memoryRow) any { return &r.LastClaimID },
	"version":       func(r *memoryRow) any { return &r.Version },
	"former_words":  func(r *memoryRow) any { return &r.FormerWords },
	"tags":          func(r *memoryRow) any { return &r.Tags },
	"entities":      func(r *memoryRow) any { return &r.Entities },
	"domain":        func(r *memoryRow) any { return &r.Domain },
	"source_refs":   func(r *memoryRow) any { return &r.SourceRefs },
	"dates":         func(r *memoryRow) any { return &r.Dates },
	"source":        func(r *memoryRow) any { return &r.Source },
	"author_id":     func(r *memoryRow) any { return (*[16]byte)(&r.AuthorID) },
	"session_id":    func(r *memoryRow) any { return &r.SessionID },
	"thread":        func(r *memoryRow) any { return (*[16]byte)(&r.Thread) },
	"position":      func(r *memoryRow) any { return &r.Position },
	"occurred_at":   func(r *memoryRow) any { return &r.OccurredAt },
	"utc_offset":    func(r *memoryRow) any { return &r.utcOffset },
	"created_at":    func(r *memoryRow) any { return &r.CreatedAt },
	"updated_at":    func(r *memoryRow) any { return &r.UpdatedAt },
	"ended_at":      func(r *memoryRow) any { return &r.EndedAt },
	"gaps":          func(r *memoryRow) any { return &r.Gaps },
	"expires_at":    func(r *memoryRow) any { return &r.ExpiresAt },
	"base_strength": func(r *memoryRow) any { return &r.BaseStrength },
	"last_used_at":  func(r *memoryRow) any { return &r.LastUsedAt },
	"uses":          func(r *memoryRow) any { return &r.Uses },
	"feedback":      func(r *memoryRow) any { return &r.Feedback },
	"failures":      func(r *memoryRow) any { return &r.Failures },
	"fingerprint":   func(r *memoryRow) any { return &r.Fingerprint },
	"judged":        func(r *memoryRow) any { return &r.Judged },
	"awaits_judge":  func(r *memoryRow) any { return &r.AwaitsJudge },
	"backdated_to":  func(r *memoryRow) any { return r.backdatedTo },
	"vector_model":  func(r *memoryRow) any { return &r.vectorModel },
	"stamp":         func(r *memoryRow) any { return &r.Stamp },
	"vectors":       func(r *memoryRow) any { return &r.vectors },
}

// scanMemory reads whichever of a memory's columns a row has, by their names.
func scanMemory(row pgx.CollectableRow) (*schemas.Memory, error) {
	r := &memoryRow{Memory: &schemas.Memory{}}
	columns := row.FieldDescriptions()
	targets := make([]any, len(columns))
	for i, column := range columns {
		targets[i] = fields[column.Name](r)
	}
	if err := row.Scan(targets...); err != nil {
		return nil, fmt.Errorf("reading a memory: %w", err)
	}
	r.OccurredAt, r.Vectors = dates.AtOffset(r.OccurredAt, r.utcOffset), decodeVectors(r.vectors)
	r.VectorModel, r.LacksVectors = strings.CutPrefix(r.vectorModel, partlyEmbedded)
	return r.Memory, nil
}

// partlyEmbedded starts the vector_model of a memory that lacks some of its vectors. It is
// then not the present model's name, so the memory is in the backlog like one that has none.
const partlyEmbedded = "part of "

func vectorModelOf(m *schemas.Memory) string {
	if m.LacksVectors {
		return partlyEmbedded + m.VectorModel
	}
	return m.VectorModel
}

// backdatedTo returns when the earliest of a memory's claims began to hold, or nil unless that is before the memory occurred.
func backdatedTo(m *schemas.Memory) (earliest *time.Time) {
	for _, claim := range m.Claims {
		for _, period := range append(slices.Clip(claim.Earlier), schemas.Period{From: claim.From}) {
			if period.From.Before(m.OccurredAt) && (earliest == nil || period.From.Before(*earliest)) {
				earliest = new(period.From)
			}
		}
	}
	return earliest
}

// memoryValues returns the values of some of savedColumns.
func memoryValues(m *schemas.Memory, names []string) []any {
	r := &memoryRow{Memory: m, vectorModel: vectorModelOf(m), vectors: encodeVectors(m.Vectors), backdatedTo: backdatedTo(m)}
	_, r.utcOffset = m.OccurredAt.Zone()
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = fields[name](r)
	}
	return values
}
