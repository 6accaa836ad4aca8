package schemas

// NoArgs are the arguments of a command that takes none.
type NoArgs struct{}

// WorkspacePageArgs are the arguments of list_workspaces.
type WorkspacePageArgs struct {
	Query  string `json:"query,omitempty" validate:"max=200" doc:"Only workspaces with this in their name."`
	Cursor string `json:"cursor,omitempty" validate:"omitempty,id" doc:"The next_cursor of the page before."`
}

// WorkspaceList is the result of list_workspaces.
type WorkspaceList struct {
	Organizations       []OrganizationEntry `json:"organizations"`
	DefaultWorkspaceID  *ID                 `json:"default_workspace_id"`
	SelectedWorkspaceID *ID                 `json:"selected_workspace_id"`
	// PersonalWorkspaceID is where what applies in every project is kept.
	PersonalWorkspaceID ID `json:"personal_workspace_id,omitzero"`
	// NextCursor is set when there are more workspaces than one page holds.
	NextCursor string `json:"next_cursor,omitempty"`
}

// OrganizationEntry is an organization with the workspaces that the caller reaches.
type OrganizationEntry struct {
	ID         ID               `json:"id"`
	Name       string           `json:"name"`
	Role       Role             `json:"role"`
	Workspaces []WorkspaceEntry `json:"workspaces"`
}

// WorkspaceEntry is one workspace in a list.
type WorkspaceEntry struct {
	ID         ID         `json:"id"`
	Name       string     `json:"name"`
	Role       Role       `json:"role"`
	Access     Level      `json:"access"`
	ReviewMode ReviewMode `json:"review_mode"`
	// DocumentCount is the number of active memories.
	DocumentCount int `json:"document_count"`
}

// WorkspaceArgs name a workspace.
type WorkspaceArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
}

// Selection is the result of select_workspace.
type Selection struct {
	SelectedWorkspaceID ID     `json:"selected_workspace_id"`
	Name                string `json:"name"`
}

// ContextArgs are the arguments of get_workspace_context.
type ContextArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Topic       string `json:"topic,omitempty" validate:"max=4000" doc:"What you are about to work on. Without it you get the newest Routines and Facts."`
}

// WorkspaceContext is the result of get_workspace_context.
type WorkspaceContext struct {
	Workspace Workspace `json:"workspace"`
	// PersonalWorkspaceID is set in a project's workspace. Items from there are marked as personal.
	PersonalWorkspaceID ID `json:"personal_workspace_id,omitzero"`
	// Profile is what is current and lasting about the user or project, apart from what is pinned.
	Profile []Excerpt `json:"profile"`
	// LastSession is where the last session ended, or null.
	LastSession *Excerpt  `json:"last_session"`
	Pinned      []Summary `json:"pinned"`
	Routines    []Summary `json:"routines"`
	Facts       []Summary `json:"facts"`
	Stats       Stats     `json:"stats"`
	Pending     []Summary `json:"pending"`
}

// Excerpt is a part of a memory, with the day from which it holds.
type Excerpt struct {
	ID   ID     `json:"id"`
	Text string `json:"text"`
	Date string `json:"date"`
	// Personal marks what comes from the personal workspace.
	Personal bool `json:"personal,omitempty"`
}

// Stats counts a workspace's memories. ByKind counts only the active ones.
type Stats struct {
	Active   int            `json:"active"`
	ByKind   map[Kind]int   `json:"by_kind"`
	ByStatus map[Status]int `json:"by_status"`
}

// CreateWorkspaceArgs describe a new workspace.
type CreateWorkspaceArgs struct {
	Name       string     `json:"name" validate:"notblank,max=100"`
	ReviewMode ReviewMode `json:"review_mode,omitempty" validate:"omitempty,oneof=autonomous review"`
	// OrganizationID defaults to the first organization that the caller administers.
	OrganizationID string `json:"organization_id,omitempty" validate:"omitempty,id"`
}

// CreateKeyArgs describe a new API key.
type CreateKeyArgs struct {
	Name string `json:"name" validate:"notblank,max=100"`
	// Access defaults to Write.
	Access Level `json:"access,omitempty" validate:"omitempty,oneof=read write manage"`
	// Workspaces are ids or names. None means all of the user's, later ones too.
	Workspaces []string `json:"workspaces,omitempty" validate:"max=100,dive,notblank,max=200"`
	// Tools defaults to the memory toolset.
	Tools       []string `json:"tools,omitempty" validate:"max=10,dive,oneof=memory vault documents graph agents hub"`
	NoRateLimit bool     `json:"no_rate_limit,omitempty"`
}

// NewKey is an API key with its secret, which is shown only once.
type NewKey struct {
	Credential
	Key string `json:"key"`
}

// UpdateWorkspaceArgs change a workspace. An empty field leaves that setting alone.
type UpdateWorkspaceArgs struct {
	WorkspaceID string     `json:"workspace_id" validate:"notblank,max=200"`
	Name        string     `json:"name,omitempty" validate:"max=100"`
	ReviewMode  ReviewMode `json:"review_mode,omitempty" validate:"omitempty,oneof=autonomous review"`
}
