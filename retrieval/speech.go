package retrieval

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Manner is how a message is put.
type Manner struct {
	// Specific is set if it has a number, a name inside a sentence, or starts as a rule does.
	Specific bool
	// Acknowledges is set if it starts with thanks or agreement.
	Acknowledges bool
	// FirstPerson is set if it has a word like "I".
	FirstPerson bool
}

var (
	selfWords        = text.Set("i im ive me my we our")
	acknowledgements = text.Set("thanks thank yeah yes ok okay sure sounds that great got wow cool nice awesome perfect")
)

func mannerOf(message string) (m Manner) {
	if _, said, ok := strings.Cut(message[:runeStart(message, min(len(message), 60))], ": "); ok {
		if words := text.FoldedWords(said); len(words) > 0 {
			m.Acknowledges, m.Specific = acknowledgements[words[0]], words[0] == "always" || words[0] == "never"
		}
	}
	var before text.Span
	for _, span := range text.Words(message) {
		word, _, _ := strings.Cut(strings.ReplaceAll(span.Of(message), "’", "'"), "'")
		m.FirstPerson = m.FirstPerson || len(word) <= 3 && selfWords[strings.ToLower(word)]
		// A name after a comma, or after a greeting, is whom the message is for.
		midSentence := before.End > 0 && message[before.End:span.Start] == " " && (!capitalized(before.Of(message)) || before.End-before.Start > 4)
		m.Specific = m.Specific || text.IsDigit(message[span.Start]) || midSentence && len(word) > 1 && capitalized(word)
		before = span
	}
	return m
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
	folded := text.OneLine(text.Fold(name))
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
	if !e.FirstPerson || e.Position == 0 {
		return nil
	}
	terms := text.FoldedWords(e.Speaker)
	for i, name := range terms {
		terms[i] = voiceMark + name
	}
	return terms
}

// InFirstPerson returns the text to embed for a query: the query, with "I" for
// the first of the workspace's speakers that it names. That is how they put it
// themselves, and an embedder that is given a name finds mostly greetings.
func InFirstPerson(ctx context.Context, index Index, scope Scope, query string) (string, error) {
	const (
		namesMax = 24
		// A speaker has said "I" in at least this many messages.
		voicesMin = 5
	)
	type name struct {
		text.Span
		term, pronoun string
	}
	var names []name
	var voices Query
	caseless := query == strings.ToLower(query)
	for _, span := range text.Words(query) {
		word, pronoun := span.Of(query), "I"
		if bare := strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"); bare != word {
			word, pronoun = bare, "my"
		}
		// "The user" is a role, and no name.
		if len(names) < namesMax && len(word) > 1 && (caseless || capitalized(word)) && !strings.HasSuffix(strings.ToLower(query[max(span.Start-4, 0):span.Start]), "the ") {
			term := Term{Text: voiceMark + text.Fold(word)}
			if names = append(names, name{span, term.Text, pronoun}); !slices.Contains(voices.Terms, term) {
				voices.Terms = append(voices.Terms, term)
			}
		}
	}
	if len(names) == 0 {
		return query, nil
	}
	pool, err := index.Candidates(ctx, scope, voices)
	names = slices.DeleteFunc(names, func(n name) bool {
		return !slices.ContainsFunc(pool.Terms, func(t TermCount) bool { return t.Text == n.term && t.Entries >= voicesMin })
	})
	if len(names) == 0 {
		return query, err
	}
	last := names[0]
	for _, n := range names[1:] {
		if query[last.End:n.Start] == " " && last.pronoun == "I" { // The rest of the same name.
			last = n
		}
	}
	return query[:names[0].Start] + last.pronoun + query[last.End:], nil
}
