// Package merge joins two edits of one text, line by line.
package merge

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// Lines applies to a text both our changes and theirs. Where both changed a line in different ways, ours is taken and clashed is set.
func Lines(base, ours, theirs string) (merged string, clashed bool) {
	// With a line end after each, adding to the end of a text is no change to its last line.
	ended := func(text string) string {
		if text == "" {
			return text
		}
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	ourEdits, theirEdits := lineEdits(ended(base), ended(ours)), lineEdits(ended(base), ended(theirs))
	changed := map[int]udiff.Edit{}
	for _, edit := range ourEdits {
		if edit.End > edit.Start {
			changed[edit.Start] = edit
		}
	}
	theirEdits = slices.DeleteFunc(theirEdits, func(edit udiff.Edit) bool {
		own, both := changed[edit.Start]
		clashes := both && edit.End > edit.Start && own != edit
		clashed = clashed || clashes
		return clashes
	})
	edits, ok := udiff.Merge(ourEdits, theirEdits)
	merged, err := udiff.Apply(ended(base), edits)
	if !ok || err != nil {
		return ours, true
	}
	// The text ends as whoever changed its ending left it.
	last := ours
	if strings.HasSuffix(ours, "\n") == strings.HasSuffix(base, "\n") {
		last = theirs
	}
	if !strings.HasSuffix(last, "\n") {
		merged = strings.TrimSuffix(merged, "\n")
	}
	return merged, clashed
}

// lineEdits returns the edits that turn one text into another. Each inserts lines, or replaces or removes exactly one.
func lineEdits(before, after string) (edits []udiff.Edit) {
	old, next := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	starts := make([]int, len(old)+1)
	for i, line := range old {
		starts[i+1] = starts[i] + len(line)
	}
	for _, diff := range lcs.DiffLines(old, next) {
		added := next[diff.ReplStart:diff.ReplEnd]
		for line := diff.Start; line < diff.End; line++ {
			edit := udiff.Edit{Start: starts[line], End: starts[line+1]}
			if len(added) > 0 {
				edit.New, added = added[0], added[1:]
			}
			edits = append(edits, edit)
		}
		if len(added) > 0 {
			edits = append(edits, udiff.Edit{Start: starts[diff.End], End: starts[diff.End], New: strings.Join(added, "")})
		}
	}
	return edits
}
