package gate_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gyrus/bench/sources"
	"gyrus/gate"
	"gyrus/schemas"
)

var (
	sourcesPath = flag.String("sources", "", "the folder with a clone of each repository in train/sources.tsv, named OWNER+NAME")
	sourcesUse  = flag.String("use", "test", "which sources to write: test, or tune to read errors without spoiling the test")
	notesMax    = flag.Int("notes", 150, "the most notes to take from one source")
)

// BenchmarkRealNotes writes each real source into a workspace of its own, note by note.
// A source should leave itself alone, but some do repeat or overtake themselves, so read the outcomes with -each.
func BenchmarkRealNotes(b *testing.B) {
	if *sourcesPath == "" {
		b.Skip("-sources names no folder")
	}
	all, err := sources.Read("../../train/sources.tsv", *sourcesPath, *sourcesUse)
	if err != nil {
		b.Fatal(err)
	}
	gyrus, counts := start(b), map[string]map[string]int{"all": {}}
	for _, source := range all {
		notes, err := source.AllNotes()
		if err != nil {
			b.Fatal(err)
		}
		if counts[source.Kind] == nil {
			counts[source.Kind] = map[string]int{}
		}
		w := gyrus.workspace(strings.ReplaceAll(source.Repository, "/", " "))
		for _, note := range notes[:min(len(notes), *notesMax)] {
			for _, outcome := range w.outcomesOf(note, source.Kind) {
				counts[source.Kind][outcome]++
				counts["all"][outcome]++
			}
		}
	}
	fmt.Printf("\n| Kind | Writes that retire a claim | Raise a conflict | Drop a claim that is not stored word for word |\n|---|---|---|---|\n")
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		n := counts[kind]
		fmt.Printf("| %s | %s | %s | %s |\n", kind, percent(n["retired"], n["written"]), percent(n["conflict"], n["written"]), percent(n["dropped"], n["written"]))
	}
}

// outcomesOf writes a note, and returns each kind of thing that happened once.
func (w workspace) outcomesOf(note sources.Note, kind string) []string {
	result, outcomes := w.writeTitled(schemas.Fact, note.Title, note.Body), []string{"written"}
	record := func(outcome, stored, incoming string) {
		outcomes = append(outcomes, outcome)
		show(outcome+" in "+kind, stored, note.Title+" | "+incoming)
	}
	for _, claim := range result.Retired {
		record("retired", claim.Text, note.Body)
	}
	for _, id := range result.Conflicts {
		other := w.read(id)
		record("conflict", other.Title+" | "+other.Body, note.Body)
	}
	if result.Verdict == schemas.Discard || result.Verdict == schemas.Merge {
		for _, loss := range w.lastDecision().Losses {
			if loss.Kind == schemas.LossDropped && gate.Normalize(loss.Lost) != gate.Normalize(loss.Kept) {
				record("dropped", w.read(loss.KeptIn).Title+" | "+loss.Kept, loss.Lost)
			}
		}
	}
	return slices.Compact(outcomes)
}
