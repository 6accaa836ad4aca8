package commands

import "gyrus/schemas"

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
