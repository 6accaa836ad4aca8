package schemas

import "time"

// SignInArgs are what a person types to sign in.
type SignInArgs struct {
	Name     string `json:"name" validate:"notblank,max=100"`
	Password string `json:"password" validate:"required,max=200"`
	// Browser is the mark that the browser got at an earlier sign-in, or empty.
	Browser string `json:"-"`
}

// RedeemArgs use up a one-time link, and choose the name and password to sign in with.
type RedeemArgs struct {
	Token    string `json:"token" validate:"required,max=200"`
	Name     string `json:"name" validate:"notblank,max=100"`
	Password string `json:"password" validate:"min=10,max=200"`
}

// ChangePasswordArgs replace the caller's password.
type ChangePasswordArgs struct {
	Current  string `json:"current" validate:"required,max=200"`
	Password string `json:"password" validate:"min=10,max=200"`
	// Browser is the mark that the browser got at an earlier sign-in, or empty.
	Browser string `json:"-"`
}

// Membership is one person of an organization, seen from one of its workspaces.
type Membership struct {
	UserID ID     `json:"user_id"`
	Name   string `json:"name"`
	// Role is empty for someone who cannot reach the workspace.
	Role Role `json:"role"`
}

// Invitation is a link that lets one newcomer join.
type Invitation struct {
	ID        ID        `json:"id"`
	Role      Role      `json:"role"`
	Note      string    `json:"note"`
	ExpiresAt time.Time `json:"expires_at"`
}

// NewInvitation is an invitation with its address, which is shown only once.
type NewInvitation struct {
	Invitation
	URL string `json:"url"`
}

// MemberList is who is in a workspace, and who has been asked in.
type MemberList struct {
	Members     []Membership `json:"members"`
	Invitations []Invitation `json:"invitations"`
}

// InviteArgs describe an invitation.
type InviteArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Role        Role   `json:"role" validate:"required,oneof=admin member viewer" doc:"An admin reaches every workspace of the organization; the others, this one."`
	Note        string `json:"note,omitempty" validate:"max=100" doc:"Whom it is for."`
}

// MemberArgs name a member or an invitation.
type MemberArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	ID          string `json:"id" validate:"required,id" doc:"The user's id, or the invitation's."`
}

// SetRoleArgs change what a member may do.
type SetRoleArgs struct {
	MemberArgs
	Role Role `json:"role" validate:"required,oneof=owner admin member viewer none" doc:"Owner and admin hold in the whole organization; member, viewer and none in this workspace."`
}

// CreateBoundKeyArgs describe a new API key whose workspaces are given by id.
type CreateBoundKeyArgs struct {
	CreateKeyArgs
	// Vault is the workspace whose notes the vault toolset reaches. It defaults to the caller's first.
	Vault string `json:"vault,omitempty" validate:"max=200"`
}

// BoundKey is an API key with its vault.
type BoundKey struct {
	Credential
	// Vault is nil for a key that is not bound to one.
	Vault *ID `json:"vault,omitempty"`
}
