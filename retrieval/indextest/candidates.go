package indextest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gyrus/internal/parse"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
)

func findsByWordsAndByVector(f *fixture) {
	f.expect(words("anything"))
	byWords := f.add(schemas.Fact, "Billing depends on Redis", pointing(90))
	byVector := f.add(schemas.Fact, "Invoices need the cache", pointing(5))
	f.add(schemas.Fact, "Lunch is at noon", pointing(60))
	f.add(schemas.Fact, "Redis was mentioned in a long meeting about many other things", pointing(80))
	query := words("billing redis")
	query.Depth, query.Vector = 1, direction(0)
	f.expect(query, byWords, byVector)
}

func reportsRawSignals(f *fixture) {
	m := f.add(schemas.Moment, "Ana: restarted Redis, then Redis crashed?", pointing(60), func(m *schemas.Memory) {
		m.Tags, m.Entities, m.Pinned = []string{"Redis"}, []string{"Ana"}, true
		m.Dates = []schemas.Period{{From: day(2), Until: day(3)}}
	})
	f.add(schemas.Fact, "Lunch starts early")
	query := words("crash redis unheard")
	query.Vector = direction(0)
	pool := f.pool(query)
	wantTerms := []retrieval.TermCount{{Text: "crash", Entries: 1}, {Text: "redi", Entries: 1}, {Text: "unheard"}}
	if !slices.Equal(pool.Terms, wantTerms) || pool.Entries != 2 || math.Abs(pool.MeanLength-4) > 0.01 || len(pool.Candidates) != 1 {
		f.Fatalf("got %+v", pool)
	}
	c := pool.Candidates[0]
	if want := []retrieval.Match{{Term: 1, At: 2}, {Term: 1, At: 3}, {Term: 0, At: 4}}; !slices.Equal(c.Matches, want) {
		f.Errorf("got matches %v, want %v", c.Matches, want)
	}
	if !c.HasCosine || math.Abs(float64(c.Cosine)-0.5) > 0.02 {
		f.Errorf("got cosine %v, want 0.5", c.Cosine)
	}
	if c.Memory != m.ID || c.Kind != schemas.Moment || !c.Pinned || !c.Specific || c.Speaker != "ana" || c.Length != 5 ||
		!c.OccurredAt.Equal(day(1)) || len(c.Dates) != 1 || !c.Dates[0].From.Equal(day(2)) {
		f.Errorf("got entry %+v", *c.Entry)
	}
}

func matchesStemsIdentifiersAndScripts(f *fixture) {
	for query, text := range map[string]string{
		"deploy": "Deploying takes an hour", "ERR_4012": "The gateway gave err_4012", "备份": "部署前必须备份数据库", "feed.go": "See store/feed.go",
	} {
		f.expect(words(query), f.add(schemas.Fact, text))
	}
}

func respellsUnknownWords(f *fixture) {
	m := f.add(schemas.Fact, "Kubernetes runs the workers")
	query := retrieval.Query{Depth: 10, Terms: []retrieval.Term{{Text: "kuberntes", Word: "Kuberntes"}}}
	f.expect(query, m)
	if got := f.pool(query).Terms[0]; got != (retrieval.TermCount{Text: "kubernet", Entries: 1}) {
		f.Errorf("got %+v", got)
	}
}

// crowd stores more good matches for "backup" and direction 0 than a query is deep.
func (f *fixture) crowd() {
	for i := range 30 {
		f.add(schemas.Fact, fmt.Sprintf("Backup backup %d", i), pointing(0))
	}
}

const poorMatch = "Take one backup before changing anything important anywhere"

func filtersBeforeTheCut(f *fixture) {
	f.crowd()
	routine := f.add(schemas.Routine, poorMatch, pointing(70), func(m *schemas.Memory) { m.Tags = []string{"ops"} })
	tagged := f.add(schemas.Fact, poorMatch, pointing(70), func(m *schemas.Memory) { m.Tags = []string{"DB", "ops"} })
	former := f.add(schemas.Fact, poorMatch, pointing(70), func(m *schemas.Memory) { m.Status, m.EndedAt = schemas.Expired, day(2) })
	f.add(schemas.Fact, poorMatch, pointing(70), func(m *schemas.Memory) { m.Status, m.EndedAt = schemas.Archived, day(2) })
	evening := f.add(schemas.Moment, poorMatch, pointing(70), func(m *schemas.Memory) { m.OccurredAt = parse.Time("2024-03-05T20:30:00-07:00") })
	for _, query := range []retrieval.Query{words("backup"), {Depth: 10, Vector: direction(0)}} {
		query.Filter = retrieval.Filter{Kinds: []schemas.Kind{schemas.Routine, schemas.File}}
		f.expect(query, routine)
		query.Filter = retrieval.Filter{Tags: []string{"db", "ops"}}
		f.expect(query, tagged)
		query.Filter = retrieval.Filter{Former: true}
		f.expect(query, former)
		query.Filter = retrieval.Filter{Range: schemas.Range{Days: schemas.Period{From: day(5), Until: day(5).Add(12 * time.Hour)}}}
		f.expect(query, evening)
		query.Filter = retrieval.Filter{Range: schemas.Range{Instants: schemas.Period{From: day(5).Add(12 * time.Hour)}}}
		f.expect(query, evening)
	}
}

