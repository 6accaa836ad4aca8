package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
)

// BlockKind is the sort of a top-level block.
type BlockKind int

// The kinds of block. Text is any that is none of the others.
const (
	Text BlockKind = iota
	Steps
	Bullets
	Code
	Table
	// Heading is a heading with nothing under it. Its Source is its text.
	Heading
	// Comment is an HTML comment.
	Comment
)

// Block is a top-level block of a note, in Markdown.
type Block struct {
	Kind BlockKind
	// Headings are those that it stands under, outermost first.
	Headings []string
	Source   string
	// Items are a list's items, without their markers.
	Items []string
}

var (
	lineEnd      = regexp.MustCompile(`[ \t]+\n`)
	onlyComments = regexp.MustCompile(`\A(?:<!--(?:[^-]|-[^-]|--+[^->])*--+>\s*)+\z`)
)

// Outline returns a note's blocks, without its front matter and rules. No-break
// spaces, which pasting from a web page leaves, are plain ones, and no line ends in a space.
func Outline(content string) []Block {
	_, body := splitFrontMatter(content)
	body = lineEnd.ReplaceAllString(strings.ReplaceAll(body, "\u00a0", " "), "\n")
	source := []byte(body)
	var blocks []Block
	var headings [6]string
	for node := parse(source).FirstChild(); node != nil; node = node.NextSibling() {
		block := Block{Source: sourceOf(node, body)}
		switch node := node.(type) {
		case *ast.Heading:
			clear(headings[node.Level-1:])
			block.Kind, block.Source = Heading, strings.TrimSpace(string(node.Lines().Value(source)))
			if !standsAlone(node, body) {
				headings[node.Level-1] = block.Source
				continue
			}
		case *ast.List:
			if block.Kind, block.Items = Bullets, itemsOf(node, body); node.IsOrdered() {
				block.Kind = Steps
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			block.Kind = Code
		case *extension.Table:
			block.Kind = Table
		}
		if onlyComments.MatchString(block.Source) {
			block.Kind = Comment
		}
		if node.Kind() == ast.KindThematicBreak || block.Source == "" {
			continue
		}
		for _, heading := range headings {
			if heading != "" {
				block.Headings = append(block.Headings, heading)
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// standsAlone reports whether nothing but rules and comments is under a heading.
func standsAlone(heading *ast.Heading, body string) bool {
	for node := heading.NextSibling(); node != nil; node = node.NextSibling() {
		if next, ok := node.(*ast.Heading); ok {
			return next.Level <= heading.Level
		}
		if node.Kind() != ast.KindThematicBreak && !onlyComments.MatchString(sourceOf(node, body)) {
			return false
		}
	}
	return true
}

// sourceOf returns the Markdown of a top-level block.
func sourceOf(node ast.Node, body string) string {
	end := startOf(node.NextSibling(), body, len(body))
	return strings.TrimSpace(body[startOf(node, body, end):end])
}

// startOf returns the start of the line on which a node begins, or end if there is no node before that.
func startOf(node ast.Node, body string, end int) int {
	for node != nil && node.Pos() < 0 {
		node = node.NextSibling()
	}
	if node == nil {
		return end
	}
	return strings.LastIndexByte(body[:min(node.Pos(), end)], '\n') + 1
}

func itemsOf(list *ast.List, body string) []string {
	listEnd := startOf(list.NextSibling(), body, len(body))
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		end := startOf(item.NextSibling(), body, listEnd)
		marked := strings.TrimLeft(strings.TrimSpace(body[startOf(item, body, end):end]), "0123456789")
		if text := strings.TrimSpace(strings.TrimPrefix(marked, string(list.Marker))); text != "" {
			items = append(items, text)
		}
	}
	return items
}
