package files

import (
	"context"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"gyrus/engine/change"
	"gyrus/schemas"
)

const (
	nameMax = 200
	// ObjectTextMax is the size in bytes of the longest text of an object.
	ObjectTextMax = 32 << 10
)

// Objects is the category of objects.
var Objects = &Category{Name: "object", Key: NameKey, Read: ReadObject, IsYAML: true, Changed: followName}

// Tidy returns a name with single spaces.
func Tidy(name string) string { return strings.Join(strings.Fields(name), " ") }

// NameKey returns the key of a name, or says why it is not valid.
func NameKey(name string) (string, error) {
	name = Tidy(name)
	if name == "" || utf8.RuneCountInString(name) > nameMax || strings.Contains(name, arrow) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", schemas.Errorf(schemas.Invalid, "the name %q must have 1 to %d characters, and no %s or control character", name, nameMax, arrow)
	}
	return Fold(name), nil
}

// TypeTag is the tag of the objects of a type.
func TypeTag(name string) string { return "type:" + Fold(Tidy(name)) }

// ObjectText is the YAML form of an object.
type ObjectText struct {
	Type        string         `yaml:"type"`
	Aliases     []string       `yaml:"aliases,omitempty,flow"`
	Description string         `yaml:"description,omitempty"`
	Properties  map[string]any `yaml:"properties,omitempty"`
}

// ParseObject reads an object's text.
func ParseObject(body string) (t ObjectText, err error) {
	if len(body) > ObjectTextMax {
		return t, schemas.Errorf(schemas.TooLarge, "an object must have at most %d bytes of text, not %d", ObjectTextMax, len(body))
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

// ReadObject returns what an object's text holds.
func ReadObject(key, body string) (Reading, error) {
	t, err := ParseObject(body)
	if err != nil {
		return Reading{}, err
	}
	reading := Reading{Names: []string{key}, Tags: []string{TypeTag(t.Type)}, Entities: append([]string{key}, t.Aliases...)}
	for _, alias := range t.Aliases {
		name, err := NameKey(alias)
		if err != nil {
			return reading, err
		}
		reading.Names = append(reading.Names, name)
	}
	_, err = NameKey(t.Type)
	return reading, err
}

// A relationship's title is "from → name → to", and its text is its description.
const (
	arrow     = "→"
	Separator = " " + arrow + " "
)

// Relationships is the category of relationships.
var Relationships = &Category{Name: "relationship", Key: relationshipKey, Read: func(key, _ string) (Reading, error) {
	from, _, to := Ends(key)
	return Reading{Entities: []string{from, to}}, nil
}}

// Ends returns the parts of a relationship's valid title or key.
func Ends(title string) (from, name, to string) {
	parts := strings.Split(title, Separator)
	return parts[0], parts[1], parts[2]
}

func relationshipKey(title string) (key string, err error) {
	parts := strings.Split(title, Separator)
	if len(parts) != 3 {
		return "", schemas.Errorf(schemas.Invalid, "a relationship must be two objects with a name between them, such as Billing%[1]sdepends_on%[1]sRedis", Separator)
	}
	for i := 0; err == nil && i < len(parts); i++ {
		parts[i], err = NameKey(parts[i])
	}
	return strings.Join(parts, Separator), err
}

// followName puts an object's new name into the titles of its relationships.
func followName(ctx context.Context, c *change.Change, object *schemas.Memory, keyBefore string) error {
	if keyBefore == "" || keyBefore == Fold(Tidy(object.Title)) {
		return nil
	}
	parts, err := c.DB.Parts(ctx, object.ID)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if part.Category != Relationships.Name {
			continue
		}
		m, err := c.Get(ctx, part.ID)
		if err != nil {
			return err
		}
		c.Rewrite(m.ID, WithEnd(m.Title, keyBefore, object.Title), m.Body)
	}
	return nil
}

// WithEnd returns a relationship's title with a name at each end that has a key.
func WithEnd(title, key, name string) string {
	ends := strings.Split(title, Separator)
	for _, end := range []int{0, 2} {
		if Fold(Tidy(ends[end])) == key {
			ends[end] = name
		}
	}
	return strings.Join(ends, Separator)
}
