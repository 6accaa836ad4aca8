// Package load measures a default installation through MCP as it grows, alone and under load.
package load

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gyrus/engine"
	. "gyrus/test/gyrustest"
)

var (
	sentencesFile = flag.String("sentences", "", "a gzipped file with a sentence on each line")
	sizes         = flag.String("sizes", "10000,100000", "the numbers of memories at which to measure")
)

const batch = 25

type install struct {
	*Server
	key       string
	sentences []string
	// stored is how many of the sentences have been written.
	stored atomic.Int64
}

func start(b *testing.B) *install {
	in := &install{sentences: Sentences(b, *sentencesFile), Server: New(b).Start()}
	in.key = in.Key("--no-rate-limit", "--tools", "memory,vault")
	return in
}

// sizes returns the numbers of memories that the flag asks for.
func (in *install) sizes(b *testing.B) (goals []int) {
	for size := range strings.SplitSeq(*sizes, ",") {
		goal, err := strconv.Atoi(size)
		if err != nil || goal > len(in.sentences)*9/10 {
			b.Fatalf("a size of %q needs more than the %d sentences", size, len(in.sentences))
		}
		goals = append(goals, goal)
	}
	return goals
}

func (in *install) next() Args { return Fact("default", in.sentences[in.stored.Add(1)-1]) }

func (in *install) loadBatch(c *Client) {
	learnings := make([]Args, batch)
	for i := range learnings {
		learnings[i] = in.next()
	}
	Call[any](c, "reflect_session", Args{"workspace_id": "default", "learnings": learnings})
}

// ask queries a tool with up to eight words of a stored sentence.
func (in *install) ask(c *Client, tool string) { in.askAmong(c, tool, in.stored.Load()) }

// askAmong is ask for one of the first few sentences.
func (in *install) askAmong(c *Client, tool string, first int64) {
	words := strings.Fields(in.sentences[rand.Int64N(first)])
	start := rand.IntN(max(len(words)-8, 0) + 1)
	Call[any](c, tool, Args{"query": strings.Join(words[start:min(start+8, len(words))], " "), "intent": "answer", "limit": 10})
}

// measure has some clients make calls, and reports their rate and latency.
func (in *install) measure(b *testing.B, clients, calls int, call func(*Client)) {
	millis := make([]float64, calls)
	var made atomic.Int64
	var running sync.WaitGroup
	began := time.Now()
	for range clients {
		c := in.Connect(in.key)
		running.Go(func() {
			for i := made.Add(1); i <= int64(calls); i = made.Add(1) {
				start := time.Now()
				call(c)
				millis[i-1] = time.Since(start).Seconds() * 1000
			}
		})
	}
	running.Wait()
	slices.Sort(millis)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(calls)/time.Since(began).Seconds(), "calls/s")
	b.ReportMetric(millis[calls/2], "p50-ms")
	b.ReportMetric(millis[calls*95/100], "p95-ms")
}

// backlog returns how many memories await their vectors.
func (in *install) backlog(b *testing.B) int {
	response, err := http.Get(in.URL + "/readyz")
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	var health engine.Health
	if err := json.NewDecoder(response.Body).Decode(&health); err != nil {
		b.Fatal(err)
	}
	return health.Backlog["vectors"]
}

var pss = regexp.MustCompile(`(?m)^Pss: +(\d+)`)

// megabytes is the memory of a process and its descendants, with shared pages counted once.
func megabytes(pid string) (total float64) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if match := pss.FindSubmatch(rollup); match != nil {
		kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
		total = kilobytes / 1024
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += megabytes(child)
		}
	}
	return total
}

func BenchmarkLoad(b *testing.B) {
	in := start(b)
	c := in.Connect(in.key)
	search := func(c *Client) { in.ask(c, "search_memory") }
	write := func(c *Client) { Call[any](c, "draft_memory", in.next()) }
	for _, goal := range in.sizes(b) {
		size := strconv.Itoa(goal)
		run := func(name string, clients, calls int, call func(*Client)) {
			b.Run(fmt.Sprint(size, "/", name), func(b *testing.B) { in.measure(b, clients, calls, call) })
		}
		run("reflect_25", 1, (goal-int(in.stored.Load()))/batch, in.loadBatch)
		run("search", 1, 500, search)
		run("retrieve", 1, 100, func(c *Client) { in.ask(c, "retrieve_memory") })
		run("write", 1, 200, write)
		b.Run(size+"/memory", func(b *testing.B) { b.ReportMetric(megabytes(strconv.Itoa(in.PID())), "MB") })
		run("search_16_clients", 16, 1600, search)
		run("write_16_clients", 16, 400, write)

		var done atomic.Bool
		var loading sync.WaitGroup
		loading.Go(func() {
			for !done.Load() {
				in.loadBatch(c)
			}
		})
		run("search_during_load", 1, 200, search)
		done.Store(true)
		loading.Wait()

		in.Stop()
		b.Run(size+"/restart", func(*testing.B) { search(in.Start().Connect(in.key)) })
	}
}
