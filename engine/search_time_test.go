package engine_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

// writeAt has the agent write a memory that occurred at a time, and that replaces some others.
func writeAt(f *enginetest.Fixture, kind schemas.Kind, at, body string, replaces ...schemas.ID) schemas.ID {
	learning := enginetest.Learning(kind, body)
	learning.OccurredAt = at
	for _, id := range replaces {
		learning.Replaces = append(learning.Replaces, id.String())
	}
	return f.Write(f.Agent, learning).ID
}

func idsOfHits(hits []schemas.SearchHit) (ids []schemas.ID) {
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func TestSinceAndUntilFilterSearchesAndListings(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	ninth := writeAt(f, schemas.Moment, "2025-06-09T12:00:00Z", "Deployed the importer")
	evening := writeAt(f, schemas.Moment, "2025-06-10T20:30:00-07:00", "Deployed the exporter")
	eleventh := writeAt(f, schemas.Moment, "2025-06-11T09:00:00Z", "Deployed the scheduler")
	for between, want := range map[schemas.TimeArgs][]schemas.ID{
		{Since: "2025-06-10", Until: "2025-06-10"}:           {evening},
		{Until: "2025-06-10"}:                                {evening, ninth},
		{Since: "2025-06-11"}:                                {eleventh},
		{Since: "2025-06-11T03:30:00Z"}:                      {eleventh, evening},
		{Since: "2025-06-10", Until: "2025-06-11T03:29:00Z"}: nil,
	} {
		for _, query := range []string{"", "deployed"} {
			if got := idsOfHits(f.Hits(schemas.SearchArgs{Query: query, TimeArgs: between})); !slices.Equal(got, want) {
				t.Errorf("%+v, %q: got %v, want %v", between, query, got, want)
			}
		}
	}
	for _, bad := range []schemas.SearchArgs{{TimeArgs: schemas.TimeArgs{Since: "2025-02-01", Until: "2025-01-01"}}, {Cursor: "x"}, {Query: "a", Cursor: "1"}} {
		if _, err := f.Search(t.Context(), f.Agent, bad); schemas.CodeOf(err) != schemas.Invalid {
			t.Errorf("%+v: got %v", bad, err)
		}
	}
}

func TestListingPagesThroughEveryMemoryOnce(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	var want []schemas.ID
	for i := range 7 {
		learning := enginetest.Learning([]schemas.Kind{schemas.Fact, schemas.Moment}[i%2], fmt.Sprintf("Shelf %d holds the spare cables.", i))
		learning.OccurredAt, learning.Tags = fmt.Sprintf("2025-06-0%dT10:00:00Z", 1+i/3), []string{"Store"}
		want = slices.Insert(want, 0, f.Write(f.Agent, learning).ID)
	}
	f.Fact("This one has no tag at all.")
	var got []schemas.ID
	for args := (schemas.SearchArgs{Limit: new(2), Tags: []string{"store"}}); ; {
		page := enginetest.Must(f.Search(t.Context(), f.Agent, args))(t)
		if got, args.Cursor = append(got, idsOfHits(page.Results)...), page.NextCursor; args.Cursor == "" {
			break
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFormerClaimsAreFoundAndMarked(t *testing.T) {
	f := enginetest.New(t)
	old := writeAt(f, schemas.Fact, "2025-01-10", "Maren works as a nurse in Leeds.")
	current := writeAt(f, schemas.Fact, "2025-08-05", "Maren works for the dialysis team in York.", old)
	hidden := writeAt(f, schemas.Fact, "2025-02-01", "Callum works at a bakery.")
	f.Do(f.Agent, "archive", hidden)
	past := schemas.TimeArgs{IncludePast: true}
	for _, c := range []struct {
		args schemas.SearchArgs
		want []schemas.ID
	}{
		{schemas.SearchArgs{Query: "Where does Maren work?"}, []schemas.ID{current}},
		{schemas.SearchArgs{Query: "Maren works as a nurse", TimeArgs: past}, []schemas.ID{current, old}},
		{schemas.SearchArgs{TimeArgs: past}, []schemas.ID{current, old}},
		{schemas.SearchArgs{Query: "Where did Maren work before York?"}, []schemas.ID{old, current}},
		{schemas.SearchArgs{Query: "What changed?"}, []schemas.ID{current, old}},
	} {
		hits := f.Hits(c.args)
		if !slices.Equal(idsOfHits(hits), c.want) {
			t.Errorf("%+v: got %+v", c.args, hits)
		}
		for _, hit := range hits {
			if marked := hit.Status == schemas.Superseded && hit.ValidUntil.Month() == 8; marked != (hit.ID == old) {
				t.Errorf("%+v: got %+v", c.args, hit)
			}
		}
	}
}

func TestContextGivesTheProfileAndTheLastSession(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	old := writeAt(f, schemas.Fact, "2025-01-10", "The user lives in Leeds.")
	writeAt(f, schemas.Fact, "2025-01-11", "Never deploy on a Friday.")
	writeAt(f, schemas.Fact, "2025-08-05", "Home: a terrace in York.", old)
	writeAt(f, schemas.Moment, "2025-08-06", "Drafted the menu.")
	for i := range 40 {
		writeAt(f, schemas.Fact, "2025-09-01", fmt.Sprintf("Crate %d in the cellar holds the winter tyres and some paint.", i))
	}
	last := writeAt(f, schemas.Moment, "2025-09-02T10:00:00Z", "Moved the PDFs to a background job; two tests still fail.")
	writeAt(f, schemas.Fact, "2025-09-02T10:05:00Z", "The renderer takes 200 ms.")

	found := enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: f.Workspace.ID.String()}))(t)
	data := string(enginetest.Must(json.Marshal([]any{found.Profile, found.LastSession}))(t))
	if found.LastSession.ID != last || len(data) > 2000 || strings.Contains(data, "Leeds") ||
		!strings.Contains(found.Profile[0].Text, "York") || !strings.Contains(found.Profile[1].Text, "Friday") {
		t.Errorf("got %s", data)
	}
	if hits := f.Hits(schemas.SearchArgs{Query: "Where were we?"}); hits[0].ID != last {
		t.Errorf("got %+v", hits[0])
	}
	if hits := f.Hits(schemas.SearchArgs{Query: "What do you know about me?"}); !strings.Contains(hits[0].Snippet, "York") {
		t.Errorf("got %+v", hits[0])
	}
}

func TestWhatAPersonStatesIsNotTheLastSession(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	lastSession := func() *schemas.Excerpt {
		return enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: f.Workspace.ID.String()}))(t).LastSession
	}
	f.Write(f.Person, enginetest.Learning(schemas.Fact, "The database is Postgres 16."))
	if got := lastSession(); got != nil {
		t.Errorf("got %+v", got)
	}
	status := f.Write(f.Person, enginetest.Learning(schemas.Fact, "Current status: two tests of the importer still fail."))
	if got := lastSession(); got == nil || got.ID != status.ID {
		t.Errorf("got %+v", got)
	}
}

func TestTheProfileFindsWhatIsLastingByItsMeaning(t *testing.T) {
	f := enginetest.New(t)
	lasting := []string{"Ilse is coeliac.", "Ilse teaches chemistry at a secondary school.", "Schema changes go through Alembic."}
	passing := []string{"The export job always dies after ten minutes.", "The user saw a blank page after signing in.", "The callback was never called."}
	for _, fact := range slices.Concat(lasting, passing) {
		writeAt(f, schemas.Fact, "2025-01-10", fact)
	}
	writeAt(f, schemas.Moment, "2025-01-11", "Drafted the menu.")
	var got []string
	for _, excerpt := range enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: f.Workspace.ID.String()}))(t).Profile {
		got = append(got, excerpt.Text)
	}
	if slices.Sort(got); !slices.Equal(got, lasting) {
		t.Errorf("got %q", got)
	}
}
