package commands

import "gyrus/schemas"

func sessionCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "capture_session", Title: "Add what was said in a conversation", Route: "POST /sessions",
			Toolset: Memory, Access: schemas.Write, Effect: Adds, Handler: run(p.Sessions.Capture), Idempotent: true, BodyBytesMax: 4 << 20,
		},
		{
			Name: "list_sessions", Title: "List the sessions, the latest first", Route: "GET /workspaces/{workspace_id}/sessions",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Sessions.List),
		},
		{
			Name: "get_session", Title: "Read a session, and what it taught", Route: "GET /workspaces/{workspace_id}/sessions/{session_id}",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Sessions.Get),
		},
		{
			Name: "forget_session", Title: "Forget a session, and what it taught", Route: "DELETE /workspaces/{workspace_id}/sessions/{session_id}",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Sessions.Forget),
		},
		{
			Name: "open_project", Title: "Find a project's workspace, or make it", Route: "POST /projects",
			Toolset: Memory, Access: schemas.Read, Effect: Adds, Handler: run(p.Engine.OpenProject), In: noWorkspace, Idempotent: true,
		},
	}
}
