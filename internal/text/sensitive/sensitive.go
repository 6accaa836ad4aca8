// Package sensitive finds what must not be stored: secrets, and text that its writer marked as private.
package sensitive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
)

// Masked stands in the place of a secret.
const Masked = "[redacted]"

// Secret is where a secret is in a text.
type Secret struct {
	text.Span
	// Name says what it looks like, such as "an access token".
	Name string
}

// Find returns the secrets of a text, in order. They may overlap.
func Find(s string) (found []Secret) {
	for r, places := range loadRules().placesIn(s) {
		for _, place := range places {
			for _, span := range r.find(place.Of(s)) {
				found = append(found, Secret{text.Span{Start: place.Start + span.Start, End: place.Start + span.End}, r.name})
			}
		}
	}
	slices.SortFunc(found, func(a, b Secret) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return strings.Compare(a.Name, b.Name)
	})
	return found
}

// Mask replaces each secret by Masked.
func Mask(s string) string { return without(s, Find(s)) }

// MaskEach masks the secrets of some texts in place. It returns what the first looks like, or "" if there is none.
func MaskEach(texts ...*string) (name string) {
	for _, s := range texts {
		if found := Find(*s); len(found) > 0 {
			name, *s = cmp.Or(name, found[0].Name), without(*s, found)
		}
	}
	return name
}

// MaskTogether is MaskEach for the parts of one short record. A secret that one part
// gives away is also masked where it stands alone, as a password may in a title or a tag.
func MaskTogether(parts ...*string) (name string) {
	var repeats []string
	for _, s := range parts {
		found := Find(*s)
		for _, secret := range found {
			if name = cmp.Or(name, secret.Name); secret.End-secret.Start >= repeatMin {
				repeats = append(repeats, secret.Of(*s), Masked)
			}
		}
		*s = without(*s, found)
	}
	if len(repeats) > 0 {
		masker := strings.NewReplacer(repeats...)
		for _, s := range parts {
			*s = masker.Replace(*s)
		}
	}
	return name
}

// Notice tells a writer that a secret was masked, given what it looks like. It is empty if that is.
func Notice(name string) string {
	if name == "" {
		return ""
	}
	return "What looks like " + name + " was replaced by " + Masked + ". Store where a secret is kept, not the secret itself."
}

func without(s string, secrets []Secret) string {
	if len(secrets) == 0 {
		return s
	}
	var masked strings.Builder
	copied := 0
	for i, secret := range secrets {
		if i == 0 || secret.Start > copied {
			masked.WriteString(s[copied:secret.Start] + Masked)
		}
		copied = max(copied, secret.End)
	}
	return masked.String() + s[copied:]
}

var privateTag = lazyPattern(`(?i)<(/?)\s*private(?:\s[^<>]*)?>`)

// WithoutPrivate leaves out what is in <private> tags. One that is never closed hides the rest of the text.
func WithoutPrivate(s string) string {
	kept, _ := splitPrivate(s)
	return kept
}

// splitPrivate returns a text without its private parts, and those parts.
func splitPrivate(s string) (_ string, private []string) {
	if !strings.Contains(s, "<") {
		return s, nil
	}
	var kept strings.Builder
	depth, copied := 0, 0
	take := func(part string) {
		if depth == 0 {
			kept.WriteString(part)
		} else {
			private = append(private, part)
		}
	}
	for _, tag := range privateTag().FindAllStringSubmatchIndex(s, -1) {
		take(s[copied:tag[0]])
		if closes := tag[3] > tag[2]; closes {
			depth = max(depth-1, 0)
		} else {
			depth++
		}
		copied = tag[1]
	}
	take(s[copied:])
	return kept.String(), private
}

// ClosesPrivate reports whether a text has a </private> tag.
func ClosesPrivate(s string) bool {
	return strings.Contains(s, "</") && slices.ContainsFunc(privateTag().FindAllStringSubmatch(s, -1), func(tag []string) bool { return tag[1] != "" })
}

// Clean returns a text that can be stored: without its private parts, and with its secrets masked.
func Clean(s string) string { return strings.TrimSpace(Mask(WithoutPrivate(text.Storable(s)))) }

// lazyPattern compiles a pattern when it is first needed.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
