package gate_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"gyrus/bench/history"
	"gyrus/gate"
	"gyrus/schemas"
)

var historiesPattern = flag.String("histories", "../recall/testdata/histories/report-*.history", "the labelled histories to write")

// BenchmarkHistories writes whole projects' notes, each into its own workspace.
func BenchmarkHistories(b *testing.B) {
	n := replayAll(b, *historiesPattern, 100)
	fmt.Printf("\nCorrections caught: %s\nSuperseded outright: %s\nMissed, but shown in similar: %s\n",
		percent(n["superseded"]+n["flagged"], n["corrections"]), percent(n["superseded"], n["corrections"]), percent(n["shown"], n["corrections"]))
	for _, fault := range []string{"retired a true claim", "raised a false conflict", "discarded news"} {
		fmt.Printf("Writes that %s: %s\n", fault, percent(n[fault], n["writes"]))
	}
}

// TestHistories notices a judge, a threshold or a search for candidates that has become much worse.
func TestHistories(t *testing.T) {
	n := replayAll(t, "../recall/testdata/histories/tune-*.history", 2)
	if 10*(n["superseded"]+n["flagged"]) < 6*n["corrections"] || n["corrections"] == 0 {
		t.Errorf("want 60%% of the corrections caught, got %v", n)
	}
	if 20*(n["retired a true claim"]+n["discarded news"]) > n["writes"] {
		t.Errorf("want at most 5%% of the writes to lose a claim, got %v", n)
	}
}

func replayAll(tb testing.TB, pattern string, most int) map[string]int {
	histories, err := history.Read(pattern)
	if err != nil {
		tb.Fatal(err)
	}
	gyrus, counts := start(tb), map[string]int{}
	for _, h := range histories[:min(len(histories), most)] {
		r := replay{workspace: gyrus.workspace(h.Name), counts: counts}
		for _, note := range h.Notes {
			if note.Kind != schemas.Moment {
				r.step(note)
			}
		}
	}
	return counts
}

// replay follows what becomes of a history's claims.
type replay struct {
	workspace
	counts  map[string]int
	written []*writtenClaim
}

type writtenClaim struct {
	title, text string
	marks       []history.Mark
	holder      schemas.ID
	// outdated is set once a later claim is marked as replacing it, and retired once the gate has done so.
	outdated, retired bool
}

func (c *writtenClaim) String() string { return c.title + " | " + c.text }

func (r *replay) step(note history.Note) {
	result := r.writeTitled(note.Kind, note.Title, note.Body)
	r.counts["writes"]++
	var incoming []*writtenClaim
	claims := gate.Split(note.Kind, note.Title, note.Body, nil)
	for _, claim := range claims {
		incoming = append(incoming, &writtenClaim{title: note.Title, text: claim.Text, marks: note.MarksOf(claim, claims), holder: result.ID})
	}
	if note.Kind == schemas.Routine {
		incoming = []*writtenClaim{{title: note.Title, text: note.Body, marks: note.Marks, holder: result.ID}}
	}
	for _, old := range r.written {
		old.retired = old.retired || slices.Contains(result.Superseded, old.holder) &&
			(note.Kind == schemas.Routine || slices.ContainsFunc(result.Retired, func(c schemas.ClaimSummary) bool { return c.Text == old.text }))
	}
	r.countCorrections(note, result)
	r.countFaults(note, result)
	r.written = append(r.written, incoming...)
}

// countCorrections counts each tag that a note replaces, by the best thing that happened to a claim with that tag.
func (r *replay) countCorrections(note history.Note, result schemas.WriteResult) {
	for _, mark := range note.Marks {
		if mark.Sign != history.Replaces {
			continue
		}
		var targets []*writtenClaim
		for _, old := range r.written {
			if !old.outdated && history.Relation(old.marks, []history.Mark{mark}) == history.Replaces {
				old.outdated, targets = true, append(targets, old)
			}
		}
		if len(targets) == 0 {
			continue
		}
		outcome := "missed"
		switch {
		case slices.ContainsFunc(targets, func(old *writtenClaim) bool { return old.retired }):
			outcome = "superseded"
		case slices.ContainsFunc(targets, func(old *writtenClaim) bool { return slices.Contains(result.Conflicts, old.holder) }):
			outcome = "flagged"
		case slices.ContainsFunc(result.Similar, func(c schemas.ClaimSummary) bool { return c.MemoryID == targets[0].holder }):
			outcome = "shown"
		}
		r.counts["corrections"]++
		if r.counts[outcome]++; outcome != "superseded" {
			show(outcome, targets[0].String(), note.Title+" | "+note.Body)
		}
	}
}

// countFaults counts what a write did that no mark allows.
func (r *replay) countFaults(note history.Note, result schemas.WriteResult) {
	faults := map[string]bool{}
	fault := func(name, stored string) {
		faults[name] = true
		show(name, stored, note.Title+" | "+note.Body)
	}
	questioned := map[schemas.ID]bool{}
	for _, old := range r.written {
		sign := history.Relation(old.marks, note.Marks)
		mayChange := old.outdated || sign == history.Unsure
		questioned[old.holder] = questioned[old.holder] || mayChange
		if old.retired && !mayChange {
			fault("retired a true claim", old.String())
		}
		old.outdated = old.outdated || old.retired
	}
	for _, id := range result.Conflicts {
		if !questioned[id] {
			fault("raised a false conflict", r.read(id).Body)
		}
	}
	mayRepeat := slices.ContainsFunc(note.Marks, func(m history.Mark) bool { return m.Sign == history.Repeats || m.Sign == history.Unsure })
	if result.Verdict == schemas.Discard && !mayRepeat {
		fault("discarded news", r.read(result.ID).Body)
	}
	for name := range faults {
		r.counts[name]++
	}
}
