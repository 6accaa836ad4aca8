package vault_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/engine/vault"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

type fixture = filestest.Fixture

func TestVault(t *testing.T) {
	base := filestest.New(t)
	for name, test := range map[string]func(*testing.T, *fixture){
		"returns a note byte for byte": bytesAreKept, "refuses bad paths": badPaths, "refuses a stale version": staleVersion,
		"finds the new word only": editsAreSearched, "loses no append": concurrentAppends, "links once": linksOnce,
		"keeps versions": versions, "lists": lists, "binds a key to one vault": binding, "ranks by recency and links": ranking,
		"forgets": forgetting, "protects a person's notes": protection, "embeds a long note later": longNote,
		"resolves links as Obsidian does": resolution, "follows every change with its links": linksFollow,
		"keeps a person's edit from an agent that has not read it": unreadEdits, "links by front matter": frontMatterNames,
		"counts the backlinks that it leaves out": manyBacklinks, "keeps the links of a renamed note": renaming,
	} {
		t.Run(name, func(t *testing.T) { test(t, base.Fresh(t, schemas.Autonomous)) })
	}
	t.Run("holds an agent's writes in review mode", func(t *testing.T) { review(t, base.Fresh(t, schemas.Review)) })
}

func found(t *testing.T, f *fixture, query string) (paths []string) {
	for _, hit := range Must(f.Vault.Search(t.Context(), f.Agent, schemas.SearchNotesArgs{Query: query}))(t).Results {
		paths = append(paths, hit.Path)
	}
	return paths
}

func appendTo(t *testing.T, f *fixture, path, text string) schemas.FileResult {
	return Must(f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: path, Text: text}))(t)
}

func bytesAreKept(t *testing.T, f *fixture) {
	for i, content := range []string{"", " \n\n", "\ufeff---\r\nbroken: [\r\n---\r\n\ttext  \r\n", "e\u0301 [SEP] 🙂"} {
		if result := f.Put(f.Agent, "Cafe\u0301/a", content); result.Version != i+1 || f.Note("Café/a.md").Content != content {
			t.Errorf("%q came back as %+v", content, f.Note("Café/a.md"))
		}
	}
	filestest.Equal(t, "paths", f.Paths(), "Café/a.md")
	for content, code := range map[string]schemas.Code{"a\x00": schemas.Invalid, strings.Repeat("a", schemas.MaxFileText+1): schemas.TooLarge} {
		filestest.Refused(f.Vault.Write(t.Context(), f.Agent, schemas.WriteNoteArgs{Path: "b", Content: &content}))(t, code)
	}
}

func badPaths(t *testing.T, f *fixture) {
	for _, path := range []string{"../a.md", "a/../../b.md", "/etc/a.md", `..\a.md`, `C:\a.md`, "..", ".", "a/", "a\nb.md", strings.Repeat("é", 130)} {
		filestest.Refused(f.Vault.Write(t.Context(), f.Agent, schemas.WriteNoteArgs{Path: path, Content: new("x")}))(t, schemas.Invalid)
		filestest.Refused(f.Vault.Read(t.Context(), f.Agent, schemas.ReadNoteArgs{Path: path}))(t, schemas.Invalid)
	}
	f.Put(f.Agent, `./a/../b\..c.md`, "x")
	filestest.Equal(t, "paths", f.Paths(), "b/..c.md")
}

func staleVersion(t *testing.T, f *fixture) {
	write := func(content string, version int) (schemas.FileResult, error) {
		return f.Vault.Write(t.Context(), f.Agent, schemas.WriteNoteArgs{Path: "a.md", Content: &content, ExpectVersion: &version})
	}
	Must(write("one", 0))(t)
	Must(write("two", 1))(t)
	for _, stale := range []int{0, 1, 3} {
		if refusal := filestest.Refused(write("lost", stale))(t, schemas.Conflict); *refusal.CurrentVersion != 2 || f.Note("a.md").Content != "two" {
			t.Errorf("expecting version %d gave %v", stale, refusal)
		}
	}
	if again := Must(write("two", 2))(t); !again.Unchanged || again.Version != 2 {
		t.Errorf("the same text gave %+v", again)
	}
}

