package dashboard_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"gyrus/engine/enginetest"
	"gyrus/internal/parse"
	"gyrus/internal/pgtest"
	"gyrus/schemas"
	"gyrus/test/browser"
	"gyrus/test/gyrustest"
)

// tour is a person in a browser and an agent on MCP, on one server.
type tour struct {
	*browser.Browser
	t      *testing.T
	server *gyrustest.Server
	agent  *gyrustest.Client
	// base is the address of the workspace's pages.
	base, workspace string
}

func (u *tour) useWorkspace(name string) {
	u.workspace = u.server.Run("workspace", "create", name)
	u.base = u.server.URL + "/w/" + u.workspace
}

func (u *tour) write(body string, confidence float64) schemas.WriteResult {
	args := gyrustest.Fact(u.workspace, body)
	args["confidence"] = confidence
	return gyrustest.Call[schemas.WriteResult](u.agent, "draft_memory", args)
}

func (u *tour) expect(id schemas.ID, status schemas.Status) {
	u.t.Helper()
	if got := gyrustest.Call[schemas.MemoryDetail](u.agent, "get_memory", gyrustest.Args{"id": id}).Status; got != status {
		u.t.Fatalf("the memory is %s, want %s", got, status)
	}
}

func (u *tour) press(keys ...input.Key) { enginetest.Must(0, u.Page.Keyboard.Type(keys...))(u.t) }

// copied is the text that the page offers to copy.
func (u *tour) copied() string {
	return u.Eval(`() => document.querySelector(".copy pre").textContent`)
}

// rest gets a route with a key, and decodes the answer.
func (u *tour) rest(key, path string, into any) int {
	request := enginetest.Must(http.NewRequest(http.MethodGet, u.server.URL+"/api/v1"+path, nil))(u.t)
	request.Header.Set("X-API-Key", key)
	response, err := http.DefaultClient.Do(request)
	enginetest.Must(0, err)(u.t)
	defer response.Body.Close()
	enginetest.Must(0, json.NewDecoder(response.Body).Decode(into))(u.t)
	return response.StatusCode
}

// The steps share one server and one browser, which are slow to start, and run in order.
func TestInABrowser(t *testing.T) {
	u := &tour{Browser: browser.New(t), t: t, server: gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t)).Start()}
	u.agent = u.server.Connect(u.server.Run("key", "create", "--name", "claude-code"))
	for _, step := range []func(){
		u.firstStart, u.review, u.reviewInBulk, u.memories, u.markupStaysText, u.keys, u.members, u.demo, u.workspaces,
		u.undoSaysWhatItDoes, u.droppedAndRetired, u.selectAll, u.filters, u.formsAreSentOnce, u.typedTextSurvives, u.olderTabs,
		u.droppedTextIsWrittenAgain, u.forgettingAndChat, u.sessions, u.passwords, u.lockout,
	} {
		step()
	}
}

func (u *tour) firstStart() {
	link := regexp.MustCompile(`(http\S+/welcome/\w+)\n`)
	gyrustest.Eventually(u.t, "the one-time link", func() bool { return link.MatchString(u.server.Output()) })
	address := link.FindStringSubmatch(u.server.Output())[1]
	u.Open(address)
	u.Look("welcome")
	u.Fill("name", "dana")
	u.Fill("password", browser.Password)
	u.Click("Continue")
	u.Sees("Nothing has been remembered yet", gyrustest.Binary(u.t)+" demo")
	u.Look("inbox-empty")
	for page, empty := range map[string]string{"Memories": "No memories yet", "Decisions": "No decisions yet", "Briefings": "No briefing yet"} {
		u.Click(page)
		u.Sees(empty)
	}
	u.signOut()
	u.Open(address)
	u.Sees("has been used")
	u.Look("dead-link")
}

func (u *tour) signOut() {
	u.Tap("Signed in as")
	u.Click("Sign out")
}

func (u *tour) review() {
	u.useWorkspace("billing")
	stored, draft := u.write("The API port is 8080.", 0.9), u.write("The API port is now 9090.", 0.5)
	u.Open(draft.ReviewURL)
	u.SignIn("dana", "not the password")
	u.Sees("The name or the password is wrong.")
	u.Look("sign-in")
	u.SignIn("Dana", browser.Password)
	u.Sees("claude-code", "confidence", "The API port is 8080.")
	if marked := u.Eval(`() => [...document.querySelectorAll("del, ins")].map(e => e.textContent).join("|")`); marked != "8080|now 9090" {
		u.t.Errorf("the marked words are %q", marked)
	}
	u.Look("item")
	u.Click("Approve")
	u.Sees("Approved. It supersedes", "Nothing needs you")
	u.expect(stored.ID, schemas.Superseded)
	u.Click("Undo")
	u.expect(stored.ID, schemas.Active)
	u.expect(draft.ID, schemas.Pending)

	u.Click("Edit and approve")
	u.Fill("body", "The API port is now 7070.")
	u.Click("Save and approve")
	u.expect(stored.ID, schemas.Superseded)
	u.Open(draft.ReviewURL)
	u.Sees("This has been dealt with")
	u.Click("Decisions")
	u.Navigating(func() { u.Fill("by", "person") })
	u.Lacks("claude-code")
	u.Click("Undo: bring the old back")
	u.Sees("Undone by dana")
	u.expect(stored.ID, schemas.Active)
	u.Click("Inbox")
	u.Click("Keep both")
	u.expect(stored.ID, schemas.Active)
	u.expect(draft.ID, schemas.Active)
}

