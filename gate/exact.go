package gate

// This file compares what a small model reads badly: quantities, versions, dates and identifiers.

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"gyrus/internal/markdown"
	"gyrus/internal/text"
	"gyrus/internal/text/dates"
	"gyrus/internal/text/quantity"
)

// quantitiesMax bounds the quantities of one claim that are compared, each with each.
const quantitiesMax = 200

func quantitiesOf(claim string) []quantity.Quantity {
	found := quantity.Find(claim)
	return found[:min(len(found), quantitiesMax)]
}

// inStoredNotation writes each quantity that the stored claim also states as that does, so that
// "600 s" reaches the judge as "10 minutes". It also returns the first such pair, stored one first.
func inStoredNotation(incoming, stored string) (rewritten string, first [2]string) {
	var out strings.Builder
	at, theirs := 0, quantitiesOf(stored)
	for _, q := range quantitiesOf(incoming) {
		same := slices.IndexFunc(theirs, func(other quantity.Quantity) bool {
			return q.Kind == other.Kind && !q.Implied && !other.Implied && q.Against(other) == quantity.Same
		})
		// "Two", "2" and "twice" do not stand for each other, and the judge can read them.
		if same < 0 || q.Kind == quantity.Number && q.Value <= 2 || strings.Contains(stored, q.Of(incoming)) {
			continue
		}
		if at == 0 {
			first = [2]string{theirs[same].Of(stored), q.Of(incoming)}
		}
		out.WriteString(incoming[at:q.Start] + theirs[same].Of(stored))
		at = q.End
	}
	return out.String() + incoming[at:], first
}

var (
	camelCase = regexp.MustCompile(`^[a-z]{2,}[A-Z][a-z]`)
	tagStart  = regexp.MustCompile(`</?\w+`)
)

// addsExactDetail reports whether the incoming claim has a quantity, a date, an identifier, a tag, code or a
// word outside the English alphabet that the stored one lacks. Then it is no repeat, whatever the judge says.
func (p Pair) addsExactDetail() bool {
	stored := p.StoredTitle + "\n" + p.Stored
	theirs, quantities := quantitiesOf(stored), quantitiesOf(p.Incoming)
	for _, q := range quantities {
		// "One" and "two", as in "no two tenants", are seldom a new figure.
		isFigure := !q.Implied && (q.Value > 2 || strings.ContainsFunc(q.Of(p.Incoming), unicode.IsDigit))
		if isFigure && !slices.ContainsFunc(theirs, func(other quantity.Quantity) bool { return q.Against(other) >= quantity.Looser }) {
			return true
		}
	}
	if slices.ContainsFunc(tagStart.FindAllString(p.Incoming, -1), func(tag string) bool { return !strings.Contains(stored, tag) }) {
		return true
	}
	stored = text.Fold(stored)
	return p.onOtherDays() || hasOtherCode(p.Incoming, stored) || slices.ContainsFunc(text.Words(p.Incoming), func(at text.Span) bool {
		word := text.Fold(at.Of(p.Incoming))
		inQuantity := slices.ContainsFunc(quantities, func(q quantity.Quantity) bool { return q.Start < at.End && at.Start < q.End })
		isLiteral := strings.HasPrefix(word, "-") || strings.ContainsAny(word, "_/@#") || camelCase.MatchString(at.Of(p.Incoming)) ||
			strings.ContainsFunc(word, func(c rune) bool { return c > unicode.MaxASCII && unicode.IsLetter(c) })
		return isLiteral && !inQuantity && !strings.Contains(stored, word)
	})
}

// hasOtherCode reports whether a claim has a span or a line of code that a folded text lacks.
// The same words in another order are another command.
func hasOtherCode(claim, folded string) bool {
	folded = text.OneLine(folded)
	for _, code := range markdown.CodeIn(claim) {
		for line := range strings.Lines(code.Of(claim)) {
			if !strings.Contains(folded, text.OneLine(text.Fold(line))) {
				return true
			}
		}
	}
	return false
}

// changesExactDetail reports whether a Routine adds such a detail, drops one and keeps all its steps, or reorders them.
func (p Pair) changesExactDetail() bool {
	steps := func(body string) (keys []string) {
		for _, b := range blocks(body) {
			keys = append(keys, Normalize(b.Of(body)))
		}
		return keys
	}
	stored, incoming := steps(p.Stored), steps(p.Incoming)
	reordered := !slices.Equal(stored, incoming) && slices.Equal(slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(incoming)))
	reversed := Pair{Stored: p.Incoming, StoredTitle: p.IncomingTitle, Incoming: p.Stored}
	return reordered || p.addsExactDetail() || len(stored) == len(incoming) && reversed.addsExactDetail()
}

// onOtherDays reports whether the claims count dates from when they were said, and so mean different ones.
func (p Pair) onOtherDays() bool {
	meant := func(claim string, at time.Time) (periods []dates.Period) {
		for _, mention := range dates.Find(claim, at) {
			if mention.Relative {
				periods = append(periods, dates.Period{From: mention.From.UTC(), Until: mention.Until.UTC()})
			}
		}
		return periods
	}
	stored, incoming := meant(p.Stored, p.StoredAt), meant(p.Incoming, p.IncomingAt)
	return len(stored) > 0 && slices.ContainsFunc(incoming, func(period dates.Period) bool { return !slices.Contains(stored, period) })
}
