package llm_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/internal/llm"
	"gyrus/internal/llm/llmtest"
	"gyrus/schemas"
)

var hello = llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "Hello"}}}

var search = []llm.Tool{{Name: "search", Parameters: json.RawMessage(`{"type":"object"}`)}}

func forEachProvider(t *testing.T, test func(*testing.T, llmtest.Provider)) {
	for _, provider := range llmtest.Providers {
		t.Run(string(provider), func(t *testing.T) { test(t, provider) })
	}
}

// answered returns a request that goes on after a reply's tool calls.
func answered(request llm.Request, reply llm.Message) llm.Request {
	request.Messages = append(slices.Clip(request.Messages), reply)
	for _, call := range reply.ToolCalls {
		request.Messages = append(request.Messages, llm.Message{Role: llm.ToolResult, ToolCallID: call.ID})
	}
	return request
}

func TestToolCallRoundTrip(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider llmtest.Provider) {
		calls := llmtest.Call(llm.ToolCall{Name: "search", Arguments: `{"query":"port"}`}, llm.ToolCall{Name: "search", Arguments: `{broken`})
		client, request := provider.Start(t, calls, llmtest.CutShort("It is")).Client(t), hello
		request.Tools = search
		first, err := client.Chat(t.Context(), request)
		if err != nil || len(first.ToolCalls) != 2 || first.ToolCalls[0].Arguments != `{"query":"port"}` || first.ToolCalls[1].Arguments != `{broken` || first.Truncated {
			t.Fatalf("got %+v, %v", first, err)
		}
		second, err := client.Chat(t.Context(), answered(request, first.Message))
		if err != nil || second.Content != "It is" || !second.Truncated {
			t.Fatalf("got %+v, %v", second, err)
		}
	})
}

func TestAPromptsSecretsAreNotSent(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say("Hi"))
	_, err := server.Client(t).Chat(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "The password is hunter2."}}})
	if sent := server.Requests(); err != nil || sent[0].Messages[0].Content != "The password is [redacted]." {
		t.Errorf("sent %+v, %v", sent, err)
	}
}

func TestAMessageWithoutItsOriginal(t *testing.T) {
	request := answered(hello, llm.Message{Role: llm.Assistant, ToolCalls: []llm.ToolCall{{ID: "1", Name: "search"}}})
	for provider, cause := range map[llmtest.Provider]string{
		llmtest.OpenAI: "", llmtest.GPT6: "", llmtest.Gemini: "missing a thought_signature", llmtest.DeepSeek: "`reasoning_content`",
	} {
		_, err := provider.Start(t, llmtest.Say("Hi")).Client(t).Chat(t.Context(), request)
		if (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", provider, err, cause)
		}
	}
}

func TestCallsAreMendedBeforeTheyAreSentBack(t *testing.T) {
	const completion = `{"choices": [{"message": {"role": "assistant", "tool_calls": [
		{"id": "", "function": {"name": "search", "arguments": {"query": "port"}}}, {"function": {"name": "search", "arguments": "{"}}]}}]}`
	client := llmtest.Start(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, completion) }, llmtest.Say("Hi")).Client(t)
	reply, err := client.Chat(t.Context(), hello)
	if err != nil || reply.ToolCalls[0].Arguments != `{"query":"port"}` || !strings.Contains(reply.Original, `"arguments":"{}"`) {
		t.Fatalf("got %+v, %v", reply, err)
	}
	if _, err := client.Chat(t.Context(), answered(hello, reply.Message)); err != nil {
		t.Error(err)
	}
}

func TestToolsOnTheWrongAPI(t *testing.T) {
	cfg, request := llmtest.GPT6.Start(t, llmtest.Call(llm.ToolCall{Name: search[0].Name, Arguments: "{}"}), llmtest.Say("Done.")).Config(), hello
	cfg.URL, request.Tools = strings.TrimSuffix(cfg.URL, "/responses"), search
	client, _ := llm.New(cfg)
	reply, err := client.Chat(t.Context(), request)
	if err != nil || len(reply.ToolCalls) != 1 {
		t.Fatalf("with a URL that names no API, got %+v, %v", reply, err)
	}
	if reply, err = client.Chat(t.Context(), answered(request, reply.Message)); err != nil || reply.Content != "Done." {
		t.Errorf("after the tool's result, got %+v, %v", reply, err)
	}

	cfg.URL += "/chat/completions"
	client, _ = llm.New(cfg)
	if _, err := client.Chat(t.Context(), request); err == nil || !strings.Contains(err.Error(), "end GYRUS_LLM_URL with /responses") {
		t.Errorf("got %v", err)
	}
}