func (u *tour) reviewInBulk() {
	var drafts []schemas.ID
	for _, body := range []string{"Omar prefers tabs.", "Priya owns the ledger.", "Logs are kept for 14 days.", "Builds run on Debian 12."} {
		drafts = append(drafts, u.write(body, 0.4).ID)
	}
	u.Open(u.base + "/inbox")
	u.Navigating(func() { u.press('j', 'j', 'r') })
	u.expect(drafts[2], schemas.Archived)
	u.Navigating(func() { u.press('a') })
	u.expect(drafts[1], schemas.Active)
	u.Tap("Select all")
	u.Look("inbox-bulk")
	u.Click("Approve selected")
	u.Sees("2 of 2", "Nothing needs you")
	u.expect(drafts[0], schemas.Active)
	u.expect(drafts[3], schemas.Active)
}

func (u *tour) memories() {
	u.Click("Memories")
	u.Navigating(func() { u.press('n') })
	u.Fill("title", "Session store")
	u.Fill("body", "Sessions are stored in Redis.\nThey expire after a day.")
	u.Fill("occurred_at", "2024-03-01")
	u.Fill("tags", strings.Repeat("x", 101))
	u.Click("Save")
	u.Sees("must have at most 100 characters")
	u.Look("write")
	u.Fill("tags", "infra, cache")
	u.Click("Save")
	u.Sees("Sessions are stored in Redis.", "infra", "A person's")
	page := u.URL()
	id := parse.ID(page[strings.LastIndex(page, "/")+1:])

	u.Click("Edit")
	u.Look("edit")
	u.Fill("body", "Sessions are stored in Valkey.\nThey expire after a day.")
	u.Click("Save")
	u.Click("Pin")
	u.Sees("While pinned", "edited out")
	u.Click("Compare 2 versions")
	u.Sees("Redis", "Valkey")
	u.Look("versions")

	u.Click("Memories")
	u.Fill("query", "where do sessions live?")
	u.Click("Search")
	u.Sees("Valkey")
	u.Lacks("Redis")
	u.Look("search")
	u.Open(u.base + "/memories?tag=INFRA&as_of=2024-06-01")
	u.Click("Session store")
	if body := u.Eval(`() => document.querySelector(".body").textContent`); !strings.Contains(body, "Redis") || strings.Contains(body, "Valkey") {
		u.t.Errorf("in 2024 it read %q", body)
	}
	u.Click("Back to now")
	u.Click("Archive")
	u.expect(id, schemas.Archived)
	u.Click("Restore")
	u.Tap("Forget")
	u.Tap("Cancel")
	u.expect(id, schemas.Active)
	u.Click("Forget")
	u.Sees("Forgotten for good.")
	u.Click("Decisions")
	if strings.Contains(u.Eval(`() => document.body.textContent`), "Redis") {
		u.t.Error("the decisions still quote the forgotten memory")
	}
	u.Open(page)
	u.Sees("has been forgotten")
}

func (u *tour) markupStaysText() {
	const markup = `</textarea><img src=x onerror=alert(1)><script>alert(2)</script>`
	u.useWorkspace(markup)
	agent := u.server.Connect(u.server.Run("key", "create", "--name", markup))
	args := gyrustest.Fact(u.workspace, "The banner shows "+markup+" and "+strings.Repeat("wide", 80)+".")
	args["title"], args["tags"], args["entities"] = markup, []string{markup}, []string{markup}
	stored := gyrustest.Call[schemas.WriteResult](agent, "draft_memory", args)
	args["body"], args["confidence"], args["source_refs"] = "Priya typed "+markup+" into the form.", 0.3, []schemas.ID{stored.ID}
	draft := gyrustest.Call[schemas.WriteResult](agent, "draft_memory", args)
	check := func(addresses ...string) {
		for _, address := range addresses {
			u.Open(address)
			u.Sees(markup[:40])
			u.Look("markup")
			if found := u.Eval(`() => document.querySelectorAll("body script, img[onerror]").length`); found != "0" {
				u.t.Errorf("%s has %s elements out of a memory", address, found)
			}
		}
	}
	check(u.base+"/inbox", draft.ReviewURL+"/edit", draft.ReviewURL)
	u.Click("Approve")
	check(u.base+"/memories", u.base+"/memories?query=banner", u.base+"/decisions", u.server.URL+"/memories/"+stored.ID.String(),
		u.server.URL+"/settings/keys", u.server.URL+"/settings/workspaces")
}

