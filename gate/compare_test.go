package gate_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"gyrus/gate"
	"gyrus/internal/models/modelstest"
	"gyrus/schemas"
)

// judge compares two claims with the real model. "Title » claim" gives a claim a title.
func judge(t *testing.T, stored, incoming string) gate.Judgment {
	t.Helper()
	var pair gate.Pair
	pair.StoredTitle, pair.Stored = claimOf(stored)
	pair.IncomingTitle, pair.Incoming = claimOf(incoming)
	judgments, err := new(gate.Comparer).Compare(t.Context(), modelstest.Open(t).Judge, []gate.Pair{pair})
	if err != nil {
		t.Fatal(err)
	}
	return judgments[0]
}

func claimOf(text string) (title, claim string) {
	title, body, titled := strings.Cut(text, " » ")
	if !titled {
		body = text
	}
	return title, gate.Split(schemas.Fact, title, body, nil)[0].Text
}

func TestCompare(t *testing.T) {
	for want, pairs := range map[schemas.Finding]string{
		schemas.Known: `Builds run on Debian 12 | builds run on Debian 12.
			The cache expires after 10 minutes. | The cache expires after 600 seconds.
			Loans last 14 days, not 21. | Loans last 14 days
			Build OS » Builds run on Debian 12 | Debian version » Builds run on Debian 12
			Fact 1 » The timeout is 30 seconds. | Fact 2 » The timeout is 30 seconds.`,
		schemas.Contradiction: `The API port is 8080 | The API port is now 9090
			The API port is 8080 | The API port is 9090
			API port » The API port is 8080 | Port change » The API port is now 9090
			The port moved from 8080 to 9090. | The port is 8080.
			Releases are cut from the main branch. | Releases are cut from the develop branch.
			I like tabs | I dislike tabs
			Builds run on Debian 12 | Builds run on Debian 13
			The user lives in Lisbon. | The user lives in Berlin.
			The API dev server runs on port 3000. | The API dev server now runs on port 4100, because 3000 clashed with another tool.
			Loans last 21 days. | Loans last 14 days, not 21.
			Refunds above 500 euros need a manager's approval. | Refunds above 900 euros need a manager's approval.
			Der Server läuft auf Port 8080. | Der Server läuft auf Port 9090.
			Billing » Runs on port 8080. | Billing » Runs on port 9090.`,
		schemas.New: `The API port is 8080 | The admin port is 8080
			The cache is Redis. | We evaluated Valkey as the cache.
			Writer 3 wrote note 5. | Writer 4 wrote note 5.
			Dana closed ticket ENG-101. | Dana closed ticket ENG-102.
			Ana works at Acme | Ana administers Acme's Git server
			Staging uses port 5432 | Production uses port 5433
			The late fee is $0.25 per day. | Loans last 14 days, not 21.
			Code style » **Never** use print(); use the structlog logger | Code style » Line length: 100
			Switched to pnpm » The lockfile is pnpm-lock.yaml. | Git workflow » Commits are pushed directly to main without review.
			Loans last 14 days. | Loans last 14 days, because the shelves are small.
			The user likes tea. | The user likes coffee.
			Service 12 listens on port 8012. | Service 13 listens on port 8013.
			Billing service » Runs on port 8080. | Search service » Runs on port 8080.
			Billing service » Runs on port 8080. | Search service » Runs on port 9090.
			Project Apollo » The launch review happens in March. | Project Zeus » The launch review happens in March.
			Der Server steht in Bonn. | Der Drucker steht in Köln.`,
	} {
		for line := range strings.Lines(pairs) {
			stored, incoming, _ := strings.Cut(strings.TrimSpace(line), " | ")
			if got := judge(t, stored, incoming); got.Finding != want {
				t.Errorf("%q then %q: got %+v, want %s", stored, incoming, got, want)
			}
		}
	}
}

func TestAChangeThatNamesBothValuesIsCaught(t *testing.T) {
	for stored, incoming := range map[string]string{
		"Loans last 14 days, not 21.":           "Loans last 21 days.",
		"The API dev server runs on port 8000.": "The API dev server now runs on port 8080, because 8000 clashed with another tool.",
	} {
		if got := judge(t, stored, incoming); got.Finding != schemas.Contradiction {
			t.Errorf("%q then %q: got %+v", stored, incoming, got)
		}
	}
}

