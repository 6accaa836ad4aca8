package dashboard

import (
	"testing"
	"time"

	"gyrus/schemas"
)

func TestThePlotRunsToWhereAMemoryFades(t *testing.T) {
	start := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	m := &schemas.Memory{Kind: schemas.Moment, Status: schemas.Active, BaseStrength: 0.8, LastUsedAt: start}
	// From 0.8 to 0.05 is four half-lives of 30 days.
	if p := plotStrength(m, start.Add(30*day)); p.FadesAt.Round(time.Hour) != start.Add(120*day) || p.X != plotLeft+plotWidth/4 || p.Y != round(plotTop+0.6*plotHeight) {
		t.Errorf("the plot is %+v", p)
	}
	m.Authority = schemas.High
	if p := plotStrength(m, start); !p.FadesAt.IsZero() || p.X != plotLeft {
		t.Errorf("a person's memory has the plot %+v", p)
	}
}
