package transfer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/engine/transfer"
	"gyrus/schemas"
)

func TestImportOfLines(t *testing.T) {
	base := newFixture(t)
	for name, test := range map[string]func(*testing.T, fixture){
		"instructions": instructions, "lines of one file": linesOfOneFile, "a value that changes back": valueChangesBack,
		"lines changed in Gyrus": linesChangedInGyrus, "copies of a file": copiesOfAFile, "a moved repository": movedRepository,
		"packages of one repository": packagesOfOneRepository, "one entity's observations": observations,
		"other agents' files": otherAgentsFiles, "the MCP memory server's file": knowledgeGraph, "read_graph": readGraph,
	} {
		t.Run(name, func(t *testing.T) { test(t, base.fresh(t)) })
	}
}

// lines returns the active Facts and Routines.
func (f fixture) lines() (lines []*schemas.Memory) {
	Must(0, f.DB.EachMemory(f.tb.Context(), f.Workspace.ID, func(m *schemas.Memory) error {
		if m.Status == schemas.Active && m.Kind != schemas.File {
			lines = append(lines, m)
		}
		return nil
	}))(f.tb)
	return lines
}

// says checks what the active Facts and Routines now say, in any order.
func (f fixture) says(want ...string) {
	f.tb.Helper()
	var got []string
	for _, m := range f.lines() {
		got = append(got, f.Read(m.ID).Body)
	}
	slices.Sort(got)
	filestest.Equal(f.tb, "what is current", got, slices.Sorted(slices.Values(want))...)
}

// project makes the folder "shop", and returns it.
func project(tb testing.TB, files map[string]string) string {
	folder := filepath.Join(tb.TempDir(), "shop")
	save(tb, folder, files)
	return folder
}

// rewrite changes a file, and imports it again.
func (f fixture) rewrite(file, content, want string) schemas.ImportReport {
	f.tb.Helper()
	Must(0, os.WriteFile(file, []byte(content), 0o600))(f.tb)
	return f.imports(file, want)
}

const claudeFile = "# Shop\n\nThe shop is written in Go.\n\n## Style\n\n- Errors are wrapped with their cause.\n- The API port is 8080.\n\n" +
	"## Release\n\nTo publish a version:\n\n1. Tag the commit.\n2. Push the tag.\n\n## Commands\n\n```sh\nmake test\n```\n\n<!-- draft -->\n"

func instructions(t *testing.T, f fixture) {
	folder := project(t, map[string]string{"CLAUDE.md": "\ufeff" + strings.NewReplacer("\n", " \r\n", "- E", "-\u00a0E").Replace(claudeFile)})
	file := filepath.Join(folder, "CLAUDE.md")
	remarks(t, f.imports(file, "map[Fact:3 Routine:2], 0 unchanged, 1 skipped").Skipped, "<!-- draft -->: it is a comment")
	routine := f.Read(f.Hits(schemas.SearchArgs{Query: "how to publish a version"})[0].ID)
	if routine.Kind != schemas.Routine || routine.Title != "shop: Release: To publish a version" || routine.Authority != schemas.High || !strings.HasSuffix(routine.Body, "2. Push the tag.") {
		t.Errorf("got %+v", routine)
	}
	f.Write(f.Person, Learning(schemas.Fact, "The API port is now 9090."))
	f.imports(file, "map[], 5 unchanged, 1 skipped")
	if hits := fmt.Sprint(f.Hits(schemas.SearchArgs{Query: "API port"})); strings.Contains(hits, "8080") {
		t.Errorf("a second run brought back what was corrected: %s", hits)
	}
}

func linesOfOneFile(t *testing.T, f fixture) {
	const lines = "## Code style\n\n- Use the `structlog` logger\n- Line length: 100\n- The API port is 8080.\n"
	file := fileOf(t, "CLAUDE.md", lines+"\n@docs/style.md\n")
	f.imports(file, "map[Fact:3], 0 unchanged, 1 skipped")
	remarks(t, f.rewrite(file, lines+"- The API port is 9090.\n", "map[Fact:1], 3 unchanged, 0 skipped").Warnings)
	report := f.rewrite(file, strings.Replace(lines, "100", "120", 1), "map[Fact:1], 2 unchanged, 0 skipped")
	remarks(t, report.Retired, "Line length: 100", "The API port is 9090.")
	f.says("Use the `structlog` logger", "Line length: 120", "The API port is 8080.")
	f.rewrite(file, "", "map[], 0 unchanged, 1 skipped")
	f.says()
}