func TestASwappedValueIsCaughtWithoutACue(t *testing.T) {
	for stored, incoming := range map[string]string{
		"The user prefers tabs.":           "The user prefers spaces.",
		"The user drives a Golf.":          "The user drives a Tesla.",
		"The user wants short answers.":    "The user wants detailed answers.",
		"The feed is sorted newest first.": "The feed is sorted oldest first.",
	} {
		if got := judge(t, stored, incoming); got.Finding != schemas.Contradiction && got.Finding != schemas.Possible {
			t.Errorf("%q then %q: got %+v", stored, incoming, got)
		}
	}
}

func TestNearlyTheSameWordsAreNoRepeat(t *testing.T) {
	for line := range strings.Lines(`The limit is > 5 | The limit is < 5
		Ana gave the key to Bo. | Bo gave the key to Ana.
		The contact is Ana Rao. | The contact is Ana Roa.
		Deliveries are tried at least once. | Deliveries are tried at most once.
		We plan to use Redis. | We use Redis.
		All services except billing use Go. | All services use Go.
		The user used to live in Rome. | The user lives in Rome.
		The user is a teacher. | The user was a teacher.
		Auth design » Refresh tokens are stored in an httpOnly cookie. | Auth notes » Refresh tokens are kept in localStorage.
		The branch is named Main | The branch is named main
		The cluster runs Postgres 16. | The cluster runs Postgres 16.2.
		The song was published by the label and covered by the band in the spring of that year. | The song was covered by the label and published by the band in the spring of that year.`) {
		stored, incoming, _ := strings.Cut(strings.TrimSpace(line), " | ")
		if got := judge(t, stored, incoming); got.Finding == schemas.Known {
			t.Errorf("%q then %q: got %+v", stored, incoming, got)
		}
	}
}

func TestLongClaimsAreJudgedWhereTheyDiffer(t *testing.T) {
	filler := strings.Repeat("after the loader has checked each of the files that the suppliers sent, ", 6)
	long := func(value string) string {
		return "The nightly import, " + filler + "keeps rejected rows for " + value + ", " + filler + "so that people can look at them."
	}
	if got := judge(t, long("14 days"), long("30 days")); got.Finding != schemas.Contradiction || !strings.Contains(got.Reason, "“30 days” where the stored claim says “14 days”") {
		t.Errorf("a changed value: got %+v", got)
	}
	if got := judge(t, long("14 days"), long("two weeks")); got.Finding != schemas.Known {
		t.Errorf("the same value: got %+v", got)
	}
	if got := judge(t, long("14 days"), "The nightly import keeps rejected rows for 30 days."); got.Finding != schemas.Possible {
		t.Errorf("a long claim that was only read in part must be flagged, not retired: got %+v", got)
	}
}

func TestExactDetailsVetoARepeat(t *testing.T) {
	alwaysKnown := func(_ context.Context, pairs [][2]string) ([]gate.Logits, error) {
		return slices.Repeat([]gate.Logits{{0, 9, 0}}, len(pairs)), nil
	}
	for pair, want := range map[[2]string]schemas.Finding{
		{"The cache expires after 10 minutes.", "Cache entries last 600 s."}:            schemas.Known,
		{"The cluster runs Postgres 16.2.", "The cluster runs Postgres 16."}:            schemas.Known,
		{"The cache expires after 10 minutes.", "Cache entries last 60 s."}:             schemas.New,
		{"We use Python 3.10.", "We use Python 3.1."}:                                   schemas.New,
		{"The launch is on 3 May 2026.", "The launch is on 4 May 2026."}:                schemas.New,
		{"The setting is in config/app.yml.", "The setting is in config/db.yml."}:       schemas.New,
		{"Deploy with the script.", "Deploy with the script and --force."}:              schemas.New,
		{"Run `make test` first.", "First run `make  test`."}:                           schemas.Known,
		{"Run `make test`, then lint.", "Run `make lint`."}:                             schemas.New,
		{"Hive needs:\n```sh\napt install tmux\n```", "```bash\napt install tmux\n```"}: schemas.Known,
		{"Hive needs:\n```sh\napt install tmux\n```", "```sh\napt install hive\n```"}:   schemas.New,
		{"Archive: <details>", "Archive: </details>"}:                                   schemas.New,
		{"用户对虾过敏。", "用户对蟹过敏。"}:                                                          schemas.New,
	} {
		got, err := new(gate.Comparer).Compare(t.Context(), alwaysKnown, []gate.Pair{{Stored: pair[0], Incoming: pair[1]}})
		if err != nil || got[0].Finding != want {
			t.Errorf("%q: got %+v, %v, want %s", pair, got, err, want)
		}
	}
}
