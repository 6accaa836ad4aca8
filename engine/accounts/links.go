package accounts

import (
	"context"
	"slices"
	"strings"
	"time"

	"gyrus/internal/auth"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// LinkPath is where a one-time link leads, before its token.
const LinkPath = "/welcome/"

const (
	passwordLinkLifetime = 24 * time.Hour
	invitationLifetime   = 7 * 24 * time.Hour
)

var errDeadLink = schemas.Errorf(schemas.NotFound, "this link has been used or has expired; ask whoever gave it to you for a new one")

// UserByName returns the user who signs in under a name, or NotFound.
func (a *Accounts) UserByName(ctx context.Context, name string) (schemas.ID, error) {
	login, err := a.engine.DB.LoginByName(ctx, name)
	return login.UserID, err
}

// Users returns everyone who has a password. It is for the operator, so it takes no caller.
func (a *Accounts) Users(ctx context.Context) ([]schemas.User, error) {
	return a.engine.DB.Accounts(ctx)
}

// PasswordLink returns a link that sets a user's password, once. It is for the operator, so it takes no caller.
func (a *Accounts) PasswordLink(ctx context.Context, user schemas.ID) (string, error) {
	made, err := a.createLink(ctx, store.SignInLink{UserID: user}, passwordLinkLifetime)
	return made.URL, err
}

// HasPassword reports whether a user can sign in.
func (a *Accounts) HasPassword(ctx context.Context, user schemas.User) (bool, error) {
	found, err := a.UserByName(ctx, user.Name)
	if schemas.CodeOf(err) == schemas.NotFound {
		return false, nil
	}
	return found == user.ID, err
}

func (a *Accounts) createLink(ctx context.Context, link store.SignInLink, lifetime time.Duration) (schemas.NewInvitation, error) {
	token, now := auth.NewSecret(""), a.engine.Now()
	link.ID, link.ExpiresAt = schemas.NewID(), now.Add(lifetime)
	made := schemas.NewInvitation{Invitation: link.Invitation, URL: a.engine.PublicURL + LinkPath + token}
	return made, a.engine.DB.CreateSignInLink(ctx, auth.Hash(token), link, now)
}

// Offer is what a one-time link would do.
type Offer struct {
	// Name is whose password it sets, or who sent the invitation.
	Name string
	// Resets is set if that user has a password already. Their name then stays as it is.
	Resets bool
	// Workspace and Role are set for an invitation.
	Workspace schemas.Workspace
	Role      schemas.Role

	link store.SignInLink
}

// Offer describes a link without using it up, or fails with NotFound. An
// invitation dies when its sender may no longer invite.
func (a *Accounts) Offer(ctx context.Context, token string) (Offer, error) {
	link, err := a.engine.DB.SignInLink(ctx, auth.Hash(token), a.engine.Now())
	offer := Offer{Name: link.UserName, Role: link.Role, link: link}
	if err == nil && link.WorkspaceID != nil {
		offer.Workspace, err = a.administer(ctx, schemas.User{ID: link.UserID}.AsPerson(), link.WorkspaceID.String())
	} else if err == nil {
		offer.Resets, err = a.HasPassword(ctx, schemas.User{ID: link.UserID, Name: link.UserName})
	}
	if code := schemas.CodeOf(err); code == schemas.NotFound || code == schemas.Forbidden {
		return Offer{}, errDeadLink
	}
	return offer, err
}

// Redeem uses up a link, and returns the secret of a new session. If it fails, the link still works.
func (a *Accounts) Redeem(ctx context.Context, args schemas.RedeemArgs) (secret string, err error) {
	if err := validate.Struct(args); err != nil {
		return "", err
	}
	offer, err := a.Offer(ctx, args.Token)
	if err != nil {
		return "", err
	}
	user, invited := schemas.User{ID: offer.link.UserID, Name: strings.TrimSpace(args.Name)}, offer.Role != ""
	switch {
	case invited:
		user.ID = schemas.NewID()
	case offer.Resets && !strings.EqualFold(user.Name, offer.Name):
		return "", schemas.Errorf(schemas.Invalid, "this link sets the password of %s, and cannot change the name", offer.Name)
	case offer.Resets:
		user.Name = offer.Name
	}
	login, err := a.newLogin(ctx, user.ID, args.Password)
	if err != nil {
		return "", err
	}
	err = a.engine.DB.InTx(ctx, func(q store.Queries) error {
		err := offer.useUp(ctx, q)
		if err == nil && invited {
			if err = q.CreateUser(ctx, user); err == nil {
				err = assign(ctx, q, offer.Workspace, schemas.Membership{UserID: user.ID}, offer.Role)
			}
		}
		if err == nil {
			err = q.SaveLogin(ctx, user.Name, login)
		}
		if err == nil {
			secret, err = a.openSession(ctx, q, user.ID)
		}
		return err
	})
	return secret, err
}

func (o Offer) useUp(ctx context.Context, q store.Queries) error {
	err := q.DeleteSignInLink(ctx, o.link.WorkspaceID, o.link.ID)
	if schemas.CodeOf(err) == schemas.NotFound {
		return errDeadLink
	}
	return err
}

// rolesByRights lists the roles, the weakest first.
var rolesByRights = []schemas.Role{schemas.Viewer, schemas.Member, schemas.Admin, schemas.Owner}

// Join uses up an invitation for a person who has an account. It never lowers their role: an invitation
// that would give them nothing is refused, and still works for someone else.
func (a *Accounts) Join(ctx context.Context, caller schemas.Caller, token string) (schemas.Workspace, error) {
	offer, err := a.Offer(ctx, token)
	if err != nil {
		return schemas.Workspace{}, err
	}
	if !caller.Person || offer.Role == "" {
		return schemas.Workspace{}, schemas.Errorf(schemas.Forbidden, "only a person can join, and only with an invitation")
	}
	return offer.Workspace, a.engine.DB.InTx(ctx, func(q store.Queries) error {
		members, err := lockMembers(ctx, q, offer.Workspace)
		if err != nil {
			return err
		}
		member := schemas.Membership{UserID: caller.UserID}
		if at := slices.IndexFunc(members, func(m schemas.Membership) bool { return m.UserID == caller.UserID }); at >= 0 {
			member = members[at]
		}
		if slices.Index(rolesByRights, member.Role) >= slices.Index(rolesByRights, offer.Role) {
			return schemas.Errorf(schemas.Conflict, "you are already in %s as %s, so the invitation is left for someone else", offer.Workspace.Name, member.Role)
		}
		if err := offer.useUp(ctx, q); err != nil {
			return err
		}
		return assign(ctx, q, offer.Workspace, member, offer.Role)
	})
}
