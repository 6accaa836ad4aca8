package store

import (
	"context"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Table names a table and the columns whose values are stored.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

func (t Table) in(schema ...string) string { return pgx.Identifier(append(schema, t.Name)).Sanitize() }

func (t Table) columns() string {
	quoted := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		quoted[i] = pgx.Identifier{column}.Sanitize()
	}
	return strings.Join(quoted, ", ")
}

// Contents describes a dump: its schema version, and its tables, each after those that it refers to.
type Contents struct {
	Schema int64   `json:"schema"`
	Tables []Table `json:"tables"`
	// Memories is how many a dump that was just written holds.
	Memories int `json:"-"`
}

// notDumped are the tables that follow this installation's indexes, and hold nothing that users stored.
var notDumped = []string{
	"tombstones", "last_stamps", "installation", "mirrors", "term_totals", "term_counts", "term_tallies",
	"mention_cursors", "mentions", "aliases",
}

var createTable = regexp.MustCompile(`(?m)^CREATE TABLE (\w+)`)

// dumpedTables lists the tables of a dump, each after those that it refers to.
// Only those that a migration made count, since the database may be shared.
func (q Queries) dumpedTables(ctx context.Context) ([]Table, error) {
	var names []string
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	for _, file := range files {
		text, _ := migrations.ReadFile(file)
		for _, match := range createTable.FindAllSubmatch(text, -1) {
			if name := string(match[1]); !slices.Contains(notDumped, name) {
				names = append(names, name)
			}
		}
	}
	return collect(ctx, q, pgx.RowToStructByName[Table], `
		WITH RECURSIVE own AS (
			SELECT oid, relname FROM pg_class WHERE relname = ANY($1) AND relnamespace = current_schema()::regnamespace
		), depths (oid, depth) AS (
			SELECT oid, 0 FROM own UNION
			SELECT conrelid, depth + 1 FROM depths JOIN pg_constraint ON confrelid = depths.oid AND conrelid <> confrelid)
		SELECT relname::text AS name, ARRAY(
			SELECT attname::text FROM pg_attribute
			WHERE attrelid = own.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns
		FROM depths JOIN own USING (oid) GROUP BY own.oid, relname ORDER BY max(depth), relname`, names)
}

// Dump writes each table as of one moment, in the text format of COPY, which
// every version of Postgres reads. Writers go on meanwhile.
func (db *DB) Dump(ctx context.Context, create func(Table) (io.Writer, error)) (contents Contents, err error) {
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err = pgx.BeginTxFunc(ctx, db.Pool, snapshot, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = 'ISO'; SET LOCAL extra_float_digits = 3`); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `SELECT max(version_id) FROM gyrus_migrations`).Scan(&contents.Schema); err != nil {
			return err
		}
		if contents.Memories, err = (Queries{tx}).CountMemories(ctx); err != nil {
			return err
		}
		if contents.Tables, err = (Queries{tx}).dumpedTables(ctx); err != nil {
			return err
		}
		for _, table := range contents.Tables {
			out, err := create(table)
			if err != nil {
				return err
			}
			if _, err := tx.Conn().PgConn().CopyTo(ctx, out, `COPY `+table.in()+` (`+table.columns()+`) TO STDOUT`); err != nil {
				return err
			}
		}
		return nil
	})
	return contents, err
}

// CountMemories counts those of every workspace and status.
func (q Queries) CountMemories(ctx context.Context) (count int, err error) {
	err = q.QueryRow(ctx, `SELECT coalesce(sum(count), 0) FROM tallies`).Scan(&count)
	return count, err
}
