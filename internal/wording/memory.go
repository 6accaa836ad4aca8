// Package wording gives the part of a memory's text that is shown: as it held at a time, in a summary, or a window at a time.
package wording

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// Summarize returns a memory with at most limit characters of its current text; 0 leaves that out.
func Summarize(m *schemas.Memory, limit int) schemas.Summary {
	title, body := TextAt(m, time.Time{})
	summary := schemas.Summary{ID: m.ID, Kind: m.Kind, Label: m.Kind.Label(), Title: text.Shorten(title, 80), Status: m.Status}
	if limit > 0 {
		summary.Snippet = text.Shorten(body, limit)
	}
	return summary
}

// TextAt returns a memory's title and body without the claims that did not hold at a
// time (zero for now). A memory none of whose claims held is returned whole:
// its status says that it is history.
func TextAt(m *schemas.Memory, at time.Time) (title, body string) {
	return TextOf(m, func(c schemas.Claim) bool { return lifecycle.HoldsAt(c, at) })
}

// TextOf returns a memory's title and body with only the claims that keep accepts, or
// whole if it accepts none.
func TextOf(m *schemas.Memory, keep func(schemas.Claim) bool) (title, body string) {
	var dropped []schemas.Claim
	for _, c := range m.Claims {
		if !keep(c) {
			dropped = append(dropped, c)
		}
	}
	if len(dropped) == 0 || len(dropped) == len(m.Claims) {
		return m.Title, m.Body
	}
	body = bodyWithout(m, dropped, keep)
	if echoes(m.Title, dropped, body) {
		return text.Title(body), body
	}
	return m.Title, body
}

// bodyWithout cuts the dropped claims' spans. A kept claim that shared a span,
// or that leaned on the sentence before it, is given in its own words.
func bodyWithout(m *schemas.Memory, dropped []schemas.Claim, keep func(schemas.Claim) bool) string {
	cut := map[int]bool{}
	for _, c := range dropped {
		cut[c.Start] = cut[c.Start] || c.End > c.Start
	}
	claims := slices.Clone(m.Claims)
	slices.SortStableFunc(claims, func(a, b schemas.Claim) int { return a.Start - b.Start })
	var out []byte
	at, afterCut := 0, false
	for _, c := range claims {
		if c.End == c.Start || !cut[c.Start] && !afterCut {
			continue
		}
		if c.Start >= at {
			out = append(out, m.Body[at:c.Start]...)
			at = c.End
		} else if keep(c) && len(out) > 0 && !unicode.IsSpace(rune(out[len(out)-1])) {
			out = append(out, ' ')
		}
		if keep(c) {
			out = append(out, c.Text...)
		} else {
			out = append(out, cutMark...)
		}
		afterCut = cut[c.Start]
	}
	if body := closeCuts(string(out) + m.Body[at:]); body != "" {
		return body
	}
	var texts []string
	for _, c := range m.Claims {
		if keep(c) {
			texts = append(texts, c.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// cutMark stands where a claim was cut. Stored text never holds it.
const cutMark = "\x00"

// closeCuts removes the marks, and the lines on which only a list marker is left.
func closeCuts(marked string) string {
	var out strings.Builder
	for line := range strings.Lines(marked) {
		if strings.Contains(line, cutMark) {
			line = strings.ReplaceAll(strings.ReplaceAll(line, cutMark+" ", ""), cutMark, "")
			if !strings.ContainsFunc(line, unicode.IsLetter) {
				continue
			}
		}
		out.WriteString(line)
	}
	return strings.TrimSpace(out.String())
}

// echoes reports whether a title has a word that only the dropped claims had.
func echoes(title string, dropped []schemas.Claim, rest string) bool {
	gone := map[string]bool{}
	for _, c := range dropped {
		// A claim that leans on the title starts with it, which makes the title no less true.
		for _, word := range text.FoldedWords(strings.TrimPrefix(c.Text, title+": ")) {
			gone[word] = true
		}
	}
	for _, word := range text.FoldedWords(rest) {
		delete(gone, word)
	}
	return slices.ContainsFunc(text.FoldedWords(title), func(word string) bool { return gone[word] })
}
