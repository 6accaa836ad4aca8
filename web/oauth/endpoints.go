// Package oauth serves the OAuth endpoints, the consent page and the pages about connected apps.
package oauth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"gyrus/engine/grants"
	"gyrus/internal/fault"
	"gyrus/internal/oauth"
	"gyrus/web"
)

const (
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	authorizePath        = "/oauth/authorize"
	tokenPath            = "/oauth/token"
	registerPath         = "/oauth/register"
	revokePath           = "/oauth/revoke"
)

// Endpoints are the addresses that clients call themselves. None of them reads a cookie.
type Endpoints struct {
	Server *grants.Server
	Log    *slog.Logger
}

// Mount adds the endpoints to a mux.
func (e Endpoints) Mount(mux *http.ServeMux) {
	handle := func(method, path string, status int, answer func(*http.Request) (any, error)) {
		mux.Handle(method+" "+path, e.serve(status, answer))
		mux.HandleFunc("OPTIONS "+path, preflight)
	}
	handle(http.MethodGet, resourceMetadataPath, http.StatusOK, e.resourceMetadata)
	for _, path := range e.Server.Paths {
		handle(http.MethodGet, resourceMetadataPath+web.ExactPath(path), http.StatusOK, e.resourceMetadata)
	}
	handle(http.MethodGet, serverMetadataPath, http.StatusOK, e.serverMetadata)
	handle(http.MethodPost, registerPath, http.StatusCreated, e.register)
	handle(http.MethodPost, tokenPath, http.StatusOK, e.token)
	handle(http.MethodPost, revokePath, http.StatusOK, e.revoke)
}

func preflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, MCP-Protocol-Version")
	w.WriteHeader(http.StatusNoContent)
}

func (e Endpoints) serve(success int, answer func(*http.Request) (any, error)) http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := success
		result, err := answer(r)
		if refusal, ok := errors.AsType[*oauth.Error](err); ok {
			status, result = http.StatusBadRequest, refusal
		} else if err != nil {
			e.Log.ErrorContext(r.Context(), "an OAuth request failed", "path", r.URL.Path, "error", err)
			status, result = http.StatusInternalServerError, oauth.Error{Code: "server_error", Description: fault.Public(err).Message}
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(result)
	}), oauth.MetadataBytesMax)
}

// resourceOf returns the MCP endpoint as the client typed it, given the path that it asked about.
func (e Endpoints) resourceOf(r *http.Request, asked string) (origin, path string) {
	origin, path = e.Server.Issuer, e.Server.Paths[0]
	if typed := "http://" + r.Host; slices.Contains(e.Server.Origins(), typed) {
		origin = typed
	}
	if slices.Contains(e.Server.Paths, asked) {
		path = asked
	}
	return origin, path
}

// Challenge is the WWW-Authenticate header for a refused request to the MCP
// endpoint. The fault is invalid_token, or empty when no token came.
func (e Endpoints) Challenge(r *http.Request, fault string) string {
	origin, path := e.resourceOf(r, r.URL.Path)
	challenge := fmt.Sprintf(`Bearer resource_metadata="%s", scope="%s %s"`, origin+resourceMetadataPath+path, oauth.ScopeRead, oauth.ScopeWrite)
	if fault != "" {
		challenge += fmt.Sprintf(`, error="%s"`, fault)
	}
	return challenge
}

func (e Endpoints) resourceMetadata(r *http.Request) (any, error) {
	origin, path := e.resourceOf(r, strings.TrimPrefix(r.URL.Path, resourceMetadataPath))
	return map[string]any{
		"resource":                 origin + path,
		"resource_name":            "Gyrus",
		"authorization_servers":    []string{e.Server.Issuer},
		"scopes_supported":         []string{oauth.ScopeRead, oauth.ScopeWrite},
		"bearer_methods_supported": []string{"header"},
	}, nil
}

func (e Endpoints) serverMetadata(*http.Request) (any, error) {
	issuer := e.Server.Issuer
	return map[string]any{
		"issuer":                 issuer,
		"authorization_endpoint": issuer + authorizePath,
		"token_endpoint":         issuer + tokenPath,
		"registration_endpoint":  issuer + registerPath,
		"revocation_endpoint":    issuer + revokePath,

		"scopes_supported":                               []string{oauth.ScopeRead, oauth.ScopeWrite, "offline_access"},
		"response_types_supported":                       []string{"code"},
		"response_modes_supported":                       []string{"query"},
		"grant_types_supported":                          oauth.GrantTypes,
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          []string{"none"},
		"revocation_endpoint_auth_methods_supported":     []string{"none"},
		"client_id_metadata_document_supported":          e.Server.Documents,
		"authorization_response_iss_parameter_supported": true,
	}, nil
}

func (e Endpoints) register(r *http.Request) (any, error) {
	var metadata oauth.Metadata
	if json.NewDecoder(r.Body).Decode(&metadata) != nil {
		return nil, &oauth.Error{
			Code: "invalid_client_metadata", Description: fmt.Sprintf("the body must be client metadata as JSON, of at most %d bytes", oauth.MetadataBytesMax),
		}
	}
	return e.Server.Register(metadata)
}

func (e Endpoints) token(r *http.Request) (any, error) {
	params, err := formOf(r)
	if err != nil {
		return nil, err
	}
	return e.Server.Exchange(r.Context(), params)
}

func (e Endpoints) revoke(r *http.Request) (any, error) {
	params, err := formOf(r)
	if err != nil {
		return nil, err
	}
	return struct{}{}, e.Server.Revoke(r.Context(), params)
}

// formOf reads the body alone, since a secret in the query would end up in logs.
func formOf(r *http.Request) (url.Values, error) {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind != "application/x-www-form-urlencoded" || r.ParseForm() != nil {
		return nil, &oauth.Error{Code: "invalid_request", Description: fmt.Sprintf("the body must be form-encoded, of at most %d bytes", oauth.MetadataBytesMax)}
	}
	// Some libraries name even a public client by HTTP Basic.
	if user, _, ok := r.BasicAuth(); ok {
		id, _ := url.QueryUnescape(user)
		r.PostForm.Set("client_id", cmp.Or(r.PostForm.Get("client_id"), id))
	}
	return r.PostForm, nil
}
