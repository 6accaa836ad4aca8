package names_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gyrus/internal/text/names"
)

// show lists a text's names, with a question mark after each that is not sure.
func show(s string) string {
	var shown []string
	for _, name := range names.In(s) {
		if name.Sure {
			shown = append(shown, name.Text)
		} else {
			shown = append(shown, name.Text+"?")
		}
	}
	return strings.Join(shown, "|")
}

func TestIn(t *testing.T) {
	for s, want := range map[string]string{
		"Priya Nair owns the billing service.":                         "Priya Nair|billing service",
		"IMPORTANT: NEVER deploy on Fridays.":                          "",
		"Dr. Okafor and Mrs Chen met at the University of Leeds.":      "Okafor|Chen|University of Leeds",
		"Venue: the Grand Hall in Lisbon.":                             "Venue?|Grand Hall|Lisbon",
		"Venue is booked.":                                             "Venue?",
		"Billing depends on Redis.":                                    "Billing|Redis",
		"Builds run on Debian 12 and Go 1.27.":                         "Debian|Go",
		"We meet in Room 2001 and not in room 2002.":                   "Room 2001|room 2002",
		"Service 12 calls Service 13, and service 14 is idle.":         "Service 12|Service 13|service 14",
		"Step 2: restart nginx.":                                       "nginx",
		"Ask Omar about it. Use Postgres for the rest.":                "Omar|Postgres",
		"Northwind Traders is a Lisbon-based firm.":                    "Northwind Traders|Lisbon",
		"Project Atlas slipped. Ludwig van Dijk's team is on it.":      "Project Atlas|Ludwig van Dijk",
		"See [[people/Ana Silva|Ana]] and [the guide](docs/guide.md).": "Ana Silva",
		"Run `make test`, then edit `config.yaml` and set LOG_LEVEL.":  "config.yaml|LOG_LEVEL",
		"The ledger-api uses a read-only replica at https://db.test/x": "ledger-api",
		"Weekly Planning Notes\n```go\nvar Foo Bar\n```":               "Weekly Planning Notes?",
		"Redis Cache Settings":                                         "Redis Cache Settings?|Redis",
		"The API returns JSON. AWS bills us in March.":                 "AWS",
		"Der Drucker im Büro gehört Anna Weber.":                       "Drucker?|Büro?|Anna Weber",
		"Die Daten liegen in Postgres, sagt Herr Okafor.":              "Daten?|Postgres|Okafor",
		"Unser Kunde ist die Brenner Holz GmbH.":                       "Kunde?|Brenner Holz GmbH",
		"Anna van der Berg visited Solvik.":                            "Anna van der Berg|Solvik",
		"Zorbify the logs. Zorbix fetches them.":                       "Zorbify?|Zorbix",
		"It has buttons (Start, Pause, Delete).":                       "Start?|Pause?|Delete?",
		"Omar owns Checkout and Search.":                               "Omar|Checkout|Search",
		"Ana works at Blue Light. It needs a token (Access Token).":    "Ana|Blue Light|Access Token?",
		"We wrote a QRD and some ACLs for MCP.":                        "QRD?|ACLs?|MCP",
		"Zoë Müller moved to São Paulo.":                               "Zoë Müller|São Paulo",
	} {
		if got := show(s); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestKey(t *testing.T) {
	for _, same := range [][2]string{{"billing-api", "the Billing API"}, {"Zoë", "zoe"}, {"Dr. Okafor", "Okafor"}, {"log_level", "LOG_LEVEL"}} {
		if names.Key(same[0]) != names.Key(same[1]) {
			t.Errorf("%q have different keys", same)
		}
	}
	for _, distinct := range [][2]string{{"Service 12", "Service 13"}, {"Anna Larsen", "Anna Larson"}, {"C", "C++"}, {"a/b.go", "a/c.go"}} {
		if names.Key(distinct[0]) == names.Key(distinct[1]) {
			t.Errorf("%q have one key", distinct)
		}
	}
}

func TestShort(t *testing.T) {
	for name, want := range map[string]string{
		"Priya Nair": "priya", "Xiulan Okonkwo": "xiulan", "billing-service": "billing", "Project Atlas": "atlas", "Acme Corp": "acme",
		"Service 12": "", "billing team": "", "Google Cloud": "", "Apache Kafka": "", "San Diego": "", "Stripe API": "", "Victoria University": "",
	} {
		if got := names.Of(name).Short; got != want {
			t.Errorf("%q is short for %q, want %q", got, name, want)
		}
	}
}

func TestIsAlias(t *testing.T) {
	for s, want := range map[string]bool{
		"We use Amazon Web Services (AWS).": true, "Robert Lang, also known as Bobby, left.": true,
		"Ana Silva (Acme) called.": false, "Ana Silva knows Omar.": false,
	} {
		if found := names.In(s); len(found) != 2 || names.IsAlias(s, found[0], found[1]) != want {
			t.Errorf("%q: the names are %v, and the second should be an alias: %v", s, found, want)
		}
	}
}

func TestLocate(t *testing.T) {
	const s = "The rebilling job feeds Billing-API's queue in 東京都."
	for key, want := range map[string]string{"billing api": "Billing-API", "billing": "", "rebilling job": "rebilling job", "東京": "東京"} {
		if span, found := names.Locate(s, key); found != (want != "") || found && strings.TrimPrefix(span.Of(s), "The ") != want {
			t.Errorf("%q is at %v (%v), want %q", key, span, found, want)
		}
	}
}

func TestAnyTextGivesOnlyItsOwnWords(t *testing.T) {
	pieces := rapid.SampledFrom([]string{" ", " ", " ", "\n", "Ana", "the", "service", "12", "of", "Dr.", "İ", "'s", "`", "```", "[[", "]]", "](", ")", "|", "-", "/", ".", "备份", "Bank", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(rapid.OneOf(pieces, pieces, pieces, rapid.String())).Draw(t, "pieces"), "")
		for _, name := range names.In(s) {
			if name.Key == "" || name.Text != strings.Join(strings.Fields(name.Of(s)), " ") {
				t.Fatalf("%q gave %+v", s, name)
			}
		}
	})
}
