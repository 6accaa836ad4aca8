// Package arguments describes a command's arguments in JSON Schema, and reads them as clients really send them.
package arguments

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gyrus/schemas"
)

// commaLists are the lists of short names that a client may send as "a, b".
var commaLists = []string{"tags", "entities", "source_refs", "kinds"}

// Decode fills a struct from a command's arguments. Schemas are strict but clients
// are not, so it ignores unknown names, takes null for absent, and reads a
// number, flag, list or object that was sent as a string.
func Decode(arguments map[string]any, into any) error {
	return assign(reflect.ValueOf(into).Elem(), arguments, "")
}

// Text returns one argument as Decode reads it into a string, or "" if it cannot.
func Text(arguments map[string]any, name string) (text string) {
	_ = assign(reflect.ValueOf(&text).Elem(), arguments[name], name)
	return text
}

func assign(target reflect.Value, value any, path string) error {
	if text, ok := value.(string); ok && indirect(target.Type()).Kind() != reflect.String {
		value = unquote(text, indirect(target.Type()), path)
	}
	if value == nil {
		return nil
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch value := value.(type) {
	case map[string]any:
		if target.Kind() == reflect.Struct {
			return assignFields(target, value, path)
		}
		if texts, ok := target.Addr().Interface().(*map[string]string); ok {
			return assignTexts(texts, value, path)
		}
		if deeperThan(depthMax, value) {
			return schemas.Errorf(schemas.Invalid, "%s must be nested at most %d deep", path, depthMax)
		}
	case []any:
		if target.Kind() == reflect.Slice {
			return assignItems(target, value, path)
		}
	}
	if !assignPlain(target, value, path) {
		kind := jsonType(target.Type())
		return schemas.Errorf(schemas.Invalid, "%s must be of type %s", path, kind)
	}
	return nil
}

// depthMax bounds a free-form object, since writing one out with indentation costs the square of its depth.
const depthMax = 64

func deeperThan(depth int, value any) bool {
	inner, isList := value.([]any)
	if object, isObject := value.(map[string]any); isObject {
		inner = slices.Collect(maps.Values(object))
	} else if !isList {
		return false
	}
	return depth == 0 || slices.ContainsFunc(inner, func(item any) bool { return deeperThan(depth-1, item) })
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// unquote reads a string that stands for another type, or returns it as it is.
func unquote(text string, want reflect.Type, path string) any {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	var value any
	err := json.Unmarshal([]byte(text), &value)
	if _, isList := value.([]any); want.Kind() != reflect.Slice || isList || text == "null" {
		if err != nil {
			return text
		}
		return value
	}
	if strings.HasPrefix(text, `["`) || strings.HasPrefix(text, "[{") {
		return text // A broken list, not one item.
	}
	if !slices.Contains(commaLists, path[strings.LastIndex(path, ".")+1:]) {
		return []any{text}
	}
	var items []any
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func assignFields(target reflect.Value, values map[string]any, path string) error {
	for name, field := range fields(target.Type()) {
		if err := assign(target.FieldByIndex(field.Index), values[name], strings.TrimPrefix(path+"."+name, ".")); err != nil {
			return err
		}
	}
	return nil
}

func assignTexts(target *map[string]string, values map[string]any, path string) error {
	*target = make(map[string]string, len(values))
	for name, value := range values {
		var text string
		if err := assign(reflect.ValueOf(&text).Elem(), value, path+"."+name); err != nil {
			return err
		}
		(*target)[name] = text
	}
	return nil
}

func assignItems(target reflect.Value, items []any, path string) error {
	// No list may be nearly this long, and building one would cost far more than its request.
	const itemsMax = 10_000
	if len(items) > itemsMax {
		return schemas.Errorf(schemas.Invalid, "%s has %d items, far more than its schema allows", path, len(items))
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := assign(target.Index(i), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

// assignPlain reports whether the value fits the target.
func assignPlain(target reflect.Value, value any, path string) bool {
	number, isNumber := value.(float64)
	list, isList := value.([]any)
	given := reflect.ValueOf(value)
	switch {
	case isNumber && target.CanInt():
		target.SetInt(int64(number))
		return number == math.Trunc(number) && math.Abs(number) <= 1<<53
	case isNumber && target.Kind() == reflect.String:
		target.SetString(strconv.FormatFloat(number, 'f', -1, 64))
	case isList && path == "kind" && target.Kind() == reflect.String:
		names := make([]string, len(list))
		for i, name := range list {
			names[i] = fmt.Sprint(name)
		}
		target.SetString(strings.Join(names, ","))
	case given.Kind() == target.Kind() && given.CanConvert(target.Type()):
		target.Set(given.Convert(target.Type()))
	default:
		return false
	}
	return true
}
