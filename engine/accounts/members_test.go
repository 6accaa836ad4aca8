package accounts_test

import (
	"path"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

func (f *fixture) invite(by schemas.Caller, role schemas.Role) (schemas.NewInvitation, error) {
	return f.people.Invite(f.t.Context(), by, schemas.InviteArgs{WorkspaceID: "default", Role: role})
}

func (f *fixture) join(name string, role schemas.Role) schemas.Caller {
	f.t.Helper()
	secret := enginetest.Must(f.redeem(enginetest.Must(f.invite(f.Person, role))(f.t).URL, name, password))(f.t)
	return enginetest.Must(f.people.Session(f.t.Context(), secret))(f.t).Caller()
}

func named(id schemas.ID) schemas.MemberArgs {
	return schemas.MemberArgs{WorkspaceID: "default", ID: id.String()}
}

func (f *fixture) setRole(by, of schemas.Caller, role schemas.Role) (schemas.Membership, error) {
	return f.people.SetRole(f.t.Context(), by, schemas.SetRoleArgs{MemberArgs: named(of.UserID), Role: role})
}

func TestRolesBoundPeopleAndTheirKeys(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	other := f.Fresh(t, schemas.Autonomous).Workspace.ID.String()
	admin, bo := f.join("Cy", schemas.Admin), f.join("Bo", schemas.Viewer)
	key := enginetest.Must(f.CreateKey(ctx, bo, schemas.CreateKeyArgs{Name: "bo's", Access: schemas.Manage}))(t)
	f.want("")(f.Authorize(ctx, admin, other, schemas.Manage))
	f.want(schemas.NotFound)(f.Authorize(ctx, bo, other, schemas.Read))
	f.want(schemas.Forbidden)(f.Authorize(ctx, key.Caller(), "default", schemas.Write))
	f.want("")(f.setRole(admin, bo, schemas.Member))
	f.want("")(f.Authorize(ctx, key.Caller(), "default", schemas.Write))

	stranger, _ := f.Stranger()
	f.want(schemas.Forbidden)(f.setRole(bo, bo, schemas.Admin))
	f.want(schemas.Forbidden)(f.setRole(f.Key(schemas.Manage), bo, schemas.Admin))
	f.want(schemas.Forbidden)(f.setRole(admin, admin, schemas.Owner))
	f.want(schemas.Forbidden)(f.people.Remove(ctx, admin, named(f.Person.ID)))
	f.want(schemas.NotFound)(f.setRole(f.Person, stranger, schemas.Member))
	f.want(schemas.NotFound)(f.setRole(stranger, bo, schemas.Viewer))
	f.want(schemas.Conflict)(f.setRole(f.Person, f.Person, schemas.Admin))
	f.want(schemas.Conflict)(f.people.Remove(ctx, f.Person, named(f.Person.ID)))

	f.want("")(f.setRole(admin, bo, "none"))
	f.want(schemas.NotFound)(f.Authorize(ctx, key.Caller(), "default", schemas.Read))
	f.want("")(f.invite(admin, schemas.Member))
	for caller, want := range map[*schemas.Caller][2]int{&admin: {3, 1}, &f.Agent: {2, 0}} {
		list := enginetest.Must(f.people.Members(ctx, *caller, schemas.WorkspaceArgs{WorkspaceID: "default"}))(t)
		if [2]int{len(list.Members), len(list.Invitations)} != want {
			t.Errorf("%s sees %+v", caller.Name, list)
		}
	}
	f.want("")(f.people.Remove(ctx, admin, named(bo.ID)))
	f.want(schemas.Unauthorized)(f.signIn("Bo", password, "home"))
	f.want(schemas.Unauthorized)(f.Authenticate(ctx, key.Key, ""))
}

func TestInvitations(t *testing.T) {
	f := newFixture(t)
	link := func(by schemas.Caller) schemas.NewInvitation { return enginetest.Must(f.invite(by, schemas.Member))(t) }
	f.want(schemas.Invalid)(f.invite(f.Person, schemas.Owner))
	f.want(schemas.Forbidden)(f.invite(f.Key(schemas.Manage), schemas.Member))

	first := link(f.Person)
	f.want(schemas.Conflict)(f.redeem(first.URL, "ana", password))
	f.want("")(f.redeem(first.URL, "Bo", password))
	f.want(schemas.NotFound)(f.redeem(first.URL, "Di", password))

	withdrawn := link(f.Person)
	f.want("")(f.people.Withdraw(t.Context(), f.Person, named(withdrawn.ID)))
	f.want(schemas.NotFound)(f.redeem(withdrawn.URL, "Di", password))

	admin := f.join("Cy", schemas.Admin)
	orphan, stale := link(admin), link(f.Person)
	f.want("")(f.setRole(f.Person, admin, schemas.Member))
	f.want(schemas.NotFound)(f.redeem(orphan.URL, "Di", password))
	f.Advance(7 * 24 * time.Hour)
	f.want(schemas.NotFound)(f.redeem(stale.URL, "Di", password))
}

func TestAKeyIsBoundToTheVaultChosen(t *testing.T) {
	f := newFixture(t)
	first, second := f.Workspace.ID.String(), f.Fresh(t, schemas.Autonomous).Workspace.ID.String()
	create := func(workspaces ...string) (schemas.NewKey, error) {
		key := schemas.CreateKeyArgs{Name: "notes", Tools: []string{"vault"}, Workspaces: workspaces}
		return f.people.CreateKey(t.Context(), f.Person, schemas.CreateBoundKeyArgs{CreateKeyArgs: key, Vault: second})
	}
	f.want(schemas.Invalid)(create(first))
	f.want("")(create())
	f.want("")(create(first, second))
	keys := enginetest.Must(f.people.Keys(t.Context(), f.Person))(t)
	if len(keys) != 3 || keys[0].Vault.String() != second || keys[1].Vault.String() != second || keys[2].Vault != nil {
		t.Errorf("the keys are %+v", keys)
	}
}

func TestAnAdminsLinkOpensNoMoreThanTheAdminHas(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	admin, bo := f.join("Cy", schemas.Admin), f.join("Bo", schemas.Viewer)
	link := func(by, of schemas.Caller) (string, error) {
		_, made, err := f.people.MemberPasswordLink(ctx, by, named(of.UserID))
		return made, err
	}
	f.want(schemas.Forbidden)(link(admin, f.Person))
	f.want(schemas.Forbidden)(link(bo, admin))
	f.want("")(f.redeem(enginetest.Must(link(admin, bo))(t), "Bo", "another long one"))

	early := enginetest.Must(link(admin, bo))(t)
	f.want("")(f.setRole(f.Person, bo, schemas.Owner))
	f.want(schemas.NotFound)(f.redeem(early, "Bo", password))

	stranger, _ := f.Stranger()
	f.want("")(f.people.Join(ctx, stranger, path.Base(enginetest.Must(f.invite(admin, schemas.Viewer))(t).URL)))
	f.want(schemas.Forbidden)(link(f.Person, stranger))
}

func TestARoleInOneWorkspaceLeavesTheOthers(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	other := f.Fresh(t, schemas.Autonomous).Workspace.ID.String()
	admin := f.join("Cy", schemas.Admin)
	token := path.Base(enginetest.Must(f.invite(f.Person, schemas.Viewer))(t).URL)
	f.want(schemas.Conflict)(f.people.Join(ctx, admin, token))
	f.want("")(f.setRole(f.Person, admin, "none"))
	f.want("")(f.Authorize(ctx, admin, other, schemas.Manage))
	f.want(schemas.NotFound)(f.Authorize(ctx, admin, "default", schemas.Read))
	f.want("")(f.people.Join(ctx, admin, token))
	f.want("")(f.Authorize(ctx, admin, "default", schemas.Read))
	f.want(schemas.NotFound)(f.people.Join(ctx, admin, token))
}
