package extract_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gyrus/internal/extract"
)

// at is a Wednesday.
var at = time.Date(2024, time.March, 13, 12, 0, 0, 0, time.UTC)

func TestEntities(t *testing.T) {
	for text, want := range map[string]string{
		"Ana works at Acme Corp.":                                     "Ana|Acme Corp",
		"Builds run on Debian 12":                                     "Debian",
		"Shipped the importer yesterday. It took until Friday.":       "",
		"The billing-api reads DATABASE_URL from `vault` in main.go.": "billing-api|DATABASE_URL|vault|main.go",
		"Tim: Wow! I've been to New York City. [image: a Boeing]":     "Tim|New York City",
		"Note: Check the logs, e.g. with Loki. Loki is slow.":         "Loki",
		"Priya's team moved from C++ to Rust":                         "Priya|C++|Rust",
		"# Weekly Planning Notes\n```go\nvar Foo Bar\n```\nAsk Omar.": "Omar",
		"Redis evicts keys under load":                                "Redis",
	} {
		if got := strings.Join(extract.Entities("", text), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDomain(t *testing.T) {
	for text, want := range map[string]string{
		"The Postgres migration added an index":   "data",
		"We deploy to staging with Helm":          "infrastructure",
		"My daughter's birthday is at the museum": "family",
		"The sky was grey":                        "",
	} {
		if got := extract.Read(text).Domain(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCommitments(t *testing.T) {
	const none, undated = "none", "0001-01-01"
	for text, want := range map[string]string{
		"I'll send Priya the contract by Friday.":            "2024-03-15",
		"TODO: rotate the staging keys":                      undated,
		"- [ ] renew the certificate before 2 April":         "2024-04-02",
		"TODO: renew the lease before June":                  "2024-05-31",
		"Omar will review the schema change.":                undated,
		"We need to upgrade Postgres next week.":             "2024-03-24",
		"The tax return is due on 15 April.":                 "2024-04-15",
		"Next steps:\n- Write the runbook":                   undated,
		"Ana: I promised to bake a cake for the school.":     undated,
		"- [x] renew the certificate":                        none,
		"The server will restart when memory runs out.":      none,
		"Will we need to upgrade Postgres?":                  none,
		"If it fails again we'll replace the disk.":          none,
		"Tim: Yep, I'll let you know! I'll keep at it.":      none,
		"We will never store card numbers.":                  none,
		"The todo list widget is slow.":                      none,
		"We need to restart the proxy. Restarted the proxy.": none,
	} {
		got := none
		if found := extract.Read(text).Commitments(at); len(found) > 0 {
			got = found[0].Due.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestCloses(t *testing.T) {
	for commitment, texts := range map[string]map[string]bool{
		"TODO: rotate the staging database password before the audit": {
			"Rotated the staging database password.":                true,
			"The staging database password rotation is done.":       true,
			"- [x] staging database password":                       true,
			"We no longer need a staging database password.":        true,
			"Rotated the production database password.":             false,
			"I haven't rotated the staging database password.":      false,
			"The staging database password is in the vault.":        false,
			"The staging database password must be rotated weekly.": false,
		},
		"TODO: add a lock_timeout to migrations.": {
			"Added a lock_timeout of 5s to the Alembic migrations in env.py. Done.": true,
		},
		"I'll send the contract to Priya by Friday.": {
			"Sent Priya the contract.":          true,
			"Sent the contract to Omar.":        false,
			"Have I sent Priya the contract?":   false,
			"Priya asked about the contract.":   false,
			"I'll get Priya the contract done.": false,
		},
		"We need to review PR 12.": {"Reviewed PR 12.": true, "Reviewed PR 13.": false},
	} {
		for text, want := range texts {
			if got := extract.Read(text).Closes(extract.ParseCommitment(commitment, at)); got != want {
				t.Errorf("%q after %q: got %v", text, commitment, got)
			}
		}
	}
}

func TestAnyTextGivesOnlyItsOwnWords(t *testing.T) {
	pieces := rapid.SampledFrom([]string{" ", " ", "\n", "I'll", "TODO", ": ", "Ana", "İ", "Ⱥ", "'s", "will", "send", "- [ ] ", "`", "C", "++", "备份", ".", "by Friday"})
	rapid.Check(t, func(t *rapid.T) {
		body := strings.Join(rapid.SliceOf(rapid.OneOf(pieces, pieces, rapid.String())).Draw(t, "pieces"), "")
		text := extract.Read(body)
		for _, entity := range extract.Entities("", body) {
			for word := range strings.FieldsSeq(entity) {
				if !strings.Contains(body, word) {
					t.Fatalf("%q gave the entity %q", body, entity)
				}
			}
		}
		for _, c := range text.Commitments(at) {
			if !c.Due.IsZero() && c.Due.Before(at.AddDate(0, 0, -1)) {
				t.Fatalf("%q is due in the past", c.Text)
			}
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	const note = "Priya moved the billing-api from Redis to Valkey. I'll update the runbook by Friday. "
	for name, body := range map[string]string{"note": note, "long": strings.Repeat(note, 1100), "unbroken": strings.Repeat("we need to fix it ", 5000)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				text := extract.Read(body)
				_, _, _ = extract.Entities("", body), text.Domain(), text.Commitments(at)
			}
		})
	}
}

func TestSubjectsOutliveFillerWithTheSameStem(t *testing.T) {
	for word, subject := range map[string]bool{"import": true, "important": false, "pump": true, "pumped": false, "experiment": true, "position": true} {
		if got := extract.Key(word) != ""; got != subject {
			t.Errorf("%q has a key: %v, want %v", word, got, subject)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Ana: I'll send `report.pdf` to Dana by Friday. [image: a cat]", "# TODO\n- [ ] rotate the key\n- [x] sent the report")
	f.Fuzz(func(t *testing.T, body, later string) {
		text := extract.Read(body).WithTitle(later)
		for _, c := range text.Commitments(time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)) {
			extract.Read(later).Closes(c)
		}
		if names := extract.Entities(later, body); len(names) > extract.EntitiesMax || slices.Contains(names, "") {
			t.Errorf("the entities are %q", names)
		}
	})
}
