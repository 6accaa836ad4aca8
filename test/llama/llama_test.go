// Package llama runs chat, extraction and an agent against a real llama.cpp server.
package llama

import (
	"errors"
	"os"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/llm"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
	"gyrus/test/stack"
)

// The model may be tiny, so these tests check that each exchange works, and not that its words are wise.
func TestLlamaCpp(t *testing.T) {
	model := os.Getenv("GYRUS_TEST_GGUF")
	if model == "" {
		t.Skip("To run this test, put llama.cpp's llama-server on PATH, and name a small chat model's file in GYRUS_TEST_GGUF.")
	}
	llama, err := stack.Llama(model, "--ctx-size", "8192", "--parallel", "1", "--temp", "0", "--n-predict", "200")
	if errors.Is(err, stack.ErrMissing) {
		t.Skip(err)
	}
	t.Cleanup(enginetest.Must(llama, err)(t).Close)

	for _, api := range []string{"/chat/completions", "/responses"} {
		t.Run("a question through "+api[1:], func(t *testing.T) {
			client := enginetest.Must(llm.New(llm.Config{URL: llama.URL + api, Key: llama.Secret, Model: "any"}))(t)
			reply := enginetest.Must(client.Chat(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "What is the capital of France?"}}}))(t)
			if !strings.Contains(reply.Content, "Paris") {
				t.Errorf("it said %q", reply.Content)
			}
		})
	}

	database := pgtest.URL(t)
	s := New(t, "GYRUS_DATABASE_URL="+database, "GYRUS_LLM_URL="+llama.URL, "GYRUS_LLM_KEY="+llama.Secret, "GYRUS_LLM_MODEL=any").Start()
	c := s.Connect(s.Key("--access", "manage", "--tools", "memory,vault,agents"))
	Call[any](c, "draft_memory", Fact("default", "Builds run on Debian."))

	t.Run("extraction", func(t *testing.T) {
		db := enginetest.Must(store.Open(t.Context(), database))(t)
		defer db.Close()
		var domain string
		Eventually(t, "the extraction", func() bool { return db.QueryRow(t.Context(), `SELECT domain FROM extractions`).Scan(&domain) == nil })
		if t.Log("the domain is", domain); strings.Contains(s.Output(), "without the LLM") {
			t.Error("the LLM failed")
		}
	})

	t.Run("chat", func(t *testing.T) {
		conversation := Call[schemas.Conversation](c, "create_conversation", Args{"title": "Builds"})
		exchange := Call[schemas.Exchange](c, "send_message", Args{"conversation_id": conversation.ID, "message": "What do builds run on?"})
		if !exchange.Generated || !strings.Contains(exchange.Answer, "Debian") {
			t.Errorf("got %+v", exchange)
		}
	})

	t.Run("an agent", func(t *testing.T) {
		Call[any](c, "create_agent", Args{"name": "lister", "instructions": "Call memory_list, then report.", "tools": []string{"vault"}})
		started := Call[schemas.Run](c, "trigger_agent", Args{"agent": "lister", "input": "List the notes."})
		var run schemas.RunDetail
		Eventually(t, "the run to end", func() bool {
			run = Call[schemas.RunDetail](c, "get_agent_run", Args{"run_id": started.ID})
			return !run.Status.Open()
		})
		if t.Logf("%+v", run); run.Status != schemas.RunCompleted || run.Output == "" {
			t.Error("the run did not complete")
		}
	})
}
