// Package pgtest gives each test an empty database on a real Postgres.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"gyrus/internal/localpg"
)

// held keeps the server and its claim alive until the process exits.
var held []any

// server starts this process's Postgres in the first free numbered folder.
// Folders are reused, which saves initdb and keeps them from piling up.
var server = sync.OnceValues(func() (string, error) {
	if address := os.Getenv("GYRUS_TEST_DATABASE_URL"); address != "" {
		return address, nil
	}
	var err error
	for slot := range 64 {
		dir := filepath.Join(os.TempDir(), fmt.Sprint("gyrus-pgtest-", os.Geteuid()), fmt.Sprint(slot))
		var release func()
		if release, err = localpg.Claim(dir); err != nil {
			continue
		}
		s, err := localpg.Open(context.Background(), localpg.Config{Dir: dir, Throwaway: true})
		if err != nil {
			return "", err
		}
		held = append(held, s, release)
		return s.URL(), nil
	}
	return "", err
})

// URL creates a database that is dropped when the test ends.
// GYRUS_TEST_DATABASE_URL, a postgres:// URL, picks another server.
func URL(tb testing.TB) string {
	tb.Helper()
	admin, err := server()
	if err != nil {
		tb.Fatal(err)
	}
	address, err := url.Parse(admin)
	if err != nil {
		tb.Fatal(err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	// In the locale C, which the private Postgres has on macOS, SQL knows the case of ASCII letters only.
	run(tb, admin, "CREATE DATABASE "+name+" TEMPLATE template0 LC_CTYPE 'C'")
	tb.Cleanup(func() { run(tb, admin, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

func run(tb testing.TB, address, statement string) {
	tb.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, statement); err != nil {
		tb.Fatal(err)
	}
}
