package markdown

import (
	"slices"
	"strings"

	"gyrus/internal/text"
)

// Growth returns the links and tags that lines at the end of a note add to what Parse read of it. Some may be repeats.
// It parses little of the note, however long that is. It reports false if the lines may change how the rest is read.
func Growth(before, after string) (added Note, ok bool) {
	lines, grew := strings.CutPrefix(after, before)
	onNewLine := strings.HasSuffix(before, "\n") || strings.HasPrefix(lines, "\n") || strings.HasPrefix(lines, "\r\n")
	// These may end front matter, define the target of an earlier link, or move a footnote.
	if !grew || !onNewLine || strings.HasSuffix(before, "\r") || containsOneOf(lines, "---", "]:", "[^") {
		return Note{}, false
	}
	_, body := splitFrontMatter(before)
	if body == "" {
		return Note{}, false
	}
	context := bearingOnEnd(body)
	old, all := reader{seen: map[any]bool{}}, reader{seen: map[any]bool{}}
	old.read(context, true)
	all.read(context+text.PlainLineEnds(lines), true)
	if !hasPrefix(all.Links, old.Links) || !hasPrefix(all.Tags, old.Tags) || len(all.Links) == LinksMax || len(all.Tags) == NamesMax {
		return Note{}, false
	}
	return Note{Links: all.Links[len(old.Links):], Tags: all.Tags[len(old.Tags):]}, true
}

// bearingOnEnd returns the blocks of a body that decide how further lines are read: the
// last, and those that may open or close code or HTML, or define a link's target.
func bearingOnEnd(body string) string {
	var kept strings.Builder
	start, end, afterBlank, hasBlank := 0, 0, false, false
	for line := range strings.Lines(body) {
		blank := strings.Trim(line, " \t\n") == ""
		if afterBlank && !blank && line[0] > ' ' || startsListItem(line) {
			if block := body[start:end]; containsOneOf(block, "```", "~~~", "<", ">", "]:") {
				kept.WriteString(block)
			} else if hasBlank {
				kept.WriteString("\n") // It may end a block of HTML.
			}
			start, hasBlank = end, false
		}
		end, afterBlank, hasBlank = end+len(line), blank, hasBlank || blank
	}
	return kept.String() + body[start:]
}

func startsListItem(line string) bool {
	return len(line) > 2 && strings.IndexByte("-*+", line[0]) >= 0 && line[1] == ' ' && line[2] > ' ' && strings.IndexByte("-*|:", line[2]) < 0
}

func containsOneOf(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasPrefix[T comparable](list, prefix []T) bool {
	return len(list) >= len(prefix) && slices.Equal(list[:len(prefix)], prefix)
}
