// Package connect_test connects clients to the real binary.
package connect_test

import (
	_ "embed"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/jackc/pgx/v5"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/test/browser"
	"gyrus/test/gyrustest"
)

//go:embed testdata/client.mjs
var sdkScript string

type outcome struct {
	Result, Error, Authorize, Scope string
	Access                          string `json:"access_token"`
	Refresh                         string `json:"refresh_token"`
}

// startSDK returns a function that runs one command of the script.
func startSDK(t *testing.T, server, callback string) func(command ...any) outcome {
	node := exec.Command("node", "--input-type=module", "--eval", sdkScript)
	node.Dir, node.Stderr = gyrustest.NPM(t, "@modelcontextprotocol/client@2.6.0"), t.Output()
	node.Env = append(os.Environ(), "SERVER="+server, "CALLBACK="+callback)
	in, out := enginetest.Must(node.StdinPipe())(t), json.NewDecoder(enginetest.Must(node.StdoutPipe())(t))
	enginetest.Must(0, node.Start())(t)
	t.Cleanup(func() {
		_ = in.Close()
		_ = node.Wait()
	})
	return func(command ...any) (got outcome) {
		t.Helper()
		enginetest.Must(0, json.NewEncoder(in).Encode(command))(t)
		enginetest.Must(0, out.Decode(&got))(t)
		return got
	}
}

func holds(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%s lacks %q: %s", what, part, text)
		}
	}
}

func TestOfficialClientConnectsFromTheURLAlone(t *testing.T) {
	database := pgtest.URL(t)
	server := gyrustest.New(t, "GYRUS_DATABASE_URL="+database).Start()
	server.Run("workspace", "create", "private")
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Back in the app") }))
	defer app.Close()
	// People type localhost, though the server knows itself as 127.0.0.1.
	sdk := startSDK(t, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)+"/mcp", app.URL+"/callback")
	b := browser.New(t)
	b.Welcome(server.Run("sign-in"))
	signInAt := func(address string) {
		enginetest.Must(0, b.Page.SetCookies(nil))(t)
		b.Open(address)
		b.SignIn("owner", browser.Password)
	}
	asked := sdk("connect", "auto")
	holds(t, "the first attempt", asked.Authorize, server.URL+"/oauth/authorize?")

	// A fault reaches the app, even by way of the sign-in form.
	signInAt(strings.Replace(asked.Authorize, "S256", "plain", 1))
	gyrustest.Eventually(t, "the way back", func() bool {
		page, err := b.Page.Info()
		return err == nil && strings.HasPrefix(page.URL, app.URL+"/callback?error=invalid_request")
	})
	signInAt(asked.Authorize)
	b.Sees("Allow SDK <b>client</b> to use", strings.TrimPrefix(app.URL, "http://"), "program on your own computer", "private")
	b.Look("consent")
	b.Click("Deny")
	holds(t, "a denial", b.URL(), app.URL, "error=access_denied", "state=the-state", "iss=")

	// The app's own query chooses nothing.
	b.Open(asked.Authorize + "&access=write&workspaces=private&answer=allow")
	b.Tap("default")
	b.Click("Allow")
	b.Sees("Choose at least one workspace")
	b.Tap("default")
	b.Tap("Read only")
	b.Click("Allow")
	if got := sdk("finish", b.URL()); got.Scope != "memory:read" {
		t.Fatalf("the read-only grant is %+v", got)
	}
	if got := sdk("connect", "auto"); got.Result != "2026-07-28" {
		t.Fatalf("connecting gives %+v", got)
	}
	first := sdk("call", "list_workspaces", gyrustest.Args{})
	if !strings.Contains(first.Result, `"default"`) || strings.Contains(first.Result, "private") {
		t.Fatalf("the grant reaches %+v", first)
	}
	fact := gyrustest.Fact("default", "Builds run on Debian 12.")
	holds(t, "a write with a read-only grant", sdk("call", "draft_memory", fact).Result, "connected as read only")
	for _, elsewhere := range []gyrustest.Answer{
		server.Send(first.Access, "GET", "/api/v1/workspaces", ""),
		server.Send("", "POST", "/mcp?access_token="+first.Access, gyrustest.ToolCall("list_workspaces", "{}")),
	} {
		if elsewhere.Status != http.StatusUnauthorized {
			t.Errorf("a token out of place gives %+v", elsewhere)
		}
	}

	db := enginetest.Must(pgx.Connect(t.Context(), database))(t)
	defer db.Close(t.Context())
	enginetest.Must(db.Exec(t.Context(), `UPDATE tokens SET expires_at = now() - interval '1 hour' WHERE audience = $1`, server.URL+"/mcp"))(t)
	second := sdk("call", "list_workspaces", gyrustest.Args{})
	if second.Result != first.Result || second.Access == first.Access || second.Refresh == first.Refresh || second.Authorize != "" {
		t.Fatalf("after expiry: %+v", second)
	}

	b.Open(server.URL + "/settings/apps")
	b.Sees("SDK <b>client</b>", "Read only", "Workspaces: default")
	b.Look("apps")
	b.Click("Revoke")
	b.Sees("no longer has access", "No connected apps")
	b.Look("apps-empty")
	revoked := sdk("call", "list_workspaces", gyrustest.Args{})
	if revoked.Error == "" || revoked.Authorize == "" {
		t.Fatalf("after revoking: %+v", revoked)
	}

	b.Open(revoked.Authorize)
	// What the client asked for is chosen already, and Enter allows it.
	b.Eval(`() => document.querySelector("[name=workspaces]").focus()`)
	b.Navigating(func() { enginetest.Must(0, b.Page.Keyboard.Type(input.Enter))(t) })
	sdk("finish", b.URL())
	if got := sdk("connect", "legacy"); got.Result != "2025-11-25" {
		t.Fatalf("connecting again gives %+v", got)
	}
	holds(t, "a write", sdk("call", "draft_memory", fact).Result, `"verdict":"create"`)

	b.Open(server.URL + "/connect")
	b.Look("connect")
	b.Fill("client", "codex")
	b.Fill("workspace", b.Eval(`() => [...document.querySelectorAll("option")].find(o => o.text === "private").value`))
	b.Click("Show configuration")
	b.Sees("[mcp_servers.gyrus]", server.URL+"/mcp")
	b.Look("connect-shown")
	reached := server.Send(keyForm.FindString(b.Text()), "POST", "/mcp", gyrustest.ToolCall("list_workspaces", "{}")).Body
	if !strings.Contains(reached, `"private"`) || strings.Contains(reached, `"default"`) {
		t.Errorf("the shown key reaches %s", reached)
	}
}

