package hub

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"gyrus/internal/hub/hubtest"
	"gyrus/internal/llm"
	"gyrus/internal/llm/llmtest"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

func awaitRun(t *testing.T, c *Client, run schemas.Run) (detail schemas.RunDetail) {
	t.Helper()
	Eventually(t, "the run to end", func() bool {
		detail = Call[schemas.RunDetail](c, "get_agent_run", Args{"run_id": run.ID})
		return !detail.Status.Open()
	})
	return detail
}

// scripts answers each run from the script that its input names. The server's other uses of the LLM get an empty object.
type scripts struct {
	sync.Mutex
	left map[string][]llmtest.Answer
	// last is each run's latest request.
	last map[string]llmtest.Request
}

func (s *scripts) answer(r llmtest.Request) llmtest.Answer {
	s.Lock()
	defer s.Unlock()
	input := r.Messages[1].Content
	script := s.left[input]
	if len(script) == 0 {
		return llmtest.Say("{}")
	}
	if s.last[input] = r; len(script) > 1 { // The last answer is repeated.
		s.left[input] = script[1:]
	}
	return script[0]
}

func (s *scripts) trigger(t *testing.T, c *Client, agent string, script ...llmtest.Answer) schemas.Run {
	s.Lock()
	s.left[t.Name()] = script
	s.Unlock()
	return Call[schemas.Run](c, "trigger_agent", Args{"agent": agent, "input": t.Name()})
}

func (s *scripts) request(t *testing.T) llmtest.Request {
	s.Lock()
	defer s.Unlock()
	return s.last[t.Name()]
}

func use(tool string, args Args) llmtest.Answer {
	return llmtest.Call(llm.ToolCall{Name: tool, Arguments: encode(args)})
}

// after holds an answer back until an action has run.
func after(action func(), answer llmtest.Answer) llmtest.Answer {
	return func(w http.ResponseWriter, r *http.Request) {
		action()
		answer(w, r)
	}
}

func wantRun(t *testing.T, run schemas.RunDetail, status schemas.RunStatus, says ...string) {
	t.Helper()
	text := run.Output + run.Reason
	for _, step := range run.Steps {
		text += "\n" + step.Tool + " " + step.Text
	}
	for _, part := range append(says, "") {
		if run.Status != status || !strings.Contains(text, part) {
			t.Fatalf("the run is %s, want %s and %q:\n%s", run.Status, status, part, text)
		}
	}
}

