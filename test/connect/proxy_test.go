package connect_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/internal/auth"
	"gyrus/internal/pgtest"
	"gyrus/test/browser"
	"gyrus/test/gyrustest"
)

var formField = regexp.MustCompile(`name="(csrf|workspaces)" value="([^"]+)"`)

func TestAnAppWithAMetadataDocumentConnectsThroughAnHTTPSProxy(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("on macOS the server cannot be made to trust the test's certificate")
	}
	const verifier = "a-code-verifier-of-at-least-forty-three-characters"
	callbacks := []string{"cursor://anysphere.cursor-mcp/oauth/callback", "https://app.example/callback"}
	app := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(gyrustest.Args{"client_id": "https://" + r.Host + r.URL.Path, "client_name": "An editor", "redirect_uris": callbacks})
	}))
	defer app.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	Must(0, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: app.Certificate().Raw}), 0o600))(t)
	server := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t), "GYRUS_ALLOW_PRIVATE_NETWORKS=true", "SSL_CERT_FILE="+roots)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(Must(url.Parse(server.URL))(t)))
	defer proxy.Close()
	server.Env = append(server.Env, "GYRUS_PUBLIC_URL="+proxy.URL)
	server.Start()

	client := proxy.Client()
	client.Jar, client.CheckRedirect = Must(cookiejar.New(nil))(t), func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	// read returns a response's body, or where it leads.
	read := func(response *http.Response, err error) string {
		t.Helper()
		Must(0, err)(t)
		defer response.Body.Close()
		return response.Header.Get("Location") + string(Must(io.ReadAll(response.Body))(t))
	}
	link := server.Run("sign-in")
	read(client.PostForm(proxy.URL+Must(url.Parse(link))(t).Path, url.Values{"name": {"owner"}, "password": {browser.Password}})) //nolint:bodyclose // read closes it.

	for _, callback := range callbacks {
		request := url.Values{
			"client_id": {app.URL + "/client.json"}, "redirect_uri": {callback}, "resource": {proxy.URL + "/mcp"}, "response_type": {"code"},
			"code_challenge": {base64.RawURLEncoding.EncodeToString(auth.Hash(verifier))}, "code_challenge_method": {"S256"},
		}
		address, answer := proxy.URL+"/oauth/authorize?"+request.Encode(), url.Values{"answer": {"allow"}, "access": {"write"}}
		consent := read(client.Get(address)) //nolint:bodyclose // read closes it.
		holds(t, "the consent page", consent, "An editor", "published by")
		for _, field := range formField.FindAllStringSubmatch(consent, -1) {
			answer.Set(field[1], field[2])
		}
		back := read(client.PostForm(address, answer)) //nolint:bodyclose // read closes it.
		holds(t, "the way back", back, callback+"?", "iss="+url.QueryEscape(proxy.URL))

		request.Set("grant_type", "authorization_code")
		request.Set("code_verifier", verifier)
		request.Set("code", Must(url.Parse(back))(t).Query().Get("code"))
		var token outcome
		Must(0, json.Unmarshal([]byte(read(client.PostForm(proxy.URL+"/oauth/token", request))), &token))(t) //nolint:bodyclose // read closes it.
		fact := fmt.Sprintf(`{"workspace_id": "default", "kind": "Moment", "title": "Connected", "body": %q, "confidence": 0.9}`, callback)
		call := Must(http.NewRequest(http.MethodPost, proxy.URL+"/mcp", strings.NewReader(gyrustest.ToolCall("draft_memory", fact))))(t)
		call.Header = http.Header{"Authorization": {"Bearer " + token.Access}, "Content-Type": {"application/json"}, "Origin": {"https://claude.ai"}}
		holds(t, "a write", read(client.Do(call)), `"verdict":"create"`) //nolint:bodyclose // read closes it.
	}
}
