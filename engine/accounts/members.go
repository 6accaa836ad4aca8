package accounts

import (
	"context"
	"slices"
	"strings"

	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// noRole, given to SetRole, keeps a member in the organization but out of the workspace.
const noRole schemas.Role = "none"

var errNotAdmin = schemas.Errorf(schemas.Forbidden, "only an owner or admin who is signed in can change the members")

// administer is Authorize for a person who runs the workspace's organization.
// Keys are refused: an agent could otherwise invite itself in as a person.
func (a *Accounts) administer(ctx context.Context, caller schemas.Caller, idOrName string) (schemas.Workspace, error) {
	workspace, err := a.engine.Authorize(ctx, caller, idOrName, schemas.Read)
	if err == nil && (!caller.Person || !workspace.OrganizationRole.Administers()) {
		err = errNotAdmin
	}
	return workspace, err
}

// Members lists a workspace's people. It needs Read. Those who may change the
// members also see the rest of the organization, and the open invitations.
func (a *Accounts) Members(ctx context.Context, caller schemas.Caller, args schemas.WorkspaceArgs) (list schemas.MemberList, err error) {
	workspace, err := a.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	if list.Members, err = a.engine.DB.Members(ctx, workspace); err != nil {
		return list, err
	}
	if caller.Person && workspace.OrganizationRole.Administers() {
		list.Invitations, err = a.engine.DB.Invitations(ctx, workspace.ID, a.engine.Now())
		return list, err
	}
	list.Members = slices.DeleteFunc(list.Members, func(m schemas.Membership) bool { return m.Role == "" })
	list.Invitations = []schemas.Invitation{}
	return list, nil
}

// Invite makes a link with which one newcomer can join.
func (a *Accounts) Invite(ctx context.Context, caller schemas.Caller, args schemas.InviteArgs) (schemas.NewInvitation, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.NewInvitation{}, err
	}
	workspace, err := a.administer(ctx, caller, args.WorkspaceID)
	if err != nil {
		return schemas.NewInvitation{}, err
	}
	invitation := schemas.Invitation{Role: args.Role, Note: strings.TrimSpace(args.Note)}
	return a.createLink(ctx, store.SignInLink{Invitation: invitation, UserID: caller.UserID, WorkspaceID: &workspace.ID}, invitationLifetime)
}

// Withdraw ends an invitation.
func (a *Accounts) Withdraw(ctx context.Context, caller schemas.Caller, args schemas.MemberArgs) (schemas.NoArgs, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.NoArgs{}, err
	}
	workspace, err := a.administer(ctx, caller, args.WorkspaceID)
	if err != nil {
		return schemas.NoArgs{}, err
	}
	return schemas.NoArgs{}, a.engine.DB.DeleteSignInLink(ctx, &workspace.ID, parse.ID(args.ID))
}

// SetRole changes a member's role, which their keys follow from the next request on.
func (a *Accounts) SetRole(ctx context.Context, caller schemas.Caller, args schemas.SetRoleArgs) (schemas.Membership, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Membership{}, err
	}
	return a.changeMember(ctx, caller, args.MemberArgs, args.Role, func(q store.Queries, w schemas.Workspace, member schemas.Membership) error {
		return assign(ctx, q, w, member, args.Role)
	})
}

// Remove takes a member out of the workspace's whole organization. What they wrote stays.
func (a *Accounts) Remove(ctx context.Context, caller schemas.Caller, args schemas.MemberArgs) (schemas.Membership, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Membership{}, err
	}
	return a.changeMember(ctx, caller, args, noRole, func(q store.Queries, w schemas.Workspace, member schemas.Membership) error {
		return q.RemoveMember(ctx, w.OrganizationID, member.UserID, a.engine.Now())
	})
}

// MemberPasswordLink returns a member with a link that sets their password, once. Whoever has the link can
// become that member, so the caller must have every right that the member has.
func (a *Accounts) MemberPasswordLink(ctx context.Context, caller schemas.Caller, args schemas.MemberArgs) (member schemas.Membership, link string, err error) {
	if err := validate.Struct(args); err != nil {
		return member, "", err
	}
	workspace, err := a.administer(ctx, caller, args.WorkspaceID)
	if err != nil {
		return member, "", err
	}
	members, err := a.engine.DB.Members(ctx, workspace)
	if err != nil {
		return member, "", err
	}
	if member, err = mayChange(members, caller.UserID, parse.ID(args.ID), noRole); err != nil {
		return member, "", err
	}
	organizations, err := a.engine.DB.CountOrganizations(ctx, member.UserID)
	if err != nil {
		return member, "", err
	}
	if organizations > 1 {
		return member, "", schemas.Errorf(schemas.Forbidden, "%s also belongs to another organization, so only whoever runs the server can make their link", member.Name)
	}
	link, err = a.PasswordLink(ctx, member.UserID)
	return member, link, err
}

