package retrieval

import (
	_ "embed"
	"slices"
	"sync"

	"gyrus/internal/text"
)

// PastWeights tell a question about how things used to be from any other text. They are by cue, on the scale of log odds.
type PastWeights map[string]float32

// pastWeightsJSON is written by `make fit-recall`. To mend a miss, add examples like it to bench/recall/testdata/past.txt.
//
//go:embed past_weights.json
var pastWeightsJSON []byte

var defaultPastWeights = sync.OnceValue(func() PastWeights { return *mustDecode[PastWeights]("past_weights.json", pastWeightsJSON) })

// Points returns the sum of some cues' weights, which is above 0 for a question about the past.
func (w PastWeights) Points(cues []string) (points float32) {
	for _, cue := range cues {
		points += w[cue]
	}
	return points
}

// PastCues returns a query's distinct words and pairs of words, with ^ for its start and $ for its end. Each word
// also counts with the query's tense, since "before" means one thing in "what ran before?" and another in "what runs before?".
func PastCues(query string) []string {
	words := text.FoldedWords(query)
	tense, cues, last := tenseOf(words), []string{"^"}, "^"
	for _, word := range append(words, "$") {
		cues, last = append(cues, word, last+" "+word, tense+" "+word), word
	}
	slices.Sort(cues)
	return slices.Compact(cues)
}

var pastAuxiliaries, presentAuxiliaries = text.Set("was were did had"), text.Set("am is are be do does has have can must should will")

// tenseOf goes by the first word that has a tense, so that "what is stored?" is in the present.
func tenseOf(words []string) string {
	for _, word := range words {
		if pastAuxiliaries[word] || text.IsPast(word) {
			return "PAST"
		} else if presentAuxiliaries[word] {
			break
		}
	}
	return "PRESENT"
}
