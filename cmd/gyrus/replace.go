package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// replaceFile writes a backup or an export, and counts its memories. An earlier file stays as it is until
// the new one is whole. One without memories replaces only an earlier file that isEmpty finds to have none either.
func replaceFile(path string, isEmpty func(path string) bool, write func(io.Writer) (memories int, err error)) (int, error) {
	earlier, err := os.Stat(path)
	exists := err == nil
	if exists && !earlier.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a regular file; name a file to write", path)
	}
	out, err := renameio.NewPendingFile(path, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer out.Cleanup() //nolint:errcheck // It only removes an unfinished file.
	memories, err := write(out)
	if err != nil {
		return 0, err
	}
	if memories == 0 && exists && earlier.Size() > 0 && !isEmpty(path) {
		return 0, fmt.Errorf("there are no memories to write, so %s was left as it is; check that this is the data that you meant, or name another file", path)
	}
	return memories, out.CloseAtomicallyReplace()
}
