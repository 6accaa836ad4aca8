package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// hitColumns are what it takes to rank a memory and show it. Only claims' vectors are compared after the index has answered.
const hitColumns = `id, workspace_id, kind, status, authority, pinned, confidence, title, body, claims, tags, session_id, occurred_at, utc_offset,
	created_at, ended_at, gaps, base_strength, last_used_at, uses, feedback, failures, judged, vector_model,
	CASE WHEN kind IN ('semantic', 'procedural') THEN vectors END AS vectors, ` + disputed

// Hits is Memories with only what it takes to rank and show them.
func (q Queries) Hits(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `SELECT `+hitColumns+byIDs, workspace, ids)
}

// Places returns the places of the memories that a listing selects, newest first.
func (q Queries) Places(ctx context.Context, workspace schemas.ID, l schemas.Listing) ([]schemas.ListPlace, error) {
	// No offset is larger, so that a bound on days also bounds the index's scan.
	const offsetMax = 24 * time.Hour
	const wallClock = `occurred_at + utc_offset * interval '1 second'`
	where, args := ``, []any{workspace, l.Statuses, l.Kinds, l.Limit}
	and := func(condition string, values ...any) {
		numbers := make([]any, len(values))
		for i := range values {
			numbers[i] = len(args) + 1 + i
		}
		where, args = where+` AND `+fmt.Sprintf(condition, numbers...), append(args, values...)
	}
	if from := l.Instants.From; !from.IsZero() {
		and(`occurred_at >= $%d`, from)
	}
	if until := l.Instants.Until; !until.IsZero() {
		and(`occurred_at < $%d`, until)
	}
	if from := l.Days.From; !from.IsZero() {
		and(`occurred_at >= $%d AND `+wallClock+` >= $%d`, from.Add(-offsetMax), from)
	}
	if until := l.Days.Until; !until.IsZero() {
		and(`occurred_at < $%d AND `+wallClock+` < $%d`, until.Add(offsetMax), until)
	}
	if !l.HeldAt.IsZero() {
		and(`(status = 'active' OR ended_at > $%d)`, l.HeldAt)
	}
	if l.Before.ID != (schemas.ID{}) {
		and(`(occurred_at, id) < ($%d, $%d)`, l.Before.OccurredAt, l.Before.ID)
	}
	for _, tag := range l.Tags {
		and(`EXISTS (SELECT FROM unnest(tags) tag WHERE fold_case(tag) = fold_case($%d))`, tag)
	}
	places := `SELECT occurred_at, id FROM memories WHERE workspace_id = $1 AND status = wanted_status AND kind = wanted_kind` + where
	if !l.BegunBy.IsZero() {
		args = append(args, l.BegunBy)
		places = begunBy(places, len(args), `$4`)
	}
	return collect(ctx, q, pgx.RowToStructByName[schemas.ListPlace], `
		SELECT occurred_at, id FROM unnest($2::text[]) wanted_status, unnest($3::text[]) wanted_kind, LATERAL (
			`+places+` ORDER BY occurred_at DESC, id DESC LIMIT $4) m
		ORDER BY occurred_at DESC, id DESC LIMIT $4`, args...)
}

// begunBy limits a query for the newest memories to those that had begun to hold by the time in a numbered
// argument. Those that occurred later but have a backdated claim are found apart, so that an index serves each half.
func begunBy(query string, argument int, limit string) string {
	return fmt.Sprintf(`(%[1]s AND occurred_at <= $%[2]d ORDER BY occurred_at DESC, id DESC LIMIT %[3]s) UNION ALL
		(%[1]s AND id = ANY(ARRAY(SELECT id FROM memories WHERE workspace_id = $1 AND occurred_at > $%[2]d AND backdated_to <= $%[2]d)))`,
		query, argument, limit)
}
