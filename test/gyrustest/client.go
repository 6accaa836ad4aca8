package gyrustest

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Args are a tool's arguments.
type Args = map[string]any

// Client is a connected MCP client.
type Client struct {
	*client.Client
	// Hello is what the server said of itself.
	Hello *mcp.InitializeResult

	tb testing.TB
}

// Connect returns a client that uses a key. By default it speaks the newest revision.
func (s *Server) Connect(key string, options ...client.ClientOption) *Client {
	s.tb.Helper()
	streamable, err := transport.NewStreamableHTTP(s.URL+"/mcp", transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + key}))
	if err != nil {
		s.tb.Fatal(err)
	}
	return s.ConnectOver(streamable, options...)
}

// ConnectOver is Connect for a transport of the test's own.
func (s *Server) ConnectOver(link transport.Interface, options ...client.ClientOption) *Client {
	s.tb.Helper()
	var err error
	c := &Client{Client: client.NewClient(link, options...), tb: s.tb}
	s.tb.Cleanup(func() { _ = c.Close() })
	if err := c.Start(s.tb.Context()); err != nil {
		s.tb.Fatal(err)
	}
	hello := mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "gyrustest", Version: "1"}}}
	if c.Hello, err = c.Initialize(s.tb.Context(), hello); err != nil {
		s.tb.Fatal(err)
	}
	return c
}

// Try calls a tool and decodes its result into a pointer, which may be nil.
// A failure that the tool reports is a *schemas.Error.
func (c *Client) Try(ctx context.Context, tool string, args Args, into any) error {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return err
	}
	text := []byte(mcp.GetTextFromContent(result.Content[0]))
	if result.IsError {
		failure := &schemas.Error{}
		if err := json.Unmarshal(text, failure); err != nil {
			return fmt.Errorf("%s failed with %s", tool, text)
		}
		return failure
	}
	if into == nil {
		return nil
	}
	return json.Unmarshal(text, into)
}

// Call is Try for a call that must succeed.
func Call[Result any](c *Client, tool string, args Args) Result {
	c.tb.Helper()
	var result Result
	if err := c.Try(c.tb.Context(), tool, args, &result); err != nil {
		c.tb.Fatalf("%s: %v", tool, err)
	}
	return result
}

// Fact returns the arguments of draft_memory for a confident Fact.
func Fact(workspace, body string) Args {
	return Args{"workspace_id": workspace, "kind": "semantic", "title": text.Shorten(body, 60), "body": body, "confidence": 0.9}
}
