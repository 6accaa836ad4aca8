package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client/transport"

	"gyrus/internal/pgtest"
	"gyrus/internal/transcript/transcripttest"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

func TestCaptureWaitsForTheServer(t *testing.T) {
	s := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t), "GYRUS_HOOK_TIMEOUT=1m")
	key := s.Start().Key()
	if settings := s.Run("connect", "claude-code", "--hooks", "--capture"); strings.Count(settings, " --capture") != 5 {
		t.Errorf("got %s", settings)
	}
	f := transcripttest.New(t, t.TempDir(), t.TempDir())
	fire := func(event string, flags ...string) {
		input, _ := json.Marshal(gyrustest.Args{"hook_event_name": event, "session_id": f.Session, "transcript_path": f.Path, "cwd": f.Folder})
		hook := s.Command(append([]string{"hook"}, flags...)...)
		hook.Stdin = strings.NewReader(string(input))
		if output, err := hook.Output(); err != nil || strings.Contains(string(output), "block") {
			t.Fatalf("%s gave %s, %v", event, output, err)
		}
	}
	moments := func() (count int) {
		for _, session := range gyrustest.Decode[schemas.SessionList](t, s.Send(key, "GET", "/api/v1/workspaces/default/sessions", "")).Sessions {
			count += session.Moments
		}
		return count
	}
	f.User("The staging port is 6543.")
	f.Assistant("Noted.")
	fire("Stop")
	if s.Run("hook", "--send"); moments() != 0 {
		t.Error("it was stored without --capture")
	}
	s.Stop()
	fire("Stop", "--capture")
	fire("SessionEnd", "--capture")
	if _, _, err := s.Try("hook", "--send", "--session", f.Session); err == nil || os.Remove(f.Path) != nil {
		t.Error("sending should fail while the server is down")
	}
	s.Start()
	fire("SessionStart", "--capture")
	gyrustest.Eventually(t, "the outbox to be sent", func() bool { return moments() == 2 })
	s.Run("hook", "--send")
}

func TestConversationsOnOneKeyKeepTheirWorkspaces(t *testing.T) {
	s := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t))
	key := s.Start().Key()
	start := func(name string) *gyrustest.Client {
		relay := s.Command()
		env := append(relay.Env, "GYRUS_KEY="+key, "CLAUDE_PROJECT_DIR="+filepath.Join(t.TempDir(), name))
		return s.ConnectOver(transport.NewStdio(relay.Path, env, "stdio", "--per-project"))
	}
	workspaceOf := func(c *gyrustest.Client) string {
		return gyrustest.Call[schemas.WorkspaceContext](c, "get_workspace_context", nil).Workspace.Name
	}
	a, b := start("alpha"), start("beta")
	if workspaceOf(a) != "alpha" || workspaceOf(b) != "beta" {
		t.Errorf("got %s and %s", workspaceOf(a), workspaceOf(b))
	}
	gyrustest.Call[schemas.Selection](a, "select_workspace", gyrustest.Args{"workspace_id": "personal"})
	if kept := gyrustest.Call[schemas.WorkspaceList](s.Connect(key), "list_workspaces", nil).SelectedWorkspaceID; workspaceOf(a) != "personal" || workspaceOf(b) != "beta" || kept != nil {
		t.Errorf("got %s and %s, and the key has %v", workspaceOf(a), workspaceOf(b), kept)
	}
}

func TestPastChatsGoToTheirProjects(t *testing.T) {
	s, projects := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t)), t.TempDir()
	for _, name := range []string{"alpha", "beta"} {
		if err := os.MkdirAll(filepath.Join(projects, name, "memory"), 0o700); err != nil {
			t.Fatal(err)
		}
		transcripttest.New(t, filepath.Join(projects, name), filepath.Join(projects, "gone", name)).User("The mascot of " + name + " is a walrus.")
	}
	if first, again := s.Run("import", projects), s.Run("import", projects); !strings.Contains(first, "2 conversations") || !strings.Contains(again, "nothing new; 2 unchanged") {
		t.Errorf("got %q and %q", first, again)
	}
	if found := s.Run("search", "walrus", "--workspace", "beta"); !strings.Contains(found, "mascot of beta") || strings.Contains(found, "alpha") {
		t.Errorf("got %s", found)
	}
}
