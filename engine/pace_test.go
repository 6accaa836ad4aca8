package engine_test

import (
	"fmt"
	"testing"
	"time"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestAnImportGoesInSmallStepsOnlyBesideAnAgent(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	expect := func(pace *engine.Pace, want string) {
		t.Helper()
		var steps [][]int
		err := engine.InSteps(t.Context(), f.Engine, pace, f.Workspace.ID, []int{9, 8, 30, 1}, func(kilobytes int) int { return kilobytes << 10 },
			func(step []int) error { steps = append(steps, step); return nil })
		if got := fmt.Sprint(steps); err != nil || got != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
	const whole, stepwise = "[[9 8 30 1]]", "[[9 8] [30] [1]]"
	var running engine.Pace
	f.Write(f.Person, Learning(schemas.Fact, "Invoices are sent every Friday"))
	expect(&running, whole)
	f.Advance(time.Second)
	f.Fact("Builds run on Debian 12")
	expect(&running, stepwise)
	expect(&engine.Pace{}, stepwise)
	f.Advance(time.Hour)
	expect(&engine.Pace{}, whole)
}
