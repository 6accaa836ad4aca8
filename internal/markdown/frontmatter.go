package markdown

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"gyrus/internal/text"
)

// frontMatterMax is the size in bytes of the largest block that is read as front matter.
const frontMatterMax = 64 << 10

// Property is one entry of a note's front matter, with every text that its value holds.
type Property struct {
	Name   string
	Values []string
}

var frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(|.*?\n)---[ \t]*(?:\n|\z)`)

// splitFrontMatter returns a note's properties and the rest of it, with plain line ends and no byte-order mark.
func splitFrontMatter(content string) ([]Property, string) {
	content = text.PlainLineEnds(strings.TrimPrefix(content, "\ufeff"))
	block := frontMatter.FindStringSubmatch(content[:min(len(content), frontMatterMax)])
	var document yaml.Node
	if block == nil || yaml.Unmarshal([]byte(block[1]), &document) != nil {
		return nil, content
	}
	var properties []Property
	for _, mapping := range document.Content {
		if mapping.Kind != yaml.MappingNode {
			return nil, content
		}
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			properties = append(properties, Property{Name: mapping.Content[i].Value, Values: scalars(mapping.Content[i+1], nil)})
		}
	}
	return properties, content[len(block[0]):]
}

func scalars(node *yaml.Node, values []string) []string {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return append(values, node.Value)
	}
	for _, child := range node.Content {
		values = scalars(child, values)
	}
	return values
}
