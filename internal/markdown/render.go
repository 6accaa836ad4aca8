package markdown

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"gyrus/internal/text"
)

// Target is where a link leads.
type Target struct {
	// Href is empty if there is nowhere to go. Hint then says why.
	Href, Hint string
	Exists     bool
	// Picture is set if Href serves a picture, which an embed shows.
	Picture bool
}

// Address returns where a link leads. Anchor is the id of the heading, block or page that it names there, if any.
type Address func(link Link, anchor string) Target

// Render returns a note's properties, with their values as HTML, and the HTML of its body, with some bytes of the note marked.
// It is safe to show: the note's own HTML is shown as text, and another site's image is a link, so that nothing is loaded from there.
func Render(content string, marked text.Span, address Address) ([]Property, string) {
	properties, body := splitFrontMatter(content)
	for _, property := range properties {
		for i, value := range property.Values {
			property.Values[i] = render([]byte(value), address, nil)
		}
	}
	// The body has plain line ends and no front matter, but ends where the note does.
	inBody := func(at int) int { return len(body) - len(text.PlainLineEnds(content[min(max(at, 0), len(content)):])) }
	return properties, render([]byte(body), address, func(root ast.Node, source []byte) {
		addAnchors(root, source)
		mark(root, text.Span{Start: inBody(marked.Start), End: inBody(marked.End)})
	})
}

// RenderText is Render for a text that is in no vault, so that only its links to other sites lead anywhere.
func RenderText(content string) string {
	return render([]byte(content), func(Link, string) Target { return Target{Exists: true} }, nil)
}

func render(source []byte, address Address, adjust func(ast.Node, []byte)) string {
	root := parseAsRead(source)
	if adjust != nil {
		adjust(root, source)
	}
	for _, node := range slices.Collect(descendants(root)) {
		if target, isLink := targetOf(node, address); isLink && target.Picture && embeds(node) {
			replacePicture(node, source, target)
		} else if isLink {
			replaceLink(node, target)
		}
	}
	var out bytes.Buffer
	_ = readerDialect().Renderer().Render(&out, source, root) // Writing to a buffer does not fail.
	return out.String()
}

// targetOf returns where a node leads, if it is a link within the vault or an image.
func targetOf(node ast.Node, address Address) (Target, bool) {
	link, inVault := linkOf(node)
	image, isImage := node.(*ast.Image)
	switch {
	case inVault && link.Target == "":
		return Target{Href: "#" + anchorOf(fragmentOf(node)), Exists: true}, true
	case inVault:
		return address(link, anchorOf(fragmentOf(node))), true
	case isImage && inlinePicture.Match(image.Destination):
		return Target{Href: string(image.Destination), Picture: true}, true
	case isImage && strings.HasPrefix(string(image.Destination), "data:"):
		return Target{Hint: "picture not shown"}, true
	case isImage:
		return Target{Href: string(image.Destination), Exists: true}, true
	}
	return Target{}, false
}

// inlinePicture matches an address that holds a picture of pixels. An SVG, which can hold more, is not one.
var inlinePicture = regexp.MustCompile(`^data:image/(?:png|jpeg|gif|webp);base64,`)

func embeds(node ast.Node) bool {
	wikilink, isWikilink := node.(*wikilinkNode)
	return isWikilink && wikilink.embeds || node.Kind() == ast.KindImage
}

// replacePicture puts the picture at a target in an embed's place.
func replacePicture(node ast.Node, source []byte, target Target) {
	words, width := cutSize(wordsOf(node, source))
	if wikilink, is := node.(*wikilinkNode); is {
		width = wikilink.width
	}
	tag := `<img src="` + html.EscapeString(target.Href) + `" alt="` + html.EscapeString(words) + `" loading="lazy"`
	if width != "" {
		tag += ` width="` + width + `"`
	}
	node.Parent().ReplaceChild(node.Parent(), node, &wrapperNode{open: tag + ">"})
}

// replaceLink puts a link to a target in a node's place, or only its words if the target has no address.
func replaceLink(node ast.Node, target Target) {
	var shown ast.Node = &wrapperNode{open: "<span>", close: "</span>"}
	if target.Href != "" {
		anchor := ast.NewLink()
		if shown, anchor.Destination = anchor, []byte(target.Href); !target.Exists {
			anchor.SetAttributeString("class", "missing")
		}
	} else if target.Hint != "" {
		shown = &wrapperNode{open: `<span class="missing">`, close: " <small>(" + html.EscapeString(target.Hint) + ")</small></span>"}
	}
	for node.HasChildren() {
		shown.AppendChild(shown, node.FirstChild())
	}
	if image, isImage := node.(*ast.Image); isImage && !shown.HasChildren() {
		shown.AppendChild(shown, literal(text.Shorten(string(image.Destination), nameMax)))
	}
	node.Parent().ReplaceChild(node.Parent(), node, shown)
}

var kindWrapper = ast.NewNodeKind("Wrapper")

// wrapperNode puts our own HTML around its children.
type wrapperNode struct {
	ast.BaseInline
	open, close string
}

func (*wrapperNode) Kind() ast.NodeKind              { return kindWrapper }
func (n *wrapperNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// safeRenderer writes tags, and a note's own HTML as text.
type safeRenderer struct{}

func (safeRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindWrapper, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if wrapper := node.(*wrapperNode); entering {
			_, _ = w.WriteString(wrapper.open)
		} else {
			_, _ = w.WriteString(wrapper.close)
		}
		return ast.WalkContinue, nil
	})
	register := func(kind ast.NodeKind, before, after string, shown func(ast.Node, []byte) string) {
		registry.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				_, _ = w.WriteString(before + html.EscapeString(shown(node, source)) + after)
			}
			return ast.WalkContinue, nil
		})
	}
	register(kindTag, `<span class="tag">#`, "</span>", func(node ast.Node, _ []byte) string { return node.(*tagNode).name })
	register(ast.KindRawHTML, "", "", func(node ast.Node, source []byte) string { return string(node.(*ast.RawHTML).Segments.Value(source)) })
	register(ast.KindHTMLBlock, "<pre>", "</pre>\n", func(node ast.Node, source []byte) string {
		lines := string(node.Lines().Value(source))
		if block := node.(*ast.HTMLBlock); block.HasClosure() {
			lines += string(block.ClosureLine.Value(source))
		}
		return lines
	})
}
