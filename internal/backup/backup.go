// Package backup writes and reads the backup file: a ZIP archive with a manifest and one entry for each table.
package backup

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"time"

	"gyrus/internal/store"
)

const manifestName = "gyrus-backup.json"

// Manifest says what a backup holds.
type Manifest struct {
	store.Contents
	CreatedAt time.Time `json:"created_at"`
	// SecretKey is the content of the data folder's key file, if it had one.
	SecretKey []byte `json:"secret_key,omitempty"`
}

func entry(table store.Table) string { return "tables/" + table.Name + ".tsv" }

// Write writes a backup of a database, and counts its memories.
func Write(ctx context.Context, out io.Writer, db *store.DB, secretKey []byte) (memories int, err error) {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	manifest := Manifest{CreatedAt: time.Now().UTC(), SecretKey: secretKey}
	manifest.Contents, err = db.Dump(ctx, func(table store.Table) (io.Writer, error) { return archive.Create(entry(table)) })
	if err != nil {
		return 0, err
	}
	file, err := archive.Create(manifestName)
	if err != nil {
		return 0, err
	}
	if err := json.NewEncoder(file).Encode(manifest); err != nil {
		return 0, err
	}
	return manifest.Memories, archive.Close()
}

// File is an open backup.
type File struct {
	Manifest
	*zip.ReadCloser
}

// Open opens a backup and reads its manifest.
func Open(path string) (_ *File, err error) {
	f := &File{}
	if f.ReadCloser, err = zip.OpenReader(path); err != nil {
		return nil, fmt.Errorf("%s cannot be read as a whole Gyrus backup: %w", path, err)
	}
	text, err := fs.ReadFile(f, manifestName)
	if err == nil {
		err = json.Unmarshal(text, &f.Manifest)
	}
	if err != nil || len(f.Tables) == 0 {
		_ = f.Close()
		return nil, fmt.Errorf("%s is not a Gyrus backup: its %s is missing or damaged", path, manifestName)
	}
	return f, nil
}

// IsEmpty reports whether a file is a backup without memories.
func IsEmpty(path string) bool {
	f, err := Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	memories, err := fs.Stat(f, entry(store.Table{Name: "memories"}))
	return err == nil && memories.Size() == 0
}

// Restore replaces all that a database holds with the backup. If it fails, nothing has changed.
func (f *File) Restore(ctx context.Context, db *store.DB) error {
	return db.Restore(ctx, f.Contents, func(table store.Table) (io.ReadCloser, error) { return f.Open(entry(table)) })
}
