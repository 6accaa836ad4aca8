// Package hub keeps each workspace's registry of outside MCP servers, calls
// their tools, and holds the settings of Gyrus's own.
package hub

import (
	"context"
	"slices"
	"sync/atomic"

	"gyrus/engine"
	"gyrus/internal/brave"
	outside "gyrus/internal/hub"
	"gyrus/internal/parse"
	"gyrus/internal/registry"
	"gyrus/internal/secrets"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// Config holds the hub's parts.
type Config struct {
	Pool     *outside.Pool
	Secrets  *secrets.Box
	Registry registry.Client
	Brave    brave.Client
	// BraveKey serves the workspaces that have no key of their own or their organization's.
	BraveKey string
	// Builtin lists Gyrus's own tools.
	Builtin func() []schemas.BuiltinTool
}

// Hub runs the commands. It is safe for concurrent use.
type Hub struct {
	config Config
	engine *engine.Engine
	off    atomic.Pointer[switchedOff]
}

// New returns a hub.
func New(e *engine.Engine, config Config) *Hub {
	return &Hub{config: config, engine: e}
}

// administer checks a command's arguments, and returns a workspace of which the caller is an admin with manage access.
func (h *Hub) administer(ctx context.Context, caller schemas.Caller, args any, project string) (schemas.Workspace, error) {
	workspace, err := h.engine.Open(ctx, caller, args, project, schemas.Manage)
	if err == nil && !workspace.Role.Administers() {
		err = schemas.Errorf(schemas.Forbidden, "only an owner or admin can manage the tools of workspace %q", workspace.Name)
	}
	return workspace, err
}

// locate is administer for the workspace of a server. The built-in server's id is its workspace's.
func (h *Hub) locate(ctx context.Context, caller schemas.Caller, args any, named schemas.ServerArgs) (workspace schemas.Workspace, id schemas.ID, err error) {
	id = parse.ID(named.ID)
	home, err := h.engine.DB.ServerHome(ctx, id)
	if err != nil {
		return workspace, id, err
	}
	project := named.ProjectID
	if project == "" {
		project = home.String()
	}
	workspace, err = h.administer(ctx, caller, args, project)
	if schemas.CodeOf(err) == schemas.NotFound || err == nil && workspace.ID != home {
		err = schemas.Errorf(schemas.NotFound, "there is no such server")
	}
	return workspace, id, err
}

// administerOrganization refuses a key that is limited to some workspaces, since defaults reach them all.
func (h *Hub) administerOrganization(ctx context.Context, caller schemas.Caller, args any, id string) (schemas.ID, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.ID{}, err
	}
	organization := parse.ID(id)
	workspaces, err := h.engine.DB.Workspaces(ctx, caller)
	if err != nil {
		return organization, err
	}
	at := slices.IndexFunc(workspaces, func(w schemas.Workspace) bool { return w.OrganizationID == organization })
	switch {
	case at < 0:
		err = schemas.Errorf(schemas.NotFound, "there is no such organization")
	case !workspaces[at].OrganizationRole.Administers() || caller.Level != schemas.Manage || caller.Workspaces != nil:
		err = schemas.Errorf(schemas.Forbidden, "an organization's defaults need one of its admins, or an admin's manage key for all workspaces")
	}
	return organization, err
}
