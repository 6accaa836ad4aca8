// Package surface lists everything that a server answers, each with arguments
// that work. The tests in cmd/gyrus walk the list for isolation and for speed.
package surface

import (
	"slices"
	"strings"
)

// Access says who, besides the organization's owner, may use an entry.
type Access int

// The kinds of access. Another organization gets nothing of the owner's by any of them.
const (
	// Public needs no credential.
	Public Access = iota
	// Read is open to a read key and to a viewer.
	Read
	// Private is open to the owner's own keys, and to no other person.
	Private
	// Admin is closed to a read key and to a viewer, though it stores nothing.
	Admin
	// Write is closed to them, and stores something.
	Write
)

// Entry is one thing that the server answers.
type Entry struct {
	// Name is a pattern of one of the server's muxes, or "tool", "prompt", "resource" or "method" and a name.
	Name   string
	Access Access
	// Args is the inside of a JSON object, in which $thing is one of an Organization's things, and
	// $new_thing one that is made for the call. They fill the path's wildcards; the rest are the query or the body.
	Args string
	// Person is set where keys are refused.
	Person bool
	// Lenient is set where an id from another organization may be passed over, or fails as one item of several.
	Lenient bool
}

const (
	rest      = " /api/v1"
	workspace = "/workspaces/{workspace_id}"
	admin     = " /api/admin"
	site      = " /w/{workspace}"
	fact      = `"kind": "Fact", "title": "Heard today", "body": "$new_sentence", "confidence": 0.9`
	edit      = `"title": "Corrected", "body": "$new_sentence"`
	agent     = `"name": "$new_name", "instructions": "Tidy the notes.", "tools": ["memory"]`
	remote    = `"name": "$new_name", "type": "http", "url": "$outside"`
	authorize = `"?client_id": "$client", "?response_type": "code", "?code_challenge_method": "S256", "?code_challenge": "$challenge"`
)

// one is an entry. Under a workspace's path, its arguments start with that workspace.
func one(access Access, name, args string) []Entry {
	for _, wildcard := range []string{"workspace", "workspace_id"} {
		if strings.Contains(name, "{"+wildcard+"}") {
			args = strings.TrimSuffix(`"`+wildcard+`": "$workspace", `+args, ", ")
		}
	}
	return []Entry{{Name: name, Access: access, Args: args}}
}

// both is a REST route and the tool that runs the same command.
func both(access Access, tool, route, args string) []Entry {
	entry := one(access, route, args)[0]
	return []Entry{{Name: "tool " + tool, Access: access, Args: entry.Args}, entry}
}

func each(change func(*Entry), groups ...[]Entry) []Entry {
	entries := slices.Concat(groups...)
	for i := range entries {
		change(&entries[i])
	}
	return entries
}

func byPerson(groups ...[]Entry) []Entry { return each(func(e *Entry) { e.Person = true }, groups...) }
func lenient(groups ...[]Entry) []Entry  { return each(func(e *Entry) { e.Lenient = true }, groups...) }

// Table is every entry. A name may come several times, with other arguments.
var Table = slices.Concat(memory, notesAndFiles, agents, hub, protocol, open, byPerson(members, pages, settings))

// Mounts are the patterns that only lead on to another mux, whose own patterns are in the Table.
var Mounts = []string{"/", "/api/v1/", "/api/admin/", "/api/mcp/sse/"}

