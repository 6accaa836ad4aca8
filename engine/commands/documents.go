package commands

import "gyrus/schemas"

func documentCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "save_document", Title: "Save a document", Route: "POST /workspaces/{workspace_id}/documents",
			Toolset: Documents, Access: schemas.Write, Effect: Changes, Handler: run(p.Documents.Save), Idempotent: true,
			Upload: &Upload{
				Name: "upload_document", Title: "Save the request's body as a document", Route: "PUT /workspaces/{workspace_id}/documents/{name...}",
				Argument: "content_base64", BodyBytesMax: schemas.MaxDocumentFile,
			},
			Description: "Store a Markdown, text, HTML, PDF or DOCX document, so that search_memory finds its passages and retrieve_memory cites them as evidence. " +
				"Saving under a name that exists makes a new version of that document.",
		},
		{
			Name: "list_documents", Title: "List the documents", Route: "GET /workspaces/{workspace_id}/documents",
			Toolset: Documents, Access: schemas.Read, Effect: Reads, Handler: run(p.Documents.List),
			Description: "List a workspace's documents by name. If there is a next_cursor, pass it as cursor for the next page.",
		},
		{
			Name: "get_document", Title: "Read a document", Route: "GET /workspaces/{workspace_id}/documents/{name...}",
			Toolset: Documents, Access: schemas.Read, Effect: Reads, Handler: run(p.Documents.Get), In: p.workspaceOf("id"),
			Description: "Read a document's text, by its id or name. Start at the offset or page of a search hit's place; while next_offset is not null, pass it as offset to read on.",
		},
	}
}