func TestJSONAnswers(t *testing.T) {
	const schema = `{"type":"object","properties":{"n":{"type":"array","items":{"type":"integer"}}},"required":["n"],"additionalProperties":false}`
	forEachProvider(t, func(t *testing.T, provider llmtest.Provider) {
		server := provider.Start(t, llmtest.Say(`{"n":[1]}`), llmtest.Say("Here:\n```json\n{\"n\":[2]}\n```"), llmtest.CutShort(`{"n":`))
		client := server.Client(t)
		var answer struct {
			N []int `json:"n"`
		}
		for want := 1; want <= 2; want++ {
			if err := client.JSON(t.Context(), "Count.", "one", &answer); err != nil || answer.N[0] != want {
				t.Fatalf("got %d, %v; want %d", answer.N, err, want)
			}
		}
		if err := client.JSON(t.Context(), "Count.", "one", &answer); !errors.Is(err, llm.ErrBadAnswer) {
			t.Fatalf("got %v", err)
		}
		if got := server.Requests()[2].Schema; got != schema && provider != llmtest.DeepSeek {
			t.Errorf("the schema was %s", got)
		}
	})
}

func TestTheEndpointsMessageIsKeptWithoutItsQuotes(t *testing.T) {
	request := llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "Dana's salary is\n90,000 euros"}, {Role: llm.User, Content: "Why?"}}}
	for message, want := range map[string]string{
		"tools need the --jinja flag.":                    "tools need the --jinja flag",
		`bad input: {'text': "Dana's salary is\n90,000"}`: "bad input: {'text': …",
		"cannot parse 'Why?'":                             "cannot parse …",
		"no route for " + llmtest.Key:                     "no route for …",
	} {
		client := llmtest.Start(t, llmtest.Failure(http.StatusBadRequest, "invalid_request_error", "", message)).Client(t)
		if _, err := client.Chat(t.Context(), request); err == nil || err.Error() != "the LLM endpoint refused the request: "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPassingFailuresAreRetried(t *testing.T) {
	client := llmtest.Start(t, llmtest.RateLimited(0), llmtest.ServerError(), llmtest.Say("Hi")).Client(t)
	if reply, err := client.Chat(t.Context(), hello); err != nil || reply.Content != "Hi" {
		t.Fatalf("got %+v, %v", reply, err)
	}
}

func TestFailuresNameTheCauseAndQuoteNothing(t *testing.T) {
	for want, c := range map[string]struct {
		answer llmtest.Answer
		change func(*llm.Config)
	}{
		"refused the key":   {change: func(c *llm.Config) { c.Key = "secret" }},
		"know the model":    {change: func(c *llm.Config) { c.Model = "secret" }},
		"or the path":       {change: func(c *llm.Config) { c.URL += "/secret" }},
		"in time":           {answer: llmtest.Hang(), change: func(c *llm.Config) { c.Timeout = 50 * time.Millisecond }},
		"limiting the rate": {answer: llmtest.RateLimited(3600)},
		"quota":             {answer: llmtest.OutOfQuota()},
		"too long":          {answer: llmtest.Failure(http.StatusBadRequest, "invalid_request_error", "context_length_exceeded", "secret")},
		"no chat":           {answer: llmtest.Say(strings.Repeat("secret", 1<<20))},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			server := llmtest.Start(t)
			server.Otherwise(func(llmtest.Request) llmtest.Answer { return c.answer })
			cfg := server.Config()
			if c.change != nil {
				c.change(&cfg)
			}
			client, err := llm.New(cfg)
			if err != nil {
				t.Fatal(err)
			}
			_, err = client.Chat(t.Context(), hello)
			if schemas.CodeOf(err) != schemas.Unavailable || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
				t.Fatalf("got %v", err)
			}
		})
	}
}

func TestConfigIsChecked(t *testing.T) {
	for _, cfg := range []llm.Config{{URL: "example.test/v1", Model: "m"}, {URL: "https://example.test/v1"}} {
		if _, err := llm.New(cfg); schemas.CodeOf(err) != schemas.Invalid {
			t.Errorf("%+v: got %v", cfg, err)
		}
	}
	none, err := llm.New(llm.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := none.Chat(t.Context(), hello); schemas.CodeOf(err) != schemas.Unavailable {
		t.Errorf("with no endpoint: got %v", err)
	}
}
