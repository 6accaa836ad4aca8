// Package mcp translates the Model Context Protocol's tools, resources and
// prompts to commands.
package mcp

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gyrus/engine"
	"gyrus/engine/commands"
	"gyrus/internal/auth"
	"gyrus/schemas"
)

// RequestBytesMax is the size of the largest request.
const RequestBytesMax = 4 << 20

// Config holds a server's parts. All are required.
type Config struct {
	Engine   *engine.Engine
	Commands *commands.Table
	Version  string
	// SwitchedOff names the tools that are off in every workspace of a caller.
	SwitchedOff func(context.Context, schemas.Caller) ([]string, error)
	// CountCall is told of each finished tool call. The code is empty for a success.
	CountCall func(tool string, code schemas.Code, took time.Duration)
}

// Server publishes the commands as tools, the vault's notes as resources, and a few prompts.
type Server struct {
	Config
	mcp *server.MCPServer
}

// New returns a server.
func New(config Config) *Server {
	s := &Server{Config: config}
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *protocol.InitializeRequest, result *protocol.InitializeResult) {
		result.Instructions = instructionsFor(ctx)
	})
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *protocol.DiscoverRequest, result *protocol.DiscoverResult) {
		result.Instructions = instructionsFor(ctx)
	})
	hooks.AddAfterListTools(s.hideSwitchedOff)
	hooks.AddAfterListResources(s.listNotes)
	s.mcp = server.NewMCPServer("gyrus", config.Version,
		server.WithToolCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithPromptCapabilities(false),
		server.WithToolFilter(s.toolsOfCredential),
		server.WithPromptFilter(promptsOfCredential),
		server.WithHooks(hooks),
		server.WithRecovery(),
		server.WithResourceRecovery(),
	)
	s.addTools()
	s.addNotes()
	s.addPrompts()
	return s
}

// Handler serves stateless Streamable HTTP. Requests must carry a credential in
// their context, and have had their Host and Origin checked.
func (s *Server) Handler() http.Handler {
	return requireMCPOn(s.inHeaderWorkspace(server.NewStreamableHTTPServer(s.mcp,
		server.WithStateLess(true),
		server.WithDisableStreaming(true),
		server.WithDisableLocalhostProtection(true),
		server.WithMaxRequestBodyBytes(RequestBytesMax),
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)))
}

// requireMCPOn refuses a key whose MCP switch is off.
func requireMCPOn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if auth.CredentialFrom(r.Context()).MCPOff {
			http.Error(w, "MCP is switched off for this key. Switch it on in the dashboard's settings.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
