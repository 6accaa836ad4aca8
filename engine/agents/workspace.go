package agents

import (
	"context"

	"gyrus/schemas"
)

// WorkspaceOf returns the workspace of a run, if the caller has a level there.
func (a *Agents) WorkspaceOf(ctx context.Context, caller schemas.Caller, run string, needed schemas.Level) (schemas.Workspace, error) {
	_, workspace, err := a.locate(ctx, caller, schemas.NoArgs{}, run, needed)
	return workspace, err
}
