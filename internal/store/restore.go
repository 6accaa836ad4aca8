package store

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
)

// staging is the schema in which a dump is loaded and migrated before it replaces anything.
// It is never committed, so not even a restore that is killed leaves a copy of the dump behind.
const staging = "gyrus_staging"

// Restore replaces what is stored with a dump, in one transaction. A running
// server goes on, and its indexes catch up as after any other change.
func (db *DB) Restore(ctx context.Context, contents Contents, open func(Table) (io.ReadCloser, error)) error {
	return db.InTx(ctx, func(q Queries) error {
		if _, err := q.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, restoreLock); err != nil {
			return err
		}
		var searchPath string
		if err := q.QueryRow(ctx, `SHOW search_path`).Scan(&searchPath); err != nil {
			return err
		}
		// A migration cannot alter a table while checks of its rows are deferred.
		if _, err := q.Exec(ctx, `CREATE SCHEMA `+staging+`; SET LOCAL search_path = `+staging+`; SET CONSTRAINTS ALL IMMEDIATE`); err != nil {
			return fmt.Errorf("make room for the backup: %w", err)
		}
		tables, err := q.stage(ctx, contents, open)
		if err != nil {
			return err
		}
		if _, err := q.Exec(ctx, `SELECT set_config('search_path', $1, true)`, searchPath); err != nil {
			return err
		}
		return q.swap(ctx, tables)
	})
}

// stage loads a dump into tables of the version that it was taken from, and brings them up to date.
// It runs the migrations' files itself, because goose would commit each one.
func (q Queries) stage(ctx context.Context, contents Contents, open func(Table) (io.ReadCloser, error)) ([]Table, error) {
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	last := slices.IndexFunc(files, func(file string) bool {
		version, _ := goose.NumericComponent(file)
		return version == contents.Schema
	})
	if last < 0 {
		return nil, fmt.Errorf("the backup was written by a newer Gyrus (schema %d); upgrade Gyrus", contents.Schema)
	}
	if err := q.runMigrations(ctx, files[:last+1]); err != nil {
		return nil, err
	}
	for _, table := range contents.Tables {
		if err := q.loadTable(ctx, table, open); err != nil {
			return nil, fmt.Errorf("the backup's table %q cannot be loaded: %w", table.Name, err)
		}
	}
	if err := q.runMigrations(ctx, files[last+1:]); err != nil {
		return nil, err
	}
	return q.dumpedTables(ctx)
}

func (q Queries) runMigrations(ctx context.Context, files []string) error {
	for _, file := range files {
		statements, _ := migrations.ReadFile(file)
		if _, err := q.Exec(ctx, string(statements)); err != nil {
			return fmt.Errorf("apply %s to the backup: %w", file, err)
		}
	}
	return nil
}

func (q Queries) loadTable(ctx context.Context, table Table, open func(Table) (io.ReadCloser, error)) error {
	rows, err := open(table)
	if err != nil {
		return err
	}
	defer rows.Close()
	_, err = q.Tx().Conn().PgConn().CopyFrom(ctx, rows, `COPY `+table.in(staging)+` (`+table.columns()+`) FROM STDIN`)
	return err
}

// restamp makes the staged data one more change to each workspace: its memories are stamped
// after all that an index may have seen, and those that it lacks get tombstones.
const restamp = `
	CREATE TEMPORARY TABLE bases ON COMMIT DROP AS
		SELECT id, greatest(live.stamp, deleted.stamp, 0) + 1 AS base
		FROM ` + staging + `.workspaces LEFT JOIN workspaces live USING (id) LEFT JOIN last_stamps deleted USING (id);
	UPDATE ` + staging + `.memories m SET stamp = base + rank FROM bases, (
		SELECT id, dense_rank() OVER (PARTITION BY workspace_id ORDER BY stamp) AS rank FROM ` + staging + `.memories) ranked
		WHERE bases.id = m.workspace_id AND ranked.id = m.id;
	UPDATE ` + staging + `.workspaces w SET stamp = coalesce((SELECT max(stamp) FROM ` + staging + `.memories WHERE workspace_id = w.id), base)
		FROM bases WHERE bases.id = w.id;
	INSERT INTO ` + staging + `.tombstones (workspace_id, stamp, id)
		SELECT workspace_id, base, gone.id
		FROM (SELECT workspace_id, id FROM memories UNION SELECT workspace_id, id FROM tombstones
			EXCEPT SELECT workspace_id, id FROM ` + staging + `.memories) gone
		JOIN bases ON bases.id = workspace_id`

// remirror has Qdrant and Neo4j filled anew, and stops the workers that are feeding them.
const remirror = `UPDATE mirrors SET format = '', doubted = true, lease = NULL`

// swap moves the staged tables' rows into the place of the stored ones. Readers are never blocked.
func (q Queries) swap(ctx context.Context, tables []Table) error {
	tables = append(tables, Table{Name: "tombstones", Columns: []string{"workspace_id", "stamp", "id"}})
	statements := []string{`LOCK TABLE workspaces IN EXCLUSIVE MODE`, restamp, remirror}
	for _, table := range slices.Backward(tables) {
		statements = append(statements, `DELETE FROM `+table.in())
	}
	for _, table := range tables {
		statements = append(statements, fmt.Sprintf(`INSERT INTO %[1]s (%[2]s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM %[3]s; ANALYZE %[1]s`,
			table.in(), table.columns(), table.in(staging)))
	}
	counters, err := collect(ctx, q, pgx.RowTo[string], `
		SELECT format('SELECT setval(pg_get_serial_sequence(%1$L, %2$L), max(%2$I)) FROM %1$I', table_name, column_name)
		FROM information_schema.columns WHERE table_schema = $1 AND is_identity = 'YES'`, staging)
	if err != nil {
		return err
	}
	for _, statement := range append(append(statements, counters...), `DROP SCHEMA `+staging+` CASCADE`) {
		if _, err := q.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
