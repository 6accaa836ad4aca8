package transfer_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files"
	"gyrus/engine/files/filestest"
	"gyrus/engine/transfer"
	"gyrus/graph"
	"gyrus/internal/transcript/transcripttest"
	"gyrus/schemas"
)

// picture is a GIF of one pixel.
const picture = "GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func remove(tb testing.TB, folder string, names ...string) {
	for _, name := range names {
		Must(0, os.RemoveAll(filepath.Join(folder, name)))(tb)
	}
}

func pictures(t *testing.T, f fixture) {
	vault := map[string]string{"a.md": "![[Map.gif]] ![](img/my%20plan.png) ![[page.png]] ![[huge.gif]] ![[logo.svg]]", "img/map.gif": picture, "img/my plan.png": picture + "2"}
	folder := folderOf(t, vault)
	save(t, folder, map[string]string{"unused.gif": picture, "page.png": "<html><script>", "huge.gif": picture + strings.Repeat("x", schemas.MaxPicture), "logo.svg": "<svg/>"})
	remarks(t, f.imports(folder, "map[note:1 picture:2], 0 unchanged, 4 skipped").Skipped, "logo.svg: it is not", "unused.gif: it is a picture that no", "10 MiB", "not a PNG")
	if exported := f.exportedVault(); !maps.Equal(exported, vault) {
		t.Errorf("the export is %q", exported)
	}
	if names := graph.Read(Must(files.Live(t.Context(), f.DB.Queries, f.Workspace.ID, files.Pictures, "img/map.gif"))(t)).Mentions; len(names) > 0 {
		t.Errorf("a picture adds %+v to the graph", names)
	}
	shown := func() string {
		return string(Must(f.Documents.Picture(t.Context(), f.Agent, "", "img/map.gif"))(t).Data)
	}
	save(t, folder, map[string]string{"img/map.gif": picture + "3"})
	if f.imports(folder, "map[picture:1], 2 unchanged, 4 skipped"); shown() != picture+"3" {
		t.Errorf("after a change it is %q", shown())
	}
	id := Must(f.Documents.SavePicture(t.Context(), f.Person, "", "img/map.gif", []byte(picture+"3")))(t).ID
	if f.Do(f.Person, "revert", id); shown() != picture {
		t.Errorf("after an undo it is %q", shown())
	}
	other := f.fresh(t)
	filestest.Refused(f.Documents.Picture(t.Context(), f.Unbound.Person, other.Workspace.Name, id.String()))(t, schemas.NotFound)
	f.Do(f.Person, "forget", id)
	if export := f.export(); strings.Count(export, `{"type":"picture"`) != 1 || strings.Contains(export, `"title":"img/map.gif"`) {
		t.Errorf("after forgetting one of two pictures, the export is\n%s", export)
	}
}

func deletedFiles(t *testing.T, f fixture) {
	folder := folderOf(t, map[string]string{"kept.md": "A.", "gone.md": "B.", "edited.md": "C.", "pinned.md": "D.", "sub/gone.txt": "E.", "damaged.md": "F."})
	f.imports(folder, "map[document:1 note:5], 0 unchanged, 0 skipped")
	gone := f.Note("gone").ID
	f.Put(f.Person, "edited.md", "C, and more.")
	f.Do(f.Person, "pin", f.Note("pinned").ID)
	remove(t, folder, "gone.md", "edited.md", "pinned.md", "sub")
	save(t, folder, map[string]string{"damaged.md": "\xff"})
	report := f.imports(folder, "map[], 1 unchanged, 1 skipped")
	remarks(t, report.Retired, "gone.md: its file was deleted", "sub/gone.txt: its file was deleted")
	remarks(t, report.Warnings, "edited.md: its file was deleted, and it stays", "pinned.md: its file was deleted, and it stays")
	filestest.Equal(t, "paths", f.Paths(), "damaged.md", "edited.md", "kept.md", "pinned.md")

	f.Do(f.Person, "revert", gone)
	save(t, folder, map[string]string{"sub/gone.txt": "E."})
	remarks(t, f.imports(folder, "map[document:1], 1 unchanged, 1 skipped").Retired)
	filestest.Equal(t, "after an undo", f.Paths(), "damaged.md", "edited.md", "gone.md", "kept.md", "pinned.md")
}

