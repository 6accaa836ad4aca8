// Package store keeps everything that Gyrus knows in Postgres.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"gyrus/schemas"
)

// Conn is what a pool and a transaction have in common.
type Conn interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// Queries runs the store's statements, on the pool or inside a transaction.
type Queries struct{ Conn }

// DB is an open, migrated database.
type DB struct {
	Queries
	Pool *pgxpool.Pool
	// Proxied is set behind a pooler such as PgBouncer, where each transaction
	// may run in another session. Nothing may then rely on LISTEN or on a session's state.
	Proxied bool
}

// Close closes every connection.
func (db *DB) Close() { db.Pool.Close() }

// InTx runs fn in a transaction, which it commits unless fn fails. While it
// runs, fn must not use the pool: it could wait for a connection forever.
func (db *DB) InTx(ctx context.Context, fn func(Queries) error) error {
	return pgx.BeginFunc(ctx, db.Pool, func(tx pgx.Tx) error { return fn(Queries{tx}) })
}

// Tx returns the transaction that the queries run in. It panics outside one.
func (q Queries) Tx() pgx.Tx { return q.Conn.(pgx.Tx) }

// collect runs a query and scans each row.
func collect[T any](ctx context.Context, q Queries, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, err := q.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, scan)
}

// one is collect for a single row. With none, the error is NotFound and names the thing.
func one[T any](ctx context.Context, q Queries, thing string, scan pgx.RowToFunc[T], sql string, args ...any) (T, error) {
	all, err := collect(ctx, q, scan, sql, args...)
	if err == nil && len(all) == 0 {
		err = schemas.Errorf(schemas.NotFound, "there is no such %s", thing)
	}
	if err != nil {
		return *new(T), err
	}
	return all[0], nil
}

func isDuplicate(err error) bool {
	const uniqueViolation = "23505"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == uniqueViolation
}

// placeholders returns "$1, $2, ..." for a comma-separated list of columns.
func placeholders(columns string) string {
	marks := make([]string, strings.Count(columns, ",")+1)
	for i := range marks {
		marks[i] = fmt.Sprint("$", i+1)
	}
	return strings.Join(marks, ", ")
}
