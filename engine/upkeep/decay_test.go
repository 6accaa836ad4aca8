package upkeep_test

import (
	"fmt"
	"slices"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestDecay(t *testing.T) {
	f := newFixture(t, nil, enginetest.WithoutModels)

	f.run("each kind is archived in its time, and nothing that is protected", func(t *testing.T, f fixture) {
		moment := f.moment(0, "The printer on the third floor jammed.")
		routine := f.Write(f.Agent, enginetest.Learning(schemas.Routine, "1. Open the tray.\n2. Pull out the paper.")).ID
		fact := f.Fact("The office closes at seven.").ID
		f.Do(f.Agent, "pin", f.moment(0, "The lease was signed."))
		f.Write(f.Person, enginetest.Learning(schemas.Moment, "I met Ana at the station."))
		// Strength falls under 0.05 after 4.32 half-lives.
		passed := 0
		for _, step := range []struct {
			day      int
			archived []schemas.ID
		}{
			{129, nil}, {130, []schemas.ID{moment}}, {388, []schemas.ID{moment}}, {390, []schemas.ID{moment, routine}},
			{777, []schemas.ID{moment, routine}}, {779, []schemas.ID{moment, routine, fact}}, {9000, []schemas.ID{moment, routine, fact}},
		} {
			for ; passed < step.day; passed++ {
				f.Advance(day)
			}
			f.work()
			if got := f.withStatus(schemas.Archived); !slices.Equal(got, step.archived) {
				t.Fatalf("on day %d, archived are %v, want %v", step.day, got, step.archived)
			}
		}
	})

	f.run("what is served at the start of a session, or repeated, does not fade", func(t *testing.T, f fixture) {
		repeated := enginetest.Learning(schemas.Routine, "Run the linter before each commit.")
		served := f.Fact("The office closes at seven.").ID
		for range 10 {
			f.Write(f.Agent, repeated)
			f.Advance(100 * day)
			f.work()
		}
		if got := f.withStatus(schemas.Archived); !slices.Equal(got, []schemas.ID{served}) {
			t.Fatalf("archived are %v, want only the Fact that nobody was served", got)
		}
		f.Do(f.Agent, "restore", served)
		for range 10 {
			enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: f.Workspace.Name}))(t)
			f.Advance(100 * day)
			f.work()
		}
		if got := f.withStatus(schemas.Archived); len(got) > 0 {
			t.Errorf("%v faded though they were served", got)
		}
	})

	f.run("outcomes count, and old notes start afresh", func(t *testing.T, f fixture) {
		helpful, unused := f.moment(0, "The import failed on a byte order mark."), f.moment(0, "Lunch was at the harbour.")
		f.moment(2000, "The company was founded in a garage.")
		assess := func(id schemas.ID, assessment string) {
			args := schemas.OutcomeArgs{Outcome: "success", Items: []schemas.Assessment{{MemoryID: id.String(), Assessment: assessment}}}
			enginetest.Must(f.RecordOutcome(t.Context(), f.Agent, args))(t)
		}
		assess(helpful, "helpful")
		assess(unused, "unused")
		f.Advance(128 * day)
		f.work()
		if got := f.withStatus(schemas.Archived); !slices.Equal(got, []schemas.ID{unused}) {
			t.Errorf("archived are %v, want only the unused one", got)
		}
		f.Advance(12 * day)
		f.work()
		if got := f.withStatus(schemas.Active); !slices.Equal(got, []schemas.ID{helpful}) {
			t.Errorf("active are %v, want only the helpful one", got)
		}
	})

	f.run("a revert lasts", func(t *testing.T, f fixture) {
		id := f.moment(0, "The lift was out of order.")
		f.Advance(200 * day)
		f.work()
		if got := f.Do(f.Agent, "revert", id).Status; got != schemas.Active {
			t.Fatalf("the revert left it %s", got)
		}
		f.Advance(day)
		f.work()
		if got := f.Read(id).Status; got != schemas.Active {
			t.Errorf("the next run made it %s", got)
		}
	})

	f.run("a run that is cut short is taken up, and a repeat changes nothing", func(t *testing.T, f fixture) {
		for batch := range 5 {
			var learnings []schemas.Learning
			for i := range 25 {
				learnings = append(learnings, enginetest.Learning(schemas.Moment, fmt.Sprintf("Parcel %d-%d arrived.", batch, i)))
			}
			enginetest.Must(f.Reflect(t.Context(), f.Agent, schemas.ReflectArgs{WorkspaceID: f.Workspace.Name, Learnings: learnings}))(t)
		}
		f.Advance(200 * day)
		decay := func(goOn bool) bool {
			return enginetest.Must(f.upkeep.Decay(t.Context(), f.Workspace.ID, func() bool { return goOn }))(t)
		}
		if more, n := decay(false), len(f.withStatus(schemas.Archived)); !more || n != 100 {
			t.Fatalf("one batch archived %d, with more = %v", n, more)
		}
		if more, n := decay(true), len(f.withStatus(schemas.Archived)); more || n != 125 {
			t.Fatalf("the rest left %d archived, with more = %v", n, more)
		}
		if before := f.stamp(); decay(true) || f.stamp() != before {
			t.Error("a repeat changed the workspace")
		}
	})
}
