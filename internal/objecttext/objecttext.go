// Package objecttext reads and writes the text of a graph object, which is YAML, and the title of a relationship.
package objecttext

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"gyrus/internal/paths"
	"gyrus/schemas"
)

const (
	nameMax = 200
	// BytesMax is the size in bytes of the longest text of an object.
	BytesMax = 32 << 10
)

// Tidy returns a name with single spaces.
func Tidy(name string) string { return strings.Join(strings.Fields(name), " ") }

// NameKey returns the key of a name, or says why it is not valid.
func NameKey(name string) (string, error) {
	name = Tidy(name)
	if name == "" || utf8.RuneCountInString(name) > nameMax || strings.Contains(name, arrow) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", schemas.Errorf(schemas.Invalid, "the name %q must have 1 to %d characters, and no %s or control character", name, nameMax, arrow)
	}
	return paths.Fold(name), nil
}

// TypeTag is the tag of the objects of a type.
func TypeTag(name string) string { return "type:" + paths.Fold(Tidy(name)) }

// Object is the YAML form of an object.
type Object struct {
	Type        string         `yaml:"type"`
	Aliases     []string       `yaml:"aliases,omitempty,flow"`
	Description string         `yaml:"description,omitempty"`
	Properties  map[string]any `yaml:"properties,omitempty"`
}

// Parse reads an object's text.
func Parse(body string) (t Object, err error) {
	if len(body) > BytesMax {
		return t, schemas.Errorf(schemas.TooLarge, "an object must have at most %d bytes of text, not %d", BytesMax, len(body))
	}
	decoder := yaml.NewDecoder(strings.NewReader(body))
	decoder.KnownFields(true)
	if err = decoder.Decode(&t); err == nil {
		_, err = json.Marshal(t.Properties)
	}
	if err != nil {
		return t, schemas.Errorf(schemas.Invalid, "an object's text must be YAML with type, aliases, description and properties: %v", err)
	}
	return t, nil
}

// Set changes the fields that are given.
func (t *Object) Set(fields schemas.ObjectFields) {
	if fields.Description != nil {
		t.Description = strings.TrimSpace(*fields.Description)
	}
	if fields.Aliases != nil {
		t.Aliases = nil
		for _, alias := range fields.Aliases {
			if alias = Tidy(alias); !slices.ContainsFunc(t.Aliases, func(other string) bool { return paths.Fold(other) == paths.Fold(alias) }) {
				t.Aliases = append(t.Aliases, alias)
			}
		}
	}
	merged := map[string]any{}
	maps.Copy(merged, t.Properties)
	maps.Copy(merged, fields.Properties)
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	t.Properties = writable(merged).(map[string]any)
}

// writable returns a JSON value in the form that YAML writes best: whole numbers without
// an exponent, so that a search finds them, and text of several lines in quotes.
func writable(value any) any {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) && math.Abs(value) <= 1<<53 {
			return int64(value)
		}
	case string:
		if strings.Contains(value, "\n") {
			return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value}
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = writable(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for name, item := range value {
			entries[name] = writable(item)
		}
		return entries
	}
	return value
}

// A relationship's title is "from → name → to", and its text is its description.
const (
	arrow     = "→"
	Separator = " " + arrow + " "
)

// Ends returns the parts of a relationship's valid title or key.
func Ends(title string) (from, name, to string) {
	parts := strings.Split(title, Separator)
	return parts[0], parts[1], parts[2]
}

// RelationshipKey returns the key of a relationship's title, or says why it is not valid.
func RelationshipKey(title string) (key string, err error) {
	parts := strings.Split(title, Separator)
	if len(parts) != 3 {
		return "", schemas.Errorf(schemas.Invalid, "a relationship must be two objects with a name between them, such as Billing%[1]sdepends_on%[1]sRedis", Separator)
	}
	for i := 0; err == nil && i < len(parts); i++ {
		parts[i], err = NameKey(parts[i])
	}
	return strings.Join(parts, Separator), err
}

// WithEnd returns a relationship's title with a name at each end that has a key.
func WithEnd(title, key, name string) string {
	ends := strings.Split(title, Separator)
	for _, end := range []int{0, 2} {
		if paths.Fold(Tidy(ends[end])) == key {
			ends[end] = name
		}
	}
	return strings.Join(ends, Separator)
}
