package sessions

import (
	"cmp"
	"context"
	"time"

	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// How many things a page shows, and how many characters of each.
const (
	sessionsShown = 30
	momentsShown  = 50
	taughtShown   = 200
	textShown     = 600
)

// List returns a page of a workspace's sessions, the latest first. It needs Read.
func (s *Service) List(ctx context.Context, caller schemas.Caller, args schemas.SessionsArgs) (list schemas.SessionList, _ error) {
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	personal, err := s.personalBeside(ctx, caller, workspace)
	if err != nil {
		return list, err
	}
	if list.Sessions, err = s.engine.DB.SessionSummaries(ctx, workspace.ID, personal.ID, args.Cursor, sessionsShown+1); len(list.Sessions) > sessionsShown {
		list.Sessions, list.NextCursor = list.Sessions[:sessionsShown], list.Sessions[sessionsShown-1].ID
	}
	return list, err
}

// Get returns a session with what it taught, and a page of its messages. It needs Read.
func (s *Service) Get(ctx context.Context, caller schemas.Caller, args schemas.SessionArgs) (detail schemas.SessionDetail, _ error) {
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return detail, err
	}
	db := s.engine.DB
	personal, err := s.personalBeside(ctx, caller, workspace)
	if err != nil {
		return detail, err
	}
	if detail.Session, err = db.SessionSummary(ctx, workspace.ID, personal.ID, args.SessionID); err != nil {
		return detail, err
	}
	taught, taughtErr := db.TaughtBy(ctx, workspace.ID, personal.ID, args.SessionID, taughtShown)
	moments, momentsErr := db.MessagesAfter(ctx, workspace.ID, args.SessionID, parse.ID(args.Cursor), momentsShown+1)
	if len(moments) > momentsShown {
		moments, detail.NextCursor = moments[:momentsShown], moments[momentsShown-1].ID.String()
	}
	detail.Taught, detail.Moments = summarize(taught), summarize(moments)
	for i, m := range taught {
		detail.Taught[i].Personal = m.WorkspaceID == personal.ID
	}
	return detail, cmp.Or(taughtErr, momentsErr)
}

// personalBeside returns the caller's personal workspace, to which a session of another one may have written too. It is zero if there is none.
func (s *Service) personalBeside(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace) (schemas.Workspace, error) {
	personal, err := s.engine.DB.PersonalWorkspace(ctx, caller)
	if schemas.CodeOf(err) == schemas.NotFound || personal.ID == workspace.ID {
		return schemas.Workspace{}, nil
	}
	return personal, err
}

func summarize(memories []*schemas.Memory) []schemas.SessionMemory {
	summaries := make([]schemas.SessionMemory, len(memories))
	for i, m := range memories {
		body := m.Body
		if m.Status == schemas.Active {
			_, body = wording.TextAt(m, time.Time{})
		}
		summaries[i] = schemas.SessionMemory{ID: m.ID, Label: m.Kind.Label(), Status: m.Status, Text: text.Shorten(body, textShown), OccurredAt: m.OccurredAt}
	}
	return summaries
}
