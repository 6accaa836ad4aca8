package web

import (
	"fmt"
	"net/url"
	"regexp"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// PassagePath is the page that shows a hit for a query: with a place in a note or a document, the reader at that passage.
func (r *Request) PassagePath(memory schemas.ID, place *schemas.Place, query string) string {
	const wordsLength = 300
	if place == nil {
		return "/memories/" + memory.String()
	}
	return fmt.Sprintf("%s/passages/%s?at=%d&words=%s", r.Base(), memory, place.Offset, url.QueryEscape(text.Shorten(query, wordsLength)))
}

var (
	headingMark = regexp.MustCompile(`(?m)(^…?| )#{2,6} |^(…?)# `)
	pairedMarks = regexp.MustCompile(`\*\*([^*\s][^*]*)\*\*|\[\[(?:[^\[\]|]+\|)?([^\[\]|]+)\]\]`)
)

// withoutMarks takes the marks of headings, bold text and wikilinks out of a snippet, which is too short to be rendered.
func withoutMarks(snippet string) string {
	return pairedMarks.ReplaceAllString(headingMark.ReplaceAllString(snippet, "$1$2"), "$1$2")
}
