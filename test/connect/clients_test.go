package connect_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"gyrus/engine/enginetest"
	"gyrus/internal/clients"
	"gyrus/test/gyrustest"
)

// shell runs a line as another terminal would: in another folder, with none of the server's settings.
func shell(t *testing.T, line, input string) (stdout, stderr string) {
	t.Helper()
	var complaints strings.Builder
	sh := exec.Command("sh", "-c", line)
	sh.Dir, sh.Stdin, sh.Stderr = t.TempDir(), strings.NewReader(input), &complaints
	sh.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + sh.Dir, "GYRUS_HOOK_TIMEOUT=2m"}
	output, err := sh.Output()
	if err != nil {
		t.Fatalf("%s: %v: %s", line, err, &complaints)
	}
	return string(output), complaints.String()
}

func prompt(text string) string {
	return `{"hook_event_name":"UserPromptSubmit","prompt":"` + text + `"}`
}

func TestClientsOfAnUnusualFolder(t *testing.T) {
	server := gyrustest.New(t)
	server.Data = filepath.Join(filepath.Dir(server.Data), "Ana's $data folder")
	server.Start()
	const fact = "The staging database listens on port 6543."
	agent := server.Connect(server.Key())
	for _, body := range []string{fact, "Invoices are sent on the first Monday of the month."} {
		gyrustest.Call[any](agent, "draft_memory", gyrustest.Fact("default", body))
	}

	t.Run("the printed next command", func(t *testing.T) {
		gyrustest.Eventually(t, "the next command", func() bool { return strings.Contains(server.Output(), " connect claude-code") })
		for line := range strings.Lines(server.Output()) {
			if strings.Contains(line, " connect claude-code") {
				command, _ := shell(t, line, "")
				holds(t, "its output", command, "claude mcp add", server.URL+"/mcp")
				server.Connect(keyForm.FindString(command))
			}
		}
		if _, stderr, err := server.Try("mcp-guide", "emacs"); err == nil || !strings.Contains(stderr, "must be one of") {
			t.Errorf("an unknown client gives %v: %s", err, stderr)
		}
	})

	t.Run("stdio as configured for Claude Desktop", func(t *testing.T) {
		var config struct {
			MCPServers map[string]struct {
				Command string
				Args    []string
				Env     map[string]string
			}
		}
		enginetest.Must(0, json.Unmarshal([]byte(server.Run("connect", "claude-desktop")), &config))(t)
		entry := config.MCPServers["gyrus"]
		env := []string{"GYRUS_URL=" + entry.Env["GYRUS_URL"], "GYRUS_KEY=" + entry.Env["GYRUS_KEY"]}
		for _, revision := range []string{"2025-11-25", "2026-07-28"} {
			c := client.NewClient(transport.NewStdio(entry.Command, env, entry.Args...), client.WithProtocolVersion(revision))
			enginetest.Must(0, c.Start(t.Context()))(t)
			hello := enginetest.Must(c.Initialize(t.Context(), mcp.InitializeRequest{}))(t)
			search := mcp.CallToolParams{Name: "search_memory", Arguments: gyrustest.Args{"query": "staging port"}}
			found := enginetest.Must(c.CallTool(t.Context(), mcp.CallToolRequest{Params: search}))(t)
			holds(t, revision, hello.ProtocolVersion+mcp.GetTextFromContent(found.Content[0]), revision, fact)
			enginetest.Must(0, c.Close())(t)
		}
	})

	stdio, list := clients.ShellLine(gyrustest.Binary(t), "stdio", "--data", server.Data), gyrustest.ToolCall("list_workspaces", "{}")
	t.Run("stdio keeps one key until it is revoked", func(t *testing.T) {
		answers, _ := shell(t, stdio, list+"\n"+list)
		if strings.Count(answers, `"structuredContent"`) != 2 || enginetest.Must(os.Stat(filepath.Join(server.Data, "stdio.key")))(t).Mode() != 0o600 {
			t.Fatalf("got %s", answers)
		}
		server.Run("key", "revoke", "stdio")
		answers, _ = shell(t, stdio, list)
		holds(t, "the answer", answers, `"id":1`, "revoked")
	})

	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	enginetest.Must(0, json.Unmarshal([]byte(server.Run("connect", "claude-code", "--hooks")), &settings))(t)
	hook := settings.Hooks["UserPromptSubmit"][0].Hooks[0].Command
	t.Run("the hook adds what bears on a prompt", func(t *testing.T) {
		start, _ := shell(t, settings.Hooks["SessionStart"][0].Hooks[0].Command, `{"hook_event_name":"SessionStart","source":"startup"}`)
		holds(t, "the start", start, `"hookEventName":"SessionStart"`, "default", fact, "Invoices")
		for _, text := range []string{"Which port does the staging database use?", "Connect to the staging database.\\u0000 " + strings.Repeat("staging port ", 2000)} {
			added, complaint := shell(t, hook, prompt(text))
			if !strings.Contains(added, fact) || strings.Contains(added, "Invoices") {
				t.Errorf("%.40s got %s %s", text, added, complaint)
			}
		}
		for _, input := range []string{prompt("Write a haiku about otters"), prompt(" "), `{"hook_event_name":"Stop"}`, "", "not JSON"} {
			if added, _ := shell(t, hook, input); added != "" {
				t.Errorf("%q got %s", input, added)
			}
		}
	})

	t.Run("a hook outside the server's container", func(t *testing.T) {
		var outside struct {
			Hooks map[string][]struct{ Hooks []struct{ Command string } }
			Env   map[string]string
		}
		printed := server.Run("connect", "claude-code", "--hooks", "--program", gyrustest.Binary(t))
		enginetest.Must(0, json.Unmarshal([]byte(printed), &outside))(t)
		line := clients.ShellLine("env", "GYRUS_URL="+outside.Env["GYRUS_URL"], "GYRUS_KEY="+outside.Env["GYRUS_KEY"]) + " " + outside.Hooks["UserPromptSubmit"][0].Hooks[0].Command
		if added, complaint := shell(t, line, prompt("Which port does the staging database use?")); !strings.Contains(added, fact) || strings.Contains(printed, "--data") {
			t.Errorf("%s got %s %s", printed, added, complaint)
		}
	})

	server.Stop()
	t.Run("with the server down", func(t *testing.T) {
		answers, _ := shell(t, stdio, list)
		holds(t, "stdio's answer", answers, `"id":1`, "gyrus serve")
		stuck := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}))
		defer stuck.Close()
		never := filepath.Join(t.TempDir(), "never")
		for line, reason := range map[string]string{
			hook:                         "no server answers",
			hook + " --data " + never:    "no server",
			hook + " --url " + stuck.URL: "needs GYRUS_KEY",
			hook + " --key k --timeout 50ms --url " + stuck.URL: "within 50ms",
		} {
			if added, complaint := shell(t, line, prompt("staging port")); added != "" || !strings.Contains(complaint, reason) {
				t.Errorf("%s printed %q and %q", line, added, complaint)
			}
		}
		if _, err := os.Stat(never); err == nil {
			t.Error("the hook made a data folder")
		}
	})
}
