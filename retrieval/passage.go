package retrieval

import (
	"strings"
	"time"
	"unicode/utf8"

	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// A body of up to wholeMax bytes is one passage. A longer one is cut into passages of about passageSize.
const (
	wholeMax    = 2400
	passageSize = 1200
)

// span is a range of a body's bytes.
type span struct{ start, end int }

// splitBody cuts a body into at least one passage, at paragraphs or sentences where it can.
func splitBody(body string) []span {
	if len(body) <= wholeMax {
		return []span{{0, len(body)}}
	}
	var spans []span
	for start := 0; start < len(body); {
		end := len(body)
		if end-start > passageSize*3/2 {
			end = lastBreak(body, start+passageSize/2, start+passageSize*5/4)
		}
		spans = append(spans, span{start, end})
		start = end
	}
	return spans
}

// lastBreak returns the best place between two offsets at which to cut text.
func lastBreak(text string, from, until int) int {
	// Contains is many times as fast as a LastIndex that finds nothing.
	for _, mark := range [...]string{"\n#", "\n\n", "\n", ". ", "。", " "} {
		if strings.Contains(text[from:until], mark) {
			return from + strings.LastIndex(text[from:until], mark) + len(strings.TrimSuffix(mark, "#"))
		}
	}
	return runeStart(text, until)
}

// runeStart moves an offset back to the start of a character.
func runeStart(text string, at int) int {
	for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}

// titled puts a title before a passage, unless the passage starts with it.
func titled(title, passage string) string {
	if text.RepeatsStart(title, passage) {
		return passage
	}
	return title + "\n" + passage
}

// passageTexts returns the text of each passage of what a memory now says.
func passageTexts(m *schemas.Memory) []string {
	title, body := wording.TextAt(m, time.Time{})
	spans := splitBody(body)
	texts := make([]string, len(spans))
	for i, s := range spans {
		texts[i] = titled(title, body[s.start:s.end])
	}
	return texts
}

// isItsClaim reports whether a memory's only claim says all that its only passage does, so that they can share a vector.
func isItsClaim(m *schemas.Memory, passages []string) bool {
	if len(m.Claims) != 1 || len(passages) != 1 {
		return false
	}
	const padding = " \t\r\n.-*"
	return strings.Trim(passages[0], padding) == strings.Trim(m.Claims[0].Text, padding) ||
		text.OneLine(passages[0]) == text.OneLine(m.Claims[0].Text)
}

// Texts returns the distinct texts of a memory that need vectors: its passages
// and its claims. They change when a claim is retired; until the new passage
// has a vector, the mean of its claims' vectors stands in.
func Texts(m *schemas.Memory) []string {
	all := passageTexts(m)
	if isItsClaim(m, all) {
		return []string{m.Claims[0].Text}
	}
	for _, claim := range m.Claims {
		all = append(all, claim.Text)
	}
	seen := make(map[string]bool, len(all))
	texts := all[:0]
	for _, text := range all {
		if !seen[text] {
			seen[text] = true
			texts = append(texts, text)
		}
	}
	return texts
}
