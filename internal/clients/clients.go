// Package clients knows how each MCP client is told about Gyrus.
package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gyrus/schemas"
)

// Client is an MCP client.
type Client struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Where says what to do with its configuration.
	Where string `json:"where"`

	configure func(link) string
}

// Place says how a client reaches Gyrus.
type Place struct {
	// Address is the server's, without a path.
	Address string
	// Program is the full path of gyrus, for a client that starts it. Desktop apps do not have a shell's PATH.
	Program string
	// PerProject has Claude Code start gyrus, which then uses the workspace of the repository that it runs in.
	PerProject bool
}

// link is what a configuration is made of.
type link struct {
	Place
	key string
}

func (l link) url() string { return l.Address + "/mcp" }

type object = map[string]any

// remote returns the configuration of a client that speaks HTTP itself. They
// differ in the section, in the name of the URL's field, and in further fields.
func remote(section, urlField string, further object) func(link) string {
	return func(l link) string {
		server := object{urlField: l.url(), "headers": object{"Authorization": "Bearer " + l.key}}
		maps.Copy(server, further)
		return indent(object{section: object{"gyrus": server}})
	}
}

// ClaudeCode is the id of the one client that has hooks.
const ClaudeCode = "claude-code"

// All are the known clients.
var All = []Client{
	{ClaudeCode, "Claude Code", "Run this in a terminal.", func(l link) string {
		if l.PerProject {
			return ShellLine("claude", "mcp", "add", "--scope", "user", "gyrus", "--env", "GYRUS_URL="+l.Address, "--env", "GYRUS_KEY="+l.key, "--", l.Program, "stdio", "--per-project")
		}
		return ShellLine("claude", "mcp", "add", "--scope", "user", "--transport", "http", "gyrus", l.url(), "--header", "Authorization: Bearer "+l.key)
	}},
	{"claude-desktop", "Claude Desktop", "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then restart Claude. " +
		"If Claude is on another machine than the server, set command to the full path of gyrus there.", func(l link) string {
		return indent(object{"mcpServers": object{"gyrus": object{
			"command": l.Program, "args": []string{"stdio"}, "env": object{"GYRUS_URL": l.Address, "GYRUS_KEY": l.key},
		}}})
	}},
	{"cursor", "Cursor", "Add this to ~/.cursor/mcp.json.", remote("mcpServers", "url", nil)},
	{"gemini-cli", "Gemini CLI", "Add this to ~/.gemini/settings.json.", remote("mcpServers", "httpUrl", nil)},
	{"codex", "Codex", "Add this to ~/.codex/config.toml.", func(l link) string {
		return fmt.Sprintf("[mcp_servers.gyrus]\nurl = %q\nhttp_headers = { \"Authorization\" = %q }", l.url(), "Bearer "+l.key)
	}},
	{"vscode", "VS Code", "Add this to mcp.json (Command Palette > MCP: Open User Configuration).", remote("servers", "url", object{"type": "http"})},
	{"windsurf", "Windsurf", "Add this to ~/.codeium/windsurf/mcp_config.json.", remote("mcpServers", "serverUrl", nil)},
	{"cline", "Cline", "Add this to cline_mcp_settings.json (MCP Servers > Configure > Configure MCP Servers).", remote("mcpServers", "url", object{"type": "streamableHttp"})},
	{"zed", "Zed", "Add this to settings.json (Command Palette > zed: open settings file).", remote("context_servers", "url", nil)},
	{"opencode", "opencode", "Add this to ~/.config/opencode/opencode.json.", remote("mcp", "url", object{"type": "remote", "oauth": false})},
}

// Find returns the client of an id or name, in any letter case.
func Find(name string) (Client, error) {
	plain := strings.NewReplacer(" ", "", "-", "", "_", "").Replace
	ids := make([]string, len(All))
	for i, client := range All {
		if strings.EqualFold(plain(name), plain(client.ID)) || strings.EqualFold(name+"-cli", client.ID) {
			return client, nil
		}
		ids[i] = client.ID
	}
	return Client{}, schemas.Errorf(schemas.Invalid, "client must be one of %s", strings.Join(ids, ", "))
}

// Setup connects one client.
type Setup struct {
	Client string `json:"client"`
	Where  string `json:"where"`
	Config string `json:"config"`
	// Key is the secret in Config, which is shown only once.
	Key string `json:"key,omitempty"`
}

// Connect makes a key, by default named for the client, and returns the
// configuration that holds it.
func (c Client) Connect(ctx context.Context, e KeyMaker, caller schemas.Caller, place Place, args schemas.CreateKeyArgs) (Setup, error) {
	if args.Name == "" {
		args.Name = c.ID
	}
	key, err := e.CreateKey(ctx, caller, args)
	if err != nil {
		return Setup{}, err
	}
	return Setup{Client: c.ID, Where: c.Where, Config: c.configure(link{place, key.Key}), Key: key.Key}, nil
}

// Hooks returns the settings with which Claude Code runs a command as its memory hook. env may be nil.
func Hooks(env map[string]string, capture bool, command ...string) Setup {
	hooks := object{}
	for _, event := range hookEvents(capture) {
		hooks[event] = []object{hookGroup(ShellLine(command...))}
	}
	settings := object{"hooks": hooks}
	if env != nil {
		settings["env"] = env
	}
	return Setup{
		Client: ClaudeCode, Where: "Add this to ~/.claude/settings.json, or to a project's .claude/settings.local.json.",
		Config: indent(settings),
	}
}

// hookEvents are those on which the hook runs.
func hookEvents(capture bool) []string {
	if capture {
		return []string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd"}
	}
	return []string{"SessionStart", "UserPromptSubmit"}
}

func hookGroup(command string) object {
	return object{"hooks": []object{{"type": "command", "command": command, "timeout": 10}}}
}

func indent(config object) string {
	text, _ := json.MarshalIndent(config, "", "  ") // It holds only strings, numbers and truth values.
	return string(text)
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

// ShellLine returns a command as one would type it in a POSIX shell.
func ShellLine(words ...string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// KeyMaker is the engine.
type KeyMaker interface {
	CreateKey(ctx context.Context, caller schemas.Caller, args schemas.CreateKeyArgs) (schemas.NewKey, error)
}
