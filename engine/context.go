package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// How many memories of each sort a workspace's context shows, and how much of each.
const (
	pinnedShown   = 8
	routinesShown = 4
	factsShown    = 7
	pendingShown  = 4
	snippetShown  = 180
)

// Context returns what an agent should know before it starts work in a workspace. It needs Read.
// Being served counts as a use, which holds off decay.
func (e *Engine) Context(ctx context.Context, caller schemas.Caller, args schemas.ContextArgs) (schemas.WorkspaceContext, error) {
	workspace, err := e.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return schemas.WorkspaceContext{}, err
	}
	found, err := e.contextOf(ctx, workspace, args.Topic)
	if err == nil {
		err = e.addPersonalContext(ctx, caller, &found)
	}
	// Stated preferences and the personal workspace have added to the profile.
	for len(found.Profile) > 0 && !retrieval.OrientationFits(found.Profile, found.LastSession) {
		found.Profile = found.Profile[:len(found.Profile)-1]
	}
	fitContext(&found)
	return found, err
}

func (e *Engine) contextOf(ctx context.Context, workspace schemas.Workspace, topic string) (schemas.WorkspaceContext, error) {
	stats, statsErr := e.DB.Stats(ctx, workspace.ID)
	pinned, pinnedErr := e.DB.Pinned(ctx, workspace.ID, pinnedShown)
	pending, pendingErr := e.DB.Newest(ctx, workspace.ID, schemas.Pending, schemas.Kinds, pendingShown)
	routines, routinesErr := e.onTopic(ctx, workspace, topic, schemas.Routine, routinesShown)
	facts, factsErr := e.onTopic(ctx, workspace, topic, schemas.Fact, factsShown)
	request := retrieval.Request{Scope: e.Scope(workspace), Now: e.Now()}
	stated, statedErr := e.statedPreferences(ctx, workspace)
	profile, lastSession, profileErr := e.toolSearcher(request).Orient(ctx, request)
	profile = slices.Insert(profile, 0, stated...)
	var served []schemas.ID
	for _, excerpt := range profile {
		served = append(served, excerpt.ID)
	}
	for _, summary := range slices.Concat(routines, facts) {
		served = append(served, summary.ID)
	}
	usedErr := e.DB.MarkUsed(ctx, served, e.Now())
	waiting := summarize(pending, 0)
	for i, m := range pending {
		if screen(m) != "" {
			waiting[i].Title = "(held for a person)" // It may be a secret.
		}
	}
	return schemas.WorkspaceContext{
		Workspace: workspace, Profile: profile, LastSession: lastSession, Stats: stats[workspace.ID], Pinned: summarize(pinned, snippetShown),
		Routines: routines, Facts: facts, Pending: waiting,
	}, cmp.Or(statsErr, pinnedErr, pendingErr, routinesErr, factsErr, profileErr, statedErr, usedErr)
}

// onTopic returns the memories of a kind that best fit a topic, or without one the newest.
func (e *Engine) onTopic(ctx context.Context, workspace schemas.Workspace, topic string, kind schemas.Kind, limit int) ([]schemas.Summary, error) {
	if strings.TrimSpace(topic) == "" {
		newest, err := e.DB.Newest(ctx, workspace.ID, schemas.Active, []schemas.Kind{kind}, limit)
		return summarize(newest, snippetShown), err
	}
	found, err := e.Find(ctx, workspace, retrieval.Request{Query: topic, Kinds: []schemas.Kind{kind}, Limit: limit})
	summaries := []schemas.Summary{}
	for _, hit := range found.Hits {
		summary := wording.Summarize(hit.Memory, 0)
		summary.Snippet = text.Shorten(hit.Snippet, snippetShown)
		summaries = append(summaries, summary)
	}
	return summaries, err
}

func summarize(memories []*schemas.Memory, limit int) []schemas.Summary {
	summaries := make([]schemas.Summary, len(memories))
	for i, m := range memories {
		summaries[i] = wording.Summarize(m, limit)
	}
	return summaries
}
