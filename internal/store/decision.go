package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

const decisionColumns = `id, workspace_id, memory_id, action, reason, actor, actor_id, by_person,
	draft, findings, effects, created_at, reverted_at, reverted_by`

var scanDecision = pgx.RowToAddrOfStructByName[schemas.Decision]

func decisionValues(d *schemas.Decision) []any {
	return []any{
		d.ID, d.WorkspaceID, d.MemoryID, d.Action, d.Reason, d.Actor, d.ActorID, d.ByPerson,
		d.Draft, d.Findings, d.Effects, d.CreatedAt, d.RevertedAt, d.RevertedBy,
	}
}

// Decision returns a workspace's decision, or NotFound.
func (q Queries) Decision(ctx context.Context, workspace, id schemas.ID) (*schemas.Decision, error) {
	return one(ctx, q, "decision", scanDecision,
		`SELECT seq, `+decisionColumns+` FROM decisions WHERE workspace_id = $1 AND id = $2`, workspace, id)
}

// LatestDecision returns the last decision that was about a memory or changed
// it and that still stands, or NotFound.
func (q Queries) LatestDecision(ctx context.Context, memory schemas.ID) (*schemas.Decision, error) {
	return one(ctx, q, "decision", scanDecision, `SELECT seq, `+decisionColumns+` FROM decisions
		WHERE id IN (SELECT decision_id FROM decision_memories WHERE memory_id = $1 AND changed)
		AND reverted_at = $2 AND action <> 'hold' ORDER BY seq DESC LIMIT 1`, memory, time.Time{})
}

// AgentWroteAfter reports whether an agent's latest write to a workspace came after a time.
func (q Queries) AgentWroteAfter(ctx context.Context, workspace schemas.ID, after time.Time) (bool, error) {
	return one(ctx, q, "answer", pgx.RowTo[bool], `SELECT EXISTS (SELECT FROM unnest('{create,merge,discard,edit}'::text[]) wanted
		WHERE $2 < (SELECT created_at FROM decisions WHERE workspace_id = $1 AND action = wanted AND party = 'agent' ORDER BY id DESC LIMIT 1))`, workspace, after)
}

// DecisionsNaming returns the decisions that name some memories in any way, newest first.
func (q Queries) DecisionsNaming(ctx context.Context, memories ...schemas.ID) ([]*schemas.Decision, error) {
	return collect(ctx, q, scanDecision, `SELECT seq, `+decisionColumns+` FROM decisions
		WHERE id = ANY(ARRAY(SELECT decision_id FROM decision_memories WHERE memory_id = ANY($1))) ORDER BY seq DESC`, memories)
}

// History is DecisionsNaming without the discards that changed nothing, of which there may be very many.
func (q Queries) History(ctx context.Context, memories ...schemas.ID) ([]*schemas.Decision, error) {
	return collect(ctx, q, scanDecision, `SELECT seq, `+decisionColumns+` FROM decisions
		WHERE id = ANY(ARRAY(SELECT decision_id FROM decision_memories WHERE memory_id = ANY($1)))
		AND (action <> 'discard' OR effects IS NOT NULL) ORDER BY seq DESC`, memories)
}

// HistoryOfForgotten returns a workspace's decisions after one that changed a memory which has since been forgotten.
func (q Queries) HistoryOfForgotten(ctx context.Context, after *schemas.Decision, memory schemas.ID) ([]*schemas.Decision, error) {
	return collect(ctx, q, scanDecision, `SELECT seq, `+decisionColumns+` FROM decisions
		WHERE workspace_id = $1 AND seq > $2 AND strpos(effects::text, $3) > 0 ORDER BY seq DESC`, after.WorkspaceID, after.Seq, memory.String())
}

// UpgradeImported gives the rows that an export of 0.1.0 brought into a workspace today's form. The caller holds its lock.
func (q Queries) UpgradeImported(ctx context.Context, workspace schemas.ID) error {
	_, err := q.Exec(ctx, `SELECT upgrade_from_schema_11($1)`, workspace)
	return err
}

// named returns the memories that a decision names, and whether it changed each.
func named(d *schemas.Decision) (ids []schemas.ID, changed []bool) {
	all := map[schemas.ID]bool{}
	for _, finding := range d.Findings {
		all[finding.Match.MemoryID] = false
	}
	for _, effect := range d.Effects {
		all[effect.Edge.From], all[effect.Edge.To] = false, false
	}
	for _, effect := range d.Effects {
		if effect.Op != schemas.OpRelate && effect.Op != schemas.OpUnrelate {
			all[effect.MemoryID] = true
		}
	}
	all[d.MemoryID] = true
	delete(all, schemas.ID{})
	for id, wasChanged := range all {
		ids, changed = append(ids, id), append(changed, wasChanged)
	}
	return ids, changed
}
