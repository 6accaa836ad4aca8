package transfer_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/transfer"
	"gyrus/schemas"
)

var notesFlag = flag.Int("notes", 10_000, "how many notes BenchmarkVault imports")

var vocabulary = strings.Fields(`billing cache deploy invoice backup schema queue worker release budget review meeting customer contract
	server network index search report design travel garden recipe library music weather failed moved approved planned tested changed`)

func words(random *rand.Rand, count int) string {
	chosen := make([]string, count)
	for i := range chosen {
		chosen[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(chosen, " ")
}

func heapMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

// BenchmarkVault imports notes of about 2.5 KB with two links each, until they are found by their words.
func BenchmarkVault(b *testing.B) {
	base, random, folder := newFixture(b), rand.New(rand.NewPCG(1, 2)), b.TempDir()
	for i := range *notesFlag {
		text := fmt.Sprintf("[[note %d]] [[note %d]] #topic%d\n", random.IntN(*notesFlag), random.IntN(*notesFlag), i%20)
		for range 8 {
			text += "\n" + words(random, 40) + ".\n"
		}
		save(b, folder, map[string]string{fmt.Sprintf("%d/note %d.md", i/100, i): text})
	}
	var heaps []float64
	for b.Loop() {
		f := base.fresh(b)
		Must(f.service().Import(b.Context(), f.Person, transfer.ImportArgs{Path: folder, Progress: func(done, total int) {
			if len(heaps) == 0 || done == total {
				heaps = append(heaps, heapMB())
			}
		}}))(b)
		if len(f.Hits(schemas.SearchArgs{Query: "topic7"})) == 0 {
			b.Fatal("no note is found")
		}
	}
	b.ReportMetric(float64(b.N**notesFlag)/b.Elapsed().Seconds(), "notes/s")
	b.ReportMetric(heaps[0], "first-heap-MB")
	b.ReportMetric(heaps[len(heaps)-1], "last-heap-MB")
}
