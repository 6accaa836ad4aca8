package vault_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

func storedInVersions(t *testing.T, f *filestest.Fixture) (size int) {
	err := f.DB.QueryRow(t.Context(), `SELECT sum(octet_length(body) + coalesce(octet_length(claims::text), 0)) FROM versions`).Scan(&size)
	return Must(size, err)(t)
}

func TestEveryVersionIsReadable(t *testing.T) {
	t.Parallel()
	f, random := filestest.New(t, WithoutModels), rand.New(rand.NewPCG(3, 4))
	// The letters share their first or last bytes, so that a difference begins and ends inside one.
	letters := []rune("aé\nèĩ界畎😀😁")
	texts, text := []string{""}, []rune{}
	for len(texts) < 80 {
		from := random.IntN(len(text) + 1)
		until := from + random.IntN(min(len(text)-from, pickOne(random, 2, 2, 1000))+1)
		added := make([]rune, random.IntN(8))
		for i := range added {
			added[i] = letters[random.IntN(len(letters))]
		}
		text = []rune(string(text[:from]) + string(added) + string(text[until:]))
		if result := f.Put(f.Person, "note", string(text)); !result.Unchanged {
			texts = append(texts, string(text))
		}
	}
	for version := 1; version < len(texts); version++ {
		note := Must(f.Vault.Whole(t.Context(), f.Agent, schemas.ReadNoteArgs{Path: "note", Version: version}))(t)
		if note.Content != texts[version] {
			t.Fatalf("version %d is %q, want %q", version, note.Content, texts[version])
		}
	}
}

func pickOne(random *rand.Rand, from ...int) int { return from[random.IntN(len(from))] }

func TestAppendsTakeLinearSpace(t *testing.T) {
	t.Parallel()
	f, log := filestest.New(t, WithoutModels), ""
	for i := range 100 {
		line := fmt.Sprintf("Run %d passed.\n", i)
		log += line
		Must(f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: "log", Text: line}))(t)
	}
	if size := storedInVersions(t, f); size > len(log) {
		t.Errorf("the versions of a note of %d bytes take %d", len(log), size)
	}
	if first := Must(f.Vault.Whole(t.Context(), f.Agent, schemas.ReadNoteArgs{Path: "log", Version: 2}))(t); first.Content != "Run 0 passed.\nRun 1 passed.\n" {
		t.Errorf("version 2 is %q", first.Content)
	}
}

func TestMergesTakeLinearSpace(t *testing.T) {
	t.Parallel()
	f := filestest.New(t, WithoutModels)
	var id schemas.ID
	for i := range 40 {
		learning := Learning(schemas.Fact, fmt.Sprintf("The team works in Lisbon. Room %d is a meeting room.", i))
		learning.Title, learning.Tags = "Team", []string{fmt.Sprint("tag", i)}
		id = f.Write(f.Agent, learning).ID
	}
	host := f.Read(id)
	if size := storedInVersions(t, f); host.Version != 40 || size > len(host.Body) || len(host.Tags) != schemas.MaxTags {
		t.Errorf("%d versions of %d bytes take %d, with %d tags", host.Version, len(host.Body), size, len(host.Tags))
	}
	second := Must(f.DB.Versions(t.Context(), id, 3, 1))(t)[0]
	if last := second.Claims[len(second.Claims)-1]; len(second.Claims) != 3 || second.Body[last.Start:] != "Room 1 is a meeting room." {
		t.Errorf("version 2 is %+v", second)
	}
}

func TestAnAppendKeepsTheOtherPassagesVectors(t *testing.T) {
	t.Parallel()
	f := filestest.New(t)
	f.Put(f.Agent, "other", "Invoices go out on Fridays.")
	f.Put(f.Agent, "log", "Our dog barks at night.\n\n"+strings.Repeat("Our dog barks.\n", 80)+strings.Repeat("The build is green.\n", 100))
	Must(f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: "log", Text: "The quokka is back."}))(t)
	for _, query := range []string{"noisy puppy", "quokka"} {
		if hits := f.Hits(schemas.SearchArgs{Query: query}); len(hits) == 0 || hits[0].Title != "log.md" {
			t.Errorf("%s: got %+v", query, hits)
		}
	}
	backlog := []int{f.Health(t.Context()).Backlog["vectors"]}
	Must(f.Backfill(t.Context()))(t)
	filestest.Equal(t, "the backlog before and after the backfill", append(backlog, f.Health(t.Context()).Backlog["vectors"]), 1, 0)
}

func TestAppendedLinksAndTagsCountAsWrittenOnes(t *testing.T) {
	t.Parallel()
	f := filestest.New(t, WithoutModels)
	plan := f.Put(f.Agent, "Plan", "The plan.")
	log := f.Put(f.Agent, "Log", "See [[Goals]]. #work\n\nMonday\n")
	for _, text := range []string{"- [[Plan]] and [[Goals]] #Work #done", "- [[Later]] and [[Plan]]", "\n```\n[[Code]] #code", "[[Still code]]"} {
		Must(f.Vault.Append(t.Context(), f.Agent, schemas.AppendNoteArgs{Path: "Log", Text: text}))(t)
	}
	later := f.Put(f.Agent, "Later", "It came later.")
	var targets []string
	for _, link := range Must(f.DB.LinksFrom(t.Context(), []schemas.ID{log.ID}))(t) {
		targets = append(targets, link.Target)
	}
	filestest.Equal(t, "links", targets, "Goals", "Later", "Plan")
	filestest.Equal(t, "tags", Must(f.DB.Memories(t.Context(), f.Workspace.ID, []schemas.ID{log.ID}))(t)[0].Tags[1:], "work", "done")
	for _, target := range []schemas.ID{plan.ID, later.ID} {
		edges := Must(f.DB.Edges(t.Context(), f.Workspace.ID, []schemas.ID{target}, "", 10))(t)
		filestest.Equal(t, "relations", edges, schemas.Edge{From: log.ID, To: target, Relation: schemas.RelatedTo})
	}
}