func givesEachFocusItsOwnCandidates(f *fixture) {
	f.crowd()
	routine := f.add(schemas.Routine, poorMatch)
	dated := f.add(schemas.Moment, "Copied the disks", pointing(70), func(m *schemas.Memory) { m.OccurredAt = day(9) })
	query := words("backup")
	query.Vector = direction(0)
	query.Focus = []retrieval.Focus{{Kind: schemas.Routine}, {During: []schemas.Period{{From: day(8), Until: day(10)}}}}
	candidates := f.pool(query).Candidates
	for _, m := range []*schemas.Memory{routine, dated} {
		if !slices.ContainsFunc(candidates, func(c retrieval.Candidate) bool { return c.Memory == m.ID }) {
			f.Errorf("%q is missing", m.Title)
		}
	}
}

func addsThreadNeighbours(f *fixture) {
	thread := schemas.NewID()
	var turns []*schemas.Memory
	for i, text := range []string{"one", "two", "three", "Which kennel?", "five", "six", "seven"} {
		turns = append(turns, f.add(schemas.Moment, text, func(m *schemas.Memory) { m.Thread, m.Position = thread, i }))
	}
	f.add(schemas.Moment, "elsewhere", func(m *schemas.Memory) { m.Thread, m.Position = schemas.NewID(), 3 })
	turns[4].Status = schemas.Pending
	f.store.Put(turns[4])
	query := words("kennel")
	query.Reach = 2
	f.expect(query, turns[1], turns[2], turns[3], turns[5])
}

func longDocumentLeavesRoomForOthers(f *fixture) {
	long := f.add(schemas.File, strings.Repeat("The backup of the backup. ", 2000), pointing(0))
	other := f.add(schemas.Fact, poorMatch, pointing(70))
	f.expect(words("backup"), long, other)
	f.expect(retrieval.Query{Depth: 10, Vector: direction(0)}, long, other)
}

func hidesInactiveMemories(f *fixture) {
	active := f.add(schemas.Fact, "Backups run nightly", pointing(0))
	for _, status := range []schemas.Status{schemas.Pending, schemas.Quarantined, schemas.Superseded, schemas.Expired, schemas.Archived} {
		f.add(schemas.Fact, "Backups run hourly", pointing(0), func(m *schemas.Memory) { m.Status = status })
	}
	query := words("backups")
	query.Vector = direction(0)
	f.expect(query, active)
}

func searchesEarlierTimes(f *fixture) {
	mixed := memstore.New(f.workspace, schemas.Fact, day(1), "The port is 8080.", "Ana owns it.", "It speaks TLS.")
	mixed.Claims[0].Until, mixed.Claims[2].From = day(5), day(7)
	f.store.Put(mixed)
	expired := f.add(schemas.Moment, "The freeze began", func(m *schemas.Memory) {
		m.Status, m.OccurredAt, m.EndedAt = schemas.Expired, day(2), day(4)
	})
	for text, want := range map[string]struct {
		m    *schemas.Memory
		days []int // 0 is the present
	}{
		"8080": {mixed, []int{1, 3, 4}}, "Ana": {mixed, []int{0, 1, 3, 4, 5, 7}}, "TLS": {mixed, []int{0, 7}}, "freeze": {expired, []int{3}},
	} {
		for _, n := range []int{-1, 0, 1, 3, 4, 5, 7} {
			query := words(text)
			if n != 0 {
				query.Filter.AsOf = day(n)
			}
			if slices.Contains(want.days, n) {
				f.expect(query, want.m)
			} else {
				f.expect(query)
			}
		}
	}
}

func followsEditsAndForgetting(f *fixture) {
	m := f.add(schemas.Fact, "Billing depends on Redis", pointing(0))
	f.expect(words("Redis"), m)
	edited := memstore.New(f.workspace, schemas.Fact, day(1), "Billing depends on Valkey")
	edited.ID = m.ID
	f.store.Put(edited)
	f.expect(words("Redis"))
	f.expect(words("Valkey"), m)
	f.index.Drop(f.workspace)
	f.expect(words("Valkey"), m)

	f.store.Forget(m)
	query := words("Valkey")
	query.Vector = direction(0)
	if pool := f.pool(query); len(pool.Candidates) != 0 || pool.Entries != 0 || pool.Terms[0].Entries != 0 {
		f.Errorf("after forgetting, got %+v", pool)
	}
	if refs := f.nearest(schemas.Fact, 5, retrieval.ClaimQuery{Text: edited.Body})[0]; len(refs) != 0 {
		f.Errorf("after forgetting, got claims %v", refs)
	}
}

func ignoresAnotherModelsVectors(f *fixture) {
	stale := f.add(schemas.Fact, "Backups run nightly", pointing(0), func(m *schemas.Memory) { m.VectorModel = "earlier" })
	fresh := f.add(schemas.Fact, "Copies are kept", pointing(40))
	f.expect(retrieval.Query{Depth: 10, Vector: direction(0)}, fresh)
	query := words("backups")
	query.Vector = direction(0)
	f.expect(query, stale, fresh)
	for _, c := range f.pool(query).Candidates {
		if c.HasCosine != (c.Memory == fresh.ID) {
			f.Errorf("HasCosine is %v for %+v", c.HasCosine, *c.Entry)
		}
	}
}

func keepsWorkspacesApart(f *fixture) {
	f.crowd()
	f.pool(words("backup"))
	f.workspace = schemas.NewID()
	own := f.add(schemas.Fact, poorMatch, pointing(70))
	query := words("backup")
	query.Vector = direction(0)
	f.expect(query, own)
	if pool := f.pool(query); pool.Entries != 1 || pool.Terms[0].Entries != 1 {
		f.Errorf("another workspace moved the counts: %+v", pool)
	}
	if refs := f.nearest(schemas.Fact, 5, retrieval.ClaimQuery{Text: "Backup backup 1", Vector: direction(0)})[0]; len(refs) != 1 {
		f.Errorf("got claims %v, want one", refs)
	}
}
