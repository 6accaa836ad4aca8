package upkeep_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/engine/upkeep/demo"
	"gyrus/graph"
	"gyrus/schemas"
)

func TestBriefingOfAMonthOfCodingNotes(t *testing.T) {
	f := newFixture(t, nil)
	f.Advance(4 * day)
	result := enginetest.Must(demo.Fill(t.Context(), f.Engine, f.upkeep, f.Person, f.Workspace.Name))(t)
	b := f.latest()
	text := enginetest.Must(json.Marshal(b))(t)
	for what, holds := range map[string]bool{
		"the headline names the themes":     strings.Contains(b.Headline, "webhook") && strings.Contains(b.Headline, "1 overdue"),
		"the delta names what went quiet":   strings.Contains(b.Delta.Text, "Gone quiet") && strings.Contains(b.Delta.Text, "PDF"),
		"webhooks are a theme":              tells(b.Themes, "webhook"),
		"the two double charges connect":    tells(b.Connections, "refunded twice", "charged twice"),
		"the pinned rule is a pearl":        tells(b.Pearls, "money as floats"),
		"the estimate is overdue":           tells(b.Commitments, "Overdue", "SEPA"),
		"the met commitment is left out":    !tells(b.Commitments, "password"),
		"the move to Postgres is a change":  tells(b.Evolutions, "Postgres"),
		"the new port is a change":          tells(b.Evolutions, "9090", "8080"),
		"the refund limit is protected":     result.Verdicts[schemas.Quarantine] == 1 && !strings.Contains(string(text), "2000 euros"),
		"what is pending is left out":       !strings.Contains(string(text), "renews"),
		"it fits in a tool's result":        len(text) < 8000,
		"the demo has an inbox and repeats": len(f.withStatus(schemas.Pending)) >= 3 && result.Verdicts[schemas.Discard] > 0,
	} {
		if !holds {
			t.Errorf("it is not so that %s: %s", what, text)
		}
	}
	if _, err := demo.Fill(t.Context(), f.Engine, f.upkeep, f.Person, f.Workspace.Name); schemas.CodeOf(err) != schemas.Conflict {
		t.Errorf("a second demo in the same workspace gave %v", err)
	}

	// Whichever cited memory is forgotten, none of its sentences is left, and no item cites it.
	var cited []schemas.ID
	for _, item := range slices.Concat(b.Themes, b.Connections, b.Pearls, b.Commitments, b.Evolutions) {
		if cited = append(cited, item.MemoryIDs...); len(item.MemoryIDs) == 0 {
			t.Errorf("%q cites nothing", item.Text)
		}
	}
	slices.SortFunc(cited, schemas.ID.Compare)
	cited = slices.Compact(cited)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(cited), func(i, j int) { cited[i], cited[j] = cited[j], cited[i] })
	for _, id := range cited {
		words := append(strings.Split(strings.TrimSuffix(f.Read(id).Body, "."), ". "), id.String())
		f.Do(f.Person, "forget", id)
		left := string(enginetest.Must(json.Marshal(f.latest()))(t))
		if at := slices.IndexFunc(words, func(s string) bool { return len(s) > 15 && strings.Contains(left, s) }); at >= 0 {
			t.Fatalf("%q outlived its memory: %s", words[at], left)
		}
	}
	if b := f.latest(); b.Headline == "" || strings.Contains(b.Headline, "webhook") {
		t.Errorf("the headline is left as %q", b.Headline)
	}
}

func TestBriefingTellsOfSupersession(t *testing.T) {
	f := newFixture(t, nil)
	old, current := f.Fact("The API port is 8080").ID, f.Fact("The API port is now 9090").ID
	b := f.brief()
	if !tells(b.Evolutions, "Now “The API port is now 9090” Before: “The API port is 8080”") || !slices.Equal(b.Evolutions[0].MemoryIDs, []schemas.ID{current, old}) {
		t.Fatalf("the evolutions are %v", b.Evolutions)
	}
	if f.Do(f.Agent, "forget", old); len(f.latest().Evolutions) != 0 {
		t.Errorf("the forgotten claim is left in %v", f.latest().Evolutions)
	}
}

// severed is a graph that shows no relations.
type severed struct{ graph.Graph }

func (severed) Edges(context.Context, graph.Scope, []schemas.ID, schemas.Relation, int) ([]schemas.Edge, error) {
	return nil, nil
}

