package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

// court is a workspace in which the gate's judgments are watched.
type court struct {
	*enginetest.Fixture
	t *testing.T
}

func (c court) titled(kind schemas.Kind, title, body string) schemas.WriteResult {
	c.t.Helper()
	learning := enginetest.Learning(kind, body)
	learning.Title = title
	return c.Write(c.Agent, learning)
}

func (c court) dated(day, body string) schemas.WriteResult {
	c.t.Helper()
	learning := enginetest.Learning(schemas.Fact, body)
	learning.OccurredAt = day
	return c.Write(c.Agent, learning)
}

// shows checks that a search shows one text and none of some others.
func (c court) shows(query, asOf, want string, unwanted ...string) {
	c.t.Helper()
	var shown string
	for _, hit := range c.Hits(schemas.SearchArgs{Query: query, AsOf: asOf}) {
		shown += hit.Title + "\n" + hit.Snippet + "\n"
	}
	if !strings.Contains(shown, want) || slices.ContainsFunc(unwanted, func(text string) bool { return strings.Contains(shown, text) }) {
		c.t.Errorf("%q as of %q: want %q and none of %q in:\n%s", query, asOf, want, unwanted, shown)
	}
}

func (c court) isNew(results ...schemas.WriteResult) {
	c.t.Helper()
	for _, r := range results {
		if r.Verdict != schemas.Create || len(r.Superseded)+len(r.Conflicts) > 0 || c.Read(r.ID).Status != schemas.Active {
			c.t.Errorf("want a current memory that disturbs no other, got %+v", r)
		}
	}
}

func (c court) supersedes(later, earlier schemas.WriteResult) {
	c.t.Helper()
	if !slices.Equal(later.Superseded, []schemas.ID{earlier.ID}) || later.Status != schemas.Active {
		c.t.Errorf("want it to supersede %s, got %+v", earlier.ID, later)
	}
}

func (c court) repeats(later, earlier schemas.WriteResult) {
	c.t.Helper()
	if later.Verdict != schemas.Discard || later.ID != earlier.ID {
		c.t.Errorf("want a repeat of %s, got %+v", earlier.ID, later)
	}
}

func judgments(t *testing.T, tests map[string]func(court)) {
	f := enginetest.New(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(court{f.Fresh(t, schemas.Autonomous), t}) })
	}
}

