package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// ofSession selects the memories of session $2 in workspace $1, by the index memories_of_session.
const ofSession = ` workspace_id = $1 AND session_id = $2 AND session_id <> '' `

// SessionEnd says how a session goes on.
type SessionEnd struct {
	ID        string
	Forgotten bool
	// Last is its latest Moment, or zero. Thread and Position are that one's.
	Last, Thread schemas.ID
	Position     int
}

// SessionEnds returns those of some sessions that exist.
func (q Queries) SessionEnds(ctx context.Context, workspace schemas.ID, ids []string) ([]SessionEnd, error) {
	return collect(ctx, q, pgx.RowToStructByName[SessionEnd], `
		SELECT s.id, s.forgotten, coalesce(m.id, $3) AS last, coalesce(m.thread, $3) AS thread, coalesce(m.position, 0) AS position
		FROM transcripts s LEFT JOIN LATERAL (
			SELECT id, thread, position FROM memories WHERE workspace_id = $1 AND session_id = s.id AND session_id <> '' AND kind = 'episodic'
			ORDER BY id DESC LIMIT 1) m ON true
		WHERE s.workspace_id = $1 AND s.id = ANY($2)`, workspace, ids, schemas.ID{})
}

// AddEntryKeys notes some keys, and returns those that are new.
func (q Queries) AddEntryKeys(ctx context.Context, workspace schemas.ID, keys []int64) ([]int64, error) {
	return collect(ctx, q, pgx.RowTo[int64],
		`INSERT INTO transcript_entries (workspace_id, key) SELECT $1, unnest($2::bigint[]) ON CONFLICT DO NOTHING RETURNING key`, workspace, keys)
}

// ExtendSession makes a session cover a period, adding it if it is new. undrawnAt is nil unless the LLM is to draw Facts from it.
func (w *Writes) ExtendSession(id string, period schemas.Period, undrawnAt *time.Time) {
	w.batch.Queue(`
		INSERT INTO transcripts AS s (workspace_id, id, started_at, ended_at, undrawn_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (workspace_id, id) DO UPDATE SET started_at = least(s.started_at, $3), ended_at = greatest(s.ended_at, $4),
			undrawn_at = coalesce($5, s.undrawn_at)`, w.Workspace, id, period.From, period.Until, undrawnAt)
}

// MarkAsked notes that a session's agent is asked to reflect, and reports false if the session was forgotten.
func (q Queries) MarkAsked(ctx context.Context, workspace schemas.ID, id string, now time.Time) (bool, error) {
	return one(ctx, q, "session", pgx.RowTo[bool], `
		INSERT INTO transcripts (workspace_id, id, started_at, ended_at, asked_at) VALUES ($1, $2, $3, '0001-01-01Z', $3)
		ON CONFLICT (workspace_id, id) DO UPDATE SET asked_at = $3 RETURNING NOT forgotten`, workspace, id, now)
}

// SessionsAsked returns the few sessions whose agents were last asked to reflect, after a time.
func (q Queries) SessionsAsked(ctx context.Context, workspace schemas.ID, after time.Time) ([]string, error) {
	return collect(ctx, q, pgx.RowTo[string],
		`SELECT id FROM transcripts WHERE workspace_id = $1 AND asked_at > $2 AND NOT forgotten ORDER BY asked_at DESC LIMIT 3`, workspace, after)
}

// LatestMessages returns the last active messages of a session, the latest first and without their vectors.
func (q Queries) LatestMessages(ctx context.Context, workspace schemas.ID, session string, limit int) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `SELECT `+columnsButVectors+` FROM memories WHERE`+ofSession+
		`AND kind = 'episodic' AND status = 'active' AND $3 = ANY(tags) ORDER BY id DESC LIMIT $4`, workspace, session, schemas.TranscriptTag, limit)
}

// MessagesAfter returns the messages of a session that follow one, in order and without their vectors.
func (q Queries) MessagesAfter(ctx context.Context, workspace schemas.ID, session string, after schemas.ID, limit int) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `SELECT `+columnsButVectors+` FROM memories WHERE`+ofSession+
		`AND kind = 'episodic' AND $3 = ANY(tags) AND id > $4 ORDER BY id LIMIT $5`, workspace, session, schemas.TranscriptTag, after, limit)
}

// UncitedPrompts returns the person's messages among a workspace's newest active Moments, but for those
// that a memory was drawn from. They come latest first, with only their ids, bodies and times.
func (q Queries) UncitedPrompts(ctx context.Context, workspace schemas.ID, newest int) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `
		SELECT id, body, occurred_at, utc_offset, vector_model, vectors FROM (
			SELECT * FROM memories WHERE workspace_id = $1 AND status = 'active' AND kind = 'episodic' ORDER BY seq DESC LIMIT $2) m
		WHERE $3 = ANY(tags) AND starts_with(body, $4) AND NOT EXISTS (SELECT FROM relations WHERE to_id = m.id AND relation = 'derived_from')
		ORDER BY occurred_at DESC, id DESC`, workspace, newest, schemas.TranscriptTag, schemas.PersonPrefix)
}

