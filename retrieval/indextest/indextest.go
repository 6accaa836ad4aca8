// Package indextest is the suite that every retrieval.Index passes.
package indextest

import (
	"math"
	"slices"
	"testing"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
)

// Model names the suite's vectors, and Dimensions is their size.
const (
	Model      = "indextest"
	Dimensions = 128
)

// Run tests an implementation. Each test calls open for an index that follows a new feed.
func Run(t *testing.T, open func(t *testing.T, feed retrieval.Feed) retrieval.Index) {
	for name, test := range map[string]func(*fixture){
		"FindsByWordsAndByVector":           findsByWordsAndByVector,
		"ReportsRawSignals":                 reportsRawSignals,
		"MatchesStemsIdentifiersAndScripts": matchesStemsIdentifiersAndScripts,
		"RespellsUnknownWords":              respellsUnknownWords,
		"FiltersBeforeTheCut":               filtersBeforeTheCut,
		"GivesEachFocusItsOwnCandidates":    givesEachFocusItsOwnCandidates,
		"ListsTheEntriesWithEachName":       listsTheEntriesWithEachName,
		"AddsThreadNeighbours":              addsThreadNeighbours,
		"LongDocumentLeavesRoomForOthers":   longDocumentLeavesRoomForOthers,
		"HidesInactiveMemories":             hidesInactiveMemories,
		"SearchesEarlierTimes":              searchesEarlierTimes,
		"FollowsEditsAndForgetting":         followsEditsAndForgetting,
		"IgnoresAnotherModelsVectors":       ignoresAnotherModelsVectors,
		"KeepsWorkspacesApart":              keepsWorkspacesApart,
		"FindsNearestCurrentClaims":         findsNearestCurrentClaims,
		"AlwaysFindsAnExactRepeat":          alwaysFindsAnExactRepeat,
	} {
		t.Run(name, func(t *testing.T) {
			f := &fixture{T: t, store: new(memstore.Store), workspace: schemas.NewID()}
			f.index = open(t, f.store)
			test(f)
		})
	}
}

type fixture struct {
	*testing.T
	store     *memstore.Store
	index     retrieval.Index
	workspace schemas.ID
}

func day(n int) time.Time { return time.Date(2024, time.March, n, 12, 0, 0, 0, time.UTC) }

// direction returns a unit vector at an angle, in degrees, within one plane.
func direction(degrees float64) schemas.Vector {
	v := make([]float32, Dimensions)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	v[0], v[Dimensions-1] = float32(cos), float32(sin)
	return vec.Quantize(v)
}

// add stores a memory without vectors, after any changes.
func (f *fixture) add(kind schemas.Kind, text string, changes ...func(*schemas.Memory)) *schemas.Memory {
	m := memstore.New(f.workspace, kind, day(1), text)
	for _, change := range changes {
		change(m)
	}
	f.store.Put(m)
	return m
}

// pointing gives all of a memory's texts one direction.
func pointing(degrees float64) func(*schemas.Memory) {
	return func(m *schemas.Memory) {
		m.VectorModel, m.Vectors = Model, schemas.Vectors{}
		for _, text := range retrieval.Texts(m) {
			m.Vectors[vec.Key(text)] = direction(degrees)
		}
	}
}

func (f *fixture) scope() retrieval.Scope {
	return retrieval.Scope{Workspace: f.workspace, Stamp: f.store.Stamp(), Model: Model}
}

// words returns a query for a text's terms, ten deep.
func words(typed string) retrieval.Query {
	query := retrieval.Query{Depth: 10}
	for _, term := range new(text.Analyzer).Terms(typed) {
		if !slices.Contains(query.Terms, retrieval.Term{Text: term}) {
			query.Terms = append(query.Terms, retrieval.Term{Text: term})
		}
	}
	return query
}

func (f *fixture) pool(query retrieval.Query) retrieval.Pool {
	f.Helper()
	pool, err := f.index.Candidates(f.Context(), f.scope(), query)
	if err != nil {
		f.Fatal(err)
	}
	return pool
}

// expect checks that a query's candidates are entries of exactly some memories.
func (f *fixture) expect(query retrieval.Query, want ...*schemas.Memory) {
	f.Helper()
	got := map[schemas.ID]bool{}
	for _, c := range f.pool(query).Candidates {
		got[c.Memory] = true
	}
	for _, m := range want {
		if !got[m.ID] {
			f.Errorf("terms %v: %q is missing", query.Terms, m.Title)
		}
	}
	if len(got) != len(want) {
		f.Errorf("terms %v: got %d memories, want %d", query.Terms, len(got), len(want))
	}
}

func (f *fixture) nearest(kind schemas.Kind, k int, claims ...retrieval.ClaimQuery) [][]schemas.ClaimRef {
	f.Helper()
	refs, err := f.index.NearestClaims(f.Context(), f.scope(), kind, claims, k)
	if err != nil || len(refs) != len(claims) {
		f.Fatalf("got %d lists for %d claims, and error %v", len(refs), len(claims), err)
	}
	return refs
}
