package llm

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

var responses = api{path: "/responses", write: writeResponses, read: readResponses}

// writeResponses has the endpoint store nothing. The model's reasoning comes back encrypted, and is sent again with the next call.
func writeResponses(model string, request Request) object {
	var input, tools []any
	for _, m := range request.Messages {
		input = append(input, inputItems(m)...)
	}
	for _, tool := range request.Tools {
		// A strict tool would make every optional argument a required one.
		tools = append(tools, object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Parameters, "strict": false})
	}
	body := object{"model": model, "input": input, "store": false}
	if tools != nil {
		body["tools"], body["include"] = tools, []string{"reasoning.encrypted_content"}
	}
	if request.schema != nil {
		body["text"] = object{"format": object{"type": "json_schema", "name": "answer", "strict": true, "schema": request.schema}}
	}
	return body
}

func readResponses(answer gjson.Result) (Reply, error) {
	output, status := answer.Get("output"), answer.Get("status").Str
	if !output.IsArray() || status == "failed" {
		return Reply{}, errNoMessage
	}
	reply := Reply{Message: Message{Original: output.Raw}, Truncated: status == "incomplete"}
	commentary := "" // What a model says on the way is no part of its answer.
	for _, item := range output.Array() {
		switch item.Get("type").Str {
		case "message":
			if text := textOf(item.Get("content")); item.Get("phase").Str == "commentary" {
				commentary += text
			} else {
				reply.Content += text
			}
		case "function_call":
			reply.ToolCalls = append(reply.ToolCalls, ToolCall{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: item.Get("arguments").Str})
		}
	}
	reply.Content = cmp.Or(reply.Content, commentary)
	return reply, nil
}

func inputItems(m Message) (items []any) {
	switch {
	case strings.HasPrefix(m.Original, "["):
		for _, item := range gjson.Parse(m.Original).Array() {
			items = append(items, json.RawMessage(item.Raw))
		}
		return items
	case m.Role == ToolResult:
		return []any{object{"type": "function_call_output", "call_id": m.ToolCallID, "output": m.text()}}
	case m.Content != "" || len(m.ToolCalls) == 0:
		items = append(items, object{"type": "message", "role": m.Role, "content": m.text()})
	}
	for _, call := range m.ToolCalls {
		items = append(items, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": sendable(call.Arguments)})
	}
	return items
}
