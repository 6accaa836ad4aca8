package mcp

import (
	"context"
	"fmt"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gyrus/engine/commands"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// prompts are a user's requests for the memory toolset. Each text has a place for its workspace.
var prompts = []struct{ name, description, text string }{
	{"orient", "Load what the memory knows before starting work.",
		"Orient yourself in %s of Gyrus. Call get_workspace_context with the topic of our work, and get_latest_briefing. " +
			"Then tell me in a few lines what is pinned, what bears on the topic, what is still open, and whether any drafts await approval."},
	{"reflect", "Store what this conversation has taught.",
		"Look back over this conversation, and store what would help next time in %s of Gyrus, with one call of reflect_session: " +
			"decisions and preferences as Facts, how something was done as Routines, and what happened or failed as Moments. " +
			"Write sentences that stand alone, give each an honest confidence, and leave out secrets and passing status. " +
			"If a result's similar shows a claim that is no longer true, send that learning again with the claim_id in replaces. " +
			"Call record_outcome for any memories that you retrieved. Then tell me each verdict, and pass on any review_url."},
	{"review_inbox", "Go through the drafts that await approval.",
		"Help me review the inbox of %s of Gyrus. Call get_workspace_context. For each draft in pending, read it with get_memory, " +
			"look for what is already known with search_memory, and recommend approving or rejecting it, with your reason. " +
			"Call manage_memory only once I have decided, and repeat until none is pending. " +
			"Quarantined memories and conflicts need a person: if there are any, send me to the dashboard's Review Inbox."},
}

// promptsOfCredential shows the prompts only to credentials that have the tools which they name.
func promptsOfCredential(ctx context.Context, all []protocol.Prompt) []protocol.Prompt {
	if hasToolset(ctx, commands.Memory) {
		return all
	}
	return []protocol.Prompt{}
}

func (s *Server) addPrompts() {
	for _, p := range prompts {
		published := protocol.NewPrompt(p.name, protocol.WithPromptDescription(p.description),
			protocol.WithArgument("workspace", protocol.ArgumentDescription("Workspace id or name. Default: the selected one.")),
			protocol.WithArgument("topic", protocol.ArgumentDescription("What to concentrate on.")))
		s.mcp.AddPrompt(published, func(ctx context.Context, request protocol.GetPromptRequest) (*protocol.GetPromptResult, error) {
			given := request.Params.Arguments
			workspace, err := s.Engine.Authorize(ctx, auth.CredentialFrom(ctx).Caller(), text.Storable(given["workspace"]), schemas.Read)
			if schemas.CodeOf(err) == schemas.Internal {
				return nil, fault.Public(err)
			}
			if err != nil {
				return nil, server.NewHandlerError(rpcFailure{Code: protocol.INVALID_PARAMS, Message: fault.Public(err).Message})
			}
			content := fmt.Sprintf(p.text, fmt.Sprintf("the workspace %q (workspace_id %s)", workspace.Name, workspace.ID))
			if given["topic"] != "" {
				content += fmt.Sprintf(" The topic is %q.", given["topic"])
			}
			return protocol.NewGetPromptResult(p.description, []protocol.PromptMessage{protocol.NewPromptMessage(protocol.RoleUser, protocol.NewTextContent(content))}), nil
		})
	}
}
