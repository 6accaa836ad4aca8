package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"gyrus/internal/text"
)

// linkTarget matches the start of a link. Its groups are the target of a wikilink, and
// the destination of a Markdown link or of a definition, each without its fragment.
var linkTarget = regexp.MustCompile(`(?m)\[\[[ \t]*([^\[\]|#\n]*[^\[\]|#\s\\])[ \t\\]*[#|\]]` +
	`|(?:\]\(\s*|^ {0,3}\[[^\]^][^\]]*\]:\s*)(?:<([^<>#\n]+)|((?:[^\s()#]|\([^\s()#]*\))+))`)

var destinationEscapes = strings.NewReplacer("%", "%25", " ", "%20", "#", "%23", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", ":", "%3A")

// Retarget returns a note with some of its links leading to other targets, and all else byte for byte.
// A wikilink stays as it is if it cannot hold its new target.
func Retarget(content string, targets map[Link]string) string {
	code := CodeIn(content)
	var out strings.Builder
	copied := 0
	for _, match := range linkTarget.FindAllStringSubmatchIndex(content, -1) {
		at := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
		span := text.Span{Start: match[at], End: match[at+1]}
		link := Link{Target: span.Of(content), Relative: at > 2}
		if link.Relative {
			link.Target = unescape(link.Target)
		}
		target, changes := targets[link]
		if link.Relative {
			target = destinationEscapes.Replace(target)
		}
		if changes && (link.Relative || !strings.ContainsAny(target, "[]|#")) &&
			!slices.ContainsFunc(code, func(c text.Span) bool { return c.Start <= span.Start && span.Start < c.End }) {
			out.WriteString(content[copied:span.Start] + target)
			copied = span.End
		}
	}
	return out.String() + content[copied:]
}

var verbatimBlocks = []ast.NodeKind{ast.KindFencedCodeBlock, ast.KindCodeBlock, ast.KindHTMLBlock}

// CodeIn returns the parts of a note's body that are code or blocks of HTML, in which a link is only text.
func CodeIn(content string) (code []text.Span) {
	// Front matter has as many lines as the body lacks.
	_, body := splitFrontMatter(content)
	start := 0
	for range strings.Count(content, "\n") - strings.Count(body, "\n") {
		start += strings.IndexByte(content[start:], '\n') + 1
	}
	for node := range descendants(parseAsRead([]byte(content[start:]))) {
		if words, isText := node.(*ast.Text); isText && node.Parent().Kind() == ast.KindCodeSpan {
			code = append(code, text.Span{Start: start + words.Segment.Start, End: start + words.Segment.Stop})
		} else if slices.Contains(verbatimBlocks, node.Kind()) && node.Lines().Len() > 0 {
			lines := node.Lines()
			code = append(code, text.Span{Start: start + lines.At(0).Start, End: start + lines.At(lines.Len()-1).Stop})
		}
	}
	return code
}
