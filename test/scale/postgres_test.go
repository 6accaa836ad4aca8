package scale

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
	"gyrus/test/stack"
)

// doEverydayWork migrates, writes from several clients at once, searches, waits for a job, and restores a backup.
func doEverydayWork(t *testing.T, databaseURL string) {
	s := New(t, baseSettings(databaseURL)...).Start()
	c := s.Connect(s.Key())
	var writers sync.WaitGroup
	for _, body := range []string{"Builds run on Debian 12.", "Priya Nair set up the billing cache.", "Invoices are sent every Friday.", "Lunch is served at noon."} {
		writers.Go(func() {
			if err := c.Try(t.Context(), "draft_memory", Fact("default", body), nil); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	db := enginetest.Must(store.Open(t.Context(), databaseURL))(t)
	defer db.Close()
	Eventually(t, "the extraction job", func() (done bool) {
		must(t, db.QueryRow(t.Context(), `SELECT count(*) = 4 FROM extractions`).Scan(&done))
		return done
	})

	backup := filepath.Join(t.TempDir(), "backup.zip")
	s.Run("backup", backup)
	s.Run("restore", backup, "--yes")
	if hits := Call[schemas.SearchResult](c, "search_memory", Args{"query": "invoices"}).Results; len(hits) == 0 || !strings.Contains(hits[0].Snippet, "Friday") {
		t.Errorf("found %+v", hits)
	}
	if output := s.Run("export", "--workspace", "default"); !strings.Contains(output, "Debian 12") {
		t.Errorf("the export is %s", output)
	}
	if strings.Contains(s.Output(), "SQLSTATE") {
		t.Error("the server met an error of the database")
	}
}

func TestBehindPgBouncerInTransactionMode(t *testing.T) {
	t.Parallel()
	bouncer, stop, err := stack.PgBouncer(t.Context())
	if errors.Is(err, stack.ErrMissing) {
		t.Skipf("%v. To run this test, install PgBouncer.", err)
	}
	must(t, err)
	t.Cleanup(stop)
	takeTurnsAtBackfill(t, bouncer.URL)
	doEverydayWork(t, bouncer.URL)
}

// takeTurnsAtBackfill has two replicas ask for the backfill's lease.
func takeTurnsAtBackfill(t *testing.T, databaseURL string) {
	first, second := enginetest.Must(store.Open(t.Context(), databaseURL))(t), enginetest.Must(store.Open(t.Context(), databaseURL))(t)
	defer first.Close()
	defer second.Close()
	secondRuns := func() (ran bool) {
		must(t, second.WithBackfillLease(t.Context(), func(context.Context) error {
			ran = true
			return nil
		}))
		return ran
	}
	done := errors.New("the first has run")
	if err := first.WithBackfillLease(t.Context(), func(context.Context) error {
		if secondRuns() {
			t.Error("a second backfill ran beside the first")
		}
		return done
	}); !errors.Is(err, done) || !secondRuns() {
		t.Errorf("the lease was not taken and given up: %v", err)
	}

	// This is what a replica leaves that was killed.
	enginetest.Must(first.Exec(t.Context(), `UPDATE installation SET backfill_leased_until = now() + '1 hour'`))(t)
	if secondRuns() {
		t.Error("a lease was taken before it had lapsed")
	}
	enginetest.Must(first.Exec(t.Context(), `UPDATE installation SET backfill_leased_until = now()`))(t)
	if !secondRuns() {
		t.Error("a lease that has lapsed was not taken")
	}
}

func TestWithOneConnection(t *testing.T) {
	t.Parallel()
	address := enginetest.Must(url.Parse(pgtest.URL(t)))(t)
	query := address.Query()
	query.Set("pool_max_conns", "1")
	address.RawQuery = query.Encode()
	takeTurnsAtBackfill(t, address.String())
	doEverydayWork(t, address.String())
}
