package gate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gyrus/schemas"
)

var (
	// leaning finds a sentence that only explains or qualifies the one before it.
	leaning = regexp.MustCompile(`(?i)^[*_(]*(?:(?:why|reason|rationale|how to apply)[*_]*:|(?:because|otherwise)\b|` +
		`th(?:is|at)(?:'s| is| was| means| makes| keeps| avoids| prevents| allows| ensures| will| would| can)\b|(?:not|still)(?: \S+){1,3}$)`)
)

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
	words := strings.Trim(schemas.Lead(m.Body[base.Start:base.End], contextMax), ":：*. ")
	for _, next := range claims[at+1:] {
		own := oneLine(m.Body[next.Start:next.End])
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
