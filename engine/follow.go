package engine

import (
	"context"
	"math"
	"sync"
	"time"

	"gyrus/graph"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// phrasesKept bounds phraseVectors, which starts afresh when it is full.
const phrasesKept = 2048

// phraseVectors has the vectors of phrases such as "the owner of", which questions repeat.
type phraseVectors struct {
	sync.Mutex
	known map[uint64]schemas.Vector
}

// embedPhrase returns a phrase's vector. If the embedder fails, the search goes on without one.
func (e *Engine) embedPhrase(ctx context.Context, phrase string) (schemas.Vector, error) {
	key := vec.Key(phrase)
	e.phrases.Lock()
	vector, known := e.phrases.known[key]
	e.phrases.Unlock()
	if known {
		return vector, nil
	}
	embedding, err := e.Models.EmbedQuery(ctx, phrase)
	if err != nil {
		e.noteModelFailure(ctx, err)
		return vector, ctx.Err()
	}
	e.phrases.Lock()
	defer e.phrases.Unlock()
	if e.phrases.known == nil || len(e.phrases.known) == phrasesKept {
		e.phrases.known = map[uint64]schemas.Vector{}
	}
	e.phrases.known[key] = vec.Quantize(embedding)
	return e.phrases.known[key], nil
}

// walkGraph is the graph as a search asks it. A search never waits for the entities
// of the latest memories to be read, since the index finds those by their words.
type walkGraph struct{ graph.Graph }

func hurried(scope retrieval.Scope) graph.Scope {
	return graph.Scope{Workspace: scope.Workspace, Stamp: scope.Stamp, Hurried: true}
}

// Joined implements retrieval.Entities.
func (g walkGraph) Joined(ctx context.Context, scope retrieval.Scope, keys []string) (map[string][]string, error) {
	resolver, err := graph.Resolve(ctx, g.Graph, hurried(scope), keys, schemas.StatedAlias)
	joined := map[string][]string{}
	for node, all := range resolver.Nodes() {
		if len(all) > 1 || resolver.Object(node) != (schemas.ID{}) {
			for _, key := range all {
				joined[key] = all
			}
		}
	}
	return joined, err
}

// Newest implements retrieval.Entities.
func (g walkGraph) Newest(ctx context.Context, scope retrieval.Scope, key string, at time.Time, limit int) ([]schemas.ID, error) {
	return g.About(ctx, hurried(scope), key, schemas.When{At: at}, limit)
}

// ReadLatestEntities adds the next few changed memories to the graph, so that a search follows
// what was just written without waiting for background work, which also makes up for a failure.
func (e *Engine) ReadLatestEntities(ctx context.Context, workspace schemas.ID) {
	if _, err := (graph.Postgres{DB: e.DB}).Advance(ctx, graph.Scope{Workspace: workspace, Stamp: math.MaxInt64}); err != nil {
		e.Log.WarnContext(ctx, "the graph is left to background work", "error", err)
	}
}
