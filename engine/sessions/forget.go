package sessions

import (
	"context"
	"fmt"
	"slices"

	"gyrus/engine"
	"gyrus/engine/change"
	"gyrus/internal/auth"
	"gyrus/schemas"
)

// Forget purges a session: its Moments, what was written with its id here and in the caller's personal workspace, and what that
// added to other memories. No later capture or import brings it back. It needs Write, and Manage if a person stands behind any part.
func (s *Service) Forget(ctx context.Context, caller schemas.Caller, args schemas.SessionArgs) (schemas.ForgottenSession, error) {
	result := schemas.ForgottenSession{SessionID: args.SessionID}
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return result, err
	}
	personal, err := s.personalBeside(ctx, caller, workspace)
	if err != nil {
		return result, err
	}
	if _, err := s.engine.DB.SessionSummary(ctx, workspace.ID, personal.ID, args.SessionID); err != nil {
		return result, err
	}
	// The session's own workspace comes last, so that after a failure the session is still there to be forgotten again.
	homes := []schemas.Workspace{personal, workspace}
	if personal.ID == (schemas.ID{}) {
		homes = homes[1:]
	}
	for _, home := range homes {
		trial := change.New(home, engine.ActorOf(caller, home), s.engine.Now(), s.engine.DB.Queries, change.Rows{})
		found, err := findTraces(ctx, trial, args.SessionID)
		if err == nil && len(found.decisions)+len(found.memories) > 0 && !auth.Allows(auth.LevelIn(caller, home), schemas.Write) {
			err = schemas.Errorf(schemas.Forbidden, "part of it is in workspace %q, where you may only read", home.Name)
		}
		if err != nil {
			return result, fmt.Errorf("forgetting the session: %w", err)
		}
	}
	for _, home := range homes {
		err := s.engine.Update(ctx, home, engine.ActorOf(caller, home), func(c *engine.Change) error {
			if err := erase(ctx, c, args.SessionID); err != nil {
				return err
			}
			result.Memories += len(c.Forgotten())
			return c.DB.MarkForgotten(ctx, home.ID, args.SessionID)
		})
		if err != nil {
			return result, fmt.Errorf("forgetting the session: %w", err)
		}
	}
	return result, nil
}

// traces are what was written with a session's id in one workspace.
type traces struct {
	decisions []*schemas.Decision
	memories  []schemas.ID
}

// findTraces loads what a session wrote, and refuses if the change's actor may not forget it.
func findTraces(ctx context.Context, c *engine.Change, session string) (found traces, err error) {
	if found.decisions, err = c.DB.DecisionsOfSession(ctx, c.Workspace.ID, session); err != nil {
		return found, err
	}
	if found.memories, err = c.DB.MemoriesOfSession(ctx, c.Workspace.ID, session); err != nil {
		return found, err
	}
	// A draft that waited for approval or for the judge was merged by a later decision, which has no session id.
	history, err := c.DB.History(ctx, found.memories...)
	if err != nil {
		return found, err
	}
	for _, d := range history {
		_, ofSession := slices.BinarySearchFunc(found.memories, d.MemoryID, schemas.ID.Compare)
		if ofSession && d.Action == string(schemas.Merge) && d.RevertedAt.IsZero() && change.HostOf(d) != d.MemoryID {
			found.decisions = append(found.decisions, d)
		}
	}
	touched := slices.Clone(found.memories)
	for _, d := range found.decisions {
		if d.Action == string(schemas.Merge) {
			touched = append(touched, change.HostOf(d))
		}
	}
	if err := c.Load(ctx, touched...); err != nil {
		return found, err
	}
	for _, id := range touched {
		if m := c.Peek(id); m != nil && (m.Pinned || m.BackedByPerson()) && !c.Actor.Manages {
			return found, schemas.Errorf(schemas.Forbidden, "a person stands behind part of it, so this needs a person, or a credential with manage access")
		}
	}
	return found, nil
}

func erase(ctx context.Context, c *engine.Change, session string) error {
	found, err := findTraces(ctx, c, session)
	if err != nil {
		return err
	}
	elsewhere := slices.DeleteFunc(found.decisions, func(d *schemas.Decision) bool {
		host := c.Peek(change.HostOf(d))
		return host != nil && host.SessionID == session
	})
	if err := c.EraseDrafts(ctx, elsewhere); err != nil {
		return err
	}
	_, err = c.Erase(ctx, found.memories...)
	return err
}
