package gate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

var (
	// leaning finds a sentence that only explains or qualifies the one before it.
	leaning = regexp.MustCompile(`(?i)^[*_(]*(?:(?:why|reason|rationale|how to apply)[*_]*:|(?:because|otherwise)\b|` +
		`th(?:is|at)(?:'s| is| was| means| makes| keeps| avoids| prevents| allows| ensures| will| would| can)\b|(?:not|still)(?: \S+){1,3}$)`)
	// emptyIt finds an "it" that refers to nothing, as in "It is best to wait".
	emptyIt = regexp.MustCompile(`^[Ii]t(?: is|'s| was) (?:not )?(?:important|best|better|safe|unsafe|fine|ok|okay|possible|necessary|forbidden|recommended|true|likely|hard|easy) (?:to|that)\b`)
)

// standAlone returns a sentence so that it can be read by itself: with the name for its
// leading pronoun, or else after the sentence that it leans on.
func (s *splitter) standAlone(sentence string) string {
	first, _, _ := strings.Cut(sentence, " ")
	pronoun := strings.ToLower(typography.Replace(first))
	startsWithPronoun := pronouns[pronoun] && first != "IT" && !emptyIt.MatchString(sentence)
	if !startsWithPronoun && !leaning.MatchString(sentence) {
		s.previous = sentence[:min(len(sentence), 4*contextMax+4)]
		return sentence
	}
	// What is said of a person does not depend on the sentence before it.
	if resolved, ok := resolve(sentence, s.previous); ok || s.previous == "" || personalPronouns[pronoun] {
		return resolved
	}
	return asContext(s.previous) + ". " + sentence
}

// Dependents returns the ids of the claims that lean on one, and mean nothing once it is
// retired: its reasons, remarks such as "Not fixed yet.", and the list items under it.
func Dependents(m *schemas.Memory, claimID int) (ids []int) {
	claims := slices.Clone(m.Claims)
	slices.SortStableFunc(claims, func(a, b schemas.Claim) int { return cmp.Compare(a.Start, b.Start) })
	at := slices.IndexFunc(claims, func(c schemas.Claim) bool { return c.ID == claimID })
	if at < 0 || claims[at].End == claims[at].Start {
		return nil
	}
	base := claims[at]
	words := asContext(m.Body[base.Start:base.End])
	for _, next := range claims[at+1:] {
		own := text.OneLine(m.Body[next.Start:next.End])
		context, _ := strings.CutSuffix(next.Text, own)
		switch {
		case next.Start == base.Start:
		case leaning.MatchString(own), context != next.Text && (strings.Contains(context, words+": ") || strings.Contains(context, words+". ")):
			ids = append(ids, next.ID)
		default:
			return ids
		}
	}
	return ids
}
