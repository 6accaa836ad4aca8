package oauth

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gyrus/engine/enginetest"
)

const (
	callback  = "https://app.example/callback"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

var testConfig = Config{Paths: []string{"/mcp"}, AppSchemes: []string{"cursor"}}

func newServer(config Config, clock func() time.Time) *Server {
	config.Issuer = "http://gyrus.test"
	return New(config, clock, slog.Default())
}

// refused returns a function that checks that a call was refused with a code.
func refused[T any](_ T, err error) func(t *testing.T, what, code string) Error {
	return func(t *testing.T, what, code string) Error {
		t.Helper()
		refusal, ok := errors.AsType[*Error](err)
		if !ok || refusal.Code != code {
			t.Fatalf("%s: got %#v, want %s", what, err, code)
		}
		return *refusal
	}
}

func TestRegistration(t *testing.T) {
	s := newServer(testConfig, nil)
	uris := []string{"https://claude.ai/api/mcp/auth_callback", "http://localhost/callback", "http://[::1]:9/", "cursor://anysphere.cursor-mcp/oauth/callback"}
	given := enginetest.Must(s.Register(Metadata{ClientID: "mine", Name: " My\u202e\n<App> ", RedirectURIs: uris, AuthMethod: "client_secret_post"}))(t)
	known := enginetest.Must(s.client(t.Context(), given.ClientID))(t)
	if given.AuthMethod != "none" || known.Name != "My <App>" || !slices.Equal(known.RedirectURIs, uris) {
		t.Errorf("registered %+v, known as %+v", given, known)
	}
	for _, uri := range []string{
		"", "/callback", "https:callback", "http://app.example/", "http://localhost.app.example/", "http://localhost@app.example/", "https://user@app.example/",
		callback + "#", "javascript://x/%0Aalert(1)", "data:text/html,x", "other://app/", "https://аpp.example/", "https://%D0%B0pp.example/", `https://app.example\.else.example/`,
	} {
		refused(s.Register(Metadata{RedirectURIs: []string{uri}}))(t, uri, "invalid_redirect_uri")
	}
	for name, m := range map[string]Metadata{
		"no URI":       {},
		"21 URIs":      {RedirectURIs: slices.Repeat([]string{callback}, 21)},
		"long URIs":    {RedirectURIs: slices.Repeat([]string{callback + strings.Repeat("x", 900)}, 2)},
		"NUL":          {Name: "a\x00", RedirectURIs: uris},
		"no code flow": {GrantTypes: []string{"client_credentials"}, RedirectURIs: uris},
		"implicit":     {ResponseTypes: []string{"token"}, RedirectURIs: uris},
	} {
		refused(s.Register(m))(t, name, "invalid_client_metadata")
	}
}

func TestOnlyALoopbackPortMayDiffer(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {{callback, callback}, {"http://localhost/a", "http://localhost:9/a"}, {"http://127.0.0.1:1/a", "http://127.0.0.1:2/a"}, {"http://[::1]/a", "http://[::1]:9/a"}},
		false: {
			{callback, callback + "/"}, {callback, callback + "?x"}, {callback, "https://app.example:444/callback"}, {"http://localhost/a", "http://127.0.0.1/a"},
			{"http://localhost/a", "http://localhost:9/b"}, {"http://localhost/a", "http://localhost:9@app.example/a"}, {"http://localhost/a", "http://localhost:x/a"},
		},
	} {
		for _, pair := range pairs {
			if matches(pair[0], pair[1]) != want {
				t.Errorf("matches(%q) is not %v", pair, want)
			}
		}
	}
}

