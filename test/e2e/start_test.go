package e2e

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"gyrus/engine"
	"gyrus/internal/pgtest"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

// wantRefusal fails the test unless a command ends with an error, in one line that says something.
func wantRefusal(t *testing.T, s *Server, says string, args ...string) {
	t.Helper()
	_, complaint, err := s.Try(args...)
	if err == nil || strings.Contains(complaint, "\n") || !strings.Contains(complaint, says) || strings.Contains(complaint, "hunter2") {
		t.Errorf("gyrus %s gave %v and %q, want one line with %q", args[0], err, complaint, says)
	}
}

func TestPrivatePostgres(t *testing.T) {
	t.Parallel()
	s := New(t)
	s.Data = filepath.Join(s.Data, "my memory")
	s.Start()
	s.Run("remember", "--tag", "ci", "Builds run on Debian 12")
	// The server does the work, so the command needs no models of its own.
	s.Env = append(s.Env, "GYRUS_EMBEDDER="+t.TempDir())
	if got := s.Run("search", "--tag", "ci", "--limit", "1", "which Linux?"); !strings.Contains(got, "Builds run on Debian 12") {
		t.Errorf("beside the server the search gave %q", got)
	}
	s.Env = s.Env[:len(s.Env)-1]
	Eventually(t, "the next command to be printed", func() bool { return strings.Contains(s.Output(), "Next") })
	if got := s.Run("ready"); !strings.Contains(got, `"ready":true`) {
		t.Errorf("ready did not find the folder's server: %q", got)
	}
	s.Run("remember", "--kind", "routine", "--title", "Cut a release", "1. Tag the commit.\n2. Push the tag.")
	if got := s.Run("search", "--kind", "routine", "release"); !strings.Contains(got, "Cut a release: 1. Tag") {
		t.Errorf("steps were printed without their title: %q", got)
	}
	s.Run("workspace", "create", "ports")
	s.Run("remember", "--workspace", "ports", "The API port is 8080")
	s.Run("remember", "--workspace", "ports", "The API port is now 9090")
	if got := s.Run("search", "--workspace", "ports", "What did the API port use to be?"); strings.Count(got, "no longer true since") != 1 {
		t.Errorf("the former claim, and only that, must be marked: %q", got)
	}
	wantRefusal(t, s, "already serving", "serve", "--listen", FreeAddress(t))

	s.Kill()
	hits := Call[schemas.SearchResult](s.Start().Connect(s.Key()), "search_memory", Args{"query": "Debian", "kind": "fact"}).Results
	if len(hits) != 1 {
		t.Errorf("after a kill the search gave %+v", hits)
	}
	s.Stop()
	if _, err := os.Stat(filepath.Join(s.Data, "postgres", "data", "postmaster.pid")); err == nil {
		t.Error("Postgres was left running")
	}
	if got := s.Run("search", "Debian"); !strings.HasPrefix(got, "Builds run on Debian 12") {
		t.Errorf("with no server the search gave %q", got)
	}
}

func TestFailuresToStartGetOneLine(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	wantRefusal(t, New(t), "already in use", "serve", "--listen", taken.Addr().String())
	wantRefusal(t, New(t, "GYRUS_DATABASE_URL=postgres://me:hunter2@"+FreeAddress(t)+"/db"), "cannot reach the database", "serve", "--listen", FreeAddress(t))
	wantRefusal(t, New(t, "GYRUS_DATABASE_URL=postgres://me:hunter2@host:port/db"), "not valid", "workspace", "list")

	database := pgtest.URL(t)
	s := New(t, "GYRUS_DATABASE_URL="+database)
	s.Run("workspace", "create", "first")
	conn, err := pgx.Connect(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if _, err := conn.Exec(t.Context(), `INSERT INTO gyrus_migrations (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, s, "newer Gyrus", "serve", "--listen", FreeAddress(t))
}

func TestOfflineStartCatchesUpWhenTheModelsArrive(t *testing.T) {
	t.Parallel()
	s := serve(t, "GYRUS_MODEL_CACHE="+t.TempDir(), "HF_ENDPOINT=http://"+FreeAddress(t))
	health := func() engine.Health { return Decode[engine.Health](t, s.Send("", "GET", "/readyz", "")) }
	c, workspace := s.Connect(s.Key()), s.Run("workspace", "create", "offline")
	Call[any](c, "draft_memory", Fact(workspace, "The API port is 8080"))
	newer := Call[schemas.WriteResult](c, "draft_memory", Fact(workspace, "The API port is now 9090"))
	search := func() schemas.SearchResult {
		return Call[schemas.SearchResult](c, "search_memory", Args{"workspace_id": workspace, "query": "API port"})
	}
	if got, state := search(), health(); len(got.Results) != 2 || got.Degraded == "" || len(state.Degraded) == 0 || state.Backlog["vectors"] != 2 {
		t.Fatalf("without models the search gave %+v, and /readyz %+v", got, state)
	}

	s.Stop()
	s.Env = s.Env[2:]
	s.Start()
	Eventually(t, "the backlog to clear", func() bool { state := health(); return state.Backlog["vectors"]+state.Backlog["judgments"] == 0 })
	if got := search(); len(got.Results) != 1 || got.Results[0].ID != newer.ID || got.Degraded != "" {
		t.Errorf("with the models the search gave %+v", got)
	}
}
