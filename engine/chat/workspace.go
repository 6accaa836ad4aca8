package chat

import (
	"context"

	"gyrus/schemas"
)

// WorkspaceOf returns the workspace of a conversation, if the caller has a level there.
func (c *Chat) WorkspaceOf(ctx context.Context, caller schemas.Caller, conversation string, needed schemas.Level) (schemas.Workspace, error) {
	_, workspace, err := c.locate(ctx, caller, schemas.NoArgs{}, conversation, needed)
	return workspace, err
}
