package schemas

import (
	"time"
)

// Level is how much a credential may do.
type Level string

// The levels, each including those before it.
const (
	Read   Level = "read"
	Write  Level = "write"
	Manage Level = "manage"
)

// Role is a user's standing in an organization or a workspace. An organization's
// owners and admins have that role in all its workspaces; its members reach
// those in which they were given one.
type Role string

// The roles.
const (
	Owner  Role = "owner"
	Admin  Role = "admin"
	Member Role = "member"
	Viewer Role = "viewer"
)

// Administers reports whether the role may change settings and members.
func (r Role) Administers() bool { return r == Owner || r == Admin }

// ReviewMode says whether a workspace's agents write without a person's approval.
type ReviewMode string

// The review modes.
const (
	Autonomous ReviewMode = "autonomous"
	Review     ReviewMode = "review"
)

// User is a person with an account.
type User struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
}

// Workspace is one set of memories, as one caller sees it.
type Workspace struct {
	ID               ID         `json:"id"`
	Name             string     `json:"name"`
	ReviewMode       ReviewMode `json:"review_mode"`
	OrganizationID   ID         `json:"organization_id"`
	OrganizationName string     `json:"-"`
	OrganizationRole Role       `json:"-"`
	Role             Role       `json:"role"`
	// Stamp is the change counter when the workspace was read.
	Stamp int64 `json:"-"`
	// IsProject is set if the workspace is a project's. ProjectRemote is that one's remote, if it has any.
	IsProject     bool   `json:"-"`
	ProjectRemote string `json:"-"`
	// PersonalOf is the user whose personal workspace it is, or zero.
	PersonalOf ID `json:"-"`
	// NextExpiry is the earliest ExpiresAt of its active memories, or zero.
	NextExpiry time.Time `json:"-"`
}

// Caller is who a command runs for: a credential, or a person in the dashboard or the CLI.
type Caller struct {
	// ID is the credential's id, or the user's for a person.
	ID     ID
	UserID ID
	Name   string
	// Person is set when a person, not an agent, is at the keyboard.
	Person bool
	Level  Level
	// Workspaces limits the caller to some of the user's workspaces. Nil means all.
	Workspaces []ID
	Toolsets   []string
	// Selected is the workspace that select_workspace chose.
	Selected ID
	// OwnSelection is set if the client keeps the selection, so that the credential's must not change.
	OwnSelection bool
	NoRateLimit  bool
	// Tool is the built-in tool that is being called, if the tool switches apply to the call.
	Tool string
}

// WorkspaceHeader names the workspace for one MCP request, in place of the credential's selection.
const WorkspaceHeader = "Gyrus-Workspace"

// AsPerson returns the caller for a user who acts directly.
func (u User) AsPerson() Caller {
	return Caller{ID: u.ID, UserID: u.ID, Name: u.Name, Person: true, Level: Manage}
}

// CredentialKind tells API keys from OAuth grants.
type CredentialKind string

// The kinds of credential.
const (
	APIKey CredentialKind = "key"
	Grant  CredentialKind = "oauth"
	// PersonKey is the API key by which the command line acts as its user, with a person's authority.
	PersonKey CredentialKind = "person"
	// Session stands for a person who is signed in to the dashboard. It is never stored as a credential.
	Session CredentialKind = "session"
)

// Toolsets names every toolset.
var Toolsets = []string{"memory", "vault", "documents", "graph", "agents", "hub"}

// Credential is an API key or an OAuth grant, without its secret.
type Credential struct {
	ID     ID             `json:"id"`
	UserID ID             `json:"user_id"`
	Kind   CredentialKind `json:"kind"`
	Name   string         `json:"name"`
	// Hint is the start of a key, by which a person can tell it.
	Hint        string   `json:"hint,omitempty"`
	Level       Level    `json:"access"`
	Workspaces  []ID     `json:"workspaces"`
	Toolsets    []string `json:"tools"`
	NoRateLimit bool     `json:"no_rate_limit"`
	// MCPOff keeps the credential from the MCP endpoint without revoking it.
	MCPOff    bool      `json:"mcp_off"`
	Selected  ID        `json:"-"`
	CreatedAt time.Time `json:"created_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// Caller returns the caller that acts with the credential.
func (c Credential) Caller() Caller {
	if c.Kind == PersonKey {
		return User{ID: c.UserID, Name: c.Name}.AsPerson()
	}
	return Caller{
		ID: c.ID, UserID: c.UserID, Name: c.Name, Person: c.Kind == Session, Level: c.Level, Workspaces: c.Workspaces,
		Toolsets: c.Toolsets, Selected: c.Selected, NoRateLimit: c.NoRateLimit,
	}
}
