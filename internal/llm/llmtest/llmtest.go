// Package llmtest is a scripted stand-in for OpenAI's API and for those that
// copy it. It checks requests as they do, and answers in their shapes.
package llmtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"gyrus/internal/llm"
)

// The only key and model that a Server accepts.
const (
	Key   = "test-key"
	Model = "test-model"
)

// Server is a running stand-in.
type Server struct {
	url      string
	provider Provider

	mu       sync.Mutex
	script   []Answer
	fallback func(Request) Answer
	requests []Request
}

// Start serves the answers in order until the test ends. A request past the last fails the test, unless Otherwise was called.
func Start(tb testing.TB, script ...Answer) *Server {
	tb.Helper()
	return OpenAI.Start(tb, script...)
}

// Start is the function Start for a provider.
func (p Provider) Start(tb testing.TB, script ...Answer) *Server {
	tb.Helper()
	s := &Server{provider: p, script: script, fallback: func(Request) Answer {
		tb.Error("the LLM was called more often than its script allows")
		return Failure(http.StatusBadRequest, "invalid_request_error", "", "The script has ended.")
	}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		rewrite(s.answer(r, readChat), p.dress)(w, r)
	})
	if p == OpenAI || p == GPT6 {
		mux.HandleFunc("POST /v1/responses", func(w http.ResponseWriter, r *http.Request) {
			rewrite(s.answer(r, readResponses), asResponse)(w, r)
		})
	}
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.url = server.URL + "/v1"
	return s
}

// Config is how to reach the server.
func (s *Server) Config() llm.Config {
	cfg := llm.Config{URL: s.url, Key: Key, Model: Model}
	if s.provider == GPT6 {
		cfg.URL += "/responses"
	}
	return cfg
}

// Client returns a client of the server.
func (s *Server) Client(tb testing.TB) *llm.Client {
	tb.Helper()
	client, err := llm.New(s.Config())
	if err != nil {
		tb.Fatal(err)
	}
	return client
}

// Then adds to the script.
func (s *Server) Then(answers ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, answers...)
}

// Otherwise chooses the answers once the script has ended. It must not call the Server's methods.
func (s *Server) Otherwise(choose func(Request) Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fallback = choose
}

// Requests returns the valid requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) answer(r *http.Request, read func(Provider, []byte) (Request, Answer)) Answer {
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		return Failure(http.StatusUnauthorized, invalid, "invalid_api_key", "Incorrect API key provided.")
	case !json.Valid(body):
		return badRequest("The body is not valid JSON.")
	}
	request, refusal := read(s.provider, body)
	switch {
	case refusal != nil:
		return refusal
	case request.Model != Model:
		return Failure(http.StatusNotFound, invalid, "model_not_found", "The model does not exist.")
	}
	if fault := cmp.Or(request.toolFault(), request.messageFault()); fault != "" {
		return badRequest(fault)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if len(s.script) == 0 {
		return s.fallback(request)
	}
	next := s.script[0]
	s.script = s.script[1:]
	return next
}
