package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

var (
	insertMemory   = `INSERT INTO memories (` + savedColumns + `) VALUES (` + placeholders(savedColumns) + `)`
	insertDecision = `INSERT INTO decisions (` + decisionColumns + `) VALUES (` + placeholders(decisionColumns) + `)`
	updateDecision = `UPDATE decisions SET (` + decisionColumns + `) = (` + placeholders(decisionColumns) + `) WHERE id = $1`
)

// Writes gathers one workspace's changes, to send them in order in one round
// trip. The sender holds the workspace's lock.
type Writes struct {
	Workspace schemas.ID

	batch   pgx.Batch
	tallies map[tally]int
}

type tally struct {
	kind   schemas.Kind
	status schemas.Status
}

func (w *Writes) count(m *schemas.Memory, delta int) {
	if w.tallies == nil {
		w.tallies = map[tally]int{}
	}
	w.tallies[tally{m.Kind, m.Status}] += delta
}

// SaveMemory stores m in the place of before, which is nil for a new memory. before must be as it was read.
func (w *Writes) SaveMemory(before, m *schemas.Memory) {
	if w.count(m, 1); before == nil {
		w.batch.Queue(insertMemory, memoryValues(m, memoryColumnNames)...)
		return
	}
	w.count(before, -1)
	// Postgres keeps large values apart from their row, and writes again any that a statement sets.
	sameVector := func(a, b schemas.Vector) bool { return a.Scale == b.Scale && slices.Equal(a.Values, b.Values) }
	names := slices.DeleteFunc(slices.Clone(memoryColumnNames), func(name string) bool {
		return name == "body" && m.Body == before.Body || name == "vectors" && maps.EqualFunc(m.Vectors, before.Vectors, sameVector)
	})
	columns := strings.Join(names, ", ")
	w.batch.Queue(`UPDATE memories SET (`+columns+`) = (`+placeholders(columns)+`) WHERE id = $1`, memoryValues(m, names)...)
}

// ForgetMemory deletes a memory with its versions and relations, and leaves a tombstone.
func (w *Writes) ForgetMemory(m *schemas.Memory, stamp int64) {
	w.count(m, -1)
	w.batch.Queue(`DELETE FROM memories WHERE id = $1`, m.ID)
	w.batch.Queue(`INSERT INTO tombstones (workspace_id, stamp, id) VALUES ($1, $2, $3)`, w.Workspace, stamp, m.ID)
}

// SaveVectors stores a memory's vectors under a stamp.
func (w *Writes) SaveVectors(m *schemas.Memory, stamp int64) {
	w.batch.Queue(`UPDATE memories SET vectors = $3, vector_model = $4, stamp = $2 WHERE id = $1`,
		m.ID, stamp, encodeVectors(m.Vectors), vectorModelOf(m))
}

// MarkRepeated has the memories' decay count from now, at most once a day. It is not a use.
func (w *Writes) MarkRepeated(ids []schemas.ID, now time.Time) {
	w.batch.Queue(renew, ids, now, now.Add(-useInterval), 0)
}

// SaveEdge adds a relation, or sets whether it is open. It does nothing if either end is gone.
func (w *Writes) SaveEdge(e schemas.Edge) {
	w.batch.Queue(`
		INSERT INTO relations (workspace_id, from_id, to_id, relation, open)
		SELECT $1, $2, $3, $4, $5
		WHERE (SELECT workspace_id FROM memories WHERE id = $2) = $1 AND (SELECT workspace_id FROM memories WHERE id = $3) = $1
		ON CONFLICT (from_id, relation, to_id) DO UPDATE SET open = excluded.open`, w.Workspace, e.From, e.To, e.Relation, e.Open)
}

// DeleteEdge removes a relation.
func (w *Writes) DeleteEdge(e schemas.Edge) {
	w.batch.Queue(`DELETE FROM relations WHERE from_id = $1 AND relation = $2 AND to_id = $3`, e.From, e.Relation, e.To)
}

// AddDecision records a decision, after the memories that it names have been saved.
func (w *Writes) AddDecision(d *schemas.Decision) {
	w.batch.Queue(insertDecision, decisionValues(d)...)
	ids, changed := named(d)
	// The subqueries let one plan serve, as in byIDs.
	w.batch.Queue(`
		INSERT INTO decision_memories (memory_id, decision_id, changed)
		SELECT n.id, $1, n.changed FROM unnest((SELECT $2::uuid[]), (SELECT $3::boolean[])) n (id, changed)
		WHERE (SELECT true FROM memories WHERE id = n.id)`, d.ID, ids, changed)
}

// UpdateDecision stores a decision that was reverted or had text removed.
func (w *Writes) UpdateDecision(d *schemas.Decision) {
	w.batch.Queue(updateDecision, decisionValues(d)...)
}

// Send runs the writes.
func (q Queries) Send(ctx context.Context, w *Writes) error {
	for key, delta := range w.tallies {
		if delta != 0 {
			w.batch.Queue(`INSERT INTO tallies (workspace_id, kind, status, count) VALUES ($1, $2, $3, $4)
				ON CONFLICT (workspace_id, kind, status) DO UPDATE SET count = tallies.count + excluded.count`,
				w.Workspace, key.kind, key.status, delta)
		}
	}
	return q.SendBatch(ctx, &w.batch).Close()
}
