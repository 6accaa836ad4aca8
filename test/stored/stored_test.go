// Package stored checks that what each released version stored still opens whole.
//
// Each folder of testdata has one version's backup, its export of the workspace "demo",
// and what its REST routes answered. Add a folder for a new format, and never change one.
package stored

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/secrets"
	"gyrus/internal/store"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

// record is what a folder knows besides its backup and export. Its key and secret open nothing else.
type record struct {
	Key, Secret string
	// Answers has the JSON that each path gave.
	Answers map[string]any
}

// holds reports whether a JSON value has all of an earlier one. It may have gained fields.
func holds(now, was any) bool {
	switch was := was.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for name, value := range was {
			if !holds(object[name], value) {
				return false
			}
		}
		return object != nil
	case []any:
		list, _ := now.([]any)
		return slices.EqualFunc(list, was, holds)
	}
	return now == was
}

func lines(t *testing.T, text string) (values []any) {
	for line := range strings.Lines(text) {
		var value any
		enginetest.Must(0, json.Unmarshal([]byte(line), &value))(t)
		values = append(values, value)
	}
	return values
}

// checkExport fails the test unless the workspace has every record of an export, its header aside.
func checkExport(t *testing.T, s *Server, export string) {
	t.Helper()
	now := lines(t, s.Run("export", "--workspace", "demo"))
	renamed := strings.ReplaceAll(string(enginetest.Must(os.ReadFile(export))(t)), `"vigour":`, `"base_strength":`)
	for _, was := range lines(t, renamed)[1:] {
		if !slices.ContainsFunc(now, func(line any) bool { return holds(line, was) }) {
			t.Errorf("this is lost or changed: %.600v", was)
		}
	}
}

func TestEveryVersionOpensWhole(t *testing.T) {
	folders := enginetest.Must(filepath.Glob("testdata/*"))(t)
	if len(folders) == 0 {
		t.Fatal("there is no stored data")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			var kept record
			enginetest.Must(0, json.Unmarshal(enginetest.Must(os.ReadFile(filepath.Join(folder, "record.json")))(t), &kept))(t)
			export, database := filepath.Join(folder, "export.jsonl"), pgtest.URL(t)
			s := New(t, "GYRUS_DATABASE_URL="+database)
			s.Run("restore", filepath.Join(folder, "backup.zip"))
			checkExport(t, s, export) // Before the server starts, since it lets old memories decay.
			checkSecret(t, s, database, kept.Secret)

			s.Start()
			for path, was := range kept.Answers {
				if now := Decode[any](t, s.Send(kept.Key, "GET", path, "")); !holds(now, was) {
					t.Errorf("%s gave\n%v\nand once\n%v", path, now, was)
				}
			}
			if hits := Call[schemas.SearchResult](s.Connect(kept.Key), "search_memory", Args{"query": "runbook"}).Results; len(hits) == 0 {
				t.Error("a search finds nothing")
			}

			fresh := New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t))
			fresh.Run("import", export, "--workspace", fresh.Run("workspace", "create", "demo"))
			if got, want := len(lines(t, fresh.Run("export", "--workspace", "demo"))), len(lines(t, string(enginetest.Must(os.ReadFile(export))(t)))); got != want {
				t.Errorf("importing the export gave %d records of %d", got, want)
			}
		})
	}
}

func checkSecret(t *testing.T, s *Server, database, want string) {
	db := enginetest.Must(store.Open(t.Context(), database))(t)
	defer db.Close()
	var id schemas.ID
	var headers secrets.Sealed
	enginetest.Must(0, db.QueryRow(t.Context(), `SELECT id, headers FROM hub_servers WHERE type = 'http'`).Scan(&id, &headers))(t)
	if got, err := enginetest.Must(secrets.New("", s.Data))(t).Open(id, headers); got["X-Token"] != want {
		t.Errorf("the stored secret is %q (%v)", got, err)
	}
}
