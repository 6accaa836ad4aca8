package transfer_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/engine/transfer"
	"gyrus/engine/upkeep"
	"gyrus/internal/doctext/doctexttest"
	"gyrus/internal/parse"
	"gyrus/schemas"
)

type fixture struct {
	*filestest.Fixture
	upkeep *upkeep.Service
	tb     testing.TB
}

func newFixture(tb testing.TB) fixture {
	f := filestest.New(tb)
	return fixture{f, upkeep.New(f.Engine, nil), tb}
}

func (f fixture) fresh(tb testing.TB) fixture {
	return fixture{f.Fresh(tb, schemas.Autonomous), f.upkeep, tb}
}

func (f fixture) service() *transfer.Service { return transfer.New(f.Engine, f.Objects) }

func (f fixture) try(path string) (schemas.ImportReport, error) {
	return f.service().Import(f.tb.Context(), f.Person, transfer.ImportArgs{Path: path})
}

// imports checks what an import counts, and returns its report.
func (f fixture) imports(path, want string) schemas.ImportReport {
	f.tb.Helper()
	report := Must(f.try(path))(f.tb)
	if got := fmt.Sprintf("%v, %d unchanged, %d skipped", report.Imported, report.Unchanged, len(report.Skipped)); got != want {
		f.tb.Errorf("the import gave %s, want %s\n%+v", got, want, report)
	}
	return report
}

func (f fixture) exportedVault() map[string]string {
	folder := f.tb.TempDir()
	Must(f.service().ExportVault(f.tb.Context(), f.Person, "", folder))(f.tb)
	return filesIn(f.tb, folder)
}

func folderOf(tb testing.TB, files map[string]string) string {
	folder := tb.TempDir()
	save(tb, folder, files)
	return folder
}

func save(tb testing.TB, folder string, files map[string]string) {
	for name, content := range files {
		Must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))(tb)
		Must(0, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))(tb)
	}
}

func fileOf(tb testing.TB, name, content string) string {
	return filepath.Join(folderOf(tb, map[string]string{name: content}), name)
}

func filesIn(tb testing.TB, folder string) map[string]string {
	files := map[string]string{}
	Must(0, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(Must(os.ReadFile(filepath.Join(folder, name)))(tb))
		}
		return err
	}))(tb)
	return files
}

func TestImport(t *testing.T) {
	base := newFixture(t)
	for name, test := range map[string]func(*testing.T, fixture){
		"chats among notes": chatsAmongNotes,
		"a vault":           aVault, "says what it skipped": skipping, "takes nothing": takingNothing, "two folders": twoFolders, "a moved folder": movedFolder,
		"edits made in Gyrus": editsInGyrus, "a forgotten note": forgottenNote, "MDX and CSV": mdxAndCSV, "vectors follow": vectorsFollow,
		"pictures": pictures, "deleted files": deletedFiles, "a part of a folder": partOfAFolder, "deleted rules": deletedRules, "secrets": secrets,
		"an export": roundTrip, "a damaged export": damagedExport, "an export beside other notes": exportBesideNotes, "real vaults": realVaults,
	} {
		t.Run(name, func(t *testing.T) { test(t, base.fresh(t)) })
	}
}

func aVault(t *testing.T, f fixture) {
	notes := map[string]string{
		"Home.md": "[[Café]] [[windows]] [broken](sub/Broken%20front.md) [[Empty]] [[Nowhere]]", "Empty.md": "", "sub/Cafe\u0301.md": "Espresso.",
		"sub/Windows.MD": "\ufeff---\r\ntags: [crlf]\r\n---\r\n[[Home]]\r\n", "sub/Broken front.md": "---\na: b: [\n---\n[[Home]]", "CLAUDE.md": "- Use tabs.",
	}
	folder := folderOf(t, notes)
	f.imports(folder, "map[note:6], 0 unchanged, 0 skipped")
	home := f.Note("Home.md")
	filestest.Equal(t, "links", home.Links, "Empty.md", "sub/Broken front.md", "sub/Café.md", "sub/Windows.MD")
	filestest.Equal(t, "backlinks", home.Backlinks, "sub/Broken front.md", "sub/Windows.MD")
	filestest.Equal(t, "tags", f.Note("sub/Windows.MD").Tags, "crlf")
	if exported := f.exportedVault(); !maps.Equal(exported, notes) {
		t.Errorf("the export is %q", exported)
	}
	filestest.Refused(f.service().ExportVault(t.Context(), f.Person, "", folder))(t, schemas.Conflict)

	f.Put(f.Agent, "Home.md", "Changed in Gyrus.")
	Must(0, os.WriteFile(filepath.Join(folder, "Empty.md"), []byte("Changed on disk."), 0o600))(t)
	f.imports(folder, "map[note:1], 5 unchanged, 0 skipped")
	filestest.Equal(t, "after a second run", []string{f.Note("Home").Content, f.Note("Empty").Content}, "Changed in Gyrus.", "Changed on disk.")
}

