package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Extraction is what background work added to a memory.
type Extraction struct {
	MemoryID schemas.ID
	// TextKey stands for the text that was read.
	TextKey  int64
	Entities []string
	Domain   string
	// Recurs is set while the memory awaits consolidation.
	Recurs bool
}

// Extractions returns the records of those memories that have one.
func (q Queries) Extractions(ctx context.Context, ids []schemas.ID) (map[schemas.ID]Extraction, error) {
	found, err := collect(ctx, q, pgx.RowToStructByName[Extraction],
		`SELECT memory_id, text_key, entities, domain, recurs FROM extractions WHERE memory_id = ANY($1)`, ids)
	byID := make(map[schemas.ID]Extraction, len(found))
	for _, x := range found {
		byID[x.MemoryID] = x
	}
	return byID, err
}

// SaveExtraction stores a memory's record with its commitments. Those that it already had stay open or closed.
func (w *Writes) SaveExtraction(x Extraction, commitments []Commitment) {
	texts := []string{}
	for _, c := range commitments {
		texts = append(texts, c.Text)
		w.batch.Queue(`INSERT INTO commitments (memory_id, text, workspace_id, speaker, made_at, due) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT DO NOTHING`, x.MemoryID, c.Text, w.Workspace, c.Speaker, c.MadeAt, c.Due)
	}
	w.batch.Queue(`
		WITH dropped AS (DELETE FROM commitments WHERE memory_id = $1 AND text <> ALL($7))
		INSERT INTO extractions (memory_id, workspace_id, text_key, entities, domain, recurs) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (memory_id) DO UPDATE SET (text_key, entities, domain, recurs) = ($3, $4, $5, $6)`,
		x.MemoryID, w.Workspace, x.TextKey, x.Entities, x.Domain, x.Recurs, texts)
}

// Commitment is a sentence of a memory that says that someone is to do something.
type Commitment struct {
	MemoryID      schemas.ID
	Text, Speaker string
	// Due is the zero time if there is no date.
	MadeAt, Due time.Time
}

// OpenCommitments returns the newest commitments, in active memories, that were open just before a time.
func (q Queries) OpenCommitments(ctx context.Context, workspace schemas.ID, at time.Time, limit int) ([]Commitment, error) {
	return collect(ctx, q, pgx.RowToStructByName[Commitment], `
		SELECT memory_id, text, speaker, made_at, due FROM commitments
		WHERE workspace_id = $1 AND made_at < $2 AND (closed_at IS NULL OR closed_at >= $2)
			AND (SELECT status FROM memories WHERE id = memory_id) = 'active'
		ORDER BY made_at DESC, text LIMIT $3`, workspace, at, limit)
}

// CloseCommitment notes when a commitment was met or given up.
func (w *Writes) CloseCommitment(c Commitment, at time.Time) {
	w.batch.Queue(`UPDATE commitments SET closed_at = least(closed_at, $3) WHERE memory_id = $1 AND text = $2`, c.MemoryID, c.Text, at)
}

// Linked returns those of some pairs of memories that have any relation, either way, other than their order.
func (q Queries) Linked(ctx context.Context, from, to []schemas.ID) ([]schemas.Edge, error) {
	return collect(ctx, q, pgx.RowToStructByNameLax[schemas.Edge], `
		SELECT a AS "from", b AS "to" FROM unnest($1::uuid[], $2::uuid[]) pair (a, b)
		WHERE (SELECT true FROM relations WHERE from_id = a AND to_id = b AND relation <> 'precedes' LIMIT 1)
			OR (SELECT true FROM relations WHERE from_id = b AND to_id = a AND relation <> 'precedes' LIMIT 1)`, from, to)
}

// NextRecurring returns the newest Moment that awaits consolidation, or NotFound.
func (q Queries) NextRecurring(ctx context.Context, workspace schemas.ID) (schemas.ID, error) {
	return one(ctx, q, "memory", pgx.RowTo[schemas.ID],
		`SELECT memory_id FROM extractions WHERE workspace_id = $1 AND recurs ORDER BY memory_id DESC LIMIT 1`, workspace)
}

// ClearRecurring notes that Moments no longer await consolidation.
func (q Queries) ClearRecurring(ctx context.Context, ids ...schemas.ID) error {
	_, err := q.Exec(ctx, `UPDATE extractions SET recurs = false WHERE memory_id = ANY($1) AND recurs`, ids)
	return err
}

// Consolidate notes that Moments are accounted for: by a proposal that may quote them, or with the zero id by none.
func (q Queries) Consolidate(ctx context.Context, workspace, proposal schemas.ID, moments []schemas.ID) error {
	_, err := q.Exec(ctx, `INSERT INTO consolidations SELECT $1, unnest($3::uuid[]), $2 ON CONFLICT DO NOTHING`, workspace, proposal, moments)
	if err != nil {
		return err
	}
	return q.ClearRecurring(ctx, moments...)
}

// Proposals returns, for those of the Moments that are accounted for, the distinct ids that Consolidate was given.
func (q Queries) Proposals(ctx context.Context, workspace schemas.ID, moments []schemas.ID) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID],
		`SELECT DISTINCT proposal_id FROM consolidations WHERE workspace_id = $1 AND memory_id = ANY($2)`, workspace, moments)
}

// ofProposals selects the rows of a workspace that name a proposal.
const ofProposals = ` FROM consolidations WHERE workspace_id = $1 AND proposal_id <> '00000000-0000-0000-0000-000000000000' `

// EachProposed passes visit the Moments that led to a workspace's latest proposals.
func (q Queries) EachProposed(ctx context.Context, workspace schemas.ID, limit int, visit func(*schemas.Memory)) error {
	return q.each(ctx, visit, `id = ANY(ARRAY(SELECT memory_id`+ofProposals+`ORDER BY proposal_id DESC LIMIT $2))`, workspace, limit)
}

// CountProposals counts the proposals that are pending or were made after a time.
func (q Queries) CountProposals(ctx context.Context, workspace schemas.ID, since time.Time) (int, error) {
	return one(ctx, q, "count", pgx.RowTo[int], `
		SELECT count(*) FROM memories WHERE id = ANY(ARRAY(SELECT proposal_id`+ofProposals+`))
		AND (status = 'pending' OR created_at > $2) IS TRUE`, workspace, since)
}
