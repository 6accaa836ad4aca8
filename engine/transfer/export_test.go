package transfer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/engine/sessions"
	"gyrus/engine/transfer"
	"gyrus/engine/vault"
	"gyrus/internal/store"
	"gyrus/schemas"
)

func (f fixture) export() string {
	var out bytes.Buffer
	Must(f.service().Export(f.tb.Context(), f.Person, "", &out))(f.tb)
	return out.String()
}

// fill gives a workspace something of everything.
func (f fixture) fill() {
	ctx, tb := f.tb.Context(), f.tb
	first := f.Fact("The API port is 8080.")
	f.Advance(time.Hour)
	f.Fact("The API port is now 9090.")
	f.Fact("The API port is now 9090.")
	f.Do(f.Person, "forget", f.Fact("Billing depends on Quokka.").ID)
	f.Write(f.Agent, Learning(schemas.Moment, "Ana: I will send the budget on Friday."))
	f.Write(f.Agent, Learning(schemas.Moment, "The port changed in "+first.ID.String()+"."))
	f.imports(fileOf(tb, "a.md", "First text. [[b]]"), "map[note:1], 0 unchanged, 0 skipped")
	f.Note("a.md")
	f.Put(f.Agent, "a.md", "Second text. [[b]]")
	f.Do(f.Person, "pin", f.Put(f.Person, "b.md", "Pinned.").ID)
	Must(f.Vault.Append(ctx, f.Agent, schemas.AppendNoteArgs{Path: "b.md", Text: "Proposed."}))(tb)
	for _, name := range []string{"Ana", "Acme"} {
		Must(f.Objects.Create(ctx, f.Agent, schemas.CreateObjectArgs{Name: name, Type: "party"}))(tb)
	}
	Must(f.Objects.Relate(ctx, f.Agent, schemas.RelateArgs{From: "Ana", Name: "works_at", To: "Acme"}))(tb)
	Must(f.Documents.SavePicture(ctx, f.Person, "", "img/map.gif", []byte(picture)))(tb)
	f.capture()
	f.Advance(time.Hour)
	Must(f.upkeep.MakeBriefing(ctx, f.Person, schemas.BriefingArgs{WorkspaceID: f.Workspace.ID.String()}))(tb)
}

// capture stores a session of one message, whose id is a UUID as Claude Code's are, and counts the new Moments.
func (f fixture) capture() int {
	part := schemas.SessionPart{SessionID: "3f1c2b9e-0d4a-4c55-9a77-5b2e8f6d1c30", Entries: []schemas.Entry{{Key: "1", Kind: schemas.PersonSaid, Text: "Rain is likely."}}}
	return Must(sessions.New(f.Engine, false).Capture(f.tb.Context(), f.Agent, schemas.CaptureArgs{SessionPart: part}))(f.tb).Moments
}

var (
	// randomBits are those in which the ids of a copy differ.
	randomBits = regexp.MustCompile(`(-7[0-9a-f]{3}-[0-9a-f]{2})[0-9a-f]{2}-[0-9a-f]{12}`)
	local      = regexp.MustCompile(`"workspace_id":[^,]*,|"strength":[^,]*,`)
)

func portable(text string) []string {
	return strings.Split(local.ReplaceAllString(randomBits.ReplaceAllString(text, "$1"), ""), "\n")
}

// answers returns what a workspace answers to some questions, and what it exports.
func (f fixture) answers() []string {
	ctx, tb := f.tb.Context(), f.tb
	var answers []any
	for _, asOf := range []string{"", "2026-03-02T09:30:00Z"} {
		for _, query := range []string{"API port", "what did Ana promise", "second text"} {
			hits := f.Hits(schemas.SearchArgs{Query: query, AsOf: asOf})
			if answers = append(answers, hits); len(hits) > 0 {
				answers = append(answers, f.Read(hits[0].ID))
			}
		}
	}
	answers = append(answers, f.Note("b"), f.Object("Ana"), Must(f.upkeep.LatestBriefing(ctx, f.Agent, schemas.BriefingArgs{WorkspaceID: f.Workspace.ID.String()}))(tb))
	answers = append(answers, Must(sessions.New(f.Engine, false).List(ctx, f.Agent, schemas.SessionsArgs{WorkspaceID: f.Workspace.ID.String()}))(tb))
	var text strings.Builder
	for _, answer := range answers {
		Must(0, json.NewEncoder(&text).Encode(answer))(tb)
	}
	_, records, _ := strings.Cut(f.export(), "\n")
	return portable(text.String() + records)
}