// remarks checks that each remark has the words at its place in wants, in its path and reason.
func remarks(tb testing.TB, got []schemas.Remark, wants ...string) {
	tb.Helper()
	if !slices.EqualFunc(got, wants, func(r schemas.Remark, want string) bool { return strings.Contains(r.Path+": "+r.Reason, want) }) {
		tb.Errorf("got the remarks %q, want %q", got, wants)
	}
}

func takingNothing(t *testing.T, f fixture) {
	for _, path := range []string{
		t.TempDir(), folderOf(t, map[string]string{"a.png": "", "b.png": ""}), fileOf(t, "CLAUDE.md", ""), fileOf(t, "CLAUDE.md", "@AGENTS.md\n"),
		fileOf(t, "graph.json", `{"entities": [], "relations": []}`), fileOf(t, "empty.csv", ",,\n"), fileOf(t, "package.json", "{\n\"name\": \"shop\"\n}"),
	} {
		filestest.Refused(f.try(path))(t, schemas.Invalid)
	}
}

func twoFolders(t *testing.T, f fixture) {
	both := folderOf(t, map[string]string{
		"api/README.md": "The API.", "api/LICENSE.md": "MIT", "web/README.md": "The site.", "web/LICENSE.md": "MIT", "old/web/README.md": "The old site.",
	})
	f.imports(filepath.Join(both, "api"), "map[note:2], 0 unchanged, 0 skipped")
	remarks(t, f.imports(filepath.Join(both, "web"), "map[note:1], 1 unchanged, 0 skipped").Warnings, "is at web/README.md")
	remarks(t, f.imports(filepath.Join(both, "old/web/README.md"), "map[note:1], 0 unchanged, 0 skipped").Warnings, "is at web 2/README.md")

	save(t, both, map[string]string{"api/README.md": "The new API.", "web/README.md": "The new site.", "web/LICENSE.md": "Apache"})
	remarks(t, f.imports(filepath.Join(both, "web"), "map[note:2], 0 unchanged, 0 skipped").Warnings, "is at web/LICENSE.md")
	f.imports(filepath.Join(both, "api"), "map[note:1], 1 unchanged, 0 skipped")
	want := map[string]string{
		"README.md": "The new API.", "LICENSE.md": "MIT", "web/README.md": "The new site.", "web/LICENSE.md": "Apache", "web 2/README.md": "The old site.",
	}
	if got := f.exportedVault(); !maps.Equal(got, want) {
		t.Errorf("the vault is %q", got)
	}
}

func movedFolder(t *testing.T, f fixture) {
	folder := folderOf(t, map[string]string{"a.md": "One.", "b.md": "Two.", "README.md": "Notes."})
	f.imports(folder, "map[note:3], 0 unchanged, 0 skipped")
	moved := filepath.Join(t.TempDir(), "moved")
	Must(0, os.Rename(folder, moved))(t)
	save(t, moved, map[string]string{"a.md": "One more."})
	remarks(t, f.imports(moved, "map[note:1], 2 unchanged, 0 skipped").Warnings)
	filestest.Equal(t, "paths", f.Paths(), "README.md", "a.md", "b.md")

	// A folder that is gone is not taken for one that has little in common with it.
	Must(0, os.RemoveAll(moved))(t)
	f.imports(folderOf(t, map[string]string{"README.md": "Something else."}), "map[note:1], 0 unchanged, 0 skipped")
	filestest.Equal(t, "texts", []string{f.Note("README").Content, f.Note("a").Content}, "Notes.", "One more.")
}

func editsInGyrus(t *testing.T, f fixture) {
	folder := folderOf(t, map[string]string{"Plan.md": "First."})
	f.imports(folder, "map[note:1], 0 unchanged, 0 skipped")
	f.Note("Plan.md")
	f.Put(f.Agent, "Plan.md", "First. Added in Gyrus.")
	f.Put(f.Agent, "Own.md", "Written in Gyrus.")
	save(t, folder, map[string]string{"Plan.md": "Second.", "Own.md": "From disk."})
	report := f.imports(folder, "map[note:2], 0 unchanged, 0 skipped")
	remarks(t, report.Warnings, "Own.md: the note has text that was written in Gyrus", "Plan.md: the note has text that was written in Gyrus")
	filestest.Equal(t, "before approval", []string{f.Note("Plan").Content, f.Note("Own").Content}, "First. Added in Gyrus.", "Written in Gyrus.")
	f.imports(folder, "map[], 2 unchanged, 0 skipped")

	f.Do(f.Person, "approve", parse.ID(filepath.Base(report.Warnings[1].Reason)))
	filestest.Equal(t, "after approval", []string{f.Note("Plan").Content}, "Second.")
	save(t, folder, map[string]string{"Plan.md": "Third."})
	remarks(t, f.imports(folder, "map[note:1], 1 unchanged, 0 skipped").Warnings)
	filestest.Equal(t, "after another change", []string{f.Note("Plan").Content}, "Third.")
}

