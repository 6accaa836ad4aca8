package retrieval

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Manner is how a message is put, which says how likely it is to tell something.
type Manner struct {
	// Prompts is set if the message has a question, and Asks if it ends with one.
	Prompts, Asks bool
	// Specific is set if it has a number, or a name inside a sentence.
	Specific bool
	// Self and Other count its words like "I" and its words like "you".
	Self, Other uint8
}

var (
	selfWords  = []string{"i", "im", "ive", "me", "my", "we", "our"}
	otherWords = []string{"you", "your", "yours", "u", "ur"}

	// bareQuestion finds a question that was sent without its mark.
	bareQuestion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([^:]{1,40}: )?(\w+,? )?((what|how|where|when|why)('?s| (about|is|are|was|do|did|have|kind|long|many|much))|` +
			`(do|did|are|were|have|would|will|can) (you|u))\b[^.!]*$`)
	})
)

func mannerOf(text string) (m Manner) {
	last := strings.LastIndexAny(text, ".!?？。")
	m.Asks = last >= 0 && (text[last] == '?' || strings.HasPrefix(text[last:], "？")) || last < 0 && bareQuestion().MatchString(text)
	m.Prompts = m.Asks || strings.ContainsAny(text, "?？")
	count := func(n *uint8, word string, words []string) {
		if *n < math.MaxUint8 && slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) }) {
			*n++
		}
	}
	for start, end := range wordSpans(text) {
		word := text[start:end]
		count(&m.Self, word, selfWords)
		count(&m.Other, word, otherWords)
		// A name after a comma, or after a greeting, is whom the message is for.
		inside := start > 4 && text[start-1] == ' ' && strings.ToLower(text[start-4:start]) == text[start-4:start] && unicode.IsLetter(rune(text[start-2]))
		m.Specific = m.Specific || unicode.IsDigit(rune(word[0])) || inside && len(word) > 1 && capitalized(word)
	}
	return m
}

// wordSpans yields the bounds of each run of letters and digits.
func wordSpans(text string) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		start := -1
		for at, r := range text + " " {
			switch inWord := unicode.IsLetter(r) || unicode.IsNumber(r); {
			case inWord && start < 0:
				start = at
			case !inWord && start >= 0:
				if !yield(start, at) {
					return
				}
				start = -1
			}
		}
	}
}

func capitalized(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// SpeakerOf returns the folded name in a body's leading "Name: ", if it is short and capitalized or one of the entities.
func SpeakerOf(m *schemas.Memory) string {
	const nameMax = 40
	name, _, found := strings.Cut(m.Body[:min(len(m.Body), nameMax)], ": ")
	if !found {
		return ""
	}
	folded := oneLine(text.Fold(name))
	if capitalized(name) && strings.Count(folded, " ") < 2 || slices.Contains(FoldAll(m.Entities), folded) {
		return folded
	}
	return ""
}

// voiceMark starts the term that says who spoke of themselves in an entry. No word's term starts with it.
const voiceMark = "@"

// voiceTerms returns the terms by which an index counts how often each name says "I" in a conversation.
// That tells a person from a label such as "Error: ".
func voiceTerms(e *Entry) []string {
	if e.Self == 0 || e.Position == 0 {
		return nil
	}
	terms := text.FoldedWords(e.Speaker)
	for i, name := range terms {
		terms[i] = voiceMark + name
	}
	return terms
}

// InFirstPerson returns the text to embed for a query: the query, with "I" for
// the names of the workspace's speakers. That is how they put it themselves,
// and an embedder that is given a name finds mostly greetings.
func InFirstPerson(ctx context.Context, index Index, scope Scope, query string) (string, error) {
	const (
		namesMax = 24
		// A speaker has said "I" in at least this many messages.
		voicesMin = 5
	)
	var spans []span
	var voices Query
	caseless := query == strings.ToLower(query)
	for start, end := range wordSpans(query) {
		if word := query[start:end]; len(spans) < namesMax && len(word) > 1 && (caseless || capitalized(word)) {
			spans = append(spans, span{start, end})
			if term := (Term{Text: voiceMark + text.Fold(word)}); !slices.Contains(voices.Terms, term) {
				voices.Terms = append(voices.Terms, term)
			}
		}
	}
	if len(spans) == 0 {
		return query, nil
	}
	pool, err := index.Candidates(ctx, scope, voices)
	if err != nil {
		return "", err
	}
	var parts []string
	at := 0
	for _, s := range spans {
		term := voiceMark + text.Fold(query[s.start:s.end])
		if !slices.ContainsFunc(pool.Terms, func(t TermCount) bool { return t.Text == term && t.Entries >= voicesMin }) {
			continue
		}
		if between := query[at:s.start]; at > 0 && between == " " {
			parts = parts[:len(parts)-1] // The rest of the same name.
		} else {
			parts = append(parts, between)
		}
		pronoun := "I"
		at = s.end
		for _, suffix := range [...]string{"'s", "’s"} {
			if strings.HasPrefix(query[s.end:], suffix) {
				pronoun, at = "my", s.end+len(suffix)
			}
		}
		parts = append(parts, pronoun)
	}
	return strings.Join(append(parts, query[at:]), ""), nil
}
