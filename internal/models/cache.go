package models

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// cache is a folder of packs.
type cache struct {
	dir string // empty means the user's cache folder
	hub *hub
	log *slog.Logger
}

// path returns where the pack of src belongs.
func (c *cache) path(src source) (string, error) {
	if c.dir != "" {
		return filepath.Join(c.dir, src.packName()), nil
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding a cache folder: %w", err)
	}
	return filepath.Join(base, "gyrus", "models", src.packName()), nil
}

// spec describes the cached model of src. It is nil if there is none.
func (c *cache) spec(src source) *spec {
	path, err := c.path(src)
	if err != nil {
		return nil
	}
	p, err := openPack(path)
	if err != nil {
		return nil
	}
	_ = p.close() // it was only read
	return &p.Spec
}

// open returns the pack of src, and builds it if it is absent or damaged.
func (c *cache) open(ctx context.Context, src source) (*pack, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	path, err := c.path(src)
	if err != nil {
		return nil, err
	}
	p, err := openPack(path)
	if err == nil {
		return p, nil
	}
	if errors.Is(err, errCorrupt) {
		c.log.Warn("replacing a damaged cached model", "model", src.name, "error", err)
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	if p, err := openPack(path); err == nil {
		return p, nil // another process built it meanwhile
	}
	if err := c.build(ctx, src, path); err != nil {
		return nil, err
	}
	return openPack(path)
}

// build makes the pack in a work folder and moves it into place, so that no
// reader sees half of one. The caller holds the pack's lock.
func (c *cache) build(ctx context.Context, src source, path string) error {
	work := path + ".work"
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	dir, name := work, src.name
	if src.isFolder {
		dir, name = src.name, folderName(src.name)
		// Otherwise the pack, and the vectors, would go by another model's identity.
		if folderKey(dir) != src.key() {
			return errors.New("its folder has changed since Gyrus started; restart Gyrus to use it")
		}
	}
	for _, file := range src.files() {
		if !src.isFolder {
			if err := c.hub.download(ctx, src.name, src.revision(), file, work); err != nil {
				return err
			}
		}
		if err := src.checkPin(dir, file); err != nil {
			return err
		}
	}
	out, err := os.Create(filepath.Join(work, "pack"))
	if err != nil {
		return err
	}
	if err := errors.Join(convert(out, dir, name, src), out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), path)
}
