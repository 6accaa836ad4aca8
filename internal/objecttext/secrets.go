package objecttext

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"gyrus/internal/text/sensitive"
)

// Mask masks the secrets in an object's text, which stays valid YAML, and says what the first looks like.
func Mask(body *string) string {
	var document yaml.Node
	if yaml.Unmarshal([]byte(*body), &document) != nil {
		return "" // It is refused when it is read.
	}
	name := maskValues(&document, "")
	if name != "" {
		masked, _ := yaml.Marshal(&document) // What was read can be written.
		*body = string(masked)
	}
	return name
}

// maskValues masks the comments of a YAML node and each value, read after its key, and says what the first secret looks like.
func maskValues(node *yaml.Node, key string) (name string) {
	if node.Kind == yaml.ScalarNode {
		line := key + node.Value
		if name = sensitive.MaskEach(&line); name != "" {
			node.SetString(strings.TrimPrefix(line, key))
		}
	}
	name = cmp.Or(name, sensitive.MaskEach(&node.HeadComment, &node.LineComment, &node.FootComment))
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode {
			if key = ""; i%2 == 1 {
				key = node.Content[i-1].Value + ": "
			}
		}
		name = cmp.Or(name, maskValues(child, key))
	}
	return name
}
