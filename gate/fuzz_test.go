package gate_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"gyrus/gate"
	"gyrus/schemas"
)

// checkAnyText checks that a text splits into ordered spans and can be judged, and that a claim repeats itself.
func checkAnyText(t *testing.T, title, body, other string) {
	// The stand-in model affirms and denies by turns, so that every kind of reason is worded.
	byTurns := func(_ context.Context, pairs [][2]string) ([]gate.Logits, error) {
		answers := make([]gate.Logits, len(pairs))
		for i := range answers {
			answers[i][len(body)%2] = 8
		}
		return answers, nil
	}
	gate.Screen(schemas.Fact, title, body)
	claims := gate.Split(schemas.Fact, title, body, nil)
	if len(claims) == 0 && strings.TrimSpace(body) != "" {
		t.Fatal("no claims")
	}
	var previous schemas.Claim
	for _, claim := range claims {
		if claim.Start > claim.End || claim.End > len(body) || claim.Start < previous.End && (claim.Start != previous.Start || claim.End != previous.End) {
			t.Fatalf("%+v after %+v", claim, previous)
		}
		previous = claim
		judgments, err := new(gate.Comparer).Compare(t.Context(), byTurns, []gate.Pair{
			{Stored: claim.Text, Incoming: claim.Text, StoredTitle: title, IncomingTitle: title},
			{Stored: claim.Text, Incoming: other, StoredTitle: title, IncomingTitle: other},
			{Stored: other, Incoming: claim.Text},
		})
		if err != nil || judgments[0].Finding != schemas.Known {
			t.Fatalf("%q: %+v, %v", claim.Text, judgments, err)
		}
	}
}

func FuzzGate(f *testing.F) {
	f.Add("Billing", "## Staging\n- It runs on port 80 and uses Redis.\n```sh\nmake\n```", "It costs $1.2M a year, from half past nine on 3 May 2026 to Q3.")
	f.Fuzz(func(t *testing.T, title, body, other string) {
		if utf8.ValidString(title) && utf8.ValidString(body) && utf8.ValidString(other) {
			checkAnyText(t, title, body, other)
		}
	})
}

func TestAnyMixOfTrickyWordsIsJudged(t *testing.T) {
	words := strings.Fields(`the The a an is was It and or not can't no longer from to moved at half past quarter of one two twenty-first
		in minus per every other hour 1 2.5 -3 1,000 3e-5 $ € % °F 5k 9:30 pm May 03/2031 Q3 v1.2 MB Mb API PRs port Ana Bo uses likes more than
		least yesterday number # db-1 db-2 /wk --flag C++ I my : , . … > İ ß 月 der "x" (y) ` + "`z`")
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int) []string {
		picked := make([]string, 1+random.IntN(n))
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return picked
	}
	for range 2000 {
		one := some(14)
		body := strings.Join(one, " ")
		i, j := random.IntN(len(one)), random.IntN(len(one))
		one[i], one[j] = one[j], strings.Join(some(2), " ")
		checkAnyText(t, strings.Join(some(3), " "), body, strings.Join(one, " "))
	}
}