func forgottenNote(t *testing.T, f fixture) {
	folder := folderOf(t, map[string]string{"Kept.md": "Kept.", "Quokka.md": "The quokka is in the shed."})
	f.imports(folder, "map[note:2], 0 unchanged, 0 skipped")
	f.Do(f.Person, "forget", f.Note("Quokka").ID)
	remarks(t, f.imports(folder, "map[], 2 unchanged, 0 skipped").Warnings, "Quokka.md: it was forgotten")
	filestest.Equal(t, "tables with the text", f.TablesHolding("quokka"))

	save(t, folder, map[string]string{"Quokka.md": "Written anew."})
	remarks(t, f.imports(folder, "map[note:1], 1 unchanged, 0 skipped").Warnings, "is back because the file has changed")
}

func vectorsFollow(t *testing.T, f fixture) {
	Must(0, f.service().AwaitVectors(t.Context(), false, func(int, int) {}))(t) // The count is of every workspace.
	folder := folderOf(t, map[string]string{"long.md": strings.Repeat("The build is green.\n", 900), "pets.md": "Our dog barks at night. [[long]]"})
	if report := f.imports(folder, "map[note:2], 0 unchanged, 0 skipped"); report.AwaitingVectors != 2 {
		t.Errorf("got %+v", report)
	}
	filestest.Equal(t, "backlinks", f.Note("long").Backlinks, "pets.md")
	if hits := f.Hits(schemas.SearchArgs{Query: "barks"}); len(hits) == 0 || hits[0].Title != "pets.md" {
		t.Errorf("by its words: %+v", hits)
	}
	Must(0, f.service().AwaitVectors(t.Context(), false, func(int, int) {}))(t)
	if hits := f.Hits(schemas.SearchArgs{Query: "noisy puppy"}); len(hits) == 0 || hits[0].Title != "pets.md" {
		t.Errorf("by its meaning: %+v", hits)
	}
}

func mdxAndCSV(t *testing.T, f fixture) {
	const page = "import Tabs from '@theme/Tabs'\n\n<Tabs>See [the other](other.mdx).</Tabs>\n"
	f.imports(folderOf(t, map[string]string{"page.mdx": page, "other.mdx": "Other.", "people.csv": "name,team\nAna,Billing\n"}), "map[document:1 note:2], 0 unchanged, 0 skipped")
	if got := f.exportedVault(); got["page.mdx"] != page || got["people.csv.md"] != "name, team\n\nname: Ana; team: Billing\n" {
		t.Errorf("the vault is %q", got)
	}
}

func skipping(t *testing.T, f fixture) {
	folder := folderOf(t, map[string]string{
		"good.md": "Fine.", "good.docx": string(doctexttest.DOCX("<w:p><w:t>Fine too.</w:t></w:p>")), ".obsidian/a.md": "", "photo.png": "",
		"latin.md": "caf\xe9", "bad.pdf": "<html>", "huge.md": strings.Repeat("a", schemas.MaxFileText+1), "é.md": "", "e\u0301.md": "",
	})
	Must(0, os.Symlink(fileOf(t, "outside.md", "Private."), filepath.Join(folder, "link.md")))(t)
	causes := map[string]string{
		".obsidian/": "hidden", "photo.png": "no note shows", "latin.md": "UTF-8", "bad.pdf": "not a PDF", "huge.md": "at most", "e\u0301.md": "same name", "link.md": "link",
	}
	for _, remark := range f.imports(folder, "map[document:1 note:2], 0 unchanged, 7 skipped").Skipped {
		if cause := causes[remark.Path]; cause == "" || !strings.Contains(remark.Reason, cause) {
			t.Errorf("got %+v, want %q", remark, cause)
		}
	}
	for _, name := range []string{"bad.pdf", "photo.png", "absent.md"} {
		if message := filestest.Refused(f.try(filepath.Join(folder, name)))(t, schemas.Invalid).Message; !strings.Contains(message, name) {
			t.Errorf("got %q", message)
		}
	}
}

// realVaults imports each folder that GYRUS_TEST_VAULTS lists, which must hold only notes.
func realVaults(t *testing.T, base fixture) {
	folders := filepath.SplitList(os.Getenv("GYRUS_TEST_VAULTS"))
	if len(folders) == 0 {
		t.Skip("set GYRUS_TEST_VAULTS to folders of notes, separated as in PATH")
	}
	for _, folder := range folders {
		f, notes := base.fresh(t), filesIn(t, folder)
		f.imports(folder, fmt.Sprintf("map[note:%d], 0 unchanged, 0 skipped", len(notes)))
		links := 0
		for _, path := range f.Paths() {
			for _, target := range f.Note(path).Links {
				if links++; target != path && !slices.Contains(f.Note(target).Backlinks, path) {
					t.Errorf("%s has no backlink to %s", target, path)
				}
			}
		}
		if t.Logf("%s: %d notes, %d links", folder, len(notes), links); links == 0 || !maps.Equal(f.exportedVault(), notes) {
			t.Errorf("%s has no links, or came out changed", folder)
		}
	}
}
