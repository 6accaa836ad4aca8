package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

// watchedModels are the real models, with a function that runs before each call of the embedder and may fail it.
type watchedModels struct {
	engine.Models
	beforeEmbed func(texts []string) error
}

func (m watchedModels) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if err := m.beforeEmbed(texts); err != nil {
		return nil, err
	}
	return m.Models.Embed(ctx, texts)
}

func watching(beforeEmbed func(texts []string) error) func(*engine.Config) {
	return func(config *engine.Config) { config.Models = watchedModels{config.Models, beforeEmbed} }
}

func mention(texts []string, word string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, word) })
}

func (c court) backfill() {
	c.t.Helper()
	for Must(c.Backfill(c.t.Context()))(c.t) {
	}
	if backlog := c.Health(c.t.Context()).Backlog; backlog["vectors"]+backlog["judgments"] > 0 {
		c.t.Errorf("the backlog is %v", backlog)
	}
}

func TestASlowEmbedderHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	// There are more of them than connections.
	texts := []string{
		"Mia plays the cello", "The kettle boiled", "Invoices go out on Friday", "Snow fell in Oslo",
		"Builds run on Debian", "A parcel arrived", "The cat hunts moths", "Ben painted the fence",
	}
	waiting, proceed := make(chan struct{}, 100), make(chan struct{})
	c := court{New(t, watching(func(texts []string) error {
		if mention(texts, "slowly") {
			waiting <- struct{}{}
			<-proceed
		}
		return nil
	})), t}
	var edits sync.WaitGroup
	for n, text := range texts {
		id := c.Write(c.Agent, Learning([]schemas.Kind{schemas.Fact, schemas.Moment}[n%2], text)).ID
		edits.Go(func() {
			if _, err := c.try(c.Agent, schemas.ManageArgs{ID: id.String(), Action: "edit", Body: text + " slowly"}); err != nil {
				t.Error(err)
			}
		})
		<-waiting
	}
	if held := c.DB.Pool.Stat().AcquiredConns(); held > 0 {
		t.Errorf("%d connections are held while the embedder works", held)
	}
	wantWrite(t, c.Fact(port8080), schemas.Create, schemas.Active)
	close(proceed)
	edits.Wait()
	c.backfill()
}

func TestAWriteThatIsOvertakenPlansAgain(t *testing.T) {
	t.Parallel()
	var c court
	var once sync.Once
	c = court{New(t, watching(func(texts []string) error {
		// This is the last call of a model in the plan: the passage's, after the judging.
		if mention(texts, "Networking") {
			once.Do(func() { c.dated("2025-01-01", port8080) })
		}
		return nil
	})), t}
	if got := c.titled(schemas.Fact, "Networking", "The API port is now 9090."); len(got.Superseded) != 1 || got.Degraded != "" {
		t.Errorf("got %+v", got)
	}
	c.current("The API port is now 9090.")
}

// stallingJudge is the real models, with a judge that stops at pairs with a word until it may proceed.
type stallingJudge struct {
	engine.Models
	word             string
	stalled, proceed chan struct{}
}

func (m stallingJudge) Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error) {
	if strings.Contains(fmt.Sprint(pairs), m.word) {
		m.stalled <- struct{}{}
		<-m.proceed
	}
	return m.Models.Judge(ctx, pairs)
}

func TestAWriterThatStallsWhilePlanningAgainHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	var c court
	var first, second sync.Once
	judge := stallingJudge{word: "Thursday", stalled: make(chan struct{}, 100), proceed: make(chan struct{})}
	c = court{New(t, func(config *engine.Config) { judge.Models, config.Models = config.Models, &judge }, watching(func(texts []string) error {
		// Each write is overtaken at the end of its first plan.
		if mention(texts, "Billing") {
			first.Do(func() { c.dated("2025-01-01", "Invoices go out on Monday.") })
		}
		if mention(texts, "Networking") {
			second.Do(func() { c.dated("2025-01-01", port8080) })
		}
		return nil
	})), t}
	var slow sync.WaitGroup
	slow.Go(func() { c.titled(schemas.Fact, "Billing", "Invoices now go out on Thursday.") })
	<-judge.stalled
	if got := c.titled(schemas.Fact, "Networking", "The API port is now 9090."); len(got.Superseded) != 1 || got.Degraded != "" {
		t.Errorf("got %+v", got)
	}
	close(judge.proceed)
	slow.Wait()
	c.current("Invoices now go out on Thursday.", "The API port is now 9090.")
}

