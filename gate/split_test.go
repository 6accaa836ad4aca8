package gate_test

import (
	"slices"
	"strings"
	"testing"

	"gyrus/gate"
	"gyrus/schemas"
)

var bodies = []struct {
	title, body string
	want        []string
}{
	{"", "Dr. Rao uses v1.2 of the tool, e.g. on Mondays. Ana doesn't.", []string{"Dr. Rao uses v1.2 of the tool, e.g. on Mondays.", "Ana doesn't."}},
	{"", "The billing service runs in Dublin. It listens on port 8080.", []string{"The billing service runs in Dublin.", "The billing service listens on port 8080."}},
	{"", "We use Redis for sessions. It is best to wait.", []string{"We use Redis for sessions.", "It is best to wait."}},
	{"", "I've been hired by Solvik. They pay well.", []string{"I've been hired by Solvik.", "I've been hired by Solvik. They pay well."}},
	{"", "The backups run nightly. They take an hour.", []string{"The backups run nightly.", "The backups take an hour."}},
	{"", "Washington, D.C. is a city. Ana supports Burnley F.C. Tom does not.", []string{"Washington, D.C. is a city.", "Ana supports Burnley F.C.", "Tom does not."}},
	{"", "Das Fest ist am 3. Juli. Es kommen 40. Alle helfen.", []string{"Das Fest ist am 3. Juli.", "Es kommen 40.", "Alle helfen."}},
	{"", "Ana owns the importer. It runs nightly.", []string{"Ana owns the importer.", "The importer runs nightly."}},
	{"", "## Staging\n- Port: 5432\n- Host: db1\n\n## Production\n- Port: 5433", []string{"Staging: Port: 5432", "Staging: Host: db1", "Production: Port: 5433"}},
	{"", "Build it with:\n```sh\nmake all. Then\n\nmake test\n```", []string{"Build it with:\n```sh\nmake all. Then\n\nmake test\n```"}},
	{"", "The nightly export is written to the archive bucket and then\r\ncopied to Oslo.\r\n", []string{"The nightly export is written to the archive bucket and then copied to Oslo."}},
	{"", "The API listens on port 80 and uses Postgres.", []string{"The API listens on port 80.", "The API uses Postgres."}},
	{"", "The job fails if it is late and has no lock.", []string{"The job fails if it is late and has no lock."}},
	{"", "部署前必须备份。周五不部署。", []string{"部署前必须备份。", "周五不部署。"}},
	{"", "1. Build it. 2. Ship it.", []string{"Build it.", "2. Ship it."}},
	{"", "Uploads fail on Safari. Not fixed yet.", []string{"Uploads fail on Safari.", "Uploads fail on Safari. Not fixed yet."}},
	{"", "**Rules:**\n- Use tabs\n  - even in YAML\n- Wrap at 100\nLint: strict", []string{"Rules: Use tabs", "Rules: Use tabs: even in YAML", "Rules: Wrap at 100", "Rules: Lint: strict"}},
	{"", "| Host | Port |\n|---|---|\n| db | 5432 |\n| web | 80 |", []string{"| Host | Port |: | db | 5432 |", "| Host | Port |: | web | 80 |"}},
	{"", "---\nname: ci rules\n---\n• Lint first\n• Then test", []string{"name: ci rules", "Lint first", "Then test"}},
	{"Billing service", "Runs on port 8080.", []string{"Billing service: Runs on port 8080."}},
}

func TestSplit(t *testing.T) {
	for _, test := range bodies {
		var got []string
		for _, claim := range gate.Split(schemas.Fact, test.title, test.body, nil) {
			got = append(got, claim.Text)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q:\n got %q\nwant %q", test.body, got, test.want)
		}
	}
}

func TestGivenClaimsLeaveNoSentenceOut(t *testing.T) {
	claims := gate.Split(schemas.Fact, "", "The API port is 8080. Backups run nightly.", []string{"API port is 8080"})
	if len(claims) != 2 || claims[0].Text != "API port is 8080" || claims[1].Text != "Backups run nightly." {
		t.Errorf("got %+v", claims)
	}
}

func factOf(title, body string) *schemas.Memory {
	return &schemas.Memory{Kind: schemas.Fact, Title: title, Body: body, Claims: gate.Split(schemas.Fact, title, body, nil)}
}

func TestDependents(t *testing.T) {
	for body, want := range map[string][]int{
		"Uploads fail on Safari. Not fixed yet. Chrome is fine.":                                 {2},
		"Never mock the database.\n\n**Why:** mocks hid a bug.\n\n**How to apply:** use pgtest.": {2, 3},
		"- Sessions are in Redis\n  - one key per user\n- Jobs are in Postgres":                  {2},
		"The billing service runs in Dublin. It listens on port 8080.":                           nil,
		"Shirin, a QA engineer in Toronto. She has a cat.":                                       nil,
		"Store layer done. Gate not started. No dashboard yet.":                                  nil,
	} {
		if got := gate.Dependents(factOf("Notes", body), 1); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", body, got, want)
		}
	}
}

func TestSameSubject(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Billing | Billing runs in Dublin.", "Billing | Billing runs in Dublin. Backups are nightly."}:              true,
		{"Billing service | Billing runs in Dublin.", "Where things run | Billing runs in Dublin. Billing uses Go."}: true,
		{"Team | Ana leads the team.", "Weekly status | Ana leads the team. The importer shipped."}:                  false,
		{"Toy Story | Pixar made the film.", "Toy Story 2 | Pixar made the film. The toys rescue Woody."}:            false,
	} {
		var notes [2]*schemas.Memory
		for i, note := range pair {
			title, body, _ := strings.Cut(note, " | ")
			notes[i] = factOf(title, body)
		}
		if got := gate.SameSubject(notes[0], notes[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
