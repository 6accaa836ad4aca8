package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	toolsMax      = 2000
	toolNameBytes = 200
)

// Tools returns a server's live catalog, from all its pages.
func (p *Pool) Tools(ctx context.Context, server Server) (tools []schemas.ToolDefinition, err error) {
	err = p.use(ctx, server, func(ctx context.Context, c *connection) error {
		tools, err = c.tools(ctx)
		return err
	})
	return tools, err
}

func (c *connection) tools(ctx context.Context) ([]schemas.ToolDefinition, error) {
	tools, seen := []schemas.ToolDefinition{}, map[string]bool{}
	if c.client.GetServerCapabilities().Tools == nil {
		return tools, nil
	}
	catalog, err := c.client.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, err
	}
	c.listed.Store(true)
	if len(catalog.Tools) > toolsMax {
		return nil, fmt.Errorf("it has %d tools, and the limit is %d", len(catalog.Tools), toolsMax)
	}
	for _, tool := range catalog.Tools {
		if tool.Name == "" || len(tool.Name) > toolNameBytes || tool.Name != text.Storable(tool.Name) {
			return nil, fmt.Errorf("a tool's name must be text of 1 to %d bytes, not %q", toolNameBytes, tool.Name)
		}
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return nil, err
		}
		if !seen[tool.Name] {
			tools = append(tools, schemas.ToolDefinition{ToolName: tool.Name, Description: text.Storable(c.concealer.Replace(tool.Description)), InputSchema: c.concealer.inJSON(schema)})
		}
		seen[tool.Name] = true
	}
	return tools, nil
}

// Call runs a tool, at most once. A failure that the tool itself reports is Invalid, in its words.
func (p *Pool) Call(ctx context.Context, server Server, tool schemas.ToolDefinition, arguments map[string]any) (result schemas.HubResult, err error) {
	if arguments == nil {
		arguments = map[string]any{}
	}
	err = p.use(ctx, server, func(ctx context.Context, c *connection) error {
		// The client copies such arguments into headers only for tools that it has seen listed.
		if !c.listed.Load() && strings.Contains(string(tool.InputSchema), "x-mcp-header") {
			if _, err := c.tools(ctx); err != nil {
				return err
			}
		}
		answer, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool.ToolName, Arguments: arguments}})
		if err != nil {
			return err
		}
		if answer.IsError {
			var words []string
			for _, block := range answer.Content {
				words = append(words, mcp.GetTextFromContent(block))
			}
			return schemas.Errorf(schemas.Invalid, "%s on the server %q reported: %s", tool.ToolName, c.target.Name, c.quote(strings.Join(words, " ")))
		}
		content, err := json.Marshal(append([]mcp.Content{}, answer.Content...))
		result = schemas.HubResult{Content: c.concealer.inJSON(content), Structured: c.concealer.inJSON(answer.RawStructuredContent)}
		return err
	})
	return result, err
}