func partOfAFolder(t *testing.T, f fixture) {
	top := folderOf(t, map[string]string{"notes/a.md": "A.", "notes/sub/b.md": "B.", "notes/.drafts/c.md": "C.", "notes/linked/d.md": "D.", "notes 2/e.md": "E."})
	notes := filepath.Join(top, "notes")
	for _, part := range []string{"notes", "notes/.drafts", "notes 2", "notes/sub", "notes/a.md", "notes"} {
		remarks(t, Must(f.try(filepath.Join(top, part)))(t).Retired)
	}
	Must(0, os.Rename(filepath.Join(notes, "linked"), filepath.Join(top, "real")))(t)
	Must(0, os.Symlink(filepath.Join(top, "real"), filepath.Join(notes, "linked")))(t)
	remarks(t, Must(f.try(notes))(t).Retired)
	remove(t, notes, "a.md", "sub")
	filestest.Refused(f.try(notes))(t, schemas.Invalid)
	filestest.Equal(t, "paths", f.Paths(), "a.md", "c.md", "e.md", "linked/d.md", "sub/b.md")

	whole := folderOf(t, map[string]string{"x.md": "X.", "y.md": "Y."})
	Must(f.try(whole))(t)
	remove(t, whole, "")
	report := Must(f.try(folderOf(t, map[string]string{"x.md": "X."})))(t)
	remarks(t, append(report.Retired, report.Warnings...), "y.md: the folder has moved without this file")
}

func deletedRules(t *testing.T, f fixture) {
	folder := folderOf(t, map[string]string{"README.md": "A shop.", ".cursor/rules/a.mdc": "Use tabs.", ".cursorrules": "Deploy on Fridays.\n\nNever push to main."})
	withRules := func() schemas.ImportReport {
		return Must(f.service().Import(t.Context(), f.Person, transfer.ImportArgs{Path: folder, Instructions: true}))(t)
	}
	withRules()
	remarks(t, Must(f.try(folder))(t).Retired)
	for _, line := range f.lines() {
		if line.Body == "Never push to main." {
			f.Do(f.Person, "pin", line.ID)
		}
	}
	remove(t, folder, ".cursorrules")
	report := withRules()
	remarks(t, report.Retired, "a deleted file: Deploy on Fridays.")
	remarks(t, report.Warnings, "Never push to main.: its file was deleted, and it stays")
}

func secrets(t *testing.T, f fixture) {
	const token = "ghp_" + "q7Zk2Lw9Xb4Tn6Vd1Hs8Jm3Rc5Yp0FgAe4Ku"
	folder := folderOf(t, map[string]string{"a.md": "Push with " + token + ".\r\n"})
	remarks(t, f.imports(folder, "map[note:1], 0 unchanged, 0 skipped").Warnings, "a.md: What looks like an access token was replaced")
	save(t, folder, map[string]string{"a.md": "Pull with " + token + ".\r\n"})
	f.imports(folder, "map[note:1], 0 unchanged, 0 skipped")
	filestest.Equal(t, "the note", []string{f.Note("a").Content}, "Pull with [redacted].\r\n")
	remarks(t, Must(f.try(fileOf(t, "CLAUDE.md", "- Push with "+token+".")))(t).Warnings, "Push with [redacted].: It waits for approval")
	filestest.Equal(t, "tables", f.TablesHolding(token))
}

func chatsAmongNotes(t *testing.T, f fixture) {
	home := folderOf(t, map[string]string{
		"plans/a.md": "A plan.", "plans/b.md": "Another.", "projects/shop/stray.md": "A note.", "projects/shop/memory/MEMORY.md": "- Use tabs.",
		"projects/shop/one/tool-results/a.txt": "A tool's output.",
	})
	for range 2 {
		transcripttest.New(t, filepath.Join(home, "projects/shop"), "/code/shop").User("The mascot is a walrus.")
	}
	remarks(t, f.imports(home, "map[note:2], 0 unchanged, 1 skipped").Skipped, "projects/shop/: it holds past chats")
	report := Must(f.service().Import(t.Context(), f.Person, transfer.ImportArgs{Path: filepath.Join(home, "projects"), WorkspaceID: f.Workspace.Name}))(t)
	if !maps.Equal(report.Imported, map[string]int{"conversation": 2, "message": 2}) {
		t.Errorf("the import took %v", report.Imported)
	}
	remarks(t, report.Skipped, "shop/stray.md: it is in a folder of past chats", "shop/memory/: it is in a folder of past chats")
}
