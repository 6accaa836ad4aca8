package graphtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"gyrus/graph"
	"gyrus/internal/store"
	"gyrus/schemas"
)

func day(n int) time.Time { return time.Date(2026, time.March, n, 0, 0, 0, 0, time.UTC) }

// fact stores a Fact whose claims hold from a day on.
func (f *fixture) fact(from int, claims ...string) schemas.ID {
	m := &schemas.Memory{ID: schemas.NewID(), WorkspaceID: f.scope.Workspace, Kind: schemas.Fact, Status: schemas.Active, Title: "Note"}
	for i, claim := range claims {
		m.Claims = append(m.Claims, schemas.Claim{ID: i + 1, Text: claim, From: day(from)})
	}
	f.change(func(w *store.Writes) {
		m.Stamp, f.memories[m.ID] = f.scope.Stamp, m
		w.SaveMemory(nil, m)
	})
	return m.ID
}

func (f *fixture) alter(id schemas.ID, alter func(*schemas.Memory)) {
	f.change(func(w *store.Writes) {
		before := f.memories[id].Clone()
		alter(f.memories[id])
		f.memories[id].Stamp = f.scope.Stamp
		w.SaveMemory(before, f.memories[id])
	})
}

func (f *fixture) said(key string, when schemas.When, limit int, want ...string) {
	f.Helper()
	f.settle(f.T, f.scope.Workspace)
	statements, err := f.graph.Statements(f.Context(), f.scope, []string{key}, when, limit)
	var got []string
	for _, s := range statements {
		got = append(got, graph.Text(f.memories[s.MemoryID], s))
	}
	if err != nil || !slices.Equal(got, want) {
		f.Fatalf("of %s: got %q (%v), want %q", key, got, err, want)
	}
}

func showTallies(tallies []schemas.NameTally) string {
	var shown []string
	for _, t := range tallies {
		shown = append(shown, strings.Join(append([]string{t.Name, fmt.Sprint(t.Statements)}, t.Relations...), " "))
	}
	return strings.Join(shown, ", ")
}

func (f *fixture) beside(key string, when schemas.When, want string) {
	f.Helper()
	f.settle(f.T, f.scope.Workspace)
	if got, err := f.graph.Neighbours(f.Context(), f.scope, []string{key}, when, 20); err != nil || showTallies(got) != want {
		f.Fatalf("beside %s: got %q (%v), want %q", key, showTallies(got), err, want)
	}
}

func (f *fixture) named(filter schemas.NameFilter, want string) {
	f.Helper()
	f.settle(f.T, f.scope.Workspace)
	if got, err := f.graph.Names(f.Context(), f.scope, filter, schemas.When{}, 20); err != nil || showTallies(got) != want {
		f.Fatalf("got the names %q (%v), want %q", showTallies(got), err, want)
	}
}

func (f *fixture) node(key, want string) {
	f.Helper()
	f.settle(f.T, f.scope.Workspace)
	if r, err := graph.Resolve(f.Context(), f.graph, f.scope, []string{key}, schemas.ShortForm); err != nil || r.Node(key) != want {
		f.Fatalf("%s is shown under %q (%v), want %q", key, r.Node(key), err, want)
	}
}

func datesItsEdges(f *fixture) {
	const before, after, other = "Omar works at Corvid.", "Omar works at Solvik.", "Ana Silva met Omar."
	old := f.fact(1, before)
	f.fact(2, other)
	f.alter(f.fact(5, after), func(m *schemas.Memory) { m.Claims[0].Relation = "works_at" })
	f.alter(old, func(m *schemas.Memory) { m.Status, m.EndedAt, m.Claims[0].Until = schemas.Superseded, day(6), day(6) })

	f.said("omar", schemas.When{}, 10, after, other)
	f.said("omar", schemas.When{}, 1, after)
	f.said("omar", schemas.When{At: day(3)}, 10, before, other)
	f.said("omar", schemas.When{At: day(6)}, 10, after, other)
	f.said("omar", schemas.When{Past: true}, 10, before, after, other)
	f.beside("omar", schemas.When{}, "Ana Silva 1, Solvik 1 works_at")
	f.beside("omar", schemas.When{At: day(1)}, "Corvid 1")
	f.named(schemas.NameFilter{}, "Omar 2, Ana Silva 1, Solvik 1")
	f.named(schemas.NameFilter{Contains: "s"}, "Ana Silva 1, Solvik 1")
}