func editsAreSearched(t *testing.T, f *fixture) {
	f.Put(f.Agent, "cache.md", "Sessions are kept in Redis. #Redis")
	f.Put(f.Agent, "cache.md", "Sessions are kept in Valkey.")
	f.Fact("Valkey runs on port 6379.")
	filestest.Equal(t, "the new word", found(t, f, "Valkey"), "cache.md")
	old := Must(f.Vault.Search(t.Context(), f.Agent, schemas.SearchNotesArgs{Query: "Redis"}))(t)
	if !old.Weak || strings.Contains(fmt.Sprint(old), "Redis") || len(f.Hits(schemas.SearchArgs{Query: "Redis", Tags: []string{"redis"}})) > 0 {
		t.Errorf("the old word gave %+v", old)
	}
	if hit := f.Hits(schemas.SearchArgs{Query: "where sessions are kept"})[0]; hit.Title != "cache.md" || hit.Kind != schemas.File {
		t.Errorf("the one search gave %+v", hit)
	}
}

func concurrentAppends(t *testing.T, f *fixture) {
	const clients, each = 20, 3
	var want []string
	var group sync.WaitGroup
	for client := range clients {
		lines := make([]string, each)
		for i := range lines {
			lines[i] = fmt.Sprintf("%02d.%d", client, i)
		}
		want = append(want, lines...)
		group.Go(func() {
			for _, line := range lines {
				if _, err := f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: "log.md", Text: line}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	note := f.Note("log.md")
	filestest.Equal(t, "lines", slices.Sorted(strings.SplitSeq(note.Content, "\n")), want...)
	if note.Version != clients*each {
		t.Errorf("the note is at version %d", note.Version)
	}
}

func versions(t *testing.T, f *fixture) {
	f.Put(f.Person, "a.md", "one")
	f.Note("a.md")
	second := f.Put(f.Agent, "a.md", "two")
	if f.Do(f.Person, "revert", second.DecisionID); f.Note("a.md").Content != "one" {
		t.Errorf("reverting left %+v", f.Note("a.md"))
	}
	Must(f.Vault.Restore(t.Context(), f.Agent, schemas.NoteVersionArgs{Path: "a.md", Version: 2}))(t)
	var history []string
	for _, v := range Must(f.Vault.History(t.Context(), f.Agent, schemas.NoteHistoryArgs{Path: "a.md"}))(t).Versions {
		history = append(history, v.WrittenBy+": "+Must(f.Vault.Read(t.Context(), f.Agent, schemas.ReadNoteArgs{Path: "a.md", Version: v.Version}))(t).Content)
	}
	filestest.Equal(t, "history", history, "write-key: two", "owner: one", "write-key: two", "owner: one")
	filestest.Refused(f.Vault.Restore(t.Context(), f.Agent, schemas.NoteVersionArgs{Path: "a.md", Version: 5}))(t, schemas.NotFound)
}

func lists(t *testing.T, f *fixture) {
	for _, path := range []string{"a.md", "a/b.md", "a/c/d.md", "a/c/e.md", "a/é.md", "a_b.md", "b%/x.md"} {
		f.Put(f.Agent, path, "")
	}
	first := Must(f.Vault.List(t.Context(), f.Agent, schemas.PageArgs{Prefix: "a/", Limit: new(3)}))(t)
	rest := Must(f.Vault.List(t.Context(), f.Agent, schemas.PageArgs{Prefix: "a/", Cursor: first.NextCursor}))(t)
	filestest.Equal(t, "pages", append(first.Paths, append(rest.Paths, rest.NextCursor)...), "a/b.md", "a/c/d.md", "a/c/e.md", "a/é.md", "")
	filestest.Equal(t, "root", Must(f.Vault.Folder(t.Context(), f.Agent, schemas.PageArgs{}))(t).Paths, "a.md", "a/", "a_b.md", "b%/")
	filestest.Equal(t, "folder", Must(f.Vault.Folder(t.Context(), f.Agent, schemas.PageArgs{Prefix: "a/"}))(t).Paths, "a/b.md", "a/c/", "a/é.md")
}

func binding(t *testing.T, f *fixture) {
	f.Put(f.Agent, "mine.md", "The launch code is in the drawer.")
	other := f.Fresh(t, schemas.Autonomous)
	filestest.Refused(f.Vault.Read(t.Context(), other.Agent, schemas.ReadNoteArgs{Path: "mine.md"}))(t, schemas.NotFound)
	filestest.Equal(t, "another vault", append(other.Paths(), found(t, other, "launch code")...))
	reader := vault.In(f.Unbound.Key(schemas.Read), f.Workspace.ID)
	filestest.Refused(f.Vault.Append(t.Context(), reader, schemas.AppendNoteArgs{Path: "mine.md", Text: "x"}))(t, schemas.Forbidden)

	// A key to all workspaces keeps its vault, whatever it selects and even if that is deleted.
	roaming := f.Unbound.Key(schemas.Write)
	roaming.Selected = f.Workspace.ID
	filestest.Equal(t, "the default vault", Must(f.Vault.List(t.Context(), roaming, schemas.PageArgs{}))(t).Paths)
	first := Must(f.Authorize(t.Context(), f.Unbound.Person, "", schemas.Read))(t)
	Must(f.DeleteWorkspace(t.Context(), f.Unbound.Person, schemas.WorkspaceArgs{WorkspaceID: first.ID.String()}))(t)
	filestest.Refused(f.Vault.List(t.Context(), roaming, schemas.PageArgs{}))(t, schemas.NotFound)
}

func ranking(t *testing.T, f *fixture) {
	const text = "Backups are restored every quarter to check them."
	// Search does not tell these paths apart, and a link to them leads to the one in capitals.
	f.Put(f.Agent, "ab.md", text)
	f.Advance(300 * 24 * time.Hour)
	f.Put(f.Agent, "AB.md", text)
	f.Put(f.Agent, "Ab.md", text)
	f.Put(f.Agent, "hub.md", "Lunch is at noon.")
	for i := range 6 {
		f.Put(f.Agent, fmt.Sprint("day", i), "[[ab]] [[hub]]")
	}
	filestest.Equal(t, "order", found(t, f, "how are backups checked")[:3], "AB.md", "Ab.md", "ab.md")
}

func forgetting(t *testing.T, f *fixture) {
	note := f.Put(f.Person, "Quokka.md", "---\naliases: [Numbat]\n---\nBilling depends on [[Wombat]]. #platypus")
	f.Do(f.Person, "pin", note.ID)
	f.Do(f.Person, "approve", appendTo(t, f, "Quokka.md", "And on Dingo.").ID)
	f.Put(f.Agent, "Quokka.md", "Billing depends on Wombat alone.")
	f.Do(f.Person, "forget", note.ID)
	for _, word := range []string{"quokka", "numbat", "wombat", "platypus", "dingo"} {
		filestest.Equal(t, "tables holding "+word, f.TablesHolding(word))
	}
}

func protection(t *testing.T, f *fixture) {
	secret := "token: " + "ghp_" + strings.Repeat("a1B2", 9)
	if held := f.Put(f.Agent, "a.md", secret); held.Status != schemas.Pending || len(f.Paths()) > 0 {
		t.Errorf("an agent's secret gave %+v", held)
	}
	note := f.Put(f.Person, "b.md", secret)
	f.Note("b.md")
	if edit := f.Put(f.Agent, "b.md", secret+"\nMore."); edit.Version != 2 {
		t.Errorf("an edit beside a person's secret gave %+v", edit)
	}
	filestest.Refused(f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: note.ID.String(), Action: "forget"}))(t, schemas.Forbidden)
	f.Do(f.Person, "pin", note.ID)
	held := f.Put(f.Agent, "b.md", "Gone.")
	filestest.Refused(f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: held.ID.String(), Action: "approve"}))(t, schemas.Forbidden)
}

