// Package names finds the names of people, organizations, places, projects,
// services, packages and files in text. It needs no model, and takes time in
// proportion to the text.
package names

import (
	"slices"
	"strings"
	"unicode"

	"gyrus/internal/text"
)

// Name is one place where a text names something.
type Name struct {
	text.Span
	// Text is the name as written, without an honorific or a possessive.
	Text string
	// Key is the same for all spellings of the name.
	Key string
	// Short is the key of a shorter name that the thing may go by: "priya" for
	// Priya Nair, and "billing" for the billing service.
	Short string
	// Sure is false if the words may be ordinary ones, as in "Billing is late" or a heading.
	Sure bool
}

// MaxLength is the most bytes that a name has.
const MaxLength = 200

// Key returns the form in which names are compared. It ignores case, accents,
// a leading "the", and whether words are parted by spaces, hyphens or underscores.
func Key(name string) string {
	parts := strings.FieldsFunc(text.Fold(strings.ReplaceAll(name, "’", "'")), func(r rune) bool {
		return unicode.IsSpace(r) || r == '-' || r == '_'
	})
	if len(parts) > 1 && (parts[0] == "the" || honorifics[strings.TrimSuffix(parts[0], ".")]) {
		parts = parts[1:]
	}
	return strings.TrimSuffix(strings.Join(parts, " "), ".")
}

// Of returns a name that somebody gave as one.
func Of(name string) Name {
	name = text.OneLine(name)
	key := Key(name)
	return Name{Text: name, Key: key, Short: shortKey(name, key), Sure: true}
}

// IsFiller reports whether a supposed name is only an honorific or a shouted word.
func IsFiller(name string) bool {
	const acronymMax = 4
	key := Key(name)
	return honorifics[key] || shapeOf(name, key) == acronym && (isCommon(key) && len(key) > acronymMax || grammar[key] && len(key) > 2)
}

// In returns the names in a text, in order. The text may be Markdown.
func In(s string) []Name {
	all := clauses(s)
	f := finder{source: s, german: isGerman(all)}
	for _, clause := range all {
		f.read(clause)
	}
	// A word that is a name in one place is one wherever it has its capital.
	sure := map[string]bool{}
	for i, name := range f.found {
		abbreviated := i+1 < len(f.found) && strings.HasPrefix(s[name.End:], " (") && IsAlias(s, name, f.found[i+1])
		sure[name.Key] = sure[name.Key] || name.Sure || abbreviated
	}
	for i := range f.found {
		f.found[i].Sure = sure[f.found[i].Key]
	}
	return f.found
}

// Locate returns where a text has a name as whole words, in any spelling that has its key.
func Locate(s, key string) (text.Span, bool) {
	if key == "" {
		return text.Span{}, false
	}
	if text.IsUnspaced(key) {
		at := strings.Index(s, key)
		return text.Span{Start: at, End: at + len(key)}, at >= 0
	}
	if start := key[:strings.IndexAny(key+" ", " '")]; !strings.Contains(text.Fold(s), start) {
		return text.Span{}, false
	}
	words := text.Words(s)
	for i, first := range words {
		for _, last := range words[i:min(len(words), i+1+strings.Count(key, " "))] {
			span := text.Span{Start: first.Start, End: last.Start + len(WithoutPossessive(last.Of(s)))}
			spelt := Key(span.Of(s))
			if spelt == key {
				return span, true
			}
			if !strings.HasPrefix(key, spelt) {
				break
			}
		}
	}
	return text.Span{}, false
}

// shortKey returns a person's first name, or a name without the word that says what sort of thing it is.
func shortKey(name, key string) string {
	parts := strings.Fields(key)
	switch n := len(parts); {
	case n < 2 || strings.ContainsAny(key, "/.") && !isPerson(name, parts):
		return ""
	case (impliedSorts[parts[n-1]] || companyForms[parts[n-1]]) && !products()[parts[0]]:
		return strings.Join(parts[:n-1], " ")
	case (parts[0] == "project" || parts[0] == "team") && len(parts[1]) > 1 && !text.IsDigit(parts[1][0]):
		return strings.Join(parts[1:], " ")
	case isPerson(name, parts):
		return parts[0]
	}
	return ""
}

// MayBePerson reports whether a name looks like a person's.
func (n Name) MayBePerson() bool {
	parts := strings.Fields(n.Key)
	return firstNames()[n.Key] || len(parts) > 1 && isPerson(n.Text, parts)
}

// isPerson reports whether a name looks like a first name and a surname.
func isPerson(name string, parts []string) bool {
	if len(parts) > 4 || !strings.Contains(name, " ") || strings.ContainsAny(name, "0123456789_/") || slices.ContainsFunc(parts, isBodyWord) {
		return false
	}
	return firstNames()[parts[0]] ||
		len(parts[0]) > 2 && !products()[parts[0]] && !placeWords[parts[0]] && !slices.ContainsFunc(parts, isCommon) && !products()[parts[1]]
}

func isBodyWord(word string) bool {
	return bodies[word] || placeWords[word] && word != "hill" && word != "park"
}
