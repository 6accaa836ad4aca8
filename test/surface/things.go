package surface

import (
	"bufio"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"gyrus/engine"
	"gyrus/engine/accounts"
	"gyrus/engine/documents"
	"gyrus/engine/enginetest"
	"gyrus/internal/auth"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	redirectURI = "http://127.0.0.1/callback"
	verifier    = "a-code-verifier-of-at-least-forty-three-characters"
)

type object = map[string]any

// make returns the id, name or text of a new thing.
func (o *Organization) make(kind string) string {
	for _, maker := range []func(string) any{o.makeMemory, o.makeFile, o.makeTool, o.makeAccess} {
		if made := maker(kind); made != nil {
			return fmt.Sprint(made)
		}
	}
	o.tb.Fatalf("an organization has no thing called %q", kind)
	return ""
}

// result calls an entry with the owner's key, and returns its JSON.
func result[Result any](o *Organization, as Credential, e Entry, args object) (r Result) {
	o.tb.Helper()
	answer := o.Call(o.tb, as, e, encode(args))
	if !answer.OK() || json.Unmarshal([]byte(answer.Text), &r) != nil {
		o.tb.Fatalf("%s: %s", e.Name, answer)
	}
	return r
}

// api calls a REST route with the owner's key. A "~" in its path stands for the workspace's.
func (o *Organization) api(method, route string, args object) object {
	o.tb.Helper()
	route = strings.Replace(route, "~", "/workspaces/"+o.Workspace.ID.String(), 1)
	return result[object](o, o.Key, Entry{Name: method + route}, args)
}

func (o *Organization) moment(confidence float64) object {
	return o.api("POST", rest+"~/memories", object{"kind": "Moment", "title": o.Secret, "body": o.text(), "confidence": confidence})
}

func (o *Organization) makeMemory(kind string) any {
	switch kind {
	case "sentence":
		return o.Sentence()
	case "query":
		return strings.TrimSuffix(text.Shorten(o.Sentence(), 60), "…")
	case "name":
		return o.name()
	case "moment":
		return o.moment(0.9)["id"]
	case "decision":
		return o.moment(0.9)["decision_id"]
	case "draft":
		return o.moment(0.5)["id"]
	case "memory":
		id := o.make("moment")
		return o.api("PUT", rest+"/memories/"+id, object{"title": o.Secret, "body": o.text()})["id"]
	case "conflict":
		edge := schemas.Edge{From: parse.ID(o.make("moment")), To: parse.ID(o.thing("memory")), Relation: schemas.Contradicts, Open: true}
		return enginetest.Must(edge.From, o.Engine.Update(o.tb.Context(), o.Workspace, engine.Worker("gate"), func(c *engine.Change) error {
			err := c.Load(o.tb.Context(), edge.From, edge.To)
			c.Decide("create", edge.From, "They may disagree.")
			c.Relate(edge)
			return err
		}))(o.tb)
	case "transcript":
		id := o.name()
		o.api("POST", rest+"/sessions", object{"workspace_id": o.Workspace.ID, "session_id": id, "entries": []object{{"key": id, "kind": "user", "text": o.text()}}})
		return id
	case "chats":
		return encode([]object{{"uuid": rand.Text(), "chat_messages": []object{{"sender": "human", "text": o.Sentence()}}}})
	case "briefing":
		return o.api("POST", rest+"~/briefings", nil)["id"]
	}
	return nil
}

// note returns the path of a new note that has two versions.
func (o *Organization) note(name string) any {
	o.api("PUT", rest+"/vault/notes/"+name, object{"content": o.text()})
	return o.api("POST", rest+"/vault/notes/"+name, object{"text": "See [[topic-1]]."})["path"]
}

func (o *Organization) makeFile(kind string) any {
	switch kind {
	case "note":
		return o.note(o.name())
	case "scratch":
		// Anyone may write to this path in a vault of their own, so it has no label.
		return o.note(rand.Text())
	case "document":
		return o.api("POST", rest+"~/documents", object{"name": o.name() + ".md", "content": o.text()})["path"]
	case "document_id":
		return o.api("GET", rest+"~/documents/"+o.thing("document"), nil)["id"]
	case "picture":
		library, picture := documents.New(o.Engine), []byte("GIF89a "+o.text())
		return enginetest.Must(library.SavePicture(o.tb.Context(), o.Owner.AsPerson(), o.thing("workspace"), o.name()+".gif", picture))(o.tb).ID
	case "object":
		return o.api("POST", rest+"~/objects", object{"name": o.name(), "type": "service", "description": o.text()})["id"]
	case "alias":
		alias := o.name()
		o.api("POST", rest+"~/aliases", object{"entity": o.thing("object"), "name": alias})
		return alias
	case "related":
		from := o.make("object")
		o.api("POST", rest+"~/relationships", object{"from": from, "name": "uses", "to": o.thing("object")})
		return from
	}
	return nil
}

