package upkeep

import (
	"cmp"
	"context"
	"time"

	"gyrus/internal/digest"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

const (
	// missedWeeksMax is how many missed weeks are made up.
	missedWeeksMax = 8
	// catchUpMax is how long a briefing that was asked for waits for extraction.
	catchUpMax       = 20 * time.Second
	briefingsDefault = 10
)

const noneYet = "There is no briefing for this workspace: none yet. One is made each Monday for the week before, and `gyrus briefing` makes one now."

// LatestBriefing returns a workspace's latest briefing, or one that only says that there is none yet. It needs Read.
func (s *Service) LatestBriefing(ctx context.Context, caller schemas.Caller, args schemas.BriefingArgs) (schemas.Briefing, error) {
	page, err := s.Briefings(ctx, caller, schemas.BriefingsArgs{WorkspaceID: args.WorkspaceID, Limit: 1})
	if err != nil || len(page.Briefings) == 0 {
		return schemas.Briefing{Headline: noneYet}, err
	}
	return page.Briefings[0], nil
}

// Briefing returns one of a workspace's briefings. It needs Read.
func (s *Service) Briefing(ctx context.Context, caller schemas.Caller, args schemas.GetBriefingArgs) (schemas.Briefing, error) {
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return schemas.Briefing{}, err
	}
	stored, err := s.engine.DB.Briefing(ctx, workspace.ID, parse.ID(args.ID))
	return assemble(stored), err
}

// Briefings returns a page of a workspace's briefings, the latest first. It needs Read.
func (s *Service) Briefings(ctx context.Context, caller schemas.Caller, args schemas.BriefingsArgs) (schemas.BriefingPage, error) {
	page := schemas.BriefingPage{Briefings: []schemas.Briefing{}}
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return page, err
	}
	limit := cmp.Or(args.Limit, briefingsDefault)
	stored, err := s.engine.DB.Briefings(ctx, workspace.ID, parse.Time(args.Cursor), limit+1)
	if len(stored) > limit {
		stored, page.NextCursor = stored[:limit], stored[limit-1].AsOf.Format(time.RFC3339Nano)
	}
	for _, b := range stored {
		page.Briefings = append(page.Briefings, assemble(b))
	}
	return page, err
}

// MakeBriefing makes and stores a briefing on the last seven days, or if nothing
// occurred in them, on the last seven in which something did. It needs Write.
func (s *Service) MakeBriefing(ctx context.Context, caller schemas.Caller, args schemas.BriefingArgs) (schemas.Briefing, error) {
	workspace, err := s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return schemas.Briefing{}, err
	}
	if err := s.catchUp(ctx, workspace.ID); err != nil {
		return schemas.Briefing{}, err
	}
	now := s.engine.Now()
	period, activity, err := s.lastActive(ctx, workspace.ID, weekEndingOn(now))
	if err != nil {
		return schemas.Briefing{}, err
	}
	b, err := s.compose(ctx, workspace.ID, period, activity)
	if err != nil {
		return schemas.Briefing{}, err
	}
	return s.keep(ctx, workspace.ID, now, b)
}

func (s *Service) catchUp(ctx context.Context, id schemas.ID) error {
	for start, more := time.Now(), true; more && time.Since(start) < catchUpMax; {
		workspace, u, err := s.progress(ctx, id)
		if err != nil {
			return err
		}
		if more, err = s.extract(ctx, workspace, u.Cursor); err != nil {
			return err
		}
	}
	return nil
}

// weekEndingOn returns the seven days, in UTC, of which t's is the last.
func weekEndingOn(t time.Time) schemas.Period {
	until := t.Truncate(24*time.Hour).AddDate(0, 0, 1)
	return schemas.Period{From: until.Add(-week), Until: until}
}

// lastActive returns a week, or if nothing occurred in it, the last seven days before it in which something did.
func (s *Service) lastActive(ctx context.Context, workspace schemas.ID, period schemas.Period) (schemas.Period, store.Activity, error) {
	activity, err := s.engine.DB.Activity(ctx, workspace, period)
	if err == nil && activity.During == 0 && !activity.Latest.IsZero() {
		period = weekEndingOn(activity.Latest)
		activity, err = s.engine.DB.Activity(ctx, workspace, period)
	}
	return period, activity, err
}