func valueChangesBack(t *testing.T, f fixture) {
	file := fileOf(t, "AGENTS.md", "")
	for _, port := range []string{"3000", "4000", "3000"} {
		f.rewrite(file, "- The dev server listens on port "+port+".\n", "map[Fact:1], 0 unchanged, 0 skipped")
		f.says("The dev server listens on port " + port + ".")
	}
}

func linesChangedInGyrus(t *testing.T, f fixture) {
	const quokka = "- The quokka lives in the shed.\n"
	file := fileOf(t, "CLAUDE.md", "## Notes\n- Invoices go out on Fridays.\n"+quokka)
	f.imports(file, "map[Fact:2], 0 unchanged, 0 skipped")
	lines := f.lines()
	const edited = "Invoices go out on Fridays. Ana signs them."
	Must(f.Edit(t.Context(), f.Person, schemas.EditArgs{ID: lines[0].ID.String(), Title: lines[0].Title, Body: edited}))(t)
	f.Do(f.Person, "forget", lines[1].ID)
	report := f.rewrite(file, "## Notes\n"+quokka, "map[], 1 unchanged, 0 skipped")
	remarks(t, report.Warnings, "stays because it was edited in Gyrus", "it was forgotten")
	f.says(edited)
	filestest.Equal(t, "tables with the text", f.TablesHolding("lives in the shed"))
}

func copiesOfAFile(t *testing.T, f fixture) {
	const tabs, tests = "- Indent with tabs.\n", "- Tests run with pytest.\n"
	folder := project(t, map[string]string{"CLAUDE.md": tabs + tests, "AGENTS.md": tabs + tests})
	f.imports(filepath.Join(folder, "CLAUDE.md"), "map[Fact:2], 0 unchanged, 0 skipped")
	f.imports(filepath.Join(folder, "AGENTS.md"), "map[], 2 unchanged, 0 skipped")
	f.rewrite(filepath.Join(folder, "CLAUDE.md"), tabs, "map[], 1 unchanged, 0 skipped")
	f.says("Indent with tabs.", "Tests run with pytest.")
	f.rewrite(filepath.Join(folder, "AGENTS.md"), tabs, "map[], 1 unchanged, 0 skipped")
	f.says("Indent with tabs.")
}

func packagesOfOneRepository(t *testing.T, f fixture) {
	const shared = " Indent with tabs."
	folder := project(t, map[string]string{
		".git/HEAD": "", "packages/api/CLAUDE.md": "## Dev\nThe dev server listens on port 3000." + shared,
		"packages/web/CLAUDE.md": "## Dev\nThe dev server listens on port 4000." + shared,
	})
	var titles []string
	for i, name := range []string{"api", "web"} {
		remarks(t, f.imports(filepath.Join(folder, "packages", name, "CLAUDE.md"), "map[Fact:1], 0 unchanged, 0 skipped").Warnings)
		titles = append(titles, f.lines()[i].Title)
	}
	f.says("The dev server listens on port 3000."+shared, "The dev server listens on port 4000."+shared)
	filestest.Equal(t, "titles", titles, "shop/packages/api: Dev", "shop/packages/web: Dev")
}

// observations has more than pass the gate together.
func observations(t *testing.T, f fixture) {
	var quoted, want []string
	for version := range 30 {
		quoted, want = append(quoted, fmt.Sprintf(`"Runs on Debian %d"`, version)), append(want, fmt.Sprint("Billing: Runs on Debian ", version))
	}
	file := fileOf(t, "memory.jsonl", `{"type":"entity","name":"Billing","entityType":"service","observations":[`+strings.Join(quoted, ",")+`]}`)
	remarks(t, f.imports(file, "map[Fact:30 object:1], 0 unchanged, 0 skipped").Warnings)
	f.says(want...)
}

func movedRepository(t *testing.T, f fixture) {
	const kept = "- Indent with tabs.\n- Invoices go out on Fridays.\n"
	folder := project(t, map[string]string{"CLAUDE.md": kept + "- Tests run with pytest.\n"})
	f.imports(filepath.Join(folder, "CLAUDE.md"), "map[Fact:3], 0 unchanged, 0 skipped")
	Must(0, os.Rename(folder, folder+"2"))(t)
	f.rewrite(filepath.Join(folder+"2", "CLAUDE.md"), kept, "map[], 2 unchanged, 0 skipped")
	f.says("Indent with tabs.", "Invoices go out on Fridays.")
}

