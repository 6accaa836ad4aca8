package transfer_test

import (
	"os"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

func TestKeysOfEarlierFormatsAreRenamed(t *testing.T) {
	f := newFixture(t)
	f.fill()
	const quoted = `The log says "vouched": true and "op":"vouch".`
	id := f.Fact("Builds run on Debian 12. " + quoted).ID
	f.Write(f.Person, Learning(schemas.Fact, "Builds run on Debian 12."))
	Must(f.Manage(t.Context(), f.Person, schemas.ManageArgs{ID: id.String(), Action: "edit", Title: "Builds"}))(t)
	head, want, _ := strings.Cut(f.export(), "\n")
	earlier := want
	for now, was := range map[string]string{
		`"base_strength":`: `"vigour":`, `"backed_by_person":`: `"vouched":`, `"category":`: `"shelf":`, `"op":"authority"`: `"op":"vouch"`,
	} {
		if earlier = strings.ReplaceAll(earlier, now, was); !strings.Contains(want, now) {
			t.Fatalf("the export has no %s", now)
		}
	}
	copied := newFixture(t)
	Must(copied.try(fileOf(t, "all.jsonl", strings.Replace(head, `"format":4`, `"format":3`, 1)+"\n"+earlier)))(t)

	Must(f.DB.Exec(t.Context(), `ALTER TABLE files RENAME COLUMN category TO shelf;
		UPDATE memories SET claims = replace(claims::text, '"backed_by_person":', '"vouched":')::json;
		UPDATE versions SET claims = replace(claims::text, '"backed_by_person":', '"vouched":')::json;
		UPDATE decisions SET effects = replace(effects::text, '"op":"authority"', '"op":"vouch"')::json`))(t)
	Must(f.DB.Exec(t.Context(), string(Must(os.ReadFile("../../internal/store/migrations/00025_plain_names.sql"))(t))))(t)

	for name, upgraded := range map[string]fixture{"the import": copied, "the migration": f} {
		_, got, _ := strings.Cut(upgraded.export(), "\n")
		filestest.Equal(t, name, portable(got), portable(want)...)
	}
}
