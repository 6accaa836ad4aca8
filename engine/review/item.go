package review

import (
	"context"
	"slices"
	"time"

	"gyrus/internal/store"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

const (
	// rulingsRead is how far back among the writes to a memory the one that raised a question is looked for.
	rulingsRead = 20
	edgesRead   = 10
	// A list shows this many touches of an item, and this many characters of each text.
	touchesListed = 4
	textListed    = 1200
)

const expiredWarning = " It has expired, so approving it will keep it as history, and not make it current."

// evidence is what has been read about some questions.
type evidence struct {
	memories map[schemas.ID]*schemas.Memory
	rulings  []*schemas.Decision
	// edges are those of waiting drafts, and files the places of the Files at their ends.
	edges []schemas.Edge
	files map[schemas.ID]store.File
}

// items describes questions, in a fixed number of queries. It leaves out a draft that no longer waits.
func (s *Service) items(ctx context.Context, workspace schemas.Workspace, questions []store.Question) ([]schemas.InboxItem, error) {
	items := []schemas.InboxItem{}
	if len(questions) == 0 {
		return items, nil
	}
	e, err := s.gather(ctx, workspace, questions)
	if err != nil {
		return nil, err
	}
	for _, q := range questions {
		switch m, other := e.memories[q.Memory], e.memories[q.Other]; {
		case m == nil:
		case other != nil:
			items = append(items, e.conflict(q, m, other))
		case q.Other == schemas.ID{} && m.Waits():
			item := e.draft(q, m)
			if !m.ExpiresAt.IsZero() && !m.ExpiresAt.After(s.engine.Now()) {
				item.Reason += expiredWarning
			}
			items = append(items, item)
		}
	}
	for i, item := range items {
		items[i].Contested = slices.ContainsFunc(item.Touches, func(t schemas.Touch) bool {
			return t.Finding == schemas.Contradiction || t.Finding == schemas.Possible
		})
	}
	return items, nil
}

func (s *Service) gather(ctx context.Context, workspace schemas.Workspace, questions []store.Question) (e evidence, err error) {
	db := s.engine.DB
	var asked, drafts, all []schemas.ID
	for _, q := range questions {
		if asked, all = append(asked, q.Memory), append(all, q.Memory, q.Other); q.Other == (schemas.ID{}) {
			drafts = append(drafts, q.Memory)
		}
	}
	if e.rulings, err = db.Rulings(ctx, asked, rulingsRead); err != nil {
		return e, err
	}
	if e.edges, err = db.Edges(ctx, workspace.ID, drafts, "", edgesRead*len(drafts)); err != nil {
		return e, err
	}
	for _, edge := range e.edges {
		all = append(all, edge.To)
	}
	if e.files, err = db.Files(ctx, all); err != nil {
		return e, err
	}
	for _, ruling := range e.rulings {
		for _, finding := range ruling.Findings {
			all = append(all, finding.Match.MemoryID)
		}
	}
	if e.memories, err = byID(db.Memories(ctx, workspace.ID, all)); err != nil {
		return e, err
	}
	var sources []schemas.ID
	for _, id := range drafts {
		if m := e.memories[id]; m != nil {
			sources = append(sources, m.SourceRefs[:min(len(m.SourceRefs), othersShown)]...)
		}
	}
	briefs, err := db.Briefs(ctx, workspace.ID, sources)
	for _, m := range briefs {
		if e.memories[m.ID] == nil {
			e.memories[m.ID] = m
		}
	}
	return e, err
}

func newItem(q store.Question, itemType schemas.ItemType, m *schemas.Memory) schemas.InboxItem {
	_, body := wording.TextAt(m, time.Time{})
	return schemas.InboxItem{
		Item: itemName(q), Type: itemType, Memory: card(m, time.Time{}), Body: body,
		Writer: m.Source, WrittenAt: m.CreatedAt, Touches: []schemas.Touch{},
	}
}

func (e evidence) draft(q store.Question, m *schemas.Memory) schemas.InboxItem {
	item := newItem(q, schemas.ItemType(m.Status), m)
	// An approval that was undone leaves the draft waiting for the reason that it had before.
	holds := func(d *schemas.Decision) bool {
		return d.MemoryID == m.ID && (d.RevertedAt.IsZero() || d.Draft != nil && d.Action == string(schemas.Create))
	}
	if at := slices.IndexFunc(e.rulings, holds); at >= 0 {
		ruling := e.rulings[at]
		if item.Reason = ruling.Reason; !ruling.RevertedAt.IsZero() {
			item.Reason = "It waits for approval again, because " + ruling.RevertedBy + " undid its activation."
		}
		for _, finding := range ruling.Findings {
			e.touchClaim(&item, m, finding)
		}
	}
	for _, edge := range e.edges {
		switch other := e.memories[edge.To]; {
		case edge.From != m.ID || other == nil || other.Status != schemas.Active:
		case edge.Relation == schemas.Contradicts:
			touchWhole(&item, other, schemas.Contradiction)
		case edge.Relation != schemas.PartOf || e.files[m.ID].Category != e.files[other.ID].Category:
		case e.files[m.ID].Appends:
			touchWhole(&item, other, schemas.Addition)
		default:
			touchWhole(&item, other, schemas.Replacement)
		}
	}
	for _, id := range m.SourceRefs[:min(len(m.SourceRefs), othersShown)] {
		if source := e.memories[id]; source != nil {
			item.Sources = append(item.Sources, wording.Summarize(source, 0))
		}
	}
	// Contradictions come first, since a list may leave out the rest.
	slices.SortStableFunc(item.Touches, func(a, b schemas.Touch) int { return urgency(b) - urgency(a) })
	return item
}

func urgency(t schemas.Touch) int {
	if t.Finding == schemas.Known {
		return 0
	}
	return 1
}

func (e evidence) conflict(q store.Question, newer, older *schemas.Memory) schemas.InboxItem {
	item := newItem(q, schemas.ConflictItem, newer)
	item.Reason = "It may contradict a stored memory. Both are in use until you decide."
	raised := schemas.Edge{From: newer.ID, To: older.ID, Relation: schemas.Contradicts, Open: true}
	for _, ruling := range e.rulings {
		if ruling.RevertedAt.IsZero() && slices.ContainsFunc(ruling.Effects, func(effect schemas.Effect) bool { return effect.Edge == raised }) {
			if ruling.Draft != nil {
				item.Writer, item.WrittenAt = ruling.Actor, ruling.CreatedAt
			}
			for _, finding := range ruling.Findings {
				if finding.Finding == schemas.Possible && finding.Match.MemoryID == older.ID {
					e.touchClaim(&item, newer, finding)
				}
			}
			break
		}
	}
	touchWhole(&item, older, schemas.Possible)
	return item
}

// touchClaim adds what the gate found for one claim, if the stored side is still current.
// A contradiction whose incoming side has since been edited may or may not remain.
func (e evidence) touchClaim(item *schemas.InboxItem, m *schemas.Memory, finding schemas.ClaimFinding) {
	other := e.memories[finding.Match.MemoryID]
	if other == nil || other.Status != schemas.Active || finding.Finding == schemas.New {
		return
	}
	switch stored := other.Claim(finding.Match.ClaimID); {
	case finding.Match.ClaimID == 0:
		touchWhole(item, other, finding.Finding)
	case stored == nil:
	case stored.Retired():
		if stored.SupersededBy.MemoryID == other.ID && finding.Finding != schemas.Known { // An edit has reworded it.
			touchWhole(item, other, schemas.Possible)
		}
	case slices.ContainsFunc(m.Claims, func(c schemas.Claim) bool { return c.Text == finding.Claim && !c.Retired() }):
		item.Touches = append(item.Touches, schemas.Touch{Memory: card(other, time.Time{}), Finding: finding.Finding, Stored: stored.Text, Incoming: finding.Claim})
	case finding.Finding != schemas.Known:
		touchWhole(item, other, schemas.Possible)
	}
}

// touchWhole sets the two bodies side by side, unless some of their claims already differ so.
func touchWhole(item *schemas.InboxItem, other *schemas.Memory, finding schemas.Finding) {
	if slices.ContainsFunc(item.Touches, func(t schemas.Touch) bool {
		return t.Memory.ID == other.ID && (t.Finding != schemas.Known || finding == schemas.Known)
	}) {
		return
	}
	touch := schemas.Touch{Memory: card(other, time.Time{}), Finding: finding, Incoming: item.Body}
	if finding != schemas.Addition {
		_, touch.Stored = wording.TextAt(other, time.Time{})
	}
	item.Touches = append(item.Touches, touch)
}

// shorten cuts an item down for a list.
func shorten(item *schemas.InboxItem) {
	cut := func(text *string) {
		count := 0
		for at := range *text {
			if count++; count > textListed {
				*text, item.Shortened = (*text)[:at]+"…", true
				return
			}
		}
	}
	if len(item.Touches) > touchesListed {
		item.Touches, item.Shortened = item.Touches[:touchesListed], true
	}
	cut(&item.Body)
	for i := range item.Touches {
		cut(&item.Touches[i].Stored)
		cut(&item.Touches[i].Incoming)
	}
}