func TestWritersWhoCorrectEachOtherAtOnceLeaveOneClaim(t *testing.T) {
	t.Parallel()
	c := court{New(t), t}
	var writers sync.WaitGroup
	for n := range 32 {
		args := schemas.DraftArgs{WorkspaceID: c.Workspace.Name, Learning: Learning(schemas.Fact, fmt.Sprintf("The API port is %d.", 8100+n))}
		writers.Go(func() {
			if got, err := c.Draft(t.Context(), c.Agent, args); err != nil || got.Degraded != "" {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
	if writers.Wait(); stats(t, c.Fixture).Active != 1 {
		t.Errorf("got %+v", stats(t, c.Fixture))
	}
}

func TestAHugeWriteIsJudgedLater(t *testing.T) {
	t.Parallel()
	c := court{New(t), t}
	old := c.Fact(port8080)
	body := port9090
	for n := range 150 {
		body += fmt.Sprintf("\n\nCrate %d is red.", n)
	}
	if got := c.titled(schemas.Fact, "Notes", body); got.Status != schemas.Active || !strings.Contains(got.Degraded, "background") {
		t.Errorf("got %+v", got)
	}
	if c.backfill(); c.Read(old.ID).Status != schemas.Superseded {
		t.Errorf("after the backfill the old claim is %+v", c.Read(old.ID))
	}
}

func TestATextThatTheEmbedderRefusesStopsNoOther(t *testing.T) {
	t.Parallel()
	down := true
	c := court{New(t, watching(func(texts []string) error {
		if down || mention(texts, "unspeakable") {
			return errors.New("400 Bad Request")
		}
		return nil
	})), t}
	refused := c.Fact("The cellar holds an unspeakable cheese.")
	c.Fact(port8080)
	c.Fact(port9090)
	down = false
	c.backfill()
	c.current("The cellar holds an unspeakable cheese.", port9090)
	wantFirstHit(t, c.Fixture, "cheese", refused.ID)
}

func TestOnlyOneBackfillRunsAtATime(t *testing.T) {
	t.Parallel()
	var c court
	down, overlapped := true, false
	c = court{New(t, watching(func([]string) error {
		if down {
			return errors.New("503 Service Unavailable")
		}
		if !overlapped {
			overlapped = true
			var open int
			Must(0, c.DB.QueryRow(t.Context(), `SELECT count(*) FROM pg_stat_activity
				WHERE datname = current_database() AND state = 'idle in transaction'`).Scan(&open))(t)
			if held := c.DB.Pool.Stat().AcquiredConns(); open > 0 || held > 0 {
				t.Errorf("%d transactions and %d connections are held while the embedder works", open, held)
			}
			if more := Must(c.Backfill(t.Context()))(t); more || c.Health(t.Context()).Backlog["vectors"] != 1 {
				t.Error("a second backfill ran beside the first")
			}
		}
		return nil
	})), t}
	c.Fact(port8080)
	down = false
	c.backfill()
}

func TestTheSameWritesGiveTheSameVerdicts(t *testing.T) {
	t.Parallel()
	var learnings []schemas.Learning
	for n := range 25 {
		service, value := []string{"billing", "search", "upload", "mail"}[n%4], n*n%7
		learnings = append(learnings, Learning(schemas.Fact, fmt.Sprintf([]string{
			"The %s service listens on port 808%d.", "The %s service runs %d workers.", "The %s queue retries %d times.",
		}[n%3], service, value)))
	}
	shared := New(t)
	replay := func(batchSize int) (verdicts []string) {
		f := shared.Fresh(t, schemas.Autonomous)
		for batch := range slices.Chunk(learnings, batchSize) {
			for _, r := range Must(f.Submit(t.Context(), Must(f.OpenWorkspace(t.Context(), f.Workspace.ID))(t), engine.ActorOf(f.Agent, f.Workspace), engine.Batch{Learnings: batch}))(t) {
				verdicts = append(verdicts, fmt.Sprint(r.Verdict, len(r.Retired), len(r.Conflicts), r.Reason))
			}
		}
		return verdicts
	}
	first := replay(1)
	for _, batchSize := range []int{1, 7, 25} {
		if again := replay(batchSize); !slices.Equal(again, first) {
			t.Errorf("in batches of %d:\n%s\nand one by one:\n%s", batchSize, strings.Join(again, "\n"), strings.Join(first, "\n"))
		}
	}
}
