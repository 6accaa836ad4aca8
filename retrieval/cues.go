package retrieval

import (
	_ "embed"
	"slices"
	"sync"

	"gyrus/internal/text"
)

// CueWeights tell one kind of question from any other text. They are by cue, on the scale of log odds.
type CueWeights map[string]float32

// `make fit-recall` writes these. To mend a miss, add examples like it to past.txt or about_user.txt in bench/recall/testdata.
var (
	//go:embed past_weights.json
	pastWeightsJSON []byte
	//go:embed about_user_weights.json
	aboutUserWeightsJSON []byte
)

// pastWeights are for a question about how things used to be, and aboutUserWeights for one about who the user is.
var (
	pastWeights      = sync.OnceValue(func() CueWeights { return *mustDecode[CueWeights]("past_weights.json", pastWeightsJSON) })
	aboutUserWeights = sync.OnceValue(func() CueWeights { return *mustDecode[CueWeights]("about_user_weights.json", aboutUserWeightsJSON) })
)

// Points returns the sum of some cues' weights, which is above 0 for a question of the kind.
func (w CueWeights) Points(cues []string) (points float32) {
	for _, cue := range cues {
		points += w[cue]
	}
	return points
}

// Cues returns a query's distinct words and pairs of words, with ^ for its start and $ for its end. Each word
// also counts with the query's tense, since "before" means one thing in "what ran before?" and another in "what runs before?".
func Cues(query string) []string {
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
