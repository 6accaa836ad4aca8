package upkeep

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gyrus/graph"
	"gyrus/internal/digest"
	"gyrus/internal/lifecycle"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// How many memories a briefing reads, so that its cost does not grow with the workspace.
const (
	weekSample    = 800
	beforeSample  = 300
	olderSample   = 700
	valuedSample  = 100
	revisedSample = 200
	// linkSample is for each of linkRelations.
	linkSample   = 2000
	linkedSample = 400
)

// linkRelations are those that can connect a memory of the week to another.
var linkRelations = []schemas.Relation{schemas.Contradicts, schemas.DerivedFrom, schemas.Supports, schemas.RelatedTo}

// compose gathers what a week's briefing is made from, and writes it.
func (s *Service) compose(ctx context.Context, workspace schemas.ID, period schemas.Period, activity store.Activity) (schemas.Briefing, error) {
	db, r := s.engine.DB, s.reader(ctx)
	w := digest.Week{Scale: r.Scale, Period: period, Count: activity.During, CountBefore: activity.Before}
	before := schemas.Period{From: period.From.Add(-week), Until: period.From}
	seen := map[schemas.ID]bool{}
	into := func(notes *[]*digest.Note) func(*schemas.Memory) {
		return func(m *schemas.Memory) {
			if !seen[m.ID] && !m.IsPicture() {
				*notes, seen[m.ID] = append(*notes, r.note(m)), true
			}
		}
	}
	err := cmp.Or(
		db.EachOccurred(ctx, workspace, period, weekSample, into(&w.Notes)),
		db.EachOccurred(ctx, workspace, before, beforeSample, into(&w.Before)),
		db.EachOccurred(ctx, workspace, schemas.Period{Until: before.From}, olderSample, into(&w.Older)),
		db.EachValued(ctx, workspace, before.From, valuedSample, into(&w.Older)),
	)
	if err != nil {
		return schemas.Briefing{}, err
	}
	if w.Links, err = s.links(ctx, workspace, w.Notes); err != nil {
		return schemas.Briefing{}, err
	}
	var unseen []schemas.ID
	for _, link := range w.Links {
		if !seen[link.To] && len(unseen) < linkedSample {
			unseen = append(unseen, link.To)
		}
	}
	err = db.EachActive(ctx, workspace, unseen, func(m *schemas.Memory) {
		if m.OccurredAt.Before(period.From) {
			into(&w.Older)(m)
		}
	})
	if err != nil {
		return schemas.Briefing{}, err
	}
	open, err := db.OpenCommitments(ctx, workspace, period.Until, commitmentsWatched)
	if err != nil {
		return schemas.Briefing{}, err
	}
	for _, c := range open {
		w.Commitments = append(w.Commitments, digest.Commitment{MemoryID: c.MemoryID, Speaker: c.Speaker, Text: c.Text, Made: c.MadeAt, Due: c.Due})
	}
	if w.Changes, err = s.changes(ctx, workspace, period); err != nil {
		return schemas.Briefing{}, err
	}
	w.Now = s.engine.Now()
	return digest.Compose(w), nil
}

// links returns the relations of some notes, each turned to start at one of them.
func (s *Service) links(ctx context.Context, id schemas.ID, notes []*digest.Note) ([]schemas.Edge, error) {
	workspace, err := s.engine.DB.WorkspaceByID(ctx, id)
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	ids, inside := digest.IDs(notes), map[schemas.ID]bool{}
	for _, id := range ids {
		inside[id] = true
	}
	var links []schemas.Edge
	for _, relation := range linkRelations {
		edges, err := s.engine.Graph.Edges(ctx, graph.Scope{Workspace: id, Stamp: workspace.Stamp}, ids, relation, linkSample)
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			if !inside[edge.From] {
				edge.From, edge.To = edge.To, edge.From
			}
			links = append(links, edge)
		}
	}
	return links, nil
}

// changes returns the claims that were superseded during a period by ones that still hold, the latest first.
func (s *Service) changes(ctx context.Context, workspace schemas.ID, period schemas.Period) ([]digest.Change, error) {
	type retirement struct {
		memory schemas.ID
		claims []schemas.Claim
		schemas.Claim
	}
	var retired []retirement
	var successors []schemas.ID
	err := s.engine.DB.EachRevised(ctx, workspace, period.From, revisedSample, func(m *schemas.Memory) {
		for _, c := range m.Claims {
			if !c.Until.Before(period.From) && c.Until.Before(period.Until) {
				// A claim that an edit retired is succeeded by its own memory.
				c.SupersededBy.MemoryID = cmp.Or(c.SupersededBy.MemoryID, m.ID)
				retired, successors = append(retired, retirement{m.ID, m.Claims, c}), append(successors, c.SupersededBy.MemoryID)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	current := map[schemas.ID][]schemas.Claim{}
	if err := s.engine.DB.EachActive(ctx, workspace, successors, func(m *schemas.Memory) { current[m.ID] = m.Claims }); err != nil {
		return nil, err
	}
	var changes []digest.Change
	told := map[schemas.ClaimRef]bool{}
	slices.SortStableFunc(retired, func(a, b retirement) int { return b.Until.Compare(a.Until) })
	for _, old := range retired {
		if now, ok := successor(old.Claim, old.claims, current[old.SupersededBy.MemoryID]); ok && !told[old.SupersededBy] {
			told[old.SupersededBy] = true
			changes = append(changes, digest.Change{Old: old.memory, New: old.SupersededBy.MemoryID, Was: old.Text, Now: now.Text})
		}
	}
	return changes, nil
}

// successor returns the claim that took a retired one's place. Where a whole new version
// did, that is the first claim that the old version lacked, unless the retired one lives on.
func successor(retired schemas.Claim, old, current []schemas.Claim) (schemas.Claim, bool) {
	if slices.ContainsFunc(current, func(c schemas.Claim) bool { return c.Text == retired.Text && !c.Retired() }) {
		return schemas.Claim{}, false
	}
	before := map[string]bool{}
	for _, c := range old {
		before[c.Text] = before[c.Text] || lifecycle.HoldsAt(c, retired.Until.Add(-time.Microsecond))
	}
	for _, c := range current {
		if id := retired.SupersededBy.ClaimID; !c.Retired() && (c.ID == id || id == 0 && !before[c.Text]) {
			return c, true
		}
	}
	return schemas.Claim{}, false
}
