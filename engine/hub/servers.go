package hub

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	outside "gyrus/internal/hub"
	"gyrus/internal/parse"
	"gyrus/internal/secrets"
	"gyrus/internal/store"
	"gyrus/schemas"
)

const (
	builtinName = "builtin"
	serversMax  = 100
)

var errBuiltin = schemas.Errorf(schemas.Forbidden, "the built-in server cannot be changed or deleted; switch its tools instead")

func present(s store.Server) schemas.MCPServer {
	return schemas.MCPServer{
		ID: s.ID, ProjectID: s.WorkspaceID, Name: s.Name, Enabled: s.Enabled, Type: s.Type, Command: s.Command, Args: append([]string{}, s.Args...),
		Env: s.Env.Masked(), URL: s.URL, Headers: s.Headers.Masked(), CreatedAt: s.CreatedAt, UpdatedAt: s.UpdatedAt,
	}
}

func (h *Hub) builtinServer(ctx context.Context, workspace schemas.ID) (schemas.MCPServer, error) {
	created, err := h.engine.DB.WorkspaceCreatedAt(ctx, workspace)
	return present(store.Server{
		ID: workspace, WorkspaceID: workspace, Name: builtinName, Enabled: true, Type: schemas.Builtin, CreatedAt: created, UpdatedAt: created,
	}), err
}

// Servers lists a workspace's servers, the built-in one first.
func (h *Hub) Servers(ctx context.Context, caller schemas.Caller, args schemas.ProjectArgs) ([]schemas.MCPServer, error) {
	workspace, err := h.administer(ctx, caller, args, args.ProjectID)
	if err != nil {
		return nil, err
	}
	builtin, builtinErr := h.builtinServer(ctx, workspace.ID)
	stored, err := h.engine.DB.Servers(ctx, workspace.ID)
	servers := []schemas.MCPServer{builtin}
	for _, s := range stored {
		servers = append(servers, present(s))
	}
	return servers, cmp.Or(builtinErr, err)
}

// Server returns one server.
func (h *Hub) Server(ctx context.Context, caller schemas.Caller, args schemas.ServerArgs) (schemas.MCPServer, error) {
	workspace, id, err := h.locate(ctx, caller, args, args)
	if err != nil {
		return schemas.MCPServer{}, err
	}
	if id == workspace.ID {
		return h.builtinServer(ctx, id)
	}
	server, err := h.engine.DB.Server(ctx, id)
	return present(server), err
}

// CreateServer adds a server without connecting to it. It has no tools until it is synced.
func (h *Hub) CreateServer(ctx context.Context, caller schemas.Caller, args schemas.CreateServerArgs) (schemas.MCPServer, error) {
	workspace, err := h.administer(ctx, caller, args, args.ProjectID)
	if err != nil {
		return schemas.MCPServer{}, err
	}
	server, err := h.newServer(workspace, args.ServerFields)
	if err != nil {
		return schemas.MCPServer{}, err
	}
	return present(server), h.add(ctx, server, nil)
}

func (h *Hub) newServer(workspace schemas.Workspace, fields schemas.ServerFields) (store.Server, error) {
	if fields.Name == nil || fields.Type == "" {
		return store.Server{}, schemas.Errorf(schemas.Invalid, "name and type (stdio, sse or http) are required")
	}
	server, err := h.changed(store.Server{ID: schemas.NewID(), WorkspaceID: workspace.ID, Enabled: true}, fields)
	server.CreatedAt = server.UpdatedAt
	return server, err
}

func (h *Hub) add(ctx context.Context, server store.Server, catalog []schemas.ToolDefinition) error {
	return h.engine.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.HoldWorkspace(ctx, server.WorkspaceID); err != nil {
			return err
		}
		others, err := q.Servers(ctx, server.WorkspaceID)
		if err != nil {
			return err
		}
		if len(others) >= serversMax {
			return schemas.Errorf(schemas.Invalid, "a workspace may have at most %d outside servers", serversMax)
		}
		if err := q.SaveServer(ctx, server); err != nil {
			return err
		}
		return q.MirrorTools(ctx, server.ID, catalog, server.CreatedAt)
	})
}

