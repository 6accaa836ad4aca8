package review

import (
	"cmp"
	"context"
	"slices"

	"gyrus/engine/change"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// lossKinds are what each value of the argument loss selects.
var lossKinds = map[string][]schemas.LossKind{
	"any": {schemas.LossRetired, schemas.LossDropped}, "retired": {schemas.LossRetired}, "dropped": {schemas.LossDropped},
}

// Decisions returns a page of what the gate, the workers and callers did, newest first.
func (s *Service) Decisions(ctx context.Context, caller schemas.Caller, args schemas.DecisionsArgs) (page schemas.DecisionPage, err error) {
	workspace, limit, err := s.open(ctx, caller, args, args.PagingArgs)
	if err != nil {
		return page, err
	}
	if page.Actions, err = s.engine.DB.Actions(ctx, workspace.ID); err != nil {
		return page, err
	}
	listing := store.DecisionListing{
		Actions: page.Actions, Parties: []string{"person", "agent", "worker"}, Memory: parse.ID(args.MemoryID),
		Losses: lossKinds[args.Loss], Words: searchWords(args.Query),
		Before: parse.ID(cmp.Or(args.Cursor, last.String())), Limit: limit + 1,
	}
	if listing.Before == (schemas.ID{}) {
		return page, errCursor
	}
	if args.Action != "" {
		listing.Actions = []string{args.Action}
	}
	if args.By != "" {
		listing.Parties = []string{args.By}
	}
	decisions, err := s.engine.DB.Decisions(ctx, workspace.ID, listing)
	if err != nil {
		return page, err
	}
	if len(decisions) > limit {
		decisions, page.NextCursor = decisions[:limit], decisions[limit-1].ID.String()
	}
	page.Decisions, err = s.entries(ctx, workspace, decisions)
	return page, err
}

// changedBy returns the memory that a decision is about, then the first others that it changed.
func changedBy(d *schemas.Decision) []schemas.ID {
	ids := []schemas.ID{d.MemoryID}
	for _, effect := range d.Effects {
		if len(ids) <= othersShown && effect.Edge == (schemas.Edge{}) && !slices.Contains(ids, effect.MemoryID) {
			ids = append(ids, effect.MemoryID)
		}
	}
	return ids
}

func (s *Service) entries(ctx context.Context, workspace schemas.Workspace, decisions []*schemas.Decision) ([]schemas.DecisionEntry, error) {
	var ids []schemas.ID
	for _, d := range decisions {
		ids = slices.Concat(ids, changedBy(d), lostFrom(d))
	}
	memories, err := byID(s.engine.DB.Briefs(ctx, workspace.ID, ids))
	entries := make([]schemas.DecisionEntry, len(decisions))
	for i, d := range decisions {
		entry := schemas.DecisionEntry{Decision: *d, Losses: lossesOf(d, memories)}
		for _, id := range changedBy(d) {
			if m := memories[id]; m != nil && id == d.MemoryID {
				entry.Memory = new(wording.Summarize(m, 0))
			} else if m != nil {
				entry.Others = append(entry.Others, wording.Summarize(m, 0))
			}
		}
		entry.CanUndo = change.Undoable(d) && (entry.Memory != nil || entry.Others != nil)
		if d.Action == string(schemas.Quarantine) {
			entry.CanUndo = entry.CanUndo && entry.Memory != nil && entry.Memory.Status == schemas.Quarantined
		}
		entries[i] = entry
	}
	return entries, err
}
