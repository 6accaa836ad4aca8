package scale

import (
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/graph"
	"gyrus/internal/store"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
	"gyrus/test/stack"
)

var memories = flag.Int("memories", 20000, "the size of the workspace in the benchmarks of cost")

const costModel = "cost"

// corpus makes sentences of 16 words with Zipf's frequencies, and vectors of 384 dimensions around 200 topics.
type corpus struct {
	random *rand.Rand
	words  *rand.Zipf
}

func (c corpus) sentence(words int) string {
	all := make([]string, words)
	for i := range all {
		all[i] = fmt.Sprint("w", c.words.Uint64())
	}
	return strings.Join(all, " ")
}

func (c corpus) vector() schemas.Vector {
	v, topic := make([]float32, 384), rand.New(rand.NewPCG(0, c.random.Uint64N(200)))
	for i := range v {
		v[i] = float32((topic.NormFloat64() + c.random.NormFloat64()) / math.Sqrt(2*384))
	}
	return vec.Quantize(v)
}

// fill stores Facts and Moments in turn, the Moments in threads of 25. Each has an entity and a relation.
func fill(b *testing.B) (*enginetest.Fixture, corpus, []schemas.ID) {
	f := enginetest.New(b, enginetest.WithoutModels)
	random := rand.New(rand.NewPCG(3, 3))
	c := corpus{random, rand.NewZipf(random, 1.1, 20, 50000)}
	var ids []schemas.ID
	for len(ids) < *memories {
		must(b, f.DB.InTx(b.Context(), func(q store.Queries) error {
			f.Workspace.Stamp = enginetest.Must(q.LockWorkspace(b.Context(), f.Workspace.ID))(b)
			writes, thread := store.Writes{Workspace: f.Workspace.ID}, schemas.NewID()
			for i := range 50 {
				m := memstore.New(f.Workspace.ID, []schemas.Kind{schemas.Fact, schemas.Moment}[i%2], f.Now(), c.sentence(16))
				m.Thread, m.Position, m.Entities, m.Stamp = thread, i/2, []string{c.sentence(1)}, f.Workspace.Stamp
				m.VectorModel, m.Vectors = costModel, schemas.Vectors{vec.Key(retrieval.Texts(m)[0]): c.vector()}
				writes.SaveMemory(nil, m)
				if ids = append(ids, m.ID); i > 0 {
					writes.SaveEdge(schemas.Edge{From: ids[len(ids)-2], To: m.ID, Relation: schemas.RelatedTo})
				}
			}
			return q.Send(b.Context(), &writes)
		}))
	}
	return f, c, ids
}

// cpuTime returns the processor time that a process has used.
func cpuTime(b *testing.B, pid int) time.Duration {
	stat := string(enginetest.Must(os.ReadFile(fmt.Sprint("/proc/", pid, "/stat")))(b))
	var user, system time.Duration
	enginetest.Must(fmt.Sscan(strings.Join(strings.Fields(stat[strings.LastIndex(stat, ")"):])[12:], " "), &user, &system))(b)
	return (user + system) * 10 * time.Millisecond
}

// measure returns a function that reports the processor time of Gyrus and of a store for each of some units of work.
func measure(b *testing.B, server *stack.Server) func(units int) {
	own, others := cpuTime(b, os.Getpid()), cpuTime(b, server.PID())
	return func(units int) {
		b.ReportMetric((cpuTime(b, os.Getpid())-own).Seconds()*1000/float64(units), "gyrus-cpu-ms")
		b.ReportMetric((cpuTime(b, server.PID())-others).Seconds()*1000/float64(units), "store-cpu-ms")
	}
}

// diskBytes returns what a server's data takes, without its write-ahead log.
func diskBytes(b *testing.B, server *stack.Server) (total int64) {
	must(b, filepath.Walk(server.Dir, func(_ string, info fs.FileInfo, err error) error {
		switch {
		case err != nil: // The server has just deleted it.
		case info.Name() == "wal" || info.Name() == "transactions":
			return filepath.SkipDir
		default:
			total += info.Sys().(*syscall.Stat_t).Blocks * 512
		}
		return nil
	}))
	return total
}

// copyAll reports the cost of each memory, once the store has finished its work in the background.
func copyAll(b *testing.B, f *enginetest.Fixture, m *mirror.Mirror, server *stack.Server) {
	b.Run("Copy", func(b *testing.B) {
		empty, report := diskBytes(b, server), measure(b, server)
		for b.Loop() {
			must(b, m.Rebuild(b.Context(), f.Workspace.ID, func(int64) {}))
		}
		for used := time.Duration(0); cpuTime(b, server.PID())-used > 200*time.Millisecond; time.Sleep(10 * time.Second) {
			used = cpuTime(b, server.PID())
		}
		report(b.N * *memories)
		var own, counts float64
		must(b, f.DB.QueryRow(b.Context(), `SELECT pg_total_relation_size('memories') + pg_total_relation_size('relations'),
			pg_total_relation_size('term_tallies') + pg_total_relation_size('term_counts')`).Scan(&own, &counts))
		b.ReportMetric(float64(diskBytes(b, server)-empty)/float64(*memories), "store-bytes")
		b.ReportMetric(own/float64(*memories), "postgres-bytes")
		b.ReportMetric(counts/float64(*memories), "term-count-bytes")
	})
}

// request reports the cost of one, after some to warm up.
func request(b *testing.B, name string, server *stack.Server, do func() error) {
	b.Run(name, func(b *testing.B) {
		for range 200 {
			must(b, do())
		}
		report := measure(b, server)
		for b.Loop() {
			must(b, do())
		}
		report(b.N)
		var heap runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&heap)
		b.ReportMetric(float64(heap.HeapAlloc)/(1<<20), "heap-MB")
	})
}

func BenchmarkQdrant(b *testing.B) {
	server := ownQdrant(b)
	f, c, _ := fill(b)
	index := mirror.NewIndex(mirrorConfig(b, f.DB), openQdrant(b, f.DB, server), named(costModel), unwanted{})
	copyAll(b, f, index.Mirror, server)
	scope := retrieval.Scope{Workspace: f.Workspace.ID, Stamp: f.Workspace.Stamp, Model: costModel}
	searcher := retrieval.Searcher{Index: index, Load: f.DB.Memories}
	request(b, "Search", server, func() error {
		_, err := searcher.Search(b.Context(), retrieval.Request{Scope: scope, Query: c.sentence(5), Vector: c.vector()})
		return err
	})
	request(b, "Claim", server, func() error {
		_, err := index.NearestClaims(b.Context(), scope, schemas.Fact, []retrieval.ClaimQuery{{Text: c.sentence(16), Vector: c.vector()}}, 4)
		return err
	})
}

func BenchmarkNeo4j(b *testing.B) {
	server := neo4jServer(b)
	f, c, ids := fill(b)
	g := mirror.NewGraph(mirrorConfig(b, f.DB), openNeo4j(b, f.DB))
	g.Fallback = unwanted{}
	copyAll(b, f, g.Mirror, server)
	request(b, "Walk", server, func() error {
		_, err := g.Walk(b.Context(), graph.Scope{Workspace: f.Workspace.ID, Stamp: f.Workspace.Stamp}, ids[c.random.IntN(len(ids))], "", 2, 29)
		return err
	})
}
