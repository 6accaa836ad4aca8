package localpg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	embedded "github.com/fergusstrange/embedded-postgres"
)

// OldestMajor is the oldest version of Postgres that Gyrus runs on.
const OldestMajor = 13

// anyMajor stands for every version from OldestMajor on.
const anyMajor = 0

var downloads = map[int]embedded.PostgresVersion{
	anyMajor: embedded.V18, 18: embedded.V18, 17: embedded.V17, 16: embedded.V16, 15: embedded.V15, 14: embedded.V14, 13: embedded.V13,
}

// binaries returns a folder of server programs of a major version.
func binaries(ctx context.Context, major int, progress io.Writer) (string, error) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin"} {
		found, _ := filepath.Glob(pattern)
		slices.Reverse(found)
		dirs = append(dirs, found...)
	}
	for _, dir := range dirs {
		if filepath.IsAbs(dir) && holds(dir, major) {
			return dir, nil
		}
	}
	version, ok := downloads[major]
	if !ok {
		return "", fmt.Errorf("the data folder was made by Postgres %d; install that version's server", major)
	}
	return download(ctx, version, progress)
}

func holds(dir string, major int) bool {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return false
	}
	out, err := exec.Command(filepath.Join(dir, "postgres"), "--version").Output()
	found := majorOf(string(out))
	return err == nil && found >= OldestMajor && (major == anyMajor || major == found)
}

var number = regexp.MustCompile(`\d+`)

// majorOf reads a PG_VERSION file, or the output of postgres --version. An empty text gives anyMajor.
func majorOf(version string) int {
	major, _ := strconv.Atoi(number.FindString(version))
	return major
}

func download(ctx context.Context, version embedded.PostgresVersion, progress io.Writer) (string, error) {
	// Postgres checks its own programs with access(2), which ignores
	// capabilities, so root's copy cannot lie in root's home.
	cache := "/var/cache"
	if os.Geteuid() != 0 {
		var err error
		if cache, err = os.UserCacheDir(); err != nil {
			return "", err
		}
	}
	home := filepath.Join(cache, "gyrus", "postgres-"+string(version))
	bin := filepath.Join(home, "bin")
	if holds(bin, anyMajor) {
		return bin, nil
	}
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(filepath.Dir(home), "download-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(work) }()
	_, _ = fmt.Fprintf(progress, "Downloading Postgres %s to %s\n", version, home)
	// The library cannot only download. An invalid locale makes Start fail at
	// initdb, once the programs are unpacked.
	unpacked := filepath.Join(work, "unpacked")
	ended := make(chan error, 1)
	go func() {
		ended <- embedded.NewDatabase(embedded.DefaultConfig().Version(version).Port(0).Locale("invalid").Logger(io.Discard).
			CachePath(work).RuntimePath(filepath.Join(work, "run")).BinariesPath(unpacked)).Start()
	}()
	select {
	case err = <-ended:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if !holds(filepath.Join(unpacked, "bin"), anyMajor) {
		return "", fmt.Errorf("download Postgres %s (or install its server, or set GYRUS_DATABASE_URL): %w", version, err)
	}
	if os.Geteuid() == 0 {
		if err := errors.Join(os.Chmod(filepath.Dir(home), 0o755), openToAll(unpacked)); err != nil {
			return "", err
		}
	}
	if err := os.Rename(unpacked, home); err != nil && !holds(bin, anyMajor) {
		return "", err
	}
	return bin, nil
}

// openToAll lets Postgres's user read and run root's files, whatever the umask was.
func openToAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		return os.Chmod(path, 0o755)
	})
}
