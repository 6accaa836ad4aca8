package accounts

import (
	"context"

	"gyrus/schemas"
)

// Workspaces returns those that the caller reaches, the default one first.
func (a *Accounts) Workspaces(ctx context.Context, caller schemas.Caller) ([]schemas.Workspace, error) {
	return a.engine.DB.Workspaces(ctx, caller)
}

// MayCreateWorkspace reports whether the caller's user administers an organization.
func (a *Accounts) MayCreateWorkspace(ctx context.Context, caller schemas.Caller) (bool, error) {
	administered, err := a.engine.DB.AdministeredOrganizations(ctx, caller.UserID)
	return len(administered) > 0, err
}
