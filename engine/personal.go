package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// How many of the personal workspace's memories join a project's, and the most characters of each.
const (
	personalHits    = 3
	personalItems   = 2
	personalContext = 4
	personalTextMax = 300
)

// personalBeside returns the caller's personal workspace, if its memories join those of another.
// They join only a project's, and not for a tool that is switched off in the personal workspace.
func (e *Engine) personalBeside(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace) (_ schemas.Workspace, joins bool, _ error) {
	if !workspace.IsProject {
		return schemas.Workspace{}, false, nil
	}
	personal, err := e.DB.PersonalWorkspace(ctx, caller)
	if schemas.CodeOf(err) == schemas.NotFound {
		return personal, false, nil
	} else if err != nil {
		return personal, false, fmt.Errorf("finding the personal workspace: %w", err)
	}
	if personal.Stamp == 0 {
		return personal, false, nil
	}
	if err = e.checkSwitch(ctx, caller, personal); schemas.CodeOf(err) == schemas.Forbidden {
		return personal, false, nil
	} else if err == nil {
		personal, err = e.expireDue(ctx, personal)
	}
	return personal, err == nil, err
}

// checkSwitch applies a workspace's tool switches to a call that was made in another.
func (e *Engine) checkSwitch(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace) error {
	if caller.Tool == "" {
		return nil
	}
	return e.DB.CheckToolSwitch(ctx, workspace, caller.Tool)
}

// addPersonalHits adds the best hits of the personal workspace to a project's, each at its score's place.
func (e *Engine) addPersonalHits(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, args schemas.SearchArgs, own *schemas.SearchResult) error {
	personal, joins, err := e.personalBeside(ctx, caller, workspace)
	if !joins {
		return err
	}
	const limitDefault = 10
	limit := max(limitDefault, len(own.Results))
	if args.Limit != nil {
		limit = *args.Limit
	}
	args.Limit = new(personalHits)
	found, err := e.searchIn(ctx, personal, args)
	if err != nil || found.Weak && !args.Unasked || len(found.Results) == 0 {
		return err
	}
	for _, hit := range found.Results {
		if hit.Score < found.Results[0].Score/2 {
			break
		}
		hit.Personal, hit.Snippet = true, text.Shorten(hit.Snippet, personalTextMax)
		place := slices.IndexFunc(own.Results, func(other schemas.SearchHit) bool { return other.Score < hit.Score })
		if place < 0 {
			place = len(own.Results)
		}
		own.Results = slices.Insert(own.Results, place, hit)
	}
	own.Results, own.Weak, own.Note = own.Results[:min(len(own.Results), limit)], false, ""
	return nil
}

// addPersonalItems adds the best of the personal workspace's packet to a project's.
func (e *Engine) addPersonalItems(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, args schemas.RetrieveArgs, own *schemas.Packet) error {
	personal, joins, err := e.personalBeside(ctx, caller, workspace)
	if !joins {
		return err
	}
	args.Limit = new(personalItems)
	found, err := e.retrieveIn(ctx, personal, args)
	if err != nil || found.Weak {
		return err
	}
	var ids []schemas.ID
	mark := func(items ...schemas.PacketItem) []schemas.PacketItem {
		for i := range items {
			items[i].Personal, items[i].Text, ids = true, text.Shorten(items[i].Text, personalTextMax), append(ids, items[i].ID)
		}
		return items
	}
	if own.Weak {
		// The project has nothing to the point, so what it does have would only distract.
		*own = schemas.Packet{Facts: own.Facts[:0], Episodes: own.Episodes[:0], Evidence: own.Evidence[:0], Warnings: own.Warnings[:0], Conflicts: own.Conflicts[:0], Degraded: own.Degraded}
	}
	own.Facts, own.Episodes, own.Evidence = append(own.Facts, mark(found.Facts...)...), append(own.Episodes, mark(found.Episodes...)...), append(own.Evidence, mark(found.Evidence...)...)
	switch {
	case found.Procedure == nil:
	case own.Procedure == nil:
		own.Procedure, found.Procedure.Personal, ids = found.Procedure, true, append(ids, found.Procedure.ID)
	default:
		own.Alternatives = append(own.Alternatives, mark(*found.Procedure)...)
	}
	own.RetrievedIDs, own.Warnings, own.Conflicts = append(own.RetrievedIDs, ids...), append(own.Warnings, found.Warnings...), append(own.Conflicts, found.Conflicts...)
	return nil
}

// addPersonalContext adds what is pinned and lasting in the personal workspace to a project's context.
func (e *Engine) addPersonalContext(ctx context.Context, caller schemas.Caller, own *schemas.WorkspaceContext) error {
	personal, joins, err := e.personalBeside(ctx, caller, own.Workspace)
	if own.PersonalWorkspaceID = personal.ID; !joins {
		return err
	}
	found, err := e.contextOf(ctx, personal, "")
	pinned, profile := found.Pinned[:min(len(found.Pinned), personalContext)], found.Profile[:min(len(found.Profile), personalContext)]
	for i := range pinned {
		pinned[i].Personal = true
	}
	for i := range profile {
		profile[i].Personal = true
	}
	own.Pinned, own.Profile = append(own.Pinned, pinned...), append(profile, own.Profile...)
	return err
}

// recordWithPersonal is RecordOutcome for items of which some may be in the personal workspace, and the rest in one other.
func (e *Engine) recordWithPersonal(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, args schemas.OutcomeArgs) (schemas.OutcomeResult, error) {
	personal, err := e.DB.PersonalWorkspace(ctx, caller)
	if err != nil && schemas.CodeOf(err) != schemas.NotFound {
		return schemas.OutcomeResult{}, err
	}
	homes, items := []schemas.Workspace{workspace}, map[schemas.ID]*schemas.OutcomeArgs{workspace.ID: {Outcome: args.Outcome}}
	for i, item := range args.Items {
		home, err := e.Locate(ctx, caller, parse.ID(item.MemoryID), schemas.Write)
		if err == nil && items[home.ID] == nil && len(homes) == 1 && (home.ID == personal.ID || workspace.ID == personal.ID && home.IsProject) {
			homes, items[home.ID] = append(homes, home), &schemas.OutcomeArgs{Outcome: args.Outcome}
			err = e.checkSwitch(ctx, caller, home)
		}
		if schemas.CodeOf(err) == schemas.NotFound || err == nil && items[home.ID] == nil {
			err = schemas.Errorf(schemas.NotFound, "items[%d].memory_id was not found in workspace %q", i, workspace.Name)
		}
		if err != nil {
			return schemas.OutcomeResult{}, err
		}
		items[home.ID].Items = append(items[home.ID].Items, item)
	}
	var all schemas.OutcomeResult
	for _, home := range homes {
		result, err := e.recordOutcomeIn(ctx, caller, home, *items[home.ID])
		if err != nil {
			return all, err
		}
		all.Results = append(all.Results, result.Results...)
	}
	place := map[schemas.ID]int{}
	for i, item := range slices.Backward(args.Items) {
		place[parse.ID(item.MemoryID)] = i
	}
	slices.SortStableFunc(all.Results, func(a, b schemas.Assessed) int { return cmp.Compare(place[a.MemoryID], place[b.MemoryID]) })
	return all, nil
}
