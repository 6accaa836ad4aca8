// Package sessions stores conversations as Moments, shows what each taught, and forgets one whole.
package sessions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gyrus/engine"
	"gyrus/engine/change"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Service runs the commands on sessions.
type Service struct {
	engine *engine.Engine
	// hasLLM is set if a worker draws the Facts, so that no agent is asked to.
	hasLLM bool
}

// New returns the service on an engine.
func New(e *engine.Engine, hasLLM bool) *Service { return &Service{e, hasLLM} }

// embeddedAtOnce is how many bytes of a capture are embedded before it is answered. The backfill job does the rest.
const embeddedAtOnce = 8 << 10

// Capture stores those of a session's entries that it has not had before. It needs Write.
func (s *Service) Capture(ctx context.Context, caller schemas.Caller, args schemas.CaptureArgs) (schemas.CaptureResult, error) {
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return schemas.CaptureResult{}, err
	}
	result := schemas.CaptureResult{WorkspaceID: workspace.ID, WantsReflection: !s.hasLLM}
	// Gyrus's own hook has done this already, but any client may call.
	clean := schemas.SessionPart{SessionID: args.SessionID, Title: sensitive.Clean(args.Title)}
	for _, entry := range args.Entries {
		if entry.Text = sensitive.Clean(entry.Text); entry.Text != "" {
			clean.Entries = append(clean.Entries, entry)
		}
	}
	if len(clean.Entries) > 0 {
		added, err := s.Store(ctx, workspace, engine.ActorOf(caller, workspace), Batch{[]schemas.SessionPart{clean}, embeddedAtOnce, s.hasLLM})
		if err != nil {
			return result, err
		}
		result.Moments = added[args.SessionID]
	}
	if args.WillReflect && result.WantsReflection {
		result.WantsReflection, err = s.engine.DB.MarkAsked(ctx, workspace.ID, args.SessionID, s.engine.Now())
	}
	return result, err
}

// Batch is some transcripts that have neither secrets nor private text.
type Batch struct {
	Transcripts []schemas.SessionPart
	// EmbedBudget is how many bytes are embedded at once.
	EmbedBudget int
	// DrawFacts has the LLM read them later.
	DrawFacts bool
}

// Store adds a batch's new entries in one transaction, for an actor that may write, and counts the Moments
// that each session got. A Moment has no claims, so the gate has nothing to judge in it.
func (s *Service) Store(ctx context.Context, workspace schemas.Workspace, actor engine.Actor, batch Batch) (map[string]int, error) {
	added := map[string]int{}
	return added, s.engine.UpdateEmbedding(ctx, workspace, actor, batch.EmbedBudget, func(c *engine.Change) error {
		ends, isNew, err := findNew(ctx, c, batch.Transcripts)
		if err != nil {
			return fmt.Errorf("finding what is new in the sessions: %w", err)
		}
		var undrawnAt *time.Time
		if batch.DrawFacts {
			undrawnAt = &c.Now
		}
		writes := store.Writes{Workspace: workspace.ID}
		for _, t := range batch.Transcripts {
			var fresh []schemas.Entry
			for _, entry := range t.Entries {
				if key := keyOf(entry); isNew[key] && !ends[t.SessionID].Forgotten {
					fresh, isNew[key] = append(fresh, entry), false
				}
			}
			if len(fresh) == 0 {
				continue
			}
			var times []time.Time
			for _, group := range groupIntoMessages(fresh) {
				m := newMoment(c, t, group)
				ends[t.SessionID], times = addAfter(c, m, ends[t.SessionID]), append(times, m.OccurredAt)
			}
			added[t.SessionID] += len(times)
			writes.ExtendSession(t.SessionID, schemas.Period{From: slices.MinFunc(times, time.Time.Compare), Until: slices.MaxFunc(times, time.Time.Compare)}, undrawnAt)
		}
		return c.DB.Send(ctx, &writes)
	})
}

func keyOf(entry schemas.Entry) int64 { return int64(vec.Key(entry.Key)) }

// findNew notes the entries' keys. It returns where each known session ends, and the keys that were not there.
func findNew(ctx context.Context, c *engine.Change, transcripts []schemas.SessionPart) (map[string]store.SessionEnd, map[int64]bool, error) {
	var ids []string
	var keys []int64
	for _, t := range transcripts {
		ids = append(ids, t.SessionID)
		for _, entry := range t.Entries {
			keys = append(keys, keyOf(entry))
		}
	}
	known, err := c.DB.SessionEnds(ctx, c.Workspace.ID, ids)
	if err != nil {
		return nil, nil, err
	}
	keys, err = c.DB.AddEntryKeys(ctx, c.Workspace.ID, keys)
	ends, isNew := map[string]store.SessionEnd{}, map[int64]bool{}
	for _, end := range known {
		ends[end.ID] = end
	}
	for _, key := range keys {
		isNew[key] = true
	}
	return ends, isNew, err
}

// groupIntoMessages keeps together what the assistant said and did in answer to one message, while that fits in a Moment.
func groupIntoMessages(entries []schemas.Entry) (groups [][]schemas.Entry) {
	size := 0
	for i, entry := range entries {
		if size += len(entry.Text); i == 0 || entry.Kind == schemas.PersonSaid || entries[i-1].Kind == schemas.PersonSaid || size > schemas.MaxEntryText {
			groups, size = append(groups, nil), len(entry.Text)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], entry)
	}
	return groups
}

// messageConfidence is high because the words were surely said, whether or not they are true.
const messageConfidence = 0.8

func newMoment(c *engine.Change, t schemas.SessionPart, group []schemas.Entry) *schemas.Memory {
	texts := map[schemas.EntryKind][]string{}
	for _, entry := range group {
		texts[entry.Kind] = append(texts[entry.Kind], entry.Text)
	}
	speaker, parts := schemas.AssistantPrefix, texts[schemas.AssistantSaid]
	if group[0].Kind == schemas.PersonSaid {
		speaker, parts = schemas.PersonPrefix, texts[schemas.PersonSaid]
	}
	if files := texts[schemas.FileChanged]; files != nil {
		parts = append(parts, "Changed files: "+strings.Join(files, ", "))
	}
	for _, command := range texts[schemas.CommandFailed] {
		parts = append(parts, "This command failed: "+command)
	}
	body := speaker + strings.Join(parts, "\n\n")

	m := change.NewMemory(c.Workspace.ID, c.Actor, schemas.Moment, cmp.Or(t.Title, text.Title(body)), body, c.Now)
	m.SessionID, m.Tags, m.Confidence = t.SessionID, []string{schemas.TranscriptTag}, messageConfidence
	m.OccurredAt = cmp.Or(parse.Time(group[0].At), c.Now)
	change.ReadText(m)
	return m
}

// addAfter adds a Moment at a session's end, and returns the new end.
func addAfter(c *engine.Change, m *schemas.Memory, end store.SessionEnd) store.SessionEnd {
	c.Add(m)
	if m.Thread = m.ID; end.Last != (schemas.ID{}) {
		m.Thread, m.Position = end.Thread, end.Position+1
		c.RelateForGood(schemas.Edge{From: end.Last, To: m.ID, Relation: schemas.Precedes})
	}
	if c.Workspace.ReviewMode == schemas.Review && !c.Actor.Person {
		c.Decide(string(schemas.Create), m.ID, "It waits for approval. In this workspace a person approves what agents write.")
		c.EndDecision()
	} else {
		m.Status = schemas.Active
	}
	return store.SessionEnd{Last: m.ID, Thread: m.Thread, Position: m.Position}
}
