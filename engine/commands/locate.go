package commands

import (
	"context"

	"gyrus/internal/arguments"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// locator returns the workspace that a call acts in, if the caller has a level there.
// It must find the same one as the command itself does.
type locator func(ctx context.Context, caller schemas.Caller, values map[string]any, needed schemas.Level) (schemas.Workspace, error)

// noWorkspace is for a command that no switch and no organization's rate applies to.
func noWorkspace(context.Context, schemas.Caller, map[string]any, schemas.Level) (schemas.Workspace, error) {
	return schemas.Workspace{}, nil
}

// namedWorkspace is the one that workspace_id names, or else the caller's selected or default one.
func (p Parts) namedWorkspace(ctx context.Context, caller schemas.Caller, values map[string]any, needed schemas.Level) (schemas.Workspace, error) {
	return p.Engine.Authorize(ctx, caller, text.Storable(arguments.Text(values, "workspace_id")), needed)
}

// workspaceOf is the one that holds the memory, claim or decision whose id is in an argument.
// If that argument is left out, it is namedWorkspace.
func (p Parts) workspaceOf(argument string) locator {
	return func(ctx context.Context, caller schemas.Caller, values map[string]any, needed schemas.Level) (schemas.Workspace, error) {
		if id := arguments.Text(values, argument); id != "" {
			return p.Engine.Locate(ctx, caller, parse.ClaimID(id).MemoryID, needed)
		}
		return p.namedWorkspace(ctx, caller, values, needed)
	}
}

// outcomeWorkspace is the named one, or else that of the first item.
func (p Parts) outcomeWorkspace(ctx context.Context, caller schemas.Caller, values map[string]any, needed schemas.Level) (schemas.Workspace, error) {
	var args schemas.OutcomeArgs
	if arguments.Decode(values, &args) == nil && args.WorkspaceID == "" && len(args.Items) > 0 {
		return p.Engine.Locate(ctx, caller, parse.ID(args.Items[0].MemoryID), needed)
	}
	return p.namedWorkspace(ctx, caller, values, needed)
}

func (p Parts) vaultWorkspace(ctx context.Context, caller schemas.Caller, _ map[string]any, needed schemas.Level) (schemas.Workspace, error) {
	return p.Vault.Workspace(ctx, caller, needed)
}

func (p Parts) conversationWorkspace(ctx context.Context, caller schemas.Caller, values map[string]any, needed schemas.Level) (schemas.Workspace, error) {
	return p.Chat.WorkspaceOf(ctx, caller, arguments.Text(values, "conversation_id"), needed)
}

func (p Parts) runWorkspace(ctx context.Context, caller schemas.Caller, values map[string]any, needed schemas.Level) (schemas.Workspace, error) {
	return p.Agents.WorkspaceOf(ctx, caller, arguments.Text(values, "run_id"), needed)
}
