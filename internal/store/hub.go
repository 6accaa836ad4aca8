package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/internal/parse"
	"gyrus/internal/secrets"
	"gyrus/schemas"
)

// Server is an outside MCP server as it is stored.
type Server struct {
	ID, WorkspaceID      schemas.ID
	Name                 string
	Enabled              bool
	Type                 schemas.ServerType
	Command              string
	Args                 []string
	Env                  secrets.Sealed
	URL                  string
	Headers              secrets.Sealed
	CreatedAt, UpdatedAt time.Time
}

const serverColumns = `id, workspace_id, name, enabled, type, command, args, env, url, headers, created_at, updated_at`

var scanServer = pgx.RowToStructByName[Server]

// Servers returns a workspace's servers, oldest first.
func (q Queries) Servers(ctx context.Context, workspace schemas.ID) ([]Server, error) {
	return collect(ctx, q, scanServer, `SELECT `+serverColumns+` FROM hub_servers WHERE workspace_id = $1 ORDER BY id`, workspace)
}

// Server returns a server of any workspace, or NotFound. In a transaction it locks the row.
func (q Queries) Server(ctx context.Context, id schemas.ID) (Server, error) {
	return one(ctx, q, "server", scanServer, `SELECT `+serverColumns+` FROM hub_servers WHERE id = $1 FOR UPDATE`, id)
}

// ServerHome returns the id of a server's workspace. That of a built-in server is its own id.
func (q Queries) ServerHome(ctx context.Context, id schemas.ID) (schemas.ID, error) {
	return one(ctx, q, "server", pgx.RowTo[schemas.ID], `SELECT coalesce((SELECT workspace_id FROM hub_servers WHERE id = $1), $1)`, id)
}

// SaveServer adds or replaces a server, or fails with Conflict if its name is taken.
func (q Queries) SaveServer(ctx context.Context, s Server) error {
	_, err := q.Exec(ctx, `INSERT INTO hub_servers (`+serverColumns+`, name_key) VALUES (`+placeholders(serverColumns)+`, $13)
		ON CONFLICT (id) DO UPDATE SET name = $3, enabled = $4, type = $5, command = $6, args = $7, env = $8, url = $9, headers = $10,
			updated_at = $12, name_key = $13`,
		s.ID, s.WorkspaceID, s.Name, s.Enabled, s.Type, s.Command, s.Args, s.Env, s.URL, s.Headers, s.CreatedAt, s.UpdatedAt, NameKey(s.Name))
	if isDuplicate(err) {
		return schemas.Errorf(schemas.Conflict, "a server named %q already exists", s.Name)
	}
	return err
}

// DeleteServer removes a server with its tools.
func (q Queries) DeleteServer(ctx context.Context, id schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM hub_servers WHERE id = $1`, id)
	return err
}

// WorkspaceCreatedAt returns when a workspace was made.
func (q Queries) WorkspaceCreatedAt(ctx context.Context, id schemas.ID) (time.Time, error) {
	return one(ctx, q, "workspace", pgx.RowTo[time.Time], `SELECT created_at FROM workspaces WHERE id = $1`, id)
}

// HoldWorkspace waits for the workspace's writer, and keeps out the next until the transaction ends. It stamps nothing.
func (q Queries) HoldWorkspace(ctx context.Context, id schemas.ID) error {
	_, err := one(ctx, q, "workspace", pgx.RowTo[schemas.ID], `SELECT id FROM workspaces WHERE id = $1 FOR NO KEY UPDATE`, id)
	return err
}

// MirrorTools makes a server's tools those of its catalog, and keeps their ids and switches.
func (q Queries) MirrorTools(ctx context.Context, server schemas.ID, catalog []schemas.ToolDefinition, now time.Time) error {
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE hub_tools SET offered = false WHERE server_id = $1`, server)
	for _, tool := range catalog {
		batch.Queue(`INSERT INTO hub_tools (server_id, name, description, input_schema, created_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (server_id, name) DO UPDATE SET description = $3, input_schema = $4, offered = true`,
			server, tool.ToolName, tool.Description, tool.InputSchema, now)
	}
	batch.Queue(`DELETE FROM hub_tools WHERE server_id = $1 AND enabled AND NOT offered`, server)
	return q.SendBatch(ctx, batch).Close()
}

const toolColumns = `id, server_id, name AS tool_name, description, input_schema, enabled, created_at`

// scanTool leaves empty the fields that only a built-in tool has.
var scanTool = pgx.RowToStructByNameLax[schemas.MCPTool]

// Tools returns a server's mirrored tools by name.
func (q Queries) Tools(ctx context.Context, server schemas.ID) ([]schemas.MCPTool, error) {
	return collect(ctx, q, scanTool, `SELECT `+toolColumns+` FROM hub_tools WHERE server_id = $1 AND offered ORDER BY name`, server)
}

// SwitchTool sets whether a tool is enabled, unless that is nil, and returns it or NotFound.
func (q Queries) SwitchTool(ctx context.Context, server, id schemas.ID, enabled *bool) (schemas.MCPTool, error) {
	return one(ctx, q, "tool", scanTool,
		`UPDATE hub_tools SET enabled = coalesce($3, enabled) WHERE server_id = $1 AND id = $2 AND offered RETURNING `+toolColumns, server, id, enabled)
}

