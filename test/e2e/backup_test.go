package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

func snippets(c *Client, workspace, query string) (texts []string) {
	for _, hit := range Call[schemas.SearchResult](c, "search_memory", Args{"workspace_id": workspace, "query": query}).Results {
		texts = append(texts, hit.Snippet)
	}
	slices.Sort(texts)
	return texts
}

func TestBackupAndRestoreWhileServing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	key, file := s.Key("--access", "manage"), filepath.Join(t.TempDir(), "my backup.zip")
	c := s.Connect(key)
	s.Run("workspace", "create", "doomed")
	saved := []string{"Builds run on Debian 12", "The cat\tis called \\N Miso"}
	var last schemas.WriteResult
	for _, workspace := range []string{"doomed", "default"} {
		for _, body := range saved {
			last = Call[schemas.WriteResult](c, "draft_memory", Fact(workspace, body))
		}
	}
	saved = snippets(c, "default", "Debian cat")
	const picture = "GIF89a\x00\t\n\\\xff"
	vault := t.TempDir()
	for name, content := range map[string]string{"a.md": "![[a.gif]]", "a.gif": picture} {
		enginetest.Must(0, os.WriteFile(filepath.Join(vault, name), []byte(content), 0o600))(t)
	}
	s.Run("import", vault, "--workspace", s.Run("workspace", "create", "album"))
	s.Run("backup", file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v (%v), want one that only its owner reads", info, err)
	}

	Call[any](c, "manage_memory", Args{"id": last.ID, "action": "forget"})
	for _, workspace := range []string{"doomed", "default"} {
		for _, body := range []string{"Invoices are sent every Friday", "Lunch is served at noon", "The lift is out of order"} {
			Call[any](c, "draft_memory", Fact(workspace, body))
		}
		snippets(c, workspace, "so that the index has seen it all")
	}
	s.Run("workspace", "delete", "doomed", "--yes")
	wantRefusal(t, s, "--yes", "restore", file)

	whole, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(whole)
	flipped[strings.Index(string(whole), "tables/memories.tsv")+200] ^= 1
	for says, content := range map[string][]byte{"whole Gyrus backup": whole[:len(whole)/2], "cannot be loaded": flipped} {
		damaged := filepath.Join(t.TempDir(), "damaged.zip")
		if err := os.WriteFile(damaged, content, 0o600); err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, s, says, "restore", damaged, "--yes")
	}
	if got := snippets(c, "default", "invoices"); !slices.Contains(got, "Invoices are sent every Friday") {
		t.Fatalf("a refused restore left %q", got)
	}

	s.Run("restore", file, "--yes")
	elsewhere := serve(t)
	elsewhere.Run("restore", file)
	copied := t.TempDir()
	elsewhere.Run("export", "--workspace", "album", "--format", "markdown", "--output", copied)
	if got, err := os.ReadFile(filepath.Join(copied, "a.gif")); string(got) != picture {
		t.Errorf("the restored picture is %q (%v)", got, err)
	}
	for _, c := range []*Client{c, elsewhere.Connect(key)} {
		for _, workspace := range []string{"doomed", "default"} {
			if got := snippets(c, workspace, "Debian cat invoices"); !slices.Equal(got, saved) {
				t.Errorf("%s holds %q, want %q", workspace, got, saved)
			}
			Call[any](c, "draft_memory", Fact(workspace, "Parking is free on Sundays"))
			if got := snippets(c, workspace, "parking"); !slices.Contains(got, "Parking is free on Sundays") {
				t.Errorf("a write after the restore is not found in %s: %q", workspace, got)
			}
		}
	}
}

func TestDoctorNamesASecretThatAnExportBrought(t *testing.T) {
	t.Parallel()
	s, file := serve(t), filepath.Join(t.TempDir(), "export.jsonl")
	s.Run("remember", "The password is missing.")
	if said := s.Run("doctor"); strings.Contains(said, "secret") {
		t.Errorf("got %s", said)
	}
	enginetest.Must(0, os.WriteFile(file, []byte(strings.ReplaceAll(s.Run("export"), "missing", "hunter2")), 0o600))(t)
	s.Run("import", file, "--workspace", s.Run("workspace", "create", "old"))
	if said := s.Run("doctor"); strings.Count(said, "looks like a secret") != 1 || strings.Contains(said, "hunter2") {
		t.Errorf("got %s", said)
	}
}
