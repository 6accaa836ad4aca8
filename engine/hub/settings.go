package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"time"

	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// The built-in tool that has a configuration, and its one entry.
const (
	WebSearchTool = "brave_web_search"
	APIKeyEntry   = "api_key"
)

// builtin returns the tools that have settings. list_workspaces acts in no workspace, so none can switch it off.
func (h *Hub) builtin() []schemas.BuiltinTool {
	return slices.DeleteFunc(h.config.Builtin(), func(t schemas.BuiltinTool) bool { return t.ToolName == "list_workspaces" })
}

// chain is the settings of one tool that reach a workspace, nearest first.
type chain []store.ToolSetting

func chainOf(settings []store.ToolSetting, workspace schemas.Workspace, tool string) (c chain) {
	for _, owner := range []schemas.ID{workspace.ID, workspace.OrganizationID} {
		if at := slices.IndexFunc(settings, func(s store.ToolSetting) bool { return s.Owner == owner && s.Tool == tool }); at >= 0 {
			c = append(c, settings[at])
		}
	}
	return c
}

func (c chain) enabled() bool {
	for _, setting := range c {
		if setting.Enabled != nil {
			return *setting.Enabled
		}
	}
	return true
}

func (h *Hub) chain(ctx context.Context, workspace schemas.Workspace, tool string) (chain, error) {
	settings, err := h.engine.DB.ToolSettings(ctx, workspace.ID, workspace.OrganizationID)
	return chainOf(settings, workspace, tool), err
}

func (h *Hub) builtinTools(ctx context.Context, workspace schemas.Workspace) ([]schemas.MCPTool, error) {
	created, createdErr := h.engine.DB.WorkspaceCreatedAt(ctx, workspace.ID)
	settings, err := h.engine.DB.ToolSettings(ctx, workspace.ID, workspace.OrganizationID)
	var tools []schemas.MCPTool
	for _, builtin := range h.builtin() {
		c := chainOf(settings, workspace, builtin.ToolName)
		tool := schemas.MCPTool{
			ID: builtinToolID(workspace.ID, builtin.ToolName), ServerID: workspace.ID, ToolDefinition: builtin.ToolDefinition,
			Enabled: c.enabled(), CreatedAt: created, Config: map[string]string{}, InheritedFrom: schemas.FromEnvironment,
		}
		if tool.ToolName == WebSearchTool && h.config.BraveKey != "" {
			tool.Config[APIKeyEntry] = schemas.Masked
		}
		for _, setting := range slices.Backward(c) {
			maps.Copy(tool.Config, setting.Config.Masked())
			if tool.InheritedFrom = schemas.FromOrganization; setting.Owner == workspace.ID {
				tool.InheritedFrom = schemas.FromProject
			}
		}
		tools = append(tools, tool)
	}
	return tools, cmp.Or(createdErr, err)
}

// builtinToolID derives a version 8 UUID, so that built-in tools need no rows.
func builtinToolID(workspace schemas.ID, tool string) schemas.ID {
	sum := sha256.Sum256(append(workspace[:], tool...))
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80
	return schemas.ID(sum[:16])
}

func (h *Hub) updateBuiltin(ctx context.Context, workspace schemas.Workspace, args schemas.UpdateToolArgs) (schemas.MCPTool, error) {
	builtin, id := h.builtin(), parse.ID(args.ToolID)
	at := slices.IndexFunc(builtin, func(t schemas.BuiltinTool) bool { return builtinToolID(workspace.ID, t.ToolName) == id })
	if at < 0 {
		return schemas.MCPTool{}, schemas.Errorf(schemas.NotFound, "there is no such tool")
	}
	if err := h.set(ctx, workspace.ID, builtin[at].ToolName, args.SettingFields, args.Inherit); err != nil {
		return schemas.MCPTool{}, err
	}
	tools, err := h.builtinTools(ctx, workspace)
	return tools[at], err
}

// set changes what a workspace or an organization says of a tool, after dropping what it said if afresh is set.
func (h *Hub) set(ctx context.Context, owner schemas.ID, tool string, fields schemas.SettingFields, afresh bool) error {
	values := map[string]string{}
	for name, value := range fields.Config {
		if tool != WebSearchTool || name != APIKeyEntry {
			return schemas.Errorf(schemas.Invalid, "config: %s has no entry %q; only %s has one, %s", tool, name, WebSearchTool, APIKeyEntry)
		}
		if value != schemas.Masked {
			values[name] = strings.TrimSpace(value)
		}
	}
	config, err := h.config.Secrets.Seal(owner, values, nil)
	if err != nil {
		return err
	}
	for name, value := range values {
		if value == "" {
			config[name] = nil
		}
	}
	defer h.off.Store(new(switchedOff))
	return h.engine.DB.InTx(ctx, func(q store.Queries) error {
		if afresh {
			if _, err := q.DeleteToolSetting(ctx, owner, tool); err != nil {
				return err
			}
		}
		return q.SaveToolSetting(ctx, store.ToolSetting{Owner: owner, Tool: tool, Enabled: fields.Enabled, Config: config, UpdatedAt: h.engine.Now()})
	})
}