var memory = slices.Concat(
	both(Read, "list_workspaces", "GET"+rest+"/workspaces", ``),
	one(Write, "POST"+rest+"/projects", `"name": "harbour", "remote": "example.test/harbour"`),
	one(Write, "POST"+rest+"/sessions", `"workspace_id": "$workspace", "session_id": "today", "entries": [{"key": "$new_name", "kind": "user", "text": "$new_sentence"}]`),
	one(Read, "GET"+rest+workspace+"/sessions", ``),
	one(Read, "GET"+rest+workspace+"/sessions/{session_id}", `"session_id": "$transcript"`),
	one(Write, "DELETE"+rest+workspace+"/sessions/{session_id}", `"session_id": "$new_transcript"`),
	both(Read, "select_workspace", "POST"+rest+workspace+"/select", ``),
	both(Read, "get_workspace_context", "GET"+rest+workspace+"/context", `"topic": "$new_query"`),
	both(Read, "search_memory", "GET"+rest+workspace+"/search", `"query": "$new_query"`),
	both(Read, "retrieve_memory", "POST"+rest+workspace+"/retrieve", `"intent": "answer", "query": "$new_query"`),
	both(Read, "get_memory", "GET"+rest+"/memories/{id}", `"id": "$memory"`),
	both(Read, "explore_memory_graph", "GET"+rest+"/memories/{id}/graph", `"id": "$memory", "depth": 2`),
	both(Write, "draft_memory", "POST"+rest+workspace+"/memories", fact+`, "source_refs": ["$memory"]`),
	both(Write, "reflect_session", "POST"+rest+workspace+"/reflections", `"learnings": [{`+fact+`}]`),
	both(Write, "manage_memory", "POST"+rest+"/memories/{id}/actions", `"id": "$new_moment", "action": "pin"`),
	one(Write, "tool manage_memory", `"id": "$new_moment", "action": "forget"`),
	one(Write, "tool manage_memory", `"id": "$new_decision", "action": "revert"`),
	both(Write, "record_outcome", "POST"+rest+workspace+"/outcomes", `"outcome": "success", "items": [{"memory_id": "$new_moment", "assessment": "helpful"}]`),
	one(Write, "PUT"+rest+"/memories/{id}", `"id": "$new_moment", `+edit),
	one(Write, "POST"+rest+"/conflicts/settle", `"from": "$new_conflict", "to": "$memory", "keep": "both"`),
	one(Read, "GET"+rest+workspace+"/memories", ``),
	one(Read, "GET"+rest+workspace+"/decisions", ``),
	lenient(one(Read, "GET"+rest+workspace+"/decisions", `"memory_id": "$memory"`)),
	one(Read, "GET"+rest+workspace+"/inbox", ``),
	lenient(one(Write, "POST"+rest+workspace+"/inbox", `"items": ["$new_draft"], "action": "approve"`)),
	one(Write, "POST"+rest+"/memories/{id}/approval", `"id": "$new_draft", `+edit),
	one(Read, "GET"+rest+"/memories/{id}/versions", `"id": "$memory"`),
	one(Write, "POST"+rest+workspace+"/briefings", ``),
	one(Read, "GET"+rest+workspace+"/briefings", ``),
	both(Read, "get_latest_briefing", "GET"+rest+workspace+"/briefings/latest", ``),
	one(Read, "GET"+rest+workspace+"/briefings/{id}", `"id": "$new_briefing"`),
	one(Read, "GET"+rest+workspace+"/members", ``),
)

var members = slices.Concat(
	one(Write, "PUT"+rest+workspace+"/members/{id}", `"id": "$new_member", "role": "admin"`),
	one(Write, "DELETE"+rest+workspace+"/members/{id}", `"id": "$new_member"`),
	one(Write, "POST"+rest+workspace+"/invitations", `"role": "member"`),
	one(Write, "DELETE"+rest+workspace+"/invitations/{id}", `"id": "$new_invitation"`),
)

