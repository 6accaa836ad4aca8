package transfer

import (
	"encoding/json"
	"os"
)

// IsEmptyExport reports whether a file is a JSONL export without memories.
func IsEmptyExport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// The memories come straight after the head.
	var first, second record[json.RawMessage]
	lines := json.NewDecoder(file)
	return lines.Decode(&first) == nil && first.Type == headRecord && lines.Decode(&second) == nil && second.Type != memoryRecord
}
