package transcript

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"gyrus/internal/doctext"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// ErrUnknown means that a file holds no conversations in a known layout.
var ErrUnknown = schemas.Errorf(schemas.Invalid, "it is neither an export of ChatGPT or Claude, nor a transcript of Claude Code")

// Visit is given a conversation, or the next part of a long one. folder is where Claude Code ran, and is empty for an export.
type Visit func(t schemas.SessionPart, folder string) error

// ReadFile reads an export, as its ZIP or its conversations.json, or a transcript of Claude Code. It tells them apart by their content.
func ReadFile(file io.ReaderAt, size int64, visit Visit) error {
	plain := func() io.Reader { return doctext.NewReader(io.NewSectionReader(file, 0, size)) }
	if start, _ := bufio.NewReader(io.NewSectionReader(file, 0, size)).Peek(4); string(start) == "PK\x03\x04" {
		return readArchive(file, size, true, visit)
	}
	if err := readExport(plain(), visit); !errors.Is(err, ErrUnknown) {
		return err
	}
	if !StartsAsClaudeCode(plain()) {
		return ErrUnknown
	}
	return readClaudeCode(plain(), visit)
}

// IsExportName reports whether a file has the name of an export's conversations. A large export has several, numbered.
func IsExportName(name string) bool {
	matches, _ := path.Match("conversations*.json", path.Base(name)) // The pattern is well-formed.
	return matches
}

var errNoExport = schemas.Errorf(schemas.Invalid, "it is a ZIP file with no conversations.json; unpack it, and import the folder")

// readArchive reads the conversations in a ZIP file. OpenAI's privacy portal packs the export's ZIP file into an outer one.
func readArchive(file io.ReaderAt, size int64, isOuter bool, visit Visit) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return schemas.Errorf(schemas.Invalid, "it is a damaged or incomplete ZIP file (%v)", err)
	}
	result := errNoExport
	for _, member := range archive.File {
		isInner, _ := path.Match("conversations*.zip", strings.ToLower(path.Base(member.Name))) // The pattern is well-formed.
		// A ZIP file hardly shrinks when it is packed again. One that did is not let fill the disk.
		if isInner = isInner && isOuter && member.UncompressedSize64/10 <= uint64(size); !isInner && !IsExportName(member.Name) {
			continue
		}
		content, err := member.Open()
		if err != nil {
			return schemas.Errorf(schemas.Invalid, "%s in it cannot be read (%v)", member.Name, err)
		}
		if isInner {
			err = readInnerArchive(content, visit)
		} else {
			err = readExport(doctext.NewReader(content), visit)
		}
		// A large export has parts with attachments only.
		if err = cmp.Or(err, content.Close()); err == nil {
			result = nil
		} else if !errors.Is(err, errNoExport) {
			return err
		}
	}
	return result
}

// readInnerArchive copies a ZIP file to a nameless file, since it cannot be read as a stream.
func readInnerArchive(content io.Reader, visit Visit) error {
	file, err := os.CreateTemp("", "gyrus-export-")
	if err != nil {
		return fmt.Errorf("unpacking the inner ZIP file: %w", err)
	}
	defer file.Close()
	_ = os.Remove(file.Name())
	size, err := io.Copy(file, content)
	if err != nil {
		return schemas.Errorf(schemas.Invalid, "the ZIP file in it cannot be unpacked (%v)", err)
	}
	return readArchive(file, size, false, visit)
}

func linesOf(file io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, RecordBytesMax)
	return lines
}

// StartsAsClaudeCode reports whether one of a file's first lines is from a transcript of Claude Code.
func StartsAsClaudeCode(file io.Reader) bool {
	const linesRead = 200
	for lines, read := linesOf(file), 0; read < linesRead && lines.Scan(); read++ {
		if !bytes.Contains(lines.Bytes(), []byte(`"sessionId"`)) {
			continue
		}
		if l, ok := parseLine(lines.Bytes()); ok && l.SessionID != "" && (l.Type == "user" || l.Type == "assistant") {
			return true
		}
	}
	return false
}

func readClaudeCode(file io.Reader, visit Visit) error {
	var reader ClaudeCode
	var batch []schemas.Entry
	flush := func() error {
		t := schemas.SessionPart{SessionID: sessionID(reader.SessionID), Entries: batch}
		batch = nil
		return visit(t, reader.Folder)
	}
	lines := linesOf(file)
	for lines.Scan() {
		if batch = append(batch, reader.Read(lines.Bytes())...); IsFull(batch) {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := flush(); err != nil || lines.Err() == nil {
		return err
	}
	return schemas.Errorf(schemas.Invalid, "it cannot be read to its end (%v)", lines.Err())
}

func sessionID(given string) string {
	const idMax = 200
	return text.Shorten(strings.TrimSpace(text.Storable(given)), idMax)
}
