package main

import (
	"flag"
	"slices"
	"testing"
	"time"

	"gyrus/bench/history"
	"gyrus/engine/enginetest"
	"gyrus/retrieval"
	"gyrus/schemas"
)

var (
	answersFile = flag.String("answers", "", "the file in which to write the weights of retrieval.Contest")
	locomoFile  = flag.String("locomo", "", "LoCoMo, for -answers")
	cacheDir    = flag.String("cache", "", "a folder in which to keep vectors between runs, for -answers")
)

// TestFitAnswers fits the weights of a contest. It is a test because the histories must pass the real gate, whose findings are signals.
func TestFitAnswers(t *testing.T) {
	if *answersFile == "" {
		t.Skip("make fit-recall runs this")
	}
	l := enginetest.Must(openLab(t.Context(), sources{Cache: *cacheDir, Locomo: *locomoFile, Histories: "testdata/histories"}))(t)
	engine := enginetest.New(t)
	engine.Advance(5 * 365 * 24 * time.Hour)
	histories := enginetest.Must(readForWeights(l.Histories))(t)
	histories = append(histories, inSingleClaims(slices.DeleteFunc(slices.Clone(histories), func(h history.History) bool { return !alsoInSingleClaims(h) }))...)
	contests := observationContests(t, l)
	for _, h := range append(histories, enginetest.Must(history.Read("testdata/*.history"))(t)...) {
		w := writeHistory(engine.Fresh(t, schemas.Autonomous), h)
		contests = append(contests, w.contests(t, l, w.memories(t), h.Questions)...)
	}
	if err := writeJSON(*answersFile, fitAnswers(contests)); err != nil {
		t.Fatal(err)
	}
}

// alsoInSingleClaims picks the histories with the most questions, since writing all of them twice would take long.
func alsoInSingleClaims(h history.History) bool { return len(h.Questions) > 10 }

func (w writtenHistory) memories(t *testing.T) []*schemas.Memory {
	t.Helper()
	listing := schemas.Listing{Statuses: []schemas.Status{schemas.Active, schemas.Superseded}, Kinds: schemas.Kinds, Limit: 1000}
	var ids []schemas.ID
	for _, place := range enginetest.Must(w.DB.Places(t.Context(), w.Workspace.ID, listing))(t) {
		ids = append(ids, place.ID)
	}
	return enginetest.Must(w.DB.Memories(t.Context(), w.Workspace.ID, ids))(t)
}

// contests copies a history's memories into the lab, and returns the contests of its questions.
func (w writtenHistory) contests(t *testing.T, l *lab, memories []*schemas.Memory, questions []history.Question) (contests []contest) {
	t.Helper()
	for _, m := range memories {
		if err := l.models.embed(t.Context(), retrieval.Texts(m)); err != nil {
			t.Fatal(err)
		}
		m.Vectors, m.VectorModel = l.models.Vectors, labModel
	}
	l.store.Put(memories...)
	scope := retrieval.Scope{Workspace: memories[0].WorkspaceID, Stamp: l.store.Stamp(), Model: labModel}
	ask := func(text string, weight float64, rightTags, outdatedTags []string) {
		asked := enginetest.Must(l.ask(t.Context(), scope, []question{{text: text}}))(t)[0]
		contests = appendContest(t, contests, l, asked, weight, func(h *retrieval.Hit) (right, outdated bool) {
			whole := []schemas.SearchHit{{ID: h.Memory.ID, Snippet: h.Body}}
			return w.shows(whole, rightTags...), w.shows(whole, outdatedTags...)
		}, w.replaces)
	}
	for _, q := range questions {
		former := w.outdatedBy(q.Tags)
		ask(q.Text, 1, q.Tags, former)
		// Few questions are about the past, so each whose answer has changed is also asked of it.
		if len(former) > 0 && !q.NeedsAll {
			before := len(contests)
			if ask("Previously, "+q.Text, 0.3, former, q.Tags); len(contests) > before && !contests[before].Past {
				contests = contests[:before]
			}
		}
	}
	return contests
}

// replaces reports whether a later hit's memory states something that makes an older hit's best claim outdated.
func (w writtenHistory) replaces(later, older *retrieval.Hit) bool {
	claim := older.Claim()
	stated := []schemas.SearchHit{{ID: older.Memory.ID, Snippet: older.Memory.Body[claim.Start:claim.End]}}
	for tag, outdated := range w.replaced {
		if slices.ContainsFunc(w.statements[tag], func(s statement) bool { return s.memory == later.Memory.ID }) && w.shows(stated, outdated...) {
			return true
		}
	}
	return false
}

// observationContests are of LoCoMo's Facts, among which a later one is seldom a correction.
func observationContests(t *testing.T, l *lab) (contests []contest) {
	t.Helper()
	sets := enginetest.Must(l.sets(fitted))(t)
	facts := sets[slices.IndexFunc(sets, func(s set) bool { return s.name == "LoCoMo Facts" })]
	for _, asked := range enginetest.Must(l.load(t.Context(), facts.corpora))(t) {
		contests = appendContest(t, contests, l, asked, 0.5, func(h *retrieval.Hit) (right, outdated bool) {
			return slices.Contains(asked.evidence, l.itemIDs[h.Memory.ID]), false
		}, func(_, _ *retrieval.Hit) bool { return false })
	}
	return contests
}

// appendContest labels a question's contest, and appends it if one of its entrants is right.
func appendContest(t *testing.T, contests []contest, l *lab, asked trial, weight float64,
	label func(*retrieval.Hit) (right, outdated bool), replaces func(later, older *retrieval.Hit) bool,
) []contest {
	t.Helper()
	asked.Limit = 0
	c := contest{Contest: enginetest.Must(l.Contest(t.Context(), asked.Request))(t), weight: weight}
	for _, e := range c.Entrants {
		right, outdated := label(e.Hit)
		c.right, c.outdated = append(c.right, right && !e.Retired), append(c.outdated, outdated && !right)
	}
	for _, h := range c.Handovers {
		older, later := c.Entrants[h.From].Hit, c.Entrants[h.To].Hit
		if c.Past {
			older, later = later, older
		}
		c.replaces = append(c.replaces, replaces(later, older))
	}
	if !slices.Contains(c.right, true) {
		return contests
	}
	return append(contests, c)
}
