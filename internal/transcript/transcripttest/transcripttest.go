// Package transcripttest writes transcripts as Claude Code does.
package transcripttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gyrus/schemas"
)

// Object is a JSON object.
type Object = map[string]any

// File is a transcript that grows.
type File struct {
	Path, Session, Folder string

	tb testing.TB
	at time.Time
}

// New returns an empty transcript in dir, of a conversation that ran in a folder.
func New(tb testing.TB, dir, folder string) *File {
	session := schemas.NewID().String()
	return &File{Path: filepath.Join(dir, session+".jsonl"), Session: session, Folder: folder, tb: tb, at: time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC)}
}

// Append adds text to the file.
func (f *File) Append(text string) {
	f.tb.Helper()
	before, _ := os.ReadFile(f.Path) // At first there is none.
	if err := os.WriteFile(f.Path, append(before, text...), 0o600); err != nil {
		f.tb.Fatal(err)
	}
}

// Line returns a line of a role, with a string or blocks as its content, and further fields.
func (f *File) Line(role string, content any, further Object) string {
	f.at = f.at.Add(time.Second)
	line := Object{
		"type": role, "uuid": schemas.NewID(), "sessionId": f.Session, "cwd": f.Folder, "timestamp": f.at, "isSidechain": false,
		"message": Object{"role": role, "content": content},
	}
	for name, value := range further {
		line[name] = value
	}
	text, _ := json.Marshal(line) // It holds only plain values.
	return string(text) + "\n"
}

// User adds a message of the person's.
func (f *File) User(text string) { f.Append(f.Line("user", text, nil)) }

// Assistant adds a reply.
func (f *File) Assistant(text string) {
	f.Append(f.Line("assistant", []Object{{"type": "text", "text": text}}, nil))
}

// Tool adds a tool call and its result.
func (f *File) Tool(name string, input Object, output string, failed bool) {
	id := schemas.NewID()
	f.Append(f.Line("assistant", []Object{{"type": "tool_use", "id": id, "name": name, "input": input}}, nil))
	f.Append(f.Line("user", []Object{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}}, Object{"toolUseResult": output}))
}
