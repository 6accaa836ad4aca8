package llm

import (
	"cmp"
	"encoding/json"

	"gyrus/internal/text/sensitive"
)

// Role says who a message is from.
type Role string

// The roles. A ToolResult answers one of the Assistant's tool calls.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one turn of a chat.
type Message struct {
	Role      Role
	Content   string
	ToolCalls []ToolCall
	// ToolCallID is the call that a ToolResult answers.
	ToolCallID string
	// Original is the JSON of the model's message, which is sent back in place of
	// Content and ToolCalls. Reasoning models refuse to go on after a tool call
	// without the signatures and reasoning that it holds.
	Original string
}

// text is the content to send. Some endpoints refuse an empty one. A prompt may quote a memory from
// an older version or a backup, so its secrets are masked. A tool's result is JSON, and goes as it is.
func (m Message) text() string {
	if m.Role != ToolResult {
		m.Content = sensitive.Mask(m.Content)
	}
	return cmp.Or(m.Content, " ")
}

// Tool is a function that the model may ask to have called.
type Tool struct {
	Name, Description string
	// Parameters is the JSON Schema of its arguments.
	Parameters json.RawMessage
}

// ToolCall is the model's wish to call a tool. The tool may not exist, and
// Arguments, which should be a JSON object, may be anything.
type ToolCall struct {
	ID, Name, Arguments string
}

// Request is a chat so far.
type Request struct {
	Messages []Message
	Tools    []Tool

	// schema is the JSON Schema that the answer must follow, or nil.
	schema json.RawMessage
}

// texts returns everything that the chat says.
func (r Request) texts() (all []string) {
	for _, m := range r.Messages {
		all = append(all, m.Content, m.Original)
		for _, call := range m.ToolCalls {
			all = append(all, call.Arguments)
		}
	}
	return all
}

// Reply is the model's message, which can be appended to the chat as it is.
type Reply struct {
	Message
	// Truncated is set if a token limit or a content filter cut the message short.
	Truncated bool
}

// object is a JSON object in a request.
type object = map[string]any
