// Package enginetest gives tests an engine on real Postgres and the real models, with a clock that they move.
package enginetest

import (
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"gyrus/engine"
	"gyrus/internal/models/modelstest"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// Fixture is an engine with one workspace. Its methods fail the test on any error.
type Fixture struct {
	*engine.Engine
	Workspace schemas.Workspace
	// Person is the owner at the keyboard, and Agent one of the owner's write keys.
	Person, Agent schemas.Caller

	tb testing.TB
	// elapsed is the time since epoch.
	elapsed *atomic.Int64
}

// epoch is where the clock starts.
var epoch = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

// New returns a fixture on an empty database. Options may change the engine's parts.
func New(tb testing.TB, options ...func(*engine.Config)) *Fixture {
	tb.Helper()
	db, err := store.Open(tb.Context(), pgtest.URL(tb))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(db.Close)
	f := &Fixture{tb: tb, elapsed: new(atomic.Int64)}
	config := engine.Config{
		DB: db, Models: modelstest.Open(tb), PublicURL: "http://gyrus.test", Log: slog.New(slog.NewTextHandler(tb.Output(), nil)),
		// Each reading is a little later than the last, as on a real clock.
		Clock: func() time.Time { return epoch.Add(time.Duration(f.elapsed.Add(int64(100 * time.Microsecond)))) },
	}
	for _, option := range options {
		option(&config)
	}
	f.Engine = engine.New(config)
	f.Person = Must(f.Owner(tb.Context()))(tb).AsPerson()
	f.Workspace = Must(f.Authorize(tb.Context(), f.Person, "", schemas.Read))(tb)
	f.Agent = f.Key(schemas.Write)
	return f
}

// WithoutModels is the option for an engine whose models never arrived.
func WithoutModels(config *engine.Config) { config.Models = nil }

// Must turns a result and an error into a function that returns the result, or fails a test.
func Must[T any](result T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return result
	}
}

// Fresh returns a fixture for a test or subtest on a new workspace of the same engine, which is quicker than New.
func (f *Fixture) Fresh(tb testing.TB, mode schemas.ReviewMode) *Fixture {
	tb.Helper()
	fresh := *f
	fresh.tb = tb
	fresh.Workspace = Must(f.CreateWorkspace(tb.Context(), f.Person, schemas.CreateWorkspaceArgs{Name: "w-" + schemas.NewID().String(), ReviewMode: mode}))(tb)
	return &fresh
}

// Advance moves the clock forward.
func (f *Fixture) Advance(by time.Duration) { f.elapsed.Add(int64(by)) }

// Key returns the caller of a new key with a level, in all the owner's workspaces.
func (f *Fixture) Key(level schemas.Level) schemas.Caller {
	f.tb.Helper()
	return Must(f.CreateKey(f.tb.Context(), f.Person, schemas.CreateKeyArgs{Name: string(level) + "-key", Access: level}))(f.tb).Caller()
}

// Stranger returns the owner of another organization, with that organization's workspace.
func (f *Fixture) Stranger() (schemas.Caller, schemas.Workspace) {
	f.tb.Helper()
	user := schemas.User{ID: schemas.NewID(), Name: "stranger"}
	ctx := f.tb.Context()
	Must(0, f.DB.CreateUser(ctx, user))(f.tb)
	Must(0, f.DB.CreateOrganization(ctx, schemas.NewID(), "Elsewhere", user.ID))(f.tb)
	return user.AsPerson(), Must(f.CreateWorkspace(ctx, user.AsPerson(), schemas.CreateWorkspaceArgs{Name: "theirs"}))(f.tb)
}

// Learning returns a confident learning of a kind, titled with the start of its body.
func Learning(kind schemas.Kind, body string) schemas.Learning {
	return schemas.Learning{Kind: string(kind), Title: text.Shorten(body, 60), Body: body, Confidence: new(0.9)}
}

// Write passes a learning through the gate.
func (f *Fixture) Write(caller schemas.Caller, learning schemas.Learning) schemas.WriteResult {
	f.tb.Helper()
	return Must(f.Draft(f.tb.Context(), caller, schemas.DraftArgs{WorkspaceID: f.Workspace.ID.String(), Learning: learning}))(f.tb)
}

// Fact has the agent write a confident Fact.
func (f *Fixture) Fact(body string) schemas.WriteResult {
	f.tb.Helper()
	return f.Write(f.Agent, Learning(schemas.Fact, body))
}

// Do applies an action of manage_memory.
func (f *Fixture) Do(caller schemas.Caller, action string, id schemas.ID) schemas.ManageResult {
	f.tb.Helper()
	return Must(f.Manage(f.tb.Context(), caller, schemas.ManageArgs{ID: id.String(), Action: action}))(f.tb)
}

// Read returns a memory as get_memory does.
func (f *Fixture) Read(id schemas.ID) schemas.MemoryDetail {
	f.tb.Helper()
	return Must(f.Get(f.tb.Context(), f.Person, schemas.GetArgs{ID: id.String()}))(f.tb)
}

// Hits returns what a search of the workspace finds.
func (f *Fixture) Hits(args schemas.SearchArgs) []schemas.SearchHit {
	f.tb.Helper()
	args.WorkspaceID = f.Workspace.ID.String()
	return Must(f.Search(f.tb.Context(), f.Agent, args))(f.tb).Results
}

// TablesHolding returns the tables in which some row holds a text, in any letter case.
func (f *Fixture) TablesHolding(text string) []string {
	f.tb.Helper()
	return TablesHolding(f.tb, f.DB, text)
}

// TablesHolding is the fixture's method for any database.
func TablesHolding(tb testing.TB, db *store.DB, text string) []string {
	tb.Helper()
	var tables []string
	err := db.QueryRow(tb.Context(), `
		SELECT array_agg(tablename::text) FROM pg_tables WHERE schemaname = current_schema()
		AND strpos(lower(query_to_xml(format('SELECT t::text FROM %I.%I t', schemaname, tablename), false, false, '')::text), lower($1)) > 0`,
		text).Scan(&tables)
	return Must(tables, err)(tb)
}
