package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"gyrus/schemas"
)

// Briefing is a stored briefing. An item is deleted with any memory that it cites.
type Briefing struct {
	ID schemas.ID
	// AsOf orders a workspace's briefings. No two have the same.
	AsOf time.Time
	schemas.Period
	Memories, MemoriesBefore int
	CreatedAt                time.Time
	Items                    []BriefingItem
}

// BriefingItem is an item with the name of its part.
type BriefingItem struct {
	Part string `json:"part"`
	schemas.BriefingItem
}

// SaveBriefing stores a briefing in the place of any with the same AsOf or period. It
// fails with Conflict if a memory that it cites has been forgotten.
func (q Queries) SaveBriefing(ctx context.Context, workspace schemas.ID, b Briefing) error {
	var batch pgx.Batch
	// Of two that are saved at once, the second replaces the first.
	batch.Queue(`SELECT FROM upkeep WHERE workspace_id = $1 FOR UPDATE`, workspace)
	batch.Queue(`DELETE FROM briefings WHERE workspace_id = $1 AND (as_of = $2 OR period_from = $3)`, workspace, b.AsOf, b.From)
	batch.Queue(`INSERT INTO briefings VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		b.ID, workspace, b.AsOf, b.From, b.Until, b.Memories, b.MemoriesBefore, b.CreatedAt)
	for i, item := range b.Items {
		batch.Queue(`INSERT INTO briefing_items VALUES ($1, $2, $3, $4, $5, $6)`, b.ID, i, item.Part, item.Title, item.Text, item.MemoryIDs)
		batch.Queue(`INSERT INTO briefing_citations SELECT $1, $2, unnest($3::uuid[]) ON CONFLICT DO NOTHING`, b.ID, i, item.MemoryIDs)
	}
	err := q.SendBatch(ctx, &batch).Close()
	const foreignKeyViolation = "23503"
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == foreignKeyViolation {
		return schemas.Errorf(schemas.Conflict, "a memory was forgotten while the briefing was being written; ask for it again")
	}
	return err
}

const selectBriefings = `
	SELECT id, as_of, period_from AS "from", period_until AS until, memories, memories_before, created_at,
		(SELECT json_agg(i ORDER BY position) FROM briefing_items i WHERE briefing_id = id) AS items
	FROM briefings WHERE workspace_id = $1 `

// Briefings returns a workspace's latest briefings whose AsOf is before a time, or with the zero time, of all.
func (q Queries) Briefings(ctx context.Context, workspace schemas.ID, before time.Time, limit int) ([]Briefing, error) {
	return collect(ctx, q, pgx.RowToStructByName[Briefing],
		selectBriefings+`AND (as_of < $2 OR $3) ORDER BY as_of DESC LIMIT $4`, workspace, before, before.IsZero(), limit)
}

// Briefing returns one briefing of a workspace, or NotFound.
func (q Queries) Briefing(ctx context.Context, workspace, id schemas.ID) (Briefing, error) {
	return one(ctx, q, "briefing", pgx.RowToStructByName[Briefing], selectBriefings+`AND id = $2`, workspace, id)
}

// Activity is how many active memories occurred in a period and in as long a time before it.
type Activity struct {
	During, Before int
	// Latest is the last time before the period's end at which one occurred, or zero.
	Latest time.Time
	// Untold is set if that time is later than every briefing's period.
	Untold bool
}

// Activity counts a workspace's active memories around a period.
func (q Queries) Activity(ctx context.Context, workspace schemas.ID, p schemas.Period) (Activity, error) {
	const active = ` FROM memories WHERE workspace_id = $1 AND status = 'active' AND `
	return one(ctx, q, "count", pgx.RowToStructByName[Activity], `
		SELECT (SELECT count(*)`+active+`occurred_at >= $2 AND occurred_at < $3) AS during,
			(SELECT count(*)`+active+`occurred_at >= $4 AND occurred_at < $2) AS before, coalesce(latest, '0001-01-01Z') AS latest,
			latest IS NOT NULL AND NOT EXISTS (SELECT FROM briefings WHERE workspace_id = $1 AND period_until > latest) AS untold
		FROM (SELECT max(occurred_at) AS latest`+active+`occurred_at < $3) l`,
		workspace, p.From, p.Until, p.From.Add(-p.Until.Sub(p.From)))
}

// EachOccurred passes visit the latest active memories that occurred in a period.
func (q Queries) EachOccurred(ctx context.Context, workspace schemas.ID, p schemas.Period, limit int, visit func(*schemas.Memory)) error {
	return q.each(ctx, visit, `workspace_id = $1 AND status = 'active' AND occurred_at >= $2 AND occurred_at < $3
		ORDER BY occurred_at DESC LIMIT $4`, workspace, p.From, p.Until, limit)
}

// EachValued passes visit the active memories, of those that occurred before a time, that are likeliest
// to be of lasting worth: at most limit each of the pinned, the well rated, the oldest Facts and the oldest Routines.
func (q Queries) EachValued(ctx context.Context, workspace schemas.ID, before time.Time, limit int, visit func(*schemas.Memory)) error {
	const active = `(SELECT id FROM memories WHERE workspace_id = $1 AND status = 'active' AND `
	return q.each(ctx, visit, `(occurred_at < $2) IS TRUE AND id = ANY(ARRAY(`+
		active+`pinned ORDER BY seq LIMIT $3) UNION ALL `+
		active+`feedback > 0 ORDER BY last_used_at LIMIT $3) UNION ALL `+
		active+`kind = 'semantic' ORDER BY seq LIMIT $3) UNION ALL `+
		active+`kind = 'procedural' ORDER BY seq LIMIT $3)))`, workspace, before, limit)
}

// EachRevised passes visit the latest memories that have a superseded claim and were changed after a time.
func (q Queries) EachRevised(ctx context.Context, workspace schemas.ID, since time.Time, limit int, visit func(*schemas.Memory)) error {
	return q.each(ctx, visit, `workspace_id = $1 AND status IN ('active', 'superseded') AND updated_at >= $2
		AND strpos(claims::text, '"until":') > 0 ORDER BY updated_at DESC LIMIT $3`, workspace, since, limit)
}

// EachActive passes visit those of the ids that are active memories of a workspace.
func (q Queries) EachActive(ctx context.Context, workspace schemas.ID, ids []schemas.ID, visit func(*schemas.Memory)) error {
	return q.each(ctx, visit, `id = ANY($2) AND (workspace_id = $1 AND status = 'active') IS TRUE`, workspace, ids)
}

// each reads the memories that the rest of a statement selects, holding one at a time.
func (q Queries) each(ctx context.Context, visit func(*schemas.Memory), rest string, args ...any) error {
	_, err := collect(ctx, q, func(row pgx.CollectableRow) (none struct{}, err error) {
		m, err := scanMemory(row)
		if err == nil {
			visit(m)
		}
		return none, err
	}, `SELECT `+memoryColumns+` FROM memories WHERE id = ANY(ARRAY(SELECT id FROM memories WHERE `+rest+`))`, args...)
	return err
}
