package files

import (
	"context"

	"gyrus/engine/change"
	"gyrus/internal/objecttext"
	"gyrus/internal/paths"
	"gyrus/schemas"
)

// Objects is the category of objects.
var Objects = &Category{Name: "object", Key: objecttext.NameKey, Read: ReadObject}

// ReadObject returns what an object's text holds.
func ReadObject(key, body string) (Reading, error) {
	t, err := objecttext.Parse(body)
	if err != nil {
		return Reading{}, err
	}
	reading := Reading{Names: []string{key}, Tags: []string{objecttext.TypeTag(t.Type)}, Entities: append([]string{key}, t.Aliases...)}
	for _, alias := range t.Aliases {
		name, err := objecttext.NameKey(alias)
		if err != nil {
			return reading, err
		}
		reading.Names = append(reading.Names, name)
	}
	_, err = objecttext.NameKey(t.Type)
	return reading, err
}

// Relationships is the category of relationships.
var Relationships = &Category{Name: "relationship", Key: objecttext.RelationshipKey, Read: func(key, _ string) (Reading, error) {
	from, _, to := objecttext.Ends(key)
	return Reading{Entities: []string{from, to}}, nil
}}

// followName puts an object's new name into the titles of its relationships.
func followName(ctx context.Context, c *change.Change, object *schemas.Memory, keyBefore string) error {
	if keyBefore == "" || keyBefore == paths.Fold(objecttext.Tidy(object.Title)) {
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
		c.Rewrite(m.ID, objecttext.WithEnd(m.Title, keyBefore, object.Title), m.Body)
	}
	return nil
}
