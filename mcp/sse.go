package mcp

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"gyrus/internal/arguments"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// SSEPath starts the addresses of the older HTTP+SSE transport. A workspace's id or name follows it.
const SSEPath = "/api/mcp/sse/"

// pingInterval keeps proxies from closing a quiet stream.
const pingInterval = 25 * time.Second

type streamWorkspaceKey struct{}

// SSEHandler serves the older transport until ctx ends. As for Handler, each
// request must carry a credential: the stream's own, narrowed here to the stream's workspace.
func (s *Server) SSEHandler(ctx context.Context) http.Handler {
	streams := server.NewSSEServer(s.mcp,
		server.WithDynamicBasePath(func(r *http.Request, _ string) string {
			return SSEPath + auth.CredentialFrom(r.Context()).Selected.String()
		}),
		server.WithSessionIDGenerator(func(ctx context.Context, _ *http.Request) (string, error) {
			return sessionPrefix(ctx) + rand.Text(), nil
		}),
		server.WithKeepAliveInterval(pingInterval),
		server.WithSSEDisableLocalhostProtection(true),
		server.WithSSEMaxRequestBodyBytes(RequestBytesMax),
	)
	context.AfterFunc(ctx, streams.CloseSessions)

	mux := http.NewServeMux()
	mux.HandleFunc("GET "+SSEPath+"{projectId}", s.inPathWorkspace(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Accel-Buffering", "no")
		streams.SSEHandler().ServeHTTP(w, r)
	}))
	mux.HandleFunc("POST "+SSEPath+"{projectId}/message", s.inPathWorkspace(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Query().Get("sessionId"), sessionPrefix(r.Context())) {
			fault.Answer(w, schemas.Errorf(schemas.NotFound, "this credential has no such stream; open one with GET"))
			return
		}
		streams.MessageHandler().ServeHTTP(w, r)
	}))
	return requireMCPOn(mux)
}

// sessionPrefix ties a session to its credential and its workspace.
func sessionPrefix(ctx context.Context) string {
	credential := auth.CredentialFrom(ctx)
	return credential.ID.String() + "." + credential.Selected.String() + "."
}

// inPathWorkspace narrows the request's credential to the workspace in its path.
func (s *Server) inPathWorkspace(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		credential := auth.CredentialFrom(r.Context())
		workspace, err := s.Engine.Authorize(r.Context(), credential.Caller(), text.Storable(r.PathValue("projectId")), schemas.Read)
		if err != nil {
			fault.Answer(w, err)
			return
		}
		credential.Workspaces, credential.Selected = []schemas.ID{workspace.ID}, workspace.ID
		next(w, r.WithContext(context.WithValue(auth.WithCredential(r.Context(), credential), streamWorkspaceKey{}, workspace.ID)))
	}
}

// withStreamWorkspace fills in workspace_id for a call on a stream, which has only one workspace.
func withStreamWorkspace(ctx context.Context, values map[string]any) map[string]any {
	workspace, onStream := ctx.Value(streamWorkspaceKey{}).(schemas.ID)
	if !onStream || arguments.Text(values, "workspace_id") != "" {
		return values
	}
	filled := map[string]any{}
	maps.Copy(filled, values)
	filled["workspace_id"] = workspace.String()
	return filled
}