// OrgSettings lists an organization's defaults.
func (h *Hub) OrgSettings(ctx context.Context, caller schemas.Caller, args schemas.OrgArgs) ([]schemas.ToolSetting, error) {
	organization, err := h.administerOrganization(ctx, caller, args, args.OrgID)
	if err != nil {
		return nil, err
	}
	stored, err := h.engine.DB.ToolSettings(ctx, organization)
	settings := []schemas.ToolSetting{}
	for _, s := range stored {
		settings = append(settings, schemas.ToolSetting{
			OrgID: organization, ToolName: s.Tool, Enabled: chain{s}.enabled(), Config: s.Config.Masked(), UpdatedAt: s.UpdatedAt,
		})
	}
	return settings, err
}

// SetOrgSetting changes an organization's default for a tool.
func (h *Hub) SetOrgSetting(ctx context.Context, caller schemas.Caller, args schemas.SetOrgToolArgs) (schemas.ToolSetting, error) {
	organization, err := h.administerOrganization(ctx, caller, args, args.OrgID)
	if err != nil {
		return schemas.ToolSetting{}, err
	}
	if !slices.ContainsFunc(h.builtin(), func(t schemas.BuiltinTool) bool { return t.ToolName == args.ToolName }) {
		return schemas.ToolSetting{}, schemas.Errorf(schemas.NotFound, "there is no built-in tool named %q", args.ToolName)
	}
	if err := h.set(ctx, organization, args.ToolName, args.SettingFields, false); err != nil {
		return schemas.ToolSetting{}, err
	}
	settings, err := h.OrgSettings(ctx, caller, args.OrgArgs)
	if at := slices.IndexFunc(settings, func(s schemas.ToolSetting) bool { return s.ToolName == args.ToolName }); at >= 0 {
		return settings[at], nil
	}
	return schemas.ToolSetting{OrgID: organization, ToolName: args.ToolName, Enabled: true, Config: map[string]string{}, UpdatedAt: h.engine.Now()}, err
}

// DeleteOrgSetting removes an organization's default for a tool.
func (h *Hub) DeleteOrgSetting(ctx context.Context, caller schemas.Caller, args schemas.OrgToolArgs) (schemas.Deleted, error) {
	organization, err := h.administerOrganization(ctx, caller, args, args.OrgID)
	if err != nil {
		return schemas.Deleted{}, err
	}
	deleted, err := h.engine.DB.DeleteToolSetting(ctx, organization, args.ToolName)
	return schemas.Deleted{Deleted: deleted}, err
}

// switchedOff remembers which tools are disabled anywhere at all, so that the
// others cost no query. Another replica's change is seen within offFreshFor.
type switchedOff struct {
	tools  []string
	readAt time.Time
}

const offFreshFor = time.Second

func (h *Hub) toolsOff(ctx context.Context) ([]string, error) {
	known := h.off.Load()
	if known != nil && time.Since(known.readAt) <= offFreshFor {
		return known.tools, nil
	}
	tools, err := h.engine.DB.ToolsSwitchedOff(ctx)
	if err == nil {
		h.off.CompareAndSwap(known, &switchedOff{tools, time.Now()}) // Unless a setting was changed meanwhile.
	}
	return tools, err
}

// CheckSwitch refuses a built-in tool that is switched off in a workspace.
func (h *Hub) CheckSwitch(ctx context.Context, workspace schemas.Workspace, tool string) error {
	if off, err := h.toolsOff(ctx); err != nil || !slices.Contains(off, tool) {
		return err
	}
	return h.engine.DB.CheckToolSwitch(ctx, workspace, tool)
}

// Disabled names the built-in tools that are off in every workspace that a caller reaches.
func (h *Hub) Disabled(ctx context.Context, caller schemas.Caller) ([]string, error) {
	off, err := h.toolsOff(ctx)
	if err != nil || len(off) == 0 {
		return nil, err
	}
	workspaces, err := h.engine.DB.Workspaces(ctx, caller)
	if err != nil || len(workspaces) == 0 {
		return nil, err
	}
	var owners []schemas.ID
	for _, w := range workspaces {
		owners = append(owners, w.ID, w.OrganizationID)
	}
	settings, err := h.engine.DB.ToolSettings(ctx, owners...)
	return slices.DeleteFunc(slices.Clone(off), func(tool string) bool {
		return slices.ContainsFunc(workspaces, func(w schemas.Workspace) bool { return chainOf(settings, w, tool).enabled() })
	}), err
}
