package transfer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gyrus/internal/foreign"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// A file may be imported whole, line by line, or both. Each way has records of its own.
const (
	asFile  = "file"
	asLines = "lines"
)

// originOf identifies a file by its absolute path, so that two folders' files of one name are two files.
func originOf(way, folder, name string) int64 {
	return foreign.Hash(way, norm.NFC.String(path.Join(folder, name)))
}

// folderName is the imported folder as the records name it.
func (im *importer) folderName() string {
	return strings.ToValidUTF8(filepath.ToSlash(im.root), "\uFFFD")
}

// findVanishedFolders notes the folders of earlier imports that are no longer there, any of which this
// one may be after a move. Gyrus 0.1.0 recorded no folder, and its empty name is among them.
func (im *importer) findVanishedFolders(ctx context.Context) error {
	folders, err := im.engine.DB.ImportedFolders(ctx, im.workspace.ID)
	if err != nil {
		return fmt.Errorf("reading the records of earlier imports: %w", err)
	}
	im.vanished = slices.DeleteFunc(folders, func(folder string) bool {
		_, err := os.Stat(folder)
		return !errors.Is(err, fs.ErrNotExist)
	})
	return nil
}

// followMove gives some files the records that they had in a vanished folder, if more
// than half of those records are unchanged: of what the files hold now.
func (im *importer) followMove(ctx context.Context, way string, names []string, unchanged func(name string, digest int64) bool) error {
	for _, folder := range im.vanished {
		from, to, nameOf := make([]int64, len(names)), make([]int64, len(names)), map[int64]string{}
		for i, name := range names {
			from[i], to[i] = originOf(way, folder, name), originOf(way, im.folderName(), name)
			nameOf[from[i]] = name
		}
		records, err := im.engine.DB.ImportsFrom(ctx, im.workspace.ID, from)
		if err != nil {
			return fmt.Errorf("reading the records of earlier imports: %w", err)
		}
		all := len(records)
		changed := slices.DeleteFunc(records, func(r store.Imported) bool { return unchanged(nameOf[r.Origin], r.Digest) })
		if 2*len(changed) < all {
			im.movedFrom = folder
			return im.engine.DB.MoveImports(ctx, im.workspace.ID, from, to, im.folderName())
		}
	}
	return nil
}

// recordsOf returns what earlier imports recorded of some files, by Source.
func (im *importer) recordsOf(ctx context.Context, origins ...int64) (map[int64]store.Imported, error) {
	records, err := im.engine.DB.ImportsFrom(ctx, im.workspace.ID, origins)
	if err != nil {
		return nil, fmt.Errorf("reading the records of earlier imports: %w", err)
	}
	bySource := make(map[int64]store.Imported, len(records))
	for _, record := range records {
		bySource[record.Source] = record
	}
	return bySource, nil
}

// passOver counts a file or a line that is as an earlier import found it. What was done to it in Gyrus since stands.
func (im *importer) passOver(place string, record store.Imported) {
	im.report.Unchanged++
	if record.Memory == nil {
		im.warn(place, "it was forgotten in Gyrus, and stays out while it is unchanged")
	}
}

// memories loads memories by id, with the number of records that lead to each.
func (im *importer) memories(ctx context.Context, ids []schemas.ID) (map[schemas.ID]*schemas.Memory, map[schemas.ID]int, error) {
	found, err := im.engine.DB.Memories(ctx, im.workspace.ID, ids)
	if err != nil {
		return nil, nil, fmt.Errorf("reading what earlier imports stored: %w", err)
	}
	records, err := im.engine.DB.ImportsInto(ctx, im.workspace.ID, ids)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the records of earlier imports: %w", err)
	}
	byID, sources := map[schemas.ID]*schemas.Memory{}, map[schemas.ID]int{}
	for _, m := range found {
		byID[m.ID] = m
	}
	for _, record := range records {
		sources[*record.Memory]++
	}
	return byID, sources, nil
}
