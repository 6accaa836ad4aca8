package engine

import (
	"slices"

	"gyrus/gate"
	"gyrus/internal/text"
)

// shortlistMax is how many claims that the index has not seen are compared with one claim by their vectors.
// Without a bound, a batch would cost the square of its statements.
const shortlistMax = 1000

// shortlists returns a function that picks, for a claim's text, the positions of the stored
// claims to compare it with: all of a few, and of many those that share its rarest words.
func shortlists(stored []gate.Match) func(text string) []int {
	if len(stored) <= shortlistMax {
		all := make([]int, len(stored))
		for at := range all {
			all[at] = at
		}
		return func(string) []int { return all }
	}
	var analyzer text.Analyzer
	having := map[string][]int{}
	for at, match := range stored {
		for _, term := range analyzer.Terms(match.Claim.Text) {
			having[term] = append(having[term], at)
		}
	}
	return func(text string) (picks []int) {
		terms := analyzer.Terms(text)
		slices.SortStableFunc(terms, func(a, b string) int { return len(having[a]) - len(having[b]) })
		for _, term := range terms {
			// Of a word that too many have, the latest count.
			picks = append(picks, having[term][max(len(having[term])+len(picks)-shortlistMax, 0):]...)
		}
		slices.Sort(picks)
		return slices.Compact(picks)
	}
}
