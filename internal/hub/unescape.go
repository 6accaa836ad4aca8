package hub

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"sort"
	"strings"

	"gyrus/internal/text"
)

// escapeDepthMax is how many layers of escapes are read, as in an address within JSON within a JSON string.
const escapeDepthMax = 4

// escapeAtStart matches an escape of an address, of JSON or of HTML, or a line end, with which Base64 is wrapped.
var escapeAtStart = regexp.MustCompile(`^(?:%[[:xdigit:]]{2}|\+|\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\["\\/bfnrt]|&#?\w{2,8};|[\r\n])`)

// escape is where an escape stood in a text, and where its value stands once that is unescaped.
type escape struct{ was, is text.Span }

// escapes are those of one text, in order.
type escapes []escape

// unescape reads one layer of escapes, and leaves out line ends.
func unescape(s string) (string, escapes) {
	const starts, escapeMax = "%+\\&\r\n", 12
	var plain strings.Builder
	var read escapes
	copied := 0
	for at := 0; ; {
		next := strings.IndexAny(s[at:], starts)
		if next < 0 {
			break
		}
		at += next
		written := escapeAtStart.FindString(s[at:min(at+escapeMax, len(s))])
		if written == "" {
			at++
			continue
		}
		plain.WriteString(s[copied:at])
		start := plain.Len()
		plain.WriteString(valueOf(written))
		read = append(read, escape{text.Span{Start: at, End: at + len(written)}, text.Span{Start: start, End: plain.Len()}})
		at += len(written)
		copied = at
	}
	return plain.String() + s[copied:], read
}

func unescapeFully(s string) string {
	for range escapeDepthMax {
		s, _ = unescape(s)
	}
	return s
}

// valueOf reads a match of escapeAtStart, which is valid in its language.
func valueOf(written string) (value string) {
	switch written[0] {
	case '%', '+':
		value, _ = url.QueryUnescape(written)
	case '\\':
		_ = json.Unmarshal([]byte(`"`+written+`"`), &value)
	case '&':
		value = html.UnescapeString(written)
	}
	return value
}

// before returns where a part of the unescaped text, which is not empty, stood before.
func (all escapes) before(span text.Span) text.Span {
	return text.Span{Start: all.source(span.Start).Start, End: all.source(span.End - 1).End}
}

// source returns the bytes that gave one byte of the unescaped text.
func (all escapes) source(at int) text.Span {
	if i := sort.Search(len(all), func(i int) bool { return all[i].is.Start > at }); i > 0 {
		last := all[i-1]
		if at < last.is.End {
			return last.was
		}
		at += last.was.End - last.is.End
	}
	return text.Span{Start: at, End: at + 1}
}
