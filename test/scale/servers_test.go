// Package scale tests Gyrus on real Qdrant and Neo4j servers, which all its
// tests share. A test that stops one of them must not be parallel.
package scale

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/graph"
	"gyrus/graph/neo4j"
	"gyrus/internal/store"
	"gyrus/retrieval"
	"gyrus/retrieval/qdrant"
	"gyrus/schemas"
	"gyrus/test/stack"
)

// started are the servers to close at the end.
var started sync.Map

func TestMain(m *testing.M) {
	m.Run()
	for server := range started.Range {
		server.(*stack.Server).Close()
	}
}

func shared(start func() (*stack.Server, error), howToRun string) func(testing.TB) *stack.Server {
	once := sync.OnceValues(start)
	return func(tb testing.TB) *stack.Server {
		tb.Helper()
		server, err := once()
		if errors.Is(err, stack.ErrMissing) {
			tb.Skipf("%v. %s", err, howToRun)
		}
		if server != nil {
			started.Store(server, nil)
		}
		return enginetest.Must(server, err)(tb)
	}
}

const howToRunQdrant = "To run this test, put Qdrant's binary there. Most tests can also use the server at GYRUS_TEST_QDRANT_URL, with GYRUS_TEST_QDRANT_KEY."

var (
	ownQdrant   = shared(func() (*stack.Server, error) { return stack.Qdrant(false) }, howToRunQdrant)
	tlsQdrant   = shared(func() (*stack.Server, error) { return stack.Qdrant(true) }, howToRunQdrant)
	neo4jServer = shared(startNeo4j, "To run this test, install Java 17 and Maven.")
)

// startNeo4j also has the constraints made, which parallel tests would race to do.
func startNeo4j() (*stack.Server, error) {
	server, err := stack.Neo4j()
	if err != nil {
		return server, err
	}
	s, err := neo4j.Open(neo4j.Config{URL: server.URL, Password: server.Secret}, schemas.NewID())
	if err != nil {
		return server, err
	}
	return server, errors.Join(s.Reset(context.Background(), schemas.Mark{}), s.Close())
}

// anyQdrant is for a test that does not stop the server.
func anyQdrant(tb testing.TB) *stack.Server {
	tb.Helper()
	if address := os.Getenv("GYRUS_TEST_QDRANT_URL"); address != "" {
		return &stack.Server{URL: address, Secret: os.Getenv("GYRUS_TEST_QDRANT_KEY")}
	}
	return ownQdrant(tb)
}

// patient is the timeout for tests in which nothing should fall back.
const patient = 2 * time.Minute

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func mirrorConfig(tb testing.TB, db *store.DB) mirror.Config {
	return mirror.Config{DB: db, Log: slog.New(slog.NewTextHandler(tb.Output(), nil)), Timeout: patient}
}

// openQdrant opens a database's collection, which is deleted when the test ends.
func openQdrant(tb testing.TB, db *store.DB, server *stack.Server) *qdrant.Store {
	installation := enginetest.Must(db.Installation(tb.Context()))(tb)
	s := enginetest.Must(qdrant.Open(qdrant.Config{URL: server.URL, Key: server.Secret}, installation))(tb)
	tb.Cleanup(func() {
		_ = s.Drop(context.Background())
		_ = s.Close()
	})
	return s
}

func openNeo4j(tb testing.TB, db *store.DB) *neo4j.Store {
	server, installation := neo4jServer(tb), enginetest.Must(db.Installation(tb.Context()))(tb)
	s := enginetest.Must(neo4j.Open(neo4j.Config{URL: server.URL, Password: server.Secret}, installation))(tb)
	tb.Cleanup(func() { _ = s.Close() })
	return s
}

// unwanted is the fallback of a test in which the store itself must answer.
type unwanted struct{}

var errFellBack = errors.New("the read fell back")

func (unwanted) Candidates(context.Context, retrieval.Scope, retrieval.Query) (retrieval.Pool, error) {
	return retrieval.Pool{}, errFellBack
}

func (unwanted) NearestClaims(context.Context, retrieval.Scope, schemas.Kind, []retrieval.ClaimQuery, int) ([][]schemas.ClaimRef, error) {
	return nil, errFellBack
}

func (unwanted) Drop(schemas.ID) {}

func (unwanted) Edges(context.Context, graph.Scope, []schemas.ID, schemas.Relation, int) ([]schemas.Edge, error) {
	return nil, errFellBack
}

func (unwanted) Statements(context.Context, graph.Scope, []string, schemas.When, int) ([]schemas.Statement, error) {
	return nil, errFellBack
}

func (unwanted) Neighbours(context.Context, graph.Scope, []string, schemas.When, int) ([]schemas.NameTally, error) {
	return nil, errFellBack
}

func (unwanted) Names(context.Context, graph.Scope, schemas.NameFilter, schemas.When, int) ([]schemas.NameTally, error) {
	return nil, errFellBack
}

func (unwanted) About(context.Context, graph.Scope, string, schemas.When, int) ([]schemas.ID, error) {
	return nil, errFellBack
}

func (unwanted) Aliases(context.Context, graph.Scope, []string, schemas.AliasBasis) ([]schemas.Alias, error) {
	return nil, errFellBack
}

func (unwanted) Walk(context.Context, graph.Scope, schemas.ID, schemas.Relation, int, int) ([]schemas.Edge, error) {
	return nil, errFellBack
}
