package commands

import "gyrus/schemas"

func reviewCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "list_memories", Title: "List the memories, the latest first", Route: "GET /workspaces/{workspace_id}/memories",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Review.Memories),
		},
		{
			Name: "list_versions", Title: "List a memory's earlier texts", Route: "GET /memories/{id}/versions",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Review.Versions), In: p.workspaceOf("id"),
		},
		{
			Name: "list_decisions", Title: "List the decisions, newest first", Route: "GET /workspaces/{workspace_id}/decisions",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Review.Decisions),
		},
		{
			Name: "list_inbox", Title: "List what waits for review", Route: "GET /workspaces/{workspace_id}/inbox",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Review.Inbox),
		},
		{
			Name: "answer_inbox", Title: "Approve, reject or keep both, for some items", Route: "POST /workspaces/{workspace_id}/inbox",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Review.Answer),
		},
		{
			Name: "edit_and_approve", Title: "Replace a draft's text, and approve it", Route: "POST /memories/{id}/approval",
			Toolset: Memory, Access: schemas.Manage, Effect: Changes, Handler: run(p.Review.EditAndApprove), In: p.workspaceOf("id"),
		},
		{
			Name: "settle_conflict", Title: "Settle a possible contradiction", Route: "POST /conflicts/settle",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Engine.Settle), In: p.workspaceOf("from"),
		},
	}
}
