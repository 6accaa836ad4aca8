package web_test

import (
	"testing"

	"gyrus/engine/change"
	"gyrus/schemas"
	"gyrus/web"
)

func TestPeopleSeeNoIDsOrToolNames(t *testing.T) {
	id := schemas.NewID()
	for message, want := range map[string]string{
		change.NoMemory(id).Error(): "This memory no longer exists, or is not yours to see.",
		(&change.InTheWay{Decision: &schemas.Decision{ID: id, Action: "edit", Actor: "dana"}}).Error(): "A later decision (edit, by dana) stands in the way; undo that one first.",
		"memory " + id.String() + " is archived, and only an active memory can be pinned":              "This memory is archived, and only an active memory can be pinned.",
		"tags[2] must have at most 100 characters, not 101":                                            "Each tag must have at most 100 characters, not 101.",
	} {
		if got := web.Reword(message); got != want {
			t.Errorf("%q became %q", message, got)
		}
	}
}