func (u *tour) keys() {
	u.Open(u.server.URL + "/settings/keys")
	u.Fill("name", "notes-bot")
	u.Tap("vault")
	u.Tap("billing", "With none ticked")
	u.Click("Create key")
	u.Sees("The vault must be one of the key's workspaces.")
	u.Fill("vault", u.Eval(`() => document.querySelector("[name=workspaces]:checked").value`))
	u.Click("Create key")
	u.Sees("Tools: memory, vault", "Vault: billing")
	u.Look("keys")
	key := u.copied()
	client := u.server.Connect(key)
	gyrustest.Call[any](client, "memory_write", gyrustest.Args{"path": "hello.md", "content": "Hello."})
	u.Click("Turn MCP off", "notes-bot")
	if client.Try(u.t.Context(), "list_workspaces", nil, nil) == nil {
		u.t.Error("MCP is off, and the key still works there")
	}
	var page schemas.MemoryPage
	if u.rest(key, "/workspaces/billing/memories?kind=File&limit=1", &page) != http.StatusOK || len(page.Memories) != 1 {
		u.t.Errorf("REST lists %+v", page)
	}
	u.Click("Revoke", "notes-bot")
	u.Lacks("notes-bot")
	if status := u.rest(key, "/workspaces/billing/inbox", new(any)); status != http.StatusUnauthorized {
		u.t.Errorf("a revoked key gets %d", status)
	}
}

func (u *tour) members() {
	u.useWorkspace("support")
	u.write("Tickets are answered within a day.", 0.4)
	u.Open(u.base + "/members")
	u.Fill("note", "Omar")
	u.Fill("role", "viewer")
	u.Click("Make a link")
	u.Look("invitation")
	link := u.copied()
	u.signOut()
	u.Open(link)
	u.Sees("Join support", "dana invited you as a viewer")
	u.Fill("name", "omar")
	u.Fill("password", browser.Password)
	u.Click("Continue")
	u.Sees("Tickets are answered within a day.")
	u.Lacks("Approve")
	u.Lacks("Tools")
	for page, offer := range map[string]string{"/settings/keys": "Approves and forgets", "/connect": "Read and write"} {
		u.Open(u.server.URL + page)
		u.Lacks(offer)
	}
	for _, editor := range []string{"/memories/new", "/notes/edit?path=a.md"} {
		u.Open(u.base + editor)
		u.Sees(`You are a viewer of "support"`)
	}
	u.Open(u.server.URL + "/settings/account")
	u.Fill("current", browser.Password)
	u.Fill("password", "a password of his own")
	u.Click("Change password", "New password")
	u.Sees("Your password is changed")
	u.Look("account")

	u.Welcome(u.server.Run("sign-in", "dana"))
	u.Open(u.base + "/members")
	u.Fill("role", "member")
	u.Click("Save", "omar")
	u.Look("members")
	var list schemas.MemberList
	if u.rest(u.server.Key(), "/workspaces/support/members", &list); len(list.Members) != 2 || list.Members[1].Role != schemas.Member {
		u.t.Errorf("the members are %+v", list)
	}
	u.Click("Remove", "omar")
	u.Lacks("omar")
}

func (u *tour) demo() {
	u.useWorkspace("demo")
	u.server.Run("demo")
	for _, draft := range [][2]string{{"Log retention", "Application logs are now kept for 30 days."}, {"Refund limit", "Refunds above 900 euros need Dana's approval."}} {
		args := gyrustest.Fact(u.workspace, draft[1])
		args["title"], args["confidence"] = draft[0], 0.7
		gyrustest.Call[any](u.agent, "draft_memory", args)
	}
	u.Open(u.base + "/inbox")
	u.Sees("Quarantined", "Refunds above 900 euros")
	u.Look("inbox")
	u.Click("Decisions")
	u.Look("decisions")
	u.Click("Briefings")
	u.Sees("Open commitments", "What changed")
	u.Look("briefing")
	u.Click("Memories")
	u.Look("memories")
	u.Click("Earlier")
	u.Sees("Back to the latest")
	u.Open(u.base + "/memories?kind=Fact")
	u.Click("Session store")
	u.Sees("It halves in")
	u.Look("memory")
	u.Click("Session store,")
	u.Sees("Sessions are stored in Redis.")
}

func (u *tour) workspaces() {
	u.Click("Settings")
	u.Fill("name", "research")
	u.Tap("Review")
	u.Click("Create workspace")
	u.Sees("everything that agents write waits here")
	u.Click("Settings")
	u.Tap("Change", "research")
	u.Look("workspaces")
	u.Fill("name", "archive")
	u.Click("Rename")
	u.Tap("Change", "archive")
	u.Fill("confirm", "research")
	u.Click("Delete workspace")
	u.Sees("Nothing was deleted")
	u.Fill("confirm", "archive")
	u.Click("Delete workspace")
	u.Sees("The workspace is deleted.")
	u.Lacks("archive")
}
