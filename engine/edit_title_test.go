package engine_test

import (
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestATitleThatIsOnlyItsTextFollowsAnEdit(t *testing.T) {
	t.Parallel()
	for title, want := range map[string]string{"The API port is 9090.": "The API port is 7070.", "API port": "API port"} {
		f, learning := New(t, WithoutModels), Learning(schemas.Fact, "The API port is 9090.")
		learning.Title = title
		id := f.Write(f.Agent, learning).ID
		Must(f.Edit(t.Context(), f.Agent, schemas.EditArgs{ID: id.String(), Title: title, Body: "The API port is 7070."}))(t)
		if got := f.Read(id).Title; got != want {
			t.Errorf("the title %q became %q, want %q", title, got, want)
		}
	}
}

func TestATitleFollowsAnEditAfterItsSentenceWasRetired(t *testing.T) {
	t.Parallel()
	f, learning := New(t, WithoutModels), Learning(schemas.Fact, "Kim lives in Bonn. Kim is allergic to nuts.")
	learning.Title = "Kim lives in Bonn."
	id := f.Write(f.Agent, learning).ID
	Must(f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: schemas.ClaimRef{MemoryID: id, ClaimID: 1}.String(), Action: "retire"}))(t)
	const edited = "Kim is allergic to eggs and to nuts."
	Must(f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: id.String(), Action: "edit", Body: edited}))(t)
	if got := f.Read(id).Title; got != edited {
		t.Errorf("the title is %q", got)
	}
}
