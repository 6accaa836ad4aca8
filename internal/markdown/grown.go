package markdown

import (
	"regexp"
	"strings"
)

// marks are the characters without which a text has no link and no tag.
const marks = "[#"

var startsListItem = regexp.MustCompile(`\A(?:\r?\n)?[-*+] [\pL\pN]`)

// OnlyGrew reports whether after is before with more lines, and Parse is sure to read both alike.
// It looks at the end only, so it costs little however long the note is.
func OnlyGrew(before, after string) bool {
	added, grew := strings.CutPrefix(after, before)
	onNewLine := strings.HasSuffix(before, "\n") || strings.HasPrefix(added, "\n") || strings.HasPrefix(added, "\r\n")
	// Three dashes may end front matter.
	if !grew || !onNewLine || strings.ContainsAny(added, marks) || strings.Contains(added, "---") {
		return false
	}
	// A line that goes on with the last paragraph may complete a link there, or turn one into code.
	lastParagraph := before[max(strings.LastIndex(before, "\n\n"), strings.LastIndex(before, "\n\r\n"), 0):]
	return startsListItem.MatchString(added) || !strings.ContainsAny(lastParagraph, marks)
}
