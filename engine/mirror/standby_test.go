package mirror_test

import (
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/retrieval"
	"gyrus/schemas"
)

func TestAnAnswerStaysPartialWhenAnotherRequestDropsTheStandby(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	for _, body := range []string{"Builds run on Debian 12", "Invoices are sent every Friday", "The cat is called Miso"} {
		f.Fact(body)
	}
	workspace := enginetest.Must(f.Authorize(t.Context(), f.Agent, "", schemas.Read))(t)
	for memories, want := range map[int]bool{1: true, 10: false} {
		standby := mirror.NewStandby(f.DB, memories, 1<<20)
		enginetest.Must(standby.Candidates(t.Context(), f.Scope(workspace), retrieval.Query{}))(t)
		if standby.Drop(workspace.ID); standby.Partial(workspace.ID) != want {
			t.Errorf("with room for %d of 3 memories, partial is %v", memories, !want)
		}
	}
}
