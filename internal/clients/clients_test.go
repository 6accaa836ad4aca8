package clients

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

// The forms are those of each maker's documentation.
func TestConfigurations(t *testing.T) {
	const header, url = `"headers":{"Authorization":"Bearer K"}`, `"http://h/mcp"`
	for name, want := range map[string]string{
		"Claude Code":    `claude mcp add --scope user --transport http gyrus http://h/mcp --header 'Authorization: Bearer K'`,
		"claude_desktop": `{"mcpServers":{"gyrus":{"args":["stdio"],"command":"/my \"apps\"/gyrus","env":{"GYRUS_KEY":"K","GYRUS_URL":"http://h"}}}}`,
		"cursor":         `{"mcpServers":{"gyrus":{` + header + `,"url":` + url + `}}}`,
		"gemini":         `{"mcpServers":{"gyrus":{` + header + `,"httpUrl":` + url + `}}}`,
		"codex":          "[mcp_servers.gyrus]\nurl = " + url + "\nhttp_headers = { \"Authorization\" = \"Bearer K\" }",
		"VS Code":        `{"servers":{"gyrus":{` + header + `,"type":"http","url":` + url + `}}}`,
		"windsurf":       `{"mcpServers":{"gyrus":{` + header + `,"serverUrl":` + url + `}}}`,
		"cline":          `{"mcpServers":{"gyrus":{` + header + `,"type":"streamableHttp","url":` + url + `}}}`,
		"zed":            `{"context_servers":{"gyrus":{` + header + `,"url":` + url + `}}}`,
		"opencode":       `{"mcp":{"gyrus":{` + header + `,"oauth":false,"type":"remote","url":` + url + `}}}`,
	} {
		client, err := Find(name)
		if err != nil {
			t.Fatal(name, err)
		}
		got := client.configure(link{Place{Address: "http://h", Program: `/my "apps"/gyrus`}, "K"})
		if compact, err := json.Marshal(json.RawMessage(got)); err == nil {
			got = string(compact)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
	if _, err := Find("emacs"); err == nil || !strings.Contains(err.Error(), "claude-code, claude-desktop") {
		t.Errorf("an unknown client gives %v", err)
	}
}

func TestAShellReadsTheSameWords(t *testing.T) {
	words := []string{"", "a b", "it's", `"$HOME" $(echo x) \`, "`echo x`", "~", "*", "a=b", "#", "!", "é\n", "x\n", "a;b|c&"}
	got, err := exec.Command("sh", "-c", ShellLine(append([]string{"printf", "[%s]"}, words...)...)).Output()
	if want := "[" + strings.Join(words, "][") + "]"; err != nil || string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
