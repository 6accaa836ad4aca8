package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gyrus/schemas"
)

// Touched returns the memories that a decision is about or has an effect on, each once.
func Touched(d *schemas.Decision) []schemas.ID {
	ids := []schemas.ID{d.MemoryID}
	for _, effect := range d.Effects {
		for _, id := range []schemas.ID{effect.MemoryID, effect.Edge.From, effect.Edge.To} {
			if id != (schemas.ID{}) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Undoable reports whether a decision stands, and changed or dropped something that a revert would bring back.
func Undoable(d *schemas.Decision) bool {
	return d.RevertedAt.IsZero() && (len(d.Effects) > 0 || d.Draft != nil && d.Action == string(schemas.Discard))
}

// InTheWay is the refusal to revert a decision because of another.
type InTheWay struct {
	Decision *schemas.Decision
	// why may be empty, or end in a colon and a space.
	why string
}

func (e *InTheWay) Error() string { return e.Unwrap().Error() }

// Unwrap returns what the caller is told.
func (e *InTheWay) Unwrap() error {
	return schemas.Errorf(schemas.Conflict, "%sdecision %s (%s, by %s) stands in the way; revert that one first", e.why, e.Decision.ID, e.Decision.Action, e.Decision.Actor)
}

// RefuseBecauseOf is the refusal of a revert, which names the latest decision that changed what a memory says.
func (c *Change) RefuseBecauseOf(ctx context.Context, memory schemas.ID, why string) error {
	history, err := c.History(ctx, memory)
	if err != nil {
		return err
	}
	for _, d := range history {
		if d.RevertedAt.IsZero() && ChangesClaims(d, memory) {
			return &InTheWay{Decision: d, why: why + ": "}
		}
	}
	return schemas.Errorf(schemas.Conflict, "%s (memory %s)", why, memory)
}

// History returns the stored decisions about a memory as the change leaves them, the latest first.
func (c *Change) History(ctx context.Context, memory schemas.ID) ([]*schemas.Decision, error) {
	history, err := c.DB.History(ctx, memory)
	if err != nil {
		return nil, fmt.Errorf("loading a memory's decisions: %w", err)
	}
	return c.asAmended(history), nil
}

// asAmended replaces those of some stored decisions that the change has reverted or erased text from.
func (c *Change) asAmended(decisions []*schemas.Decision) []*schemas.Decision {
	for i, d := range decisions {
		decisions[i] = cmp.Or(c.amended[d.ID], d)
	}
	return decisions
}

// ChangesClaims reports whether a decision changed which of a memory's claims are current.
func ChangesClaims(d *schemas.Decision, memory schemas.ID) bool {
	return slices.ContainsFunc(d.Effects, func(e schemas.Effect) bool {
		return e.MemoryID == memory && slices.Contains([]schemas.Op{schemas.OpStatus, schemas.OpRewrite, schemas.OpAppend, schemas.OpRetire}, e.Op)
	})
}

// MarkReverted notes that a stored decision no longer stands.
func (c *Change) MarkReverted(d *schemas.Decision) {
	reverted := *d
	reverted.RevertedAt, reverted.RevertedBy = c.Now, c.Actor.Name
	c.amended[d.ID] = &reverted
}

// Undo reverses a decision's effects, or fails with Conflict and names a later decision that builds on one.
// The touched memories are loaded. One that has been forgotten is passed over.
func (c *Change) Undo(ctx context.Context, d *schemas.Decision) error {
	if err := c.checkNothingBuildsOn(ctx, d); err != nil {
		return err
	}
	c.EndDecision()
	c.MarkReverted(d)
	for _, effect := range slices.Backward(d.Effects) {
		if err := c.undo(ctx, d, effect); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) checkNothingBuildsOn(ctx context.Context, d *schemas.Decision) error {
	if len(d.Effects) == 0 {
		return nil
	}
	touched := Touched(d)
	others, err := c.DB.History(ctx, touched...)
	for _, id := range touched {
		if c.Peek(id) == nil && err == nil {
			var more []*schemas.Decision
			more, err = c.DB.HistoryOfForgotten(ctx, d, id)
			others = append(others, more...)
		}
	}
	if err != nil {
		return fmt.Errorf("loading later decisions: %w", err)
	}
	slices.SortFunc(others, func(a, b *schemas.Decision) int { return cmp.Compare(b.Seq, a.Seq) })
	for _, later := range c.asAmended(others) {
		if later.Seq <= d.Seq || !later.RevertedAt.IsZero() || !slices.ContainsFunc(d.Effects, func(e schemas.Effect) bool { return buildsOn(later, e) }) {
			continue
		}
		if err := c.Load(ctx, Touched(later)...); err != nil {
			return err
		}
		// A decision that changed only what has been forgotten has nothing left to lose.
		changedOneLeft := func(e schemas.Effect) bool { return parts[e.Op] != relation && c.Peek(e.MemoryID) != nil }
		if c.Peek(later.MemoryID) != nil || slices.ContainsFunc(later.Effects, changedOneLeft) {
			return &InTheWay{Decision: later}
		}
	}
	return nil
}

// part is what of a memory an effect changes.
type part int

const (
	// counts can be undone in any order.
	counts part = iota
	relation
	// everything is the status or the text.
	everything
	oneClaim
	authority
	pin
	tags
)

var parts = map[schemas.Op]part{
	schemas.OpStatus: everything, schemas.OpRewrite: everything, schemas.OpAppend: everything,
	schemas.OpRetire: oneClaim, schemas.OpPeriod: oneClaim, schemas.OpAuthority: authority, schemas.OpTags: tags,
	schemas.OpPin: pin, schemas.OpUnpin: pin, schemas.OpRelate: relation, schemas.OpUnrelate: relation,
}

// buildsOn reports whether a later decision would be wrong, or lost, if an earlier effect were undone.
func buildsOn(later *schemas.Decision, earlier schemas.Effect) bool {
	was := parts[earlier.Op]
	return slices.ContainsFunc(later.Effects, func(e schemas.Effect) bool {
		now := parts[e.Op]
		switch {
		case earlier.Op == schemas.OpConfidence && e.Op == schemas.OpConfidence:
			return e.MemoryID == earlier.MemoryID && e.Delta > 0 // An approval raised it by what it lacked then.
		case was == counts || now == counts:
			return false
		case was == relation:
			return now == relation && sameEdge(e.Edge, earlier.Edge)
		case now == relation:
			// One of the two superseded a claim of the other.
			replaced := e.Op == schemas.OpRelate && e.Edge.Relation == schemas.Contradicts && !e.Edge.Open && later.Action != string(schemas.Quarantine)
			return was == everything && replaced && (e.Edge.From == earlier.MemoryID || e.Edge.To == earlier.MemoryID)
		case e.MemoryID != earlier.MemoryID:
			return false
		case was == everything, now == everything && (e.Op != schemas.OpAppend || was == tags):
			return true
		}
		return was == now && (was != oneClaim || e.Claims[0] == earlier.Claims[0])
	})
}

func (c *Change) undo(ctx context.Context, d *schemas.Decision, effect schemas.Effect) error {
	switch {
	case effect.Op == schemas.OpRelate:
		c.Unrelate(effect.Edge)
		return nil
	case effect.Op == schemas.OpUnrelate:
		c.Relate(effect.Edge)
		return nil
	case c.Peek(effect.MemoryID) == nil:
		return nil
	}
	m := c.Edit(effect.MemoryID)
	m.UpdatedAt = c.Now
	// Decay counts from where it did, unless the memory has been used since.
	if !effect.UsedAt.IsZero() && m.LastUsedAt.Equal(d.CreatedAt) {
		m.BaseStrength, m.LastUsedAt = effect.Strength, effect.UsedAt
	}
	switch effect.Op {
	case schemas.OpStatus:
		c.undoStatus(m, d, effect)
	case schemas.OpRetire, schemas.OpPeriod:
		if claim := m.Claim(effect.Claims[0]); claim != nil {
			if claim.Until, claim.SupersededBy = effect.Until, effect.By; effect.Op == schemas.OpPeriod {
				claim.From, claim.Earlier, claim.ConfirmedAt = effect.From, effect.Earlier, effect.ConfirmedAt
			}
		}
	case schemas.OpAppend:
		c.undoMerge(m, effect)
	case schemas.OpRewrite:
		return c.undoRewrite(ctx, m, effect.Version)
	case schemas.OpTags:
		m.Tags = effect.Tags
	case schemas.OpAuthority:
		setAuthority(m, effect.Claims, schemas.Low)
	case schemas.OpConfidence:
		m.Confidence = Fraction(m.Confidence - effect.Delta)
	case schemas.OpFailure:
		m.Failures--
	case schemas.OpPin, schemas.OpUnpin:
		m.Pinned = effect.Op == schemas.OpUnpin
	}
	followClaims(m)
	return nil
}

func (c *Change) undoStatus(m *schemas.Memory, d *schemas.Decision, effect schemas.Effect) {
	m.Status, m.ArchivedFrom, m.EndedAt = effect.Was, "", effect.Until
	if m.Status == schemas.Archived {
		m.ArchivedFrom = effect.Now
	}
	if m.Status == schemas.Archived && d.Action == string(schemas.Quarantine) {
		m.ArchivedFrom = schemas.Active // It was on its way back there.
	}
	if last := len(m.Gaps) - 1; effect.Now == schemas.Active && last >= 0 && m.Gaps[last].From.Equal(effect.Until) {
		m.Gaps = append([]schemas.Period(nil), m.Gaps[:last]...)
	}
	if d.Action == "decay" {
		m.BaseStrength, m.LastUsedAt = 1, c.Now // Or the next round would archive it again.
	}
}

// undoMerge cuts off the claims that a merge added, which are at the end of the body while no later change stands.
func (c *Change) undoMerge(m *schemas.Memory, effect schemas.Effect) {
	end := len(m.Body)
	claims := slices.DeleteFunc(slices.Clone(m.Claims), func(claim schemas.Claim) bool {
		added := slices.Contains(effect.Claims, claim.ID)
		if added && claim.Start > 0 {
			end = min(end, claim.Start-len("\n"))
		}
		return added
	})
	c.returnedTo[m.ID] = m.Version
	c.resize(m, m.Body[:end], claims)
	m.Tags, m.Entities = Without(m.Tags, effect.Tags), Without(m.Entities, effect.Entities)
}

// undoRewrite makes an earlier version the next one.
func (c *Change) undoRewrite(ctx context.Context, m *schemas.Memory, number int) error {
	versions, err := c.DB.Versions(ctx, m.ID, number+2, 2)
	if err != nil {
		return fmt.Errorf("loading version %d: %w", number, err)
	}
	at := slices.IndexFunc(versions, func(v schemas.Version) bool { return v.Number == number })
	if at < 0 {
		return schemas.Errorf(schemas.Conflict, "version %d of memory %s is not stored, so it cannot come back", number, m.ID)
	}
	before := versions[at]
	if at > 0 && versions[0].Title == before.Title {
		before.Title = m.Title // The rewrite kept the title. A relationship's follows its objects' names, in no decision.
	}
	c.newVersion(m, before.Title, before.Body, slices.Clone(before.Claims))
	c.returnedTo[m.ID] = number
	var former []schemas.FormerWords
	for _, words := range m.FormerWords {
		if words.Version < number {
			former = append(former, words)
		}
	}
	m.FormerWords = former
	return nil
}
