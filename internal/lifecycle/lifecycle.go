// Package lifecycle works out what a memory amounts to at a time: whether it is current, how strong it is, and how far it is trusted.
package lifecycle

import (
	"math"
	"slices"
	"time"

	"gyrus/schemas"
)

// HoldsAt reports whether a claim was current at a time. The zero time means now.
func HoldsAt(c schemas.Claim, at time.Time) bool {
	if at.IsZero() {
		return !c.Retired()
	}
	return !at.Before(c.From) && (!c.Retired() || at.Before(c.Until)) || within(c.Earlier, at)
}

// VisibleAt reports whether a memory was current at a time. The zero time means now.
func VisibleAt(m *schemas.Memory, at time.Time) bool {
	switch {
	case at.IsZero():
		return m.Status == schemas.Active
	case m.Status != schemas.Active && !at.Before(m.EndedAt), within(m.Gaps, at):
		return false
	case len(m.Claims) == 0:
		return !at.Before(m.OccurredAt)
	}
	return slices.ContainsFunc(m.Claims, func(c schemas.Claim) bool { return HoldsAt(c, at) })
}

func within(periods []schemas.Period, at time.Time) bool {
	return slices.ContainsFunc(periods, func(p schemas.Period) bool { return !at.Before(p.From) && at.Before(p.Until) })
}

// Confidence is a memory's confidence, halved while it is Disputed.
func Confidence(m *schemas.Memory) float64 {
	if m.Disputed {
		return m.Confidence / 2
	}
	return m.Confidence
}

// ArchiveBelow is the strength under which an agent's memory is archived.
const ArchiveBelow = 0.05

var halfLifeDays = map[schemas.Kind]float64{schemas.Moment: 30, schemas.Routine: 90, schemas.Fact: 180}

// HalfLifeDays is how long a memory's strength takes to halve, or 0 if it never does.
// Use stretches it towards twice the kind's own.
func HalfLifeDays(m *schemas.Memory) float64 {
	if m.Pinned {
		return 0
	}
	return halfLifeDays[m.Kind] * (1 + float64(m.Uses)/float64(m.Uses+5))
}

// Strength is a memory's strength at a time, between 0 and 1.
func Strength(m *schemas.Memory, at time.Time) float64 {
	halfLife := HalfLifeDays(m)
	if halfLife == 0 {
		return m.BaseStrength
	}
	days := max(at.Sub(m.LastUsedAt).Hours()/24, 0)
	return m.BaseStrength * math.Exp2(-days/halfLife)
}
