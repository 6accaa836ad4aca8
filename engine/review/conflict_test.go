package review_test

import (
	"testing"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

func (f fixture) deployRoutine(steps string) schemas.ID {
	learning := enginetest.Learning(schemas.Routine, steps)
	learning.Title = "Deploy the API"
	return f.Write(f.Agent, learning).ID
}

func TestChoosingBetweenRoutinesOfOneName(t *testing.T) {
	base := enginetest.New(t, enginetest.WithoutModels)
	for action, want := range map[string][2]bool{"approve": {false, true}, "reject": {true, false}, "keep_both": {true, true}} {
		f := on(t, base.Fresh(t, schemas.Autonomous))
		older, newer := f.deployRoutine("1. Run make image\n2. Call deploy.sh"), f.deployRoutine("1. Push a tag\n2. Approve it in Argo")
		enginetest.Must(0, f.Update(t.Context(), f.Workspace, engine.Worker("gate"), func(c *engine.Change) error {
			err := c.Load(t.Context(), newer)
			c.Relate(schemas.Edge{From: newer, To: older, Relation: schemas.Contradicts, Open: true})
			return err
		}))(t)
		active := func() [2]bool {
			return [2]bool{f.Read(older).Status == schemas.Active, f.Read(newer).Status == schemas.Active}
		}
		answered := f.answer(f.Person, action, f.only(schemas.ConflictItem).Item)[0]
		if got := active(); got != want {
			t.Errorf("after %s the stored and the newer are active: %v, want %v", action, got, want)
		}
		if f.Do(f.Person, "revert", answered.DecisionID); active() != [2]bool{true, true} {
			t.Errorf("undoing %s left %v", action, active())
		}
	}
}
