package clients_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"gyrus/internal/clients"
)

func TestSetupKeepsTheRestAndIsUndone(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, "")
	}
	edited := map[string]string{
		".claude.json":              "{\n  \"numStartups\": 12345678901234567890,\n  \"mcpServers\": {\n    \"other\": {\"command\": \"x\"}\n  }\n}\n",
		".claude/settings.json":     `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}, "model": "opus"}`,
		".config/zed/settings.json": "// Zed settings\n{\n  \"theme\": \"One\", // dark\n}\n",
		".gemini/settings.json":     "\uFEFF{\r\n  \"theme\": \"x\"\r\n}\r\n",
		".codex/config.toml":        "model = \"o3\" # mine\n\n[mcp_servers.other]\ncommand = \"x\"\n",
		".cursor/mcp.json":          "",
	}
	leftAlone := map[string]string{
		".codeium/windsurf/mcp_config.json": `{"mcpServers": {"gyrus": {"serverUrl": "https://mine.example.com/mcp"}}}`,
		".config/opencode/opencode.json":    `{"mcp": `,
	}
	for _, files := range []map[string]string{edited, leftAlone} {
		for name, content := range files {
			path := filepath.Join(home, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || content != "" && os.WriteFile(path, []byte(content), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
	}
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(home, name))
		return string(data)
	}
	apply := func(args clients.SetupArgs) (changed int) {
		args.Program, args.Data = "/my apps/gyrus", "/data"
		edits, err := clients.PlanSetup(args)
		for _, edit := range edits {
			if err == nil && edit.Changes() {
				err, changed = edit.Apply(), changed+1
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		return changed
	}
	capture := clients.SetupArgs{Capture: true, HookFlags: []string{"--capture"}}
	if first, second, again := apply(clients.SetupArgs{}), apply(capture), apply(capture); first != len(edited) || second != 1 || again != 0 {
		t.Errorf("changed %d, %d and %d files", first, second, again)
	}
	for name := range edited {
		if _, err := hujson.Parse([]byte(strings.TrimPrefix(read(name), "\uFEFF"))); !strings.Contains(read(name), "/my apps/gyrus") || err != nil && !strings.HasSuffix(name, ".toml") {
			t.Errorf("%s is %s", name, read(name))
		}
	}
	if settings := read(".claude/settings.json"); strings.Count(settings, "hook --data /data") != 5 || !strings.Contains(settings, "say done") {
		t.Errorf("got %s", settings)
	}
	apply(clients.SetupArgs{Undo: true})
	for _, files := range []map[string]string{edited, leftAlone} {
		for name, want := range files {
			if got := read(name); got != want {
				t.Errorf("%s became %q, from %q", name, got, want)
			}
		}
	}
}
