package transfer

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gyrus/engine"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// listing is what a walk of the imported folder came across, whether or not that was imported.
type listing struct {
	// origins are those of its files, in both ways of importing, and folders are the paths of those that it entered.
	origins map[int64]bool
	folders map[string]bool
	// unreadable is the path of something that could not be looked at, or empty.
	unreadable string
}

func newListing() *listing { return &listing{origins: map[int64]bool{}, folders: map[string]bool{}} }

func (l *listing) add(root, name string, entered bool) {
	l.origins[originOf(asFile, root, name)], l.origins[originOf(asLines, root, name)] = true, true
	l.folders[root], l.folders[path.Join(root, name)] = true, entered
}

// archiveDeleted ends what earlier imports took from files that the folder no longer has. Each is a decision that can be reverted.
func (im *importer) archiveDeleted(ctx context.Context, seen *listing) error {
	records, err := im.engine.DB.ImportsUnder(ctx, im.workspace.ID, im.folderName())
	if err != nil {
		return fmt.Errorf("reading the records of earlier imports: %w", err)
	}
	var whole []store.Imported
	lines := map[int64]map[int64]store.Imported{}
	for _, r := range records {
		switch {
		// A record may be of a subfolder that was imported by its own path, and that this walk passed over.
		case seen.origins[r.Origin] || r.Memory == nil || !seen.folders[r.Folder] && !slices.Contains(im.vanished, r.Folder):
		case r.Source == r.Origin:
			whole = append(whole, r)
		case !im.Instructions: // The walk did not enter the hidden folders of rules.
		case lines[r.Origin] == nil:
			lines[r.Origin] = map[int64]store.Imported{r.Source: r}
		default:
			lines[r.Origin][r.Source] = r
		}
	}
	if len(whole)+len(lines) > 0 && seen.unreadable != "" {
		im.warn(seen.unreadable, "it cannot be read, so the files that are missing from the folder were not archived")
		return nil
	}
	for _, origin := range slices.Sorted(maps.Keys(lines)) {
		deleted := &lineImport{importer: im, name: "a deleted file", origin: origin, earlier: lines[origin], deleted: true}
		if err := deleted.retireGone(ctx); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(whole, batchFiles) {
		if err := im.archiveFiles(ctx, batch); err != nil {
			return fmt.Errorf("archiving deleted files: %w", err)
		}
	}
	return im.warnOfLeftBehind(ctx)
}

// warnOfLeftBehind names the files that did not come along when the folder moved. They stay, since only a part of it may have moved here.
func (im *importer) warnOfLeftBehind(ctx context.Context) error {
	if im.movedFrom == "" {
		return nil
	}
	records, err := im.engine.DB.ImportsUnder(ctx, im.workspace.ID, im.movedFrom)
	if err != nil {
		return fmt.Errorf("reading the records of earlier imports: %w", err)
	}
	var ids []schemas.ID
	for _, r := range records {
		if r.Memory != nil && r.Source == r.Origin {
			ids = append(ids, *r.Memory)
		}
	}
	memories, _, err := im.memories(ctx, ids)
	for _, id := range ids {
		if m := memories[id]; m != nil && m.Status == schemas.Active {
			im.warn(m.Title, "the folder has moved without this file; archive it if it was deleted")
		}
	}
	return err
}

// archiveFiles archives the Files of some records, unless a person or an agent has had a hand in them, and drops the records.
func (im *importer) archiveFiles(ctx context.Context, records []store.Imported) error {
	ids := make([]schemas.ID, len(records))
	for i, r := range records {
		ids[i] = *r.Memory
	}
	_, sources, err := im.memories(ctx, ids)
	if err != nil {
		return err
	}
	var archived []schemas.Remark
	err = im.engine.Update(ctx, im.workspace, im.actor(), func(c *engine.Change) error {
		if err := c.Load(ctx, ids...); err != nil {
			return err
		}
		var done []int64
		for _, r := range records {
			m := c.Peek(*r.Memory)
			if m == nil || isThere(filepath.Join(r.Folder, m.Title)) && originOf(asFile, r.Folder, m.Title) == r.Origin {
				continue // It is behind a link, which the walk does not follow.
			}
			done = append(done, r.Source)
			switch sources[m.ID]--; {
			case m.Status != schemas.Active || sources[m.ID] > 0: // Another folder still has it.
			case m.Pinned || !isAsImported(m, r):
				im.warn(m.Title, "its file was deleted, and it stays because it was edited or pinned in Gyrus")
			default:
				c.Decide("archive", m.ID, "Its file was deleted from the imported folder.")
				c.SetStatus(m.ID, schemas.Archived)
				archived = append(archived, schemas.Remark{Path: m.Title, Reason: "its file was deleted, so it is archived; Decisions can undo that"})
			}
		}
		return c.DB.DeleteImports(ctx, im.workspace.ID, done)
	})
	if err == nil {
		im.report.Retired = append(im.report.Retired, archived...)
	}
	return err
}

func isThere(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
