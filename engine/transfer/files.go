package transfer

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gyrus/engine/files"
	"gyrus/internal/doctext"
	"gyrus/internal/foreign"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// A batch of files is stored in one transaction. It ends at so many files, or once it has so many bytes.
const (
	batchFiles = 128
	batchBytes = 256 << 10
)

// changedFile is a file that is new, or has changed since it was last imported.
type changedFile struct {
	entry
	draft files.Draft
	// record is of this import, and earlier of the last one, if any.
	record  store.Imported
	earlier *store.Imported
	// remark says why the file is not stored as written, if it is not.
	remark string
}

// files imports notes, documents or pictures.
func (im *importer) files(ctx context.Context, entries []entry) error {
	im.total += len(entries)
	names := make([]string, len(entries))
	var size int64
	for i, e := range entries {
		names[i], size = e.path, size+e.info.Size()
	}
	if size <= smallImport {
		im.embedBudget = 2 * smallImport // Each passage repeats its title.
	}
	err := im.followMove(ctx, asFile, names, func(name string, digest int64) bool {
		data, err := readFile(filepath.Join(im.root, name))
		return err == nil && foreign.Hash(string(data)) == digest
	})
	for err == nil && len(entries) > 0 {
		count := 0
		for size := int64(0); count < min(len(entries), batchFiles) && size < batchBytes; count++ {
			size += entries[count].info.Size()
		}
		err, entries = im.batch(ctx, entries[:count]), entries[count:]
	}
	return err
}

func (im *importer) batch(ctx context.Context, entries []entry) error {
	origins := make([]int64, len(entries))
	for i, e := range entries {
		origins[i] = originOf(asFile, im.folderName(), e.path)
	}
	records, err := im.recordsOf(ctx, origins...)
	if err != nil {
		return err
	}
	changed := map[*files.Category][]*changedFile{}
	for i, e := range entries {
		data, err := readFile(e.file)
		f := &changedFile{entry: e, record: store.Imported{Source: origins[i], Origin: origins[i], Digest: foreign.Hash(string(data)), Folder: im.folderName()}}
		if earlier, known := records[origins[i]]; known {
			if f.earlier = &earlier; err == nil && earlier.Digest == f.record.Digest {
				im.passOver(e.path, earlier)
				continue
			}
		}
		if err == nil {
			err = im.read(ctx, f, data)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			im.skip(e.path, err)
		default:
			changed[categoryOf(e.path)] = append(changed[categoryOf(e.path)], f)
		}
	}
	for _, category := range []*files.Category{files.Notes, files.Documents, files.Pictures} {
		size := func(f *changedFile) int { return len(f.draft.Body) + len(f.draft.Picture) }
		if err := inSteps(ctx, im, changed[category], size, func(some []*changedFile) error { return im.store(ctx, category, some) }); err != nil {
			return err
		}
	}
	im.advance(len(entries))
	return nil
}

func categoryOf(name string) *files.Category {
	switch {
	case paths.IsMarkdown(name):
		return files.Notes
	case files.IsPicture(name):
		return files.Pictures
	}
	return files.Documents
}

// pictures imports those of some pictures that a note links to. A repository's icons and a folder's photographs stay out.
func (im *importer) pictures(ctx context.Context, entries []entry) error {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = paths.LinkName(e.path)
	}
	linked, err := im.engine.DB.LinkedNames(ctx, im.workspace.ID, names)
	if err != nil {
		return fmt.Errorf("finding the pictures that notes show: %w", err)
	}
	slices.Sort(linked)
	return im.files(ctx, slices.DeleteFunc(entries, func(e entry) bool {
		_, isLinked := slices.BinarySearch(linked, paths.LinkName(e.path))
		if !isLinked {
			im.skip(e.path, "it is a picture that no note shows")
		}
		return !isLinked
	}))
}

// read makes the draft of a file from its bytes.
func (im *importer) read(ctx context.Context, f *changedFile, data []byte) (err error) {
	var text doctext.Text
	category := categoryOf(f.path)
	if category == files.Pictures {
		f.draft, err = files.PictureDraft(f.path, data)
		f.draft.Written, f.record.Stored = f.info.ModTime(), foreign.Hash(f.draft.Body)
		return err
	}
	if category == files.Notes {
		text.Body, err = doctext.Plain(data)
	} else {
		text, err = doctext.Read(ctx, f.path, data)
	}
	if err != nil {
		return err
	}
	masked := category.Mask(&text.Body)
	f.draft, f.record.Stored = files.Draft{Title: f.path, Body: text.Body, Written: f.info.ModTime()}, foreign.Hash(text.Body)
	if _, err = f.draft.Check(category); err == nil && text.Warning+masked != "" {
		im.warn(f.path, text.Warning, masked)
	}
	return err
}

