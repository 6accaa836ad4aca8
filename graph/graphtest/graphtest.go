// Package graphtest is the suite that every graph.Graph passes.
package graphtest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"gyrus/graph"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// Run tests a graph that follows a database. It calls settle before each
// question, for an implementation that has to be brought up to date.
func Run(t *testing.T, db *store.DB, g graph.Graph, settle func(t *testing.T, workspace schemas.ID)) {
	user, organization := schemas.User{ID: schemas.NewID(), Name: "graphtest"}, schemas.NewID()
	if err := cmp.Or(db.CreateUser(t.Context(), user), db.CreateOrganization(t.Context(), organization, "graphtest", user.ID)); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]func(*fixture){
		"FindsEdgesAtEitherEnd":      findsEdgesAtEitherEnd,
		"OrdersBeforeTheCut":         ordersBeforeTheCut,
		"WalksNearerEdgesFirst":      walksNearerEdgesFirst,
		"FollowsChanges":             followsChanges,
		"KeepsWorkspacesApart":       keepsWorkspacesApart,
		"MatchesAModelOfRandomEdits": matchesAModelOfRandomEdits,

		"DatesItsEdges":                   datesItsEdges,
		"LeavesOutHiddenTimes":            leavesOutHiddenTimes,
		"CountsADoubtfulNameOnceItIsSure": countsADoubtfulNameOnceItIsSure,
		"JoinsAFirstNameThatOnlyOneFits":  joinsAFirstNameThatOnlyOneFits,
		"ListsWhatIsAboutAName":           listsWhatIsAboutAName,
		"LeavesOutWeakerAliases":          leavesOutWeakerAliases,
		"MatchesAModelOfRandomClaims":     matchesAModelOfRandomClaims,
	} {
		t.Run(name, func(t *testing.T) {
			f := &fixture{T: t, db: db, graph: g, settle: settle, organization: organization}
			f.newWorkspace()
			test(f)
		})
	}
}

type fixture struct {
	*testing.T
	db           *store.DB
	graph        graph.Graph
	settle       func(*testing.T, schemas.ID)
	organization schemas.ID
	scope        graph.Scope
	memories     map[schemas.ID]*schemas.Memory
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) newWorkspace() {
	id := schemas.NewID()
	f.must(f.db.CreateWorkspace(f.Context(), schemas.Workspace{ID: id, OrganizationID: f.organization, Name: "w" + id.String()}))
	f.scope, f.memories = graph.Scope{Workspace: id}, map[schemas.ID]*schemas.Memory{}
}

// change makes writes under a new stamp.
func (f *fixture) change(write func(*store.Writes)) {
	f.must(f.db.InTx(f.Context(), func(q store.Queries) (err error) {
		if f.scope.Stamp, err = q.LockWorkspace(f.Context(), f.scope.Workspace); err != nil {
			return err
		}
		writes := store.Writes{Workspace: f.scope.Workspace}
		write(&writes)
		return q.Send(f.Context(), &writes)
	}))
}

// add stores memories of several statuses, and returns their ids in order.
func (f *fixture) add(count int) (ids []schemas.ID) {
	statuses := []schemas.Status{schemas.Active, schemas.Archived, schemas.Pending}
	f.change(func(w *store.Writes) {
		for i := range count {
			m := &schemas.Memory{ID: schemas.NewID(), WorkspaceID: f.scope.Workspace, Kind: schemas.Fact, Status: statuses[i%len(statuses)], Stamp: f.scope.Stamp}
			w.SaveMemory(nil, m)
			ids, f.memories[m.ID] = append(ids, m.ID), m
		}
	})
	return ids
}

// edit adds or removes edges. As the engine does, it stamps only one end of each.
func (f *fixture) edit(do func(*store.Writes, schemas.Edge), edges ...schemas.Edge) {
	f.change(func(w *store.Writes) {
		for _, edge := range edges {
			end := f.memories[[]schemas.ID{edge.From, edge.To}[f.scope.Stamp%2]]
			end.Stamp = f.scope.Stamp
			w.SaveMemory(end, end)
			do(w, edge)
		}
	})
}

func (f *fixture) relate(edges ...schemas.Edge) { f.edit((*store.Writes).SaveEdge, edges...) }

func (f *fixture) forget(id schemas.ID) {
	f.change(func(w *store.Writes) { w.ForgetMemory(f.memories[id], f.scope.Stamp) })
}

func (f *fixture) edges(ids []schemas.ID, relation schemas.Relation, limit int, want ...schemas.Edge) {
	f.Helper()
	f.settle(f.T, f.scope.Workspace)
	if got, err := f.graph.Edges(f.Context(), f.scope, ids, relation, limit); err != nil || !slices.Equal(got, want) {
		f.Fatalf("got edges %v (%v), want %v", got, err, want)
	}
}

