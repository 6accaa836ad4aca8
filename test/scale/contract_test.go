package scale

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/engine/walktest"
	"gyrus/graph/graphtest"
	"gyrus/internal/store"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/indextest"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
)

func TestNeo4jIsAGraph(t *testing.T) {
	t.Parallel()
	f := enginetest.New(t, enginetest.WithoutModels)
	g := mirror.NewGraph(mirrorConfig(t, f.DB), openNeo4j(t, f.DB))
	t.Run("BeforeItsJobs", func(t *testing.T) { graphtest.Run(t, f.DB, g, func(*testing.T, schemas.ID) {}) })
	g.Fallback = unwanted{}
	t.Run("CaughtUp", func(t *testing.T) {
		graphtest.Run(t, f.DB, g, func(t *testing.T, workspace schemas.ID) { must(t, g.CatchUp(t.Context(), workspace)) })
	})
}

func TestNeo4jServesTheWalk(t *testing.T) {
	t.Parallel()
	f := enginetest.New(t)
	g := mirror.NewGraph(mirrorConfig(t, f.DB), openNeo4j(t, f.DB))
	f.Graph = g
	// Only a join or a parting reads the entities into Postgres here. In the other tests they can come only from Neo4j.
	walktest.Run(t, f, func(t *testing.T, workspace schemas.ID) { must(t, g.CatchUp(t.Context(), workspace)) })
}

// follower is the index in Qdrant for a feed that is not Postgres. Before each
// question it copies the feed's changes there, and runs a job after some of them.
type follower struct {
	*mirror.Index
	t      *testing.T
	f      *enginetest.Fixture
	feed   retrieval.Feed
	copied map[schemas.ID]int64
	// jobAfter says whether Qdrant is brought up to date after change number i of count.
	jobAfter func(i, count int) bool
}

func (x *follower) follow(scope retrieval.Scope) retrieval.Scope {
	ctx, db, id := x.t.Context(), x.f.DB, scope.Workspace
	if _, known := x.copied[id]; !known {
		must(x.t, db.CreateWorkspace(ctx, schemas.Workspace{ID: id, OrganizationID: x.f.Workspace.OrganizationID, Name: "w" + id.String()}))
	}
	var changed []*schemas.Memory
	x.copied[id] = enginetest.Must(x.feed.Changes(ctx, id, x.copied[id], func(m *schemas.Memory) { changed = append(changed, m) }))(x.t)
	for i, m := range changed {
		must(x.t, db.InTx(ctx, func(q store.Queries) error {
			m.Stamp = enginetest.Must(q.LockWorkspace(ctx, id))(x.t)
			before := append(enginetest.Must(q.Memories(ctx, id, []schemas.ID{m.ID}))(x.t), nil)[0]
			writes := store.Writes{Workspace: id}
			if m.Forgotten {
				writes.ForgetMemory(cmp.Or(before, m), m.Stamp)
			} else {
				writes.SaveMemory(before, m)
			}
			return q.Send(ctx, &writes)
		}))
		if x.jobAfter(i, len(changed)) {
			must(x.t, x.CatchUp(ctx, id))
		}
	}
	scope.Stamp = enginetest.Must(db.WorkspaceByID(ctx, id))(x.t).Stamp
	return scope
}

func (x *follower) Candidates(ctx context.Context, scope retrieval.Scope, query retrieval.Query) (retrieval.Pool, error) {
	return x.Index.Candidates(ctx, x.follow(scope), query)
}

func (x *follower) NearestClaims(ctx context.Context, scope retrieval.Scope, kind schemas.Kind, claims []retrieval.ClaimQuery, k int) ([][]schemas.ClaimRef, error) {
	return x.Index.NearestClaims(ctx, x.follow(scope), kind, claims, k)
}

func TestQdrantIsAnIndex(t *testing.T) {
	t.Parallel()
	f := enginetest.New(t, enginetest.WithoutModels)
	index := mirror.NewIndex(mirrorConfig(t, f.DB), openQdrant(t, f.DB, anyQdrant(t)), named(indextest.Model), unwanted{})
	open := func(jobAfter func(i, count int) bool) func(*testing.T, retrieval.Feed) retrieval.Index {
		return func(t *testing.T, feed retrieval.Feed) retrieval.Index {
			return &follower{Index: index, t: t, f: f, feed: feed, copied: map[schemas.ID]int64{}, jobAfter: jobAfter}
		}
	}
	// The suite's vectors are of another size than the collection starts with, so this also has it made anew.
	sized := schemas.NewID()
	feed := new(memstore.Store)
	feed.Put(randomMemory(rand.New(rand.NewPCG(1, 1)), sized, nil))
	open(func(int, int) bool { return true })(t, feed).(*follower).follow(retrieval.Scope{Workspace: sized})

	for name, jobAfter := range map[string]func(i, count int) bool{
		"CaughtUp":      func(i, count int) bool { return i == count-1 },
		"HalfWay":       func(i, count int) bool { return i+1 == count/2 },
		"BeforeItsJobs": func(int, int) bool { return false },
	} {
		t.Run(name, func(t *testing.T) { indextest.Run(t, open(jobAfter)) })
	}
	t.Run("AnswersAsTheInProcessIndexDoes", func(t *testing.T) {
		random, feed := rand.New(rand.NewPCG(2, 2)), new(memstore.Store)
		matchesLocal(t, random, feed, open(func(int, int) bool { return random.IntN(6) == 0 })(t, feed))
	})
}

var vocabulary = strings.Fields("anchor basket candle dragon engine falcon garden harbour island jacket kettle ladder")

func randomVector(random *rand.Rand) schemas.Vector {
	v := make([]float32, indextest.Dimensions)
	for i := range v {
		v[i] = float32(random.NormFloat64() / math.Sqrt(indextest.Dimensions))
	}
	return vec.Quantize(v)
}