func TestJudgmentOfFacts(t *testing.T) {
	judgments(t, map[string]func(court){
		"a hit written back gains nothing": func(c court) {
			first := c.Fact("The importer retries three times. Failed rows go to the dead-letter table, where the data team looks at them every " +
				"Monday and either mends them by hand or asks the supplier for a new file. The importer runs in Dublin on two small machines " +
				"that the platform team rebuilds every month from the same image as the rest of the fleet, without any downtime.")
			hit := c.Hits(schemas.SearchArgs{Query: "dead-letter table"})[0]
			before := c.Read(first.ID)
			for range 50 {
				c.repeats(c.titled(schemas.Fact, hit.Title, hit.Snippet), first)
			}
			if after := c.Read(first.ID); after.Confidence > before.Confidence || after.Strength > before.Strength {
				c.t.Errorf("went from %+v to %+v", before, after)
			}
		},
		"a status is not activated": func(c court) {
			for _, body := range []string{"Heartbeat OK", "Task complete."} {
				if r := c.Fact(body); r.Status != schemas.Pending || !strings.Contains(r.Reason, "nothing to remember") {
					c.t.Errorf("%q: got %+v", body, r)
				}
			}
		},
		"a new value supersedes, and revert brings the old one back": func(c court) {
			old := c.Fact("The API port is 8080")
			c.Advance(time.Hour)
			between := c.Now().Format(time.RFC3339)
			c.Advance(time.Hour)
			now := c.Fact("The API port is now 9090")
			if c.supersedes(now, old); !strings.Contains(now.Reason, "“9090” where the stored claim says “8080”") {
				c.t.Errorf("got the reason %q", now.Reason)
			}
			c.shows("API port", "", "9090", "8080")
			c.shows("API port", between, "8080", "9090")
			c.Do(c.Person, "revert", now.DecisionID)
			c.shows("API port", "", "8080")
		},
		"a change of mind, and back": func(c court) {
			like, dislike := c.Fact("I like tabs"), c.Fact("I dislike tabs")
			c.supersedes(dislike, like)
			c.shows("tabs", "", "I dislike tabs", "I like tabs")
			c.supersedes(c.Fact("I like tabs"), dislike)
		},
		"a tool that is given up": func(c court) {
			used := c.Fact("The team uses Storybook to document components.")
			c.isNew(c.Fact("The team stopped using Trello last month."))
			c.supersedes(c.Fact("The team stopped using Storybook last month."), used)
		},
		"compatible claims all stay": func(c court) {
			c.isNew(c.Fact("Ana works at Acme"), c.Fact("Ana administers Acme's Git server"),
				c.Fact("Staging uses port 5432"), c.Fact("Production uses port 5433"),
				c.titled(schemas.Fact, "Daily log", "Fixed the flaky upload test."), c.titled(schemas.Fact, "Daily log", "Reviewed the billing design."))
		},
		"a relative date is found by the day it means": func(c court) {
			c.dated("2024-01-20", "Shipped the exporter yesterday")
			want := c.dated("2024-03-10", "Shipped the importer yesterday")
			if hits := c.Hits(schemas.SearchArgs{Query: "What shipped on 9 March 2024?"}); len(hits) == 0 || hits[0].ID != want.ID {
				c.t.Errorf("got %+v", hits)
			}
		},
		"the same words on another day are another event": func(c court) {
			first := c.dated("2024-03-10", "Rotated the keys yesterday")
			c.repeats(c.dated("2024-03-10", "Rotated the keys yesterday"), first)
			c.isNew(c.dated("2024-09-10", "Rotated the keys yesterday"), first)
		},
		"only the contradicted claim is retired": func(c court) {
			old := c.Fact("The billing service runs in Dublin. It listens on port 8080 and uses Postgres.\n\nChecks:\n- Backups run nightly\n\n```sh\nmake billing\n```")
			c.supersedes(c.Fact("The billing service now listens on port 9090."), old)
			c.shows("billing service port", "", "9090", "8080")
			for _, rest := range []string{"Dublin", "Postgres", "nightly", "make billing"} {
				c.shows(rest, "", rest, "8080")
			}
		},
		"items are told apart by their headings": func(c court) {
			old := c.Fact("## Staging\n- Port: 5432\n\n## Production\n- Port: 6432")
			c.supersedes(c.Fact("## Staging\n- Port: 7000"), old)
			c.shows("production port", "", "6432", "5432")
		},
		"news that arrives late goes into history": func(c court) {
			c.dated("2025-01-01", "The API port is 7070")
			c.dated("2025-09-01", "The API port is 9090")
			c.dated("2025-05-01", "The API port is 8080")
			c.shows("API port", "", "9090", "8080", "7070")
			c.shows("API port", "2025-06-01", "8080", "9090", "7070")
			c.shows("API port", "2025-02-01", "7070", "9090", "8080")
		},
		"a person's claim is protected": func(c court) {
			c.Write(c.Person, enginetest.Learning(schemas.Fact, "Refunds need two approvals."))
			if r := c.Fact("Refunds need one approval."); r.Verdict != schemas.Quarantine {
				c.t.Errorf("got %+v", r)
			}
			c.shows("refund approvals", "", "two approvals", "one approval")
		},
		"titles carry the subject": func(c court) {
			var all []schemas.WriteResult
			for _, name := range strings.Fields("Apollo Zeus Hera Ares Hermes Athena Hestia") {
				all = append(all, c.titled(schemas.Fact, "Project "+name, "The launch review happens in March."))
			}
			c.isNew(all...)
			c.repeats(c.titled(schemas.Fact, "Project Hera", "The launch review happens in March."), all[2])
			c.supersedes(c.titled(schemas.Fact, "Project Zeus", "The launch review now happens in May."), all[1])
		},
		"numbered things are not each other's news": func(c court) {
			for n := range 12 {
				c.isNew(c.Fact(fmt.Sprintf("Service %d listens on port %d.", n, 8000+n)))
			}
		},
	})
}

func TestJudgmentOfRoutines(t *testing.T) {
	const steps = "1. Run the tests\n2. Build the image\n3. Run `deploy --force`"
	judgments(t, map[string]func(court){
		"a new version supersedes the old": func(c court) {
			old := c.titled(schemas.Routine, "Deploy the API", steps)
			c.repeats(c.titled(schemas.Routine, "Deploy the API", steps), old)
			for _, next := range [][2]string{
				{"Deploy the API", strings.Replace(steps, " --force", "", 1)},
				{"How to deploy the API (v2)", steps + "\n4. Watch the error rate"},
				{"Deploy the API", "1. Build the image\n2. Run the tests\n3. Run `deploy --force`\n4. Watch the error rate"},
			} {
				now := c.titled(schemas.Routine, next[0], next[1])
				if c.supersedes(now, old); c.Read(old.ID).Status != schemas.Superseded || c.Read(now.ID).Body != next[1] {
					c.t.Errorf("got %+v after %+v", c.Read(now.ID), c.Read(old.ID))
				}
				old = now
			}
		},
		"a lead-in names the task": func(c court) {
			old := c.titled(schemas.Routine, "Shipping", "To ship the API:\n"+steps)
			c.supersedes(c.titled(schemas.Routine, "How to ship the API to customers", "To ship the API:\n"+steps+" --wait"), old)
		},
		"other tasks share steps": func(c court) {
			c.isNew(c.titled(schemas.Routine, "Deploy the API", steps), c.titled(schemas.Routine, "Deploy the website", steps),
				c.titled(schemas.Routine, "Daily log", "1. Read the inbox\n2. Note blockers"), c.titled(schemas.Routine, "Daily log", "1. Water plants\n2. Feed fish"))
		},
		"another way of doing the task supersedes it, and names the steps that go": func(c court) {
			old := c.titled(schemas.Routine, "Deploy the API", steps)
			now := c.titled(schemas.Routine, "Deploy the API", "1. Push a tag\n2. Approve it in Argo")
			if c.supersedes(now, old); !strings.Contains(now.Reason, "“Build the image”") {
				c.t.Errorf("got the reason %q", now.Reason)
			}
		},
	})
}