var notesAndFiles = slices.Concat(
	both(Read, "memory_read", "GET"+rest+"/vault/notes/{path...}", `"path": "$note"`),
	both(Read, "memory_list", "GET"+rest+"/vault/notes", ``),
	both(Read, "memory_search", "GET"+rest+"/vault/search", `"query": "$new_query"`),
	both(Write, "memory_write", "PUT"+rest+"/vault/notes/{path...}", `"path": "$new_scratch", "content": "$new_sentence"`),
	both(Write, "memory_append", "POST"+rest+"/vault/notes/{path...}", `"path": "$new_scratch", "text": "$new_sentence"`),
	both(Write, "memory_link", "POST"+rest+"/vault/links", `"from": "$new_scratch", "to": "$note"`),
	one(Read, "GET"+rest+"/vault/versions/{path...}", `"path": "$note"`),
	one(Write, "POST"+rest+"/vault/versions/{path...}", `"path": "$new_scratch", "version": 1`),

	both(Write, "save_document", "POST"+rest+workspace+"/documents", `"name": "$new_name.md", "content": "$new_sentence"`),
	one(Write, "PUT"+rest+workspace+"/documents/{name...}", `"name": "$new_name.md", "@body": "$new_sentence"`),
	both(Read, "get_document", "GET"+rest+workspace+"/documents/{name...}", `"name": "$document"`),
	lenient(one(Read, "tool get_document", `"workspace_id": "$workspace", "id": "$document_id"`)),
	both(Read, "list_documents", "GET"+rest+workspace+"/documents", ``),

	one(Read, "tool explore_memory_graph", `"workspace_id": "$workspace", "entity": "$object"`),
	one(Read, "GET"+rest+workspace+"/entities", ``),
	one(Read, "GET"+rest+workspace+"/entities/{entity...}", `"entity": "$object", "depth": 2`),
	one(Write, "POST"+rest+workspace+"/aliases", `"entity": "$new_object", "name": "$new_name"`),
	one(Write, "DELETE"+rest+workspace+"/aliases", `"entity": "$object", "name": "$new_alias"`),
	both(Write, "create_object", "POST"+rest+workspace+"/objects", `"name": "$new_name", "type": "service"`),
	both(Read, "get_object", "GET"+rest+workspace+"/objects/{object}", `"object": "$object"`),
	both(Read, "search_objects", "GET"+rest+workspace+"/objects", `"query": "$new_query"`),
	one(Read, "tool search_objects", `"workspace_id": "$workspace", "type": "service"`),
	both(Write, "update_object", "PATCH"+rest+workspace+"/objects/{object}", `"object": "$new_object", "description": "$new_sentence"`),
	both(Write, "delete_object", "DELETE"+rest+workspace+"/objects/{object}", `"object": "$new_object"`),
	both(Write, "create_relationship", "POST"+rest+workspace+"/relationships", `"from": "$new_object", "name": "uses", "to": "$object"`),
	both(Write, "delete_relationship", "DELETE"+rest+workspace+"/relationships", `"from": "$new_related", "name": "uses", "to": "$object"`),
)

var agents = slices.Concat(
	both(Write, "create_conversation", "POST"+rest+workspace+"/conversations", ``),
	both(Private, "get_conversation", "GET"+rest+"/conversations/{conversation_id}", `"conversation_id": "$conversation"`),
	both(Read, "list_conversations", "GET"+rest+workspace+"/conversations", ``),
	both(Write, "send_message", "POST"+rest+"/conversations/{conversation_id}/messages", `"conversation_id": "$conversation", "message": "$new_query"`),
	one(Write, "DELETE"+rest+"/conversations/{conversation_id}", `"conversation_id": "$new_conversation"`),
	both(Write, "create_agent", "POST"+rest+workspace+"/agents", agent),
	one(Read, "GET"+rest+workspace+"/agents/{agent}", `"agent": "$agent"`),
	both(Read, "list_agents", "GET"+rest+workspace+"/agents", ``),
	one(Write, "PUT"+rest+workspace+"/agents/{agent}", `"agent": "$new_agent", `+agent),
	one(Write, "DELETE"+rest+workspace+"/agents/{agent}", `"agent": "$new_agent"`),
	both(Write, "trigger_agent", "POST"+rest+workspace+"/agents/{agent}/runs", `"agent": "$new_agent"`),
	both(Read, "get_agent_run", "GET"+rest+"/runs/{run_id}", `"run_id": "$run"`),
	both(Read, "list_agent_runs", "GET"+rest+workspace+"/agents/{agent}/runs", `"agent": "$agent"`),
	both(Write, "cancel_agent_run", "POST"+rest+"/runs/{run_id}/cancel", `"run_id": "$new_run"`),
)

const (
	project  = `"projectId": "$workspace"`
	server   = project + `, "id": "$server"`
	orgTool  = `"orgId": "$organization", "toolName": "$new_setting"`
	registry = `"name": "` + registryName + `"`
)

