package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// source is where a model comes from.
type source struct {
	name     string
	isFolder bool
	// identity is the name of a Hugging Face model, or a digest of a folder.
	identity func() string
	// pinned names the entry of pins that its files must match, if there is one.
	pinned string
	// adapter is merged into it, if not empty.
	adapter string
}

func newSource(name string) source {
	info, err := os.Stat(name)
	isHubName := regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`).MatchString(name)
	if isHubName && (err != nil || !info.IsDir()) {
		return source{name: name, pinned: name, identity: func() string { return name }}
	}
	return source{name: name, isFolder: true, identity: sync.OnceValue(func() string { return folderIdentity(name) })}
}

// judgeSource is the judge, with its base model taken from the named place.
func judgeSource(name string) source {
	src := newSource(name)
	src.pinned, src.adapter = JudgeBase, judgeAdapter
	return src
}

// packName is the name of the source's pack in the cache.
func (s source) packName() string {
	name := url.QueryEscape(s.identity())
	if s.adapter != "" {
		digest := sha256.New()
		_, _ = io.Copy(digest, strings.NewReader(s.adapter)) // neither side can fail
		name += fmt.Sprintf(".%x", digest.Sum(nil)[:8])
	}
	return fmt.Sprintf("%s.v%d.pack", name, packFormat)
}

// folderIdentity digests what decides a folder's vectors. Each file counts by
// its length and CRC, which is quick enough to do at every start. A file that
// cannot be read counts as absent, and loading reports it.
func folderIdentity(dir string) string {
	digest := sha256.New()
	query, _ := familyPrefixes(folderName(dir))
	digest.Write([]byte(query))
	for _, name := range slices.Concat(requiredFiles, optionalFiles) {
		if file, err := os.Open(filepath.Join(dir, name)); err == nil {
			sum := crc32.NewIEEE()
			size, _ := io.Copy(sum, file)
			_ = file.Close()
			digest.Write(fmt.Appendln(nil, name, size, sum.Sum32()))
		}
	}
	return fmt.Sprintf("folder:%x", digest.Sum(nil)[:8])
}

// folderName is the model's name as far as its folder tells it.
func folderName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	// Hugging Face's cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
	if parent := filepath.Dir(dir); filepath.Base(parent) == "snapshots" {
		dir = filepath.Dir(parent)
	}
	return filepath.Base(dir)
}

// cache is a folder of packs.
type cache struct {
	dir string // empty means the user's cache folder
	hub *hub
	log *slog.Logger
}

// open returns the pack of src, and builds it if it is absent or damaged.
func (c *cache) open(ctx context.Context, src source) (*pack, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	dir := c.dir
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("finding a cache folder: %w", err)
		}
		dir = filepath.Join(base, "gyrus", "models")
	}
	path := filepath.Join(dir, src.packName())
	p, err := openPack(path)
	if err == nil {
		return p, nil
	}
	if errors.Is(err, errCorrupt) {
		c.log.Warn("replacing a damaged cached model", "model", src.name, "error", err)
	}

	if err := os.MkdirAll(dir, 0o755); err != nil {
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
		if folderIdentity(dir) != src.identity() {
			return errors.New("its folder has changed since Gyrus started; restart Gyrus to use it")
		}
	}
	for _, file := range src.files() {
		if !src.isFolder {
			if err := c.hub.download(ctx, src.name, file, work); err != nil {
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
	if err := errors.Join(convert(out, dir, name, src.adapter), out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), path)
}
