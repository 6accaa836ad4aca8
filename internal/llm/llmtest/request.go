package llmtest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Request is what a client sent, through either API.
type Request struct {
	Model    string
	Messages []Message
	Tools    []Tool
	// Schema is the JSON Schema that the answer must follow, if there is one.
	Schema string
}

// Tool is a function that a Request offers.
type Tool struct {
	Name       string
	Parameters json.RawMessage
}

// Message is one turn of a Request.
type Message struct {
	Role, Content string
	// Calls are the ids of the assistant's tool calls, and ToolCallID is the one that a tool's message answers.
	Calls      []string
	ToolCallID string
}

// Text is the content of all the messages.
func (r Request) Text() string {
	var text strings.Builder
	for _, m := range r.Messages {
		text.WriteString(m.Content + "\n")
	}
	return text.String()
}

const invalid = "invalid_request_error"

func badRequest(message string) Answer { return Failure(http.StatusBadRequest, invalid, "", message) }

func readTool(function gjson.Result) Tool {
	return Tool{Name: function.Get("name").Str, Parameters: json.RawMessage(function.Get("parameters").Raw)}
}

// readContent reads a string or a list of parts.
func readContent(content gjson.Result) string {
	text := content.Str
	for _, part := range content.Get("#.text").Array() {
		text += part.Str
	}
	return text
}

// readChat reads a request for a chat completion, or returns the provider's refusal.
func readChat(p Provider, body []byte) (Request, Answer) {
	given := gjson.ParseBytes(body)
	request := Request{Model: given.Get("model").Str, Schema: given.Get("response_format.json_schema.schema").Raw}
	for _, function := range given.Get("tools.#.function").Array() {
		request.Tools = append(request.Tools, readTool(function))
	}
	for _, m := range given.Get("messages").Array() {
		message := Message{Role: m.Get("role").Str, Content: readContent(m.Get("content")), ToolCallID: m.Get("tool_call_id").Str}
		for _, id := range m.Get("tool_calls.#.id").Array() {
			message.Calls = append(message.Calls, id.Str)
		}
		request.Messages = append(request.Messages, message)
	}
	return request, p.refusal(given)
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (r Request) toolFault() string {
	for _, tool := range r.Tools {
		if !toolName.MatchString(tool.Name) {
			return "A tool's name must match " + toolName.String()
		}
	}
	if !strict(gjson.Parse(r.Schema)) {
		return "Every object of the schema needs additionalProperties: false, and must require all its properties."
	}
	return ""
}

// strict reports whether a schema follows the rules of structured outputs.
func strict(schema gjson.Result) bool {
	properties := schema.Get("properties").Map()
	for _, property := range properties {
		if !strict(property) {
			return false
		}
	}
	if items := schema.Get("items"); items.Exists() {
		return strict(items)
	}
	return len(properties) == 0 || schema.Get("additionalProperties").Type == gjson.False && len(schema.Get("required").Array()) == len(properties)
}

func (r Request) messageFault() string {
	unanswered := map[string]bool{}
	for _, m := range r.Messages {
		switch {
		case m.Content == "" && len(m.Calls) == 0:
			return "A message needs content."
		case m.Role == "tool" && !unanswered[m.ToolCallID], m.Role != "tool" && len(unanswered) > 0:
			return "Tool messages must follow the calls that they answer."
		}
		delete(unanswered, m.ToolCallID)
		for _, id := range m.Calls {
			unanswered[id] = true
		}
	}
	if len(r.Messages) == 0 || len(unanswered) > 0 {
		return "The messages are empty, or leave a tool call unanswered."
	}
	return ""
}
