package localpg

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Served reports whether some process has claimed dir. It creates nothing.
func Served(dir string) bool {
	lock := flock.New(filepath.Join(dir, "serve.lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Exists reports whether dir holds a private Postgres, or a server is making one. It creates nothing.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "postgres", "data", "PG_VERSION"))
	// A folder that cannot be read may hold one, and Open says what is wrong.
	return err == nil || errors.Is(err, os.ErrPermission) || Served(dir)
}
