package web_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gyrus/engine"
	"gyrus/engine/accounts"
	"gyrus/engine/enginetest"
	"gyrus/internal/auth"
	"gyrus/internal/limits"
	"gyrus/schemas"
	"gyrus/web"
)

const password = "correct horse battery"

// visitor is a client that keeps cookies and follows no redirect, on a site with one page of its own.
type visitor struct {
	*enginetest.Fixture
	t      *testing.T
	site   *web.Site
	client *http.Client
	page   string
	saved  []string
}

func newVisitor(t *testing.T, config limits.Config) *visitor {
	server := httptest.NewUnstartedServer(nil)
	f := enginetest.New(t, enginetest.WithoutModels, func(c *engine.Config) { c.PublicURL = "http://" + server.Listener.Addr().String() })
	v := &visitor{Fixture: f, t: t, page: "/w/" + f.Workspace.ID.String() + "/notes"}
	v.site = enginetest.Must(web.New(f.Engine, accounts.New(f.Engine), limits.New(config, f.Now)))(t)
	pages := v.site.Pages(fstest.MapFS{"notes.html": {Data: []byte(`<form>{{.CSRF}}<textarea>{{.Value "text" "empty"}}</textarea></form>`)}}, nil)
	v.site.AddNav(web.Link{Label: "Notes", Path: "/w/{workspace}/notes", Icon: "note"})
	v.site.Form("/w/{workspace}/notes", func(r *web.Request) error { return r.Render(pages, "notes.html", "Notes", nil) }, func(r *web.Request) error {
		if strings.HasPrefix(r.FormValue("text"), "bad") {
			return schemas.Errorf(schemas.Invalid, "text must be good")
		}
		v.saved = append(v.saved, r.FormValue("text"))
		return r.Done(v.page, "Saved.")
	}, web.BodyBytes(1<<20))

	mux := http.NewServeMux()
	mux.Handle("/", v.site)
	mux.Handle("/api", v.site.AcceptSession(
		func(http.Handler) http.Handler { return http.NotFoundHandler() },
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if caller := auth.CredentialFrom(r.Context()).Caller(); caller.Person {
				_, _ = io.WriteString(w, caller.Name)
			}
		})))
	server.Config.Handler = mux
	server.Start()
	t.Cleanup(server.Close)
	v.client = &http.Client{
		Jar: enginetest.Must(cookiejar.New(nil))(t), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	link := enginetest.Must(v.site.Accounts.PasswordLink(t.Context(), f.Person.ID))(t)
	v.ask(http.StatusSeeOther, strings.TrimPrefix(link, f.PublicURL), url.Values{"name": {"Ana"}, "password": {password}})
	return v
}

// ask gets a path, or posts a form to it, and checks the status. Headers are names and values.
func (v *visitor) ask(status int, path string, form url.Values, headers ...string) (string, http.Header) {
	v.t.Helper()
	request := enginetest.Must(http.NewRequest(http.MethodGet, v.PublicURL+path, strings.NewReader(form.Encode())))(v.t)
	if form != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body := string(enginetest.Must(io.ReadAll(response.Body))(v.t))
	if response.StatusCode != status {
		v.t.Fatalf("%s %s: status %d, want %d\n%s", request.Method, path, response.StatusCode, status, body)
	}
	return body, response.Header
}

func (v *visitor) token() string {
	body, _ := v.ask(http.StatusOK, v.page, nil)
	return regexp.MustCompile(`name="csrf" value="(\w+)"`).FindStringSubmatch(body)[1]
}

