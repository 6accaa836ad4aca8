package arguments_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"gyrus/internal/arguments"
	"gyrus/schemas"
)

// FuzzDecode checks that any JSON is read or refused as invalid, and that what was read reads back the same.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"workspace_id": 7, "learnings": "[{\"kind\": \"Fact\", \"tags\": \"a, b\", \"confidence\": \"0.9\"}]"}`,
		`{"query": "x", "kind": ["Fact", 1], "limit": "3", "explain": "true", "tags": "[\"a\""}`,
		`{"name": null, "env": {"A": 1}, "args": "one", "enabled": "null", "properties": "{\"a\": [{}]}", "limit": 1e300}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var values map[string]any
		if json.Unmarshal([]byte(text), &values) == nil {
			readsBack[schemas.ReflectArgs](t, values)
			readsBack[schemas.SearchArgs](t, values)
			readsBack[schemas.UpdateServerArgs](t, values)
			readsBack[schemas.CreateObjectArgs](t, values)
		}
	})
}

func readsBack[Args any](t *testing.T, values map[string]any) {
	plain := func(values map[string]any) (read map[string]any, err error) {
		var args Args
		if err := arguments.Decode(values, &args); err != nil {
			return nil, err
		}
		text, err := json.Marshal(args)
		if err != nil {
			return nil, err
		}
		return read, json.Unmarshal(text, &read)
	}
	first, err := plain(values)
	if schemas.CodeOf(err) == schemas.Invalid {
		return
	}
	if second, again := plain(first); err != nil || again != nil || !reflect.DeepEqual(first, second) {
		t.Fatalf("%v was read as %v (%v), and that as %v (%v)", values, first, err, second, again)
	}
}
