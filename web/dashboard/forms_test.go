package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
	"gyrus/test/browser"
	"gyrus/test/gyrustest"
)

func (u *tour) formsAreSentOnce() {
	u.useWorkspace("twice")
	u.Open(u.server.URL + "/settings/keys")
	u.Fill("name", "only-once")
	u.Click("Create key")
	key := u.copied()
	if u.Reload(); u.copied() != key || strings.Count(u.server.Run("key", "list"), "only-once") != 1 {
		u.t.Error("a reload made another key")
	}

	// Without the page's script, both clicks of a double click reach the server.
	draft, other := u.write("Omar prefers tabs.", 0.4), u.write("Priya owns the ledger.", 0.4)
	u.Open(draft.ReviewURL)
	if statuses := u.Eval(`async () => {
		const button = document.querySelector("[value=approve]");
		const send = () => fetch(button.form.getAttribute("action"), {method: "POST", body: new FormData(button.form, button)});
		return (await Promise.all([send(), send()])).map(response => response.status).join();
	}`); statuses != "200,200" {
		u.t.Errorf("approving twice at once gave %s", statuses)
	}
	u.expect(draft.ID, schemas.Active)

	// The second click may also land on the next item's button.
	u.Open(u.base + "/inbox")
	enginetest.Must(0, enginetest.Must(u.Page.Element("[data-item] [value=approve]"))(u.t).Click(proto.InputMouseButtonLeft, 2))(u.t)
	u.Click("Memories")
	u.expect(other.ID, schemas.Pending)
}

func (u *tour) typedTextSurvives() {
	u.Open(u.base + "/memories/new")
	u.Tap("Routine")
	u.Fill("title", "Release")
	u.Fill("body", "1. Tag the commit.")
	enginetest.Must(0, u.Page.SetCookies(nil))(u.t)
	u.Click("Save")
	u.Sees("You were signed out")
	u.SignIn("dana", "not the password")
	u.SignIn("dana", browser.Password)
	u.Sees("What you typed is back")
	u.Look("draft-back")
	u.Click("Save")
	u.Sees("Tag the commit.", "Routine")
	if u.Open(u.base + "/memories/new"); u.Value("body") != "" {
		u.t.Errorf("a saved text came back as a draft: %q", u.Value("body"))
	}
}

func (u *tour) olderTabs() {
	name := "two  spaces " + strings.Repeat("W", 80)
	u.useWorkspace(name)
	u.Open(u.base + "/members")
	u.Look("long-name")
	for _, page := range []string{"/settings/keys", "/connect", "/settings/workspaces"} {
		u.Open(u.server.URL + page)
		u.Look("long-name")
	}
	u.Eval(`(path) => fetch(path, {method: "POST", body: new URLSearchParams({review_mode: "review", csrf: document.querySelector("[name=csrf]").value})})`, u.base+"/update")
	u.Tap("Change", "spaces")
	u.Fill("name", "twice")
	u.Click("Rename")
	if u.Sees("already exists"); u.Value("name") != "twice" {
		u.t.Errorf("after the refusal the field holds %q", u.Value("name"))
	}
	u.Look("refused-rename")
	u.Fill("name", name+"!")
	u.Click("Rename")
	if got := u.write("Builds run on Debian 12.", 0.9); got.Status != schemas.Pending {
		u.t.Errorf("after renaming from an older tab, a write in review mode is %s", got.Status)
	}

	gyrustest.Call[any](u.agent, "select_workspace", gyrustest.Args{"workspace_id": u.workspace})
	u.Tap("Change", "spaces")
	u.Fill("confirm", strings.Replace(name, "  ", " ", 1)+"!")
	u.Click("Delete workspace")
	u.Sees("The workspace is deleted.")
	if err := u.agent.Try(u.t.Context(), "search_memory", gyrustest.Args{"query": "builds"}, nil); err == nil || !strings.Contains(err.Error(), "select_workspace") {
		u.t.Errorf("a search in the deleted selection gives %v", err)
	}
}

func (u *tour) invite(role string) string {
	u.Open(u.base + "/members")
	u.Eval(`role => document.querySelector("form.card [name=role]").value = role`, role)
	u.Click("Make a link")
	return u.copied()
}

func (u *tour) passwords() {
	u.useWorkspace("first")
	first := u.invite("viewer")
	u.useWorkspace("second")
	second := u.invite("member")
	u.signOut()
	u.Tap("Forgot your password?")
	u.Sees("Ask an admin", "sign-in YOUR_NAME")
	u.Look("forgot")
	u.Open(first)
	u.Fill("name", "ben")
	u.Fill("password", "ben's first password")
	u.Click("Continue")
	u.signOut()
	u.Open(second)
	u.Click("sign in first")
	u.SignIn("ben", "ben's first password")
	u.Look("join")
	u.Click("Join as ben")
	if u.URL() != u.base+"/inbox" {
		u.t.Errorf("joining led to %s", u.URL())
	}

	if link, says, err := u.server.Try("sign-in"); err == nil || link != "" || !strings.Contains(says, `"dana", "ben"`) {
		u.t.Errorf("with two users, sign-in gives %q and says %q", link, says)
	}
	link, says, err := u.server.Try("sign-in", "Dana")
	if err != nil || !strings.Contains(says, `password of "dana"`) {
		u.t.Fatalf("sign-in says %q, %v", says, err)
	}
	u.Welcome(link)
	u.Open(u.base + "/members")
	for _, role := range []string{"admin", "none"} {
		u.Fill("role", role)
		u.Click("Save", "ben")
	}
	u.Sees("stays a member of the others")
	u.Click("Password link", "ben")
	u.Look("password-link")
	u.Open(u.copied())
	u.Sees("A new password for ben", "API keys and connected apps stay valid")
	u.Look("reset")
	u.Fill("password", browser.Password)
	u.Click("Continue")
	u.signOut()
	u.SignIn("ben", browser.Password)
	u.Tap("default")
	u.Sees("Review Inbox", "first")
	u.Lacks("second")
}

func (u *tour) lockout() {
	u.signOut()
	for range 11 {
		enginetest.Must(http.PostForm(u.server.URL+"/sign-in", url.Values{"name": {"ben"}, "password": {"a guess"}}))(u.t).Body.Close() //nolint:bodyclose // It is closed.
	}
	u.SignIn("ben", browser.Password)
	u.Sees("Review Inbox") // Ben has used this browser before.

	enginetest.Must(0, u.Page.SetCookies(nil))(u.t)
	u.Open(u.server.URL)
	u.SignIn("ben", browser.Password)
	u.Sees("Too many wrong passwords")
	u.Welcome(u.server.Run("sign-in", "ben"))
	enginetest.Must(0, u.Page.SetCookies(nil))(u.t)
	u.Open(u.server.URL)
	u.SignIn("ben", browser.Password)
	u.Sees("Review Inbox")
}
