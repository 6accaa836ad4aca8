package llm

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

var chatCompletions = api{path: "/chat/completions", write: writeChat, read: readChat}

func writeChat(model string, request Request) object {
	var messages, tools []any
	for _, m := range request.Messages {
		messages = append(messages, chatMessage(m))
	}
	for _, tool := range request.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters}})
	}
	body := object{"model": model, "messages": messages}
	if tools != nil {
		body["tools"] = tools
	}
	if request.schema != nil {
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "answer", "strict": true, "schema": request.schema}}
	}
	return body
}

func readChat(answer gjson.Result) (Reply, error) {
	choice := answer.Get("choices.0")
	if !choice.Get("message").IsObject() {
		return Reply{}, errNoMessage
	}
	message, err := readChatMessage(choice.Get("message"))
	finish := choice.Get("finish_reason").Str
	return Reply{Message: message, Truncated: finish == "length" || finish == "content_filter"}, err
}

func chatMessage(m Message) any {
	// An Original that is no object came from the other API, before the setting changed.
	if strings.HasPrefix(m.Original, "{") {
		return json.RawMessage(m.Original)
	}
	message := object{"role": m.Role, "content": m.text()}
	if m.Role == ToolResult {
		message["tool_call_id"] = m.ToolCallID
	}
	var calls []object
	for _, call := range m.ToolCalls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": sendable(call.Arguments)}})
	}
	if calls != nil {
		message["tool_calls"] = calls
		if m.Content == "" {
			message["content"] = nil
		}
	}
	return message
}

// readChatMessage also mends what would have the message refused when it is sent back: a call without an id, or with broken arguments.
func readChatMessage(message gjson.Result) (Message, error) {
	m := Message{Content: textOf(message.Get("content")) + message.Get("refusal").Str, Original: message.Raw}
	for i, given := range message.Get("tool_calls").Array() {
		call := ToolCall{ID: given.Get("id").Str, Name: given.Get("function.name").Str, Arguments: given.Get("function.arguments").String()}
		if call.ID == "" {
			call.ID = "call_" + rand.Text()
		}
		var idErr, argumentsErr error
		m.Original, idErr = sjson.Set(m.Original, fmt.Sprintf("tool_calls.%d.id", i), call.ID)
		m.Original, argumentsErr = sjson.Set(m.Original, fmt.Sprintf("tool_calls.%d.function.arguments", i), sendable(call.Arguments))
		if idErr != nil || argumentsErr != nil {
			return m, errNoMessage
		}
		m.ToolCalls = append(m.ToolCalls, call)
	}
	return m, nil
}

// sendable replaces arguments that are no JSON object. Servers such as llama.cpp parse the earlier calls of a chat, and fail on those.
func sendable(arguments string) string {
	if json.Valid([]byte(arguments)) && gjson.Parse(arguments).IsObject() {
		return arguments
	}
	return "{}"
}

// textOf reads content that is a string or a list of parts, and leaves out the parts that are reasoning.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Array() {
		switch part.Get("type").Str {
		case "text", "output_text":
			text.WriteString(part.Get("text").Str)
		case "refusal":
			text.WriteString(part.Get("refusal").Str)
		}
	}
	return text.String()
}