// UpdateServer changes the fields that are given.
func (h *Hub) UpdateServer(ctx context.Context, caller schemas.Caller, args schemas.UpdateServerArgs) (schemas.MCPServer, error) {
	workspace, id, err := h.locate(ctx, caller, args, args.ServerArgs)
	if err == nil && id == workspace.ID {
		err = errBuiltin
	}
	if err != nil {
		return schemas.MCPServer{}, err
	}
	var server store.Server
	err = h.engine.DB.InTx(ctx, func(q store.Queries) error {
		if server, err = q.Server(ctx, id); err != nil {
			return err
		}
		if server, err = h.changed(server, args.ServerFields); err != nil {
			return err
		}
		return q.SaveServer(ctx, server)
	})
	if err == nil {
		h.config.Pool.Drop(id)
	}
	return present(server), err
}

// changed returns a server with new settings, checked and sealed.
func (h *Hub) changed(old store.Server, f schemas.ServerFields) (s store.Server, err error) {
	s = old
	s.Type, s.Enabled, s.UpdatedAt = cmp.Or(f.Type, old.Type), *cmp.Or(f.Enabled, &old.Enabled), h.engine.Now()
	s.Name = strings.TrimSpace(*cmp.Or(f.Name, &old.Name))
	s.Command, s.URL = strings.TrimSpace(*cmp.Or(f.Command, &old.Command)), strings.TrimSpace(*cmp.Or(f.URL, &old.URL))
	if f.Args != nil {
		s.Args = f.Args
	}
	if strings.EqualFold(s.Name, builtinName) || parse.ID(s.Name) != (schemas.ID{}) {
		return s, schemas.Errorf(schemas.Invalid, "name must not be %q or look like an id", builtinName)
	}
	// A server that the operator no longer allows can still be switched off.
	if s.Enabled || s.Type != old.Type || s.URL != old.URL || s.Command != old.Command || f.Args != nil || f.Env != nil || f.Headers != nil {
		if err := h.config.Pool.Check(outside.Target{Type: s.Type, Command: s.Command, URL: s.URL, Env: f.Env, Headers: f.Headers}); err != nil {
			return s, err
		}
	}
	moved := destination(s) != destination(old)
	if s.Env, err = h.reseal(s.ID, "env", f.Env, old.Env, moved); err != nil {
		return s, err
	}
	s.Headers, err = h.reseal(s.ID, "headers", f.Headers, old.Headers, moved)
	return s, err
}

// destination is who gets to see a server's secrets.
func destination(s store.Server) string {
	address, err := url.Parse(s.URL)
	if s.Type == schemas.Stdio || err != nil {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

// reseal never keeps a stored value for another destination: that would be a way to read it.
func (h *Hub) reseal(server schemas.ID, field string, given map[string]string, kept secrets.Sealed, moved bool) (secrets.Sealed, error) {
	if given == nil {
		given = kept.Masked()
	}
	for name, value := range given {
		if moved && value == schemas.Masked && kept[name] != nil {
			return nil, schemas.Errorf(schemas.Invalid, "%s: stored secrets are not sent to another host; give %s again with the new address", field, name)
		}
	}
	return h.config.Secrets.Seal(server, given, kept)
}

// DeleteServer removes a server with its tools, and ends its connection.
func (h *Hub) DeleteServer(ctx context.Context, caller schemas.Caller, args schemas.ServerArgs) (schemas.Deleted, error) {
	workspace, id, err := h.locate(ctx, caller, args, args)
	if err == nil && id == workspace.ID {
		err = errBuiltin
	}
	if err != nil {
		return schemas.Deleted{}, err
	}
	defer h.config.Pool.Drop(id)
	return schemas.Deleted{Deleted: true}, h.engine.DB.DeleteServer(ctx, id)
}

// reach tells the pool how to connect to a server.
func (h *Hub) reach(s store.Server) outside.Server {
	return outside.Server{ID: s.ID, Workspace: s.WorkspaceID, Revision: s.UpdatedAt, Target: func() (outside.Target, error) {
		env, envErr := h.config.Secrets.Open(s.ID, s.Env)
		headers, err := h.config.Secrets.Open(s.ID, s.Headers)
		return outside.Target{Name: s.Name, Type: s.Type, Command: s.Command, Args: s.Args, Env: env, URL: s.URL, Headers: headers}, cmp.Or(envErr, err)
	}}
}
