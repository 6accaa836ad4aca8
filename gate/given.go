package gate

import (
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// placeGiven gives each of the caller's claims the span of the sentence that
// shares most of its words. A sentence stays a claim unless the given claims
// cover it, so that nothing in the body is lost to a discard or a merge.
func placeGiven(found []schemas.Claim, given []string) []schemas.Claim {
	if len(given) == 0 {
		return found
	}
	sentences := make([]terms, len(found))
	for i, claim := range found {
		sentences[i] = termsOf(claim.Text)
	}
	placed := make([][]schemas.Claim, len(found)+1) // the last holds those that no sentence states
	said, seen := terms{}, map[string]bool{}
	for _, stated := range given {
		stated = strings.TrimSpace(stated)
		key := Normalize(stated)
		if stated == "" || seen[key] {
			continue
		}
		seen[key] = true
		words := termsOf(stated)
		best, bestScore := len(found), 0.0
		for i, sentence := range sentences {
			if score := float64(words.shared(sentence)) / float64(4*len(words)+len(sentence)); score > bestScore {
				best, bestScore = i, score
			}
		}
		claim := schemas.Claim{Text: stated}
		if best < len(found) {
			claim.Start, claim.End = found[best].Start, found[best].End
		}
		placed[best] = append(placed[best], claim)
		for word := range words {
			said[word] = true
		}
	}
	for i, claim := range found {
		if len(placed[i]) == 0 || !covered(sentences[i], said) {
			placed[i] = append(placed[i], claim)
		}
	}
	return slices.Concat(placed...)
}

// covered reports whether the given claims have a sentence's numbers and two thirds of its words.
func covered(sentence, said terms) bool {
	for word := range sentence {
		if text.IsDigit(word[0]) && !said[word] {
			return false
		}
	}
	return 3*sentence.shared(said) >= 2*len(sentence)
}
