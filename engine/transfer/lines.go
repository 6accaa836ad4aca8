package transfer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gyrus/engine"
	"gyrus/internal/doctext"
	"gyrus/internal/foreign"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// gateBatch is how many lines pass the gate together.
const gateBatch = 25

// lineImport is the import of one file's lines.
type lineImport struct {
	*importer
	name   string
	origin int64
	// earlier has the file's records by Source, and present the sources of what it holds now.
	earlier map[int64]store.Imported
	present map[int64]bool
	// deleted is set if the file is no longer there.
	deleted bool
}

// instructions makes Facts and Routines of a file of instructions for agents.
func (im *importer) instructions(ctx context.Context, e entry) error {
	data, err := readFile(e.file)
	var content string
	if err == nil {
		content, err = doctext.Plain(data)
	}
	if err != nil {
		im.skip(e.path, err)
		return nil
	}
	lines, leftOut := foreign.Instructions(content, e.info.Name(), foreign.ScopeOf(e.file, im.root))
	for _, part := range leftOut {
		im.skip(e.path+": "+text.Shorten(part.Path, foreign.QuoteMax), part.Reason)
	}
	if len(lines)+len(leftOut) == 0 {
		im.skip(e.path, "it holds no text")
	}
	l, err := im.openLines(ctx, e.path, digestsOf(lines))
	if err == nil {
		err = l.retireGone(ctx)
	}
	if err != nil {
		return err
	}
	return l.add(ctx, lines)
}

// openLines starts the import of a file whose lines have some digests.
func (im *importer) openLines(ctx context.Context, name string, digests []int64) (*lineImport, error) {
	l := &lineImport{importer: im, name: name, origin: originOf(asLines, im.folderName(), name), present: map[int64]bool{}}
	for _, digest := range digests {
		l.present[l.origin^digest] = true
	}
	err := im.followMove(ctx, asLines, []string{name}, func(_ string, digest int64) bool { return l.present[l.origin^digest] })
	if err == nil {
		l.earlier, err = im.recordsOf(ctx, l.origin)
	}
	return l, err
}

func digestsOf(lines []foreign.Line) []int64 {
	digests := make([]int64, len(lines))
	for i, line := range lines {
		digests[i] = line.Digest
	}
	return digests
}

func (l *lineImport) placeOf(content string) string {
	return l.name + ": " + text.Shorten(sensitive.Mask(content), foreign.QuoteMax)
}

func (l *lineImport) recordOf(digest, stored int64, memory *schemas.ID) store.Imported {
	return store.Imported{Source: l.origin ^ digest, Origin: l.origin, Digest: digest, Stored: stored, Folder: l.folderName(), Memory: memory}
}

func storedHash(title, body string) int64 { return foreign.Hash(strings.TrimSpace(title), body) }

// add stores the lines that no earlier import did. One that was corrected in Gyrus since must not come back.
func (l *lineImport) add(ctx context.Context, lines []foreign.Line) error {
	l.total += len(lines)
	var fresh []foreign.Line
	listed := map[int64]bool{}
	for _, line := range lines {
		if record, known := l.earlier[l.origin^line.Digest]; known {
			l.passOver(l.placeOf(line.Body), record)
		} else if listed[line.Digest] {
			l.report.Unchanged++
		} else if err := validate.Struct(line.Learning); err != nil {
			l.skip(l.placeOf(line.Body), err)
		} else {
			fresh, listed[line.Digest] = append(fresh, line), true
		}
	}
	l.advance(len(lines) - len(fresh))
	for batch := range slices.Chunk(fresh, gateBatch) {
		unknown, err := l.shareKnown(ctx, batch)
		if err == nil && len(unknown) > 0 {
			size := func(line foreign.Line) int { return len(line.Body) }
			err = inSteps(ctx, l.importer, unknown, size, func(some []foreign.Line) error { return l.submit(ctx, some) })
		}
		if err != nil {
			return fmt.Errorf("storing the lines of %s: %w", l.name, err)
		}
		l.advance(len(batch))
	}
	return nil
}

// shareKnown records the lines that another file has brought in under the same title, as an AGENTS.md
// does that copies a CLAUDE.md, and those that Gyrus 0.1.0 imported. It returns the others.
func (l *lineImport) shareKnown(ctx context.Context, lines []foreign.Line) (unknown []foreign.Line, err error) {
	texts := make([]int64, len(lines))
	for i, line := range lines {
		texts[i] = storedHash(line.Title, line.Body)
	}
	others, err := l.engine.DB.ImportsStoring(ctx, l.workspace.ID, texts)
	if err != nil {
		return nil, err
	}
	var records []store.Imported
	for i, line := range lines {
		var memory *schemas.ID
		at := slices.IndexFunc(others, func(other store.Imported) bool { return other.Stored == texts[i] })
		if at >= 0 {
			memory = others[at].Memory
		} else if slices.Contains(l.vanished, "") {
			if id, err := l.engine.DB.ClaimUnplacedLine(ctx, l.workspace.ID, line.Body); err != nil {
				return nil, err
			} else if id != (schemas.ID{}) {
				memory = &id
			}
		}
		if at < 0 && memory == nil {
			unknown = append(unknown, line)
			continue
		}
		records = append(records, l.recordOf(line.Digest, texts[i], memory))
		l.passOver(l.placeOf(line.Body), records[len(records)-1])
	}
	return unknown, l.engine.DB.SaveImports(ctx, l.workspace.ID, records...)
}