// store writes some files to their category, and records them.
func (im *importer) store(ctx context.Context, category *files.Category, changed []*changedFile) error {
	if len(changed) == 0 {
		return nil
	}
	if err := im.place(ctx, category, changed); err != nil {
		return err
	}
	drafts := make([]files.Draft, len(changed))
	for i, f := range changed {
		drafts[i] = f.draft
	}
	results, err := im.engine.PutFiles(ctx, im.workspace, im.actor(), category, drafts, im.embedBudget)
	if err != nil {
		return fmt.Errorf("storing %s and the files after it: %w", changed[0].path, err)
	}
	records := make([]store.Imported, len(changed))
	for i, f := range changed {
		im.count(category.Name, results[i].Unchanged)
		if f.remark != "" {
			im.warn(f.path, f.remark, results[i].ReviewURL)
		}
		if records[i] = f.record; f.record.Memory == nil {
			records[i].Memory = &results[i].ID
		}
	}
	return im.engine.DB.SaveImports(ctx, im.workspace.ID, records...)
}

// place chooses where each file goes, so that it replaces nothing but its own earlier text. If another
// file has its path, it goes under its folder's name. If text written in Gyrus is there, it waits for approval.
func (im *importer) place(ctx context.Context, category *files.Category, changed []*changedFile) error {
	keys, ids := make([]string, len(changed)), []schemas.ID{}
	for i, f := range changed {
		keys[i], _ = category.Key(f.path) // The draft was checked.
		if f.earlier != nil && f.earlier.Memory != nil {
			ids = append(ids, *f.earlier.Memory)
		}
	}
	live, err := im.engine.DB.LiveFiles(ctx, im.workspace.ID, category.Name, keys)
	if err != nil {
		return fmt.Errorf("looking up the files' paths: %w", err)
	}
	memories, sources, err := im.memories(ctx, slices.AppendSeq(ids, maps.Values(live)))
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for i, f := range changed {
		there, key, own := memories[live[keys[i]]], keys[i], false
		if f.earlier != nil && f.earlier.Memory == nil {
			f.remark = "it was forgotten in Gyrus, and is back because the file has changed"
		} else if f.earlier != nil {
			// It may have been renamed in Gyrus.
			if m := memories[*f.earlier.Memory]; m != nil && m.Status == schemas.Active {
				there, key, own = m, category.KeyOf(m), true
				sources[m.ID]--
			}
		}
		switch {
		case there == nil && !taken[key]:
			f.draft.Expects = new(0)
		case taken[key] || sources[there.ID] > 0 && there.Body != f.draft.Body:
			if key, err = im.freePath(ctx, category, f.path, taken); err != nil {
				return err
			}
			f.draft.Title, f.draft.Expects = key, new(0)
			f.remark = fmt.Sprintf("another folder's %s has that path, so this one is at %s", category.Name, key)
		case there.Body == f.draft.Body || own && isAsImported(there, *f.earlier):
			f.draft.Title, f.draft.Expects = there.Title, &there.Version
		default:
			f.draft.Title, f.draft.Hold = there.Title, "An imported file would replace text that was written in Gyrus."
			f.record.Memory = &there.ID
			f.remark = fmt.Sprintf("the %s has text that was written in Gyrus, so the file's text waits for approval", category.Name)
		}
		taken[key] = true
	}
	return nil
}

// isAsImported reports whether a File still has the text that an import gave it.
func isAsImported(m *schemas.Memory, record store.Imported) bool {
	if record.Stored == 0 { // Gyrus 0.1.0 recorded only the file's bytes.
		return m.Version == 1 || foreign.Hash(m.Body) == record.Digest
	}
	return foreign.Hash(m.Body) == record.Stored
}

// freePath returns the key of a path under the imported folder's name that nothing has or will want.
func (im *importer) freePath(ctx context.Context, category *files.Category, name string, taken map[string]bool) (string, error) {
	folder := fileName(filepath.Base(im.root))
	for number := 2; ; number++ {
		key, err := category.Key(path.Join(folder, name))
		if err != nil {
			return "", err
		}
		live, err := im.engine.DB.LiveFiles(ctx, im.workspace.ID, category.Name, []string{key})
		if err != nil {
			return "", fmt.Errorf("looking up the path %s: %w", key, err)
		}
		if _, err := os.Lstat(filepath.Join(im.root, key)); err != nil && len(live) == 0 && !taken[key] {
			return key, nil
		}
		folder = fmt.Sprint(fileName(filepath.Base(im.root)), " ", number)
	}
}
