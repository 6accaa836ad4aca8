// Package doctext gets the text out of a file.
package doctext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gyrus/schemas"
)

// Text is what a file says.
type Text struct {
	// Body is Markdown or plain text. In a PDF's, a form feed ends each page.
	Body string
	// Warning names a part of the file that could not be read.
	Warning string
}

var readers = map[string]func(context.Context, []byte) (Text, error){
	".md": readPlain, ".markdown": readPlain, ".mdx": readPlain, ".txt": readPlain, ".text": readPlain,
	".html": readHTML, ".htm": readHTML, ".pdf": readPDF, ".docx": readDOCX, ".csv": readTable, ".tsv": readTable,
}

// Formats names what Read takes.
const Formats = "Markdown, text, CSV, HTML, PDF or DOCX"

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Knows reports whether a file's name has the extension of one of the Formats.
func Knows(name string) bool { return readers[extension(name)] != nil }

// IsPlain reports whether a file's name is that of a format whose text is the file itself.
func IsPlain(name string) bool {
	return Knows(name) && !IsBinary(name) && !isTable(name) && !strings.HasPrefix(extension(name), ".htm")
}

// IsBinary reports whether a file's name is that of a format whose bytes are not text.
func IsBinary(name string) bool { return extension(name) == ".pdf" || extension(name) == ".docx" }

var errTooLong = fmt.Errorf("it has more than %d bytes of text; split it", schemas.MaxFileText)

// Read returns the text of a file in the format that its name gives, or as plain text if that gives none.
// An error is the cause, worded to follow the file's name.
func Read(ctx context.Context, name string, data []byte) (Text, error) {
	read := readers[extension(name)]
	if read == nil {
		read = readPlain
	}
	text, err := read(ctx, data)
	switch {
	case len(data) == 0:
		return Text{}, errors.New("it is empty")
	case err != nil:
		return Text{}, err
	case len(text.Body) > schemas.MaxFileText:
		return Text{}, errTooLong
	case strings.Trim(text.Body, " \t\r\n\ufeff") == "":
		return Text{}, errors.New("it holds no text")
	}
	return text, nil
}

// NewReader returns a stream of UTF-8, or of UTF-16 with a byte-order mark, as UTF-8 without the mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator))
}

// ErrEncoding is the cause for bytes that NewReader or Plain cannot take.
var ErrEncoding = errors.New("it is not UTF-8 text; save it with that encoding")

var errNUL = errors.New("it holds the NUL character (U+0000), so it is not UTF-8 text")

// Plain returns a text file as UTF-8. One that already is keeps every byte, its byte-order mark too.
func Plain(data []byte) (text string, err error) {
	if !utf8.Valid(data) {
		data, err = io.ReadAll(NewReader(bytes.NewReader(data)))
	}
	if err != nil || !utf8.Valid(data) {
		return "", ErrEncoding
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errNUL
	}
	return string(data), nil
}

func readPlain(_ context.Context, data []byte) (Text, error) {
	body, err := Plain(data)
	return Text{Body: body}, err
}