func review(t *testing.T, f *fixture) {
	draft := f.Put(f.Agent, "plan.md", "Ship on Monday.")
	if draft.Status != schemas.Pending || !strings.HasSuffix(draft.ReviewURL, draft.ID.String()) || f.Put(f.Agent, "plan.md", "Ship on Monday.").ID != draft.ID {
		t.Errorf("the write gave %+v", draft)
	}
	filestest.Equal(t, "before approval", append(f.Paths(), found(t, f, "ship")...))
	filestest.Refused(f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: draft.ID.String(), Action: "approve"}))(t, schemas.Forbidden)
	f.Do(f.Person, "approve", draft.ID)

	stale := Must(f.Vault.Write(t.Context(), f.Agent, schemas.WriteNoteArgs{Path: "plan.md", Content: new("Never ship."), ExpectVersion: new(1)}))(t)
	one, two, three := appendTo(t, f, "plan.md", "One."), appendTo(t, f, "plan.md", "One."), appendTo(t, f, "plan.md", "Three.")
	f.Do(f.Person, "approve", one.ID)
	f.Do(f.Person, "reject", two.ID)
	approval := f.Do(f.Person, "approve", three.ID)
	filestest.Refused(f.Manage(t.Context(), f.Person, schemas.ManageArgs{ID: stale.ID.String(), Action: "approve"}))(t, schemas.Conflict)
	if note := f.Note("plan.md"); note.Content != "Ship on Monday.\nOne.\nThree." || approval.ID != draft.ID {
		t.Errorf("the approvals left %+v", note)
	}
	f.Do(f.Person, "revert", approval.DecisionID)
	if note := f.Note("plan.md"); note.Content != "Ship on Monday.\nOne." || f.Read(three.ID).Status != schemas.Pending {
		t.Errorf("undoing an approval left %+v", note)
	}
	Must(f.Edit(t.Context(), f.Person, schemas.EditArgs{ID: draft.ID.String(), Title: "moved.md", Body: "Moved."}))(t)
	f.Do(f.Person, "approve", three.ID)
	filestest.Equal(t, "a renamed note", append(f.Paths(), f.Note("moved").Content), "moved.md", "Moved.\nThree.")
}

