package main

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/bench/history"
	"gyrus/engine/enginetest"
	"gyrus/gate"
	"gyrus/internal/text"
	"gyrus/schemas"
)

var historyFiles = flag.String("histories", "", "the histories to measure on, such as testdata/histories/report-*.history")

// writtenHistory is a history that an agent has written through the gate.
type writtenHistory struct {
	*enginetest.Fixture
	// statements has, for each tag, the claims that name or repeat it, and replaced the tags that each one makes outdated.
	statements map[string][]statement
	replaced   map[string][]string
}

// statement is a claim's own words, and the memory that holds them.
type statement struct {
	memory schemas.ID
	words  string
}

// TestHistories writes each history through the gate, and then asks its questions and sends its prompts. It only measures.
func TestHistories(t *testing.T) {
	if *historyFiles == "" {
		t.Skip("make bench-recall runs this")
	}
	engine := enginetest.New(t)
	engine.Advance(5 * 365 * 24 * time.Hour)
	var questions, right, topThree, outdated, unmarked, lists, whole, wanted, helped, needless, silent float64
	for _, h := range enginetest.Must(history.Read(*historyFiles))(t) {
		w := writeHistory(engine.Fresh(t, schemas.Autonomous), h)
		for _, q := range h.Questions {
			hits := w.Hits(schemas.SearchArgs{Query: q.Text})
			if q.NeedsAll {
				lists, whole = lists+1, whole+share(!slices.ContainsFunc(q.Tags, func(tag string) bool { return !w.shows(hits, tag) }))
				continue
			}
			first := hits[:min(len(hits), 1)]
			questions, right, topThree = questions+1, right+share(w.shows(first, q.Tags...)), topThree+share(w.shows(hits[:min(len(hits), 3)], q.Tags...))
			if !w.shows(first, q.Tags...) && w.shows(first, w.outdatedBy(q.Tags)...) {
				outdated, unmarked = outdated+1, unmarked+share(first[0].Validity == schemas.Validity{})
			}
		}
		for _, prompt := range h.Prompts {
			hits := w.Hits(schemas.SearchArgs{Query: prompt.Text, Unasked: true})
			if len(prompt.Tags) == 0 {
				needless, silent = needless+1, silent+share(len(hits) == 0)
			} else {
				wanted, helped = wanted+1, helped+share(w.shows(hits, prompt.Tags...))
			}
		}
	}
	t.Logf("%.0f questions: right first %.1f%%, in the first three %.1f%%; outdated first %.1f%%, and unmarked %.1f%%",
		questions, 100*right/questions, 100*topThree/questions, 100*outdated/questions, 100*unmarked/questions)
	t.Logf("%.0f lists: %.0f whole", lists, whole)
	t.Logf("%.0f prompts: %.1f%% right; helped with %.0f of %.0f, silent for %.0f of %.0f",
		wanted+needless, 100*(helped+silent)/(wanted+needless), helped, wanted, silent, needless)
}

func writeHistory(f *enginetest.Fixture, h history.History) writtenHistory {
	w := writtenHistory{f, map[string][]statement{}, map[string][]string{}}
	for n, note := range h.Notes {
		id := f.Write(f.Agent, schemas.Learning{
			Kind: string(note.Kind), Title: note.Title, Body: note.Body, Confidence: new(0.9), OccurredAt: timeOf(note, n).Format(time.RFC3339),
		}).ID
		claims := []schemas.Claim{{}}
		if note.Kind == schemas.Fact {
			claims = gate.Split(note.Kind, note.Title, note.Body, nil)
		}
		for _, claim := range claims {
			marks := note.MarksOf(claim, claims)
			for _, mark := range marks {
				if mark.Sign == history.Names || mark.Sign == history.Repeats {
					w.statements[mark.Tag] = append(w.statements[mark.Tag], statement{id, note.Body[claim.Start:claim.End]})
				}
			}
			noteReplaced(w.replaced, marks)
		}
	}
	return w
}

func (w writtenHistory) outdatedBy(tags []string) (outdated []string) {
	for _, tag := range tags {
		outdated = append(outdated, w.replaced[tag]...)
	}
	return outdated
}

// shows reports whether one of the hits states one of the tags. For a Fact, the snippet must have the last words of the claim.
func (w writtenHistory) shows(hits []schemas.SearchHit, tags ...string) bool {
	for _, tag := range tags {
		for _, s := range w.statements[tag] {
			words := text.FoldedWords(s.words)
			ending := strings.Join(words[max(len(words)-4, 0):], " ")
			if slices.ContainsFunc(hits, func(h schemas.SearchHit) bool {
				return h.ID == s.memory && strings.Contains(strings.Join(text.FoldedWords(h.Snippet), " "), ending)
			}) {
				return true
			}
		}
	}
	return false
}
