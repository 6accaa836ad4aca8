package store

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// briefColumns have only the start of a body that has no claims, since a File's may run to megabytes.
var briefColumns = strings.Replace(columnsButVectors, "body,",
	`CASE WHEN kind IN ('reference', 'episodic') THEN substr(body, 1, 1000) ELSE body END AS body,`, 1) + ", " + disputed

// Briefs is Memories for a list: they have no vectors, and a body without claims is cut short.
func (q Queries) Briefs(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `SELECT `+briefColumns+byIDs, workspace, ids)
}

// Listing selects a page of memories, the latest to occur first.
type Listing struct {
	Statuses []schemas.Status
	Kinds    []schemas.Kind
	// Tag is matched in any letter case.
	Tag    string
	Pinned bool
	// Words must all be in the title or the body, in any letter case.
	Words []string
	// BegunBy, unless zero, leaves out what had not begun to hold by then.
	BegunBy time.Time
	// The page starts after the memory that occurred at Before and has BeforeID.
	Before   time.Time
	BeforeID schemas.ID
	Limit    int
}

// List returns a page of a workspace's memories, as Briefs does.
func (q Queries) List(ctx context.Context, workspace schemas.ID, l Listing) ([]*schemas.Memory, error) {
	source, args := `memories listed WHERE`, []any{workspace, l.Statuses, l.Kinds, l.Before, l.BeforeID, l.Limit}
	if l.Tag != "" {
		source, args = `memory_tags listed WHERE tag_key = tag_key($7) AND`, append(args, l.Tag)
	}
	if l.Pinned {
		source += ` pinned AND`
	}
	if len(l.Words) > 0 {
		args = append(args, anyCase(l.Words))
		source += fmt.Sprintf(` (SELECT title || ' ' || body FROM memories whole WHERE whole.id = listed.id) ~ ALL($%d) AND`, len(args))
	}
	places := `SELECT id, occurred_at FROM ` + source + ` workspace_id = $1 AND status = s AND kind = k AND (occurred_at, id) < ($4, $5)`
	if !l.BegunBy.IsZero() {
		args = append(args, l.BegunBy)
		places = begunBy(places, len(args), `$6`)
	}
	return collect(ctx, q, scanMemory, `
		SELECT `+briefColumns+` FROM memories WHERE id = ANY(ARRAY(
			SELECT m.id FROM unnest($2::text[]) s, unnest($3::text[]) k, LATERAL (
				`+places+` ORDER BY occurred_at DESC, id DESC LIMIT $6) m
			ORDER BY m.occurred_at DESC, m.id DESC LIMIT $6))
		ORDER BY occurred_at DESC, id DESC`, args...)
}

// anyCase returns, for each word, a pattern that finds it in any letter case, whatever the database's locale.
// On long texts that is cheaper than fold_case.
func anyCase(words []string) []string {
	patterns := make([]string, len(words))
	for i, word := range words {
		for _, r := range word {
			if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper {
				patterns[i] += "[" + string(lower) + string(upper) + "]"
			} else {
				patterns[i] += regexp.QuoteMeta(string(r))
			}
		}
	}
	return patterns
}

// Question is what the Review Inbox asks about: a waiting draft, or with Other, an open conflict.
type Question struct{ Memory, Other schemas.ID }

// conflicts selects the open conflicts of workspace $1 whose sides are both still active.
const conflicts = `
	SELECT from_id AS memory, to_id AS other FROM relations WHERE workspace_id = $1 AND open
	AND (SELECT status FROM memories WHERE id = from_id) = 'active' AND (SELECT status FROM memories WHERE id = to_id) = 'active'`

// Questions returns those of some types that sort before one, newest first.
func (q Queries) Questions(ctx context.Context, workspace schemas.ID, types []schemas.ItemType, before Question, limit int) ([]Question, error) {
	return collect(ctx, q, pgx.RowToStructByName[Question], `
		SELECT m.id AS memory, $6::uuid AS other FROM unnest($2::text[]) s, LATERAL (
			SELECT id FROM memories WHERE workspace_id = $1 AND status = s AND status IN ('pending', 'quarantined') AND id < $3
			ORDER BY id DESC LIMIT $5) m
		UNION ALL (`+conflicts+` AND 'conflict' = ANY($2) AND (from_id, to_id) < ($3, $4) ORDER BY from_id DESC, to_id DESC LIMIT $5)
		ORDER BY 1 DESC, 2 DESC LIMIT $5`, workspace, types, before.Memory, before.Other, limit, schemas.ID{})
}

// ConflictsOf returns the open conflicts that a memory is a side of.
func (q Queries) ConflictsOf(ctx context.Context, workspace, memory schemas.ID, limit int) ([]Question, error) {
	return collect(ctx, q, pgx.RowToStructByName[Question],
		conflicts+` AND (from_id = $2 OR to_id = $2) ORDER BY from_id DESC, to_id DESC LIMIT $3`, workspace, memory, limit)
}