func (f *fixture) walk(start schemas.ID, relation schemas.Relation, depth, limit int, want ...schemas.Edge) {
	f.Helper()
	f.settle(f.T, f.scope.Workspace)
	if got, err := f.graph.Walk(f.Context(), f.scope, start, relation, depth, limit); err != nil || !slices.Equal(got, want) {
		f.Fatalf("got the walk %v (%v), want %v", got, err, want)
	}
}

func edge(from schemas.ID, relation schemas.Relation, to schemas.ID) schemas.Edge {
	return schemas.Edge{From: from, To: to, Relation: relation}
}

func findsEdgesAtEitherEnd(f *fixture) {
	m := f.add(5)
	in, out, far := edge(m[0], schemas.Precedes, m[1]), edge(m[1], schemas.Supports, m[2]), edge(m[2], schemas.Supports, m[3])
	f.relate(in, out, far)
	f.edges(m[1:2], "", 10, in, out)
	f.edges(m[1:2], schemas.Supports, 10, out)
	f.edges([]schemas.ID{m[0], m[1], m[1]}, "", 10, in, out)
	f.edges([]schemas.ID{m[4], schemas.NewID()}, "", 10)
	f.edges(nil, "", 10)
}

func ordersBeforeTheCut(f *fixture) {
	m := f.add(3)
	ordered := []schemas.Edge{
		{From: m[2], To: m[1], Relation: schemas.Contradicts, Open: true},
		edge(m[0], schemas.Contradicts, m[1]), edge(m[1], schemas.PartOf, m[2]), edge(m[1], schemas.Precedes, m[2]),
		edge(m[0], schemas.RelatedTo, m[1]), edge(m[1], schemas.RelatedTo, m[0]), edge(m[1], schemas.RelatedTo, m[2]),
	}
	for _, e := range slices.Backward(ordered) {
		f.relate(e)
	}
	f.edges(m[1:2], "", 10, ordered...)
	f.edges(m[1:2], "", 3, ordered[:3]...)
}

func walksNearerEdgesFirst(f *fixture) {
	m := f.add(5)
	near, back := edge(m[0], schemas.Supports, m[1]), edge(m[2], schemas.Supports, m[0])
	across, second, third := edge(m[1], schemas.DerivedFrom, m[2]), edge(m[3], schemas.Supports, m[1]), edge(m[3], schemas.Supports, m[4])
	f.relate(near, back, across, second, third)
	f.walk(m[0], "", 1, 10, near, back)
	f.walk(m[0], "", 2, 10, near, back, across, second)
	f.walk(m[0], "", 2, 3, near, back, across)
	f.walk(m[0], schemas.Supports, 2, 10, near, back, second)
	f.walk(m[0], schemas.DerivedFrom, 2, 10)
}

func followsChanges(f *fixture) {
	m := f.add(3)
	doubt, other := schemas.Edge{From: m[1], To: m[0], Relation: schemas.Contradicts, Open: true}, edge(m[0], schemas.RelatedTo, m[2])
	f.relate(doubt, other)
	f.edges(m[:1], "", 10, doubt, other)
	doubt.Open = false
	f.relate(doubt)
	f.edges(m[:1], "", 10, doubt, other)
	f.edit((*store.Writes).DeleteEdge, doubt)
	f.edges(m[:2], "", 10, other)
	f.forget(m[2])
	f.edges(m, "", 10)
}

func keepsWorkspacesApart(f *fixture) {
	m := f.add(2)
	e := edge(m[0], schemas.Supports, m[1])
	f.relate(e)
	f.edges(m, "", 10, e)
	f.newWorkspace()
	f.add(1)
	f.edges(m, "", 10)
	f.walk(m[0], "", 2, 10)
}

func matchesAModelOfRandomEdits(f *fixture) {
	random := rand.New(rand.NewPCG(7, 7))
	m := f.add(6)
	var model []schemas.Edge
	for range 80 {
		at := random.Perm(len(m))
		e := edge(m[at[0]], []schemas.Relation{schemas.RelatedTo, schemas.Supports}[random.IntN(2)], m[at[1]])
		switch had := slices.Index(model, e); {
		case random.IntN(10) == 0:
			f.forget(e.From)
			model = slices.DeleteFunc(model, func(other schemas.Edge) bool { return other.From == e.From || other.To == e.From })
			m[at[0]] = f.add(1)[0]
		case had >= 0:
			f.edit((*store.Writes).DeleteEdge, e)
			model = slices.Delete(model, had, had+1)
		default:
			f.relate(e)
			model = append(model, e)
		}
		if random.IntN(5) == 0 {
			slices.SortFunc(model, func(a, b schemas.Edge) int {
				return cmp.Or(cmp.Compare(a.Relation, b.Relation), a.From.Compare(b.From), a.To.Compare(b.To))
			})
			f.edges(m, "", 100, model...)
		}
	}
}
