// Package markdown reads and renders notes as Obsidian does: CommonMark with
// tables, front matter, wikilinks and tags.
package markdown

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A note's links, tags and aliases past these bounds are only text.
const (
	LinksMax = 5000
	NamesMax = 100
	// nameMax is the length, in characters, of the longest target, tag or alias.
	nameMax = 300
)

// Link is a note's reference to another file.
type Link struct {
	// Target is a name or a path, without the heading, block or alias.
	Target string
	// Relative is set for a Markdown link, whose path starts at its note's folder.
	Relative bool
}

// Note is what a note says about itself. Each list is without repeats, in the order of the text.
type Note struct {
	Links []Link
	Tags  []string
	// Aliases are the names, other than its file's, by which links reach the note.
	Aliases []string
}

// Parse reads a note. Any text is a note: front matter that is not YAML is part of the body.
func Parse(content string) Note {
	properties, body := splitFrontMatter(content)
	r := reader{seen: map[any]bool{}}
	for _, property := range properties {
		for _, value := range property.Values {
			switch strings.ToLower(property.Name) {
			case "tags", "tag":
				for _, tag := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
					r.addName(&r.Tags, tagAtStart(strings.TrimPrefix(tag, "#")))
				}
			case "aliases", "alias", "title", "id", "uid", "slug", "permalink":
				// Foam, Logseq, Dendron, Zettlr and Basic Memory link by these.
				r.addName(&r.Aliases, strings.Trim(value, " \t/"))
			default:
				if strings.Contains(value, "[") {
					r.read(value, false)
				}
			}
		}
	}
	r.read(body, true)
	return r.Note
}

type reader struct {
	Note
	seen map[any]bool
}

func (r *reader) read(source string, withTags bool) {
	for node := range descendants(parseAsRead([]byte(source))) {
		if tag, isTag := node.(*tagNode); isTag && withTags {
			r.addName(&r.Tags, tag.name)
		}
		if link, isLink := linkOf(node); isLink && usable(link.Target) && !r.seen[link] && len(r.Links) < LinksMax {
			r.seen[link], r.Links = true, append(r.Links, link)
		}
	}
}

func (r *reader) addName(names *[]string, name string) {
	key := [2]any{names, strings.ToLower(name)}
	if usable(name) && !r.seen[key] && len(*names) < NamesMax {
		r.seen[key], *names = true, append(*names, name)
	}
}

func usable(name string) bool {
	return name != "" && utf8.ValidString(name) && utf8.RuneCountInString(name) <= nameMax && !strings.ContainsFunc(name, unicode.IsControl)
}

func parse(source []byte) ast.Node { return dialect().Parser().Parse(text.NewReader(source)) }

// descendants yields a tree's nodes in the order of the text.
func descendants(root ast.Node) func(yield func(ast.Node) bool) {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && !yield(node) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

var outside = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`)

// linkOf returns the link that a node makes within the vault. The target of one into its own note is empty.
func linkOf(node ast.Node) (Link, bool) {
	if wikilink, is := node.(*wikilinkNode); is {
		return Link{Target: wikilink.target}, true
	}
	destination, is := destinationOf(node)
	target, _, _ := strings.Cut(destination, "#")
	return Link{Target: unescape(target), Relative: true}, is && !outside.MatchString(destination)
}

// fragmentOf returns what follows the "#" in a node's link.
func fragmentOf(node ast.Node) string {
	if wikilink, is := node.(*wikilinkNode); is {
		return wikilink.fragment
	}
	destination, _ := destinationOf(node)
	_, fragment, _ := strings.Cut(destination, "#")
	return unescape(fragment)
}

func destinationOf(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.Link:
		return string(node.Destination), true
	case *ast.Image:
		return string(node.Destination), true
	}
	return "", false
}

func unescape(part string) string {
	if decoded, err := url.PathUnescape(part); err == nil {
		return decoded
	}
	return part
}
