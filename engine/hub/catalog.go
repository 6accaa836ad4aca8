package hub

import (
	"context"

	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// Inspect returns a server's live tools, and saves nothing.
func (h *Hub) Inspect(ctx context.Context, caller schemas.Caller, args schemas.ServerArgs) ([]schemas.ToolDefinition, error) {
	workspace, id, err := h.locate(ctx, caller, args, args)
	if err != nil {
		return nil, err
	}
	if id != workspace.ID {
		return h.catalog(ctx, id)
	}
	var tools []schemas.ToolDefinition
	for _, tool := range h.builtin() {
		tools = append(tools, tool.ToolDefinition)
	}
	return tools, nil
}

// Try returns the live tools that a server would have with some settings, and saves nothing.
func (h *Hub) Try(ctx context.Context, caller schemas.Caller, args schemas.UpdateServerArgs) ([]schemas.ToolDefinition, error) {
	_, id, err := h.locate(ctx, caller, args, args.ServerArgs)
	if err != nil {
		return nil, err
	}
	server, err := h.engine.DB.Server(ctx, id)
	if err == nil {
		server, err = h.changed(server, args.ServerFields)
	}
	if err != nil {
		return nil, err
	}
	// Under an id of its own, the trial leaves the connection that agents use alone.
	trial := h.reach(server)
	trial.ID = schemas.NewID()
	defer h.config.Pool.Drop(trial.ID)
	return h.config.Pool.Tools(ctx, trial)
}

func (h *Hub) catalog(ctx context.Context, id schemas.ID) ([]schemas.ToolDefinition, error) {
	server, err := h.engine.DB.Server(ctx, id)
	if err != nil {
		return nil, err
	}
	if !server.Enabled {
		defer h.config.Pool.Drop(id)
	}
	return h.config.Pool.Tools(ctx, h.reach(server))
}

// Sync mirrors a server's catalog and returns the mirror. If the server fails, the mirror stays as it was.
func (h *Hub) Sync(ctx context.Context, caller schemas.Caller, args schemas.ServerArgs) ([]schemas.MCPTool, error) {
	workspace, id, err := h.locate(ctx, caller, args, args)
	if err != nil {
		return nil, err
	}
	if id == workspace.ID {
		return h.builtinTools(ctx, workspace)
	}
	catalog, err := h.catalog(ctx, id)
	if err != nil {
		return nil, err
	}
	err = h.engine.DB.InTx(ctx, func(q store.Queries) error {
		if _, err := q.Server(ctx, id); err != nil {
			return err
		}
		return q.MirrorTools(ctx, id, catalog, h.engine.Now())
	})
	if err != nil {
		return nil, err
	}
	return h.engine.DB.Tools(ctx, id)
}

// Tools returns a server's mirrored tools, the disabled ones too.
func (h *Hub) Tools(ctx context.Context, caller schemas.Caller, args schemas.ServerArgs) ([]schemas.MCPTool, error) {
	workspace, id, err := h.locate(ctx, caller, args, args)
	if err != nil {
		return nil, err
	}
	if id == workspace.ID {
		return h.builtinTools(ctx, workspace)
	}
	return h.engine.DB.Tools(ctx, id)
}

// UpdateTool switches a tool, or changes the workspace's own setting of a built-in one.
func (h *Hub) UpdateTool(ctx context.Context, caller schemas.Caller, args schemas.UpdateToolArgs) (schemas.MCPTool, error) {
	workspace, id, err := h.locate(ctx, caller, args, args.ServerArgs)
	switch {
	case err != nil:
		return schemas.MCPTool{}, err
	case id == workspace.ID:
		return h.updateBuiltin(ctx, workspace, args)
	case len(args.Config) > 0 || args.Inherit:
		return schemas.MCPTool{}, schemas.Errorf(schemas.Invalid, "config and inherit are for built-in tools; an outside tool has only enabled")
	}
	return h.engine.DB.SwitchTool(ctx, id, parse.ID(args.ToolID), args.Enabled)
}
