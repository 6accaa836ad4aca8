package commands

import "gyrus/schemas"

func adminCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "list_mcp_servers", Title: "List a workspace's servers", Route: "GET /mcp-servers",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.Servers), In: noWorkspace,
		},
		{
			Name: "create_mcp_server", Title: "Add an outside server", Route: "POST /mcp-servers",
			Toolset: Admin, Access: schemas.Manage, Effect: Adds, Handler: run(p.Hub.CreateServer), In: noWorkspace,
		},
		{
			Name: "get_mcp_server", Title: "Read a server", Route: "GET /mcp-servers/{id}",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.Server), In: noWorkspace,
		},
		{
			Name: "update_mcp_server", Title: "Change a server", Route: "PATCH /mcp-servers/{id}",
			Toolset: Admin, Access: schemas.Manage, Effect: Changes, Handler: run(p.Hub.UpdateServer), In: noWorkspace,
		},
		{
			Name: "delete_mcp_server", Title: "Delete a server", Route: "DELETE /mcp-servers/{id}",
			Toolset: Admin, Access: schemas.Manage, Effect: Changes, Handler: run(p.Hub.DeleteServer), In: noWorkspace,
		},
		{
			Name: "inspect_mcp_server", Title: "List a server's live tools, saving nothing", Route: "POST /mcp-servers/{id}/inspect",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.Inspect), In: noWorkspace, OpenWorld: true,
		},
		{
			Name: "sync_mcp_server", Title: "Mirror a server's tools", Route: "POST /mcp-servers/{id}/sync",
			Toolset: Admin, Access: schemas.Manage, Effect: Changes, Handler: run(p.Hub.Sync), In: noWorkspace, OpenWorld: true,
		},
		{
			Name: "list_mcp_tools", Title: "List a server's mirrored tools", Route: "GET /mcp-servers/{id}/tools",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.Tools), In: noWorkspace,
		},
		{
			Name: "update_mcp_tool", Title: "Switch or configure a tool", Route: "PATCH /mcp-servers/{id}/tools/{toolId}",
			Toolset: Admin, Access: schemas.Manage, Effect: Changes, Handler: run(p.Hub.UpdateTool), In: noWorkspace,
		},
		{
			Name: "search_mcp_registry", Title: "Search the official MCP registry", Route: "GET /mcp-registry/search",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.SearchRegistry), In: noWorkspace, OpenWorld: true,
		},
		{
			Name: "get_registry_server", Title: "Read an entry of the registry", Route: "GET /mcp-registry/servers/{name...}",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.RegistryServer), In: noWorkspace, OpenWorld: true,
		},
		{
			Name: "install_mcp_server", Title: "Add and sync a server from the registry", Route: "POST /mcp-registry/install",
			Toolset: Admin, Access: schemas.Manage, Effect: Adds, Handler: run(p.Hub.Install), In: noWorkspace, OpenWorld: true,
		},
		{
			Name: "list_tool_settings", Title: "List an organization's defaults", Route: "GET /orgs/{orgId}/tool-settings",
			Toolset: Admin, Access: schemas.Manage, Effect: Reads, Handler: run(p.Hub.OrgSettings), In: noWorkspace,
		},
		{
			Name: "set_tool_setting", Title: "Set an organization's default for a tool", Route: "PUT /orgs/{orgId}/tool-settings/{toolName}",
			Toolset: Admin, Access: schemas.Manage, Effect: Changes, Handler: run(p.Hub.SetOrgSetting), In: noWorkspace,
		},
		{
			Name: "delete_tool_setting", Title: "Remove an organization's default for a tool", Route: "DELETE /orgs/{orgId}/tool-settings/{toolName}",
			Toolset: Admin, Access: schemas.Manage, Effect: Changes, Handler: run(p.Hub.DeleteOrgSetting), In: noWorkspace,
		},
	}
}

func memberCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "list_members", Title: "List the members", Route: "GET /workspaces/{workspace_id}/members",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Accounts.Members),
		},
		{
			Name: "set_role", Title: "Change a member's role (needs an admin's dashboard session)", Route: "PUT /workspaces/{workspace_id}/members/{id}",
			Toolset: Memory, Access: schemas.Manage, Effect: Changes, Handler: run(p.Accounts.SetRole),
		},
		{
			Name: "remove_member", Title: "Remove a member from the organization (needs an admin's dashboard session)", Route: "DELETE /workspaces/{workspace_id}/members/{id}",
			Toolset: Memory, Access: schemas.Manage, Effect: Changes, Handler: run(p.Accounts.Remove),
		},
		{
			Name: "invite", Title: "Make an invitation link (needs an admin's dashboard session)", Route: "POST /workspaces/{workspace_id}/invitations",
			Toolset: Memory, Access: schemas.Manage, Effect: Adds, Handler: run(p.Accounts.Invite), Secret: true,
		},
		{
			Name: "withdraw_invitation", Title: "Withdraw an invitation (needs an admin's dashboard session)", Route: "DELETE /workspaces/{workspace_id}/invitations/{id}",
			Toolset: Memory, Access: schemas.Manage, Effect: Changes, Handler: run(p.Accounts.Withdraw),
		},
	}
}
