// Package paths reads the paths of a vault, and says which File a link leads to.
package paths

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gyrus/schemas"
)

const (
	pathMax = 300
	// segmentMax is the longest name, in bytes, that file systems take.
	segmentMax = 255
)

var drive = regexp.MustCompile(`^[A-Za-z]:/`)

// Clean returns a path within a vault with forward slashes and no needless
// steps, or says why it is not one. Its accents stay as they were spelled.
func Clean(given string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(given, `\`, "/"))
	var fault string
	switch {
	case !utf8.ValidString(given) || strings.ContainsFunc(given, unicode.IsControl):
		fault = "must be UTF-8 text without control characters"
	case path.IsAbs(clean) || drive.MatchString(clean) || clean == ".." || strings.HasPrefix(clean, "../"):
		fault = "must stay inside the vault, so it may not be absolute or climb out with .."
	case clean == "." || strings.HasSuffix(given, "/") || strings.TrimSpace(path.Base(clean)) == "":
		fault = "must end in a file's name"
	case utf8.RuneCountInString(clean) > pathMax:
		fault = "must have at most 300 characters"
	}
	for segment := range strings.SplitSeq(clean, "/") {
		if fault == "" && len(segment) > segmentMax {
			fault = "must have no name of more than 255 bytes"
		}
	}
	if fault != "" {
		return "", schemas.Errorf(schemas.Invalid, "path %q %s", given, fault)
	}
	return clean, nil
}

// Key is Clean for telling one File from another. Composed and decomposed accents are the same in it.
func Key(title string) (string, error) {
	clean, err := Clean(title)
	return norm.NFC.String(clean), err
}

// CleanPrefix returns the start of a path in the form of Key.
func CleanPrefix(prefix string) string {
	prefix = strings.ReplaceAll(prefix, `\`, "/")
	return norm.NFC.String(strings.TrimLeft(strings.TrimPrefix(prefix, "./"), "/"))
}

// Fold is the form in which names are compared.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(name))) }

// IsMarkdown reports whether a path has a note's extension.
func IsMarkdown(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".markdown" || extension == ".mdx"
}

// Stem returns a path without a note's extension.
func Stem(name string) string {
	if IsMarkdown(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// LinkName is the name by which links reach the File at a path.
func LinkName(filePath string) string { return Fold(Stem(path.Base(filePath))) }

// NoteTitle returns the title of the note at a path, to which ".md" is added if need be.
func NoteTitle(path string) (string, error) {
	clean, err := Clean(path)
	if err != nil || IsMarkdown(clean) {
		return clean, err
	}
	return Clean(clean + ".md")
}

// NoteKey is Key for a note.
func NoteKey(path string) (string, error) {
	title, err := NoteTitle(path)
	if err != nil {
		return "", err
	}
	return Key(title)
}
