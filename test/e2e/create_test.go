package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/test/gyrustest"
)

func TestOnlyCommandsThatWriteCreateADatabase(t *testing.T) {
	t.Parallel()
	address, file := pgtest.URL(t), filepath.Join(t.TempDir(), "out")
	private, own := gyrustest.New(t), gyrustest.New(t, "GYRUS_DATABASE_URL="+address)
	for _, command := range [][]string{
		{"backup", file}, {"export"}, {"export", "-o", file}, {"search", "port"}, {"briefing"}, {"briefing", "--latest"}, {"doctor"},
		{"reindex", "--qdrant-url", own.URL}, {"key", "list"}, {"key", "revoke", "one"},
		{"workspace", "list"}, {"workspace", "update", "default", "--name", "b"}, {"workspace", "delete", "default", "--yes"},
	} {
		wantRefusal(t, private, "no Gyrus database in "+private.Data, command...)
		wantRefusal(t, own, "holds no Gyrus data", command...)
	}
	for _, path := range []string{private.Data, own.Data, file} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was made", path)
		}
	}
	if Must(store.Exists(t.Context(), address))(t) {
		t.Error("tables were made")
	}
	own.Key()
	own.Run("key", "list")
}

func TestAFileWithMemoriesIsNotReplacedByOneWithout(t *testing.T) {
	t.Parallel()
	full, empty := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t)), gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t))
	full.Run("remember", "Builds run on Debian 12")
	empty.Key()
	for _, command := range [][]string{{"backup"}, {"export", "-o"}} {
		file := filepath.Join(t.TempDir(), "saved")
		command = append(command, file)
		for _, s := range []*gyrustest.Server{empty, empty, full, full} {
			s.Run(command...)
		}
		good := Must(os.ReadFile(file))(t)
		wantRefusal(t, empty, "left as it is", command...)
		if left := Must(os.ReadDir(filepath.Dir(file)))(t); len(left) != 1 || !bytes.Equal(Must(os.ReadFile(file))(t), good) {
			t.Errorf("%s changed the file, or left %v", command[0], left)
		}
	}
}
