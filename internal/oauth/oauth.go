// Package oauth checks the clients and the requests of OAuth 2.1: registration, metadata
// documents, redirect URIs and PKCE. Every client is public. Nothing here is stored.
package oauth

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"gyrus/internal/auth"
	"gyrus/internal/outbound"
	"gyrus/schemas"
)

// The scopes. Writing includes reading.
const (
	ScopeRead  = "memory:read"
	ScopeWrite = "memory:write"
)

// Config holds the server's settings.
type Config struct {
	// Issuer is the public URL, which names the server in its metadata and its redirects.
	Issuer string
	// Paths are those of the MCP endpoint, the usual one first. A token opens them all, and nothing else.
	Paths []string
	// AppSchemes are the schemes, besides HTTPS and loopback HTTP, to which a person may be sent back.
	AppSchemes []string
	// Documents lets a client name itself by the address of its metadata document.
	Documents bool
	// AllowPrivate lets that address be on a private network.
	AllowPrivate bool
	// AccessLifetime is how long an access token lasts.
	AccessLifetime time.Duration
	// Grace is how long a used refresh token still works, for processes that share one.
	Grace time.Duration
}

// Server checks clients and their requests. It is safe for concurrent use.
type Server struct {
	Config
	now       func() time.Time
	log       *slog.Logger
	fetcher   *http.Client
	documents documentCache
}

// New returns a server.
func New(config Config, now func() time.Time, log *slog.Logger) *Server {
	fetcher := outbound.NewClient(config.AllowPrivate)
	fetcher.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Server{Config: config, now: now, log: log, fetcher: fetcher}
}

// Audience is the resource to which every token is bound.
func (s *Server) Audience() string { return s.Issuer + s.Paths[0] }

// Origins are those under which clients know the server. One on loopback goes
// by every loopback name, since a client insists on the one that was typed.
func (s *Server) Origins() []string {
	origins := []string{s.Issuer}
	if public, err := url.Parse(s.Issuer); err == nil && isLoopback(public) && public.Port() != "" {
		for _, name := range loopbackNames {
			origins = append(origins, "http://"+name+":"+public.Port())
		}
	}
	return origins
}

// AddressFor returns the address to give the client of a person whose browser has a page of ours open at an
// origin. On loopback that is the origin itself, so that what the client sends does not leave the machine.
func (s *Server) AddressFor(origin string) string {
	if u, err := url.Parse(origin); err == nil && isLoopback(u) {
		return u.Scheme + "://" + u.Host
	}
	return s.Issuer
}

// checkResource accepts any name of the MCP endpoint, and no name at all, which is what older clients send.
func (s *Server) checkResource(resource string) error {
	if resource == "" {
		return nil
	}
	if u, err := url.Parse(resource); err == nil && u.User == nil && !strings.ContainsAny(resource, "?#") {
		path := strings.TrimSuffix(u.Path, "/")
		ours := slices.ContainsFunc(s.Origins(), func(origin string) bool { return strings.EqualFold(origin, u.Scheme+"://"+u.Host) })
		if ours && (path == "" || slices.Contains(s.Paths, path)) {
			return nil
		}
	}
	return Refuse("invalid_target", "resource must be %s", s.Audience())
}

// ScopeOf returns the scopes of a level.
func ScopeOf(level schemas.Level) string {
	if auth.Allows(level, schemas.Write) {
		return ScopeRead + " " + ScopeWrite
	}
	return ScopeRead
}

// Error is a refusal in OAuth's own terms.
type Error struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
	// Redirect, if set, tells the client of the refusal: send the person there.
	Redirect string `json:"-"`
}

func (e *Error) Error() string { return e.Description }

// Refuse returns an Error.
func Refuse(code, format string, args ...any) error {
	return &Error{Code: code, Description: fmt.Sprintf(format, args...)}
}

// CheckOnce refuses a repeated parameter, of which two readers might each take another value.
func CheckOnce(params url.Values, names ...string) error {
	for _, name := range names {
		if len(params[name]) > 1 {
			return Refuse("invalid_request", "%s must not be repeated", name)
		}
	}
	return nil
}

// Require refuses a missing parameter.
func Require(params url.Values, names ...string) error {
	for _, name := range names {
		if params.Get(name) == "" {
			return Refuse("invalid_request", "%s is required", name)
		}
	}
	return nil
}
