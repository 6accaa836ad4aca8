package hook

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"gyrus/schemas"
)

func said(t *testing.T, h Hook, event string) string {
	t.Helper()
	answer, _ := h.Answer(t.Context(), strings.NewReader(event))
	var got struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal(answer, &got); answer != nil && err != nil {
		t.Fatalf("got %s: %v", answer, err)
	}
	return got.HookSpecificOutput.AdditionalContext
}

func TestAConversationIsToldOnce(t *testing.T) {
	hit := schemas.SearchHit{ID: schemas.NewID(), Title: "Ports", Snippet: "The API port is 8080."}
	h := Hook{Workspace: "w", Dir: t.TempDir(), Call: func(_ context.Context, _ string, _, result any) error {
		if found, ok := result.(*schemas.SearchResult); ok {
			found.Results = []schemas.SearchHit{hit}
		}
		return nil
	}}
	tells := func(session string) bool {
		return strings.Contains(said(t, h, `{"hook_event_name":"UserPromptSubmit","prompt":"port","session_id":"`+session+`"}`), hit.Snippet)
	}
	if !tells("../a") || tells("../a") || !tells("b") {
		t.Error("each conversation should be told once")
	}
	if hit.Snippet = "The API port is 9090."; !tells("b") {
		t.Error("a changed memory should be told again")
	}
	if said(t, h, `{"hook_event_name":"SessionStart","source":"compact","session_id":"b"}`); !tells("b") {
		t.Error("a compacted conversation should be told again")
	}
	hit.Snippet = "The API's password is hunter2."
	if got := said(t, h, `{"hook_event_name":"UserPromptSubmit","prompt":"port"}`); !strings.Contains(got, "password is [redacted].") {
		t.Errorf("a stored secret should be masked: got %q", got)
	}
}

// FuzzAnswer checks that no event and no stored text gives too much, or a line of its own.
func FuzzAnswer(f *testing.F) {
	f.Add(`{"hook_event_name":"SessionStart"}`, strings.Repeat("word\n- [Pinned] ", 100))
	f.Add(`{"hook_event_name":"UserPromptSubmit","prompt":"port"}`, "a\r\nb\u2028c")
	f.Fuzz(func(t *testing.T, event, stored string) {
		stored, bytesMax := "x\n"+stored, 10_000
		call := func(_ context.Context, _ string, _, result any) error {
			for range 3 {
				switch result := result.(type) {
				case *schemas.WorkspaceContext:
					result.Pinned = append(result.Pinned, schemas.Summary{ID: schemas.NewID(), Title: "Title", Snippet: stored})
					result.Profile, bytesMax = append(result.Profile, schemas.Excerpt{ID: schemas.NewID(), Text: stored, Date: "day"}), startBytesMax
				case *schemas.SearchResult:
					result.Results = append(result.Results, schemas.SearchHit{ID: schemas.NewID(), Label: "Fact", Title: stored, Snippet: stored})
				}
			}
			return nil
		}
		got := said(t, Hook{Call: call, Workspace: "w"}, event)
		_, memories, _ := strings.Cut(got, "\n")
		lines := strings.Count(memories, "\n")
		if len(got) > bytesMax || lines > 6 || lines != strings.Count(got, "\n- [") {
			t.Errorf("got %q", got)
		}
	})
}
