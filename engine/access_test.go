package engine_test

import (
	"strings"
	"testing"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestAccess(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	ctx := t.Context()
	other := f.Fresh(t, schemas.Autonomous)
	ours, elsewhere := f.Fact("Builds run on Debian 12").ID, other.Fact("Invoices are sent every Friday").ID

	t.Run("what a caller cannot reach looks absent", func(t *testing.T) {
		stranger, _ := f.Stranger()
		bound := Must(f.CreateKey(ctx, f.Person, schemas.CreateKeyArgs{Name: "bound", Workspaces: []string{other.Workspace.Name}}))(t).Caller()
		for _, caller := range []schemas.Caller{stranger, bound, {}} {
			_, err := f.Search(ctx, caller, schemas.SearchArgs{Query: "Debian", WorkspaceID: f.Workspace.ID.String()})
			wantFailure(t, err, schemas.NotFound)
			_, err = f.Get(ctx, caller, schemas.GetArgs{ID: ours.String()})
			wantFailure(t, err, schemas.NotFound)
			wantFailure(t, manage(t, f, caller, "forget", ours), schemas.NotFound)
			_, err = f.SelectWorkspace(ctx, caller, schemas.WorkspaceArgs{WorkspaceID: f.Workspace.ID.String()})
			wantFailure(t, err, schemas.NotFound)
		}
	})

	t.Run("a read key changes nothing", func(t *testing.T) {
		reader := f.Key(schemas.Read)
		_, err := f.Draft(ctx, reader, schemas.DraftArgs{WorkspaceID: f.Workspace.Name, Learning: Learning(schemas.Fact, "The cat is called Miso")})
		wantFailure(t, err, schemas.Forbidden, "write")
		wantFailure(t, manage(t, f, reader, "pin", ours), schemas.Forbidden)
	})

	t.Run("a selection is kept on the key, and revoking ends it", func(t *testing.T) {
		key := Must(f.CreateKey(ctx, f.Person, schemas.CreateKeyArgs{Name: "laptop"}))(t)
		Must(f.SelectWorkspace(ctx, key.Caller(), schemas.WorkspaceArgs{WorkspaceID: strings.ToUpper(other.Workspace.Name)}))(t)
		again := Must(f.Authenticate(ctx, key.Key, ""))(t).Caller()
		if got := Must(f.Search(ctx, again, schemas.SearchArgs{Query: "invoices"}))(t).Results; len(got) != 1 || got[0].ID != elsewhere {
			t.Errorf("a search with no workspace gave %+v", got)
		}
		if tables := f.TablesHolding(key.Key); len(tables) > 0 {
			t.Errorf("the key is readable in %v", tables)
		}
		Must(f.Revoke(ctx, f.Person, key.ID))(t)
		_, err := f.Authenticate(ctx, key.Key, "")
		wantFailure(t, err, schemas.Unauthorized)
	})

	t.Run("deleting a workspace takes all of it and nothing else", func(t *testing.T) {
		args := schemas.WorkspaceArgs{WorkspaceID: other.Workspace.Name}
		_, err := f.DeleteWorkspace(ctx, f.Agent, args)
		wantFailure(t, err, schemas.Forbidden)
		Must(f.DeleteWorkspace(ctx, f.Person, args))(t)
		if tables := f.TablesHolding("invoices"); len(tables) > 0 || !found(f, "Debian", ours) {
			t.Errorf("its text is in %v, or the other workspace lost a memory", tables)
		}
	})
}

func TestASharedLookupGrantsNothingMore(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	id := f.Workspace.ID.String()
	stranger, theirs := f.Stranger()
	narrowed := f.Agent
	narrowed.Workspaces = []schemas.ID{}
	for name, second := range map[string]struct {
		caller    schemas.Caller
		workspace string
		want      schemas.Code
	}{
		"another user":      {stranger, id, schemas.NotFound},
		"another workspace": {f.Agent, theirs.ID.String(), schemas.NotFound},
		"fewer workspaces":  {narrowed, id, schemas.NotFound},
		"a lower level":     {f.Key(schemas.Read), id, schemas.Forbidden},
	} {
		ctx := engine.SharingLookup(t.Context())
		Must(f.Authorize(ctx, f.Agent, id, schemas.Write))(t)
		if _, err := f.Authorize(ctx, second.caller, second.workspace, schemas.Write); schemas.CodeOf(err) != second.want {
			t.Errorf("%s: got %v, want %s", name, err, second.want)
		}
	}

	ctx := engine.SharingLookup(t.Context())
	stamp := func() int64 { return Must(f.Authorize(ctx, f.Agent, id, schemas.Write))(t).Stamp }
	first := stamp()
	f.Fact("Builds run on Debian 12")
	if second, third := stamp(), stamp(); second != first || third <= first {
		t.Errorf("got the stamps %d, %d and %d; only the second should be the first's", first, second, third)
	}
}
