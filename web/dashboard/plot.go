package dashboard

import (
	"fmt"
	"math"
	"strings"
	"time"

	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

// The plot's area within its SVG, which memory.html sizes to fit.
const (
	plotLeft, plotWidth = 34.0, 240.0
	plotTop, plotHeight = 8.0, 92.0
	day                 = 24 * time.Hour
)

// strengthPlot draws a memory's strength from its last use until it would have faded.
type strengthPlot struct {
	Now float64
	// Past and Future are the points of the curve on either side of today, which is at X and Y.
	Past, Future string
	X, Y         float64
	From, Until  time.Time
	// FadesAt is when the memory would be archived unless it is used, and Floor the height of that strength. Both are zero if it never is.
	FadesAt time.Time
	Floor   float64
}

func plotStrength(m *schemas.Memory, now time.Time) strengthPlot {
	const steps, shortest = 24, 90 * day
	p := strengthPlot{Now: lifecycle.Strength(m, now), From: m.LastUsedAt, Until: now.Add(shortest)}
	if p.From.After(now) {
		p.From = now
	}
	height := func(strength float64) float64 { return round(plotTop + plotHeight*(1-strength)) }
	if lifecycle.HalfLifeDays(m) > 0 && m.BaseStrength > lifecycle.ArchiveBelow {
		faded := m.LastUsedAt.Add(time.Duration(lifecycle.HalfLifeDays(m) * math.Log2(m.BaseStrength/lifecycle.ArchiveBelow) * float64(day)))
		if faded.After(p.Until) {
			p.Until = faded
		}
		if m.Status == schemas.Active && !m.BackedByPerson() {
			p.FadesAt, p.Floor = faded, height(lifecycle.ArchiveBelow)
		}
	}
	point := func(t time.Time) (x, y float64) {
		return round(plotLeft + plotWidth*t.Sub(p.From).Hours()/p.Until.Sub(p.From).Hours()), height(lifecycle.Strength(m, t))
	}
	curve := func(from, until time.Time) string {
		points := make([]string, steps+1)
		for i := range points {
			x, y := point(from.Add(until.Sub(from) / steps * time.Duration(i)))
			points[i] = fmt.Sprint(x, ",", y)
		}
		return strings.Join(points, " ")
	}
	p.Past, p.Future = curve(p.From, now), curve(now, p.Until)
	p.X, p.Y = point(now)
	return p
}

func round(x float64) float64 { return math.Round(x*10) / 10 }