func TestMetadataDocuments(t *testing.T) {
	const sound = `"client_name":"App","redirect_uris":["http://localhost/callback"]`
	documents := map[string]string{
		"/good":      sound,
		"/either":    sound + `,"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["none"]`,
		"/impostor":  sound + `,"client_id":"https://else.example/client"`,
		"/secret":    sound + `,"token_endpoint_auth_method":"client_secret_basic"`,
		"/large":     sound + `,"padding":"` + strings.Repeat("x", MetadataBytesMax) + `"`,
		"/nameless":  `"redirect_uris":["http://localhost/callback"]`,
		"/nowhere":   `"client_name":"App"`,
		"/plaintext": `"client_name":"App","redirect_uris":["http://app.example/"]`,
		"/broken":    `"`,
	}
	var fetches atomic.Int32
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/good", http.StatusFound)
			return
		}
		_, _ = fmt.Fprintf(w, `{"client_id":"https://%s%s",%s}`, r.Host, r.URL.Path, documents[r.URL.Path])
	}))
	defer site.Close()
	now := time.Now()
	server := func(documents, allowPrivate bool) *Server {
		s := newServer(Config{Paths: testConfig.Paths, Documents: documents, AllowPrivate: allowPrivate}, func() time.Time { return now })
		s.fetcher.Transport.(*http.Transport).TLSClientConfig = site.Client().Transport.(*http.Transport).TLSClientConfig
		return s
	}
	review := func(s *Server, id string) (Request, error) {
		return s.Review(t.Context(), url.Values{"client_id": {id}, "response_type": {"code"}, "code_challenge": {challenge}, "code_challenge_method": {"S256"}})
	}

	s := server(true, true)
	refused(review(server(false, true), site.URL+"/good"))(t, "switched off", "invalid_client")
	refused(review(server(true, false), site.URL+"/good"))(t, "a private address", "invalid_client")
	for _, id := range []string{site.URL, site.URL + "/", site.URL + "/x/../good", site.URL + "/good#x", strings.Replace(site.URL, "https", "http", 1) + "/good"} {
		refused(review(s, id))(t, id, "invalid_client")
	}
	if fetches.Load() != 0 {
		t.Error("a refused address was fetched")
	}
	for i, want := range []int32{1, 1, 2} {
		request := enginetest.Must(review(s, site.URL+"/good"))(t)
		if request.Name != "App" || "https://"+request.Publisher != site.URL || fetches.Load() != want {
			t.Errorf("review %d: %+v after %d fetches", i, request, fetches.Load())
		}
		now = now.Add(documentLifetime * 2 / 3)
	}
	enginetest.Must(review(s, site.URL+"/either"))(t)
	for path, reason := range map[string]string{
		"/impostor": "must equal", "/secret": "must be none", "/large": "at most", "/nameless": "client_name", "/nowhere": "redirect_uris",
		"/plaintext": "HTTPS", "/broken": "JSON", "/moved": "302",
	} {
		if refusal := refused(review(s, site.URL+path))(t, path, "invalid_client"); !strings.Contains(refusal.Description, reason) {
			t.Errorf("%s: %s", path, refusal.Description)
		}
	}
}

// FuzzRedirect checks that an accepted URI leads only to the registered host.
func FuzzRedirect(f *testing.F) {
	f.Add("http://localhost/callback", "http://localhost:80/callback")
	f.Add("http://[::1]:1/?a", "http://[::1]:/?a")
	f.Add("cursor://app/x", "cursor://app/x")
	s := newServer(Config{Paths: testConfig.Paths, AppSchemes: testConfig.AppSchemes}, nil)
	f.Fuzz(func(t *testing.T, registered, asked string) {
		_, _ = s.client(t.Context(), clientPrefix+asked)
		client, err := s.Register(Metadata{Name: asked, RedirectURIs: []string{registered}})
		if err != nil {
			return
		}
		request, _ := s.Review(t.Context(), url.Values{"client_id": {client.ClientID}, "redirect_uri": {asked}})
		if request.RedirectURI == "" {
			return
		}
		want, got := enginetest.Must(url.Parse(registered))(t), enginetest.Must(url.Parse(request.Deny()))(t)
		if got.Scheme != want.Scheme || got.Hostname() != want.Hostname() || got.Path != want.Path || got.Query().Get("iss") == "" {
			t.Errorf("%q is answered at %q", registered, got)
		}
	})
}