func TestBriefings(t *testing.T) {
	f := newFixture(t, nil, enginetest.WithoutModels)
	list := func(f fixture, cursor string, limit int) schemas.BriefingPage {
		args := schemas.BriefingsArgs{WorkspaceID: f.Workspace.Name, Cursor: cursor, Limit: limit}
		return enginetest.Must(f.upkeep.Briefings(f.t.Context(), f.Agent, args))(f.t)
	}

	f.run("each finished week gets one, missed ones too", func(t *testing.T, f fixture) {
		f.moment(0, "The boiler was serviced.")
		if f.work(); !strings.Contains(f.latest().Headline, "none yet") {
			t.Fatalf("before the week's end there is %+v", f.latest())
		}
		for _, body := range []string{"The roof was mended.", "The fence was painted."} {
			f.Advance(week)
			f.moment(0, body)
		}
		f.Advance(week)
		f.work()
		f.work()
		first := list(f, "", 2)
		second := list(f, first.NextCursor, 2)
		all := append(first.Briefings, second.Briefings...)
		if len(all) != 3 || second.NextCursor != "" {
			t.Fatalf("the pages are %+v and %+v", first, second)
		}
		for i, subject := range []string{"fence", "roof", "boiler"} {
			if from := time.Date(2026, time.March, 16-7*i, 0, 0, 0, 0, time.UTC); !all[i].Period.From.Equal(from) || !tells(all[i].Themes, subject) {
				t.Errorf("want the week from %v on the %s, got %+v", from, subject, all[i])
			}
		}
		f.Advance(5 * week)
		if f.work(); len(list(f, "", 0).Briefings) != 4 || f.latest().Delta.Memories != 0 {
			t.Errorf("five idle weeks should add one briefing: %+v", list(f, "", 0))
		}
	})

	f.run("imported history is briefed on its last week", func(t *testing.T, f fixture) {
		f.moment(400, "The harvest began in the north field.")
		f.Advance(week)
		if f.work(); !tells(f.latest().Themes, "harvest") {
			t.Errorf("the briefing is %+v", f.latest())
		}
		f.Advance(3 * week)
		f.work()
		if f.brief(); len(list(f, "", 0).Briefings) != 1 {
			t.Errorf("the same week is told more than once: %+v", list(f, "", 0))
		}
	})

	f.run("an empty workspace has a quiet week", func(t *testing.T, f fixture) {
		if b := f.brief(); b.Headline != "A quiet week." || b.Themes == nil {
			t.Errorf("the briefing is %+v", b)
		}
	})

	f.run("an edit is a change", func(t *testing.T, f fixture) {
		id := f.Fact("The API port is 8080.").ID
		enginetest.Must(f.Edit(t.Context(), f.Person, schemas.EditArgs{ID: id.String(), Title: "Port", Body: "The API port is 9090."}))(t)
		if got := f.brief().Evolutions; !tells(got, "Now “The API port is 9090.”", "8080") {
			t.Errorf("the evolutions are %v", got)
		}
	})

	f.run("an open conflict is put before the reader", func(t *testing.T, f fixture) {
		edge := schemas.Edge{To: f.Fact("The shop opens early.").ID, From: f.Fact("The shop is slow to open.").ID, Relation: schemas.Contradicts, Open: true}
		enginetest.Must(0, f.Update(t.Context(), f.Workspace, engine.Worker("test"), func(c *engine.Change) error {
			err := c.Load(t.Context(), edge.From, edge.To)
			c.Relate(edge)
			return err
		}))(t)
		if b := f.brief(); !tells(b.Evolutions, "Unsettled", "slow to open", "opens early") || !strings.Contains(b.Headline, "1 conflict awaits") {
			t.Errorf("the briefing is %+v", b)
		}
	})

	f.run("connections come from the graph", func(t *testing.T, f fixture) {
		f.moment(30, "The cellar pump failed in the heavy rain.")
		f.moment(0, "A plumber looked at the cellar pump.")
		if got := f.brief().Connections; len(got) != 1 {
			t.Fatalf("the connections are %v", got)
		}
		whole := f.Graph
		defer func() { f.Graph = whole }()
		if f.Graph = (severed{whole}); len(f.brief().Connections) != 0 {
			t.Error("a connection was found without the graph")
		}
	})

	f.run("access is checked", func(t *testing.T, f fixture) {
		made := f.brief()
		stranger, theirs := f.Stranger()
		_, making := f.upkeep.MakeBriefing(t.Context(), f.Key(schemas.Read), f.args())
		_, reading := f.upkeep.LatestBriefing(t.Context(), stranger, f.args())
		_, fetching := f.upkeep.Briefing(t.Context(), stranger, schemas.GetBriefingArgs{WorkspaceID: theirs.ID.String(), ID: made.ID.String()})
		if schemas.CodeOf(making) != schemas.Forbidden || schemas.CodeOf(reading) != schemas.NotFound || schemas.CodeOf(fetching) != schemas.NotFound {
			t.Errorf("the refusals are %v; %v; %v", making, reading, fetching)
		}
	})

	f.run("deleting the workspace leaves nothing", func(t *testing.T, f fixture) {
		for daysAgo := range 3 {
			f.moment(daysAgo, "The Zanzibar turbine overheated. TODO: order a Zanzibar fan.")
		}
		f.work()
		f.brief()
		enginetest.Must(f.DeleteWorkspace(t.Context(), f.Person, schemas.WorkspaceArgs{WorkspaceID: f.Workspace.Name}))(t)
		// The last stamp is kept on purpose, for a backup that brings the workspace back.
		tables := append(f.TablesHolding("Zanzibar"), f.TablesHolding(f.Workspace.ID.String())...)
		if slices.ContainsFunc(tables, func(table string) bool { return table != "last_stamps" }) {
			t.Errorf("rows are left in %v", tables)
		}
	})
}

func TestAWordThatNotesShareByChanceIsNoTheme(t *testing.T) {
	f := newFixture(t, nil)
	for _, fact := range []string{
		"The user keeps a spare set of keys in the shed.", "The user lost the second set at tennis.", "The user is allergic to kiwi.",
		"The user drives a Volvo.", "The user reads Icelandic crime novels.",
	} {
		f.Fact(fact)
	}
	if b := f.brief(); len(b.Themes) > 0 || b.Headline != "No one subject stood out." {
		t.Errorf("the headline is %q, and the themes are %v", b.Headline, b.Themes)
	}
	f.moment(1, "The boiler lost pressure again and the plumber topped it up.")
	f.moment(0, "The plumber replaced the leaking valve of the boiler.")
	if b := f.brief(); len(b.Themes) != 1 || !tells(b.Themes, "boiler") {
		t.Errorf("the themes are %v", b.Themes)
	}
}
