package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// inlineMax is how many bytes are looked at for the end of a wikilink or a tag.
const inlineMax = 2000

// footnotesMax is how many marks of footnotes a note may have. Each is looked up among all, so past this they are text.
const footnotesMax = 4000

var (
	// dialect leaves every block where it stands.
	dialect = sync.OnceValue(func() goldmark.Markdown { return newDialect() })
	// readerDialect also links bare addresses, and moves footnotes to the end.
	readerDialect = sync.OnceValue(func() goldmark.Markdown { return newDialect(extension.Linkify, extension.Footnote, unusedFootnotes{}) })
)

func newDialect(more ...goldmark.Extender) goldmark.Markdown {
	// These priorities come before goldmark's own parsers of links and lists, and after all of them.
	const early, late = 150, 1000
	at := util.Prioritized
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(parser.DefaultInlineParsers()...))),
		goldmark.WithExtensions(append(more, extension.Strikethrough, extension.TaskList)...),
		goldmark.WithParserOptions(
			parser.WithInlineParsers(at(wikilinkParser{}, early), at(tagParser{}, early), at(inlineGuard{}, early+1), at(wasteMeter{}, late)),
			parser.WithBlockParsers(at(depthGuard{parser.NewParagraphParser()}, early)),
			parser.WithParagraphTransformers(at(definitionGuard{parser.LinkReferenceParagraphTransformer}, early), at(tableGuard{extension.NewTableParagraphTransformer()}, late)),
		),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(
			at(safeRenderer{}, early), at(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), early),
		)),
	)
}

// parseAsRead parses a text as a reader sees it.
func parseAsRead(source []byte) ast.Node {
	if bytes.Count(source, []byte("[^")) > footnotesMax {
		return parse(source)
	}
	return readerDialect().Parser().Parse(text.NewReader(source))
}

var kindWikilink, kindTag = ast.NewNodeKind("Wikilink"), ast.NewNodeKind("Tag")

// wikilinkNode is [[target#heading|alias]] or its embed, ![[...]]. Its child is the text that is shown.
type wikilinkNode struct {
	ast.BaseInline
	target, fragment string
	embeds           bool
	// width is the one that an embed asks for, in pixels, or empty.
	width string
}

func (*wikilinkNode) Kind() ast.NodeKind              { return kindWikilink }
func (n *wikilinkNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte { return []byte("![") }

func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	line = line[:min(len(line), inlineMax)]
	rest, opens := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[["))
	end := -1
	if opens {
		end = bytes.IndexAny(rest, "[]")
	}
	if end <= 0 || !bytes.HasPrefix(rest[end:], []byte("]]")) {
		return nil
	}
	block.Advance(len(line) - len(rest) + end + len("]]"))
	place, alias, _ := strings.Cut(string(rest[:end]), "|")
	place = strings.TrimSuffix(place, `\`) // In a table the bar is escaped.
	target, fragment, _ := strings.Cut(place, "#")
	node := &wikilinkNode{target: strings.TrimSpace(target), fragment: fragment, embeds: line[0] == '!'}
	if node.embeds {
		alias, node.width = cutSize(alias)
	}
	node.AppendChild(node, literal(cmp.Or(strings.TrimSpace(alias), strings.TrimSpace(place))))
	return node
}

var size = regexp.MustCompile(`(?:^|\|)\s*(\d{1,5})(?:x\d+)?\s*$`)

// cutSize takes the size off the words of an embed, as in "Plan|300" or "300x200", and returns its width.
func cutSize(words string) (rest, width string) {
	if found := size.FindStringSubmatch(words); found != nil {
		return strings.TrimSuffix(words, found[0]), found[1]
	}
	return words, ""
}

// literal is a node of text that is escaped but not interpreted.
func literal(value string) ast.Node {
	node := ast.NewString([]byte(value))
	node.SetRaw(true)
	return node
}

type tagNode struct {
	ast.BaseInline
	name string
}

func (*tagNode) Kind() ast.NodeKind              { return kindTag }
func (n *tagNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

type tagParser struct{}

func (tagParser) Trigger() []byte { return []byte("#") }

func (tagParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if !unicode.IsSpace(block.PrecendingCharacter()) {
		return nil
	}
	line, _ := block.PeekLine()
	name := tagAtStart(string(line[1:min(len(line), inlineMax)]))
	if name == "" {
		return nil
	}
	block.Advance(1 + len(name))
	return &tagNode{name: name}
}

// tagAtStart returns the tag with which a text starts, or "". Digits alone are no tag.
func tagAtStart(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r == unicode.ReplacementChar || !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So) && !strings.ContainsRune("_-/", r)
	})
	if end >= 0 {
		text = text[:end]
	}
	if strings.Trim(text, "0123456789") == "" {
		return ""
	}
	return text
}
