package gate_test

import (
	"fmt"
	"testing"

	"gyrus/schemas"
)

// TestNotePairs holds small cases of the kinds that real notes are full of. None is trained on.
func TestNotePairs(t *testing.T) {
	type note struct {
		Kind        schemas.Kind
		Title, Body string
	}
	gyrus := start(t)
	for i, pair := range readJSONLines[struct {
		Stored, Incoming note
		Relation         string
	}](t, "note-pairs.jsonl") {
		w := gyrus.workspace(fmt.Sprint("pair ", i))
		w.writeTitled(pair.Stored.Kind, pair.Stored.Title, pair.Stored.Body)
		result := w.writeTitled(pair.Incoming.Kind, pair.Incoming.Title, pair.Incoming.Body)
		disturbed := len(result.Superseded)+len(result.Conflicts) > 0
		if pair.Relation == "replaces" && !disturbed || pair.Relation == "independent" && (disturbed || result.Verdict != schemas.Create) {
			t.Errorf("%+v: got %+v", pair, result)
		}
	}
}