func roundTrip(t *testing.T, f fixture) {
	f.fill()
	export := f.export()
	for _, table := range store.CarriedTables {
		if table.Record != "consolidation" && !strings.Contains(export, `{"type":"`+table.Record+`"`) {
			t.Errorf("the export has no %s", table.Record)
		}
	}
	file, want := fileOf(t, "all.jsonl", export), f.answers()
	f.imports(file, "map[], 12 unchanged, 0 skipped")
	beside, elsewhere := f.fresh(t), newFixture(t)
	elsewhere.Advance(f.Now().Sub(elsewhere.Now()))
	for _, copied := range []fixture{beside, elsewhere} {
		copied.imports(file, "map[memory:12], 0 unchanged, 0 skipped")
		for i, got := range copied.answers() {
			if i >= len(want) || got != want[i] {
				t.Fatalf("the copy has\n%s\nand the original\n%s", got, want[min(i, len(want)-1)])
			}
		}
		if !maps.EqualFunc(copied.exportedVault(), f.exportedVault(), func(a, b string) bool { return slices.Equal(portable(a), portable(b)) }) {
			t.Errorf("the copy's vault is %q", copied.exportedVault())
		}
		if copied.capture() != 0 {
			t.Error("the copy stored a captured message again")
		}
		copied.decisionsStillWork(t)
		copied.Do(copied.Person, "forget", copied.Note("a").ID)
		copied.imports(file, "map[], 12 unchanged, 0 skipped")
		filestest.Equal(t, "after forgetting and another run", copied.Paths(), "b.md")
	}
	if elsewhere.Note("b").ID != f.Note("b").ID || beside.Note("b").ID == f.Note("b").ID {
		t.Error("ids should change beside the original, and only there")
	}
	filestest.Equal(t, "the original", f.answers(), want...)
}

func (f fixture) decisionsStillWork(t *testing.T) {
	f.Do(f.Person, "revert", f.Hits(schemas.SearchArgs{Query: "API port 9090", Kind: "fact"})[0].ID) // The discard.
	waiting := Must(f.Context(t.Context(), f.Person, schemas.ContextArgs{WorkspaceID: f.Workspace.ID.String()}))(t).Pending
	f.Do(f.Person, "approve", waiting[slices.IndexFunc(waiting, func(s schemas.Summary) bool { return s.Kind == schemas.File })].ID)
	f.Do(f.Person, "revert", f.Note("a").ID)
	filestest.Equal(t, "notes", []string{f.Note("a").Content, f.Note("b").Content}, "First text. [[b]]", "Pinned.\nProposed.")
}

func damagedExport(t *testing.T, f fixture) {
	f.Fact("Builds run on Debian 12.")
	f.Put(f.Agent, "a.md", "One.")
	export, empty := f.export(), f.fresh(t)
	lines := strings.SplitAfter(export, "\n")
	for damaged, cause := range map[string]string{
		strings.Join(lines[:3], ""): "cut short", export[:len(export)/2]: "not valid JSON", lines[0] + strings.Join(lines[2:], ""): "counts", export + export: "after its end",
		"# A comment\n" + export: "line 1 is not the head", "[" + lines[0]: "line 1 is not valid JSON", "": "empty",
		strings.Replace(export, `"format":4`, `"format":5`, 1):            "format 5",
		strings.Replace(export, `"end":24`, `"end":2400`, 1):              "do not fit",
		strings.Replace(export, `"title":"a.md"`, `"title":"../a.md"`, 1): "inside the vault",
		strings.Replace(export, `"by_person":false`, `"by_person":7`, 1):  "decision record",
	} {
		if message := filestest.Refused(empty.try(fileOf(t, "x.jsonl", damaged)))(t, schemas.Invalid).Message; !strings.Contains(message, cause) {
			t.Errorf("got %q, want %q", message, cause)
		}
	}
	empty.imports(fileOf(t, "x.jsonl", "\ufeff"+strings.ReplaceAll(export, "\n", "\r\n\r\n")), "map[memory:2], 0 unchanged, 0 skipped")
	f.Put(f.Agent, "a.md", "Two.")
	if message := filestest.Refused(empty.try(fileOf(t, "newer.jsonl", f.export())))(t, schemas.Invalid).Message; !strings.Contains(message, "older copy") {
		t.Errorf("a newer export gave %q", message)
	}
}

