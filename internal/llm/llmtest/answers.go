package llmtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"gyrus/internal/llm"
)

// Answer is one scripted response.
type Answer http.HandlerFunc

type object = map[string]any

func respond(status int, body any) Answer {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // The client may have gone.
	}
}

func completion(message object, finish string) Answer {
	message["role"], message["refusal"] = "assistant", nil
	return respond(http.StatusOK, object{
		"id": "chatcmpl-test", "object": "chat.completion", "created": time.Now().Unix(), "model": Model,
		"choices": []object{{"index": 0, "message": message, "logprobs": nil, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 20, "completion_tokens": 10, "total_tokens": 30},
	})
}

// Say answers with text.
func Say(text string) Answer { return completion(object{"content": text}, "stop") }

// CutShort answers with text that ran into the token limit.
func CutShort(text string) Answer { return completion(object{"content": text}, "length") }

// Call asks for tools to be called. Calls without an ID are numbered.
func Call(calls ...llm.ToolCall) Answer {
	wire := make([]object, len(calls))
	for i, call := range calls {
		if call.ID == "" {
			call.ID = fmt.Sprint("call_", i+1)
		}
		wire[i] = object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}}
	}
	return completion(object{"content": nil, "tool_calls": wire}, "tool_calls")
}

// Failure answers with the API's error object. An empty code is sent as null.
func Failure(status int, kind, code, message string) Answer {
	failure := object{"message": message, "type": kind, "param": nil, "code": nil}
	if code != "" {
		failure["code"] = code
	}
	return respond(status, object{"error": failure})
}

// RateLimited answers 429 and says how many seconds to wait.
func RateLimited(seconds int) Answer {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", fmt.Sprint(seconds))
		w.Header().Set("X-Ratelimit-Remaining-Requests", "0")
		w.Header().Set("X-Ratelimit-Reset-Requests", fmt.Sprint(seconds, "s"))
		Failure(http.StatusTooManyRequests, "requests", "rate_limit_exceeded", "Rate limit reached for requests.")(w, r)
	}
}

// OutOfQuota answers as for an account with no credit.
func OutOfQuota() Answer {
	return Failure(http.StatusTooManyRequests, "insufficient_quota", "insufficient_quota", "You exceeded your current quota.")
}

// ServerError answers 500.
func ServerError() Answer {
	return Failure(http.StatusInternalServerError, "server_error", "", "The server had an error.")
}

// Hang never answers.
func Hang() Answer {
	return func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
}
