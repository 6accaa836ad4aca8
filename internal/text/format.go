package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// OneLine returns a text with each run of white space as one space, and none at its ends.
func OneLine(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i+1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// Shorten returns the start of a text on one line, in at most limit characters.
func Shorten(text string, limit int) string {
	var short []rune
	for word := range strings.FieldsSeq(text) {
		runes := []rune(word[:min(len(word), 4*limit+4)])
		switch {
		case len(short) == 0 && len(runes) > limit:
			return string(runes[:limit-1]) + "…"
		case len(short) == 0:
			short = runes
		case len(short)+1+len(runes) > limit:
			return string(short[:min(len(short), limit-1)]) + "…"
		default:
			short = append(append(short, ' '), runes...)
		}
	}
	return string(short)
}

// Title returns the start of a text, to stand as the title of one that has none of its own.
func Title(text string) string {
	const titleLength = 80
	return Shorten(text, titleLength)
}

// RepeatsStart reports whether a title only repeats the start of a body, but for white space and its final dots.
func RepeatsStart(title, body string) bool {
	first := true
	for word := range strings.FieldsSeq(strings.TrimRight(title, ".… \t\r\n")) {
		rest := strings.TrimLeftFunc(body, unicode.IsSpace)
		if !strings.HasPrefix(rest, word) || !first && len(rest) == len(body) {
			return false
		}
		body, first = rest[len(word):], false
	}
	return true
}

// Count returns a number with its noun, such as "1 note" or "3,000 notes".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", n, many)
}

// PlainLineEnds turns the line ends of Windows and of old Macs into "\n".
func PlainLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Storable replaces the bytes that Postgres refuses in text: NUL and invalid UTF-8.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
