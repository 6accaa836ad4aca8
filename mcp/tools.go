package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"gyrus/engine/commands"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/schemas"
)

// resultCharactersMax is the most that Claude Code lets a tool ask for. Unless a tool asks, a result of more
// than 50,000 characters, such as one 64 KiB window of a note, reaches the model only as the path of a file.
const resultCharactersMax = 500_000

// addTools publishes each command that is a tool.
func (s *Server) addTools() {
	for _, tool := range s.Commands.Tools() {
		c := s.Commands.Find(tool.ToolName)
		s.mcp.AddTool(describe(c, tool.InputSchema), func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
			return s.callTool(ctx, c, request.GetArguments()), nil
		})
	}
}

func describe(c *commands.Command, schema json.RawMessage) protocol.Tool {
	tool := protocol.NewToolWithRawSchema(c.Name, c.Description, schema)
	tool.Title = c.Title
	tool.Annotations = protocol.ToolAnnotation{
		Title: c.Title, ReadOnlyHint: new(c.Effect == commands.Reads), DestructiveHint: new(c.Effect == commands.Changes),
		IdempotentHint: new(c.SafeToRepeat()), OpenWorldHint: new(c.OpenWorld),
	}
	tool.Meta = &protocol.Meta{AdditionalFields: map[string]any{"anthropic/maxResultSizeChars": resultCharactersMax}}
	if c.AlwaysLoad {
		tool.Meta.AdditionalFields["anthropic/alwaysLoad"] = true
	}
	return tool
}

// callTool gives a command's result or its failure both as text and as structured content, since clients show only one.
func (s *Server) callTool(ctx context.Context, c *commands.Command, values map[string]any) *protocol.CallToolResult {
	began := time.Now()
	c.Arguments.DropNullTexts(values)
	caller, values := callerAndArguments(ctx, c, values)
	text, err := s.Commands.Call(ctx, caller, c.Name, values)
	if err != nil {
		text, _ = commands.Encode(fault.Public(explainRefusal(ctx, err)))
	}
	s.CountCall(c.Name, schemas.CodeOf(err), time.Since(began))
	return &protocol.CallToolResult{
		Content: []protocol.Content{protocol.NewTextContent(string(text))}, RawStructuredContent: text, IsError: err != nil,
	}
}

// toolsOfCredential keeps the tools of the credential's toolsets, for listing and for calling.
func (s *Server) toolsOfCredential(ctx context.Context, tools []protocol.Tool) []protocol.Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(t protocol.Tool) bool { return !hasToolset(ctx, s.Commands.Find(t.Name).Toolset) })
}

// hideSwitchedOff leaves out of a list the tools that are off in every workspace of the caller.
// It is no filter, because a call of such a tool should be told why it is refused.
func (s *Server) hideSwitchedOff(ctx context.Context, _ any, _ *protocol.ListToolsRequest, result *protocol.ListToolsResult) {
	off, err := s.SwitchedOff(ctx, auth.CredentialFrom(ctx).Caller())
	if err != nil && ctx.Err() == nil {
		s.Engine.Log.ErrorContext(ctx, "reading the tool switches failed", "error", err)
	}
	result.Tools = slices.DeleteFunc(result.Tools, func(t protocol.Tool) bool { return slices.Contains(off, t.Name) })
}

func hasToolset(ctx context.Context, toolset string) bool {
	return slices.Contains(auth.CredentialFrom(ctx).Toolsets, toolset)
}
