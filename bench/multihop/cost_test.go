package multihop_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/internal/store"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
)

const memories, services = 100_000, 10_000

// factNumber returns one of ten facts about each service. One in ten names Priya Nair, who owns them all.
func factNumber(i int) string {
	service := fmt.Sprint("Service ", i/10)
	return []string{
		service + " is owned by Priya Nair.", fmt.Sprint(service, " depends on Service ", (7*i+3)%services, "."),
		service + " is written in Go.", fmt.Sprint(service, " listens on port ", 20_000+i%9000, "."), service + " is deployed every Monday.",
		service + " keeps its logs for a week.", service + " was audited in June.", service + " sends its alerts to PagerDuty.",
		service + " runs three replicas.", service + " had an outage last year.",
	}[i%10]
}

// fill stores the facts past the gate. Each has the vector of the same fact about the first service, with some noise.
func fill(b *testing.B, f *Fixture) {
	var firstTen []string
	for i := range 10 {
		firstTen = append(firstTen, factNumber(i))
	}
	templates, random := Must(f.Models.Embed(b.Context(), firstTen))(b), rand.New(rand.NewPCG(1, 1))
	const batch = 200
	for start := 0; start < memories; start += batch {
		Must(0, f.DB.InTx(b.Context(), func(q store.Queries) error {
			stamp, writes := Must(q.LockWorkspace(b.Context(), f.Workspace.ID))(b), store.Writes{Workspace: f.Workspace.ID}
			for i := start; i < start+batch; i++ {
				m, vector := memstore.New(f.Workspace.ID, schemas.Fact, f.Now(), factNumber(i)), slices.Clone(templates[i%10])
				for at := range vector {
					vector[at] += float32(random.NormFloat64()) / 200
				}
				m.Stamp, m.Judged, m.VectorModel, m.Vectors = stamp, true, f.EmbedderName(), schemas.Vectors{vec.Key(m.Body): vec.Quantize(vector)}
				writes.SaveMemory(nil, m)
			}
			return q.Send(b.Context(), &writes)
		}))(b)
	}
}

func timed(call func()) time.Duration {
	start := time.Now()
	call()
	return time.Since(start)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2].Round(10 * time.Microsecond)
}

func BenchmarkCostAroundAHub(b *testing.B) {
	f := New(b)
	fill(b, f)
	home := f.Fact("Priya Nair lives in Lisbon.").ID
	ctx := b.Context()
	workspace := Must(f.Authorize(ctx, f.Agent, "", schemas.Read))(b)
	for _, question := range []string{"Where does the owner of Service %d live?", "Where does the owner of the service that Service %d depends on live?"} {
		times, found := map[bool][]time.Duration{}, 0
		const rounds = 100
		for i := range 2 * rounds {
			request := retrieval.Request{Query: fmt.Sprintf(question, 100+37*(i/2)), Follow: i%2 == 1}
			times[request.Follow] = append(times[request.Follow], timed(func() {
				hits := Must(f.Find(ctx, workspace, request))(b).Hits
				if request.Follow && slices.ContainsFunc(hits, func(h retrieval.Hit) bool { return h.Memory.ID == home }) {
					found++
				}
			}))
		}
		b.Logf("%s %v without the walk, %v with; answered %d of %d", question, median(times[false]), median(times[true]), found, rounds)
	}
	explore := func(name string) func() {
		return func() { Must(f.Entity(ctx, f.Agent, schemas.EntityArgs{Entity: name}))(b) }
	}
	b.Logf("reading every memory's entities: %v", timed(explore("Lisbon")))
	for name, call := range map[string]func(){
		"an entity with 11 claims": explore("Service 77"), "the hub": explore("Priya Nair"),
		"the list of entities": func() { Must(f.Entities(ctx, f.Agent, schemas.ListEntitiesArgs{}))(b) },
	} {
		b.Logf("%s: %v", name, median([]time.Duration{timed(call), timed(call), timed(call)}))
	}
}
