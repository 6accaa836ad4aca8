package arguments

import (
	"encoding/json"
	"slices"
)

// DropNullTexts removes each optional argument whose value is the string "null", which is
// how Cursor sends one that was left out. A required argument keeps the word, and so does a query.
func (s *Schema) DropNullTexts(values map[string]any) {
	for name, property := range s.Properties {
		switch value := values[name]; {
		case value == "null" && name != "query" && !slices.Contains(s.Required, name):
			delete(values, name)
		case value != nil && property.Items != nil && property.Items.Properties != nil:
			values[name] = property.Items.dropFromItems(value)
		}
	}
}

// dropFromItems is DropNullTexts for a list of objects, which may have been sent as a string.
func (s *Schema) dropFromItems(list any) any {
	items, isList := list.([]any)
	if text, isText := list.(string); isText {
		isList = json.Unmarshal([]byte(text), &items) == nil
	}
	if !isList {
		return list
	}
	for _, item := range items {
		if object, isObject := item.(map[string]any); isObject {
			s.DropNullTexts(object)
		}
	}
	return items
}
