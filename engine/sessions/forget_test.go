package sessions_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/engine/sessions"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// meter counts the statements that Postgres runs, and the rows that they return or change.
type meter struct{ atomic.Int64 }

func (*meter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

func (*meter) TraceBatchStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceBatchStartData) context.Context {
	return ctx
}

func (m *meter) TraceQueryEnd(_ context.Context, _ *pgx.Conn, data pgx.TraceQueryEndData) {
	m.Add(1 + data.CommandTag.RowsAffected())
}

func (m *meter) TraceBatchQuery(_ context.Context, _ *pgx.Conn, data pgx.TraceBatchQueryData) {
	m.Add(1 + data.CommandTag.RowsAffected())
}

func (*meter) TraceBatchEnd(context.Context, *pgx.Conn, pgx.TraceBatchEndData) {}

func (m *meter) attach(t *testing.T) func(*engine.Config) {
	return func(config *engine.Config) {
		settings := config.DB.Pool.Config()
		settings.ConnConfig.Tracer = m
		pool := Must(pgxpool.NewWithConfig(t.Context(), settings))(t)
		t.Cleanup(pool.Close)
		config.DB = &store.DB{Queries: store.Queries{Conn: pool}, Pool: pool}
	}
}

const cellar = "The cellar is dry."

// extend writes, in a session, what the gate merges into the memory about the cellar.
func (f fixture) extend(session string, n int, confidence float64) schemas.WriteResult {
	f.t.Helper()
	body := fmt.Sprintf("%s Crate %d holds quinces.", cellar, n)
	return f.Write(f.Agent, schemas.Learning{Kind: "Fact", Title: "Cellar", Body: body, Confidence: &confidence, SessionID: session})
}

func (f fixture) merged(verdict schemas.Verdict) {
	f.t.Helper()
	if verdict != schemas.Merge {
		f.t.Fatalf("the verdict is %s", verdict)
	}
}

func TestForgettingCostsNoMoreThanItsDecisions(t *testing.T) {
	cost := new(meter)
	shared := New(t, WithoutModels, cost.attach(t))
	forgetMemory := func(f fixture, host schemas.ID) { f.Do(f.Agent, "forget", host) }
	forgetSession := func(f fixture, host schemas.ID) {
		if Must(f.service.Forget(f.t.Context(), f.Agent, f.args("s")))(f.t); f.Read(host).Body != cellar {
			f.t.Errorf("the memory from before the session is now %q", f.Read(host).Body)
		}
	}
	merge := func(f fixture, n int) { f.merged(f.extend("s", n, 0.9).Verdict) }
	approve := func(f fixture, n int) { f.merged(f.Do(f.Agent, "approve", f.extend("s", n, 0.5).ID).Verdict) }
	for name, test := range map[string]struct {
		write  func(fixture, int)
		forget func(fixture, schemas.ID)
	}{
		"a memory with merges":           {merge, forgetMemory},
		"a memory with approved drafts":  {approve, forgetMemory},
		"a session with merges":          {merge, forgetSession},
		"a session with approved drafts": {approve, forgetSession},
	} {
		t.Run(name, func(t *testing.T) {
			costOf := func(decisions int) int64 {
				f := fixture{shared.Fresh(t, schemas.Autonomous), sessions.New(shared.Engine, false), t}
				host := f.learn("", "Cellar", cellar).ID
				f.capture("s", "Let us tidy up.")
				for n := range decisions {
					test.write(f, n)
				}
				cost.Store(0)
				test.forget(f, host)
				spent := cost.Load()
				if tables := f.TablesHolding("quinces"); len(tables) > 0 {
					t.Errorf("%v still hold the text", tables)
				}
				return spent
			}
			if few, many := costOf(10), costOf(40); many > 4*few {
				t.Errorf("10 writes took %d statements and rows to forget, and 40 took %d", few, many)
			}
		})
	}
}
