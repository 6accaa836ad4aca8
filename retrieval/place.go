package retrieval

import (
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// sectionMax is the length in characters to which a Place's heading is cut.
const sectionMax = 60

// Place returns where a File's snippet stands in it, or nil for another kind. A form feed ends each page.
func (h *Hit) Place() *schemas.Place {
	if h.Memory.Kind != schemas.File {
		return nil
	}
	at := max(h.matchAt, h.snippetAt)
	before := h.Body[:at]
	place := &schemas.Place{Offset: h.snippetAt}
	if strings.HasSuffix(h.Body, "\f") {
		place.Page = 1 + strings.Count(before, "\f")
		return place
	}
	place.Line = 1 + strings.Count(before, "\n")
	for end := min(at+1, len(h.Body)); end > 0 && place.Section == ""; {
		end = strings.LastIndex(h.Body[:end], "\n#") + 1
		line, _, _ := strings.Cut(h.Body[end:], "\n")
		heading, isHeading := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(line, "\ufeff"), "#"), " ")
		inCode := strings.Count(h.Body[:end], "```")%2 == 1
		if isHeading && line[0] != ' ' && !inCode {
			place.Section = text.Shorten(heading, sectionMax)
		}
	}
	return place
}
