package sessions

import (
	"context"
	"fmt"

	"gyrus/engine"
	"gyrus/schemas"
)

// Forget purges a session: its Moments, what was written with its id, and what that added to other memories.
// No later capture or import brings it back. It needs Write, and Manage if a person stands behind any part.
func (s *Service) Forget(ctx context.Context, caller schemas.Caller, args schemas.SessionArgs) (schemas.ForgottenSession, error) {
	result := schemas.ForgottenSession{SessionID: args.SessionID}
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return result, err
	}
	err = s.engine.Update(ctx, workspace, engine.ActorOf(caller, workspace), func(c *engine.Change) error {
		if _, err := c.DB.SessionSummary(ctx, workspace.ID, args.SessionID); err != nil {
			return err
		}
		if err := erase(ctx, c, args.SessionID); err != nil {
			return fmt.Errorf("forgetting the session: %w", err)
		}
		result.Memories = len(c.Forgotten())
		return c.DB.MarkForgotten(ctx, workspace.ID, args.SessionID)
	})
	return result, err
}

func erase(ctx context.Context, c *engine.Change, session string) error {
	decisions, err := c.DB.DecisionsOfSession(ctx, c.Workspace.ID, session)
	if err != nil {
		return err
	}
	ids, err := c.DB.MemoriesOfSession(ctx, c.Workspace.ID, session)
	if err != nil {
		return err
	}
	touched := append([]schemas.ID{}, ids...)
	for _, d := range decisions {
		if d.Action == string(schemas.Merge) {
			touched = append(touched, d.MemoryID)
		}
	}
	if err := c.Load(ctx, touched...); err != nil {
		return err
	}
	for _, id := range touched {
		if m := c.Peek(id); m != nil && (m.Pinned || m.BackedByPerson()) && !c.Actor.Manages {
			return schemas.Errorf(schemas.Forbidden, "a person stands behind part of it, so this needs a person, or a credential with manage access")
		}
	}
	for _, d := range decisions {
		if m := c.Peek(d.MemoryID); m == nil || m.SessionID != session {
			if err := c.EraseDraft(ctx, d); err != nil {
				return err
			}
		}
	}
	for _, id := range ids {
		if c.Peek(id) != nil {
			if _, err := c.Erase(ctx, id); err != nil {
				return err
			}
		}
	}
	return nil
}
