package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"

	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/mcp"
	"gyrus/schemas"
	"gyrus/web"
	"gyrus/web/rest"
)

const keyChallenge = `Bearer realm="gyrus"`

// mcpPaths are where the MCP endpoint is served, the usual one first. People often add the final slash.
var mcpPaths = []string{"/mcp", "/mcp/", "/api/mcp", "/api/mcp/"}

// connectorOrigins are sent as Origin by Claude's hosted connectors.
var connectorOrigins = []string{"https://claude.ai", "https://claude.com"}

// routes lists every address that the server answers, each behind its guards.
func (s *server) routes(ctx context.Context) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("/", s.site)
	s.oauth.Mount(mux)

	endpoint := s.guardMCP(s.mcp.Handler())
	for _, path := range mcpPaths {
		mux.Handle(web.ExactPath(path), endpoint)
	}
	mux.Handle(mcp.SSEPath, s.guardMCP(s.mcp.SSEHandler(ctx)))

	// The REST API also takes a session's cookie, so no other site's origin may call it.
	api := auth.KnownOrigins([]string{s.PublicURL}, s.log, s.site.AcceptSession(s.keyGuard(rest.Prefix).Require, s.limiter.Require(s.rest)))
	mux.Handle(rest.Prefix+"/", api)
	mux.Handle(rest.AdminPrefix+"/", api)
	mux.HandleFunc("GET "+rest.DocumentPath, s.rest.ServeDocument)

	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.serveReady)
	mux.Handle("GET /metrics", s.keyGuard("/metrics").Require(http.HandlerFunc(s.serveMetrics)))
	return mux
}

// handler is the mux, behind the check of the host's name.
func (s *server) handler() http.Handler {
	public, _ := url.Parse(s.PublicURL)
	listenHost, _, _ := net.SplitHostPort(s.Listen)
	return auth.KnownHosts(append([]string{public.Hostname(), listenHost}, s.AllowedHosts...), s.mux)
}

// keyGuard accepts API keys on a path, but no OAuth tokens, which are only for MCP.
func (s *server) keyGuard(path string) auth.Guard {
	return auth.Guard{Authenticate: s.engine.Authenticate, Resource: s.PublicURL + path, Challenge: keyChallenge, Log: s.log}
}

// guardMCP puts an MCP transport behind the check of the origin, authentication and the rates.
// It accepts API keys and OAuth tokens, and tells any other caller where to get a token.
func (s *server) guardMCP(transport http.Handler) http.Handler {
	transport = s.limiter.Require(transport)
	origins := slices.Concat([]string{s.PublicURL}, connectorOrigins, s.AllowedOrigins)
	return auth.KnownOrigins(origins, s.log, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault := ""
		if auth.Token(r) != "" {
			fault = "invalid_token"
		}
		guard := auth.Guard{Authenticate: s.engine.Authenticate, Resource: s.oauth.Server.Audience(), Challenge: s.oauth.Challenge(r, fault), Log: s.log}
		guard.Require(transport).ServeHTTP(w, r)
	}))
}

func (s *server) serveReady(w http.ResponseWriter, r *http.Request) {
	health := s.engine.Health(r.Context())
	w.Header().Set("Content-Type", "application/json")
	if !health.Ready {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(health)
}

// serveMetrics answers only the first owner's keys, since the figures span every organization.
func (s *server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	owner, err := s.engine.Owner(r.Context())
	if err == nil && owner.ID != auth.CredentialFrom(r.Context()).UserID {
		err = schemas.Errorf(schemas.Forbidden, "metrics need a key from `gyrus key create`")
	}
	if err != nil {
		fault.Answer(w, err)
		return
	}
	health := s.engine.Health(r.Context())
	s.metrics.SetHealth(health.Backlog, len(health.Degraded))
	s.metrics.ServeHTTP(w, r)
}
