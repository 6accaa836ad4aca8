package store_test

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"

	. "gyrus/engine/enginetest"
	"gyrus/internal/store"
	"gyrus/schemas"
)

func TestLetterCaseBeyondASCII(t *testing.T) {
	t.Parallel()
	f, ctx := New(t, WithoutModels), t.Context()
	routine := Learning(schemas.Routine, "1. Open the valve.\n2. Close the lid.")
	routine.Title, routine.Tags = "Änderung ЗАПУСК ΟΔΟΣ", []string{"Überblick"}
	id := f.Write(f.Agent, routine).ID

	if found := Must(f.DB.RoutinesTitled(ctx, f.Workspace.ID, "äNDERUNG запуск οδος"))(t); len(found) != 1 || found[0].ID != id {
		t.Errorf("by its title, found %v", found)
	}
	listing := store.Listing{Statuses: []schemas.Status{schemas.Active}, Kinds: []schemas.Kind{schemas.Routine}, Before: f.Now().Add(time.Hour), Limit: 5}
	for _, listing.Tag = range []string{"überblick", "ÜBERBLICK"} {
		if found := Must(f.DB.List(ctx, f.Workspace.ID, listing))(t); len(found) != 1 {
			t.Errorf("by the tag %s, found %v", listing.Tag, found)
		}
	}

	var letters []rune
	for r := 'A'; r < 0x600; r++ { // Latin, Greek, Cyrillic and Armenian.
		if unicode.IsUpper(r) {
			letters = append(letters, r)
		}
	}
	folded := Must(pgx.CollectOneRow(Must(f.DB.Query(ctx, `SELECT fold_case($1)`, string(letters)))(t), pgx.RowTo[string]))(t)
	if want := strings.ToLower(string(letters)); folded != want {
		t.Errorf("got  %s\nwant %s", folded, want)
	}
}
