package schemas

import (
	"encoding/json"
	"time"
)

// ServerType says how an MCP server is reached.
type ServerType string

// The types of server. The Builtin one is Gyrus itself.
const (
	Builtin ServerType = "builtin"
	Stdio   ServerType = "stdio"
	SSE     ServerType = "sse"
	HTTP    ServerType = "http"
)

// Masked stands for a secret's value in an answer. Sent back, it keeps the stored value.
const Masked = "********"

// MCPServer is an entry in a workspace's registry. The values of Env and Headers are Masked.
type MCPServer struct {
	ID        ID                `json:"id"`
	ProjectID ID                `json:"projectId"`
	Name      string            `json:"name"`
	Enabled   bool              `json:"enabled"`
	Type      ServerType        `json:"type"`
	Command   string            `json:"command"`
	Args      []string          `json:"args"`
	Env       map[string]string `json:"env"`
	URL       string            `json:"url"`
	Headers   map[string]string `json:"headers"`
	CreatedAt time.Time         `json:"createdAt"`
	UpdatedAt time.Time         `json:"updatedAt"`
}

// ToolDefinition is what a server says of one of its tools.
type ToolDefinition struct {
	ToolName    string          `json:"toolName"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// BuiltinTool is one of Gyrus's own tools.
type BuiltinTool struct {
	ToolDefinition
	Toolset string
	// Repeatable is set if a second call with the same arguments does no harm and reaches nothing outside.
	Repeatable bool
}

// SettingLevel says where a built-in tool's setting comes from.
type SettingLevel string

// The levels, nearest first.
const (
	FromProject      SettingLevel = "project"
	FromOrganization SettingLevel = "org"
	FromEnvironment  SettingLevel = "global"
)

// MCPTool is a tool in the mirror. Only a built-in one has Config, whose values are Masked, and InheritedFrom.
type MCPTool struct {
	ID       ID `json:"id"`
	ServerID ID `json:"serverId"`
	ToolDefinition
	Enabled       bool              `json:"enabled"`
	CreatedAt     time.Time         `json:"createdAt"`
	Config        map[string]string `json:"config,omitzero"`
	InheritedFrom SettingLevel      `json:"inheritedFrom,omitempty"`
}

// ToolSetting is an organization's default for a built-in tool. The values of Config are Masked.
type ToolSetting struct {
	OrgID     ID                `json:"orgId"`
	ToolName  string            `json:"toolName"`
	Enabled   bool              `json:"enabled"`
	Config    map[string]string `json:"config"`
	UpdatedAt time.Time         `json:"updatedAt"`
}

// Deleted is the result of a command that removes something.
type Deleted struct {
	Deleted bool `json:"deleted"`
}

// ProjectArgs name a workspace in the admin API.
type ProjectArgs struct {
	ProjectID string `json:"projectId,omitempty" validate:"max=200" doc:"Workspace id or name."`
}

// ServerArgs name a server.
type ServerArgs struct {
	ProjectArgs
	ID string `json:"id" validate:"notblank,max=200"`
}

// ServerFields are the settings of a server. One that is left out stays as it is.
type ServerFields struct {
	Name    *string           `json:"name,omitempty" validate:"omitnil,notblank,max=200"`
	Enabled *bool             `json:"enabled,omitempty"`
	Type    ServerType        `json:"type,omitempty" validate:"omitempty,oneof=stdio sse http"`
	Command *string           `json:"command,omitempty" validate:"omitnil,max=2000" doc:"The program of a stdio server. No shell reads it."`
	Args    []string          `json:"args,omitempty" validate:"max=100,dive,max=8000" doc:"Its arguments. ${NAME} stands for that value of env."`
	Env     map[string]string `json:"env,omitempty" validate:"max=100,dive,keys,max=200,endkeys,max=16000" doc:"Replaces all its variables. The value ******** keeps the stored one."`
	URL     *string           `json:"url,omitempty" validate:"omitnil,max=2000" doc:"The address of an sse or http server. In the path or query, ${NAME} stands for that value of env."`
	Headers map[string]string `json:"headers,omitempty" validate:"max=100,dive,keys,max=200,endkeys,max=16000" doc:"Replaces all its headers. ${NAME} stands for that value of env. The value ******** keeps the stored one."`
}

// CreateServerArgs describe a new server.
type CreateServerArgs struct {
	ProjectArgs
	ServerFields
}

// UpdateServerArgs change a server.
type UpdateServerArgs struct {
	ServerArgs
	ServerFields
}

// SettingFields change a tool's setting. One that is left out stays as it is.
type SettingFields struct {
	Enabled *bool             `json:"enabled,omitempty"`
	Config  map[string]string `json:"config,omitempty" validate:"max=10,dive,keys,max=200,endkeys,max=2000" doc:"For a built-in tool. An empty value removes that entry."`
}

// UpdateToolArgs change a tool of a workspace.
type UpdateToolArgs struct {
	ServerArgs
	ToolID string `json:"toolId" validate:"notblank,max=200"`
	SettingFields
	Inherit bool `json:"inherit,omitempty" doc:"Drop the workspace's own setting of a built-in tool."`
}

// OrgArgs name an organization.
type OrgArgs struct {
	OrgID string `json:"orgId" validate:"notblank,max=200"`
}

// OrgToolArgs name an organization's default for a tool.
type OrgToolArgs struct {
	OrgArgs
	ToolName string `json:"toolName" validate:"notblank,max=200"`
}

// SetOrgToolArgs change an organization's default for a tool.
type SetOrgToolArgs struct {
	OrgToolArgs
	SettingFields
}

// RegistrySearchArgs are a search of the official MCP registry.
type RegistrySearchArgs struct {
	ProjectArgs
	Query string `json:"q,omitempty" validate:"max=200" doc:"Part of a server's name."`
	Limit *int   `json:"limit,omitempty" validate:"omitnil,min=1,max=100" doc:"How many servers. Default: 30."`
}

// RegistryServerArgs name a server of the official registry.
type RegistryServerArgs struct {
	ProjectArgs
	Name string `json:"name" validate:"notblank,max=200"`
}

// InstallArgs add a server from the official registry.
type InstallArgs struct {
	ProjectArgs
	ServerName string        `json:"serverName" validate:"notblank,max=200"`
	Name       string        `json:"name,omitempty" validate:"max=200" doc:"What to call it here. Default: serverName."`
	Config     InstallConfig `json:"config,omitzero"`
}

// InstallConfig holds the values that a registry's entry asks for.
type InstallConfig struct {
	Env  map[string]string `json:"env,omitempty" validate:"max=100,dive,keys,max=200,endkeys,max=16000" doc:"A value for each of the entry's inputs, by name."`
	Type ServerType        `json:"type,omitempty" validate:"omitempty,oneof=stdio sse http" doc:"Only the entry's options of this type."`
}

// RegistryServer is the latest version of an entry in the official registry.
type RegistryServer struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description"`
	Version     string `json:"version"`
	Status      string `json:"status"`
	Repository  string `json:"repository,omitempty"`
	// Options are the ways in which Gyrus can run it, in the order that installing tries them.
	Options []InstallOption `json:"options"`
}

