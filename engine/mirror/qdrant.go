package mirror

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"gyrus/internal/store"
	"gyrus/retrieval"
	"gyrus/retrieval/qdrant"
	"gyrus/schemas"
)

// tailSize is how far behind a copy may be and still serve, with the rest read from Postgres.
var tailSize = store.PageSize{Memories: 1000, Bytes: 2 << 20}

// tailsKept is how many tails are remembered. A batch of drafts asks for the same one many times.
const tailsKept = 16

// Index is the retrieval.Index in Qdrant. It holds nothing of a workspace but
// the changes that Qdrant has yet to apply, until it has to fall back.
type Index struct {
	*Mirror
	// Fallback answers when Qdrant cannot. It drops a workspace as soon as Qdrant answers for it again.
	Fallback retrieval.Index

	store    *qdrant.Store
	embedder Embedder

	mu    sync.Mutex
	tails map[schemas.ID]keptTail
}

type keptTail struct {
	*qdrant.Tail
	scope retrieval.Scope
	after int64
}

// Embedder names the vectors that an index holds. The engine is one.
type Embedder interface {
	EmbedderName() string
	// EmbedderNamed reports whether the name is final.
	EmbedderNamed() bool
}

// NewIndex returns the mirror of the search index in a store, with one embedder's vectors.
func NewIndex(config Config, s *qdrant.Store, embedder Embedder, fallback retrieval.Index) *Index {
	m := newMirror(config, "Qdrant", qdrantTarget{s, config.DB, embedder}, qdrant.Format, "searches use the in-process index")
	m.format = func() string {
		if !embedder.EmbedderNamed() {
			return ""
		}
		return qdrant.Format + " " + embedder.EmbedderName()
	}
	return &Index{Mirror: m, Fallback: fallback, store: s, embedder: embedder, tails: map[schemas.ID]keptTail{}}
}

// Candidates implements retrieval.Index.
func (x *Index) Candidates(ctx context.Context, scope retrieval.Scope, query retrieval.Query) (pool retrieval.Pool, _ error) {
	if x.answers(ctx, scope, func(ctx context.Context, view qdrant.View) (err error) {
		pool, err = view.Candidates(ctx, query)
		return err
	}) {
		return pool, nil
	}
	if ctx.Err() != nil {
		return pool, ctx.Err()
	}
	defer x.notePartial(ctx, scope.Workspace)
	return x.Fallback.Candidates(ctx, scope, query)
}

// NearestClaims implements retrieval.Index.
func (x *Index) NearestClaims(ctx context.Context, scope retrieval.Scope, kind schemas.Kind, claims []retrieval.ClaimQuery, k int) ([][]schemas.ClaimRef, error) {
	nearest := make([][]schemas.ClaimRef, 0, len(claims))
	for group := range slices.Chunk(claims, qdrant.ClaimsPerView) {
		var found [][]schemas.ClaimRef
		if !x.answers(ctx, scope, func(ctx context.Context, view qdrant.View) (err error) {
			found, err = view.NearestClaims(ctx, kind, group, k)
			return err
		}) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			rest, err := x.Fallback.NearestClaims(ctx, scope, kind, claims[len(nearest):], k)
			x.notePartial(ctx, scope.Workspace)
			return append(nearest, rest...), err
		}
		nearest = append(nearest, found...)
	}
	return nearest, nil
}

// Drop implements retrieval.Index.
func (x *Index) Drop(workspace schemas.ID) {
	x.Fallback.Drop(workspace)
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.tails, workspace)
}

type partialKey struct{}

// WatchPartial returns a context, and a flag that is set when a question under it is answered from only part of a workspace.
func WatchPartial(ctx context.Context) (context.Context, *atomic.Bool) {
	partial := new(atomic.Bool)
	return context.WithValue(ctx, partialKey{}, partial), partial
}

// notePartial follows an answer of the fallback.
func (x *Index) notePartial(ctx context.Context, workspace schemas.ID) {
	partial, watched := ctx.Value(partialKey{}).(*atomic.Bool)
	if standby, ok := x.Fallback.(*Standby); ok && watched && standby.Partial(workspace) {
		partial.Store(true)
	}
}

// answers asks a question of the copy and its tail, and reports whether the answer holds.
func (x *Index) answers(ctx context.Context, scope retrieval.Scope, ask func(context.Context, qdrant.View) error) bool {
	cursor, err := x.cursor(ctx, scope.Workspace)
	if err != nil || scope.Model != x.embedder.EmbedderName() || !x.breaker.closed() {
		return false
	}
	view := qdrant.View{Count: x.config.DB.TermCounts, Workspace: scope.Workspace, Tail: x.tail(ctx, scope, cursor.Stamp)}
	if view.Tail == nil {
		return false
	}
	var answered bool
	if cursor.Stamp == 0 {
		answered = ask(ctx, view) == nil
	} else {
		view.Store = x.store
		answered = x.read(ctx, cursor, func(ctx context.Context) error { return ask(ctx, view) })
	}
	if answered {
		x.Fallback.Drop(scope.Workspace)
	}
	return answered
}

// tail returns the changes after a stamp, or nil if there are too many or they cannot be read.
func (x *Index) tail(ctx context.Context, scope retrieval.Scope, after int64) *qdrant.Tail {
	x.mu.Lock()
	kept, found := x.tails[scope.Workspace]
	if after >= scope.Stamp {
		delete(x.tails, scope.Workspace)
	}
	x.mu.Unlock()
	if after >= scope.Stamp {
		return new(qdrant.Tail)
	}
	if found && kept.scope == scope && kept.after <= after {
		return kept.Tail
	}
	db := x.config.DB
	if end, latest, err := db.PageEnd(ctx, scope.Workspace, after, tailSize); err != nil || end < latest {
		return nil
	}
	tail, err := qdrant.ReadTail(ctx, db, scope, after)
	if err != nil {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.tails) >= tailsKept {
		clear(x.tails)
	}
	x.tails[scope.Workspace] = keptTail{tail, scope, after}
	return tail
}

type qdrantTarget struct {
	*qdrant.Store
	db       *store.DB
	embedder Embedder
}

func (t qdrantTarget) apply(ctx context.Context, batch schemas.Batch) (func(store.Queries) error, error) {
	counts, _, err := t.db.TermCounts(ctx, batch.Workspace, nil, nil)
	if err != nil {
		return nil, err
	}
	tallies, err := t.Apply(ctx, batch, t.embedder.EmbedderName(), counts)
	return func(q store.Queries) error { return q.SaveTallies(ctx, batch.Workspace, tallies) }, err
}

func (t qdrantTarget) compare(ctx context.Context, batch schemas.Batch) (expected, wrong int, err error) {
	return t.Compare(ctx, batch, t.embedder.EmbedderName())
}

func (qdrantTarget) clear(ctx context.Context, q store.Queries, workspace schemas.ID) error {
	return q.ClearTallies(ctx, workspace)
}
