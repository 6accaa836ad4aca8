// Package engine has one method for each command. It owns authorization,
// transactions and the order of steps.
//
// A command takes the caller and its arguments, validates them, and fails with
// a *schemas.Error when the caller can mend the cause. Subjects with commands of
// their own are subpackages, built on Authorize, Locate, Submit and Update.
//
// To follow a write, read write.go (the commands), plan.go (plan, then apply),
// candidates.go and judge.go (what it is compared with), and verdict.go (what is done).
package engine

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"gyrus/engine/mirror"
	"gyrus/graph"
	"gyrus/internal/hub"
	"gyrus/internal/metrics"
	"gyrus/internal/store"
	"gyrus/retrieval"
	"gyrus/retrieval/probe"
)

// Models is what the engine asks of a models.Set.
type Models interface {
	Settled() <-chan struct{}
	Degraded() []string
	EmbedderName() string
	EmbedderNamed() bool
	Comparable(name string) bool
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	EmbedQuery(ctx context.Context, query string) ([]float32, error)
	Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error)
}

// Config holds the engine's parts.
type Config struct {
	DB *store.DB
	// Models may be nil for a process that neither writes nor searches memories,
	// which then behaves as if they were unavailable.
	Models Models
	// Index defaults to the in-process one, and Graph to the one in Postgres.
	Index retrieval.Index
	Graph graph.Graph
	// Mirrors are the copies in Qdrant and Neo4j that each change must reach, and ToolServers
	// the connections that end with their workspace. These and Metrics may be nil.
	Mirrors     *mirror.Set
	ToolServers *hub.Pool
	Metrics     *metrics.Metrics
	// PublicURL is where people reach the dashboard, without a final slash.
	PublicURL string
	// Clock defaults to time.Now, and Log to slog's default.
	Clock func() time.Time
	Log   *slog.Logger
}

// IndexBudgetDefault is how many bytes the in-process index may hold.
const IndexBudgetDefault = 1 << 30

// Engine runs commands. It is safe for concurrent use.
type Engine struct {
	Config

	started time.Time
	// writers queues each workspace's writers in this process, so that they do
	// not each hold a connection while they wait for its lock.
	writers   queues
	overtaken staggered
	baseline  atomic.Pointer[float32]
	// calibration is made by the first search that has an embedder.
	calibration atomic.Pointer[retrieval.Calibration]
	probes      atomic.Pointer[probe.Set]
	phrases     phraseVectors
	// lastCommand is in Unix microseconds.
	lastCommand atomic.Int64
	llmFailure  atomic.Pointer[error]
}

// New returns an engine.
func New(config Config) *Engine {
	if config.Index == nil {
		config.Index = retrieval.NewLocal(config.DB, IndexBudgetDefault)
	}
	if config.Graph == nil {
		config.Graph = graph.Postgres{DB: config.DB}
	}
	if config.Clock == nil {
		config.Clock = time.Now
	}
	if config.Log == nil {
		config.Log = slog.Default()
	}
	return &Engine{Config: config, started: time.Now()}
}

// Now reads the clock, as precisely as Postgres stores it.
func (e *Engine) Now() time.Time { return e.Clock().UTC().Truncate(time.Microsecond) }

// LastCommand is when this process last granted access to a workspace.
func (e *Engine) LastCommand() time.Time { return time.UnixMicro(e.lastCommand.Load()) }

// ReportLLM has Health say that background work goes without the LLM, or with nil that it no longer does.
func (e *Engine) ReportLLM(failure error) { e.llmFailure.Store(&failure) }

// Health says whether the server is ready, and what it has to do without.
type Health struct {
	Ready    bool     `json:"ready"`
	Degraded []string `json:"degraded"`
	// Backlog counts the memories that await "vectors" and "judgments", and the changes that await "qdrant" and "neo4j".
	Backlog map[string]int `json:"backlog"`
}

// Health is ready once the models are loaded or given up, while Postgres answers.
func (e *Engine) Health(ctx context.Context) Health {
	health := Health{Ready: true, Degraded: []string{}, Backlog: map[string]int{}}
	if e.Models != nil {
		select {
		case <-e.Models.Settled():
			health.Degraded = append(health.Degraded, e.Models.Degraded()...)
		default:
			return Health{Degraded: []string{"The models are loading."}, Backlog: health.Backlog}
		}
	}
	vectors, judgments, err := e.DB.Backlog(ctx, e.EmbedderName())
	if err != nil {
		e.Log.WarnContext(ctx, "health check failed", "error", err)
		health.Ready, health.Degraded = false, append(health.Degraded, "Postgres does not answer.")
	}
	health.Backlog["vectors"], health.Backlog["judgments"] = vectors, judgments
	if vectors > 0 {
		health.Degraded = append(health.Degraded, fmt.Sprintf("A backlog of %d memories is found by words only until it is embedded.", vectors))
	}
	if failure := e.llmFailure.Load(); failure != nil && *failure != nil {
		health.Degraded = append(health.Degraded, "Background work goes on by rule alone: "+(*failure).Error()+".")
	}
	health.Degraded = append(health.Degraded, e.Mirrors.Report(ctx, health.Backlog)...)
	return health
}
