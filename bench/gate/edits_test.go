package gate_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

var editsPath = flag.String("edits", "", "JSON lines with the sentences old and new, which may be empty, and a question")

// BenchmarkEdits stores one-sentence facts, then writes a new value for most of them and asks for it.
func BenchmarkEdits(b *testing.B) {
	if *editsPath == "" {
		b.Skip("-edits names no file")
	}
	edits := readJSONLines[struct{ Old, New, Question string }](b, *editsPath)
	w := start(b).workspace("edits")
	old, edited := make([]schemas.ID, len(edits)), make([]schemas.ID, len(edits))
	for i, edit := range edits {
		old[i] = w.write(edit.Old).ID
	}
	all, right, harmed := 0, 0, 0
	for i, edit := range edits {
		if edit.New == "" {
			continue
		}
		result := w.write(edit.New)
		edited[i], all = result.ID, all+1
		if slices.ContainsFunc(result.Superseded, func(id schemas.ID) bool { return id != old[i] }) {
			harmed++
			show("retired another", fmt.Sprint(result.Retired), edit.New)
		}
	}
	for i, edit := range edits {
		if edit.New == "" {
			continue
		}
		hits := gyrustest.Call[schemas.SearchResult](w.client, "search_memory", gyrustest.Args{"workspace_id": w.id, "query": edit.Question}).Results
		if w.read(old[i]).Status == schemas.Superseded && len(hits) > 0 && hits[0].ID == edited[i] {
			right++
		} else {
			show("missed, old one "+string(w.read(old[i]).Status), edit.Old, edit.New)
		}
	}
	fmt.Printf("\nOld value gone and new one first: %s\nEdits that retired another fact: %s\n", percent(right, all), percent(harmed, all))
}
