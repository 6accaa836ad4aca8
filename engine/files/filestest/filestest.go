// Package filestest adds notes, documents and objects to enginetest's fixture.
package filestest

import (
	"slices"
	"testing"

	"gyrus/engine"
	"gyrus/engine/documents"
	"gyrus/engine/enginetest"
	"gyrus/engine/objects"
	"gyrus/engine/vault"
	"gyrus/internal/fault"
	"gyrus/schemas"
)

// Fixture is an engine with every category. Its Person and Agent are bound to its workspace.
type Fixture struct {
	*enginetest.Fixture
	Vault     *vault.Vault
	Documents *documents.Library
	Objects   *objects.Graph
	// Unbound reaches every workspace.
	Unbound *enginetest.Fixture

	tb testing.TB
}

// New returns a fixture on an empty database.
func New(tb testing.TB, options ...func(*engine.Config)) *Fixture {
	tb.Helper()
	base := enginetest.New(tb, options...)
	f := &Fixture{Unbound: base, Vault: vault.New(base.Engine), Documents: documents.New(base.Engine), Objects: objects.New(base.Engine)}
	return f.Fresh(tb, schemas.Autonomous)
}

// Fresh returns a fixture for a test or subtest on a new workspace of the same engine.
func (f *Fixture) Fresh(tb testing.TB, mode schemas.ReviewMode) *Fixture {
	tb.Helper()
	fresh := *f
	fresh.tb, fresh.Fixture = tb, f.Unbound.Fresh(tb, mode)
	fresh.Person, fresh.Agent = vault.In(fresh.Person, fresh.Workspace.ID), vault.In(fresh.Agent, fresh.Workspace.ID)
	return &fresh
}

// Put writes a note.
func (f *Fixture) Put(caller schemas.Caller, path, content string) schemas.FileResult {
	f.tb.Helper()
	return enginetest.Must(f.Vault.Write(f.tb.Context(), caller, schemas.WriteNoteArgs{Path: path, Content: &content}))(f.tb)
}

// Note reads all of a note.
func (f *Fixture) Note(path string) schemas.Note {
	f.tb.Helper()
	return enginetest.Must(f.Vault.Whole(f.tb.Context(), f.Agent, schemas.ReadNoteArgs{Path: path}))(f.tb)
}

// Paths lists every note.
func (f *Fixture) Paths() (paths []string) {
	f.tb.Helper()
	for args := (schemas.PageArgs{}); ; {
		list := enginetest.Must(f.Vault.List(f.tb.Context(), f.Agent, args))(f.tb)
		if paths, args.Cursor = append(paths, list.Paths...), list.NextCursor; args.Cursor == "" {
			return paths
		}
	}
}

// Object reads an object.
func (f *Fixture) Object(name string) schemas.ObjectDetail {
	f.tb.Helper()
	return enginetest.Must(f.Objects.Get(f.tb.Context(), f.Agent, schemas.ObjectArgs{Object: name}))(f.tb)
}

// Equal checks a list.
func Equal[T comparable](tb testing.TB, what string, got []T, want ...T) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// Refused returns a function that checks that a command failed with a code.
func Refused[T any](_ T, err error) func(testing.TB, schemas.Code) schemas.Error {
	return func(tb testing.TB, code schemas.Code) schemas.Error {
		tb.Helper()
		if schemas.CodeOf(err) != code {
			tb.Fatalf("got the error %v, want one of code %s", err, code)
		}
		return *fault.Public(err)
	}
}
