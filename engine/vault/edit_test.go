package vault_test

import (
	"fmt"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

func unreadEdits(t *testing.T, f *fixture) {
	blind := func() (schemas.FileResult, error) {
		return f.Vault.Write(t.Context(), f.Agent, schemas.WriteNoteArgs{Path: "plan.md", Content: new("The agent's.")})
	}
	f.Put(f.Agent, "plan.md", "One.")
	f.Put(f.Agent, "plan.md", "Two.")
	f.Put(f.Person, "plan.md", "A person's.")
	Must(f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: "plan.md", Text: "More."}))(t)
	Must(f.Vault.Read(t.Context(), f.Agent, schemas.ReadNoteArgs{Path: "plan.md", Version: 2}))(t)
	if refusal := filestest.Refused(blind())(t, schemas.Conflict); *refusal.CurrentVersion != 4 {
		t.Errorf("the refusal is %+v", refusal)
	}
	if got := f.Note("plan.md").Content; got != "A person's.\nMore." {
		t.Errorf("the note reads %q", got)
	}
	Must(blind())(t)

	edit := f.Put(f.Person, "plan.md", "A person's again.")
	filestest.Refused(blind())(t, schemas.Conflict)
	Must(f.Vault.Write(t.Context(), f.Agent, schemas.WriteNoteArgs{Path: "plan.md", Content: new("Expected."), ExpectVersion: &edit.Version}))(t)
	Must(blind())(t)
}

func frontMatterNames(t *testing.T, f *fixture) {
	f.Put(f.Agent, "index.md", "[[TCP/IP basics]] [[specs/search]] [[202401021530]] [[IP basics]]")
	f.Put(f.Agent, "a.md", "---\ntitle: TCP/IP Basics\n---\n")
	f.Put(f.Agent, "b.md", "---\npermalink: /specs/search/\n---\n")
	f.Put(f.Agent, "c.md", "---\nid: 202401021530\n---\n")
	filestest.Equal(t, "links", f.Note("index.md").Links, "a.md", "b.md", "c.md")
	filestest.Equal(t, "unresolved", f.Note("index.md").Unresolved, "IP basics")

	// As the migration leaves notes that 0.1.0 stored.
	Must(f.DB.Exec(t.Context(), `
		WITH names AS (DELETE FROM file_names WHERE workspace_id = $1 AND length(name) > 5),
		links AS (UPDATE links SET target_id = $2 WHERE workspace_id = $1)
		UPDATE files SET version = 0 WHERE workspace_id = $1 AND key <> 'index.md'`, f.Workspace.ID, schemas.ID{}))(t)
	filestest.Equal(t, "links before", f.Note("index.md").Links)
	Must(0, f.Vault.RereadStale(t.Context()))(t)
	filestest.Equal(t, "links after", f.Note("index.md").Links, "a.md", "b.md", "c.md")
}

func manyBacklinks(t *testing.T, f *fixture) {
	f.Put(f.Agent, "hub.md", "")
	for i := range 53 {
		f.Put(f.Agent, fmt.Sprint(i), "[[hub]]")
	}
	page := Must(f.Vault.Render(t.Context(), f.Person, schemas.NotePath{Path: "hub"}, files.Mark{}, nil))(t)
	if note := f.Note("hub"); len(note.Backlinks) != 50 || note.MoreBacklinks != 3 || len(page.Backlinks) != 53 {
		t.Errorf("a read gives %d and %d more, and the page %d", len(note.Backlinks), note.MoreBacklinks, len(page.Backlinks))
	}
}
