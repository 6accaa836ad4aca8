package vault

import (
	"context"
	"strings"

	"gyrus/engine/files"
	"gyrus/internal/merge"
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
	text := withoutCRLF(*args.Content)
	if edited.Merged = args.ExpectVersion != nil && *args.ExpectVersion != m.Version; edited.Merged {
		base, err := v.textOf(ctx, m, *args.ExpectVersion)
		if err != nil && schemas.CodeOf(err) != schemas.NotFound {
			return edited, err
		}
		// With no such version, the note at this path is another by now.
		merged, clashed := merge.Lines(withoutCRLF(base), text, withoutCRLF(m.Body))
		if text = merged; clashed || err != nil {
			return Edited{FileResult: schemas.FileResult{Version: m.Version}, Clash: &text}, nil
		}
	}
	if text == withoutCRLF(m.Body) {
		text = m.Body
	} else if strings.Contains(m.Body, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	edited.FileResult, err = v.put(ctx, caller, workspace, files.Draft{Title: m.Title, Body: text, Expects: &m.Version})
	return edited, err
}

func withoutCRLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
