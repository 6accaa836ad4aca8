package retrieval

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"gyrus/internal/text"
	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

// question is what ranking reads in a request.
type question struct {
	terms []Term
	// words is the query and its entities as wordsOf gives them.
	words string
	// periods are the times that it names.
	periods  []schemas.Period
	asksWhen bool
	// plural is set if it asks for several things, as in "which languages do I speak?".
	plural bool
	// isName is set if the query is one name or identifier.
	isName bool
	// framing is the terms that only say when, or how to answer.
	framing termSet
	now     time.Time
	wants
}

// Bounds on the work that one query can cause.
const (
	termsMax   = 128
	periodsMax = 32
)

var whenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ when ([^iwy]|is )| (when (did|was|is|will|does|were|do|are)|how long|(what|which) (date|day|month|year|time)) `)
})

var asksPlural = pattern(`^ (who|what|where|which) are |^ (what|which) (\w+ )?\w\w+[^ sui]s (do|did|have|are|can) `)

func readQuestion(a *text.Analyzer, req *Request) question {
	text := strings.Join(append([]string{req.Query}, req.Entities...), "\n")
	q := question{words: wordsOf(text), now: req.Now}
	if !req.AsOf.IsZero() {
		q.now = req.AsOf
	}
	q.wants = readWants(req.Query)
	q.asksWhen, q.plural = whenPattern().MatchString(q.words), asksPlural().MatchString(q.words)
	if words := strings.Fields(req.Query); len(words) == 1 {
		q.isName = strings.ContainsFunc(words[0], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) })
	}
	mentions := append(dates.Find(req.Query, q.now), eitherWay(req.Query)...)
	for _, mention := range mentions {
		q.periods = append(q.periods, schemas.Period(mention.Period))
		// "In June" may be the June of any year that the memories cover.
		for back := 1; mention.NoYear && back <= 10; back++ {
			q.periods = append(q.periods, schemas.Period{From: mention.From.AddDate(-back, 0, 0), Until: mention.Until.AddDate(-back, 0, 0)})
		}
	}
	q.periods = q.periods[:min(len(q.periods), periodsMax)]

	tokens := a.Tokens(text)
	seen := map[string]bool{}
	for _, token := range tokens {
		if seen[token.Term] || len(q.terms) == termsMax {
			continue
		}
		seen[token.Term] = true
		term := Term{Text: token.Term}
		if slices.ContainsFunc(mentions, func(m dates.Mention) bool { return m.Start <= token.Start && token.End <= m.End }) ||
			q.wants != (wants{}) && slices.Contains(askingTerms(), token.Term) {
			q.framing.add(len(q.terms))
		} else if len(tokens) <= 16 {
			// In a long query a slip costs little, and respelling every new word costs much.
			term.Word = text[token.Start:token.End]
		}
		q.terms = append(q.terms, term)
	}
	return q
}

var twoWayPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(0?[1-9]|1[0-2])[./-](0?[1-9]|1[0-2])[./-]((?:19|20)\d\d)\b`)
})

// eitherWay returns both readings of each date such as 01/02/2024. A date only boosts, so the wrong one costs little.
func eitherWay(query string) (mentions []dates.Mention) {
	if !strings.ContainsAny(query, "12") {
		return nil
	}
	for _, at := range twoWayPattern().FindAllStringSubmatchIndex(query, periodsMax) {
		first, second, year := query[at[2]:at[3]], query[at[4]:at[5]], query[at[6]:at[7]]
		for _, reading := range [...]string{first + " " + second, second + " " + first} {
			if day, err := time.Parse("2006 1 2", year+" "+reading); err == nil {
				mentions = append(mentions, dates.Mention{Period: dates.Period{From: day, Until: day.AddDate(0, 0, 1)}, Start: at[0], End: at[1]})
			}
		}
	}
	return mentions
}

// wordsOf returns a text's folded words, each with a space on both sides.
func wordsOf(s string) string {
	return " " + strings.Join(text.FoldedWords(s), " ") + " "
}

// The speakers of a chat with an assistant.
const user, assistant = "user", "assistant"

var asksSummary = pattern(` (summary|summari[sz]e|recap) `)

// namesSpeaker accepts a part of the name, since people are called by one. In
// a chat with an assistant, a query is about the user unless it asks "what did you say", or for a summary, which is of both sides.
func (q *question) namesSpeaker(name string) bool {
	words := strings.Fields(q.words)
	if name == user || name == assistant {
		if asksSummary().MatchString(q.words) {
			return false
		}
		asksAssistant := slices.Contains(words, assistant)
		for i := 1; i < len(words); i++ {
			asksAssistant = asksAssistant || words[i-1] == "did" && words[i] == "you" || words[i-1] == "you" && text.IsPast(words[i])
		}
		return asksAssistant == (name == assistant) || slices.Contains(words, name)
	}
	return slices.ContainsFunc(text.FoldedWords(name), func(part string) bool { return slices.Contains(words, part) })
}

// aftermath is how long after an event people still tell of it.
const aftermath = 10 * 24 * time.Hour

// widened returns the periods in which the named ones are likely to be spoken of.
func (q *question) widened() []schemas.Period {
	periods := slices.Clone(q.periods)
	for i := range periods {
		periods[i].From, periods[i].Until = periods[i].From.Add(-24*time.Hour), periods[i].Until.Add(aftermath)
	}
	return periods
}