// Callable is a tool that may be called, with its server.
type Callable struct {
	ServerID   schemas.ID
	ServerName string
	schemas.ToolDefinition
}

// Callables returns a page of the enabled tools of a workspace's enabled servers.
// A server's id or name, and a tool's name, narrow it unless they are empty.
func (q Queries) Callables(ctx context.Context, workspace schemas.ID, server, tool string, offset, limit int) ([]Callable, error) {
	return collect(ctx, q, pgx.RowToStructByName[Callable], `
		SELECT s.id AS server_id, s.name AS server_name, t.name AS tool_name, t.description, t.input_schema
		FROM hub_servers s JOIN hub_tools t ON t.server_id = s.id
		WHERE s.workspace_id = $1 AND s.enabled AND t.enabled AND t.offered AND ($2 IN ('', s.name_key) OR s.id = $3) AND $4 IN ('', t.name)
		ORDER BY s.id, t.name OFFSET $5 LIMIT $6`, workspace, NameKey(server), parse.ID(server), tool, offset, limit)
}

// Route is what a call needs to know: the server, and the tool's schema, which is nil unless the tool may be called.
type Route struct {
	Server
	InputSchema []byte
}

// Route finds an enabled server of a workspace by id or name, or fails with NotFound.
func (q Queries) Route(ctx context.Context, workspace schemas.ID, server, tool string) (Route, error) {
	return one(ctx, q, "server", pgx.RowToStructByName[Route], `SELECT `+serverColumns+`,
			(SELECT input_schema FROM hub_tools t WHERE server_id = s.id AND t.name = $4 AND t.enabled AND offered) AS input_schema
		FROM hub_servers s WHERE workspace_id = $1 AND enabled AND (name_key = $2 OR id = $3)`, workspace, NameKey(server), parse.ID(server), tool)
}

// ToolSetting is what one workspace or organization says of a built-in tool.
type ToolSetting struct {
	Owner schemas.ID
	Tool  string
	// Enabled is nil where the owner inherits it.
	Enabled   *bool
	Config    secrets.Sealed
	UpdatedAt time.Time
}

// ToolSettings returns the settings of some workspaces and organizations, by tool.
func (q Queries) ToolSettings(ctx context.Context, owners ...schemas.ID) ([]ToolSetting, error) {
	return collect(ctx, q, pgx.RowToStructByName[ToolSetting],
		`SELECT owner_id AS owner, tool, enabled, config, updated_at FROM tool_settings WHERE owner_id = ANY($1) ORDER BY tool`, owners)
}

// CheckToolSwitch refuses a built-in tool that a workspace has switched off, or has left to an organization that has.
func (q Queries) CheckToolSwitch(ctx context.Context, workspace schemas.Workspace, tool string) error {
	enabled, err := one(ctx, q, "setting", pgx.RowTo[bool], `SELECT coalesce(
		(SELECT enabled FROM tool_settings WHERE owner_id = $1 AND tool = $3), (SELECT enabled FROM tool_settings WHERE owner_id = $2 AND tool = $3), true)`,
		workspace.ID, workspace.OrganizationID, tool)
	if err == nil && !enabled {
		err = schemas.Errorf(schemas.Forbidden, "%s is disabled in workspace %q; an admin can enable it under Built-in tools", tool, workspace.Name)
	}
	return err
}

// SaveToolSetting changes the switch unless that is nil, and merges the
// configuration, where a nil value removes the entry. A setting that is left empty is removed.
func (q Queries) SaveToolSetting(ctx context.Context, s ToolSetting) error {
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO tool_settings AS old (owner_id, workspace_id, organization_id, tool, enabled, config, updated_at)
		VALUES ($1, (SELECT id FROM workspaces WHERE id = $1), (SELECT id FROM organizations WHERE id = $1), $2, $3, jsonb_strip_nulls($4), $5)
		ON CONFLICT (owner_id, tool) DO UPDATE SET enabled = coalesce($3, old.enabled), config = jsonb_strip_nulls(old.config || $4), updated_at = $5`,
		s.Owner, s.Tool, s.Enabled, s.Config, s.UpdatedAt)
	batch.Queue(`DELETE FROM tool_settings WHERE owner_id = $1 AND enabled IS NULL AND config = '{}'`, s.Owner)
	return q.SendBatch(ctx, batch).Close()
}

// DeleteToolSetting removes a setting, and reports whether there was one.
func (q Queries) DeleteToolSetting(ctx context.Context, owner schemas.ID, tool string) (bool, error) {
	result, err := q.Exec(ctx, `DELETE FROM tool_settings WHERE owner_id = $1 AND tool = $2`, owner, tool)
	return result.RowsAffected() > 0, err
}

// ToolsSwitchedOff names the built-in tools that any workspace or organization has disabled.
func (q Queries) ToolsSwitchedOff(ctx context.Context) ([]string, error) {
	return collect(ctx, q, pgx.RowTo[string], `SELECT DISTINCT tool FROM tool_settings WHERE NOT enabled`)
}
