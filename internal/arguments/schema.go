package arguments

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Schema is the part of JSON Schema that every client accepts: one type
// for each value, items on each array, and no references or alternatives.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Minimum     *float64           `json:"minimum,omitempty"`
	Maximum     *float64           `json:"maximum,omitempty"`
	MaxLength   *float64           `json:"maxLength,omitempty"`
	MinItems    *float64           `json:"minItems,omitempty"`
	MaxItems    *float64           `json:"maxItems,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

// SchemaFor describes a command's arguments.
func SchemaFor[Args any]() *Schema { return schemaOf(reflect.TypeFor[Args](), nil) }

// schemaOf describes a type, with the bounds that its validate rules give it.
func schemaOf(t reflect.Type, rules []string) *Schema {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem(), rules)
	}
	var itemRules []string
	if dive := slices.Index(rules, "dive"); dive >= 0 {
		rules, itemRules = rules[:dive], rules[dive+1:]
	}
	schema := &Schema{Type: jsonType(t)}
	switch t.Kind() {
	case reflect.String:
		schema.MaxLength, schema.Enum = bound(rules, "max"), strings.Fields(parameter(rules, "oneof"))
	case reflect.Slice:
		schema.MinItems, schema.MaxItems, schema.Items = bound(rules, "min"), bound(rules, "max"), schemaOf(t.Elem(), itemRules)
	case reflect.Struct:
		schema.Properties = map[string]*Schema{}
		for name, field := range fields(t) {
			rules := strings.Split(field.Tag.Get("validate"), ",")
			schema.Properties[name] = schemaOf(field.Type, rules)
			schema.Properties[name].Description = field.Tag.Get("doc")
			if rules[0] == "required" || rules[0] == "notblank" {
				schema.Required = append(schema.Required, name)
			}
		}
	case reflect.Int, reflect.Int64, reflect.Float64:
		schema.Minimum, schema.Maximum = bound(rules, "min"), bound(rules, "max")
	}
	return schema
}

// jsonType panics on a type that has no portable schema.
func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	case reflect.Struct, reflect.Map:
		return "object"
	}
	panic("arguments: no schema for " + t.String())
}

// fields yields a struct's fields by their JSON names, those of embedded structs included.
func fields(t reflect.Type) func(yield func(string, reflect.StructField) bool) {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && name != "-" && !yield(name, field) {
				return
			}
		}
	}
}

func parameter(rules []string, name string) string {
	for _, rule := range rules {
		if value, ok := strings.CutPrefix(rule, name+"="); ok {
			return value
		}
	}
	return ""
}

func bound(rules []string, name string) *float64 {
	if value, err := strconv.ParseFloat(parameter(rules, name), 64); err == nil {
		return &value
	}
	return nil
}