func longNote(t *testing.T, f *fixture) {
	// Its passages are mostly spaces, so embedding them is quick.
	var paragraphs string
	for i := range 70 {
		paragraphs += fmt.Sprintf("%1200d\n\n", i)
	}
	f.Put(f.Agent, "long.md", "# Start\n\n"+paragraphs+"## Animals\n\n```\n# comment\n```\nThe axolotl is here.")
	hit := Must(f.Vault.Search(t.Context(), f.Agent, schemas.SearchNotesArgs{Query: "axolotl"}))(t).Results[0]
	window := Must(f.Vault.Read(t.Context(), f.Agent, schemas.ReadNoteArgs{Path: "long.md", Offset: hit.Place.Offset}))(t)
	if hit.Place.Section != "Animals" || hit.Place.Line != 148 || !strings.Contains(window.Content, "axolotl") || f.Health(t.Context()).Backlog["vectors"] != 1 {
		t.Errorf("the hit is %+v, with the backlog %v", hit, f.Health(t.Context()).Backlog)
	}
	if whole := f.Read(window.ID); len(whole.Body) != schemas.MaxWindow || *whole.NextOffset != schemas.MaxWindow {
		t.Errorf("get_memory gave %d bytes", len(whole.Body))
	}
	if Must(f.Backfill(t.Context()))(t); f.Health(t.Context()).Backlog["vectors"] != 0 {
		t.Error("the backfill did not embed it")
	}
}

func TestWindowsCoverAText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.String().Draw(t, "text"), rapid.IntRange(1, 9).Draw(t, "limit")
		var whole string
		for offset := new(0); offset != nil; {
			window, err := wording.Window(text, schemas.WindowArgs{Offset: *offset, Limit: limit}, 0)
			if err != nil || !utf8.ValidString(window.Content) || len(window.Content) > limit && utf8.RuneCountInString(window.Content) > 1 {
				t.Fatalf("got %+v, %v", window, err)
			}
			whole, offset = whole+window.Content, window.NextOffset
		}
		if whole != text {
			t.Fatalf("the windows make %q", whole)
		}
	})
}