// submit passes some lines through the gate. If it refuses them together, each is tried alone.
func (l *lineImport) submit(ctx context.Context, lines []foreign.Line) (err error) {
	learnings := make([]schemas.Learning, len(lines))
	for i, line := range lines {
		learnings[i] = line.Learning
	}
	// The gate judges against what the workspace holds at its stamp.
	if l.workspace, err = l.engine.Authorize(ctx, l.caller, l.workspace.ID.String(), schemas.Manage); err != nil {
		return err
	}
	results, err := l.engine.Submit(ctx, l.workspace, l.actor(), engine.Batch{Learnings: learnings, Imported: true})
	switch refused := schemas.CodeOf(err) == schemas.Invalid; {
	case refused && len(lines) == 1:
		l.skip(l.placeOf(lines[0].Body), strings.TrimPrefix(err.Error(), "learnings[0]."))
		return nil
	case refused:
		for one := range slices.Chunk(lines, 1) {
			if err := l.submit(ctx, one); err != nil {
				return err
			}
		}
		return nil
	case err != nil:
		return err
	}
	records := make([]store.Imported, len(lines))
	for i, result := range results {
		kind, _ := parse.Kind(lines[i].Kind)
		l.count(kind.Label(), result.Verdict == schemas.Discard)
		if result.Verdict != schemas.Create || result.Status != schemas.Active || len(result.Superseded)+len(result.Conflicts) > 0 {
			l.warn(l.placeOf(lines[i].Body), result.Reason, result.ReviewURL)
		}
		records[i] = l.recordOf(lines[i].Digest, storedHash(lines[i].Title, lines[i].Body), &result.ID)
	}
	return l.engine.DB.SaveImports(ctx, l.workspace.ID, records...)
}

// retireGone retires the lines that have changed in the file or left it.
func (l *lineImport) retireGone(ctx context.Context) error {
	gone := slices.DeleteFunc(slices.Collect(maps.Keys(l.earlier)), func(source int64) bool { return l.present[source] })
	if len(gone) == 0 {
		return nil
	}
	var ids []schemas.ID
	stored := map[schemas.ID]int64{}
	for _, source := range gone {
		if record := l.earlier[source]; record.Memory != nil {
			ids, stored[*record.Memory] = append(ids, *record.Memory), record.Stored
		}
	}
	slices.SortFunc(ids, schemas.ID.Compare)
	memories, sources, err := l.memories(ctx, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		m := memories[id]
		switch sources[id]--; {
		case m == nil || sources[id] > 0: // Another file still has the line.
		case m.Status != schemas.Active && m.Status != schemas.Pending && m.Status != schemas.Quarantined:
		case m.Version > 1 && storedHash(m.Title, m.Body) != stored[id]:
			l.warn(l.placeOf(textOf(m)), "the line has changed in the file or left it, and stays because it was edited in Gyrus")
		case m.Pinned && l.deleted:
			l.warn(l.placeOf(textOf(m)), "its file was deleted, and it stays because it was pinned in Gyrus")
		default:
			if err := l.retire(ctx, m); err != nil {
				return fmt.Errorf("retiring a line of %s: %w", l.name, err)
			}
			l.report.Retired = append(l.report.Retired, schemas.Remark{Path: l.placeOf(textOf(m)), Reason: "the line has changed in the file or left it"})
		}
	}
	return l.engine.DB.DeleteImports(ctx, l.workspace.ID, gone)
}

// textOf returns what a line's memory says. A relationship says it in its title.
func textOf(m *schemas.Memory) string {
	if m.Kind == schemas.File {
		return m.Title
	}
	return m.Body
}

// retire ends a line's memory, as a decision that can be reverted. One that never was current is archived.
func (l *lineImport) retire(ctx context.Context, m *schemas.Memory) error {
	status := schemas.Expired
	if m.Status != schemas.Active {
		status = schemas.Archived
	}
	return l.engine.Update(ctx, l.workspace, l.actor(), func(c *engine.Change) error {
		if _, err := c.Get(ctx, m.ID); err != nil {
			return err
		}
		c.Decide("retire", m.ID, "Its line has changed in the imported file, or left it.")
		c.SetStatus(m.ID, status)
		return nil
	})
}
