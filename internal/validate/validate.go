// Package validate checks a command's arguments against their validate tags,
// and words each refusal so that it names the field and the bound.
package validate

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-playground/validator/v10"

	"gyrus/internal/parse"
	"gyrus/schemas"
)

// rules are the tags that Gyrus adds to the validator's own.
var rules = map[string]struct {
	accepts func(string) bool
	message string
}{
	"notblank": {func(s string) bool { return strings.TrimSpace(s) != "" }, "is required"},
	"id":       {func(s string) bool { return parse.ID(s) != schemas.ID{} }, "must be an id that Gyrus returned (a UUID)"},
	"claimid": {
		func(s string) bool { return parse.ClaimID(s) != schemas.ClaimRef{} },
		"must be an id that Gyrus returned (a UUID, or a claim's id)",
	},
	"time": {
		func(s string) bool { return !parse.Time(s).IsZero() },
		"must be an ISO 8601 date or time, such as 2024-03-10 or 2024-03-10T14:30:00Z",
	},
	"kinds": {
		func(s string) bool { _, ok := parse.Kinds(s); return ok },
		"must be among semantic (Fact), procedural (Routine), episodic (Moment) and reference (File)",
	},
	"draftkind": {
		func(s string) bool { kind, ok := parse.Kind(s); return ok && kind != schemas.File },
		"must be semantic (Fact), procedural (Routine) or episodic (Moment)",
	},
}

var checker = sync.OnceValue(func() *validator.Validate {
	v := validator.New(validator.WithRequiredStructEnabled())
	v.RegisterTagNameFunc(Name)
	for tag, rule := range rules {
		err := v.RegisterValidation(tag, func(f validator.FieldLevel) bool { return rule.accepts(f.Field().String()) })
		if err != nil {
			panic(err)
		}
	}
	return v
})

// Name is the name by which callers know a field.
func Name(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// Struct returns an Invalid error for the first field of args that breaks its tags,
// or that holds text which cannot be stored.
func Struct(args any) error {
	err := checker().Struct(args)
	if failures, ok := errors.AsType[validator.ValidationErrors](err); ok {
		return schemas.Errorf(schemas.Invalid, "%s %s", path(failures[0]), complaint(failures[0]))
	}
	if err != nil {
		return err
	}
	if field, found := unstorable(reflect.ValueOf(args)); found {
		return schemas.Errorf(schemas.Invalid, "%s must be UTF-8 text without the NUL character (U+0000)", strings.TrimPrefix(field, "."))
	}
	return nil
}

// path leaves out the Go names of the outer and embedded structs.
func path(failure validator.FieldError) string {
	var parts []string
	for part := range strings.SplitSeq(failure.Namespace(), ".") {
		if part != "" && !unicode.IsUpper(rune(part[0])) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ".")
}

func complaint(failure validator.FieldError) string {
	if rule, ok := rules[failure.Tag()]; ok {
		return rule.message
	}
	switch failure.Tag() {
	case "required":
		return "is required"
	case "oneof":
		return "must be one of " + strings.Join(strings.Fields(failure.Param()), ", ")
	case "min":
		return bound(failure, "at least")
	case "max":
		return bound(failure, "at most")
	}
	return "must satisfy " + strings.TrimSpace(failure.Tag()+" "+failure.Param())
}

func bound(failure validator.FieldError, side string) string {
	value := reflect.ValueOf(failure.Value())
	switch failure.Kind() {
	case reflect.String:
		return fmt.Sprintf("must have %s %s characters, not %d", side, failure.Param(), utf8.RuneCountInString(value.String()))
	case reflect.Slice, reflect.Map:
		return fmt.Sprintf("must have %s %s items, not %d", side, failure.Param(), value.Len())
	default:
		return fmt.Sprintf("must be %s %s, not %v", side, failure.Param(), failure.Value())
	}
}

// unstorable finds a string that Postgres would refuse, and returns its path.
func unstorable(value reflect.Value) (string, bool) {
	switch value.Kind() {
	case reflect.String:
		return "", strings.ContainsRune(value.String(), 0) || !utf8.ValidString(value.String())
	case reflect.Pointer, reflect.Interface:
		return unstorable(value.Elem())
	case reflect.Slice:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() != reflect.Uint8; i++ {
			if rest, found := unstorable(value.Index(i)); found {
				return fmt.Sprintf("[%d]%s", i, rest), true
			}
		}
	case reflect.Map:
		for key, item := range value.Seq2() {
			_, inKey := unstorable(key)
			if _, inItem := unstorable(item); inKey || inItem {
				return "", true
			}
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if rest, found := unstorable(value.Field(i)); found {
				if field := value.Type().Field(i); !field.Anonymous {
					rest = "." + Name(field) + rest
				}
				return rest, true
			}
		}
	}
	return "", false
}