var keyForm = regexp.MustCompile(`gyr_\w+`)

func TestDiscoveryBehindAProxy(t *testing.T) {
	const public, form = "https://memory.example", "application/x-www-form-urlencoded"
	server := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t), "GYRUS_PUBLIC_URL="+public, "GYRUS_OAUTH_DOCUMENTS=false").Start()
	// Some proxies pass the Host on, and some replace it.
	for _, host := range []string{"memory.example", ""} {
		for _, path := range []string{"/mcp", "/api/mcp"} {
			metadata := "/.well-known/oauth-protected-resource" + path
			challenge := `Bearer resource_metadata="` + public + metadata + `", scope="memory:read memory:write"`
			for token, want := range map[string]string{"": challenge, "stale": challenge + `, error="invalid_token"`} {
				if got := server.Send(token, "POST", path, "{}", "Host", host); got.Status != http.StatusUnauthorized || got.Header.Get("WWW-Authenticate") != want {
					t.Errorf("%s answers %+v", path, got)
				}
			}
			holds(t, metadata, server.Send("", "GET", metadata, "", "Host", host).Body, `"resource":"`+public+path+`"`, `"authorization_servers":["`+public+`"]`)
		}
	}
	holds(t, "the bare path", server.Send("", "GET", "/.well-known/oauth-protected-resource", "").Body, `"resource":"`+public+`/mcp"`)
	holds(t, "the server's metadata", server.Send("", "GET", "/.well-known/oauth-authorization-server", "").Body,
		`"issuer":"`+public+`"`, `"token_endpoint":"`+public+`/oauth/token"`, `"code_challenge_methods_supported":["S256"]`,
		`"token_endpoint_auth_methods_supported":["none"]`, `"client_id_metadata_document_supported":false`)

	const registration = `{"redirect_uris":["https://claude.ai/api/mcp/auth_callback"],"application_type":"web"}`
	if got := server.Send("", "POST", "/oauth/register", registration); got.Status != http.StatusCreated {
		t.Errorf("registering gives %+v", got)
	}
	const refresh = "grant_type=refresh_token&refresh_token=x"
	for _, c := range []struct{ path, kind, body, want string }{
		{"/oauth/register", form, "redirect_uris=x", "invalid_client_metadata"},
		{"/oauth/register", "application/json", strings.Repeat(" ", 17_000) + registration, "invalid_client_metadata"},
		{"/oauth/token", "application/json", `{"grant_type":"refresh_token"}`, "invalid_request"},
		{"/oauth/token?client_id=x&" + refresh, form, "", "invalid_request"},
		{"/oauth/token", form, refresh + "&client_id=" + strings.Repeat("x", 17_000), "invalid_request"},
		{"/oauth/token", form, refresh + "&client_id=%00%ff", "invalid_grant"},
		{"/oauth/revoke", form, "client_id=x", "invalid_request"},
	} {
		got := server.Send("", "POST", c.path, c.body, "Content-Type", c.kind)
		if got.Status != http.StatusBadRequest || !strings.Contains(got.Body, `"error":"`+c.want+`"`) || got.Header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s with %.40q gives %+v", c.path, c.body, got)
		}
	}
	holds(t, "a client named by HTTP Basic", server.Send("", "POST", "/oauth/token", refresh, "Content-Type", form, "Authorization", "Basic eDo=").Body, "invalid_grant")
	if got := server.Send("", "POST", "/oauth/authorize?client_id=x", "answer=allow", "Content-Type", form); !strings.HasPrefix(got.Header.Get("Location"), "/sign-in") {
		t.Errorf("consent without a session gives %+v", got)
	}
}
