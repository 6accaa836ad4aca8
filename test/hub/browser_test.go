package hub

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"gyrus/internal/brave/bravetest"
	"gyrus/internal/hub/hubtest"
	"gyrus/internal/llm"
	"gyrus/internal/llm/llmtest"
	"gyrus/internal/registry/registrytest"
	"gyrus/schemas"
	"gyrus/test/browser"
	. "gyrus/test/gyrustest"
)

func TestPages(t *testing.T) {
	t.Parallel()
	outside, search, model := hubtest.New(), bravetest.Start(t), llmtest.Start(t)
	outside.AddTool(mcp.NewTool("count"), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("1, for " + r.Header.Get("X-Token")), nil
	})
	address := outside.OverHTTP(t)
	asked, goOn := make(chan bool, 1), make(chan bool)
	defer close(goOn)
	model.Otherwise(func(r llmtest.Request) llmtest.Answer {
		switch last := r.Messages[len(r.Messages)-1]; {
		case strings.Contains(last.Content, "Question: Slowly"):
			return func(w http.ResponseWriter, r *http.Request) {
				asked <- true
				<-goOn
				llmtest.Say("## At last\n\n**Debian 12** [1].")(w, r)
			}
		case last.Content == "Hang.":
			return llmtest.Call(llm.ToolCall{Name: "mcp_servers_call", Arguments: `{"server": "shop", "tool": "hang"}`}, llm.ToolCall{Name: "list_workspaces", Arguments: "{}"})
		case strings.Contains(last.Content, "Question:"):
			return llmtest.Say("They run on <b>Debian 12</b> [1].")
		case last.Content == "Count.":
			return llmtest.Call(llm.ToolCall{Name: "mcp_servers_call", Arguments: `{"server": "shop", "tool": "count"}`})
		case last.Role == "tool":
			return llmtest.Say("The count is one.")
		}
		return llmtest.Say("{}")
	})
	s := start(t, append(withLLM(model), "GYRUS_BRAVE_URL="+search.URL, "GYRUS_REGISTRY_URL="+registrytest.Start(t, notesEntry(address)).URL)...)
	c, b := s.Connect(s.admin), browser.New(t)
	b.Welcome(s.Run("sign-in"))
	hidesSecrets := func() {
		t.Helper()
		if page := b.Eval(`() => document.documentElement.outerHTML`); strings.Contains(page, hubtest.Token) || strings.Contains(page, "BSA-") {
			t.Errorf("%s holds a secret", b.URL())
		}
	}

	b.Click("Tools")
	b.Sees("No outside servers yet")
	b.Click("Add a server")
	b.Fill("name", "shop")
	b.Fill("url", address)
	b.Fill("headers", "no colon")
	b.Click("Add")
	b.Sees("Line 1 of the headers")
	b.Fill("name", "builtin")
	b.Fill("headers", "X-Token: "+hubtest.Token)
	b.Fill("env", "TOKEN="+hubtest.Token)
	b.Click("Add")
	hidesSecrets()
	b.Look("refused-server")
	b.Fill("name", "shop")
	b.Click("Add")
	b.Sees("needs its value again")
	b.Fill("headers", "X-Token: ${TOKEN}")
	b.Fill("env", "TOKEN="+hubtest.Token)
	b.Click("Add")
	b.Sees("Added, with 9 tools.")
	b.Click("Disable", "The echo tool.")
	wantError(t, c, "mcp_servers_call", Args{"server": "shop", "tool": "echo"}, schemas.NotFound, "no enabled tool")
	b.Click("Save") // It keeps the header that it does not show.
	b.Tap("Test")
	b.Awaits("The server answers")
	b.Fill("headers", "X-Token: not yet saved")
	b.Tap("Test")
	if b.Awaits("refused the credentials"); b.Value("headers") != "X-Token: not yet saved" {
		t.Errorf("after a test the headers are %q", b.Value("headers"))
	}
	b.Sees("Disabled")
	hidesSecrets()
	b.Look("server")

	b.Click("Servers")
	b.Click("Registry")
	b.Fill("q", "notes")
	b.Click("Search", "Registry")
	b.Sees("Keeps <b>notes</b>.")
	b.Look("registry")
	b.Click("com.example/notes")
	b.Fill("env.X-Token", hubtest.Token)
	b.Look("install")
	b.Click("Install")
	b.Sees("Installed.", "9 tools")
	b.Click("Delete")
	b.Lacks("com.example/notes")
	b.Look("servers")

	searchesWith := func(key string) {
		t.Helper()
		if Call[any](c, "brave_web_search", Args{"query": "gyrus"}); search.LastKey.Load() != key {
			t.Errorf("it searched with %v, want %s", search.LastKey.Load(), key)
		}
		hidesSecrets()
	}
	b.Click("Organization defaults")
	b.Fill("api_key", "BSA-org")
	b.Click("Save key")
	b.Click("Disable", "manage_memory")
	b.Look("defaults")
	b.Click("Built-in tools")
	b.Sees("Set for the organization", "A key is set", "Disabled")
	searchesWith("BSA-org")
	b.Fill("api_key", "BSA-project")
	b.Click("Save key")
	b.Sees("Set for this workspace")
	searchesWith("BSA-project")
	b.Look("builtin")
	b.Click("Reset")
	searchesWith("BSA-org")

	if got := b.Eval(`async () => (await (await fetch("/api/admin/mcp-servers")).json()).length`); got != "2" {
		t.Errorf("with a session the admin API lists %s servers", got)
	}

	Call[any](c, "draft_memory", Fact("default", "Builds run on Debian 12"))
	b.Click("Chat")
	for range 2 {
		b.Fill("message", "What do builds run on?")
		b.Click("Ask")
	}
	b.Sees("They run on <b>Debian 12</b> [1].", "[1] Builds run on Debian 12")
	b.Look("conversation")
	b.Click("Delete")
	b.Sees("No conversations yet")

	// The answer goes on while the person is elsewhere.
	chatPage := b.URL()
	b.Fill("message", "Slowly: what do builds run on?")
	if label := b.Eval(`() => { const ask = document.querySelector("[data-working]"); ask.click(); return ask.textContent }`); !strings.HasPrefix(label, "Working") {
		t.Errorf("while it works the button says %q", label)
	}
	<-asked
	b.Open(chatPage)
	b.Click("Slowly")
	b.Sees("Working on the answer")
	goOn <- true
	b.Awaits("At last")
	b.Lacks("**")

	b.Click("Agents")
	b.Fill("name", "counter")
	b.Fill("instructions", "Do as you are told.")
	b.Tap("Hub")
	b.Click("Create")
	agentPage := b.URL()
	b.Fill("input", "Count.")
	b.Click("Run")
	b.Awaits("completed")
	b.Sees("completed", "The count is one.", "mcp_servers_call")
	b.Tap("2.")
	b.Sees("1, for ********")
	hidesSecrets()
	b.Look("run")

	b.Open(agentPage)
	b.Fill("input", "Hang.")
	b.Click("Run")
	b.Awaits("mcp_servers_call")
	b.Tap("2.")
	running := Call[schemas.RunList](c, "list_agent_runs", Args{"agent": "counter"}).Runs[0]
	Call[any](c, "cancel_agent_run", Args{"run_id": running.ID})
	b.Awaits("cancelled")
	b.Sees(`"tool": "hang"`, "not run")
	b.Open(agentPage)
	b.Sees("Count.", "Hang.")
	b.Look("agent")
}
