package engine_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

// writeWeekly writes notes of the form "title: body" a week apart. One whose body starts with a step is a Routine.
func writeWeekly(f *enginetest.Fixture, notes ...string) {
	for _, note := range notes {
		title, body, _ := strings.Cut(note, ": ")
		learning := enginetest.Learning(schemas.Fact, body)
		if learning.Title = title; strings.HasPrefix(body, "1. ") {
			learning.Kind = string(schemas.Routine)
		}
		f.Write(f.Agent, learning)
		f.Advance(7 * 24 * time.Hour)
	}
}

func TestTheCurrentAnswerIsFirstAndWhatStillHoldsIsNotMarked(t *testing.T) {
	f := enginetest.New(t)
	writeWeekly(f,
		"Home: The user lives in Hamburg.", "Instruments: Plays the oboe.", "Family: The user's mother lives in Bremen.",
		"Deploy: 1. ssh to the box\n2. git pull\n3. restart gunicorn", "Smoke tests: 1. Start the server\n2. Run smoke.sh",
		"Clients: Brightwell is a client.", "Instruments: Has taken up the banjo.", "Workshop: We plan a workshop in Ghent in May.",
		"Browser tests: 1. Start the server\n2. Run playwright", "Clients: Norrland Timber became a client.",
		"News: The user has moved to Vienna and is still unpacking.", "Savings: The Ghent workshop is called off.",
		"Releasing to production: 1. Merge to main\n2. Run make release\n3. Watch the dashboard")
	for query, want := range map[string]string{
		"Where do I live?": "Vienna", "Where does my mother live?": "Bremen", "Where did I live before Vienna?": "Hamburg",
		"How do I deploy?": "make release", "How do I run the smoke tests?": "smoke.sh", "Is the workshop happening?": "called off",
	} {
		if first := f.Hits(schemas.SearchArgs{Query: query})[0]; !strings.Contains(first.Snippet, want) || want != "Hamburg" && first.NewerID != (schemas.ID{}) {
			t.Errorf("%q: got %+v", query, first)
		}
	}
	for query, title := range map[string]string{"Which instruments do I play?": "Instruments", "Who are our clients?": "Clients", "clients": "Clients"} {
		for _, h := range f.Hits(schemas.SearchArgs{Query: query})[:2] {
			if h.Title != title || h.NewerID != (schemas.ID{}) {
				t.Errorf("%q: got %+v", query, h)
			}
		}
	}
}

func TestAPromptGetsTheRuleThatItDoesNotName(t *testing.T) {
	f := enginetest.New(t)
	writeWeekly(f,
		"Migrations: Migrations must be reversible, and are never edited once merged.", "TODO: Write the German mail and fix the footer.",
		"Tooling: We use pnpm, not npm.", "Fares: A bicycle costs 60 kr on the ferry.", "Kiosk: Priya looks after the kiosk.",
		"Diet: The user is vegetarian.", "Bookings: The bookings page loads in 300 ms.")
	for prompt, want := range map[string]string{
		"Add a column for the passenger's phone number": "Migrations", "add a cancelled_at column to bookings": "Migrations",
		"npm install dayjs": "Tooling", "what should I make for dinner?": "Diet",
		"write a poem about the sea": "", "fix it": "", "panic: runtime error: index out of range [3] with length 3": "",
	} {
		hits := f.Hits(schemas.SearchArgs{Query: prompt, Unasked: true})
		if want == "" && len(hits) > 0 || want != "" && !slices.ContainsFunc(hits, func(h schemas.SearchHit) bool { return h.Title == want }) {
			t.Errorf("%q: got %+v", prompt, hits)
		}
	}
}