func otherAgentsFiles(t *testing.T, base fixture) {
	rules := map[string]string{
		".cursorrules": "Indent with tabs.", ".cursor/rules/react.mdc": "Components are functions.", ".clinerules/style.md": "Errors name their cause.",
		"GEMINI.md": "Invoices go out on Fridays.", ".github/copilot-instructions.md": "Tests run with pytest.", "api/.clinerules": "The API port is 8080.",
	}
	folder := project(t, rules)
	save(t, folder, map[string]string{".git/HEAD": "", ".github/workflows/ci.yml": "", ".cursor/mcp.json": "{}"})
	for name, rule := range rules {
		f := base.fresh(t)
		f.imports(filepath.Join(folder, name), "map[Fact:1], 0 unchanged, 0 skipped")
		want := map[bool]string{true: "shop/api: ", false: "shop: "}[strings.HasPrefix(name, "api/")] + rule
		if got := f.lines()[0].Title; got != want {
			t.Errorf("%s: the title is %q, want %q", name, got, want)
		}
	}
	base.fresh(t).imports(filepath.Join(folder, ".cursor/rules"), "map[Fact:1], 0 unchanged, 0 skipped")

	report := Must(base.service().Import(t.Context(), base.Person, transfer.ImportArgs{Path: folder, Instructions: true}))(t)
	remarks(t, report.Skipped, ".cursor/mcp.json: it is hidden", ".git/: it is hidden", ".github/workflows/: it is hidden")
	if len(base.lines()) != len(rules) || !slices.Equal(base.Paths(), []string{"GEMINI.md"}) {
		t.Errorf("the folder gave %+v", report)
	}
}

const (
	anaAtAcme = `{"type":"relation","from":"Ana Ruiz","to":"Acme","relationType":"works at"}` + "\n"
	ana       = `{"type":"entity","name":"Ana Ruiz","entityType":"person","observations":["Speaks fluent Spanish","Prefers morning meetings"]}` + "\n\n"
	bo        = `{"type":"entity","name":"Bo Chen","entityType":"person","observations":["Speaks fluent Spanish"]}` + "\n"
	damage    = `{"type":"entity","name":"cut short` + "\n" + `{"type":"entity","name":"","entityType":"person"}`
)

func knowledgeGraph(t *testing.T, f fixture) {
	file := fileOf(t, "memory.json", anaAtAcme+ana+bo+damage)
	remarks(t, f.imports(file, "map[Fact:3 object:3 relationship:1], 0 unchanged, 2 skipped").Skipped, "memory.json:5", "name")
	if ana := f.Object("ana ruiz"); ana.Type != "person" || len(ana.Memories) != 2 || len(ana.Relationships) != 1 || ana.Relationships[0].Name != "works_at" {
		t.Errorf("got %+v", ana)
	}
	f.imports(file, "map[], 6 unchanged, 2 skipped")

	// What is missing from a damaged file may be in the damaged part.
	remarks(t, f.rewrite(file, ana+damage, "map[], 3 unchanged, 2 skipped").Retired)
	remarks(t, f.rewrite(file, ana, "map[], 3 unchanged, 0 skipped").Retired, "Bo Chen: Speaks fluent Spanish", "works_at")
	f.says("Ana Ruiz: Speaks fluent Spanish", "Ana Ruiz: Prefers morning meetings")
	if ana := f.Object("ana ruiz"); len(ana.Relationships) != 0 {
		t.Errorf("got %+v", ana)
	}
}

func readGraph(t *testing.T, base fixture) {
	pretty := "{\n\"entities\": [\n" + ana + ",\n" + bo + "],\n\"relations\": [\n" + anaAtAcme + "]\n}\n"
	for _, text := range []string{pretty, strings.ReplaceAll(pretty, "\n", ""), "\ufeff" + strings.ReplaceAll(pretty, "\n", "\r\n")} {
		base.fresh(t).imports(fileOf(t, "graph.json", text), "map[Fact:3 object:3 relationship:1], 0 unchanged, 0 skipped")
	}
	if message := filestest.Refused(base.try(fileOf(t, "graph.json", "{\n\"entities\": [\n}")))(t, schemas.Invalid).Message; !strings.Contains(message, "line 3") {
		t.Errorf("got %q", message)
	}
}
