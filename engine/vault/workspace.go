package vault

import (
	"context"

	"gyrus/schemas"
)

// Workspace returns the workspace that holds the caller's vault, if the caller has a level there.
func (v *Vault) Workspace(ctx context.Context, caller schemas.Caller, needed schemas.Level) (schemas.Workspace, error) {
	return v.open(ctx, caller, schemas.NoArgs{}, needed)
}
