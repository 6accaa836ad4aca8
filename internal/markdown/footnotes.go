package markdown

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// unusedFootnotes turns each footnote that nothing refers to into ordinary text, which goldmark would drop.
type unusedFootnotes struct{}

func (u unusedFootnotes) Extend(m goldmark.Markdown) {
	const beforeGoldmarks = 900
	m.Parser().AddOptions(parser.WithASTTransformers(util.Prioritized(u, beforeGoldmarks)))
}

func (unusedFootnotes) Transform(root *ast.Document, _ text.Reader, _ parser.Context) {
	var unused []*extension.Footnote
	for node := range descendants(root) {
		if note, is := node.(*extension.Footnote); is && note.Index < 0 {
			unused = append(unused, note)
		}
	}
	for _, note := range unused {
		label := literal("[^" + string(note.Ref) + "]: ")
		if !note.HasChildren() || note.FirstChild().Kind() != ast.KindParagraph {
			note.InsertBefore(note, note.FirstChild(), ast.NewParagraph())
		}
		first := note.FirstChild()
		first.InsertBefore(first, first.FirstChild(), label)
		for note.HasChildren() {
			root.AppendChild(root, note.FirstChild())
		}
	}
}
