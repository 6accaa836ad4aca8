package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Edges returns the relations that have one of the memories at either end, at
// most limit of them, open ones first. An empty relation means any.
func (q Queries) Edges(ctx context.Context, workspace schemas.ID, ids []schemas.ID, relation schemas.Relation, limit int) ([]schemas.Edge, error) {
	const wanted = ` AND (workspace_id = $1) IS TRUE AND $3 IN ('', relation)`
	return collect(ctx, q, pgx.RowToStructByName[schemas.Edge], `
		SELECT from_id AS "from", to_id AS "to", relation, open FROM relations WHERE from_id = ANY($2)`+wanted+`
		UNION
		SELECT from_id, to_id, relation, open FROM relations WHERE to_id = ANY($2)`+wanted+`
		ORDER BY open DESC, relation, "from", "to" LIMIT $4`, workspace, ids, relation, limit)
}