// InstallOption is one way to run a registry's server.
type InstallOption struct {
	Type ServerType `json:"type"`
	// Target is the address, or the program with the package.
	Target string         `json:"target"`
	Inputs []InstallInput `json:"inputs"`
}

// InstallInput is a value that an installation takes in config.env.
type InstallInput struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"isRequired"`
	Secret      bool   `json:"isSecret"`
}

// HubListArgs are the arguments of mcp_servers_list.
type HubListArgs struct {
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	Server      string `json:"server,omitempty" validate:"max=200" doc:"Only this server, by name or id, with each tool's input_schema."`
	Tool        string `json:"tool,omitempty" validate:"max=200" doc:"Only the tools of this name, with their input_schema."`
	Offset      int    `json:"offset,omitempty" validate:"min=0" doc:"The next_offset of the page before."`
}

// HubList is the result of mcp_servers_list.
type HubList struct {
	Servers    []HubServer `json:"servers"`
	NextOffset int         `json:"next_offset,omitempty"`
}

// HubServer is a server with those of its tools that are on one page.
type HubServer struct {
	ID    ID        `json:"id"`
	Name  string    `json:"name"`
	Tools []HubTool `json:"tools"`
}

// HubTool is a tool that can be called.
type HubTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
}

// HubCallArgs are the arguments of mcp_servers_call.
type HubCallArgs struct {
	Server      string         `json:"server" validate:"notblank,max=200" doc:"The server's name or id, from mcp_servers_list."`
	Tool        string         `json:"tool" validate:"notblank,max=200" doc:"The tool's name."`
	Arguments   map[string]any `json:"arguments,omitempty" doc:"The tool's arguments, as its input_schema describes them."`
	WorkspaceID string         `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
}

// HubResult is what an outside tool returned: MCP's content blocks, and its structured content if it has any.
type HubResult struct {
	Content    json.RawMessage `json:"content"`
	Structured json.RawMessage `json:"structured_content,omitempty"`
}

// WebSearchArgs are the arguments of brave_web_search.
type WebSearchArgs struct {
	Query       string `json:"query" validate:"notblank,max=400" doc:"What to search for, in at most 50 words."`
	Count       *int   `json:"count,omitempty" validate:"omitnil,min=1,max=20" doc:"How many results. Default: 10."`
	Offset      int    `json:"offset,omitempty" validate:"min=0,max=9" doc:"How many pages to skip."`
	Freshness   string `json:"freshness,omitempty" validate:"max=30" doc:"Only pages from the past day (pd), week (pw), month (pm) or year (py), or a range such as 2024-01-01to2024-06-30."`
	Country     string `json:"country,omitempty" validate:"max=3" doc:"The two-letter code of the country to search from."`
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
}

// WebSearchResult is the result of brave_web_search.
type WebSearchResult struct {
	Results []WebHit `json:"results"`
}

// WebHit is one page that a web search found.
type WebHit struct {
	Title       string `json:"title"`
	URL         string `json:"url"`
	Description string `json:"description"`
	Age         string `json:"age,omitempty"`
}