// BriefWeek makes the briefing for the oldest finished week that has had no turn, and reports
// whether more weeks wait. A week with nothing in it gets one only if it ends a run of activity.
func (s *Service) BriefWeek(ctx context.Context, id schemas.ID) (more bool, err error) {
	_, u, err := s.progress(ctx, id)
	if err != nil {
		return false, err
	}
	period, present := schemas.Period(dates.Week(u.BriefedUntil)), dates.Week(s.engine.Now())
	if earliest := present.From.Add(-missedWeeksMax * week); period.From.Before(earliest) {
		period = schemas.Period(dates.Week(earliest))
	}
	if period.Until.After(present.From) {
		return false, nil
	}
	end := period.Until
	activity, err := s.engine.DB.Activity(ctx, id, period)
	if err == nil && activity.During == 0 && activity.Untold {
		// Only older things were brought in, so those are the news.
		period, activity, err = s.lastActive(ctx, id, period)
	}
	if err != nil {
		return false, err
	}
	if activity.During+activity.Before > 0 {
		b, err := s.compose(ctx, id, period, activity)
		if err != nil {
			return false, err
		}
		if _, err := s.keep(ctx, id, end, b); err != nil {
			return false, err
		}
	}
	return end.Before(present.From), s.engine.DB.MarkBriefed(ctx, id, end)
}

type part struct {
	name  string
	items *[]schemas.BriefingItem
}

func parts(b *schemas.Briefing) []part {
	return []part{
		{"theme", &b.Themes}, {"connection", &b.Connections}, {"pearl", &b.Pearls},
		{"commitment", &b.Commitments}, {"evolution", &b.Evolutions},
	}
}

// keep stores a briefing as items. Of several headlines the first that is left is shown,
// so the LLM's gives way to the rules' if a memory that it cites is forgotten.
func (s *Service) keep(ctx context.Context, workspace schemas.ID, asOf time.Time, b schemas.Briefing) (schemas.Briefing, error) {
	stored := store.Briefing{
		ID: schemas.NewID(), AsOf: asOf, Period: b.Period, CreatedAt: s.engine.Now(),
		Memories: b.Delta.Memories, MemoriesBefore: b.Delta.MemoriesBefore,
	}
	add := func(part string, items ...schemas.BriefingItem) {
		for _, item := range items {
			stored.Items = append(stored.Items, store.BriefingItem{Part: part, BriefingItem: item})
		}
	}
	if headline, ok := s.headline(ctx, b); ok {
		add("headline", headline)
	}
	add("headline", schemas.BriefingItem{Text: b.Headline, MemoryIDs: b.HeadlineIDs})
	add("delta", schemas.BriefingItem{Text: b.Delta.Text, MemoryIDs: b.Delta.MemoryIDs})
	for _, p := range parts(&b) {
		add(p.name, *p.items...)
	}
	return assemble(stored), s.engine.DB.SaveBriefing(ctx, workspace, stored)
}

// assemble puts the items that are left back together.
func assemble(stored store.Briefing) schemas.Briefing {
	items := map[string][]schemas.BriefingItem{}
	for _, item := range stored.Items {
		items[item.Part] = append(items[item.Part], item.BriefingItem)
	}
	tally := schemas.BriefingItem{Text: digest.Tally(stored.Memories, stored.MemoriesBefore)}
	headline, delta := append(items["headline"], tally)[0], append(items["delta"], tally)[0]
	b := schemas.Briefing{
		ID: stored.ID, Period: stored.Period, CreatedAt: stored.CreatedAt, Headline: headline.Text, HeadlineIDs: headline.MemoryIDs,
		Delta: schemas.BriefingDelta{
			Text: delta.Text, Memories: stored.Memories, MemoriesBefore: stored.MemoriesBefore,
			MemoryIDs: append([]schemas.ID{}, delta.MemoryIDs...),
		},
	}
	for _, p := range parts(&b) {
		*p.items = append([]schemas.BriefingItem{}, items[p.name]...)
	}
	return b
}
