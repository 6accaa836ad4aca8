package gate_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

var (
	pairsPath  = flag.String("pairs", "agent-claims.jsonl", "JSON lines with stored, incoming, and relation or label")
	pawsPath   = flag.String("paws", "", "JSON lines with stored, incoming, and the label paraphrase or different")
	othersPath = flag.String("others", "", "a gzipped file of sentences, one a line, to fill a workspace with")
	crowd      = flag.Int("crowd", 10_000, "how many of the other sentences to store")
	sample     = flag.Int("sample", 1000, "how many pairs to take from the end of each file")
)

type pair struct{ Stored, Incoming, Relation, Label string }

// relations translates the labels of public sets.
var relations = map[string]string{"entailment": "known", "contradiction": "contradicts", "neutral": "new"}

// tally counts outcomes by relation.
type tally map[[2]string]int

// share returns how many pairs of some relations had one of some outcomes.
func (t tally) share(relations, outcomes string) string {
	hits, all := 0, 0
	for key, n := range t {
		if slices.Contains(strings.Fields(relations), key[0]) {
			if all += n; slices.Contains(strings.Fields(outcomes), key[1]) {
				hits += n
			}
		}
	}
	return percent(hits, all)
}

// BenchmarkPairs writes labelled pairs of claims, first into an empty workspace and then among many others.
func BenchmarkPairs(b *testing.B) {
	w := start(b).workspace("pairs")
	pairs := slices.Concat(readPairs(b, *pairsPath), readPairs(b, *pawsPath))
	empty, crowded := w.judge(pairs), tally{}
	if *othersPath != "" {
		w.fill(gyrustest.Sentences(b, *othersPath))
		crowded = w.judge(pairs)
	}
	fmt.Printf("\n| Incoming claim | Outcome | Target | Empty workspace | Among %d others |\n|---|---|---|---|---|\n", *crowd)
	for _, row := range [][5]string{
		{"Repeats a stored one", "Discarded", "at least 85%", "known", "discarded"},
		{"Contradicts one", "Superseded or flagged", "at least 93%", "contradicts", "superseded flagged"},
		{"Contradicts one", "Superseded", "at least 60%", "contradicts", "superseded"},
		{"Anything but a repeat", "Discarded", "at most 0.7%", "contradicts new", "discarded"},
		{"New and compatible", "Retires a true claim", "at most 1%", "new", "superseded"},
		{"New and compatible", "Flagged", "at most 10%", "new", "flagged"},
		{"Same words, other meaning", "Discarded", "at most 5%", "different", "discarded"},
		{"Same words, same meaning", "Discarded", "none", "paraphrase", "discarded"},
	} {
		fmt.Printf("| %s | %s | %s | %s | %s |\n", row[0], row[1], row[2], empty.share(row[3], row[4]), crowded.share(row[3], row[4]))
	}
}

// judge writes each pair, notes what became of its second claim, and forgets both.
func (w workspace) judge(pairs []pair) tally {
	counts := tally{}
	for _, p := range pairs {
		stored, incoming := w.write(p.Stored), w.write(p.Incoming)
		counts[[2]string{cmp.Or(p.Relation, relations[p.Label], p.Label), outcome(incoming)}]++
		if *each {
			fmt.Printf("%s%s\t%s\t%s\t%s\t%s\n", p.Relation, p.Label, outcome(incoming), p.Stored, p.Incoming, incoming.Reason)
			if incoming.Verdict == schemas.Discard && incoming.ID != stored.ID {
				fmt.Printf("\tas a repeat of another: %s\n", w.read(incoming.ID).Body)
			}
		}
		for _, result := range []schemas.WriteResult{incoming, stored} {
			if result.Verdict == schemas.Create {
				gyrustest.Call[schemas.ManageResult](w.client, "manage_memory", gyrustest.Args{"id": result.ID, "action": "forget"})
			}
		}
	}
	return counts
}

func outcome(result schemas.WriteResult) string {
	switch {
	case result.Verdict == schemas.Discard:
		return "discarded"
	case len(result.Superseded) > 0:
		return "superseded"
	case len(result.Conflicts) > 0:
		return "flagged"
	}
	return "kept"
}

// fill stores the crowd through reflect_session, the last hundred through draft_memory, and prints what that took.
func (w workspace) fill(sentences []string) {
	const singles = 100
	if len(sentences) < *crowd || *crowd <= singles {
		w.Fatalf("-crowd must be between %d and the %d sentences of -others", singles+1, len(sentences))
	}
	outcomes, began := map[string]int{}, time.Now()
	for batch := range slices.Chunk(sentences[:*crowd-singles], 25) {
		var learnings []gyrustest.Args
		for _, text := range batch {
			learnings = append(learnings, gyrustest.Fact(w.id, text))
		}
		for _, result := range gyrustest.Call[schemas.ReflectResult](w.client, "reflect_session", gyrustest.Args{"workspace_id": w.id, "learnings": learnings}).Results {
			outcomes[outcome(result)]++
		}
	}
	fmt.Printf("\nLoaded %.0f Facts a second:", float64(*crowd-singles)/time.Since(began).Seconds())
	for _, name := range slices.Sorted(maps.Keys(outcomes)) {
		fmt.Printf(" %d %s", outcomes[name], name)
	}
	var times []time.Duration
	for _, text := range sentences[*crowd-singles : *crowd] {
		began := time.Now()
		w.write(text)
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	fmt.Printf("\nMedian write: %v\n", times[singles/2].Round(100*time.Microsecond))
}

func readPairs(tb testing.TB, path string) []pair {
	if path == "" {
		return nil
	}
	pairs := readJSONLines[pair](tb, path)
	return pairs[max(0, len(pairs)-*sample):]
}
