package clients

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// SetupArgs say how the clients of this user are connected. Each starts `gyrus stdio`, so that no configuration holds a key.
type SetupArgs struct {
	Program, Data string
	// HookFlags, Capture and PerProject are for Claude Code.
	HookFlags           []string
	Capture, PerProject bool
	// Undo takes out what an earlier setup added.
	Undo bool
}

// relayArgs are the arguments with which a client starts Gyrus. Their start marks an entry as setup's.
func (s SetupArgs) relayArgs(further ...string) []string {
	return append([]string{"stdio", "--data", s.Data}, further...)
}

// editor returns a file's text with Gyrus added or taken out, and says what it did.
type editor func(before []byte) (after []byte, summary string, _ error)

// configFile is one file of a client. The client counts as installed if the file or the folder marker exists.
type configFile struct {
	client, marker, path string
	edit                 editor
}

func configFiles(s SetupArgs, home, config string) []configFile {
	in := func(client, folder, name string, edit editor) configFile {
		return configFile{client, folder, filepath.Join(folder, name), edit}
	}
	plain := object{"command": s.Program, "args": s.relayArgs()}
	usual := s.serverEditor("mcpServers", plain)
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	vscode := filepath.Join(config, "Code", "User")
	claude, claudeArgs := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), s.relayArgs()
	if s.PerProject {
		claudeArgs = s.relayArgs("--per-project")
	}
	opencode := "opencode.json"
	if exists(filepath.Join(xdg, "opencode", "opencode.jsonc")) {
		opencode += "c"
	}
	claudeServers := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	claudeMarker := claude
	if exists(claudeServers) {
		claudeMarker = claudeServers
	}
	return []configFile{
		{"Claude Code", claudeMarker, claudeServers, s.serverEditor("mcpServers", object{"type": "stdio", "command": s.Program, "args": claudeArgs})},
		{"Claude Code", claudeMarker, filepath.Join(claude, "settings.json"), s.editHooks},
		in("Claude Desktop", filepath.Join(config, "Claude"), "claude_desktop_config.json", usual),
		in("Cursor", filepath.Join(home, ".cursor"), "mcp.json", usual),
		in("Gemini CLI", filepath.Join(home, ".gemini"), "settings.json", usual),
		in("Codex", cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml", s.editCodex),
		in("VS Code", vscode, "mcp.json", s.serverEditor("servers", object{"type": "stdio", "command": s.Program, "args": s.relayArgs()})),
		in("Windsurf", filepath.Join(home, ".codeium", "windsurf"), "mcp_config.json", usual),
		in("Cline", filepath.Join(vscode, "globalStorage", "saoudrizwan.claude-dev", "settings"), "cline_mcp_settings.json", usual),
		in("Zed", filepath.Join(xdg, "zed"), "settings.json", s.serverEditor("context_servers", plain)),
		in("opencode", filepath.Join(xdg, "opencode"), opencode, s.serverEditor("mcp", object{"type": "local", "command": slices.Concat([]string{s.Program}, s.relayArgs())})),
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Edit is what setup would do to one file.
type Edit struct {
	Client, Path, Summary string

	changes bool
	edit    editor
}

// Changes reports whether Apply would change the file.
func (e Edit) Changes() bool { return e.changes }

// PlanSetup returns an edit for each file of the clients that are installed. It changes nothing.
func PlanSetup(s SetupArgs) (edits []Edit, _ error) {
	home, homeErr := os.UserHomeDir()
	config, configErr := os.UserConfigDir()
	if err := cmp.Or(homeErr, configErr); err != nil {
		return nil, fmt.Errorf("finding the clients' folders: %w", err)
	}
	for _, file := range configFiles(s, home, config) {
		if !exists(file.marker) {
			continue
		}
		e := Edit{Client: file.client, Path: file.path, edit: file.edit}
		before, after, summary, err := e.read()
		if e.Summary, e.changes = summary, !bytes.Equal(before, after); err != nil {
			e.Summary, e.changes = "left alone, because it cannot be read: "+err.Error(), false
		}
		edits = append(edits, e)
	}
	return edits, nil
}

func (e Edit) read() (before, after []byte, summary string, err error) {
	if before, err = os.ReadFile(e.Path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, nil, "", err
	}
	content, hasMark := bytes.CutPrefix(before, []byte(byteOrderMark))
	if after, summary, err = e.edit(content); hasMark && len(after) > 0 {
		after = append([]byte(byteOrderMark), after...)
	}
	return before, after, summary, err
}

const byteOrderMark = "\uFEFF"

// Apply edits the file as it is now, since a running client may have written it while the person read the plan.
func (e Edit) Apply() error {
	_, after, _, err := e.read()
	path := e.Path
	if target, linkErr := filepath.EvalSymlinks(path); linkErr == nil {
		path = target
	}
	info, _ := os.Lstat(e.Path)
	switch {
	case err != nil:
	case len(after) == 0 && info != nil && info.Mode().IsRegular():
		err = os.Remove(path) // Nothing else was in it.
	default:
		if len(after) == 0 && filepath.Ext(e.Path) != ".toml" {
			after = []byte("{}\n")
		}
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = renameio.WriteFile(path, after, 0o600, renameio.WithExistingPermissions())
		}
	}
	if err != nil {
		return fmt.Errorf("changing %s: %w", e.Path, err)
	}
	return nil
}
