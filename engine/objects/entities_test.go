package objects_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

func TestEntities(t *testing.T) {
	base := filestest.New(t, WithoutModels)
	for name, test := range map[string]func(*testing.T, *fixture){
		"grow from every kind of memory": growing, "end with their claims": ending, "keep near names apart": nearNames,
		"are joined and parted": joining, "join two objects": joiningObjects, "go when forgotten": forgetting, "stay small": staySmall,
	} {
		t.Run(name, func(t *testing.T) { test(t, base.Fresh(t, schemas.Autonomous)) })
	}
}

func explore(t *testing.T, f *fixture, args schemas.ExploreArgs) *schemas.EntityDetail {
	t.Helper()
	return Must(f.Explore(t.Context(), f.Agent, args))(t).EntityDetail
}

func entity(t *testing.T, f *fixture, name string) *schemas.EntityDetail {
	t.Helper()
	return explore(t, f, schemas.ExploreArgs{Entity: name})
}

func texts(detail *schemas.EntityDetail) (all []string) {
	for _, claim := range detail.Claims {
		all = append(all, claim.Text)
	}
	return all
}

func tallies(entities []schemas.RelatedEntity) (all []string) {
	for _, e := range entities {
		all = append(all, strings.TrimSpace(fmt.Sprint(e.Name, " ", e.Claims, " ", strings.Join(e.Relations, ","), e.Via)))
	}
	return all
}

func listed(t *testing.T, f *fixture) []string {
	t.Helper()
	return tallies(Must(f.Entities(t.Context(), f.Agent, schemas.ListEntitiesArgs{}))(t).Entities)
}

func growing(t *testing.T, f *fixture) {
	f.Fact("Priya Nair owns the billing service.")
	f.Write(f.Agent, schemas.Learning{Kind: "Fact", Title: "Billing service", Body: "Invoices go out nightly through Stripe.", Confidence: new(0.9)})
	f.Write(f.Agent, schemas.Learning{Kind: "Fact", Title: "Note", Body: "The ledger feeds billing.", Entities: []string{"ledger", "Billing"}, Confidence: new(0.9)})
	f.Write(f.Agent, Learning(schemas.Moment, "Had lunch with Priya in Lisbon."))
	f.Put(f.Agent, "people/Omar Haddad.md", "Joined in March.\n```\nKenji Mori\n```\n- Reports to [[Priya Nair]].")
	f.Write(f.Agent, schemas.Learning{Kind: "Fact", Title: "Unsure", Body: "Priya Nair moved to Oslo."})

	priya := entity(t, f, "priya")
	filestest.Equal(t, "Priya's names", append(priya.Entity.Aliases, priya.Entity.Name), "Priya", "Priya Nair")
	filestest.Equal(t, "claims", texts(priya), "Had lunch with Priya in Lisbon.", "Priya Nair owns the billing service.", "Reports to [[Priya Nair]].")
	filestest.Equal(t, "related", tallies(priya.Related), "billing service 1", "Lisbon 1", "Omar Haddad 1")
	filestest.Equal(t, "related to billing", tallies(entity(t, f, "Billing").Related), "ledger 1", "Priya Nair 1", "Stripe 1")
	far := explore(t, f, schemas.ExploreArgs{Entity: "Stripe", Depth: new(2)})
	filestest.Equal(t, "within two steps", tallies(far.Related), "Billing service 1", "ledger 1 Billing service", "Priya Nair 1 Billing service")

	missing := filestest.Refused(f.Explore(t.Context(), f.Agent, schemas.ExploreArgs{Entity: "Haddad"}))(t, schemas.NotFound)
	if !strings.Contains(missing.Message, `try "Omar Haddad"`) {
		t.Errorf("the error is %q", missing.Message)
	}
	filestest.Refused(f.Explore(t.Context(), f.Agent, schemas.ExploreArgs{}))(t, schemas.Invalid)
}

func ending(t *testing.T, f *fixture) {
	const before, after = "Omar works at Corvid.", "Omar works at Solvik."
	old := f.Fact(before).ID
	create(t, f, "Omar", "person", "")
	create(t, f, "Kestrel", "service", "")
	relate(t, f, "Omar", "owns", "Kestrel")
	f.Advance(time.Hour)
	then := f.Now().Format(time.RFC3339)
	f.Advance(time.Hour)
	correction := Learning(schemas.Fact, after)
	correction.Replaces = []string{old.String()}
	decision := f.Write(f.Agent, correction).DecisionID
	Must(f.Objects.Unrelate(t.Context(), f.Agent, schemas.RelationshipArgs{From: "Omar", Name: "owns", To: "Kestrel"}))(t)

	filestest.Equal(t, "now", tallies(entity(t, f, "Omar").Related), "Solvik 1")
	past := explore(t, f, schemas.ExploreArgs{Entity: "Omar", AsOf: then})
	filestest.Equal(t, "then", tallies(past.Related), "Corvid 1", "Kestrel 1 owns")
	filestest.Equal(t, "claims then", texts(past), "Omar → owns → Kestrel", before)
	if past.Claims[1].Until == nil || past.Entity.Type != "person" || entity(t, f, past.Entity.ID).Claims[0].Until != nil {
		t.Errorf("then it was %+v", past)
	}
	f.Do(f.Agent, "revert", decision)
	filestest.Equal(t, "after a revert", texts(entity(t, f, "Omar")), before)
}

