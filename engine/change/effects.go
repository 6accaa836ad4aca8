package change

import (
	"math"
	"slices"
	"time"

	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

// The methods in this file take memories that are in the working set.

// SetStatus changes a memory's status. One that comes back into use starts at full strength.
func (c *Change) SetStatus(id schemas.ID, status schemas.Status) { c.setStatusAt(id, status, c.Now) }

// Expire ends an active memory at the time that its writer gave.
func (c *Change) Expire(id schemas.ID) {
	c.setStatusAt(id, schemas.Expired, c.Peek(id).ExpiresAt)
	// It has expired once. If it is brought back, it stays.
	c.Edit(id).ExpiresAt = time.Time{}
}

func (c *Change) setStatusAt(id schemas.ID, status schemas.Status, at time.Time) {
	before := c.Peek(id)
	was := before.Status
	if was == status {
		return
	}
	effect := schemas.Effect{Op: schemas.OpStatus, MemoryID: id, Was: was, Now: status, Until: before.EndedAt}
	renews := status == schemas.Active && c.stored[id] != nil
	if renews {
		effect.Strength, effect.UsedAt = before.BaseStrength, before.LastUsedAt
	}
	m := c.record(effect)
	m.Status, m.ArchivedFrom, m.AwaitsJudge, m.UpdatedAt = status, "", false, c.Now
	if status == schemas.Archived {
		m.ArchivedFrom = was
	}
	if renews {
		m.BaseStrength, m.LastUsedAt = 1, c.Now
	}
	switch {
	case status == schemas.Active && !m.EndedAt.IsZero():
		m.Gaps, m.EndedAt = append(slices.Clip(m.Gaps), schemas.Period{From: m.EndedAt, Until: at}), time.Time{}
	case was == schemas.Active:
		m.EndedAt = at
	}
	followClaims(m)
}

// followClaims makes a memory Superseded when all its claims are retired, and Active again when one is not.
func followClaims(m *schemas.Memory) {
	if len(m.Claims) == 0 || m.Status != schemas.Active && m.Status != schemas.Superseded {
		return
	}
	m.Status, m.EndedAt = schemas.Superseded, time.Time{}
	for _, claim := range m.Claims {
		if !claim.Retired() {
			m.Status, m.EndedAt = schemas.Active, time.Time{}
			return
		}
		if claim.Until.After(m.EndedAt) {
			m.EndedAt = claim.Until
		}
	}
}

// GiveAuthority gives a person's authority to some claims of a memory, or with none to all of it.
func (c *Change) GiveAuthority(id schemas.ID, claims ...int) {
	m := c.Peek(id)
	lacking := slices.DeleteFunc(slices.Clone(claims), func(claim int) bool { return m.Claim(claim).BackedByPerson })
	if m.Authority == schemas.High || len(claims) > 0 && len(lacking) == 0 {
		return
	}
	setAuthority(c.record(schemas.Effect{Op: schemas.OpAuthority, MemoryID: id, Claims: lacking}), lacking, schemas.High)
}

func setAuthority(m *schemas.Memory, claims []int, authority schemas.Authority) {
	if len(claims) == 0 {
		m.Authority = authority
	}
	for _, id := range claims {
		if claim := m.Claim(id); claim != nil {
			claim.BackedByPerson = authority == schemas.High
		}
	}
}

// SetConfidence changes a memory's confidence.
func (c *Change) SetConfidence(id schemas.ID, confidence float64) {
	if delta := Fraction(confidence) - c.Peek(id).Confidence; delta != 0 {
		c.record(schemas.Effect{Op: schemas.OpConfidence, MemoryID: id, Delta: delta}).Confidence = Fraction(confidence)
	}
}

// Fraction rounds a figure, and keeps it between 0 and 1.
func Fraction(x float64) float64 { return math.Round(min(max(x, 0), 1)*1e4) / 1e4 }

// CountFailure notes that a memory was reported as misleading.
func (c *Change) CountFailure(id schemas.ID) {
	c.record(schemas.Effect{Op: schemas.OpFailure, MemoryID: id}).Failures++
}

// SetPinned stops a memory's decay where it stands, or lets it go on.
func (c *Change) SetPinned(id schemas.ID, pinned bool) {
	m := c.Peek(id)
	if m.Pinned == pinned {
		return
	}
	effect := schemas.Effect{Op: schemas.OpUnpin, MemoryID: id, Strength: m.BaseStrength, UsedAt: m.LastUsedAt}
	if pinned {
		effect.Op = schemas.OpPin
	}
	m = c.record(effect)
	m.BaseStrength, m.LastUsedAt, m.Pinned = lifecycle.Strength(m, c.Now), c.Now, pinned
}

// SetTags replaces a memory's tags.
func (c *Change) SetTags(id schemas.ID, tags []string) {
	if before := c.Peek(id).Tags; !slices.Equal(before, tags) {
		c.record(schemas.Effect{Op: schemas.OpTags, MemoryID: id, Tags: before}).Tags = tags
	}
}

// MarkRepeated has a memory's decay count from now. Like a use, that is in no decision.
func (c *Change) MarkRepeated(id schemas.ID) { c.repeated = append(c.repeated, id) }
