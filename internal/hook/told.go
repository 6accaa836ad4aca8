package hook

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// toldKept is how long the record of a silent conversation is kept.
const toldKept = 7 * 24 * time.Hour

// told is what one conversation has been told. It holds hashes, and no text.
// Losing it costs only a repeat, so no error in keeping it stops the hook.
type told struct {
	// path is empty if the conversation has no id, or there is nowhere to keep it.
	path string
	keys map[string]bool
}

func openTold(dir, session string) *told {
	if dir == "" || session == "" {
		return &told{keys: map[string]bool{}}
	}
	path := filepath.Join(dir, fmt.Sprintf("%016x", vec.Key(session)))
	data, _ := os.ReadFile(path)
	return &told{path, text.Set(string(data))}
}

// isNew reports whether some words of a memory have a sentence that the conversation has not been told, and notes them as told.
func (t *told) isNew(id schemas.ID, words string) (isNew bool) {
	words = text.OneLine(words)
	for _, sentence := range text.Sentences(words) {
		key := fmt.Sprintf("%x", vec.Key(id.String()+sentence.Of(words)))
		isNew, t.keys[key] = isNew || !t.keys[key], true
	}
	return isNew
}

// forget empties the record, and removes those of conversations that have ended.
func (t *told) forget() {
	clear(t.keys)
	if t.path == "" {
		return
	}
	dir := filepath.Dir(t.path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > toldKept {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func (t *told) save() {
	if t.path != "" && os.MkdirAll(filepath.Dir(t.path), 0o700) == nil {
		_ = renameio.WriteFile(t.path, []byte(strings.Join(slices.Collect(maps.Keys(t.keys)), "\n")), 0o600)
	}
}
