package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"gyrus/schemas"
)

// Carried is a table whose rows an export holds as they are, after the memories.
type Carried struct {
	// Record is what an export calls one of its rows.
	Record, Table string
	// owned is true of a row r of workspace $1, and order sorts them.
	owned, order string
	// importable is what else must be true of a row for an import to add it.
	importable string
	// conflict replaces passing over a row that is there, and then follows the insertion of the rows "added".
	conflict, then string
}

func ownedBy(table, column string) string {
	return `(SELECT workspace_id FROM ` + table + ` WHERE id = r.` + column + `) = $1`
}

const (
	inWorkspace = `r.workspace_id = $1`
	// unforgotten keeps out a row that may quote a memory which has been forgotten here.
	unforgotten = `NOT EXISTS (SELECT FROM regexp_matches(r::text, '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}', 'g') named
		WHERE (SELECT true FROM tombstones WHERE id = named[1]::uuid AND (workspace_id = $1) IS TRUE LIMIT 1))`
)

// SessionRecord is the one type of record whose id a client chose.
const SessionRecord = "session"

var ofMemory = ownedBy("memories", "memory_id")

// CarriedTables are in an order in which each row finds those that it refers to.
var CarriedTables = []Carried{
	{Record: "version", Table: "versions", owned: `memory_id IN (SELECT id FROM memories WHERE workspace_id = $1)`, order: "memory_id, number",
		importable: ofMemory + ` AND r.number < (SELECT version FROM memories WHERE id = r.memory_id)`},
	{Record: "relation", Table: "relations", owned: inWorkspace, order: "from_id, relation, to_id",
		importable: ownedBy("memories", "from_id") + ` AND ` + ownedBy("memories", "to_id"),
		then:       `UPDATE memories SET stamp = (SELECT stamp FROM workspaces WHERE id = $1) WHERE id = ANY(ARRAY(SELECT from_id FROM added))`},
	{Record: "decision", Table: "decisions", owned: inWorkspace, order: "seq", importable: inWorkspace + ` AND ` + unforgotten},
	{Record: "decision_memory", Table: "decision_memories", owned: `memory_id IN (SELECT id FROM memories WHERE workspace_id = $1)`, order: "decision_id, memory_id",
		importable: ofMemory + ` AND ` + ownedBy("decisions", "decision_id")},
	{Record: "proposal", Table: "files", owned: inWorkspace + ` AND (appends OR expects IS NOT NULL)`, order: "memory_id",
		importable: ofMemory, conflict: `(memory_id) DO UPDATE SET appends = excluded.appends, expects = excluded.expects`},
	{Record: "extraction", Table: "extractions", owned: inWorkspace, order: "memory_id", importable: ofMemory},
	{Record: "commitment", Table: "commitments", owned: inWorkspace, order: "memory_id, text", importable: ofMemory},
	{Record: "consolidation", Table: "consolidations", owned: inWorkspace, order: "memory_id", importable: inWorkspace},
	{Record: "briefing", Table: "briefings", owned: inWorkspace, order: "as_of", importable: inWorkspace},
	{Record: "briefing_item", Table: "briefing_items", owned: ownedBy("briefings", "briefing_id"), order: "briefing_id, position",
		importable: ownedBy("briefings", "briefing_id") + ` AND ` + unforgotten},
	{Record: "briefing_citation", Table: "briefing_citations", owned: ownedBy("briefings", "briefing_id"), order: "briefing_id, position, memory_id",
		importable: ofMemory + ` AND ` + ownedBy("briefings", "briefing_id") +
			` AND EXISTS (SELECT FROM briefing_items WHERE briefing_id = r.briefing_id AND position = r.position)`},
	{Record: "import", Table: "imports", owned: inWorkspace + ` AND (memory_id IS NOT NULL OR digest <> 0)`, order: "source",
		importable: inWorkspace + ` AND (r.memory_id IS NULL OR ` + ofMemory + `)`},
	{Record: SessionRecord, Table: "transcripts", owned: inWorkspace, order: "id", importable: inWorkspace},
	{Record: "session_entry", Table: "transcript_entries", owned: inWorkspace, order: "key", importable: inWorkspace},
	{Record: "picture", Table: "pictures", owned: inWorkspace, order: "memory_id, digest", importable: inWorkspace + ` AND ` + ofMemory},
}

