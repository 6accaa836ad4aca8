package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	// reflectionWindow is how long after a request to reflect a learning with no session id may be its answer.
	reflectionWindow = 10 * time.Minute
	// messagesRead is how many of a session's last messages a learning may cite, and citedMax how many it does.
	messagesRead = 300
	citedMax     = 3
)

// message is a captured Moment with its words.
type message struct {
	*schemas.Memory
	words text.StemSet
}

// citeSessions has each learning from a captured conversation cite the messages whose words it shares,
// unless it names its sources itself. Like the messages, such a learning is masked without waiting for approval.
func (e *Engine) citeSessions(ctx context.Context, workspace schemas.Workspace, learnings []schemas.Learning) ([]schemas.Learning, error) {
	learnings = slices.Clone(learnings)
	bySession := map[string][]message{}
	for i := range learnings {
		l := &learnings[i]
		if kind, _ := parse.Kind(l.Kind); !kind.HasClaims() {
			continue
		}
		if err := e.joinCitedSession(ctx, workspace, l); err != nil {
			return nil, fmt.Errorf("reading the learning's sources: %w", err)
		}
		messages, read := bySession[l.SessionID]
		if !read {
			var err error
			if messages, err = e.citableMessages(ctx, workspace, l.SessionID); err != nil {
				return nil, fmt.Errorf("reading the session's messages: %w", err)
			}
			bySession[l.SessionID] = messages
		}
		cited := bestSources(l, messages)
		if len(messages) > 0 && l.SessionID != "" || len(cited) > 0 {
			masked, _ := withoutSecrets(*l)
			*l = *masked
		}
		if len(cited) > 0 && len(l.SourceRefs) == 0 {
			l.SessionID = cited[0].SessionID
			for _, m := range cited {
				l.SourceRefs = append(l.SourceRefs, m.ID.String())
			}
		}
	}
	return learnings, nil
}

// joinCitedSession gives a learning without a session that of the first message that it cites, so that it is forgotten with that.
func (e *Engine) joinCitedSession(ctx context.Context, workspace schemas.Workspace, l *schemas.Learning) error {
	if l.SessionID != "" || len(l.SourceRefs) == 0 {
		return nil
	}
	ids := make([]schemas.ID, len(l.SourceRefs))
	for i, ref := range l.SourceRefs {
		ids[i] = parse.ID(ref)
	}
	sources, err := e.DB.Memories(ctx, workspace.ID, ids)
	if at := slices.IndexFunc(sources, (*schemas.Memory).IsTranscript); at >= 0 {
		l.SessionID = sources[at].SessionID
	}
	return err
}

// citableMessages returns those of a session, or without one those of the sessions that were just asked to reflect.
func (e *Engine) citableMessages(ctx context.Context, workspace schemas.Workspace, session string) (messages []message, err error) {
	sessions := []string{session}
	if session == "" {
		if sessions, err = e.DB.SessionsAsked(ctx, workspace.ID, e.Now().Add(-reflectionWindow)); err != nil {
			return nil, err
		}
	}
	const readMax = 4000
	for _, session := range sessions {
		found, err := e.DB.LatestMessages(ctx, workspace.ID, session, messagesRead)
		if err != nil {
			return nil, err
		}
		for _, m := range slices.Backward(found) {
			messages = append(messages, message{m, text.StemsOf(m.Body[:min(len(m.Body), readMax)])})
		}
	}
	return messages, nil
}

// bestSources picks the first message that has most of a learning's words, and then those that add most of the rest.
func bestSources(l *schemas.Learning, messages []message) (cited []message) {
	if len(messages) == 0 {
		return nil
	}
	wanted := text.StemsOf(l.Title, l.Body, l.Excerpt)
	least := 1
	if l.SessionID == "" {
		least = max(2, len(wanted)/3) // It may come from another conversation.
	}
	for ; len(cited) < citedMax; least = 2 {
		best := slices.MaxFunc(messages, func(a, b message) int { return wanted.Shared(a.words) - wanted.Shared(b.words) })
		if wanted.Shared(best.words) < least {
			break
		}
		wanted.Remove(best.words)
		cited = append(cited, best)
	}
	return cited
}
