// Package sensitive finds what must not be stored: secrets, and text that its writer marked as private.
package sensitive

import (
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
func Mask(s string) string {
	secrets := Find(s)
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
	if !strings.Contains(s, "<") {
		return s
	}
	var kept strings.Builder
	depth, copied := 0, 0
	for _, tag := range privateTag().FindAllStringSubmatchIndex(s, -1) {
		if depth == 0 {
			kept.WriteString(s[copied:tag[0]])
		}
		if closes := tag[3] > tag[2]; closes {
			depth = max(depth-1, 0)
		} else {
			depth++
		}
		copied = tag[1]
	}
	if depth == 0 {
		kept.WriteString(s[copied:])
	}
	return kept.String()
}

// Clean returns a text that can be stored: without its private parts, and with its secrets masked.
func Clean(s string) string { return strings.TrimSpace(Mask(WithoutPrivate(text.Storable(s)))) }

// lazyPattern compiles a pattern when it is first needed.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
