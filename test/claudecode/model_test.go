package claudecode_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"gyrus/schemas"
)

type object = map[string]any

// step gives the next block of a reply, given the request.
type step func(request string) object

func say(text string) step {
	return func(string) object { return object{"type": "text", "text": text} }
}

func use(tool string, input object) step {
	return func(string) object {
		return object{"type": "tool_use", "id": "toolu_" + schemas.NewID().String(), "name": tool, "input": input}
	}
}

// model stands in for Anthropic's Messages API. It answers the requests that offer tools from a script.
type model struct {
	*httptest.Server

	mu       sync.Mutex
	script   []step
	requests []string
}

func startModel(t *testing.T, script ...step) *model {
	m := &model{script: script}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.answer)
	m.Server = httptest.NewServer(mux)
	t.Cleanup(m.Close)
	return m
}

func (m *model) next(request string) object {
	m.mu.Lock()
	defer m.mu.Unlock()
	var offered struct{ Tools []any }
	next := say("Nothing more.")
	if json.Unmarshal([]byte(request), &offered) == nil && len(offered.Tools) > 0 {
		if m.requests = append(m.requests, request); len(m.script) > 0 {
			next, m.script = m.script[0], m.script[1:]
		}
	}
	return next(request)
}

func (m *model) answer(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	block := m.next(string(request))
	delta, stop := object{"type": "text_delta", "text": block["text"]}, "end_turn"
	if block["type"] == "tool_use" {
		input, _ := json.Marshal(block["input"])
		delta, stop, block["input"] = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use", object{}
	} else {
		block["text"] = ""
	}
	usage := object{"input_tokens": 10, "output_tokens": 10}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{"id": "msg_" + schemas.NewID().String(), "type": "message", "role": "assistant", "model": "stand-in", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

// heard is all that the model was sent with tools.
func (m *model) heard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.requests, "\n")
}
