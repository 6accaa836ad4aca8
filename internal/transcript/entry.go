// Package transcript reads conversations as Claude Code, ChatGPT and Claude save them.
// What it returns has no private text and no secrets. Their makers do not document
// the layouts, so whatever is unknown is ignored.
package transcript

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// keyOf makes an entry's key of what identifies it.
func keyOf(parts ...any) string {
	return fmt.Sprintf("%016x", vec.Key(fmt.Sprintf("%#v", parts)))
}

// entries returns a clean text as one entry, as several if it is long, and as none if it is empty.
func entries(key string, kind schemas.EntryKind, words string, at time.Time) (made []schemas.Entry) {
	when := ""
	if at.Year() > 1970 && at.Year() < 9999 {
		// In this machine's zone, so that "yesterday" is the writer's.
		when = at.Local().Format(time.RFC3339Nano)
	}
	for words != "" {
		end := len(words)
		if end > schemas.MaxEntryText {
			end = schemas.MaxEntryText
			for !utf8.RuneStart(words[end]) {
				end--
			}
			if blank := strings.LastIndexAny(words[:end], " \n"); blank > end/2 {
				end = blank
			}
		}
		made = append(made, schemas.Entry{Key: fmt.Sprint(key, ".", len(made)), Kind: kind, Text: words[:end], At: when})
		words = strings.TrimSpace(words[end:])
	}
	return made
}

// batchBytes is the size of text from which a batch is full.
const batchBytes = 256 << 10

// IsFull reports whether some entries are enough for one write.
func IsFull(batch []schemas.Entry) bool {
	size := 0
	for _, entry := range batch {
		size += len(entry.Text)
	}
	return size >= batchBytes || len(batch) >= schemas.MaxEntries
}