func TestAnExportKeepsItsProject(t *testing.T) {
	here, there := newFixture(t), newFixture(t)
	for _, project := range []schemas.Project{{Name: "shop", Remote: "example.com/acme/shop", Folder: "/shop"}, {}} {
		original := Must(here.OpenProject(t.Context(), here.Unbound.Person, project))(t)
		here.Workspace, here.Person = original, vault.In(here.Unbound.Person, original.ID)
		here.Put(here.Person, "a.md", "One.")
		file, used, copied, second := fileOf(t, "all.jsonl", here.export()), there.fresh(t), there.fresh(t), there.fresh(t)
		used.Put(used.Person, "b.md", "Two.")
		for _, into := range []struct {
			fixture
			warnings []string
		}{{used, []string{"only a new workspace"}}, {copied, nil}, {second, []string{"agents go on using " + copied.Workspace.Name}}} {
			args := transfer.ImportArgs{Path: file, WorkspaceID: into.Workspace.Name}
			remarks(t, Must(into.service().Import(t.Context(), there.Unbound.Person, args))(t).Warnings, into.warnings...)
		}
		if got := Must(there.OpenProject(t.Context(), there.Unbound.Person, project))(t); got.ID != copied.Workspace.ID {
			t.Errorf("%+v opens the workspace %s", project, got.Name)
		}
	}
}

func exportBesideNotes(t *testing.T, f fixture) {
	f.Put(f.Agent, "a.md", "Theirs.")
	other := f.fresh(t)
	other.Put(other.Agent, "a.md", "Ours.")
	if report := other.imports(fileOf(t, "x.jsonl", f.export()), "map[memory:1], 0 unchanged, 0 skipped"); len(report.Warnings) != 1 || other.Note("a").Content != "Ours." {
		t.Errorf("got %+v and %+v", report, other.Note("a"))
	}
}

func TestEveryTableAboutMemoriesIsCarried(t *testing.T) {
	// These follow from the memories' text, and an import makes them anew.
	accounted := []string{"file_names", "links", "mentions", "aliases"}
	// This one is about keys, which an export does not hold.
	accounted = append(accounted, "note_reads")
	for _, table := range store.CarriedTables {
		accounted = append(accounted, table.Table)
	}
	var others []string
	Must(0, New(t, WithoutModels).DB.QueryRow(t.Context(), `SELECT array_agg(DISTINCT conrelid::regclass::text) FROM pg_constraint
		WHERE confrelid = 'memories'::regclass AND conrelid::regclass::text <> ALL($1)`, accounted).Scan(&others))(t)
	filestest.Equal(t, "tables that an export leaves out", others)
}

func FuzzImportLines(f *testing.F) {
	base := newFixture(f)
	base.Put(base.Agent, "a.md", "One.")
	base.Put(base.Agent, "a.md", "Two.")
	f.Add(regexp.MustCompile(`,"vectors":\[.*?\]`).ReplaceAllString(base.export(), ""))
	f.Add(anaAtAcme + ana + bo + damage)
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := base.fresh(t).try(fileOf(t, "x.jsonl", content)); schemas.CodeOf(err) == schemas.Internal {
			t.Error("an internal error:", err)
		}
	})
}

func TestAnExportGrowsByWhatWasAppended(t *testing.T) {
	t.Parallel()
	const appends, recordBytesMax = 50, 2000
	f, start := newFixture(t), strings.Repeat("An old line of the log.\n", 2000)
	f.Put(f.Agent, "log.md", start)
	before := len(f.export())
	for i := range appends {
		Must(f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: "log.md", Text: fmt.Sprintf("Run %d passed.\n", i)}))(t)
	}
	export := f.export()
	if each := (len(export) - before) / appends; each > recordBytesMax {
		t.Errorf("each append to %d bytes adds %d to the export", len(start), each)
	} else {
		t.Logf("each append adds %d bytes", each)
	}
	copied := f.fresh(t)
	copied.imports(fileOf(t, "all.jsonl", export), "map[memory:1], 0 unchanged, 0 skipped")
	second := Must(copied.Vault.Whole(t.Context(), copied.Agent, schemas.ReadNoteArgs{Path: "log.md", Version: 2}))(t)
	if second.Content != start+"Run 0 passed.\n" {
		t.Errorf("the copy's second version has %d bytes, and ends %q", len(second.Content), second.Content[max(0, len(second.Content)-40):])
	}
}
