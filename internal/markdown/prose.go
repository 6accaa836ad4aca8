package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
)

// Line is a line of prose, without the marker of its heading, list or quotation.
type Line struct {
	Text    string
	Heading bool
}

// Prose returns the lines of a note that are not code. A line that starts in
// lower case was wrapped, and is joined to the one before it in its paragraph.
func Prose(content string) []Line {
	source := []byte(content)
	var lines []Line
	for node := range descendants(parse(source)) {
		switch node.Kind() {
		case ast.KindHeading, ast.KindParagraph, ast.KindTextBlock, extension.KindTableCell:
		default:
			continue
		}
		var parts []string
		flush := func() {
			if len(parts) > 0 {
				lines, parts = append(lines, Line{strings.Join(parts, " "), node.Kind() == ast.KindHeading}), nil
			}
		}
		for i := range node.Lines().Len() {
			segment := node.Lines().At(i)
			part := strings.TrimSpace(string(segment.Value(source)))
			if first, _ := utf8.DecodeRuneInString(part); !unicode.IsLower(first) {
				flush()
			}
			parts = append(parts, part)
		}
		flush()
	}
	return lines
}
