package e2e

import (
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

func TestLocalCommandsDoNotUseTheTunnel(t *testing.T) {
	t.Parallel()
	var tunnelled atomic.Int32
	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		tunnelled.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer tunnel.Close()
	s := New(t, "GYRUS_PUBLIC_URL="+tunnel.URL).Start()
	piped := func(input string, args ...string) string {
		cmd := s.Command(args...)
		cmd.Stdin = strings.NewReader(input + "\n")
		output, _ := cmd.CombinedOutput()
		return string(output)
	}

	s.Run("remember", "The staging database listens on port 5433.")
	// The public address is known from the variable, and then only from the data folder.
	for _, env := range [][]string{s.Env, nil} {
		s.Env = env
		for what, output := range map[string]string{
			"search": s.Run("search", "staging port"),
			"hook":   piped(`{"hook_event_name": "SessionStart"}`, "hook", "--timeout", "1m"),
			"stdio":  piped(ToolCall("search_memory", `{"query": "staging port"}`), "stdio"),
		} {
			if !strings.Contains(output, "5433") {
				t.Errorf("%s gave %s", what, output)
			}
		}
		s.Run("ready")
		for want, got := range map[string]string{
			s.URL + "/mcp": s.Run("connect", "cursor"), tunnel.URL + "/mcp": s.Run("connect", "cursor", "--public"), tunnel.URL + "/": s.Run("sign-in"),
		} {
			if !strings.Contains(got, want) {
				t.Errorf("want %s in %s", want, got)
			}
		}
	}
	var desktop struct {
		MCPServers map[string]struct {
			Command string
			Env     map[string]string
		}
	}
	if err := json.Unmarshal([]byte(s.Run("connect", "claude-desktop")), &desktop); err != nil {
		t.Fatal(err)
	}
	if got := desktop.MCPServers["gyrus"]; !filepath.IsAbs(got.Command) || got.Env["GYRUS_URL"] != s.URL {
		t.Errorf("Claude Desktop is given %+v", got)
	}
	if count := tunnelled.Load(); count > 0 {
		t.Errorf("%d requests went through the tunnel", count)
	}
}

func TestARunningServersAnswerToACommandIsFinal(t *testing.T) {
	t.Parallel()
	s := New(t, "GYRUS_KEY_WRITES=1").Start()
	s.Run("remember", "Builds run on Debian 12.")
	var refusal string
	var stored int
	// The budget fills again after a minute, which a slow machine may reach once.
	for stored = 1; stored < 4; stored++ {
		if _, refusal, _ = s.Try("remember", "--kind", "moment", strings.Repeat("Again. ", stored)); strings.Contains(refusal, "too many writes") {
			break
		}
	}
	s.Stop()
	var list schemas.WorkspaceList
	if err := json.Unmarshal([]byte(s.Run("workspace", "list", "--json")), &list); err != nil {
		t.Fatal(err)
	}
	if got := list.Organizations[0].Workspaces[0].DocumentCount; stored == 4 || got != stored {
		t.Errorf("%d memories are stored, want %d; the last write said %q", got, stored, refusal)
	}
	if got := s.Run("search", "debian"); !strings.Contains(got, "Debian 12") {
		t.Errorf("with no server, the search gave %s", got)
	}
}

func TestTheConnectPageGivesTheAddressThatThePersonUses(t *testing.T) {
	t.Parallel()
	const public, form = "https://memory.example", "application/x-www-form-urlencoded"
	s := serve(t, "GYRUS_PUBLIC_URL="+public)
	welcome := strings.TrimPrefix(s.Run("sign-in"), public)
	cookie, _, _ := strings.Cut(s.Send("", "POST", welcome, "name=ana&password=correct+horse", "Content-Type", form).Header.Get("Set-Cookie"), ";")
	token := regexp.MustCompile(`name="csrf-token" content="(\w+)"`).FindStringSubmatch(s.Send("", "GET", "/connect", "", "Cookie", cookie).Body)[1]
	// The Host is the local one both times, as it is behind many proxies.
	for origin, other := range map[string]string{s.URL: public, public: s.URL} {
		page := s.Send("", "POST", "/connect", "client=claude-desktop&access=write&csrf="+token, "Content-Type", form, "Cookie", cookie, "Origin", origin).Body
		_, config, _ := strings.Cut(html.UnescapeString(page), `"mcpServers"`)
		if !strings.Contains(config, `"GYRUS_URL": "`+origin+`"`) || strings.Contains(config, `"`+other+`"`) || !strings.Contains(config, `"command": "`+Binary(t)+`"`) {
			t.Errorf("from %s the page gives %.400s", origin, config)
		}
	}
}

func TestCommandsReachAServerAsStdioDoes(t *testing.T) {
	t.Parallel()
	s := New(t).Start()
	s.Run("workspace", "create", "Ops / 2")
	s.Run("remember", "--workspace", "Ops / 2", "The API port is 8080.")
	s.Run("key", "revoke", "owner")
	if got := s.Run("search", "--workspace", "ops / 2", "port"); !strings.Contains(got, "8080") {
		t.Errorf("after its key was revoked, the search gave %s", got)
	}
	// From another machine the command has an agent's authority, and cannot correct the owner.
	far := New(t, "GYRUS_URL="+s.URL, "GYRUS_KEY="+strings.TrimSpace(s.Run("key", "create", "--name", "laptop")))
	for want, got := range map[string]string{
		"quarantine": far.Run("remember", "--workspace", "Ops / 2", "The API port is 9090."),
		"(active)":   far.Run("remember", "Builds run on Debian 12."),
		"Debian":     far.Run("search", "builds"),
		"briefing":   far.Run("briefing", "--latest"),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
}
