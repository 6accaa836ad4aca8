// Package store keeps everything that Gyrus knows in Postgres.
package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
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
}

const (
	connectionsDefault    = 6
	connectTimeoutDefault = 5 * time.Second
)

// Open connects to a database and brings its schema up to date. The URL's
// pool_max_conns and connect_timeout replace the defaults.
func Open(ctx context.Context, databaseURL string) (*DB, error) {
	pool, err := connect(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool); err != nil {
		pool.Close()
		return nil, err
	}
	return &DB{Queries: Queries{pool}, Pool: pool}, nil
}

func connect(ctx context.Context, databaseURL string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		// The parser's message can quote the URL, password included.
		example := url.URL{Scheme: "postgres", User: url.UserPassword("USER", "PASSWORD"), Host: "HOST:5432", Path: "DATABASE"}
		return nil, fmt.Errorf("the database URL is not valid; it should look like %s", example.String())
	}
	if !strings.Contains(databaseURL, "pool_max_conns") {
		config.MaxConns = connectionsDefault
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeoutDefault
	}
	config.MaxConnIdleTime = time.Minute
	config.AfterConnect = func(_ context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		return nil
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot reach the database: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return pool, nil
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