// CarriedAs returns the table of a type of record, or nil.
func CarriedAs(record string) *Carried {
	if at := slices.IndexFunc(CarriedTables, func(c Carried) bool { return c.Record == record }); at >= 0 {
		return &CarriedTables[at]
	}
	return nil
}

// Snapshot runs fn on the database as it is at one moment.
func (db *DB) Snapshot(ctx context.Context, fn func(Queries) error) error {
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return pgx.BeginTxFunc(ctx, db.Pool, options, func(tx pgx.Tx) error { return fn(Queries{tx}) })
}

// each streams the rows of a query.
func each[T any](ctx context.Context, q Queries, scan pgx.RowToFunc[T], visit func(T) error, sql string, args ...any) error {
	rows, err := q.Query(ctx, sql, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// EachMemory visits a workspace's memories in the order of their arrival.
func (q Queries) EachMemory(ctx context.Context, workspace schemas.ID, visit func(*schemas.Memory) error) error {
	return each(ctx, q, scanMemory, visit, `SELECT `+memoryColumns+` FROM memories WHERE workspace_id = $1 ORDER BY seq`, workspace)
}

// EachRow visits a workspace's rows of a table, as JSON objects.
func (q Queries) EachRow(ctx context.Context, workspace schemas.ID, c Carried, visit func([]byte) error) error {
	columns, err := q.givenColumns(ctx, c.Table)
	if err != nil {
		return err
	}
	return each(ctx, q, pgx.RowTo[[]byte], visit,
		`SELECT (SELECT to_json(given)::text FROM (SELECT `+columns+`) given) FROM `+c.Table+` r WHERE `+c.owned+` ORDER BY `+c.order, workspace)
}

// givenColumns lists the columns of a table whose values Postgres does not make itself.
func (q Queries) givenColumns(ctx context.Context, table string) (string, error) {
	return one(ctx, q, "table", pgx.RowTo[string], `SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
		WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' AND attidentity = ''`, table)
}

// CheckRows says why some rows could not be added to a table, if it is for their types.
func (q Queries) CheckRows(ctx context.Context, c *Carried, rows []json.RawMessage) error {
	_, err := q.Exec(ctx, `SELECT FROM json_populate_recordset(NULL::`+c.Table+`, $1::json)`, rows)
	return badRow(c, err)
}

// AddRows adds those of some rows that a workspace lacks and may have. The caller holds its lock.
func (q Queries) AddRows(ctx context.Context, workspace schemas.ID, c *Carried, rows []json.RawMessage) error {
	columns, err := q.givenColumns(ctx, c.Table)
	if err != nil {
		return err
	}
	_, err = q.Exec(ctx, `WITH added AS (
		INSERT INTO `+c.Table+` (`+columns+`) SELECT `+columns+` FROM json_populate_recordset(NULL::`+c.Table+`, $2::json) r
		WHERE `+c.importable+` ON CONFLICT `+cmp.Or(c.conflict, "DO NOTHING")+` RETURNING *) `+cmp.Or(c.then, "SELECT"), workspace, rows)
	return badRow(c, err)
}

// badRow words Postgres's refusal of a row's data.
func badRow(c *Carried, err error) error {
	const badData, brokenConstraint = "22", "23"
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && (failure.Code[:2] == badData || failure.Code[:2] == brokenConstraint) {
		return schemas.Errorf(schemas.Invalid, "a %s record is not valid: %s", c.Record, failure.Message)
	}
	return err
}

// Sighting is where a memory is or, if Forgotten, was.
type Sighting struct {
	ID, Workspace schemas.ID
	Forgotten     bool
}

// Sightings looks for memories in every workspace.
func (q Queries) Sightings(ctx context.Context, ids []schemas.ID) ([]Sighting, error) {
	return collect(ctx, q, pgx.RowToStructByName[Sighting], `SELECT id, workspace_id AS workspace, false AS forgotten FROM memories WHERE id = ANY($1)
		UNION ALL SELECT id, workspace_id, true FROM tombstones WHERE id = ANY($1)`, ids)
}
