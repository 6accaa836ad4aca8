// Package llama runs chat, extraction and an agent against a real llama.cpp server.
package llama

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"gyrus/engine/enginetest"
	"gyrus/internal/llm"
	"gyrus/internal/pgtest"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
	"gyrus/test/stack"
)

// steer serves a proxy that keeps a tiny model on course: an agent must call
// memory_list, and then report in a few words. The channel gets what the model extracts.
func steer(t *testing.T, llama string) (address string, extracted <-chan string) {
	answers := make(chan string, 1)
	target := enginetest.Must(url.Parse(strings.TrimSuffix(llama, "/v1")))(t)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			body, _ := io.ReadAll(r.In.Body)
			if tool := gjson.GetBytes(body, `tools.#(function.name=="memory_list")`); tool.Exists() {
				body, _ = sjson.SetRawBytes(body, "tools", []byte("["+tool.Raw+"]"))
				if gjson.GetBytes(body, `messages.#(role=="tool")`).Exists() {
					body, _ = sjson.SetBytes(body, "tool_choice", "none")
					body, _ = sjson.SetBytes(body, "grammar", `root ::= [A-Za-z ]{5,40} "."`)
				} else {
					body, _ = sjson.SetBytes(body, "tool_choice", "required")
					body, _ = sjson.SetBytes(body, "parallel_tool_calls", false)
				}
			}
			r.Out.Body, r.Out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		},
		ModifyResponse: func(r *http.Response) error {
			body, err := io.ReadAll(r.Body)
			if content := gjson.GetBytes(body, "choices.0.message.content").Str; strings.Contains(content, `"notes"`) && len(answers) == 0 {
				answers <- content
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			return err
		},
	})
	t.Cleanup(proxy.Close)
	return proxy.URL + "/v1", answers
}

// The model may be tiny, so these tests check that each exchange works, and not that its words are wise.
func TestLlamaCpp(t *testing.T) {
	model := os.Getenv("GYRUS_TEST_GGUF")
	if model == "" {
		t.Skip("To run this test, put llama.cpp's llama-server on PATH, and name a small ChatML model's file in GYRUS_TEST_GGUF.")
	}
	template := enginetest.Must(filepath.Abs("testdata/tools.jinja"))(t)
	llama, err := stack.Llama(model, "--chat-template-file", template, "--ctx-size", "8192", "--parallel", "1", "--temp", "0", "--n-predict", "200")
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

	address, extracted := steer(t, llama.URL)
	s := New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t), "GYRUS_LLM_URL="+address, "GYRUS_LLM_KEY="+llama.Secret, "GYRUS_LLM_MODEL=any").Start()
	c := s.Connect(s.Key("--access", "manage", "--tools", "memory,vault,agents"))
	Call[any](c, "draft_memory", Fact("default", "Builds run on Debian."))

	t.Run("extraction", func(t *testing.T) {
		Eventually(t, "the extraction", func() bool { return len(extracted) > 0 || strings.Contains(s.Output(), "without the LLM") })
		if len(extracted) == 0 {
			t.Fatal("the LLM failed")
		}
		if answer := <-extracted; !gjson.Valid(answer) || !gjson.Get(answer, "notes.0.entities").IsArray() {
			t.Errorf("the answer does not follow the schema: %s", answer)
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
		if t.Logf("%+v", run); run.Status != schemas.RunCompleted || len(run.Steps) != 3 || run.Steps[1].Tool != "memory_list" {
			t.Error("the run did not call its tool and report")
		}
	})
}
