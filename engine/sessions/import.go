package sessions

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"gyrus/engine"
	"gyrus/internal/project"
	"gyrus/internal/transcript"
	"gyrus/schemas"
)

// ImportArgs name a file of past conversations.
type ImportArgs struct {
	WorkspaceID string
	File        io.ReaderAt
	Size        int64
	// ProjectOf, if set, sends a Claude Code transcript to the workspace of the folder that it ran in.
	ProjectOf func(ctx context.Context, folder string) (schemas.Project, error)
	// Progress, if set, is told how many Moments each batch added.
	Progress func(moments int)
}

// ProjectFinder returns the ProjectOf for transcripts that a caller uploads. Only for the installation's
// owner is the folder looked up on the server. Anyone else's project is known by its folder's path alone.
func (s *Service) ProjectFinder(caller schemas.Caller) func(context.Context, string) (schemas.Project, error) {
	return func(ctx context.Context, folder string) (schemas.Project, error) {
		owner, err := s.engine.DB.FirstOwner(ctx)
		if err != nil || owner.ID != caller.ID || !filepath.IsAbs(folder) {
			return project.InFolder(folder), err
		}
		return project.Of(ctx, folder)
	}
}

// ErrNotChats means that a file holds no conversations in a known layout.
var ErrNotChats = transcript.ErrUnknown

// Imported counts the conversations that got Moments, those Moments, and the conversations with nothing new.
type Imported struct{ Conversations, Moments, Unchanged int }

// ErrNoMessages means that a file has a known layout, but nothing to store.
var ErrNoMessages = schemas.Errorf(schemas.Invalid, "it has no messages")

// importedAtOnce is the size in bytes up to which a file's Moments are embedded before the import ends.
const importedAtOnce = 32 << 10

// Import stores what is new in a file, reading it a batch at a time. It needs Manage. What was stored before a failure stays.
func (s *Service) Import(ctx context.Context, caller schemas.Caller, args ImportArgs) (counts Imported, _ error) {
	workspace, err := s.engine.Authorize(ctx, caller, args.WorkspaceID, schemas.Manage)
	if err != nil {
		return counts, err
	}
	budget := 0
	if args.Size <= importedAtOnce {
		budget = importedAtOnce
	}
	// One goroutine reads and masks while the other stores.
	parts, added := make(chan part, 1), map[string]int{}
	work, workCtx := errgroup.WithContext(ctx)
	work.Go(func() error {
		var pace engine.Pace
		for p := range parts {
			if len(added) == 0 && p.folder != "" && args.ProjectOf != nil {
				if workspace, err = s.projectWorkspace(ctx, caller, args, p.folder); err != nil {
					return err
				}
			}
			before := counts.Moments
			err := engine.InSteps(ctx, s.engine, &pace, workspace.ID, exchanges(p.transcripts), sizeOf, func(some []schemas.SessionPart) error {
				stored, err := s.Store(ctx, workspace, engine.ActorOf(caller, workspace), Batch{Transcripts: rejoined(some), EmbedBudget: budget})
				if err != nil {
					return err
				}
				for _, t := range some {
					added[t.SessionID], counts.Moments = added[t.SessionID]+stored[t.SessionID], counts.Moments+stored[t.SessionID]
					delete(stored, t.SessionID)
				}
				return nil
			})
			if err != nil {
				return err
			}
			if args.Progress != nil {
				args.Progress(counts.Moments - before)
			}
		}
		return nil
	})
	readErr := readParts(workCtx, args, parts)
	if err = cmp.Or(work.Wait(), readErr); err == nil && len(added) == 0 {
		err = ErrNoMessages
	}
	for _, moments := range added {
		if moments > 0 {
			counts.Conversations++
		}
	}
	counts.Unchanged = len(added) - counts.Conversations
	return counts, err
}

func (s *Service) projectWorkspace(ctx context.Context, caller schemas.Caller, args ImportArgs, folder string) (schemas.Workspace, error) {
	project, err := args.ProjectOf(ctx, folder)
	if err != nil {
		return schemas.Workspace{}, err
	}
	workspace, err := s.engine.OpenProject(ctx, caller, project)
	if err != nil {
		return workspace, err
	}
	return s.engine.Authorize(ctx, caller, workspace.ID.String(), schemas.Manage)
}

// exchanges cuts transcripts before each message of the person, where no Moment is split.
func exchanges(transcripts []schemas.SessionPart) (cut []schemas.SessionPart) {
	for _, t := range transcripts {
		entries, start := t.Entries, 0
		for end := 1; end <= len(entries); end++ {
			if end == len(entries) || entries[end].Kind == schemas.PersonSaid {
				t.Entries = entries[start:end:end]
				cut, start = append(cut, t), end
			}
		}
	}
	return cut
}

// rejoined is the reverse of exchanges.
func rejoined(cut []schemas.SessionPart) (transcripts []schemas.SessionPart) {
	for _, t := range cut {
		if last := len(transcripts) - 1; last >= 0 && transcripts[last].SessionID == t.SessionID && transcripts[last].Title == t.Title {
			transcripts[last].Entries = append(transcripts[last].Entries, t.Entries...)
		} else {
			transcripts = append(transcripts, t)
		}
	}
	return transcripts
}

func sizeOf(t schemas.SessionPart) (bytes int) {
	for _, entry := range t.Entries {
		bytes += len(entry.Text)
	}
	return bytes
}

// part is what is read at a time.
type part struct {
	transcripts []schemas.SessionPart
	folder      string
}

// readParts sends a file's conversations in parts, and closes the channel.
func readParts(ctx context.Context, args ImportArgs, parts chan<- part) error {
	defer close(parts)
	var next part
	var entries []schemas.Entry
	send := func() error {
		if len(entries) == 0 {
			return nil
		}
		select {
		case parts <- next:
			next, entries = part{}, nil
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := transcript.ReadFile(args.File, args.Size, func(t schemas.SessionPart, folder string) error {
		if len(t.Entries) > 0 {
			next, entries = part{append(next.transcripts, t), folder}, append(entries, t.Entries...)
		}
		if transcript.IsFull(entries) {
			return send()
		}
		return ctx.Err()
	})
	return cmp.Or(send(), err)
}
