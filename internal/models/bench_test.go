package models

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const benchQuery = "When did Maria move the billing service to Frankfurt?"

// benchTexts returns n chat turns of 20 to 50 tokens.
func benchTexts(n int) []string {
	words := strings.Fields("we moved the billing service to the new cluster last week and since then the nightly export has been " +
		"finishing two hours earlier than it used to which gives the finance team time to check the totals before their morning call")
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf("Maria, note %d: %s.", i, strings.Join(words[:14+i*7%27], " "))
	}
	return texts
}

func cpuTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		tb.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure also reports processor time, which a busy machine disturbs less.
func measure(b *testing.B, name string, call func() error) {
	b.Run(name, func(b *testing.B) {
		// The testing package takes away the extra thread before each benchmark.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores() + 1))
		if err := call(); err != nil {
			b.Fatal(err)
		}
		b.ReportAllocs()
		start := cpuTime(b)
		for b.Loop() {
			if err := call(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric((cpuTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
	})
}

func BenchmarkEmbed(b *testing.B) {
	texts := benchTexts(64)
	for _, model := range []string{e5, miniLM} {
		set := openSet(b, Config{Embedder: model})
		name := model[strings.Index(model, "/")+1:]
		measure(b, name+"/Query", func() error { _, err := set.EmbedQuery(b.Context(), benchQuery); return err })
		measure(b, name+"/64Texts", func() error { _, err := set.Embed(b.Context(), texts); return err })
		set.Close()
	}
}

func BenchmarkJudge(b *testing.B) {
	set, texts := openSet(b, Config{}), benchTexts(17)
	pair := [][2]string{{"The billing service runs in Frankfurt.", "Billing is hosted in Dublin."}}
	pairs := make([][2]string, 16) // of 45 to 95 tokens
	for i := range pairs {
		pairs[i] = [2]string{texts[i], texts[i+1]}
	}
	measure(b, "ShortPair", func() error { _, err := set.Judge(b.Context(), pair); return err })
	measure(b, "16Pairs", func() error { _, err := set.Judge(b.Context(), pairs); return err })
}

func BenchmarkStart(b *testing.B) {
	measure(b, "Warm", func() error { openSet(b, Config{}).Close(); return nil })
}

func BenchmarkTokenize(b *testing.B) {
	for _, slot := range []*slot{&defaults().embedder, &defaults().judge} {
		tokenizer := must(slot.get()).tokenizer
		for name, text := range map[string]string{
			"1MBProse":  strings.Repeat(benchQuery+" ", 1<<20/len(benchQuery)),
			"20KBWord":  strings.Repeat("abcdefghij", 2000),
			"200KBWord": strings.Repeat("abcdefghij", 20000),
		} {
			measure(b, slot.role.name+"/"+name, func() error { tokenizer.encode(text); return nil })
		}
	}
}

func BenchmarkSixteenCallers(b *testing.B) {
	set, texts := defaults(), benchTexts(64)
	measure(b, "64Texts", func() error {
		var callers errgroup.Group
		for own := range slices.Chunk(texts, 4) {
			callers.Go(func() error { _, err := set.Embed(b.Context(), own); return err })
		}
		return callers.Wait()
	})
}

// BenchmarkQueryBesideBulkWork is a search, with its round trips to the
// database, while every core is judging.
func BenchmarkQueryBesideBulkWork(b *testing.B) {
	set, texts := defaults(), benchTexts(2)
	database := httptest.NewServer(http.NotFoundHandler())
	defer database.Close()
	search := func() error {
		_, err := set.EmbedQuery(b.Context(), benchQuery)
		for i := 0; i < 3 && err == nil; i++ {
			var response *http.Response
			if response, err = database.Client().Head(database.URL); err == nil {
				err = response.Body.Close()
			}
		}
		return err
	}
	measure(b, "Idle", search)
	ctx, stop := context.WithCancel(b.Context())
	var bulk sync.WaitGroup
	bulk.Go(func() {
		for ctx.Err() == nil {
			_, _ = set.Judge(ctx, slices.Repeat([][2]string{[2]string(texts)}, 500)) // fails only when stopped
		}
	})
	measure(b, "Busy", search)
	stop()
	bulk.Wait()
}
