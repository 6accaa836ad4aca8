package llmtest

import (
	"fmt"

	"github.com/tidwall/gjson"
)

// readResponses reads a request of the Responses API, or returns its refusal.
func readResponses(p Provider, body []byte) (Request, Answer) {
	given := gjson.ParseBytes(body)
	request := Request{Model: given.Get("model").Str, Schema: given.Get("text.format.schema").Raw}
	// The real API would store the chat. No test wants that.
	if store := given.Get("store"); !store.Exists() || store.Bool() {
		return request, badRequest("This account keeps no data: set store to false.")
	}
	for _, tool := range given.Get("tools").Array() {
		request.Tools = append(request.Tools, readTool(tool))
	}
	reasoned := false
	for _, item := range given.Get("input").Array() {
		switch item.Get("type").Str {
		case "reasoning":
			if reasoned = item.Get("encrypted_content").Str == signature; !reasoned {
				return request, badRequest("Item not found. Items are not persisted when store is false.")
			}
		case "function_call":
			if p == GPT6 && item.Get("id").Exists() && !reasoned {
				return request, badRequest("A function_call item was provided without its required reasoning item.")
			}
			if len(request.Messages) == 0 || request.Messages[len(request.Messages)-1].Role != "assistant" {
				request.Messages = append(request.Messages, Message{Role: "assistant"})
			}
			last := &request.Messages[len(request.Messages)-1]
			last.Calls = append(last.Calls, item.Get("call_id").Str)
		case "function_call_output":
			reasoned = false
			request.Messages = append(request.Messages, Message{Role: "tool", Content: readContent(item.Get("output")), ToolCallID: item.Get("call_id").Str})
		default:
			request.Messages = append(request.Messages, Message{Role: item.Get("role").Str, Content: readContent(item.Get("content"))})
		}
	}
	return request, nil
}

// asResponse says in the Responses API what a chat completion says.
func asResponse(completion object) object {
	choice := completion["choices"].([]any)[0].(object)
	message := choice["message"].(object)
	output := []object{{"type": "reasoning", "id": "rs_1", "summary": []any{}, "encrypted_content": signature}}
	if text, ok := message["content"].(string); ok {
		output = append(output, object{
			"type": "message", "id": "msg_1", "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": text, "annotations": []any{}}},
		})
	}
	calls, _ := message["tool_calls"].([]any)
	for i, call := range calls {
		function := call.(object)["function"].(object)
		output = append(output, object{
			"type": "function_call", "id": fmt.Sprint("fc_", i), "status": "completed",
			"call_id": call.(object)["id"], "name": function["name"], "arguments": function["arguments"],
		})
	}
	response := object{"id": "resp_test", "object": "response", "model": Model, "status": "completed", "error": nil, "output": output}
	if choice["finish_reason"] == "length" {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return response
}
