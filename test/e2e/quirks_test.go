package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func TestWhatClientsReallySend(t *testing.T) {
	t.Parallel()
	s := serve(t, "GYRUS_ALLOWED_ORIGINS=https://chat.example.com/")
	key := s.Key("--tools", strings.Join(schemas.Toolsets, ","))
	c := s.Connect(key)

	t.Run("the string null", func(t *testing.T) {
		fact := Fact("default", "The column may be null.")
		fact["title"], fact["occurred_at"], fact["domain"], fact["idempotency_key"] = "null", "null", "null", "null"
		written := Call[schemas.WriteResult](c, "draft_memory", fact)
		if got := Call[schemas.MemoryDetail](c, "get_memory", Args{"id": written.ID}); got.Title != "null" || got.Domain == "null" {
			t.Errorf("the title is %q and the domain %q", got.Title, got.Domain)
		}
		Call[any](c, "reflect_session", Args{"workspace_id": "default", "idempotency_key": "null",
			"learnings": `[{"kind":"moment","title":"Lunch","body":"We had lunch.","occurred_at":"null"}]`})
		search := Args{"query": "null", "workspace_id": "null", "kind": "null", "as_of": "null", "limit": "null", "tags": "null"}
		if hits := Call[schemas.SearchResult](c, "search_memory", search).Results; len(hits) == 0 || hits[0].ID != written.ID {
			t.Errorf("the search gave %+v", hits)
		}
	})

	t.Run("a final slash", func(t *testing.T) {
		if got := s.Send(key, "POST", "/mcp/", listTools); got.Status != http.StatusOK || !strings.Contains(got.Body, "draft_memory") {
			t.Errorf("got %d %.100s", got.Status, got.Body)
		}
		// Claude requires the metadata's resource to be the address as it was typed.
		const metadata = "/.well-known/oauth-protected-resource/mcp/"
		challenge := s.Send("", "POST", "/mcp/", listTools).Header.Get("WWW-Authenticate")
		resource := Decode[struct{ Resource string }](t, s.Send("", "GET", metadata, "")).Resource
		if !strings.Contains(challenge, metadata+`"`) || resource != s.URL+"/mcp/" {
			t.Errorf("the challenge is %s and the resource %s", challenge, resource)
		}
	})

	t.Run("origins", func(t *testing.T) {
		for origin, want := range map[string]int{
			"https://claude.ai": http.StatusOK, "https://chat.example.com": http.StatusOK,
			"https://claude.ai.example.com": http.StatusForbidden, "null": http.StatusForbidden,
		} {
			if got := s.Send(key, "POST", "/mcp", listTools, "Origin", origin).Status; got != want {
				t.Errorf("%s gets %d, want %d", origin, got, want)
			}
		}
		if got := s.Send(key, "GET", "/api/v1/workspaces", "", "Origin", "https://claude.ai").Status; got != http.StatusForbidden {
			t.Errorf("the API that takes cookies gives another origin %d", got)
		}
		Eventually(t, "the refusal to be logged", func() bool { return strings.Contains(s.Output(), "origin=https://claude.ai.example.com") })
	})

	t.Run("what tools say of themselves", func(t *testing.T) {
		Call[any](c, "memory_write", Args{"path": "long.md", "content": strings.Repeat("A \"quoted\" line.\n", 5000)})
		longest := len(Call[map[string]any](c, "memory_read", Args{"path": "long.md"})["content"].(string))
		retiring := []string{"draft_memory", "reflect_session", "record_outcome", "manage_memory", "memory_write", "trigger_agent"}
		for _, tool := range Decode[struct {
			Result struct {
				Tools []struct {
					Name        string
					Annotations struct{ DestructiveHint, IdempotentHint bool }
					Meta        struct {
						Characters int `json:"anthropic/maxResultSizeChars"`
					} `json:"_meta"`
				}
			}
		}](t, s.Send(key, "POST", "/mcp", listTools)).Result.Tools {
			// JSON may write one byte as six characters.
			if limit := tool.Meta.Characters; limit < 6*longest || limit > 500_000 {
				t.Errorf("%s asks Claude Code for %d characters, and a read has %d bytes", tool.Name, limit, longest)
			}
			if slices.Contains(retiring, tool.Name) && !tool.Annotations.DestructiveHint {
				t.Errorf("%s claims to be only additive", tool.Name)
			}
			if (tool.Name == "draft_memory" || tool.Name == "memory_append") && tool.Annotations.IdempotentHint {
				t.Errorf("%s claims to be safe to repeat", tool.Name)
			}
		}
	})
}
