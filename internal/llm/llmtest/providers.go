package llmtest

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"

	"github.com/tidwall/gjson"
)

// Provider is a maker whose API a Server copies.
type Provider string

// The providers, each with the ways in which it differs from OpenAI's older models.
const (
	OpenAI Provider = "OpenAI"
	// GPT6 calls tools only through the Responses API, and wants its reasoning items back.
	GPT6 Provider = "GPT-6"
	// Gemini signs a message's first tool call, and wants the signature back.
	Gemini Provider = "Gemini"
	// DeepSeek wants its reasoning_content back, and refuses a JSON Schema.
	DeepSeek Provider = "DeepSeek"
	// Anthropic takes no response_format but a strict JSON Schema.
	Anthropic Provider = "Anthropic"
	// LMStudio refuses json_object, its errors are strings, and it may leave the reasoning in the content.
	LMStudio Provider = "LM Studio"
	// Mistral answers in parts, the first of which is the reasoning.
	Mistral Provider = "Mistral"
)

// Providers lists them all.
var Providers = []Provider{OpenAI, GPT6, Gemini, DeepSeek, Anthropic, LMStudio, Mistral}

// What the models attach to their messages.
const (
	Reasoning = "Let me think about {this}."
	signature = "c2lnbmF0dXJl"
)

// refusal is the provider's answer to a chat that breaks one of its own rules, or nil.
func (p Provider) refusal(request gjson.Result) Answer {
	format := request.Get("response_format.type").Str
	switch {
	case p == GPT6 && request.Get("tools").Exists():
		return respond(http.StatusBadRequest, object{"error": object{
			"type": invalid, "param": "reasoning_effort", "code": nil,
			"message": "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. " +
				"To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
		}})
	case p == DeepSeek && format == "json_schema":
		return badRequest("This response_format type is unavailable now")
	case p == Anthropic && format != "" && !request.Get("response_format.json_schema.strict").Bool():
		return badRequest("response_format must be a strict json_schema")
	case p == LMStudio && format == "json_object":
		return respond(http.StatusBadRequest, object{"error": "'response_format.type' must be 'json_schema' or 'text'"})
	}
	for _, m := range request.Get("messages").Array() {
		switch call := m.Get("tool_calls.0"); {
		case !call.Exists():
		case p == Gemini && call.Get("extra_content.google.thought_signature").Str != signature:
			return respond(http.StatusBadRequest, []object{{"error": object{
				"code": http.StatusBadRequest, "status": "INVALID_ARGUMENT", "message": "Function call is missing a thought_signature in functionCall parts.",
			}}})
		case p == DeepSeek && m.Get("reasoning_content").Str != Reasoning:
			return badRequest("The `reasoning_content` in the thinking mode must be passed back to the API.")
		}
	}
	return nil
}

// dress adds what the provider adds to a chat completion.
func (p Provider) dress(completion object) object {
	message := completion["choices"].([]any)[0].(object)["message"].(object)
	text, hasText := message["content"].(string)
	calls, hasCalls := message["tool_calls"].([]any)
	switch {
	case p == Gemini && hasCalls:
		calls[0].(object)["extra_content"] = object{"google": object{"thought_signature": signature}}
	case p == DeepSeek:
		message["reasoning_content"] = Reasoning
	case p == LMStudio && hasText:
		message["content"] = "<think>" + Reasoning + "</think>\n\n" + text
	case p == Mistral && hasText:
		message["content"] = []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": Reasoning}}}, {"type": "text", "text": text}}
	}
	return completion
}

// rewrite changes an answer that is a chat completion, and passes on any other.
func rewrite(answer Answer, change func(completion object) object) Answer {
	return func(w http.ResponseWriter, r *http.Request) {
		recorded := httptest.NewRecorder()
		answer(recorded, r)
		var completion object
		if json.Unmarshal(recorded.Body.Bytes(), &completion) == nil && completion["choices"] != nil {
			respond(http.StatusOK, change(completion))(w, r)
			return
		}
		maps.Copy(w.Header(), recorded.Header())
		w.WriteHeader(recorded.Code)
		_, _ = recorded.Body.WriteTo(w) // The client may have gone.
	}
}
