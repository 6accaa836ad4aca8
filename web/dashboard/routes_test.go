package dashboard_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"gyrus/engine/accounts"
	"gyrus/engine/commands"
	"gyrus/engine/enginetest"
	"gyrus/engine/review"
	"gyrus/engine/upkeep"
	"gyrus/internal/limits"
	"gyrus/schemas"
	"gyrus/web"
	"gyrus/web/dashboard"
	"gyrus/web/rest"
)

func newSite(tb testing.TB, f *enginetest.Fixture, work *upkeep.Service) *web.Site {
	site := enginetest.Must(web.New(f.Engine, accounts.New(f.Engine), limits.New(limits.Config{}, f.Now)))(tb)
	dashboard.Register(site, review.New(f.Engine), work)
	return site
}

// visitor sends requests with a session, and its CSRF token.
type visitor struct{ session, token string }

// redeem signs in with a one-time link.
func redeem(tb testing.TB, site *web.Site, link, name string) visitor {
	args := schemas.RedeemArgs{Token: path.Base(link), Name: name, Password: "correct horse battery"}
	v := visitor{session: enginetest.Must(site.Accounts.Redeem(tb.Context(), args))(tb)}
	v.token = regexp.MustCompile(`name="csrf-token" content="(\w+)"`).FindStringSubmatch(v.send(site, "GET", "/settings/account", "").Body.String())[1]
	return v
}

func owner(tb testing.TB, f *enginetest.Fixture, site *web.Site) visitor {
	return redeem(tb, site, enginetest.Must(site.Accounts.PasswordLink(tb.Context(), f.Person.ID))(tb), "dana")
}

func (v visitor) send(to http.Handler, method, address, body string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, address, strings.NewReader(body)), httptest.NewRecorder()
	request.AddCookie(&http.Cookie{Name: "gyrus_session", Value: v.session})
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-CSRF-Token", v.token)
	request.Header.Set("Idempotency-Key", address)
	to.ServeHTTP(response, request)
	return response
}

func TestEveryRouteKeepsToTheRole(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	site := newSite(t, f, upkeep.New(f.Engine, nil))
	draft := f.Write(f.Agent, schemas.Learning{Kind: "Fact", Title: "Billing", Body: "Billing depends on Redis."})
	invitation := enginetest.Must(site.Accounts.Invite(t.Context(), f.Person, schemas.InviteArgs{WorkspaceID: "default", Role: schemas.Viewer}))(t)
	outsider, _ := f.Stranger()
	viewer := redeem(t, site, invitation.URL, "viewer")
	stranger := redeem(t, site, enginetest.Must(site.Accounts.PasswordLink(t.Context(), outsider.ID))(t), "stranger")
	form := url.Values{
		"action": {"approve"}, "items": {draft.ID.String()}, "kind": {"Fact"}, "title": {"Mine"}, "body": {"The cache is Valkey."},
		"role": {"admin"}, "name": {"mine"}, "confirm": {"default"},
	}.Encode()
	places := strings.NewReplacer("{workspace}", f.Workspace.ID.String(), "{id}", draft.ID.String(), "{$}", "")
	for _, route := range site.Routes() {
		if route.Public {
			continue
		}
		address := places.Replace(route.Path)
		if got := (visitor{}).send(site, route.Method, address, form); !strings.HasPrefix(got.Header().Get("Location"), "/sign-in") {
			t.Errorf("%s %s gives %d without a session", route.Method, route.Path, got.Code)
		}
		if address == route.Path || strings.HasPrefix(address, "/settings") || address == "/" {
			continue
		}
		if got := stranger.send(site, route.Method, address, form); got.Code != http.StatusNotFound || strings.Contains(got.Body.String(), "Redis") {
			t.Errorf("%s %s gives a stranger %d", route.Method, route.Path, got.Code)
		}
		want := http.StatusForbidden
		if route.Method == http.MethodGet && path.Base(address) != "edit" && path.Base(address) != "new" {
			want = http.StatusOK
		}
		if got := viewer.send(site, route.Method, address, form); got.Code != want {
			t.Errorf("%s %s gives a viewer %d, want %d", route.Method, route.Path, got.Code, want)
		}
	}
}

func TestAStaleEditKeepsBothTexts(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	site := newSite(t, f, upkeep.New(f.Engine, nil))
	id := f.Fact("Builds run on Debian 11.").ID
	enginetest.Must(f.Edit(t.Context(), f.Person, schemas.EditArgs{ID: id.String(), Title: "Builds", Body: "Builds run on Debian 12."}))(t)
	form := url.Values{"title": {"Builds"}, "body": {"Builds run on Alpine."}, "expect_version": {"1"}}
	got := owner(t, f, site).send(site, "POST", "/memories/"+id.String()+"/edit", form.Encode())
	if page := got.Body.String(); got.Code != http.StatusConflict || !strings.Contains(page, "Debian 12") || !strings.Contains(page, "Alpine") || f.Read(id).Version != 2 {
		t.Errorf("status %d:\n%s", got.Code, page)
	}
}

func TestASessionChangesMembersOverREST(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	site := newSite(t, f, upkeep.New(f.Engine, nil))
	routes := rest.New(commands.New(commands.Parts{Engine: f.Engine, Accounts: site.Accounts}), "test")
	api, dana := site.AcceptSession(func(http.Handler) http.Handler { return http.NotFoundHandler() }, routes), owner(t, f, site)
	var invitation schemas.NewInvitation
	enginetest.Must(0, json.Unmarshal(dana.send(api, "POST", "/api/v1/workspaces/default/invitations", `{"role": "member"}`).Body.Bytes(), &invitation))(t)
	if tables := f.TablesHolding(path.Base(invitation.URL)); len(tables) > 0 {
		t.Fatalf("%v hold the link of %+v", tables, invitation)
	}
	if got := dana.send(http.HandlerFunc(routes.ServeDocument), "GET", "/", ""); !strings.Contains(got.Body.String(), "answer_inbox") {
		t.Errorf("the OpenAPI document is %s", got.Body)
	}
	for range 2 {
		if got := dana.send(api, "DELETE", "/api/v1/workspaces/default/invitations/"+invitation.ID.String(), ""); got.Code != http.StatusOK {
			t.Errorf("withdrawing under one Idempotency-Key gives %d: %s", got.Code, got.Body)
		}
	}
}
