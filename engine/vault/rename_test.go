package vault_test

import (
	"maps"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

func renaming(t *testing.T, f *fixture) {
	before := map[string]string{
		"team/Old.md":  "---\naliases: [Nick]\n---\n[up](../Home.md) [[Peer]] [[Old#Top]]",
		"Home.md":      "[[team/Old]] ![[team/Old#Top|top]] [a](team/Old.md) [[Nick]] `[[Old]]`\r\n",
		"team/Peer.md": "[a](Old.md) [[./Old]]",
		"team/Bare.md": "[[Old]]",
		"Peer.md":      "Another.",
		"far/Old.md":   "[[Home]]",
		"far/Near.md":  "[[Old]]",
	}
	texts := func() map[string]string {
		all := map[string]string{}
		for _, path := range f.Paths() {
			all[path] = f.Note(path).Content
		}
		return all
	}
	for path, content := range before {
		f.Put(f.Person, path, content)
	}

	renamed := Must(f.Manage(t.Context(), f.Person, schemas.ManageArgs{Action: "edit", ID: f.Note("team/Old").ID.String(), Title: "past/deep/New one.md"}))(t)
	want := maps.Clone(before)
	delete(want, "team/Old.md")
	maps.Copy(want, map[string]string{
		"past/deep/New one.md": "---\naliases: [Nick]\n---\n[up](../../Home.md) [[Peer]] [[New one#Top]]",
		"Home.md":              "[[past/deep/New one]] ![[past/deep/New one#Top|top]] [a](past/deep/New%20one.md) [[Nick]] `[[Old]]`\r\n",
		"team/Peer.md":         "[a](../past/deep/New%20one.md) [[../past/deep/New one]]",
		"team/Bare.md":         "[[New one]]",
	})
	if got := texts(); !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	filestest.Equal(t, "backlinks", f.Note("past/deep/New one").Backlinks, "Home.md", "team/Bare.md", "team/Peer.md")
	if f.Do(f.Person, "revert", renamed.DecisionID); !maps.Equal(texts(), before) {
		t.Errorf("after the undo the notes are %q", texts())
	}

	// A link to a note of the same folder stays with that note.
	f.Put(f.Person, "one/Twin.md", "One.")
	f.Put(f.Person, "two/Twin.md", "Two.")
	Must(f.Manage(t.Context(), f.Person, schemas.ManageArgs{Action: "edit", ID: f.Put(f.Person, "one/a.md", "[[Twin]]").ID.String(), Title: "two/a.md"}))(t)
	filestest.Equal(t, "links", f.Note("two/a").Links, "one/Twin.md")
}