// taughtBy selects the ids of the memories that were written with session s's id, in its workspace or in $2,
// or that cite one of its Moments, but for its messages.
const taughtBy = `
	SELECT id FROM memories WHERE workspace_id IN (s.workspace_id, $2) AND session_id = s.id AND session_id <> '' AND NOT coalesce('` + schemas.TranscriptTag + `' = ANY(tags), false)
	UNION SELECT from_id FROM memories m JOIN relations ON to_id = m.id AND relation = 'derived_from'
	WHERE m.workspace_id = s.workspace_id AND session_id = s.id AND session_id <> '' AND kind = 'episodic'`

// sessionSummaries selects the sessions of workspace $1 that still have a memory.
const sessionSummaries = `
	SELECT s.id, first.title, first.source, s.started_at, s.ended_at, (SELECT count(*) FROM (` + taughtBy + `) t) AS taught,
		(SELECT count(*) FROM memories WHERE workspace_id = $1 AND session_id = s.id AND session_id <> '' AND '` + schemas.TranscriptTag + `' = ANY(tags)) AS moments
	FROM transcripts s, LATERAL (
		SELECT title, source FROM memories WHERE workspace_id = $1 AND session_id = s.id AND session_id <> '' ORDER BY id LIMIT 1) first
	WHERE s.workspace_id = $1 AND NOT s.forgotten `

var scanSessionSummary = pgx.RowToStructByName[schemas.SessionSummary]

// SessionSummaries returns the sessions that ended before one, or all if that is empty, the latest first.
// What they taught is also counted in a personal workspace, which may be zero.
func (q Queries) SessionSummaries(ctx context.Context, workspace, personal schemas.ID, before string, limit int) ([]schemas.SessionSummary, error) {
	return collect(ctx, q, scanSessionSummary, sessionSummaries+`
		AND ($3 = '' OR (s.ended_at, s.id) < (SELECT ended_at, id FROM transcripts WHERE workspace_id = $1 AND id = $3))
		ORDER BY s.ended_at DESC, s.id DESC LIMIT $4`, workspace, personal, before, limit)
}

// SessionSummary returns one session, or NotFound.
func (q Queries) SessionSummary(ctx context.Context, workspace, personal schemas.ID, id string) (schemas.SessionSummary, error) {
	return one(ctx, q, "session", scanSessionSummary, sessionSummaries+`AND s.id = $3`, workspace, personal, id)
}

// TaughtBy returns the memories that were drawn from a session, oldest first and without their vectors.
func (q Queries) TaughtBy(ctx context.Context, workspace, personal schemas.ID, session string, limit int) ([]*schemas.Memory, error) {
	return collect(ctx, q, scanMemory, `SELECT `+columnsButVectors+` FROM memories WHERE id = ANY(ARRAY(
		SELECT t.id FROM transcripts s, LATERAL (`+taughtBy+`) t WHERE s.workspace_id = $1 AND s.id = $3)) ORDER BY id LIMIT $4`, workspace, personal, session, limit)
}

// MemoriesOfSession returns the ids of all that was written with a session's id.
func (q Queries) MemoriesOfSession(ctx context.Context, workspace schemas.ID, session string) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID], `SELECT id FROM memories WHERE`+ofSession+`ORDER BY id`, workspace, session)
}

// DecisionsOfSession returns the decisions on drafts that had a session's id, newest first.
func (q Queries) DecisionsOfSession(ctx context.Context, workspace schemas.ID, session string) ([]*schemas.Decision, error) {
	return collect(ctx, q, scanDecision, `SELECT seq, `+decisionColumns+` FROM decisions
		WHERE workspace_id = $1 AND draft->>'session_id' = $2 ORDER BY seq DESC`, workspace, session)
}

// MarkForgotten closes a session for good.
func (q Queries) MarkForgotten(ctx context.Context, workspace schemas.ID, session string) error {
	_, err := q.Exec(ctx, `UPDATE transcripts SET forgotten = true, undrawn_at = NULL WHERE workspace_id = $1 AND id = $2`, workspace, session)
	return err
}

// SessionsToDraw returns some sessions that await the LLM, and have had no new Moment since a time.
func (q Queries) SessionsToDraw(ctx context.Context, quietSince time.Time) ([]schemas.DrawJob, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.DrawJob],
		`SELECT workspace_id, id AS session_id FROM transcripts WHERE undrawn_at <= $1 ORDER BY undrawn_at LIMIT 20`, quietSince)
}

// DrawnUntil returns the last Moment of a session that the LLM has read.
func (q Queries) DrawnUntil(ctx context.Context, workspace schemas.ID, session string) (schemas.ID, error) {
	return one(ctx, q, "session", pgx.RowTo[schemas.ID], `SELECT drawn_until FROM transcripts WHERE workspace_id = $1 AND id = $2`, workspace, session)
}

// MarkDrawn notes how far the LLM has read a session. Unless it got Moments after doneAsOf, it no longer awaits the LLM.
func (q Queries) MarkDrawn(ctx context.Context, workspace schemas.ID, session string, until schemas.ID, doneAsOf time.Time) error {
	_, err := q.Exec(ctx, `UPDATE transcripts SET drawn_until = $3, undrawn_at = CASE WHEN undrawn_at > $4 THEN undrawn_at END
		WHERE workspace_id = $1 AND id = $2`, workspace, session, until, doneAsOf)
	return err
}
