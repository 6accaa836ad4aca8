package tools

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"gyrus/schemas"
	"gyrus/web"
)

// typeAgain stands in a form that is shown again where a secret was typed.
const typeAgain = "(type it again)"

// pairs reads a name and a value from each line that is not blank. Its error quotes nothing, since a line may be a secret.
func pairs(field, text, separator string) (map[string]string, error) {
	values := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		name, value, found := strings.Cut(line, separator)
		switch {
		case strings.Contains(line, typeAgain):
			return nil, schemas.Errorf(schemas.Invalid, "line %d of the %s needs its value again, since a secret is never shown back", i+1, field)
		case found:
			values[strings.TrimSpace(name)] = strings.TrimSpace(value)
		case strings.TrimSpace(line) != "":
			return nil, schemas.Errorf(schemas.Invalid, "line %d of the %s needs a name, %q and a value", i+1, field, separator)
		}
	}
	return values, nil
}

// plainName matches what is surely the name of a header or a variable, rather than the start of a secret.
var plainName = regexp.MustCompile(`^[A-Za-z][\w-]{0,39}$`)

// secretLines fills a field that pairs reads: with the stored names, or with those that were typed. It never shows a secret.
func secretLines(r *web.Request, field string, stored map[string]string, separator string) string {
	var text strings.Builder
	if !r.ShownAgain() || !r.PostForm.Has(field) {
		for _, name := range slices.Sorted(maps.Keys(stored)) {
			text.WriteString(name + separator + schemas.Masked + "\n")
		}
		return text.String()
	}
	for line := range strings.Lines(r.PostFormValue(field)) {
		name, value, found := strings.Cut(line, strings.TrimSpace(separator))
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case name == "" && !found:
			text.WriteString("\n")
		case strings.Trim(value, "=") == "" || !plainName.MatchString(name): // Base64 ends in "=".
			text.WriteString(typeAgain + "\n")
		case value == schemas.Masked:
			text.WriteString(name + separator + value + "\n")
		default:
			text.WriteString(name + separator + typeAgain + "\n")
		}
	}
	return text.String()
}
