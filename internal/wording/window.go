package wording

import (
	"unicode/utf8"

	"gyrus/schemas"
)

// Window returns the part of a text that args ask for, of size bytes unless they give a limit.
// It holds at least one character unless the text has ended.
func Window(text string, args schemas.WindowArgs, size int) (schemas.Window, error) {
	if args.Offset > len(text) {
		return schemas.Window{}, schemas.Errorf(schemas.Invalid, "offset must be at most %d, the size of the text", len(text))
	}
	if args.Limit > 0 {
		size = min(args.Limit, schemas.MaxWindow)
	}
	boundary := func(at int) int {
		for at < len(text) && at > 0 && !utf8.RuneStart(text[at]) {
			at--
		}
		return at
	}
	start := boundary(args.Offset)
	_, first := utf8.DecodeRuneInString(text[start:])
	end := max(boundary(min(start+size, len(text))), start+first)
	window := schemas.Window{Content: text[start:end], Offset: start, Size: len(text)}
	if end < len(text) {
		window.NextOffset = &end
	}
	return window, nil
}
