package store_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/jackc/pgx/v5"

	. "gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
)

func ownSchemas(t *testing.T, db *store.DB) (names []string) {
	Must(0, db.QueryRow(t.Context(), `SELECT array_agg(nspname::text) FROM pg_namespace WHERE nspname LIKE 'gyrus%'`).Scan(&names))(t)
	return names
}

func TestAKilledRestoreLeavesNoCopyOfTheBackup(t *testing.T) {
	t.Parallel()
	f, ctx, tables := New(t, WithoutModels), t.Context(), map[string]*bytes.Buffer{}
	f.Fact("The safe opens with zanzibar.")
	contents := Must(f.DB.Dump(ctx, func(table store.Table) (io.Writer, error) {
		tables[table.Name] = new(bytes.Buffer)
		return tables[table.Name], nil
	}))(t)

	address := pgtest.URL(t)
	db, witness := Must(store.Open(ctx, address))(t), Must(store.Open(ctx, address))(t)
	defer db.Close()
	defer witness.Close()
	err := db.Restore(ctx, contents, func(table store.Table) (io.ReadCloser, error) {
		if table.Name == contents.Tables[len(contents.Tables)-1].Name {
			// What other sessions see now is what would stay if the process died now.
			if names := ownSchemas(t, witness); len(names) > 0 {
				t.Errorf("%v is committed in mid-restore", names)
			}
			Must(witness.Exec(ctx, `SELECT pg_terminate_backend(pid, 60000) FROM pg_locks
				WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`))(t)
		}
		return io.NopCloser(tables[table.Name]), nil
	})
	if names := ownSchemas(t, witness); err == nil || len(names) > 0 || Must(witness.CountMemories(ctx))(t) > 0 {
		t.Errorf("the restore gave %v, and left the schemas %v", err, names)
	}
}

func TestOpeningDropsWhatAnOlderRestoreLeft(t *testing.T) {
	t.Parallel()
	address, ctx := pgtest.URL(t), t.Context()
	conn := Must(pgx.Connect(ctx, address))(t)
	defer conn.Close(ctx)
	Must(conn.Exec(ctx, `CREATE SCHEMA gyrus_restore; CREATE TABLE gyrus_restore.memories AS SELECT 'zanzibar' AS body`))(t)
	db := Must(store.Open(ctx, address))(t)
	defer db.Close()
	if names := ownSchemas(t, db); len(names) > 0 {
		t.Errorf("%v is still there", names)
	}
}