// lockMembers returns the people of a workspace's organization, whom nobody else can change until the transaction ends.
func lockMembers(ctx context.Context, q store.Queries, workspace schemas.Workspace) ([]schemas.Membership, error) {
	if err := q.LockMembers(ctx, workspace.OrganizationID); err != nil {
		return nil, err
	}
	return q.Members(ctx, workspace)
}

// changeMember runs a change that leaves a member with a role, if the caller may make it.
func (a *Accounts) changeMember(
	ctx context.Context, caller schemas.Caller, args schemas.MemberArgs, role schemas.Role,
	change func(store.Queries, schemas.Workspace, schemas.Membership) error,
) (member schemas.Membership, err error) {
	workspace, err := a.administer(ctx, caller, args.WorkspaceID)
	if err != nil {
		return member, err
	}
	err = a.engine.DB.InTx(ctx, func(q store.Queries) error {
		members, err := lockMembers(ctx, q, workspace)
		if err != nil {
			return err
		}
		if member, err = mayChange(members, caller.UserID, parse.ID(args.ID), role); err != nil {
			return err
		}
		return change(q, workspace, member)
	})
	if member.Role = role; role == noRole {
		member.Role = ""
	}
	return member, err
}

// mayChange returns the member whom the caller wants to give a role.
func mayChange(members []schemas.Membership, caller, user schemas.ID, role schemas.Role) (schemas.Membership, error) {
	byID, owners := map[schemas.ID]schemas.Membership{}, 0
	for _, m := range members {
		if byID[m.UserID] = m; m.Role == schemas.Owner {
			owners++
		}
	}
	member, found := byID[user]
	switch {
	case !byID[caller].Role.Administers():
		return member, errNotAdmin
	case !found:
		return member, schemas.Errorf(schemas.NotFound, "there is no such member")
	case (member.Role == schemas.Owner || role == schemas.Owner) && byID[caller].Role != schemas.Owner:
		return member, schemas.Errorf(schemas.Forbidden, "only an owner can make or change an owner")
	case member.Role == schemas.Owner && role != schemas.Owner && owners == 1:
		return member, schemas.Errorf(schemas.Conflict, "the organization needs an owner; make someone else one first")
	}
	return member, nil
}

// assign gives someone a role. An owner or admin who gets a lesser one here stays a member of every other workspace.
func assign(ctx context.Context, q store.Queries, w schemas.Workspace, member schemas.Membership, role schemas.Role) error {
	user := member.UserID
	// A password link that an admin made must not open the rights that the member gets later.
	if err := q.DeletePasswordLinks(ctx, user); err != nil {
		return err
	}
	if role.Administers() {
		return q.SetOrganizationRole(ctx, w.OrganizationID, user, role)
	}
	if err := q.SetOrganizationRole(ctx, w.OrganizationID, user, schemas.Member); err != nil {
		return err
	}
	if member.Role.Administers() {
		if err := q.SetRoleEverywhere(ctx, w.OrganizationID, user, schemas.Member); err != nil {
			return err
		}
	}
	if role == noRole {
		return q.DropWorkspaceRole(ctx, w.ID, user)
	}
	return q.SetWorkspaceRole(ctx, w.ID, user, role)
}

// Workspaces returns those that the caller reaches, the default one first.
func (a *Accounts) Workspaces(ctx context.Context, caller schemas.Caller) ([]schemas.Workspace, error) {
	return a.engine.DB.Workspaces(ctx, caller)
}

// MayCreateWorkspace reports whether the caller's user administers an organization.
func (a *Accounts) MayCreateWorkspace(ctx context.Context, caller schemas.Caller) (bool, error) {
	administered, err := a.engine.DB.AdministeredOrganizations(ctx, caller.UserID)
	return len(administered) > 0, err
}
