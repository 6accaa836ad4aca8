package hub

import (
	"context"
	"maps"
	"math"
	"slices"

	"gyrus/internal/text"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	pageBytes    = 7000
	pageToolsMax = 200
	// briefLength is how much of a description a listing without schemas shows.
	briefLength = 140
	// toolOverhead is about what JSON adds to a listed tool, and to a listed server.
	toolOverhead, serverOverhead = 48, 72
)

// List returns a page of the outside tools that may be called, from the mirror. It needs Read.
func (h *Hub) List(ctx context.Context, caller schemas.Caller, args schemas.HubListArgs) (schemas.HubList, error) {
	list := schemas.HubList{Servers: []schemas.HubServer{}}
	workspace, err := h.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	found, err := h.engine.DB.Callables(ctx, workspace.ID, args.Server, args.Tool, args.Offset, pageToolsMax)
	size := 0
	for i, c := range found {
		tool := schemas.HubTool{Name: c.ToolName, Description: c.Description, InputSchema: c.InputSchema}
		if args.Server == "" && args.Tool == "" {
			tool.Description, tool.InputSchema = text.Shorten(c.Description, briefLength), nil
		}
		first := i == 0 || found[i-1].ServerID != c.ServerID
		if size += toolOverhead + len(tool.Name) + len(tool.Description) + len(tool.InputSchema); first {
			size += serverOverhead + len(c.ServerName)
		}
		if i > 0 && size > pageBytes {
			list.NextOffset = args.Offset + i
			break
		}
		if first {
			list.Servers = append(list.Servers, schemas.HubServer{ID: c.ServerID, Name: c.ServerName})
		}
		server := &list.Servers[len(list.Servers)-1]
		server.Tools = append(server.Tools, tool)
	}
	return list, err
}

// Call runs an enabled tool of an enabled outside server. It needs Write.
func (h *Hub) Call(ctx context.Context, caller schemas.Caller, args schemas.HubCallArgs) (schemas.HubResult, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.HubResult{}, err
	}
	if rounded(args.Arguments) {
		return schemas.HubResult{}, schemas.Errorf(schemas.Invalid, "arguments holds a whole number too long to pass on exactly; send it as a string")
	}
	workspace, err := h.engine.Authorize(ctx, caller, args.WorkspaceID, schemas.Write)
	if err != nil {
		return schemas.HubResult{}, err
	}
	route, err := h.engine.DB.Route(ctx, workspace.ID, args.Server, args.Tool)
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.NotFound, "workspace %q has no enabled outside server %q; mcp_servers_list shows those that it has", workspace.Name, args.Server)
	}
	if err == nil && route.InputSchema == nil {
		err = schemas.Errorf(schemas.NotFound, "the server %q has no enabled tool %q; mcp_servers_list shows those of its last sync", route.Name, args.Tool)
	}
	if err != nil {
		return schemas.HubResult{}, err
	}
	return h.config.Pool.Call(ctx, h.reach(route.Server), schemas.ToolDefinition{ToolName: args.Tool, InputSchema: route.InputSchema}, args.Arguments)
}

// rounded reports whether a JSON value holds a number that may be a 64-bit id, whose last digits decoding has lost.
func rounded(value any) bool {
	switch value := value.(type) {
	case float64:
		return math.Abs(value) >= 1<<53 && math.Abs(value) <= 1<<64
	case []any:
		return slices.ContainsFunc(value, rounded)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), rounded)
	}
	return false
}

// WebSearch asks Brave Search. It spends the workspace's quota there, so it needs Write.
func (h *Hub) WebSearch(ctx context.Context, caller schemas.Caller, args schemas.WebSearchArgs) (schemas.WebSearchResult, error) {
	workspace, err := h.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return schemas.WebSearchResult{}, err
	}
	key, err := h.braveKey(ctx, workspace)
	if err != nil {
		return schemas.WebSearchResult{}, err
	}
	hits, err := h.config.Brave.Search(ctx, key, args)
	return schemas.WebSearchResult{Results: hits}, err
}

func (h *Hub) braveKey(ctx context.Context, workspace schemas.Workspace) (string, error) {
	c, err := h.chain(ctx, workspace, WebSearchTool)
	for _, setting := range c {
		if setting.Config[APIKeyEntry] != nil {
			config, err := h.config.Secrets.Open(setting.Owner, setting.Config)
			return config[APIKeyEntry], err
		}
	}
	if err == nil && h.config.BraveKey == "" {
		err = schemas.Errorf(schemas.Unavailable, "there is no Brave Search API key; an admin can set config.api_key of %s, or the operator BRAVE_SEARCH_API_KEY", WebSearchTool)
	}
	return h.config.BraveKey, err
}