func TestAgents(t *testing.T) {
	t.Parallel()
	model, script, outside := llmtest.Gemini.Start(t), &scripts{left: map[string][]llmtest.Answer{}, last: map[string]llmtest.Request{}}, hubtest.New()
	model.Otherwise(script.answer)
	s := start(t, append(withLLM(model), "GYRUS_HUB_TIMEOUT=2m")...)
	s.add(remote("shop", schemas.HTTP, outside.OverHTTP(t)))
	c, done := s.Connect(s.admin), llmtest.Say("Done.")
	Call[any](c, "create_agent", Args{"name": "keeper", "instructions": "Keep order.", "tools": []string{"memory", "vault", "hub"}})
	count, hang := use("mcp_servers_call", Args{"server": "shop", "tool": "count"}), use("mcp_servers_call", Args{"server": "shop", "tool": "hang"})

	t.Run("what it writes passes the gate", func(t *testing.T) {
		s.Run("workspace", "create", "other")
		pinned := Call[schemas.WriteResult](c, "draft_memory", Fact("default", "The API port is 8080"))
		Call[any](c, "manage_memory", Args{"id": pinned.ID, "action": "pin"})
		run := awaitRun(t, c, script.trigger(t, c, "Keeper",
			use("draft_memory", Fact("other", "The API port is 8080")), use("draft_memory", Fact("", "The API port is now 9090")),
			use("manage_memory", Args{"id": pinned.ID, "action": "unpin"}),
			llmtest.Call(llm.ToolCall{Name: "trigger_agent", Arguments: "{}"}, llm.ToolCall{Name: "search_memory", Arguments: "{not JSON\x00"}), done))
		wantRun(t, run, schemas.RunCompleted, "Done.", `"verdict":"discard"`, `"verdict":"quarantine"`, "needs a person", "no tool named", "one JSON object")
	})

	t.Run("a pasted token is masked", func(t *testing.T) {
		const token = "ghp_" + "q7Zk2Lw9Xb4Tn6Vd1Hs8Jm3Rc5Yp0FgAe4Ku"
		Call[any](c, "create_agent", Args{"name": "pusher", "instructions": "Push with " + token})
		run := awaitRun(t, c, Call[schemas.Run](c, "trigger_agent", Args{"agent": "pusher", "input": "Pull with " + token}))
		if run.Input != "Pull with [redacted]" || s.holds(token) {
			t.Errorf("got %+v", run)
		}
	})

	t.Run("it has only the toolsets of whoever started it", func(t *testing.T) {
		narrow := s.Connect(s.Key("--tools", "agents,memory"))
		wantError(t, narrow, "create_agent", Args{"name": "a", "instructions": "b"}, schemas.Forbidden, "manage access")
		run := awaitRun(t, narrow, script.trigger(t, narrow, "keeper", count, done))
		wantRun(t, run, schemas.RunCompleted, "no tool named")
		if offered := script.request(t).Tools; len(offered) != 10 || strings.Contains(encode(offered), "workspace_id") || outside.Calls.Load() > 0 {
			t.Errorf("it was offered %s", encode(offered))
		}
		wantError(t, s.Connect(s.Key("--tools", "agents")), "get_agent_run", Args{"run_id": run.ID}, schemas.Forbidden, "toolsets")
	})

	t.Run("revoking the key stops it", func(t *testing.T) {
		key := s.Key("--tools", "agents,hub")
		run := script.trigger(t, s.Connect(key), "keeper", after(func() { _, _, _ = s.Try("key", "revoke", key) }, count), done)
		if wantRun(t, awaitRun(t, c, run), schemas.RunFailed, "no longer has write access"); outside.Calls.Load() > 0 {
			t.Error("the call was made")
		}
	})

	t.Run("the limit on steps", func(t *testing.T) {
		Call[any](c, "create_agent", Args{"name": "brief", "instructions": "Count.", "tools": "hub", "max_steps": 5})
		if wantRun(t, awaitRun(t, c, script.trigger(t, c, "brief", count)), schemas.RunFailed, "limit of 5 steps"); outside.Calls.Swap(0) != 2 {
			t.Error("five steps are three replies and two calls")
		}
	})

	t.Run("the limit on time", func(t *testing.T) {
		Call[any](c, "create_agent", Args{"name": "hasty", "instructions": "Wait.", "max_seconds": 1})
		wantRun(t, awaitRun(t, c, script.trigger(t, c, "hasty", llmtest.Hang())), schemas.RunFailed, "time limit")
	})

	t.Run("cancelling interrupts a step", func(t *testing.T) {
		asked, interrupted := make(chan struct{}), make(chan struct{})
		run := script.trigger(t, c, "keeper", func(w http.ResponseWriter, r *http.Request) {
			close(asked)
			llmtest.Hang()(w, r)
			close(interrupted)
		})
		<-asked
		Call[any](c, "cancel_agent_run", Args{"run_id": run.ID})
		<-interrupted
		wantRun(t, awaitRun(t, c, run), schemas.RunCancelled)
	})

	t.Run("a retry does not repeat a finished call", func(t *testing.T) {
		run := awaitRun(t, c, script.trigger(t, c, "keeper", count, llmtest.RateLimited(600), done))
		if wantRun(t, run, schemas.RunCompleted, "Done."); outside.Calls.Swap(0) != 1 || len(script.request(t).Messages) != 4 {
			t.Errorf("the steps are %+v", run.Steps)
		}
	})

	t.Run("an LLM that keeps failing", func(t *testing.T) {
		run := script.trigger(t, c, "keeper", llmtest.Failure(http.StatusUnauthorized, "invalid_request_error", "invalid_api_key", "No."))
		wantRun(t, awaitRun(t, c, run), schemas.RunFailed, "refused the key")
	})

	for i, when := range []string{"afterwards", "during the run"} {
		t.Run("forgetting "+when+" erases the steps", func(t *testing.T) {
			word := fmt.Sprint("Zebulon", i)
			id := Call[schemas.WriteResult](c, "draft_memory", Fact("default", "Billing depends on "+word)).ID
			forget := func() { _ = c.Try(t.Context(), "manage_memory", Args{"id": id, "action": "forget"}, nil) }
			report, status := llmtest.Say("It is "+word), schemas.RunCompleted
			if i == 1 {
				report, status = after(forget, report), schemas.RunFailed
			}
			run := script.trigger(t, c, "keeper", use("search_memory", Args{"query": "billing " + word}), report)
			awaitRun(t, c, run)
			forget()
			if wantRun(t, awaitRun(t, c, run), status, "erased"); s.in(t).holds(word) || !strings.Contains(script.request(t).Text(), "depends on "+word) {
				t.Error("the text survives, or the run never saw it")
			}
		})
	}

	t.Run("forgetting a note that it found erases the steps", func(t *testing.T) {
		note := Call[schemas.FileResult](c, "memory_write", Args{"path": "Ops/Café.md", "content": "The ledger is kept by Xanthippe."})
		run := script.trigger(t, c, "keeper", use("memory_search", Args{"query": "ledger"}), use("memory_append", Args{"path": "log", "text": "Looked."}), done)
		wantRun(t, awaitRun(t, c, run), schemas.RunCompleted, "Xanthippe", "log.md")
		if Call[any](c, "manage_memory", Args{"id": note.ID, "action": "forget"}); s.in(t).holds("Xanthippe") {
			t.Error("the text survives")
		}
	})

	t.Run("a restart does not repeat a call that was under way", func(t *testing.T) {
		run := script.trigger(t, c, "keeper", hang, done)
		Eventually(t, "the call", func() bool { return outside.Calls.Load() > 0 })
		s.Stop()
		s.Start()
		if wantRun(t, awaitRun(t, c, run), schemas.RunCompleted, "is not repeated"); outside.Calls.Load() != 1 {
			t.Errorf("there were %d calls", outside.Calls.Load())
		}
	})

	t.Run("deleting the workspace removes everything", func(t *testing.T) {
		Call[any](c, "create_conversation", Args{"title": "Keep order."})
		if agents := Call[schemas.AgentList](c, "list_agents", nil).Agents; !slices.ContainsFunc(agents, func(a schemas.Agent) bool { return a.Name == "keeper" }) {
			t.Errorf("the agents are %+v", agents)
		}
		s.Run("workspace", "delete", "default", "--yes")
		for _, text := range []string{"Keep order.", "TestAgents", "The count tool."} {
			if s.in(t).holds(text) {
				t.Errorf("%q survives", text)
			}
		}
	})
}
