package commands

import "gyrus/schemas"

func memoryCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "list_workspaces", Title: "List workspaces", Route: "GET /workspaces",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.PageWorkspaces), In: noWorkspace,
			Description: "List the workspaces that you can use, with the default and the selected one. Call it first: writes need a workspace's id or name. Of many, it gives a page: narrow it with query, or pass next_cursor as cursor.",
		},
		{
			Name: "select_workspace", Title: "Select a workspace", Route: "POST /workspaces/{workspace_id}/select",
			Toolset: Memory, Access: schemas.Read, Effect: Adds, Handler: run(p.Engine.SelectWorkspace), Idempotent: true,
			Description: "Choose the workspace for tools that are given none. Unless this conversation was given a workspace of its own, the choice is kept on your credential and other conversations switch too, so prefer to pass workspace_id. It grants no access.",
		},
		{
			Name: "get_workspace_context", Title: "Orient in a workspace", Route: "GET /workspaces/{workspace_id}/context",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Context), AlwaysLoad: true,
			Description: "Orient yourself at the start of a conversation: a profile of what lasts, where the last session ended, the pinned memories, the Routines and Facts on a topic, counts, and drafts that await approval.",
		},
		{
			Name: "search_memory", Title: "Search memory", Route: "GET /workspaces/{workspace_id}/search",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Search),
			Description: "Find memories by meaning and by exact words, best first, each with a snippet. Use it for a quick look, a name or an error code; use retrieve_memory to prepare for a task. A hit with newer_id may be outdated by that memory. get_memory gives a hit's whole text.",
		},
		{
			Name: "get_memory", Title: "Read a memory", Route: "GET /memories/{id}",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Get), In: p.workspaceOf("id"),
			Description: "Read one memory whole, whatever its status: its text, source, confidence, strength, relations and claims. " +
				"A claim's id can go in a write's replaces, or to manage_memory to retire it.",
		},
		{
			Name: "retrieve_memory", Title: "Retrieve for a task", Route: "POST /workspaces/{workspace_id}/retrieve",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Retrieve), AlwaysLoad: true,
			Description: "Call this before you answer or act. It returns a packet arranged for your intent: Facts, the best Routine, past Moments, evidence, warnings and unsettled conflicts. " +
				"Intents: execute (do a task), plan, answer (a question), verify (check a claim), debug (past failures first). Afterwards pass retrieved_ids to record_outcome.",
		},
		{
			Name: "explore_memory_graph", Title: "Explore the graph", Route: "GET /memories/{id}/graph",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Explore), In: p.workspaceOf("id"),
			Description: "With entity: all that is currently known of a person, service, place or other thing, and the entities related to it; as_of shows an earlier time. With id: the memories one or two relations away from one: where it came from, what supports or contradicts it, what happened before and after. Check each node's status: only active ones are current.",
		},
		{
			Name: "draft_memory", Title: "Remember one thing", Route: "POST /workspaces/{workspace_id}/memories",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Engine.Draft), AlwaysLoad: true,
			Description: "Remember one Fact, Routine or Moment now. The gate answers create, merge (partly known), discard (known) or quarantine (contradicts a protected memory). " +
				"If you know what it corrects, put those claim or memory ids in replaces. " +
				"Then read the result: retired lists the claims that it ended, and similar lists close claims that are still current. " +
				"If one in similar is no longer true, send the same learning again with its claim_id in replaces; leave those that are still true. " +
				"Give a confidence of 0.75 or more for it to be used at once; otherwise it is pending until approved.",
		},
		{
			Name: "reflect_session", Title: "Remember a session's learnings", Route: "POST /workspaces/{workspace_id}/reflections",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Engine.Reflect),
			Description: "At the end of a task or conversation, store up to 25 learnings that would help next time: decisions, preferences, how something was done, what failed and why. " +
				"Each passes the gate as in draft_memory, in order, and may name what it corrects in replaces. " +
				"Read each result's similar: where a claim there is no longer true, send that learning again with the claim_id in replaces. One invalid item refuses the whole batch.",
		},
		{
			Name: "manage_memory", Title: "Manage a memory", Route: "POST /memories/{id}/actions",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Engine.Manage), In: p.workspaceOf("id"),
			Description: "edit: give a memory a new title or body, which passes the gate. retire: end one claim that is no longer true, by the claim's id; if something else is true now, use draft_memory with replaces instead. " +
				"pin: stop decay, rank first and protect from contradiction; unpin. archive: hide; restore: show again. forget: purge for good, only when the user asks. rate: value 1 or -1. " +
				"approve or reject a pending draft. revert: undo a decision, by its decision_id or by a memory's id for its latest. What a person wrote needs manage access.",
		},
		{
			Name: "record_outcome", Title: "Report how memories served", Route: "POST /workspaces/{workspace_id}/outcomes",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Engine.RecordOutcome), In: p.outcomeWorkspace,
			Description: "When a task ends, say what each retrieved memory did, so that later retrieval improves. helpful: raises its confidence. unused: costs a little strength. " +
				"misleading: lowers its confidence and warns later readers. outdated: expires the whole memory, so if only one of its claims is outdated, give that claim_id from get_memory.",
		},
		{
			Name: "edit_memory", Title: "Replace a memory's text", Route: "PUT /memories/{id}",
			Toolset: Memory, Access: schemas.Write, Effect: Changes, Handler: run(p.Engine.Edit), In: p.workspaceOf("id"),
		},
	}
}

func briefingCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "get_latest_briefing", Title: "Read the weekly briefing", Route: "GET /workspaces/{workspace_id}/briefings/latest",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Upkeep.LatestBriefing),
			Description: "Read a workspace's latest weekly briefing: a headline, how the week differed from the one before, themes, connections to older memories, " +
				"valuable memories that have lain unused, open commitments, and facts that changed. Each item cites memory ids for get_memory.",
		},
		{
			Name: "list_briefings", Title: "List the briefings, the latest first", Route: "GET /workspaces/{workspace_id}/briefings",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Upkeep.Briefings),
		},
		{
			Name: "get_briefing", Title: "Read a briefing", Route: "GET /workspaces/{workspace_id}/briefings/{id}",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Upkeep.Briefing),
		},
		{
			Name: "make_briefing", Title: "Make a briefing on the last seven days", Route: "POST /workspaces/{workspace_id}/briefings",
			Toolset: Memory, Access: schemas.Write, Effect: Adds, Handler: run(p.Upkeep.MakeBriefing),
		},
	}
}
