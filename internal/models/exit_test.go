package models

import (
	"math"
	"slices"
	"testing"
)

func TestTokensAreGroupedByTextAndSharing(t *testing.T) {
	const start, end = 1, 2
	want := []uint8{onlyInStored, sharedInStored, onlyInStored, sharedInStored, onlyInIncoming, sharedInIncoming, sharedInIncoming}
	if got := groupTokens([]int{start, 10, 11, end, 12, 10, end}, 4); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParityOfExits(t *testing.T) {
	ref, first := readJudgeReference(t), must(defaults().judge.get())
	for i, pair := range ref.Pairs {
		seq, w, width := encodePair(first.tokenizer, pair), new(workspace), first.network.width
		x := make([]float32, len(seq.ids)*width)
		if err := first.lookUp(w, &seq, x); err != nil {
			t.Fatal(err)
		}
		var got []float32
		first.network.run(w, x, []span{{0, len(seq.ids)}}, func(at *exit, x []float32, spans []span) ([]float32, []span) {
			got = append(got, at.logOdds(w, []*sequence{&seq}, x, spans, width)[0])
			return x, spans
		})
		if want := ref.Judges[0].Exits[i]; len(got) != len(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		checkLogits(t, got, ref.Judges[0].Exits[i], 1)
	}
}

func TestOnlyPlainlyNewPairsLeaveEarly(t *testing.T) {
	first := must(defaults().judge.get())
	for pair, want := range map[[2]string]bool{
		unrelatedPair: true,
		{"The library opens at nine.", "Invoices are kept for ten years."}: true,
		changedPort: false,
		{"Ana prefers tabs.", "Ana prefers spaces."}:                         false,
		{"The app is hosted on Heroku.", "We shut down the Heroku account."}: false,
	} {
		logits := must(defaults().read(t.Context(), first, []sequence{encodePair(first.tokenizer, pair)}))[0]
		if left := logits[0] == -math.Ln2; left != want {
			t.Errorf("%q has the logits %v", pair, logits)
		}
	}
}
