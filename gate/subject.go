package gate

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// SameSubject reports whether two notes are about one thing, so that they may be merged.
// Either one title holds the other, or a word of the stored title is in every claim of the draft.
func SameSubject(stored, draft *schemas.Memory) bool {
	if namesAnother(draft, stored) || namesAnother(stored, draft) {
		return false
	}
	storedTitle, draftTitle := termsOf(stored.Title), termsOf(draft.Title)
	if storedTitle.within(draftTitle) || draftTitle.within(storedTitle) {
		return true
	}
	for _, claim := range draft.Claims {
		has := termsOf(claim.Text)
		maps.DeleteFunc(storedTitle, func(term string, _ bool) bool { return !has[term] })
	}
	return len(storedTitle) > 0
}

// OwnTitle returns a note's title for the judge, or "" if the title is only the start of its body.
func OwnTitle(m *schemas.Memory) string {
	if isStartOf(m.Title, m.Body) {
		return ""
	}
	return m.Title
}

// namesAnother reports whether a note's title has a name or a number that another note lacks,
// as "Toy Story 2" has beside "Toy Story".
func namesAnother(note, other *schemas.Memory) bool {
	title, known := OwnTitle(note), termsOf(other.Title+"\n"+other.Body)
	return slices.ContainsFunc(text.Words(title), func(at text.Span) bool {
		word := at.Of(title)
		isName := strings.ContainsFunc(word, unicode.IsDigit) || at.Start > 0 && word != strings.ToLower(word)
		return isName && !termsOf(word).within(known)
	})
}

// isStartOf reports whether a title is only the first words of a text, and so says nothing of its own.
func isStartOf(title, words string) bool {
	// "Billing" before "Billing runs in Dublin" is a real title, though, which the note's other claims need.
	namesSubject := strings.Count(text.OneLine(strings.TrimRight(title, ".… ")), " ") < 3 && !text.IsUnspaced(title) && !text.RepeatsStart(words, title)
	return strings.Trim(title, ".… ") == "" || text.RepeatsStart(title, words) && !namesSubject
}

// terms is a set of search terms.
type terms map[string]bool

func termsOf(words string) terms { return analyzedTerms(new(text.Analyzer), words) }

func analyzedTerms(analyzer *text.Analyzer, words string) terms {
	tokens := analyzer.Tokens(words)
	set := make(terms, len(tokens))
	for _, token := range tokens {
		set[token.Term] = true
	}
	return set
}

// shared counts the terms that both sets have.
func (t terms) shared(other terms) int { return text.StemSet(t).Shared(text.StemSet(other)) }

func (t terms) within(other terms) bool { return t.shared(other) == len(t) }