// CountConflicts counts a workspace's open conflicts, up to a limit.
func (q Queries) CountConflicts(ctx context.Context, workspace schemas.ID, limit int) (int, error) {
	return one(ctx, q, "count", pgx.RowTo[int], `SELECT count(*) FROM (`+conflicts+` ORDER BY from_id DESC LIMIT $2) c`, workspace, limit)
}

// Rulings returns the gate's latest decisions that changed each of some memories, newest first.
func (q Queries) Rulings(ctx context.Context, memories []schemas.ID, each int) ([]*schemas.Decision, error) {
	return collect(ctx, q, scanDecision, `
		SELECT seq, `+decisionColumns+` FROM decisions WHERE id = ANY(ARRAY(
			SELECT decision_id FROM unnest($1::uuid[]) m, LATERAL (
				SELECT decision_id FROM decision_memories WHERE memory_id = m AND changed
				AND (SELECT action IN ('create', 'merge', 'quarantine') OR action <> 'discard' AND findings IS NOT NULL FROM decisions WHERE id = decision_id)
				ORDER BY decision_id DESC LIMIT $2) d))
		ORDER BY id DESC`, memories, each)
}

// Actions returns those that occur among a workspace's decisions, hopping from one to the next in the index.
func (q Queries) Actions(ctx context.Context, workspace schemas.ID) ([]string, error) {
	return collect(ctx, q, pgx.RowTo[string], `
		WITH RECURSIVE found (name) AS (
			SELECT '' UNION ALL
			SELECT (SELECT action FROM decisions WHERE workspace_id = $1 AND action > name ORDER BY action LIMIT 1) FROM found WHERE name IS NOT NULL)
		SELECT name FROM found WHERE name <> ''`, workspace)
}

// DecisionListing selects a page of decisions, newest first.
type DecisionListing struct {
	Actions, Parties []string
	// Losses, unless empty, are the kinds of loss of which they must have caused one.
	Losses []schemas.LossKind
	// Words must all be in their texts, in any letter case.
	Words []string
	// Memory, unless zero, is one that they must name.
	Memory, Before schemas.ID
	Limit          int
}

// decisionText is all that a decision says, with the titles of the memories that it changed, and the claims that it retired.
var decisionText = `concat_ws(' ', reason, actor, draft->>'title', draft->>'body',
	(SELECT string_agg(concat_ws(' ', f->>'claim', f->>'match_text'), ' ') FROM ` + elementsOf("findings") + ` f),
	(SELECT title FROM memories WHERE id = decisions.memory_id),
	(SELECT string_agg(concat_ws(' ', m.title, (SELECT c->>'text' FROM ` + elementsOf("m.claims") + ` c WHERE c->>'id' = e->'claims'->>0 LIMIT 1)), ' ')
		FROM ` + elementsOf("effects") + ` e JOIN memories m ON m.id = (e->>'memory_id')::uuid WHERE e->>'op' IN ('retire', 'status')))`

// elementsOf selects the elements of a column that holds a JSON array, or JSON's null.
func elementsOf(column string) string {
	return `json_array_elements(CASE json_typeof(` + column + `) WHEN 'array' THEN ` + column + ` END)`
}

// Decisions returns a page of a workspace's decisions.
func (q Queries) Decisions(ctx context.Context, workspace schemas.ID, l DecisionListing) ([]*schemas.Decision, error) {
	args := []any{workspace, l.Actions, l.Parties, l.Before, l.Limit}
	parameter := func(value any) string {
		args = append(args, value)
		return fmt.Sprint("$", len(args))
	}
	fits := `workspace_id = $1`
	if len(l.Words) > 0 {
		fits += ` AND ` + decisionText + ` ~ ALL(` + parameter(anyCase(l.Words)) + `)`
	}
	// Each way of paging walks an index of its own.
	const chosen = ` AND action = ANY($2) AND party = ANY($3)`
	var page string
	switch {
	case l.Memory != schemas.ID{}:
		if len(l.Losses) > 0 {
			fits += ` AND loss = ANY(` + parameter(l.Losses) + `::text[])`
		}
		page = `SELECT decision_id FROM decision_memories WHERE memory_id = ` + parameter(l.Memory) + ` AND decision_id < $4
			AND (SELECT ` + fits + chosen + ` FROM decisions WHERE id = decision_id) ORDER BY decision_id DESC LIMIT $5`
	case len(l.Losses) > 0:
		page = `SELECT d.id FROM unnest(` + parameter(l.Losses) + `::text[]) kind, LATERAL (
			SELECT id FROM decisions WHERE ` + fits + chosen + ` AND loss = kind AND id < $4 ORDER BY id DESC LIMIT $5) d ORDER BY d.id DESC LIMIT $5`
	default:
		page = `SELECT d.id FROM unnest($2::text[]) a, unnest($3::text[]) p, LATERAL (
			SELECT id FROM decisions WHERE ` + fits + ` AND action = a AND party = p AND id < $4 ORDER BY id DESC LIMIT $5) d ORDER BY d.id DESC LIMIT $5`
	}
	return collect(ctx, q, scanDecision, `SELECT seq, `+decisionColumns+` FROM decisions WHERE id = ANY(ARRAY(`+page+`)) ORDER BY id DESC`, args...)
}
