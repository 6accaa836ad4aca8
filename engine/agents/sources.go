package agents

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"gyrus/engine/files"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

var (
	idPattern = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	jsonText  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// sources returns the memories that a call may have shown or written: every id in
// its arguments and its result and, since the vault names notes by path, every such note.
func (t *turn) sources(ctx context.Context, step schemas.Step, result []byte, ofVault bool) (ids []schemas.ID, err error) {
	for _, found := range idPattern.FindAllString(step.Arguments+string(result), -1) {
		ids = append(ids, parse.ID(found))
	}
	if !ofVault {
		return ids, nil
	}
	var keys []string
	for _, quoted := range slices.Concat(jsonText.FindAll([]byte(step.Arguments), -1), jsonText.FindAll(result, -1)) {
		var path string
		if json.Unmarshal(quoted, &path) != nil {
			continue
		}
		if key, err := files.Notes.Key(path); err == nil {
			keys = append(keys, text.Storable(key))
		}
	}
	notes, err := t.engine.DB.LiveFiles(context.WithoutCancel(ctx), t.workspace.ID, files.Notes.Name, keys)
	return slices.AppendSeq(ids, maps.Values(notes)), err
}
