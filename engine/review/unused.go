package review

import (
	"context"

	"gyrus/schemas"
)

// Unused reports whether a workspace holds no memory of any status. It needs Read.
func (s *Service) Unused(ctx context.Context, caller schemas.Caller, args schemas.WorkspaceArgs) (bool, error) {
	workspace, err := s.engine.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return false, err
	}
	stats, err := s.engine.DB.Stats(ctx, workspace.ID)
	return len(stats[workspace.ID].ByStatus) == 0, err
}
