package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

// The advisory locks that Gyrus takes.
const (
	migrationLock int64 = 0x6779727573 + iota
	bootstrapLock
	restoreLock
)

// migrate applies Gyrus's and River's migrations. Of two processes that start
// together, the second waits for the first.
func (db *DB) migrate(ctx context.Context) error {
	return db.aside(ctx, func(lock pgx.Tx) error {
		if _, err := lock.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, migrationLock); err != nil {
			return err
		}
		return applyMigrations(ctx, db.Pool)
	})
}

func applyMigrations(ctx context.Context, pool *pgxpool.Pool) error {
	provider, err := newMigrator(pool)
	if err != nil {
		return err
	}
	defer provider.Close()
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the database's version: %w", err)
	}
	if current > latest {
		return fmt.Errorf("the database was written by a newer Gyrus (schema %d, and this binary knows %d); upgrade Gyrus", current, latest)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}

	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}

// newMigrator returns Gyrus's own migrations. Closing it leaves the pool open.
func newMigrator(pool *pgxpool.Pool) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), files, goose.WithTableName("gyrus_migrations"))
}
