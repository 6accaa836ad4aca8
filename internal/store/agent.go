package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/internal/parse"
	"gyrus/schemas"
)

const agentColumns = `id, workspace_id, name, instructions, tools, max_steps, max_seconds, created_at, updated_at`

var scanAgent = pgx.RowToStructByName[schemas.Agent]

// SaveAgent adds or replaces an agent, or fails with Conflict if its name is taken.
func (q Queries) SaveAgent(ctx context.Context, a schemas.Agent) error {
	_, err := q.Exec(ctx, `INSERT INTO agents (`+agentColumns+`, name_key) VALUES (`+placeholders(agentColumns)+`, $10)
		ON CONFLICT (id) DO UPDATE SET name = $3, instructions = $4, tools = $5, max_steps = $6, max_seconds = $7, updated_at = $9, name_key = $10`,
		a.ID, a.WorkspaceID, a.Name, a.Instructions, a.Tools, a.MaxSteps, a.MaxSeconds, a.CreatedAt, a.UpdatedAt, NameKey(a.Name))
	if isDuplicate(err) {
		return schemas.Errorf(schemas.Conflict, "an agent named %q already exists", a.Name)
	}
	return err
}

// Agent returns a workspace's agent by id or name, or NotFound.
func (q Queries) Agent(ctx context.Context, workspace schemas.ID, idOrName string) (schemas.Agent, error) {
	return one(ctx, q, "agent in this workspace", scanAgent, `SELECT `+agentColumns+` FROM agents WHERE workspace_id = $1 AND (id = $2 OR name_key = $3)`,
		workspace, parse.ID(idOrName), NameKey(idOrName))
}

// Agents returns a page of a workspace's agents, newest first.
func (q Queries) Agents(ctx context.Context, workspace, before schemas.ID, limit int) ([]schemas.Agent, error) {
	return collect(ctx, q, scanAgent, `SELECT `+agentColumns+` FROM agents WHERE workspace_id = $1 AND `+olderThan+` ORDER BY id DESC LIMIT $3`, workspace, before, limit)
}

// DeleteAgent removes an agent with its runs.
func (q Queries) DeleteAgent(ctx context.Context, id schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM agents WHERE id = $1`, id)
	return err
}

// Run is a run as it is stored.
type Run struct {
	schemas.Run
	// CallerID is the credential that started it, or UserID if that person did.
	CallerID, UserID schemas.ID
	JobID            int64
	// Spent is how long it has worked.
	Spent time.Duration
	// Erased is set once its text has gone with a forgotten memory.
	Erased bool
}

const runColumns = `id, workspace_id, agent_id, status, started_by, tools, input, output, reason, created_at, ended_at, caller_id, user_id, job_id, spent, erased`

var scanRun = pgx.RowToStructByName[Run]

// CreateRun adds a run, and removes its agent's ended runs beyond the newest kept.
func (q Queries) CreateRun(ctx context.Context, r Run, kept int) error {
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO agent_runs (`+runColumns+`) VALUES (`+placeholders(runColumns)+`)`,
		r.ID, r.WorkspaceID, r.AgentID, r.Status, r.StartedBy, r.Tools, r.Input, r.Output, r.Reason, r.CreatedAt, r.EndedAt, r.CallerID, r.UserID, r.JobID, r.Spent, r.Erased)
	batch.Queue(`DELETE FROM agent_runs WHERE status NOT IN ('queued', 'running')
		AND id IN (SELECT id FROM agent_runs WHERE agent_id = $1 ORDER BY id DESC OFFSET $2)`, r.AgentID, kept)
	return q.SendBatch(ctx, batch).Close()
}

// Run returns a run of any workspace, or NotFound.
func (q Queries) Run(ctx context.Context, id schemas.ID) (Run, error) {
	return one(ctx, q, "run", scanRun, `SELECT `+runColumns+` FROM agent_runs WHERE id = $1`, id)
}

// Runs returns a page of an agent's runs, newest first.
func (q Queries) Runs(ctx context.Context, agent, before schemas.ID, limit int) ([]Run, error) {
	return collect(ctx, q, scanRun, `SELECT `+runColumns+` FROM agent_runs WHERE agent_id = $1 AND `+olderThan+` ORDER BY id DESC LIMIT $3`, agent, before, limit)
}

// OpenRuns counts a workspace's runs that have yet to end.
func (q Queries) OpenRuns(ctx context.Context, workspace schemas.ID) (int, error) {
	return one(ctx, q, "count", pgx.RowTo[int], `SELECT count(*) FROM agent_runs WHERE workspace_id = $1 AND status IN ('queued', 'running')`, workspace)
}

// AdvanceRun gives a run a new status, with its output and reason, and reports whether it was still open.
func (q Queries) AdvanceRun(ctx context.Context, id schemas.ID, status schemas.RunStatus, output, reason string, now time.Time) (bool, error) {
	if status.Open() {
		now = time.Time{}
	}
	result, err := q.Exec(ctx, `UPDATE agent_runs SET status = $2, output = $3, reason = $4, ended_at = $5 WHERE id = $1 AND status IN ('queued', 'running')`,
		id, status, output, reason, now)
	return result.RowsAffected() > 0, err
}

// ChargeRun adds to a run's time and sources, and returns it, or NotFound.
func (q Queries) ChargeRun(ctx context.Context, id schemas.ID, spent time.Duration, sources []schemas.ID) (Run, error) {
	return one(ctx, q, "run", scanRun, `UPDATE agent_runs SET spent = spent + $2, sources = ARRAY(SELECT DISTINCT unnest(sources || $3::uuid[]))
		WHERE id = $1 RETURNING `+runColumns, id, spent, sources)
}

const stepColumns = `number, state, tool, arguments, text, call_id, original`

// Steps returns a run's steps after a number, in order.
func (q Queries) Steps(ctx context.Context, run schemas.ID, after int) ([]schemas.Step, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.Step], `SELECT `+stepColumns+` FROM agent_steps WHERE run_id = $1 AND number > $2::bigint ORDER BY number`, run, after)
}

// AddStep fails if the run already has a step of that number.
func (q Queries) AddStep(ctx context.Context, run schemas.ID, s schemas.Step) error {
	_, err := q.Exec(ctx, `INSERT INTO agent_steps (`+stepColumns+`, run_id) VALUES (`+placeholders(stepColumns)+`, $8)`,
		s.Number, s.State, s.Tool, s.Arguments, s.Text, s.CallID, s.Original, run)
	return err
}

// AdvanceStep stores a step's state and text, and reports whether it was in the state expected.
func (q Queries) AdvanceStep(ctx context.Context, run schemas.ID, s schemas.Step, expected schemas.StepState) (bool, error) {
	result, err := q.Exec(ctx, `UPDATE agent_steps SET state = $3, text = $4 WHERE run_id = $1 AND number = $2 AND state = $5`,
		run, s.Number, s.State, s.Text, expected)
	return result.RowsAffected() > 0, err
}

// ActiveCredential returns a credential that has not been revoked, or NotFound.
func (q Queries) ActiveCredential(ctx context.Context, id schemas.ID) (schemas.Credential, error) {
	return one(ctx, q, "credential", scanCredential, `SELECT `+credentialColumns+` FROM credentials WHERE id = $1 AND revoked_at = $2`, id, time.Time{})
}
