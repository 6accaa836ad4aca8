package files

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"gyrus/engine/change"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// CheckName refuses a new name of a File that holds a secret. A name cannot be masked, since the File is found by it.
// A person's is taken, because it may be that of a file on disk.
func (s *Category) CheckName(actor change.Actor, name string) error {
	if found := sensitive.Find(name); len(found) > 0 && !actor.Person {
		return schemas.Errorf(schemas.Invalid, "the %s's name holds what looks like %s; choose another", s.Name, found[0].Name)
	}
	return nil
}

// Mask masks the secrets in the text of one of the category's Files. If there was one, it returns what to tell the writer.
func (s *Category) Mask(body *string) (notice string) {
	if !s.IsYAML {
		return sensitive.Notice(sensitive.MaskEach(body))
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(*body), &document) != nil {
		return "" // It is refused when it is read.
	}
	name := maskValues(&document, "")
	if name != "" {
		masked, _ := yaml.Marshal(&document) // What was read can be written.
		*body = string(masked)
	}
	return sensitive.Notice(name)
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
