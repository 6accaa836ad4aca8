package commands

import "gyrus/schemas"

func graphCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "list_entities", Title: "List the entities", Route: "GET /workspaces/{workspace_id}/entities",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Entities),
		},
		{
			Name: "get_entity", Title: "Read an entity", Route: "GET /workspaces/{workspace_id}/entities/{entity...}",
			Toolset: Memory, Access: schemas.Read, Effect: Reads, Handler: run(p.Engine.Entity),
		},
		{
			Name: "join_entities", Title: "Join two entities", Route: "POST /workspaces/{workspace_id}/aliases",
			Toolset: Graph, Access: schemas.Manage, Effect: Changes, Handler: run(p.Objects.Join),
		},
		{
			Name: "part_entities", Title: "Part a name from an entity", Route: "DELETE /workspaces/{workspace_id}/aliases",
			Toolset: Graph, Access: schemas.Manage, Effect: Changes, Handler: run(p.Objects.Part),
		},
		{
			Name: "create_object", Title: "Create an object", Route: "POST /workspaces/{workspace_id}/objects",
			Toolset: Graph, Access: schemas.Write, Effect: Adds, Handler: run(p.Objects.Create),
			Description: "Create a typed object, such as a person, a service or a project, with properties and the aliases by which memories mention it. No two objects share a name or an alias.",
		},
		{
			Name: "update_object", Title: "Change an object", Route: "PATCH /workspaces/{workspace_id}/objects/{object}",
			Toolset: Graph, Access: schemas.Write, Effect: Changes, Handler: run(p.Objects.Update), Idempotent: true,
			Description: "Change an object, as a new version. What you leave out stays. Properties are merged, and null removes one; aliases replace the list.",
		},
		{
			Name: "get_object", Title: "Read an object", Route: "GET /workspaces/{workspace_id}/objects/{object}",
			Toolset: Graph, Access: schemas.Read, Effect: Reads, Handler: run(p.Objects.Get),
			Description: "Read an object by its id, name or alias: its properties, its relationships in both directions, and the memories that mention it by any of its names.",
		},
		{
			Name: "search_objects", Title: "Search the objects", Route: "GET /workspaces/{workspace_id}/objects",
			Toolset: Graph, Access: schemas.Read, Effect: Reads, Handler: run(p.Objects.Search),
			Description: "Find objects by meaning and by exact words in their names, aliases and properties, optionally of one type. With neither a query nor a type, it lists them by name.",
		},
		{
			Name: "delete_object", Title: "Delete an object", Route: "DELETE /workspaces/{workspace_id}/objects/{object}",
			Toolset: Graph, Access: schemas.Write, Effect: Changes, Handler: run(p.Objects.Delete),
			Description: "Archive an object with its relationships; the memories that mention it stay. Reverting the decision_id brings it back. What a person wrote needs manage access.",
		},
		{
			Name: "create_relationship", Title: "Relate two objects", Route: "POST /workspaces/{workspace_id}/relationships",
			Toolset: Graph, Access: schemas.Write, Effect: Changes, Handler: run(p.Objects.Relate), Idempotent: true,
			Description: "Add a named, directed relationship between two objects, such as Billing depends_on Redis. Repeating it can change its description.",
		},
		{
			Name: "delete_relationship", Title: "Delete a relationship", Route: "DELETE /workspaces/{workspace_id}/relationships",
			Toolset: Graph, Access: schemas.Write, Effect: Changes, Handler: run(p.Objects.Unrelate),
			Description: "End a relationship between two objects. It stays in the graph of earlier times, and reverting the decision_id brings it back.",
		},
	}
}
