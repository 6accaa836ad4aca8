package change

import (
	"context"
	"slices"
	"time"

	"gyrus/gate"
	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

// The methods in this file say when claims held. A ClaimRef without a claim stands for all the current claims of its memory.

// CurrentClaims returns the claims that a reference stands for, unless they are retired.
func (c *Change) CurrentClaims(ref schemas.ClaimRef) (claims []schemas.ClaimRef) {
	for _, claim := range c.Peek(ref.MemoryID).Claims {
		if !claim.Retired() && (ref.ClaimID == 0 || ref.ClaimID == claim.ID) {
			claims = append(claims, schemas.ClaimRef{MemoryID: ref.MemoryID, ClaimID: claim.ID})
		}
	}
	return claims
}

// Retire ends claims at a time, and returns them. by is what takes their place, or the zero ClaimRef.
func (c *Change) Retire(ref schemas.ClaimRef, until time.Time, by schemas.ClaimRef) []schemas.ClaimRef {
	if m := c.Peek(ref.MemoryID); len(m.Claims) == 0 && m.Status == schemas.Active {
		c.setStatusAt(m.ID, schemas.Superseded, until)
		return []schemas.ClaimRef{ref}
	}
	retired := c.CurrentClaims(ref)
	for _, ref := range retired {
		m := c.record(schemas.Effect{Op: schemas.OpRetire, MemoryID: ref.MemoryID, Claims: []int{ref.ClaimID}})
		claim := m.Claim(ref.ClaimID)
		began, _ := gate.Began(*claim)
		claim.Until, claim.SupersededBy, m.UpdatedAt = later(until, began), by, c.Now
	}
	if len(retired) > 0 {
		followClaims(c.Edit(ref.MemoryID))
	}
	return retired
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// retime records a claim's times, and lets set change them.
func (c *Change) retime(ref schemas.ClaimRef, set func(*schemas.Claim)) {
	was := *c.Claim(ref)
	m := c.record(schemas.Effect{
		Op: schemas.OpPeriod, MemoryID: ref.MemoryID, Claims: []int{ref.ClaimID},
		From: was.From, Until: was.Until, By: was.SupersededBy, Earlier: was.Earlier, ConfirmedAt: was.ConfirmedAt,
	})
	claim := m.Claim(ref.ClaimID)
	claim.Earlier = slices.Clone(claim.Earlier)
	set(claim)
	followClaims(m)
}

// Delay has claims begin no sooner than a time.
func (c *Change) Delay(ref schemas.ClaimRef, from time.Time) {
	for _, ref := range c.CurrentClaims(ref) {
		if c.Claim(ref).From.Before(from) {
			c.retime(ref, func(claim *schemas.Claim) { claim.From = from })
		}
	}
}

// Confirm notes that a repeat says that current claims held at a time. If that is
// before they began, they held from then until the next thing in their history.
func (c *Change) Confirm(ctx context.Context, ref schemas.ClaimRef, repeat schemas.Claim) error {
	_, latest := gate.Began(repeat)
	for _, ref := range c.CurrentClaims(ref) {
		switch claim := *c.Claim(ref); {
		case repeat.From.After(claim.From) && repeat.From.After(claim.ConfirmedAt):
			c.retime(ref, func(claim *schemas.Claim) { claim.ConfirmedAt = repeat.From })
		case latest.Before(claim.From) && !lifecycle.HoldsAt(claim, repeat.From):
			if err := c.holdEarlier(ctx, ref, repeat.From); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Change) holdEarlier(ctx context.Context, ref schemas.ClaimRef, from time.Time) error {
	history, err := c.history(ctx, ref, from)
	saidThen := func(other schemas.ClaimRef) bool {
		return lifecycle.HoldsAt(*c.Claim(other), from) && gate.Normalize(c.Claim(other).Text) == gate.Normalize(c.Claim(ref).Text)
	}
	if err != nil || slices.ContainsFunc(history, saidThen) {
		return err
	}
	until, _ := c.makeRoom(history, from, ref)
	c.retime(ref, func(claim *schemas.Claim) {
		if until.Equal(claim.From) {
			claim.From, claim.ConfirmedAt = from, later(claim.ConfirmedAt, claim.From)
		} else {
			claim.Earlier = append(claim.Earlier, schemas.Period{From: from, Until: until})
		}
	})
	return c.linkHistory(ctx, history, ref, ref)
}

// FileAsHistory retires claims that arrived late, into the history of the current one that
// contradicts them: they end where the next statement began, and end the one before.
func (c *Change) FileAsHistory(ctx context.Context, late, current schemas.ClaimRef, from time.Time) error {
	history, err := c.history(ctx, current, from)
	if err != nil {
		return err
	}
	history = slices.DeleteFunc(history, func(ref schemas.ClaimRef) bool {
		return ref == late || late.ClaimID == 0 && ref.MemoryID == late.MemoryID
	})
	until, next := c.makeRoom(history, from, late)
	if until.IsZero() {
		until, next = from, current
	}
	if current.ClaimID == 0 {
		next.ClaimID = 0
	}
	c.Retire(late, until, next)
	return c.linkHistory(ctx, history, late, next)
}

// HeldBefore returns the claims that a current one has superseded, directly or not, and that had begun and still held at a time.
func (c *Change) HeldBefore(ctx context.Context, current schemas.ClaimRef, at time.Time) ([]schemas.ClaimRef, error) {
	history, err := c.history(ctx, current, at)
	return slices.DeleteFunc(history, func(ref schemas.ClaimRef) bool {
		claim := c.Claim(ref)
		return !claim.Retired() || !claim.From.Before(at) || !lifecycle.HoldsAt(*claim, at)
	}), err
}

// EndSooner has a retired claim give way at a time to one that arrived late.
func (c *Change) EndSooner(ctx context.Context, retired schemas.ClaimRef, at time.Time, by schemas.ClaimRef) error {
	c.makeRoom([]schemas.ClaimRef{retired}, at, by)
	return c.RelateOnce(ctx, schemas.Edge{From: by.MemoryID, To: retired.MemoryID, Relation: schemas.Contradicts})
}

// linkHistory relates a claim's memory to the next in its history, and to those that it ends. That is how history finds its way.
func (c *Change) linkHistory(ctx context.Context, history []schemas.ClaimRef, own, next schemas.ClaimRef) error {
	for _, ref := range history {
		if ref.MemoryID == next.MemoryID || c.Claim(ref).SupersededBy == own {
			if err := c.RelateOnce(ctx, schemas.Edge{From: own.MemoryID, To: ref.MemoryID, Relation: schemas.Contradicts}); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeRoom ends whichever claims of a history held at a time, in favour of another.
// It returns the next time at which one of them began, and that claim.
func (c *Change) makeRoom(history []schemas.ClaimRef, at time.Time, by schemas.ClaimRef) (until time.Time, next schemas.ClaimRef) {
	for _, ref := range history {
		if claim := c.Claim(ref); lifecycle.HoldsAt(*claim, at) && (claim.Retired() || claim.From.After(at) || claim.ConfirmedAt.After(at)) {
			c.retime(ref, func(claim *schemas.Claim) { interrupt(claim, at, by) })
		}
		claim := c.Claim(ref)
		for _, period := range append(slices.Clip(claim.Earlier), schemas.Period{From: claim.From}) {
			if period.From.After(at) && (until.IsZero() || period.From.Before(until)) {
				until, next = period.From, ref
			}
		}
	}
	return until, next
}

// interrupt ends the period in which a claim held at a time. If it is known to have held after that, it begins again then.
func interrupt(claim *schemas.Claim, at time.Time, by schemas.ClaimRef) {
	for i, period := range claim.Earlier {
		if !at.Before(period.From) && at.Before(period.Until) {
			claim.Earlier[i].Until = at
			return
		}
	}
	if claim.ConfirmedAt.After(at) && (!claim.Retired() || claim.ConfirmedAt.Before(claim.Until)) {
		claim.Earlier, claim.From = append(claim.Earlier, schemas.Period{From: claim.From, Until: at}), claim.ConfirmedAt
	} else {
		claim.Until, claim.SupersededBy = at, by
	}
}

// history returns current claims with those that they superseded, and so on back to a time.
func (c *Change) history(ctx context.Context, current schemas.ClaimRef, since time.Time) ([]schemas.ClaimRef, error) {
	history := c.CurrentClaims(current)
	neighbours := map[schemas.ID][]schemas.ID{}
	for i := 0; i < len(history); i++ {
		ref := history[i]
		if !c.Claim(ref).From.After(since) {
			continue
		}
		if neighbours[ref.MemoryID] == nil {
			ids, err := c.replacedBy(ctx, ref.MemoryID)
			if err != nil {
				return nil, err
			}
			neighbours[ref.MemoryID] = ids
		}
		for _, id := range neighbours[ref.MemoryID] {
			for _, claim := range c.Peek(id).Claims {
				earlier := schemas.ClaimRef{MemoryID: id, ClaimID: claim.ID}
				whole := current.ClaimID == 0 && claim.SupersededBy == schemas.ClaimRef{MemoryID: ref.MemoryID}
				if (claim.SupersededBy == ref || whole) && !slices.Contains(history, earlier) {
					history = append(history, earlier)
				}
			}
		}
	}
	return history, nil
}

// replacedBy loads the memories whose claims those of one may have superseded, itself among them.
func (c *Change) replacedBy(ctx context.Context, id schemas.ID) ([]schemas.ID, error) {
	ids := []schemas.ID{id}
	for _, relation := range []schemas.Relation{schemas.Contradicts, schemas.DerivedFrom} {
		edges, err := c.Edges(ctx, id, relation)
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			ids = append(ids, edge.Other(id))
		}
	}
	err := c.Load(ctx, ids...)
	return slices.DeleteFunc(ids, func(id schemas.ID) bool { return c.Peek(id) == nil }), err
}
