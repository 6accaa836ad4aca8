package store

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"gyrus/internal/localpg"
)

const (
	connectionsDefault    = 6
	connectTimeoutDefault = 5 * time.Second
)

// Open connects to a database and brings its schema up to date. The URL's
// pool_max_conns and connect_timeout replace the defaults.
func Open(ctx context.Context, databaseURL string) (*DB, error) {
	db, err := connect(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	if err := db.migrate(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func connect(ctx context.Context, databaseURL string) (*DB, error) {
	config, err := poolConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	major, proxied, err := inspect(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the database: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	if major < localpg.OldestMajor {
		return nil, fmt.Errorf("the database runs Postgres %d, and Gyrus needs %d or later", major, localpg.OldestMajor)
	}
	if proxied && config.ConnConfig.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		// A prepared statement's name belongs to one session. This mode names none.
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &DB{Queries: Queries{pool}, Pool: pool, Proxied: proxied}, nil
}

func poolConfig(databaseURL string) (*pgxpool.Config, error) {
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
	return config, nil
}

// inspect returns the server's major version, and whether a pooler stands before it.
// A pooler greets its client with a process id of its own making.
func inspect(ctx context.Context, config *pgx.ConnConfig) (major int, proxied bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return 0, false, err
	}
	defer conn.Close(ctx)
	var pid uint32
	err = conn.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&major, &pid)
	return major, pid != conn.PgConn().PID(), err
}

// aside runs fn in a transaction on a connection of its own. It is for holding
// an advisory lock while other work uses the pool, which may have only one connection.
func (db *DB) aside(ctx context.Context, fn func(pgx.Tx) error) error {
	conn, err := pgx.ConnectConfig(ctx, db.Pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
			return err
		}
		return fn(tx)
	})
}
