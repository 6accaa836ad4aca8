package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"gyrus/internal/backup"
	"gyrus/internal/secrets"
)

// backupSummary is what backup and restore print.
type backupSummary struct {
	File     string `json:"file"`
	Memories int    `json:"memories"`
}

// keyFile returns the path and content of the data folder's secret key, which may not exist.
func (a *app) keyFile() (path string, key []byte, err error) {
	path = filepath.Join(a.Data, secrets.KeyFile)
	if key, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return path, key, err
}

type backupCommand struct {
	File string `arg:"" optional:"" type:"path" help:"The file to write. Default: gyrus-DATE-TIME.zip in this folder."`
}

func (c *backupCommand) Run(ctx context.Context, a *app) error {
	path := cmp.Or(c.File, time.Now().Format("gyrus-2006-01-02-150405.zip"))
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	_, key, err := a.keyFile()
	if err != nil {
		return err
	}
	memories, err := replaceFile(path, backup.IsEmpty, func(w io.Writer) (int, error) { return backup.Write(ctx, w, a.engine.DB, key) })
	if err != nil {
		return err
	}
	return a.printSummary("Backed up %d memories to %s.", backupSummary{path, memories})
}

type restoreCommand struct {
	File string `arg:"" type:"path" help:"A file that gyrus backup wrote."`
	Yes  bool   `help:"Confirm that the memories stored now are to be replaced."`
}

func (c *restoreCommand) Run(ctx context.Context, a *app) error {
	file, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := a.open(ctx); err != nil {
		return err
	}
	stored, err := a.engine.DB.CountMemories(ctx)
	if err != nil {
		return err
	}
	if stored > 0 && !c.Yes {
		return fmt.Errorf("restoring replaces the %d memories stored now, and all users and keys; back them up, and add --yes to go ahead", stored)
	}
	path, key, err := a.keyFile()
	if err != nil {
		return err
	}
	if err := file.Restore(ctx, a.engine.DB); err != nil {
		return err
	}
	if len(file.SecretKey) > 0 && !bytes.Equal(key, file.SecretKey) {
		if err := cmp.Or(os.MkdirAll(a.Data, 0o700), renameio.WriteFile(path, file.SecretKey, 0o600)); err != nil {
			return fmt.Errorf("the data was restored, but not the key to its secrets; mend this and restore again: %w", err)
		}
	}
	restored, err := a.engine.DB.CountMemories(ctx)
	if err != nil {
		return err
	}
	return a.printSummary("Restored %d memories from %s.", backupSummary{c.File, restored})
}

func (a *app) printSummary(format string, summary backupSummary) error {
	return a.print(summary, func(w io.Writer) { row(w, fmt.Sprintf(format, summary.Memories, summary.File)) })
}
