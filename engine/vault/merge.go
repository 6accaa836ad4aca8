package vault

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"gyrus/engine/files"
	"gyrus/schemas"
)

// Edited is what came of an edit.
type Edited struct {
	schemas.FileResult
	// Merged is set if others had written meanwhile, and their changes were kept.
	Merged bool
	// Clash is set if nothing was saved, because others had changed the same lines. It is then the
	// edit with their other changes, and FileResult.Version is the version that it could replace.
	Clash *string
}

// Edit saves a text that was made from the version that it expects. What others have changed since then
// is kept, unless they changed the same lines. The note keeps its kind of line ends. It needs Write.
func (v *Vault) Edit(ctx context.Context, caller schemas.Caller, args schemas.WriteNoteArgs) (edited Edited, err error) {
	const tries = 5
	for try := 1; ; try++ {
		// It conflicts only if yet another write came between reading and saving.
		if edited, err = v.edit(ctx, caller, args); schemas.CodeOf(err) != schemas.Conflict || try == tries {
			return edited, err
		}
	}
}

func (v *Vault) edit(ctx context.Context, caller schemas.Caller, args schemas.WriteNoteArgs) (edited Edited, err error) {
	m, workspace, err := v.note(ctx, caller, args, args.Path, schemas.Write)
	if err != nil {
		return edited, err
	}
	text := plainLineEnds(*args.Content)
	if edited.Merged = args.ExpectVersion != nil && *args.ExpectVersion != m.Version; edited.Merged {
		base, err := v.textOf(ctx, m, *args.ExpectVersion)
		if err != nil && schemas.CodeOf(err) != schemas.NotFound {
			return edited, err
		}
		// With no such version, the note at this path is another by now.
		merged, clashed := merge(plainLineEnds(base), text, plainLineEnds(m.Body))
		if text = merged; clashed || err != nil {
			return Edited{FileResult: schemas.FileResult{Version: m.Version}, Clash: &text}, nil
		}
	}
	if text == plainLineEnds(m.Body) {
		text = m.Body
	} else if strings.Contains(m.Body, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	edited.FileResult, err = v.put(ctx, caller, workspace, files.Draft{Title: m.Title, Body: text, Expects: &m.Version})
	return edited, err
}

func plainLineEnds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// merge applies to a text both our changes and theirs. Where both changed a line in different ways, ours is taken and clashed is set.
func merge(base, ours, theirs string) (merged string, clashed bool) {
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