var hub = slices.Concat(
	both(Admin, "mcp_servers_call", "POST"+rest+workspace+"/hub/calls", `"server": "$server", "tool": "echo", "arguments": {"text": "hello"}`),
	both(Read, "mcp_servers_list", "GET"+rest+workspace+"/hub/tools", ``),
	both(Admin, "brave_web_search", "POST"+rest+workspace+"/hub/web-searches", `"query": "memory servers"`),
	one(Admin, "GET"+admin+"/mcp-servers", project),
	one(Write, "POST"+admin+"/mcp-servers", project+`, `+remote),
	one(Admin, "GET"+admin+"/mcp-servers/{id}", server),
	one(Admin, "GET"+admin+"/mcp-servers/{id}", `"id": "$server"`),
	one(Write, "PATCH"+admin+"/mcp-servers/{id}", server+`, "name": "$new_name"`),
	one(Write, "DELETE"+admin+"/mcp-servers/{id}", project+`, "id": "$new_server"`),
	one(Admin, "POST"+admin+"/mcp-servers/{id}/inspect", server),
	one(Write, "POST"+admin+"/mcp-servers/{id}/sync", server),
	one(Admin, "GET"+admin+"/mcp-servers/{id}/tools", server),
	one(Write, "PATCH"+admin+"/mcp-servers/{id}/tools/{toolId}", `"id": "$server", "toolId": "$tool", "enabled": false`),
	one(Admin, "GET"+admin+"/mcp-registry/search", project+`, "q": "notes"`),
	one(Admin, "GET"+admin+"/mcp-registry/servers/{name...}", project+`, `+registry),
	one(Write, "POST"+admin+"/mcp-registry/install", project+`, "serverName": "`+registryName+`", "name": "$new_name"`),
	one(Admin, "GET"+admin+"/orgs/{orgId}/tool-settings", `"orgId": "$organization"`),
	one(Write, "PUT"+admin+"/orgs/{orgId}/tool-settings/{toolName}", orgTool+`, "enabled": true`),
	one(Write, "DELETE"+admin+"/orgs/{orgId}/tool-settings/{toolName}", orgTool),
)

const readMemory = `"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_memory", "arguments": {"id": "$memory"}}`

var protocol = slices.Concat(
	one(Read, "/mcp", readMemory),
	one(Read, "/mcp/{$}", readMemory),
	one(Read, "/api/mcp", readMemory),
	one(Read, "/api/mcp/{$}", readMemory),
	one(Read, openStream, `"projectId": "$workspace", `+readMemory),
	one(Admin, "POST /api/mcp/sse/{projectId}/message", `"projectId": "$workspace", "?sessionId": "$stream", "jsonrpc": "2.0", "id": 1, "method": "ping"`),
	one(Read, "method tools/list", ``),
	one(Read, "method prompts/list", ``),
	one(Read, "method resources/list", ``),
	one(Read, "method resources/templates/list", ``),
	one(Read, "resource vault://notes/{+path}", `"uri": "vault://notes/$note"`),
	one(Read, "prompt orient", `"workspace": "$workspace"`),
	one(Read, "prompt reflect", `"workspace": "$workspace"`),
	one(Read, "prompt review_inbox", `"workspace": "$workspace"`),
	one(Read, Metrics, ``),
)

// Metrics is the one entry that names nothing of an organization, and is closed to all but the first.
const Metrics = "GET /metrics"

// crossOrigin is a public endpoint with its preflight.
func crossOrigin(method, path, args string) []Entry {
	return slices.Concat(one(Public, method+" "+path, args), one(Public, "OPTIONS "+path, ``))
}

var open = slices.Concat(
	one(Public, "GET /healthz", ``),
	one(Public, "GET /readyz", ``),
	one(Public, "GET"+rest+"/openapi.json", ``),
	one(Public, "GET /static/", `"@path": "$asset"`),
	crossOrigin("GET", "/.well-known/oauth-protected-resource", ``),
	crossOrigin("GET", "/.well-known/oauth-protected-resource/mcp", ``),
	crossOrigin("GET", "/.well-known/oauth-protected-resource/api/mcp", ``),
	crossOrigin("GET", "/.well-known/oauth-protected-resource/mcp/{$}", ``),
	crossOrigin("GET", "/.well-known/oauth-protected-resource/api/mcp/{$}", ``),
	crossOrigin("GET", "/.well-known/oauth-authorization-server", ``),
	crossOrigin("POST", "/oauth/register", `"redirect_uris": ["`+redirectURI+`"]`),
	byPerson(
		crossOrigin("POST", "/oauth/token", `"grant_type": "authorization_code", "client_id": "$client", "code": "$new_code", "code_verifier": "`+verifier+`"`),
		crossOrigin("POST", "/oauth/revoke", `"client_id": "$client", "token": "$new_token"`),
		one(Public, "GET /sign-in", ``),
		one(Public, "POST /sign-in", `"name": "$owner", "password": "`+password+`"`),
		one(Public, "GET /welcome/{token}", `"token": "$new_link"`),
		one(Public, "POST /welcome/{token}", `"token": "$new_link", "name": "$new_name", "password": "`+password+`"`),
	),
)