func nearNames(t *testing.T, f *fixture) {
	for _, fact := range []string{"Anna Larsen owns Service 12.", "Anna Larson owns Service 13."} {
		f.Fact(fact)
	}
	shouted := Learning(schemas.Fact, "IMPORTANT: Dr Anna is away.")
	shouted.Entities = []string{"IMPORTANT", "Dr"}
	f.Write(f.Agent, shouted)
	filestest.Equal(t, "entities", listed(t, f), "Anna 1", "Anna Larsen 1", "Anna Larson 1", "Service 12 1", "Service 13 1")
}

func joining(t *testing.T, f *fixture) {
	for _, fact := range []string{"Robert Lang lives in Porto.", "Bobby likes tea.", "Robert is away."} {
		f.Fact(fact)
	}
	apart := listed(t, f)
	filestest.Equal(t, "at first", apart, "Robert Lang 2", "Bobby 1", "Porto 1")
	args := schemas.JoinArgs{Entity: "Robert Lang", Name: "Bobby"}
	filestest.Refused(f.Objects.Join(t.Context(), f.Agent, args))(t, schemas.Forbidden)
	joined := Must(f.Objects.Join(t.Context(), f.Person, args))(t)
	filestest.Equal(t, "aliases", joined.Entity.Aliases, "Bobby", "Robert")
	filestest.Equal(t, "joined", listed(t, f), "Robert Lang 3", "Porto 1")
	filestest.Refused(f.Objects.Join(t.Context(), f.Person, args))(t, schemas.Conflict)

	parted := Must(f.Objects.Part(t.Context(), f.Person, args))(t)
	filestest.Equal(t, "parted", listed(t, f), apart...)
	f.Do(f.Person, "revert", parted.DecisionID)
	f.Do(f.Person, "revert", joined.DecisionID)
	filestest.Equal(t, "both undone", listed(t, f), apart...)

	parted = Must(f.Objects.Part(t.Context(), f.Person, schemas.JoinArgs{Entity: "Robert Lang", Name: "Robert"}))(t)
	filestest.Equal(t, "a first name parted", listed(t, f), "Bobby 1", "Porto 1", "Robert 1", "Robert Lang 1")
	f.Do(f.Person, "revert", parted.DecisionID)
	filestest.Equal(t, "and undone", listed(t, f), apart...)
	filestest.Refused(f.Objects.Part(t.Context(), f.Person, args))(t, schemas.Invalid)
}

func joiningObjects(t *testing.T, f *fixture) {
	create(t, f, "PostgreSQL", "service", "")
	create(t, f, "Main DB", "database", "Holds the orders.", "PG")
	create(t, f, "Billing", "service", "")
	relate(t, f, "Billing", "uses", "PG")
	joined := Must(f.Objects.Join(t.Context(), f.Person, schemas.JoinArgs{Entity: "PostgreSQL", Name: "pg"}))(t)
	if object := f.Object("pg"); object.Name != "PostgreSQL" || object.Description != "Holds the orders." {
		t.Errorf("the object is %+v", object)
	}
	filestest.Equal(t, "relationships", relationships(f, "PostgreSQL"), "Billing uses PostgreSQL")
	f.Do(f.Person, "revert", joined.DecisionID)
	filestest.Equal(t, "after a revert", relationships(f, "pg"), "Billing uses Main DB")
	filestest.Equal(t, "entities", listed(t, f), "Billing 1", "Main DB 1", "PostgreSQL 0")
}

func forgetting(t *testing.T, f *fixture) {
	gone := f.Fact("Kestrel depends on Quillon.").ID
	f.Fact("Omar owns Kestrel.")
	filestest.Equal(t, "before", listed(t, f), "Kestrel 2", "Omar 1", "Quillon 1")
	f.Do(f.Agent, "forget", gone)
	filestest.Equal(t, "tables with the name", f.TablesHolding("Quillon"))
	filestest.Equal(t, "after", listed(t, f), "Kestrel 1", "Omar 1")
}

func staySmall(t *testing.T, f *fixture) {
	for i := range 30 {
		f.Fact(fmt.Sprintf("Kestrel calls Service %d %s.", i, strings.Repeat("again and ", 40)))
	}
	detail := entity(t, f, "Kestrel")
	if size := len(Must(json.Marshal(detail))(t)); size > 8500 || len(detail.Claims)+detail.MoreClaims != 30 {
		t.Errorf("the result has %d bytes, with %d claims and %d more", size, len(detail.Claims), detail.MoreClaims)
	}
}