func (o *Organization) makeTool(kind string) any {
	toolOf := func(server, name string) schemas.ID {
		tools := result[[]schemas.MCPTool](o, o.Key, Entry{Name: "GET" + admin + "/mcp-servers/" + server + "/tools"}, nil)
		return tools[slices.IndexFunc(tools, func(t schemas.MCPTool) bool { return t.ToolName == name })].ID
	}
	switch kind {
	case "conversation":
		return o.api("POST", rest+"~/conversations", object{"title": o.Secret})["id"]
	case "agent":
		// No worker runs, and a workspace may have only so many open runs.
		o.exec(`UPDATE agent_runs SET status = 'cancelled' WHERE workspace_id = $1 AND status = 'queued'`, o.Workspace.ID)
		return o.api("POST", rest+"~/agents", object{"name": o.name(), "instructions": o.text()})["id"]
	case "run":
		return o.api("POST", rest+"~/agents/"+o.make("agent")+"/runs", object{"input": o.text()})["id"]
	case "outside":
		return o.outside
	case "server":
		id := o.api("POST", admin+"/mcp-servers", object{"name": o.name(), "type": "http", "url": o.outside + "&for=" + o.Secret})["id"]
		result[any](o, o.Key, Entry{Name: fmt.Sprint("POST", admin, "/mcp-servers/", id, "/sync")}, nil)
		return id
	case "tool":
		return toolOf(o.thing("server"), "count")
	case "builtin":
		return toolOf(o.thing("workspace"), "get_memory")
	case "setting":
		o.api("PUT", admin+"/orgs/"+o.thing("organization")+"/tool-settings/get_memory", object{"enabled": true})
		return "get_memory"
	case "stream":
		response := o.open(o.tb, o.Key, http.MethodGet, "/api/mcp/sse/"+o.thing("workspace"), "", "") //nolint:bodyclose // It ends with the test's context.
		return enginetest.Must(url.Parse(nextEvent(o.tb, bufio.NewReader(response.Body))))(o.tb).Query().Get("sessionId")
	}
	return nil
}

var stylesheet = regexp.MustCompile(`/static/[^"]+\.css`)

func (o *Organization) makeAccess(kind string) any {
	ctx, person := o.tb.Context(), o.Owner.AsPerson()
	invite := func() schemas.NewInvitation {
		args := schemas.InviteArgs{WorkspaceID: o.thing("workspace"), Role: schemas.Viewer, Note: o.Secret}
		return enginetest.Must(accounts.New(o.Engine).Invite(ctx, person, args))(o.tb)
	}
	switch kind {
	case "workspace":
		return o.Workspace.ID
	case "organization":
		return o.Workspace.OrganizationID
	case "spare":
		o.exec(`DELETE FROM workspaces WHERE organization_id = $1 AND name = 'spare'`, o.Workspace.OrganizationID)
		return enginetest.Must(o.Engine.CreateWorkspace(ctx, person, schemas.CreateWorkspaceArgs{Name: "spare"}))(o.tb).ID
	case "owner":
		return o.Owner.Name
	case "member":
		return o.member(schemas.Member)
	case "invitation":
		return invite().ID
	case "link":
		return path.Base(invite().URL)
	case "key":
		return o.NewKey(schemas.Write).ID
	case "asset":
		return stylesheet.FindString(o.Send(o.tb, Credential{}, http.MethodGet, "/sign-in", "", "").Text)
	case "client":
		return o.api("POST", " /oauth/register", object{"client_name": "An app", "redirect_uris": []string{redirectURI}})["client_id"]
	case "challenge":
		return base64.RawURLEncoding.EncodeToString(auth.Hash(verifier))
	case "code":
		consent := Entry{Name: "POST /oauth/authorize", Person: true, Args: authorize + `, "answer": "allow", "workspaces": ["$workspace"]`}
		back := o.Call(o.tb, o.SignIn(o.Owner)(), consent, consent.Fill(o.Values(o.tb, consent)))
		return enginetest.Must(url.Parse(back.Text))(o.tb).Query().Get("code")
	case "token":
		args := object{"grant_type": "authorization_code", "client_id": o.thing("client"), "code": o.make("code"), "code_verifier": verifier}
		return result[object](o, Credential{}, Entry{Name: "POST /oauth/token", Person: true}, args)["access_token"]
	}
	return nil
}
