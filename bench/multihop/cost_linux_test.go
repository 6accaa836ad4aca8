package multihop_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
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

// quickest returns the time that a tenth of the calls stay under, which other work on the machine changes little.
func quickest(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/10].Round(10 * time.Microsecond)
}

// processorTime returns what this process and some of Postgres's have used so far.
func processorTime(b *testing.B, backends []int) (sum time.Duration) {
	for _, pid := range backends {
		var used time.Duration
		Must(fmt.Sscan(string(Must(os.ReadFile(fmt.Sprint("/proc/", pid, "/schedstat")))(b)), &used))(b)
		sum += used
	}
	var usage syscall.Rusage
	Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))(b)
	return sum + time.Duration(usage.Utime.Nano()+usage.Stime.Nano())
}

func BenchmarkCostAroundAHub(b *testing.B) {
	f := New(b)
	fill(b, f)
	home := f.Fact("Priya Nair lives in Lisbon.").ID
	// The first search loads the index.
	f.Hits(schemas.SearchArgs{Query: "Lisbon"})
	ctx := b.Context()
	explore := func(name string) func() {
		return func() { Must(f.Entity(ctx, f.Agent, schemas.EntityArgs{Entity: name}))(b) }
	}
	b.Logf("reading every memory's entities: %v", timed(explore("Lisbon")))
	Must(f.DB.Exec(ctx, "ANALYZE"))(b)
	workspace := Must(f.Authorize(ctx, f.Agent, "", schemas.Read))(b)
	var backends []int
	Must(0, f.DB.QueryRow(ctx, "SELECT array_agg(pid) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'").Scan(&backends))(b)
	for _, question := range []string{
		"Who owns Service %d?", "Where does the owner of Service %d live?", "Where does the owner of the service that Service %d depends on reside?",
	} {
		times, used, found := map[bool][]time.Duration{}, map[bool]time.Duration{}, 0
		const rounds = 300
		for i := range 2 * rounds {
			request, before := retrieval.Request{Query: fmt.Sprintf(question, 100+13*i), Follow: i%2 == 1}, processorTime(b, backends)
			times[request.Follow] = append(times[request.Follow], timed(func() {
				hits := Must(f.Find(ctx, workspace, request))(b).Hits
				if request.Follow && slices.ContainsFunc(hits, func(h retrieval.Hit) bool { return h.Memory.ID == home }) {
					found++
				}
			}))
			used[request.Follow] += processorTime(b, backends) - before
		}
		b.Logf("%s %v without the walk, %v with; on the processor %v and %v; reached Lisbon %d of %d times",
			question, quickest(times[false]), quickest(times[true]), used[false]/rounds, used[true]/rounds, found, rounds)
	}
	for name, call := range map[string]func(){
		"an entity with 11 claims": explore("Service 77"), "the hub": explore("Priya Nair"),
		"the list of entities": func() { Must(f.Entities(ctx, f.Agent, schemas.ListEntitiesArgs{}))(b) },
	} {
		b.Logf("%s: %v", name, quickest([]time.Duration{timed(call), timed(call), timed(call)}))
	}
}
