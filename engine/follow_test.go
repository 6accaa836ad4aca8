package engine_test

import (
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/walktest"
	"gyrus/schemas"
)

func TestRetrievalFollowsNames(t *testing.T) {
	run := func(t *testing.T, f *Fixture) {
		walktest.Run(t, f, func(t *testing.T, workspace schemas.ID) { f.ReadLatestEntities(t.Context(), workspace) })
	}
	t.Run("with models", func(t *testing.T) { run(t, New(t)) })
	t.Run("by words alone", func(t *testing.T) { run(t, New(t, WithoutModels)) })
}
