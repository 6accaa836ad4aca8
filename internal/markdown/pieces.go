package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"

	"gyrus/internal/text"
)

// PieceKind is the sort of a Piece.
type PieceKind int

// The kinds of piece.
const (
	// FirstLine starts a paragraph or a list item, and NextLine goes on with it.
	FirstLine PieceKind = iota
	NextLine
	HeadingLine
	FencedCode
	TableHeader
	TableRow
)

// Piece is a line of a text, without the marker of its heading, list or quotation, or a whole fenced code block.
type Piece struct {
	text.Span
	Kind PieceKind
	// Depth is a heading's level, or else the number of lists around the piece.
	Depth int
}

// Pieces returns the places of a text's lines, in order. Only markers, rules and white space lie outside them.
func Pieces(content string) []Piece {
	var pieces []Piece
	end := 0
	add := func(kind PieceKind, depth int, at text.Span) {
		if at = (text.Span{Start: max(at.Start, end), End: max(at.End, end)}).Trim(content); at.End > at.Start {
			pieces, end = append(pieces, Piece{at, kind, depth}), at.End
		}
	}
	for node := range descendants(parse([]byte(content))) {
		if node.Type() != ast.TypeBlock {
			continue
		}
		lines, depth := node.Lines(), listsAround(node)
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			add(FencedCode, depth, fenced(node, content))
		case *extension.TableCell:
			if lines.Len() > 0 && node.Parent().Kind() == extension.KindTableHeader {
				add(TableHeader, depth, lineAt(content, lines.At(0).Start))
			} else if lines.Len() > 0 && lines.At(0).Start >= end {
				add(TableRow, depth, lineAt(content, lines.At(0).Start))
			}
		default:
			kind := FirstLine
			// An underlined heading counts as a paragraph: in notes, "---" under a line is mostly meant as a rule.
			if heading, ok := node.(*ast.Heading); ok && strings.HasPrefix(content[max(node.Pos(), 0):], "#") {
				kind, depth = HeadingLine, heading.Level
			}
			for _, line := range lines.Sliced(0, lines.Len()) {
				add(kind, depth, text.Span{Start: line.Start, End: line.Stop})
				kind = NextLine
			}
			if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
				add(kind, depth, text.Span{Start: html.ClosureLine.Start, End: html.ClosureLine.Stop})
			}
		}
	}
	return pieces
}

func listsAround(node ast.Node) (n int) {
	for ; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindList {
			n++
		}
	}
	return n
}

// fenced returns the span of a code block with its fences.
func fenced(block *ast.FencedCodeBlock, content string) text.Span {
	start := min(max(block.Pos(), 0), len(content))
	last := lineAt(content, start)
	if lines := block.Lines(); lines.Len() > 0 {
		last = lineAt(content, lines.At(lines.Len()-1).Start)
	}
	after := lineAt(content, min(last.End+1, len(content)))
	if closing := strings.Trim(after.Of(content), "> \t\r"); len(closing) >= 3 && strings.Trim(closing, "`~") == "" {
		last = after
	}
	return text.Span{Start: start, End: last.End}
}

// lineAt returns the span of the line that holds a byte, without its line end.
func lineAt(content string, at int) text.Span {
	rest, _, _ := strings.Cut(content[at:], "\n")
	return text.Span{Start: strings.LastIndexByte(content[:at], '\n') + 1, End: at + len(rest)}
}
