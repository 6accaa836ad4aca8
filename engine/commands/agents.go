package commands

import "gyrus/schemas"

func agentCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "create_conversation", Title: "Start a conversation", Route: "POST /workspaces/{workspace_id}/conversations",
			Toolset: Agents, Access: schemas.Write, Effect: Adds, Handler: run(p.Chat.Create),
			Description: "Start a conversation with a workspace's memory. Pass its id to send_message.",
		},
		{
			Name: "send_message", Title: "Ask the memory", Route: "POST /conversations/{conversation_id}/messages",
			Toolset: Agents, Access: schemas.Write, Effect: Adds, Handler: run(p.Chat.Send), In: p.conversationWorkspace,
			Description: "Ask a question in a conversation. The answer cites the memories that it used. If the server has no LLM, the answer is the best passages and says so.",
		},
		{
			Name: "list_conversations", Title: "List conversations", Route: "GET /workspaces/{workspace_id}/conversations",
			Toolset: Agents, Access: schemas.Read, Effect: Reads, Handler: run(p.Chat.List),
			Description: "List your conversations in a workspace, newest first.",
		},
		{
			Name: "get_conversation", Title: "Read a conversation", Route: "GET /conversations/{conversation_id}",
			Toolset: Agents, Access: schemas.Read, Effect: Reads, Handler: run(p.Chat.Read), In: p.conversationWorkspace,
			Description: "Read the latest messages of a conversation, with their answers and citations.",
		},
		{
			Name: "delete_conversation", Title: "Delete a conversation", Route: "DELETE /conversations/{conversation_id}",
			Toolset: Agents, Access: schemas.Write, Effect: Changes, Handler: run(p.Chat.Delete), In: p.conversationWorkspace,
		},
		{
			Name: "list_agents", Title: "List agents", Route: "GET /workspaces/{workspace_id}/agents",
			Toolset: Agents, Access: schemas.Read, Effect: Reads, Handler: run(p.Agents.List),
			Description: "List a workspace's agents, each with the start of its instructions and the toolsets that it may use.",
		},
		{
			Name: "create_agent", Title: "Create an agent", Route: "POST /workspaces/{workspace_id}/agents",
			Toolset: Agents, Access: schemas.Manage, Effect: Adds, Handler: run(p.Agents.Create),
			Description: "Create an agent: a name, instructions and the toolsets that it may use. This needs manage access.",
		},
		{
			Name: "get_agent", Title: "Read an agent", Route: "GET /workspaces/{workspace_id}/agents/{agent}",
			Toolset: Agents, Access: schemas.Read, Effect: Reads, Handler: run(p.Agents.Get),
		},
		{
			Name: "replace_agent", Title: "Replace an agent's description", Route: "PUT /workspaces/{workspace_id}/agents/{agent}",
			Toolset: Agents, Access: schemas.Manage, Effect: Changes, Handler: run(p.Agents.Replace),
		},
		{
			Name: "delete_agent", Title: "Delete an agent with its runs", Route: "DELETE /workspaces/{workspace_id}/agents/{agent}",
			Toolset: Agents, Access: schemas.Manage, Effect: Changes, Handler: run(p.Agents.Delete),
		},
		{
			Name: "trigger_agent", Title: "Run an agent", Route: "POST /workspaces/{workspace_id}/agents/{agent}/runs",
			Toolset: Agents, Access: schemas.Write, Effect: Changes, Handler: run(p.Agents.Trigger), OpenWorld: true,
			Description: "Start a run of an agent in the background. It gets only those of its toolsets that you have too, and what it writes passes the gate. Follow it with get_agent_run.",
		},
		{
			Name: "list_agent_runs", Title: "List an agent's runs", Route: "GET /workspaces/{workspace_id}/agents/{agent}/runs",
			Toolset: Agents, Access: schemas.Read, Effect: Reads, Handler: run(p.Agents.Runs),
			Description: "List an agent's runs with their statuses, newest first.",
		},
		{
			Name: "get_agent_run", Title: "Read a run", Route: "GET /runs/{run_id}",
			Toolset: Agents, Access: schemas.Read, Effect: Reads, Handler: run(p.Agents.Run), In: p.runWorkspace,
			Description: "Read a run: its status (queued, running, completed, failed or cancelled), its output, and its steps, which are the LLM's replies and its tool calls.",
		},
		{
			Name: "cancel_agent_run", Title: "Cancel a run", Route: "POST /runs/{run_id}/cancel",
			Toolset: Agents, Access: schemas.Write, Effect: Changes, Handler: run(p.Agents.Cancel), In: p.runWorkspace, Idempotent: true,
			Description: "Stop a run. What it has already done stays done.",
		},
	}
}
