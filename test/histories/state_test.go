package histories_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// state is all that a workspace holds at one moment. Its lists are oldest first.
type state struct {
	memories  []*schemas.Memory
	edges     []schemas.Edge
	decisions []decision
}

type decision struct {
	ID     schemas.ID
	Action string
	// Stands is set if it changed something, and has not been reverted. A quarantine ends with its draft.
	Stands bool
	// Lasts is set if no revert undoes what it did: a forget, or a person's approval that ended in quarantine.
	Lasts bool
}

// read returns the workspace's state, once what is due has expired.
func (h *history) read() (s state) {
	ctx := h.t.Context()
	_, err := h.Authorize(ctx, h.Person, h.workspaceID(), schemas.Read)
	h.must(err)
	h.must(h.DB.EachMemory(ctx, h.Workspace.ID, func(m *schemas.Memory) error {
		s.memories = append(s.memories, m)
		return nil
	}))
	s.edges = query[schemas.Edge](h, `SELECT from_id AS "from", to_id AS "to", relation, open FROM relations WHERE workspace_id = $1 ORDER BY 1, 2, 3`)
	s.decisions = query[decision](h, `SELECT id, action, reverted_at = '0001-01-01Z' AND coalesce(effects::text, 'null') NOT IN ('null', '[]')
		AND (action <> 'quarantine' OR memory_id IN (SELECT id FROM memories)) AS stands,
		action = 'forget' OR action = 'quarantine' AND coalesce(effects::text, '') LIKE '%"authority"%' AS lasts
		FROM decisions WHERE workspace_id = $1 ORDER BY seq`)
	return s
}

func query[Row any](h *history, sql string) []Row {
	rows, _ := h.DB.Query(h.t.Context(), sql, h.Workspace.ID)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByName[Row])
	h.must(err)
	return all
}

func (s state) memory(id schemas.ID) *schemas.Memory {
	if at := slices.IndexFunc(s.memories, func(m *schemas.Memory) bool { return m.ID == id }); at >= 0 {
		return s.memories[at]
	}
	return nil
}

func (s state) decision(id schemas.ID) decision {
	if at := slices.IndexFunc(s.decisions, func(d decision) bool { return d.ID == id }); at >= 0 {
		return s.decisions[at]
	}
	return decision{}
}

// standing returns the decisions whose effects make up the state.
func (s state) standing() (ids []schemas.ID) {
	for _, d := range s.decisions {
		if d.Stands {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

// current returns the text of each claim that holds now.
func (s state) current() map[schemas.ClaimRef]string {
	claims := map[schemas.ClaimRef]string{}
	for _, m := range s.memories {
		for _, claim := range m.Claims {
			if m.Status == schemas.Active && !claim.Retired() {
				claims[schemas.ClaimRef{MemoryID: m.ID, ClaimID: claim.ID}] = claim.Text
			}
		}
	}
	return claims
}

// differenceFrom names something that a later state does not have as this one does, or is empty. A revert destroys
// nothing, so the later one may have more drafts, which wait for approval and have never been current.
func (s state) differenceFrom(later state, anyConfidence ...schemas.ID) string {
	for _, m := range later.memories {
		before := s.memory(m.ID)
		if before == nil && m.Waits() && m.EndedAt.IsZero() {
			continue
		}
		if before == nil {
			return fmt.Sprintf("%s was not there, and is %s", m.ID, m.Status)
		}
		compared := !slices.Contains(anyConfidence, m.ID)
		if was, is := observable(before, compared), observable(m, compared); was != is {
			return fmt.Sprintf("%s\nwas %s\n is %s", m.ID, was, is)
		}
	}
	for _, m := range s.memories {
		if later.memory(m.ID) == nil {
			return fmt.Sprintf("%s is gone", m.ID)
		}
	}
	if was, is := s.shownEdges(), later.shownEdges(); !slices.Equal(was, is) {
		return fmt.Sprintf("the relations were %v, and are %v", was, is)
	}
	return ""
}

// shownEdges leaves out the relations of drafts, which say what they wait for.
func (s state) shownEdges() []schemas.Edge {
	return slices.DeleteFunc(slices.Clone(s.edges), func(e schemas.Edge) bool { return s.memory(e.From).Waits() || s.memory(e.To).Waits() })
}

// observable returns every field of a memory, those added later too, but for the ones that a revert is not meant to bring back.
func observable(m *schemas.Memory, withConfidence bool) string {
	m = m.Clone()
	// Counters only go forward.
	m.Version, m.LastClaimID, m.UpdatedAt = 0, 0, time.Time{}
	// Use is no decision.
	m.BaseStrength, m.LastUsedAt, m.Uses, m.Feedback = 0, time.Time{}, 0, 0
	// A memory expires once, and vectors may come later.
	m.ExpiresAt, m.VectorModel = time.Time{}, ""
	if m.Waits() {
		m.Status = schemas.Pending
	}
	if !withConfidence {
		m.Confidence = 0
	}
	fields, _ := json.Marshal(m)
	return fmt.Sprintf("%s, disputed: %v", fields, m.Disputed)
}