func leavesOutHiddenTimes(f *fixture) {
	const claim = "Omar lives in Porto."
	id := f.fact(1, claim)
	f.alter(id, func(m *schemas.Memory) { m.Gaps = []schemas.Period{{From: day(3), Until: day(5)}} })
	f.said("porto", schemas.When{At: day(2)}, 10, claim)
	f.said("porto", schemas.When{At: day(4)}, 10)
	f.said("porto", schemas.When{}, 10, claim)
	f.alter(id, func(m *schemas.Memory) { m.Status = schemas.Pending })
	f.said("porto", schemas.When{Past: true}, 10)
}

func countsADoubtfulNameOnceItIsSure(f *fixture) {
	f.fact(1, "Checkout is hosted in Dublin.")
	f.beside("dublin", schemas.When{}, "")
	f.named(schemas.NameFilter{Keys: []string{"checkout"}}, "Checkout 1")
	sure := f.fact(2, "Omar owns Checkout.")
	f.beside("dublin", schemas.When{}, "Checkout 1")
	f.forget(sure)
	f.named(schemas.NameFilter{}, "Dublin 1")
}

func joinsAFirstNameThatOnlyOneFits(f *fixture) {
	f.fact(1, "Priya likes tea.", "Priya Nair owns Checkout.", "We use Amazon Web Services (AWS).")
	f.node("priya", "priya nair")
	f.node("aws", "amazon web services")
	second := f.fact(2, "Priya Rao joined in March.")
	f.node("priya", "priya")
	f.forget(second)
	f.node("priya", "priya nair")
	f.newWorkspace()
	f.fact(1, "Omar likes tea.")
	f.node("priya", "priya")
	f.said("priya", schemas.When{}, 10)
}

func listsWhatIsAboutAName(f *fixture) {
	old, home := f.fact(1, "Omar works at Corvid."), f.fact(2, "Omar lives in Porto.")
	f.fact(3, "Ana Silva met Omar.")
	job := f.fact(4, "Omar works at Solvik.")
	f.alter(old, func(m *schemas.Memory) { m.Claims[0].Until = day(4) })
	f.settle(f.T, f.scope.Workspace)
	for _, c := range []struct {
		when  schemas.When
		limit int
		want  []schemas.ID
	}{{schemas.When{}, 5, []schemas.ID{job, home}}, {schemas.When{}, 1, []schemas.ID{job}}, {schemas.When{At: day(3)}, 5, []schemas.ID{home, old}}} {
		if got, err := f.graph.About(f.Context(), f.scope, "omar", c.when, c.limit); err != nil || !slices.Equal(got, c.want) {
			f.Errorf("%+v: got %v (%v)", c, got, err)
		}
	}
}

func leavesOutWeakerAliases(f *fixture) {
	f.fact(1, "Priya Nair uses Amazon Web Services (AWS).")
	f.settle(f.T, f.scope.Workspace)
	got, err := f.graph.Aliases(f.Context(), f.scope, []string{"priya nair", "amazon web services", "aws"}, schemas.StatedAlias)
	if want := []schemas.Alias{{Key: "aws", Target: "amazon web services", Basis: schemas.StatedAlias}}; err != nil || !slices.Equal(got, want) {
		f.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func matchesAModelOfRandomClaims(f *fixture) {
	random := rand.New(rand.NewPCG(11, 11))
	people := []string{"Ana", "Ivan", "Lena", "Omar"}
	pairs := map[schemas.ID][2]int{}
	var ids []schemas.ID
	for step := range 40 {
		switch at := random.Perm(len(people)); {
		case len(ids) > 0 && random.IntN(3) == 0:
			id := ids[0]
			if ids = ids[1:]; random.IntN(2) == 0 {
				f.forget(id)
			} else {
				f.alter(id, func(m *schemas.Memory) { m.Claims[0].Until = day(2) })
			}
			delete(pairs, id)
		default:
			id := f.fact(1, people[at[0]]+" manages "+people[at[1]]+".")
			ids, pairs[id] = append(ids, id), [2]int{at[0], at[1]}
		}
		if step%5 == 4 {
			tallies := make([]schemas.NameTally, len(people))
			for _, pair := range pairs {
				if other := pair[0] + pair[1]; slices.Contains(pair[:], 0) {
					tallies[other] = schemas.NameTally{Name: people[other], Statements: tallies[other].Statements + 1}
				}
			}
			slices.SortStableFunc(tallies, func(a, b schemas.NameTally) int { return b.Statements - a.Statements })
			f.beside("ana", schemas.When{}, showTallies(slices.DeleteFunc(tallies, func(t schemas.NameTally) bool { return t.Statements == 0 })))
		}
	}
}
