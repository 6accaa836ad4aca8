// Package bridge is the client's side of a Gyrus server's MCP endpoint, for
// programs that only start subprocesses.
package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// answerBytesMax is the size of the largest message that a server may send.
const answerBytesMax = 64 << 20

// Remote is a server's address, without a path, and a key to it.
type Remote struct{ URL, Key string }

// message is what the bridge has to know of a JSON-RPC message.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  mcp.MCPMethod   `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *failure        `json:"error,omitempty"`
}

type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// send posts JSON to a path of the server.
func (r Remote) send(ctx context.Context, path string, body []byte, headers map[string]string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	return r.withKey(request)
}

// withKey sends a request with the key.
func (r Remote) withKey(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+r.Key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no server answers at %s; start it with `gyrus serve` (%w)", r.URL, errors.Unwrap(err))
	}
	return response, nil
}

// post sends a message, and passes each message of the answer to receive, with its text.
func (r Remote) post(ctx context.Context, body []byte, headers map[string]string, receive func(message, []byte)) error {
	response, err := r.send(ctx, "/mcp", body, headers)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	// Gyrus writes each message on one line, whether as the body or as an event.
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, answerBytesMax)
	for lines.Scan() {
		var answer message
		content := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("data:")))
		if json.Unmarshal(content, &answer) == nil && answer.Version == mcp.JSONRPC_VERSION {
			receive(answer, content)
		} else if response.StatusCode >= http.StatusBadRequest {
			refusal := schemas.Error{Message: string(content)}
			_ = json.Unmarshal(content, &refusal)
			return fmt.Errorf("%s answered %s: %s", r.URL, response.Status, text.Shorten(refusal.Message, 300))
		}
	}
	return lines.Err()
}

// Call calls a tool, and decodes its result.
func (r Remote) Call(ctx context.Context, tool string, args, result any) error {
	body, err := json.Marshal(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(1), Request: mcp.Request{Method: string(mcp.MethodToolsCall)},
		Params: map[string]any{"name": tool, "arguments": args},
	})
	if err != nil {
		return err
	}
	var last message
	if err := r.post(ctx, body, nil, func(answer message, _ []byte) { last = answer }); err != nil {
		return err
	}
	if last.Error != nil {
		return errors.New(last.Error.Message)
	}
	var answer struct {
		Failed  bool            `json:"isError"`
		Content json.RawMessage `json:"structuredContent"`
	}
	if json.Unmarshal(last.Result, &answer) != nil {
		return r.notGyrus()
	}
	if answer.Failed {
		refusal := &schemas.Error{}
		_ = json.Unmarshal(answer.Content, refusal)
		return refusal
	}
	return json.Unmarshal(answer.Content, result)
}

func (r Remote) notGyrus() error { return fmt.Errorf("%s/mcp did not answer as Gyrus does", r.URL) }

// Base returns a server's address as Remote wants it, given that or the MCP endpoint's.
func Base(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/mcp")
}