func TestForms(t *testing.T) {
	v := newVisitor(t, limits.Config{})
	token := v.token()
	v.ask(http.StatusForbidden, v.page, url.Values{"text": {"no token"}})
	v.ask(http.StatusForbidden, v.page+"?csrf="+token, url.Values{"text": {"token in the address"}})
	v.ask(http.StatusForbidden, v.page, url.Values{"text": {"elsewhere"}, "csrf": {token}}, "Origin", "https://elsewhere.example")
	v.ask(http.StatusRequestEntityTooLarge, v.page, url.Values{"text": {strings.Repeat("x", 1<<20)}, "csrf": {token}})
	body, header := v.ask(http.StatusBadRequest, v.page, url.Values{"text": {"bad <b>"}, "csrf": {token}})
	if !strings.Contains(body, "Text must be good.") || !strings.Contains(body, "<textarea>bad &lt;b&gt;</textarea>") {
		t.Errorf("a refused form lacks the message or what was typed:\n%s", body)
	}
	if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	v.ask(http.StatusSeeOther, v.page, url.Values{"text": {"one\r\ntwo"}, "csrf": {token}})
	if len(v.saved) != 1 || v.saved[0] != "one\ntwo" {
		t.Errorf("saved %q", v.saved)
	}
	for _, shown := range []bool{true, false} {
		if body, _ := v.ask(http.StatusOK, v.page, nil); strings.Contains(body, "Saved.") != shown {
			t.Error("a notice should be shown once")
		}
	}
	_, theirs := v.Stranger()
	v.ask(http.StatusNotFound, "/w/"+theirs.ID.String()+"/notes", nil)
	v.ask(http.StatusNotFound, "/nowhere", nil)
}

func TestSignInReturnsOnlyToThisSite(t *testing.T) {
	v := newVisitor(t, limits.Config{})
	v.ask(http.StatusSeeOther, "/sign-out", url.Values{"csrf": {v.token()}})
	if _, header := v.ask(http.StatusSeeOther, v.page+"?a=b", nil); header.Get("Location") != "/sign-in?next="+url.QueryEscape(v.page+"?a=b") {
		t.Errorf("sent to %s", header.Get("Location"))
	}
	v.ask(http.StatusUnauthorized, "/sign-in", url.Values{"name": {"ana"}, "password": {"wrong"}})
	v.ask(http.StatusForbidden, "/sign-in", url.Values{"name": {"ana"}, "password": {password}}, "Sec-Fetch-Site", "cross-site")
	for next, want := range map[string]string{
		v.page + "?a=b": v.page + "?a=b", "": "/", "https://elsewhere.example": "/", "//elsewhere.example": "/",
		`/\elsewhere.example`: "/", `/a/../\elsewhere.example`: "/", "/\t/elsewhere.example": "/",
	} {
		_, header := v.ask(http.StatusSeeOther, "/sign-in", url.Values{"name": {"ana"}, "password": {password}, "next": {next}})
		if cookie := header.Get("Set-Cookie"); header.Get("Location") != want || !strings.Contains(cookie, "HttpOnly; SameSite=Lax") {
			t.Errorf("next=%q leads to %q, with cookie %q", next, header.Get("Location"), cookie)
		}
	}
}

func TestAnAPIAcceptsASession(t *testing.T) {
	v := newVisitor(t, limits.Config{})
	if name, _ := v.ask(http.StatusOK, "/api", nil); name != "Ana" {
		t.Errorf("the caller is %q", name)
	}
	v.ask(http.StatusForbidden, "/api", url.Values{})
	v.ask(http.StatusOK, "/api", url.Values{}, "X-CSRF-Token", v.token())
	v.ask(http.StatusNotFound, "/api", nil, "Authorization", "Bearer key")
	v.Advance(31 * 24 * time.Hour)
	v.ask(http.StatusUnauthorized, "/api", nil)
}

func TestPagesCountAgainstTheLimits(t *testing.T) {
	v := newVisitor(t, limits.Config{KeyRequests: limits.Rate{PerMinute: 1}})
	v.ask(http.StatusOK, v.page, nil)
	if _, header := v.ask(http.StatusTooManyRequests, v.page, nil); header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
}

func TestBehindAProxyAStrangerLocksOutOnlyThemselves(t *testing.T) {
	v := newVisitor(t, limits.Config{})
	v.PublicURL = "https://memory.example.com"
	try := func(password, forwardedFor string) int {
		request := httptest.NewRequest(http.MethodPost, "/sign-in", strings.NewReader(url.Values{"name": {"Ana"}, "password": {password}}.Encode()))
		request.RemoteAddr, request.Header = "127.0.0.1:5000", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Forwarded-For": {forwardedFor}}
		answer := httptest.NewRecorder()
		v.site.ServeHTTP(answer, request)
		return answer.Code
	}
	for range 10 {
		try("wrong", "198.51.100.7")
	}
	if stranger, owner := try(password, "203.0.113.9, 198.51.100.7"), try(password, "203.0.113.9"); stranger != http.StatusTooManyRequests || owner != http.StatusSeeOther {
		t.Errorf("the stranger gets %d, and the owner %d", stranger, owner)
	}
}