func randomDay(random *rand.Rand) time.Time {
	return time.Date(2024, time.March, 1+random.IntN(9), 0, 0, 0, 0, time.UTC)
}

// randomMemory returns an embedded Fact or Moment. A Moment takes the next place in a thread.
func randomMemory(random *rand.Rand, workspace schemas.ID, thread *place) *schemas.Memory {
	var sentences []string
	for range 1 + random.IntN(2) {
		sentences = append(sentences, fmt.Sprintf("%s %s.", vocabulary[random.IntN(len(vocabulary))], vocabulary[random.IntN(len(vocabulary))]))
	}
	m := memstore.New(workspace, schemas.Fact, randomDay(random), sentences...)
	if thread != nil && random.IntN(2) == 0 {
		m.Kind, m.Claims, m.Thread, m.Position = schemas.Moment, nil, thread.id, thread.next
		thread.next++
	}
	if len(m.Claims) > 1 && random.IntN(2) == 0 {
		m.Claims[0].Until = randomDay(random)
	}
	m.Tags, m.VectorModel, m.Vectors = vocabulary[:random.IntN(2)], indextest.Model, schemas.Vectors{}
	for _, text := range retrieval.Texts(m) {
		m.Vectors[vec.Key(text)] = randomVector(random)
	}
	return m
}

type place struct {
	id   schemas.ID
	next int
}

// matchesLocal edits a workspace at random, and compares the pools of random queries.
func matchesLocal(t *testing.T, random *rand.Rand, feed *memstore.Store, index retrieval.Index) {
	local, workspace, thread := retrieval.NewLocal(feed, math.MaxInt64), schemas.NewID(), &place{id: schemas.NewID()}
	var memories []*schemas.Memory
	for round := range 30 {
		for range 4 {
			m := randomMemory(random, workspace, thread)
			switch at := random.IntN(3*len(memories) + 1); {
			case at >= len(memories):
				memories = append(memories, m)
				feed.Put(m)
			case random.IntN(2) == 0:
				m.ID = memories[at].ID
				feed.Put(m)
			default:
				feed.Forget(memories[at])
			}
		}
		// Equal scores may be cut either way, so only a query by vector is shallow.
		query := retrieval.Query{Depth: 1000, Reach: 1, Terms: []retrieval.Term{{Text: "anchor"}, {Text: "dragn", Word: "dragn"}}}
		if round%2 == 0 {
			query = retrieval.Query{Depth: 4, Reach: 1, Vector: randomVector(random), Focus: []retrieval.Focus{{Kind: schemas.Moment}}}
		}
		if query.Filter.Tags = vocabulary[:random.IntN(2)]; round%3 == 0 {
			query.Filter.AsOf = randomDay(random)
		}
		scope := retrieval.Scope{Workspace: workspace, Stamp: feed.Stamp(), Model: indextest.Model}
		got := describe(enginetest.Must(index.Candidates(t.Context(), scope, query))(t))
		if want := describe(enginetest.Must(local.Candidates(t.Context(), scope, query))(t)); got != want {
			t.Fatalf("round %d: got\n%s\nwant\n%s", round, got, want)
		}
	}
}

func describe(pool retrieval.Pool) string {
	lines := []string{fmt.Sprint(pool.Terms, pool.Entries, pool.MeanLength)}
	for _, c := range pool.Candidates {
		lines = append(lines, fmt.Sprintf("%v %.2f %v %v", *c.Entry, c.Cosine, c.HasCosine, c.Matches))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestQdrantIsRebuiltForAnotherEmbedder(t *testing.T) {
	t.Parallel()
	f := enginetest.New(t)
	config, s := mirrorConfig(t, f.DB), openQdrant(t, f.DB, anyQdrant(t))
	fact := f.Fact("Builds run on Debian 12")
	must(t, mirror.NewIndex(config, s, named("an earlier embedder"), unwanted{}).CatchUp(t.Context(), f.Workspace.ID))

	index := mirror.NewIndex(config, s, named(f.EmbedderName()), unwanted{})
	f.Index = index
	for _, wantDue := range []int{1, 0} {
		if hits := f.Hits(schemas.SearchArgs{Query: "Which Linux distribution does CI use?"}); len(hits) != 1 || hits[0].ID != fact.ID {
			t.Errorf("a search by meaning gave %+v", hits)
		}
		if due := enginetest.Must(index.Sweep(t.Context()))(t); len(due) != wantDue {
			t.Errorf("got %d workspaces to update, want %d", len(due), wantDue)
		}
		must(t, index.CatchUp(t.Context(), f.Workspace.ID))
	}
}

func TestQdrantIsLeftAloneUntilTheEmbedderIsNamed(t *testing.T) {
	t.Parallel()
	f := enginetest.New(t)
	config, s := mirrorConfig(t, f.DB), openQdrant(t, f.DB, anyQdrant(t))
	f.Fact("Builds run on Debian 12")
	index := mirror.NewIndex(config, s, f.Engine, unwanted{})
	must(t, index.CatchUp(t.Context(), f.Workspace.ID))

	must(t, mirror.NewIndex(config, s, downloading{"a model"}, unwanted{}).CatchUp(t.Context(), f.Workspace.ID))
	if due := enginetest.Must(index.Sweep(t.Context()))(t); len(due) != 0 {
		t.Error("a server that has yet to download its embedder changed the copy")
	}
}

// downloading is an embedder whose name is not final.
type downloading struct{ named }

func (downloading) EmbedderNamed() bool { return false }

// named is an embedder whose name is known from the start.
type named string

func (n named) EmbedderName() string { return string(n) }
func (named) EmbedderNamed() bool    { return true }
