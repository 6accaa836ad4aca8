package grants

import (
	"encoding/base64"
	"errors"
	"maps"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/internal/auth"
	"gyrus/internal/oauth"
	"gyrus/schemas"
)

const (
	callback = "https://app.example/callback"
	// The verifier and challenge are the example of RFC 7636.
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

var testConfig = oauth.Config{Paths: []string{"/mcp", "/api/mcp"}, AppSchemes: []string{"cursor"}, Documents: true, AccessLifetime: time.Hour, Grace: time.Minute}

// flow is a server with one registered client.
type flow struct {
	*enginetest.Fixture
	t      *testing.T
	server *Server
	client string
}

func newFlow(t *testing.T) flow {
	t.Parallel()
	f := flow{Fixture: enginetest.New(t, enginetest.WithoutModels), t: t}
	f.server = New(f.Engine, testConfig)
	f.client = f.register()
	return f
}

func (f flow) register() string {
	return enginetest.Must(f.server.Register(oauth.Metadata{Name: "App", RedirectURIs: []string{callback, "http://localhost/callback"}}))(f.t).ClientID
}

// with replaces parameters, given as a query.
func with(params url.Values, changes string) url.Values {
	changed, _ := url.ParseQuery(changes)
	maps.Copy(params, changed)
	return params
}

func (f flow) request(changes string) url.Values {
	return with(url.Values{
		"client_id": {f.client}, "redirect_uri": {callback}, "response_type": {"code"}, "state": {"a b&c"},
		"code_challenge": {challenge}, "code_challenge_method": {"S256"}, "resource": {f.server.Audience()},
	}, changes)
}

func (f flow) review(changes string) oauth.Request {
	f.t.Helper()
	return enginetest.Must(f.server.Review(f.t.Context(), f.request(changes)))(f.t)
}

func (f flow) answerIn(address string) url.Values {
	f.t.Helper()
	answer := enginetest.Must(url.Parse(address))(f.t).Query()
	if !strings.HasPrefix(address, callback+"?") || answer.Get("iss") != f.PublicURL || answer.Get("state") != "a b&c" {
		f.t.Errorf("the answer is %s", address)
	}
	return answer
}

func (f flow) code(level schemas.Level) string {
	f.t.Helper()
	consent := Consent{Access: level, Workspaces: []string{f.Workspace.Name}}
	return f.answerIn(enginetest.Must(f.server.Allow(f.t.Context(), f.Person, f.review(""), consent))(f.t)).Get("code")
}

func (f flow) redeem(code, changes string) (Tokens, error) {
	return f.server.Exchange(f.t.Context(), with(url.Values{
		"grant_type": {"authorization_code"}, "client_id": {f.client}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {callback},
	}, changes))
}

func (f flow) connect() Tokens { return enginetest.Must(f.redeem(f.code(""), ""))(f.t) }

func (f flow) refresh(token, changes string) (Tokens, error) {
	return f.server.Exchange(f.t.Context(), with(url.Values{"grant_type": {"refresh_token"}, "client_id": {f.client}, "refresh_token": {token}}, changes))
}

func (f flow) opens(token string) bool {
	_, err := f.Authenticate(f.t.Context(), token, f.server.Audience())
	return err == nil
}

// refused returns a function that checks that a call was refused with a code.
func refused[T any](_ T, err error) func(t *testing.T, what, code string) oauth.Error {
	return func(t *testing.T, what, code string) oauth.Error {
		t.Helper()
		refusal, ok := errors.AsType[*oauth.Error](err)
		if !ok || refusal.Code != code {
			t.Fatalf("%s: got %#v, want %s", what, err, code)
		}
		return *refusal
	}
}

func TestGrantHasWhatThePersonChose(t *testing.T) {
	f := newFlow(t)
	other := f.Fresh(t, schemas.Autonomous).Workspace
	for level, scope := range map[schemas.Level]string{"": "memory:read", schemas.Write: "memory:read memory:write"} {
		code := f.code(level)
		tokens := enginetest.Must(f.redeem(code, ""))(t)
		caller := enginetest.Must(f.Authenticate(t.Context(), tokens.Access, f.server.Audience()))(t).Caller()
		if _, err := f.Authorize(t.Context(), caller, "", schemas.Write); tokens.Scope != scope || caller.Person || (err == nil) != (level == schemas.Write) {
			t.Errorf("%q: scope %q, and a write gives %v", level, tokens.Scope, err)
		}
		if _, err := f.Authorize(t.Context(), caller, other.Name, schemas.Read); schemas.CodeOf(err) != schemas.NotFound {
			t.Errorf("a workspace that was not chosen gives %v", err)
		}
		if _, err := f.Authenticate(t.Context(), tokens.Access, f.PublicURL+"/api/v1"); err == nil || f.opens(tokens.Refresh) || f.opens(code) {
			t.Error("a secret opens what it is not for")
		}
		for _, secret := range []string{code, tokens.Access, tokens.Refresh} {
			if tables := f.TablesHolding(secret); len(tables) > 0 {
				t.Errorf("a secret is in %v", tables)
			}
		}
	}
}

func TestUnsoundClientsAreNotRedirected(t *testing.T) {
	f := newFlow(t)
	forged := "gyc_" + base64.RawURLEncoding.EncodeToString([]byte(`["x","App","http://app.example/callback"]`))
	for changes, code := range map[string]string{
		"client_id=":                                 "invalid_request",
		"client_id=unknown":                          "invalid_client",
		"client_id=" + strings.Repeat("x", 2001):     "invalid_client",
		"client_id=" + forged:                        "invalid_redirect_uri",
		"redirect_uri=":                              "invalid_request",
		"redirect_uri=https://else.example/callback": "invalid_request",
		"redirect_uri=" + callback + "&redirect_uri=https://else.example/": "invalid_request",
	} {
		if refusal := refused(f.server.Review(t.Context(), f.request(changes)))(t, changes, code); refusal.Redirect != "" {
			t.Errorf("%s redirects to %s", changes, refusal.Redirect)
		}
	}
	long := f.request("state=" + strings.Repeat("s", oauth.StateMax+1))
	refused(f.server.Review(t.Context(), long))(t, "a long state", "invalid_request")
}

func TestFaultyRequestsAreSentBack(t *testing.T) {
	f := newFlow(t)
	for changes, code := range map[string]string{
		"response_type=token":                 "unsupported_response_type",
		"code_challenge=":                     "invalid_request",
		"code_challenge=short":                "invalid_request",
		"code_challenge_method=":              "invalid_request",
		"code_challenge_method=plain":         "invalid_request",
		"scope=a&scope=b":                     "invalid_request",
		"resource=https://else.example/mcp":   "invalid_target",
		"resource=http://gyrus.test/api/v1":   "invalid_target",
		"resource=http://gyrus.test/mcp%23x":  "invalid_target",
		"resource=&resource=http://else.test": "invalid_target",
	} {
		refusal := refused(f.server.Review(t.Context(), f.request(changes)))(t, changes, code)
		if answer := f.answerIn(refusal.Redirect); answer.Get("error") != code || answer.Has("code") {
			t.Errorf("%s: the answer is %v", changes, answer)
		}
	}
	for _, changes := range []string{"resource=", "resource=HTTP://GYRUS.test/mcp/", "resource=http://gyrus.test/api/mcp", "scope=openid offline_access"} {
		if request := f.review(changes); request.Most != schemas.Write || request.Local || request.Host != "app.example" {
			t.Errorf("%s: got %+v", changes, request)
		}
	}
	if request := f.review("redirect_uri=http://localhost:51234/callback"); !request.Local || request.Host != "localhost:51234" {
		t.Errorf("a loopback client is %+v", request)
	}
	if answer := f.answerIn(f.review("").Deny()); answer.Get("error") != "access_denied" {
		t.Errorf("a denial is %v", answer)
	}
}

func TestConsentIsBounded(t *testing.T) {
	f := newFlow(t)
	_, theirs := f.Stranger()
	own := []string{f.Workspace.Name}
	for name, c := range map[string]struct {
		caller  schemas.Caller
		scope   string
		consent Consent
		want    schemas.Code
	}{
		"by an agent":         {f.Key(schemas.Manage), "", Consent{Workspaces: own}, schemas.Forbidden},
		"no workspace":        {f.Person, "", Consent{}, schemas.Invalid},
		"another's workspace": {f.Person, "", Consent{Workspaces: []string{theirs.ID.String()}}, schemas.NotFound},
		"manage":              {f.Person, "", Consent{Access: schemas.Manage, Workspaces: own}, schemas.Invalid},
		"more than asked":     {f.Person, oauth.ScopeRead, Consent{Access: schemas.Write, Workspaces: own}, schemas.Invalid},
	} {
		if _, err := f.server.Allow(t.Context(), c.caller, f.review("scope="+c.scope), c.consent); schemas.CodeOf(err) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCodeIsBoundAndUsedOnce(t *testing.T) {
	f := newFlow(t)
	code := f.code("")
	for changes, want := range map[string]string{
		"grant_type=client_credentials":            "unsupported_grant_type",
		"grant_type=":                              "invalid_request",
		"client_id=":                               "invalid_request",
		"code=":                                    "invalid_request",
		"code=" + code + "&code=x":                 "invalid_request",
		"code=unknown":                             "invalid_grant",
		"client_id=" + f.register():                "invalid_grant",
		"redirect_uri=http://localhost/callback":   "invalid_grant",
		"code_verifier=":                           "invalid_grant",
		"code_verifier=" + challenge:               "invalid_grant",
		"code_verifier=" + strings.Repeat("a", 43): "invalid_grant",
		"resource=https://else.example/mcp":        "invalid_target",
	} {
		refused(f.redeem(code, changes))(t, changes, want)
	}
	tokens := enginetest.Must(f.redeem(code, ""))(t)
	refused(f.redeem(code, "code_verifier=wrong"))(t, "again, by a stranger", "invalid_grant")
	if !f.opens(tokens.Access) {
		t.Error("someone without the verifier ended the grant")
	}
	refused(f.redeem(code, ""))(t, "again", "invalid_grant")
	if f.opens(tokens.Access) {
		t.Error("the grant outlived the reuse of its code")
	}

	weak := f.review("code_challenge=" + base64.RawURLEncoding.EncodeToString(auth.Hash("short")))
	back := enginetest.Must(f.server.Allow(t.Context(), f.Person, weak, Consent{Workspaces: []string{f.Workspace.Name}}))(t)
	refused(f.redeem(f.answerIn(back).Get("code"), "code_verifier=short"))(t, "a short verifier", "invalid_grant")
	code = f.code("")
	f.Advance(codeLifetime)
	refused(f.redeem(code, ""))(t, "late", "invalid_grant")
}

func TestRefreshRotatesWithGrace(t *testing.T) {
	f := newFlow(t)
	first := f.connect()
	refused(f.refresh(first.Refresh, "client_id="+f.register()))(t, "another client", "invalid_grant")
	refused(f.refresh(first.Refresh, "resource=https://else.example/mcp"))(t, "another resource", "invalid_target")
	refused(f.refresh(first.Access, ""))(t, "an access token", "invalid_grant")
	f.Advance(testConfig.AccessLifetime)
	if f.opens(first.Access) {
		t.Error("an access token outlived its lifetime")
	}

	siblings, failures := make([]Tokens, 8), make([]error, 8)
	var running sync.WaitGroup
	for i := range siblings {
		running.Go(func() { siblings[i], failures[i] = f.refresh(first.Refresh, "scope="+oauth.ScopeWrite) })
	}
	running.Wait()
	f.Advance(2 * testConfig.Grace)
	for i, tokens := range siblings {
		if failures[i] != nil || !f.opens(tokens.Access) || tokens.Refresh == first.Refresh || tokens.Scope != oauth.ScopeRead {
			t.Fatalf("sibling %d got %+v, %v", i, tokens, failures[i])
		}
		siblings[i] = enginetest.Must(f.refresh(tokens.Refresh, ""))(t)
	}

	refused(f.refresh(first.Refresh, ""))(t, "after the grace period", "invalid_grant")
	refused(f.refresh(siblings[0].Refresh, ""))(t, "a successor of the reused token", "invalid_grant")
	if f.opens(siblings[0].Access) {
		t.Error("the grant outlived the late reuse of its token")
	}
}

func TestGrantsEnd(t *testing.T) {
	f := newFlow(t)
	revoke := func(client, token string) (any, error) {
		return nil, f.server.Revoke(t.Context(), url.Values{"client_id": {client}, "token": {token}})
	}
	for how, end := range map[string]func(Tokens){
		"by the person": func(Tokens) {
			apps := enginetest.Must(f.server.Apps(t.Context(), f.Person))(t)
			stranger, _ := f.Stranger()
			if _, err := f.Revoke(t.Context(), stranger, apps[0].ID); err == nil || len(enginetest.Must(f.server.Apps(t.Context(), stranger))(t)) > 0 {
				t.Error("a stranger reaches the app")
			}
			enginetest.Must(f.Revoke(t.Context(), f.Person, apps[0].ID))(t)
		},
		"by the app's access token":  func(tokens Tokens) { enginetest.Must(revoke(f.client, tokens.Access))(t) },
		"by the app's refresh token": func(tokens Tokens) { enginetest.Must(revoke(f.client, tokens.Refresh))(t) },
		"by disuse":                  func(Tokens) { f.Advance(refreshLifetime) },
	} {
		tokens := f.connect()
		refused(revoke(f.register(), tokens.Access))(t, "by another client", "invalid_grant")
		enginetest.Must(revoke(f.client, "unknown"))(t)
		end(tokens)
		refused(f.refresh(tokens.Refresh, ""))(t, how, "invalid_grant")
		if f.opens(tokens.Access) || len(enginetest.Must(f.server.Apps(t.Context(), f.Person))(t)) > 0 {
			t.Errorf("%s: the app is still connected", how)
		}
	}
	if _, err := f.server.Apps(t.Context(), f.Agent); schemas.CodeOf(err) != schemas.Forbidden {
		t.Errorf("an agent lists apps: %v", err)
	}
	tokens := f.connect()
	f.server.Issuer = "https://moved.example"
	refused(f.refresh(tokens.Refresh, ""))(t, "at another address", "invalid_grant")
}

func TestExpiredTokensAreRemoved(t *testing.T) {
	f := newFlow(t)
	tokens := f.connect()
	for range 6 {
		f.Advance(refreshLifetime * 2 / 3)
		tokens = enginetest.Must(f.refresh(tokens.Refresh, ""))(t)
	}
	var access, refresh int
	err := f.DB.QueryRow(t.Context(), `SELECT (SELECT count(*) FROM tokens WHERE audience IS NOT NULL), count(*) FROM oauth_refresh_tokens`).Scan(&access, &refresh)
	if err != nil || access != 1 || refresh != 2 {
		t.Errorf("%d access and %d refresh tokens are kept (%v)", access, refresh, err)
	}
}
