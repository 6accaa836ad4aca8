// Package vault has the commands for notes: Markdown Files that are kept byte for byte, with versions and links.
package vault

import (
	"context"
	"slices"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// Vault runs the commands. None of them names a workspace: the caller is bound to one.
type Vault struct{ engine *engine.Engine }

// New returns the vault of an engine's Files.
func New(e *engine.Engine) *Vault {
	return &Vault{e}
}

// In returns a caller that is bound to one of the workspaces that it reaches.
func In(caller schemas.Caller, workspace schemas.ID) schemas.Caller {
	if caller.Workspaces == nil || slices.Contains(caller.Workspaces, workspace) {
		caller.Workspaces = []schemas.ID{workspace}
	} else {
		caller.Workspaces = []schemas.ID{}
	}
	return caller
}

// open validates a command's arguments, and returns the caller's vault: the first workspace that it is
// limited to, or else the default one when it first used a vault. Selecting a workspace does not move it.
func (v *Vault) open(ctx context.Context, caller schemas.Caller, args any, needed schemas.Level) (schemas.Workspace, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Workspace{}, err
	}
	id, err := v.bound(ctx, caller)
	var workspace schemas.Workspace
	if err == nil {
		workspace, err = v.engine.Authorize(ctx, caller, id.String(), needed)
	}
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.NotFound, "the workspace that holds this key's vault is gone; make a key for another")
	}
	return workspace, err
}

func (v *Vault) bound(ctx context.Context, caller schemas.Caller) (schemas.ID, error) {
	if len(caller.Workspaces) > 0 {
		return caller.Workspaces[0], nil
	}
	caller.Selected = schemas.ID{}
	first, err := v.engine.DB.DefaultWorkspace(ctx, caller)
	if err != nil {
		return first.ID, err
	}
	return v.engine.DB.BindVault(ctx, caller.ID, first.ID)
}

// note is open for a command about one note, which must exist.
func (v *Vault) note(ctx context.Context, caller schemas.Caller, args any, path string, needed schemas.Level) (*schemas.Memory, schemas.Workspace, error) {
	workspace, err := v.open(ctx, caller, args, needed)
	if err != nil {
		return nil, workspace, err
	}
	m, err := files.Live(ctx, v.engine.DB.Queries, workspace.ID, files.Notes, path)
	return m, workspace, err
}

// Workspace returns the workspace that holds the caller's vault, if the caller has a level there.
func (v *Vault) Workspace(ctx context.Context, caller schemas.Caller, needed schemas.Level) (schemas.Workspace, error) {
	return v.open(ctx, caller, schemas.NoArgs{}, needed)
}
