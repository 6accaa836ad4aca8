package retrieval_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
)

// prose makes sentences whose words are as unevenly frequent as real ones.
type prose struct {
	*rand.Rand
	zipf *rand.Zipf
}

func newProse() prose {
	rng := rand.New(rand.NewPCG(1, 2))
	return prose{rng, rand.NewZipf(rng, 1.1, 20, 200_000)}
}

func (p prose) sentence(words int) string {
	var text strings.Builder
	for range words {
		text.WriteString("the "[:4*p.IntN(2)])
		for n := p.zipf.Uint64() + 100; n > 0; n /= 100 {
			text.WriteString(string("bcdfghjklmnpqrstvwxz"[n%20]) + string("aeiou"[n/20%5]))
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String()) + "."
}

func (p prose) vector() schemas.Vector {
	v := schemas.Vector{Scale: 0.0007, Values: make([]int8, 384)}
	for i := range v.Values {
		v.Values[i] = int8(p.IntN(255) - 127)
	}
	return v
}

func filled(tb testing.TB, p prose, kind schemas.Kind, size int) *space {
	tb.Helper()
	s := wordsOnly(tb)
	var thread schemas.ID
	for i := range size {
		m := memstore.New(s.id, kind, march10, p.sentence(14))
		m.VectorModel, m.Vectors = "current", schemas.Vectors{vec.Key(m.Body): p.vector()}
		if m.Position = i % 30; m.Position == 0 {
			thread = m.ID
		}
		m.Thread = thread
		s.store.Put(m)
	}
	return s
}

func cpuTime(b *testing.B) int64 {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}

func eachSize(b *testing.B, kind schemas.Kind, run func(*testing.B, *space, prose)) {
	b.Helper()
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(kind.Label(), size), func(b *testing.B) {
			p := newProse()
			s := filled(b, p, kind, size)
			s.search("load")
			b.ReportAllocs()
			before := cpuTime(b)
			run(b, s, p)
			b.ReportMetric(float64(cpuTime(b)-before)/float64(b.N), "cpu-ns/op")
		})
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, kind := range []schemas.Kind{schemas.Fact, schemas.Moment} {
		eachSize(b, kind, func(b *testing.B, s *space, p prose) {
			vector := p.vector()
			for b.Loop() {
				s.search(p.sentence(5), func(r *retrieval.Request) { r.Vector = vector })
			}
		})
	}
}

func BenchmarkNearest25Claims(b *testing.B) {
	eachSize(b, schemas.Fact, func(b *testing.B, s *space, p prose) {
		claims := make([]retrieval.ClaimQuery, 25)
		for i := range claims {
			claims[i] = retrieval.ClaimQuery{Text: p.sentence(14), Vector: p.vector()}
		}
		for b.Loop() {
			if _, err := s.Index.NearestClaims(b.Context(), s.request("").Scope, schemas.Fact, claims, 8); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	eachSize(b, schemas.Fact, func(b *testing.B, s *space, _ prose) {
		for b.Loop() {
			s.Index.Drop(s.id)
			s.search("load")
		}
		_, estimate := s.Index.(*retrieval.Local).Size()
		loaded := heap()
		s.Index.Drop(s.id)
		b.ReportMetric(loaded-heap(), "MB")
		b.ReportMetric(float64(estimate)/1e6, "estimated-MB")
		runtime.KeepAlive(s)
	})
}
