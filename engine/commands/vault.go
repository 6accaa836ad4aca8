package commands

import "gyrus/schemas"

func vaultCommands(p Parts) []*Command {
	return []*Command{
		{
			Name: "memory_search", Title: "Search the notes", Route: "GET /vault/search",
			Toolset: Vault, Access: schemas.Read, Effect: Reads, Handler: run(p.Vault.Search), In: p.vaultWorkspace,
			Description: "Find notes by meaning and by exact words, best first; among equals, recent and much-linked ones lead. Each hit has its path, a snippet, and the place from which memory_read can start.",
		},
		{
			Name: "memory_read", Title: "Read a note", Route: "GET /vault/notes/{path...}",
			Toolset: Vault, Access: schemas.Read, Effect: Reads, Handler: run(p.Vault.Read), In: p.vaultWorkspace,
			Description: "Read a note exactly as it was written, with its version, tags, links and backlinks. A call returns at most 64 KiB; while next_offset is not null, pass it as offset to read on.",
		},
		{
			Name: "memory_write", Title: "Write a note", Route: "PUT /vault/notes/{path...}",
			Toolset: Vault, Access: schemas.Write, Effect: Changes, Handler: run(p.Vault.Write), In: p.vaultWorkspace, Idempotent: true, BodyBytesMax: 2 * schemas.MaxFileText,
			Description: "Create a Markdown note, or replace all of its text; earlier versions are kept. [[Wikilinks]], #tags and front matter are understood. " +
				"To change a note that you read, pass its version as expect_version so that nobody's edit is overwritten. A pending result waits for a person: pass on its review_url.",
		},
		{
			Name: "memory_append", Title: "Append to a note", Route: "POST /vault/notes/{path...}",
			Toolset: Vault, Access: schemas.Write, Effect: Adds, Handler: run(p.Vault.Append), In: p.vaultWorkspace,
			Description: "Add text at the end of a note, creating the note if need be. It is atomic, so use it for logs and lists that others write to as well.",
		},
		{
			Name: "memory_link", Title: "Link two notes", Route: "POST /vault/links",
			Toolset: Vault, Access: schemas.Write, Effect: Adds, Handler: run(p.Vault.Link), In: p.vaultWorkspace, Idempotent: true,
			Description: "Add a [[wikilink]] at the end of one note to another, unless it already links there.",
		},
		{
			Name: "memory_list", Title: "List the notes", Route: "GET /vault/notes",
			Toolset: Vault, Access: schemas.Read, Effect: Reads, Handler: run(p.Vault.List), In: p.vaultWorkspace,
			Description: "List the paths of the notes in order, 200 to a page. If there is a next_cursor, pass it as cursor for the next page.",
		},
		{
			Name: "list_note_versions", Title: "List a note's versions", Route: "GET /vault/versions/{path...}",
			Toolset: Vault, Access: schemas.Read, Effect: Reads, Handler: run(p.Vault.History), In: p.vaultWorkspace,
		},
		{
			Name: "restore_note_version", Title: "Restore an earlier version of a note", Route: "POST /vault/versions/{path...}",
			Toolset: Vault, Access: schemas.Write, Effect: Changes, Handler: run(p.Vault.Restore), In: p.vaultWorkspace,
		},
	}
}
