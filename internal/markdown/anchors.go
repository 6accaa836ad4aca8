package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/unicode/norm"

	"gyrus/internal/text"
)

var (
	pageFragment = regexp.MustCompile(`^page=(\d{1,9})\b`)
	blockName    = regexp.MustCompile(`(?:^|\s)\^([A-Za-z0-9-]+)$`)
)

// anchorOf returns the id that a link's fragment names: that of a heading, of a block ("^name") or of a page ("page=3").
func anchorOf(fragment string) string {
	fragment = strings.TrimSpace(fragment[strings.LastIndexByte(fragment, '#')+1:]) // The last of nested headings.
	if page := pageFragment.FindStringSubmatch(fragment); page != nil {
		return "page-" + page[1]
	}
	if block, isBlock := strings.CutPrefix(fragment, "^"); isBlock {
		return "b-" + slug(block)
	}
	if fragment == "" {
		return ""
	}
	return "h-" + slug(fragment)
}

// slug keeps only letters and digits. So a heading's words and any tool's slug of them, such as "step-1-set-up", give the same.
func slug(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(words))
}

// addAnchors gives an id to each heading, and to each block that ends in "^name". A repeated heading is numbered from 1, as on GitHub.
func addAnchors(root ast.Node, source []byte) {
	seen := map[string]int{}
	for _, node := range slices.Collect(descendants(root)) {
		switch node.Kind() {
		case ast.KindHeading:
			id := "h-" + slug(wordsOf(node, source))
			if seen[id]++; seen[id] > 1 {
				id += fmt.Sprint(seen[id] - 1)
			}
			node.SetAttributeString("id", id)
		case ast.KindParagraph, ast.KindTextBlock:
			last, isText := node.LastChild().(*ast.Text)
			if !isText {
				continue
			}
			if name := blockName.FindSubmatch(last.Segment.Value(source)); name != nil {
				last.Segment.Stop -= len(name[0])
				node.InsertBefore(node, node.FirstChild(), &wrapperNode{open: `<span id="b-` + slug(string(name[1])) + `">`, close: "</span>"})
			}
		}
	}
}

// wordsOf returns the text that a node shows.
func wordsOf(node ast.Node, source []byte) string {
	var words strings.Builder
	for part := range descendants(node) {
		switch part := part.(type) {
		case *ast.Text:
			words.Write(part.Segment.Value(source))
		case *ast.String:
			words.Write(part.Value)
		case *ast.AutoLink:
			words.Write(part.Label(source))
		case *tagNode:
			words.WriteString(part.name)
		}
	}
	return words.String()
}

// mark wraps the text within a span of the source in <mark>, and whole any code that the span touches.
// The first mark has the id "passage".
func mark(root ast.Node, span text.Span) {
	open := `<mark id="passage">`
	wrap := func(node ast.Node) {
		wrapper := &wrapperNode{open: open, close: "</mark>"}
		node.Parent().ReplaceChild(node.Parent(), node, wrapper)
		wrapper.AppendChild(wrapper, node)
		open = "<mark>"
	}
	touches := func(start, stop int) bool { return max(start, span.Start) < min(stop, span.End) }
	for _, node := range slices.Collect(descendants(root)) {
		switch node := node.(type) {
		case *ast.Text:
			switch {
			case !touches(node.Segment.Start, node.Segment.Stop) || node.Parent().Kind() == kindWrapper:
			case node.Parent().Kind() != ast.KindCodeSpan:
				wrap(cutTo(node, span))
			case node.Parent().Parent().Kind() != kindWrapper:
				wrap(node.Parent())
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
			if lines := node.Lines(); lines.Len() > 0 && touches(lines.At(0).Start, lines.At(lines.Len()-1).Stop) {
				wrap(node)
			}
		}
	}
}

// cutTo splits a text node at the ends of a span, and returns the part within it.
func cutTo(node *ast.Text, span text.Span) ast.Node {
	parent := node.Parent()
	if span.Start > node.Segment.Start {
		parent.InsertBefore(parent, node, ast.NewTextSegment(node.Segment.WithStop(span.Start)))
		node.Segment = node.Segment.WithStart(span.Start)
	}
	if span.End >= node.Segment.Stop {
		return node
	}
	// The node keeps the end, since a line break may follow it.
	within := ast.NewTextSegment(node.Segment.WithStop(span.End))
	parent.InsertBefore(parent, node, within)
	node.Segment = node.Segment.WithStart(span.End)
	return within
}
