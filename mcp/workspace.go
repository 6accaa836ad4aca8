package mcp

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"gyrus/engine/commands"
	"gyrus/internal/arguments"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/internal/text"
	"gyrus/schemas"
)

type headerWorkspaceKey struct{}

// inHeaderWorkspace has a request that names a workspace in its header use that one as its own selection.
func (s *Server) inHeaderWorkspace(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if named := r.Header.Get(schemas.WorkspaceHeader); named != "" {
			credential := auth.CredentialFrom(r.Context())
			workspace, err := s.Engine.Authorize(r.Context(), credential.Caller(), text.Storable(named), schemas.Read)
			if err != nil {
				fault.Answer(w, err)
				return
			}
			credential.Selected = workspace.ID
			r = r.WithContext(context.WithValue(auth.WithCredential(r.Context(), credential), headerWorkspaceKey{}, workspace))
		}
		next.ServeHTTP(w, r)
	})
}

// callerAndArguments returns those of a tool call. With a workspace in the header, no tool needs a workspace_id.
func callerAndArguments(ctx context.Context, c *commands.Command, values map[string]any) (schemas.Caller, map[string]any) {
	caller := auth.CredentialFrom(ctx).Caller()
	workspace, inHeader := ctx.Value(headerWorkspaceKey{}).(schemas.Workspace)
	if caller.OwnSelection = inHeader; inHeader && slices.Contains(c.Arguments.Required, "workspace_id") && arguments.Text(values, "workspace_id") == "" {
		filled := map[string]any{}
		maps.Copy(filled, values)
		filled["workspace_id"] = workspace.ID.String()
		return caller, filled
	}
	return caller, withStreamWorkspace(ctx, values)
}

// workspaceNote tells an agent the workspace in the header, if there is one.
func workspaceNote(ctx context.Context) string {
	if workspace, inHeader := ctx.Value(headerWorkspaceKey{}).(schemas.Workspace); inHeader {
		return fmt.Sprintf("\n\nThis conversation's workspace_id is %s.", workspace.ID)
	}
	return ""
}
