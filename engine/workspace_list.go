package engine

import (
	"context"
	"slices"
	"strings"

	"gyrus/internal/auth"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// A page of workspaces has about pageBytes, and each entry takes entryBytes beside its name.
const pageBytes, entryBytes = 6000, 135

// ListWorkspaces returns all workspaces that the caller reaches, by organization.
func (e *Engine) ListWorkspaces(ctx context.Context, caller schemas.Caller, _ schemas.NoArgs) (schemas.WorkspaceList, error) {
	all, err := e.DB.Workspaces(ctx, caller)
	if err != nil {
		return schemas.WorkspaceList{}, err
	}
	return e.describeWorkspaces(ctx, caller, all, all)
}

// PageWorkspaces is ListWorkspaces for an agent, which gets a few at a time, oldest first.
// The first page also has the selected and the personal one.
func (e *Engine) PageWorkspaces(ctx context.Context, caller schemas.Caller, args schemas.WorkspacePageArgs) (schemas.WorkspaceList, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.WorkspaceList{}, err
	}
	all, err := e.DB.Workspaces(ctx, caller)
	if err != nil {
		return schemas.WorkspaceList{}, err
	}
	var page []schemas.Workspace
	var last schemas.ID
	size, more, after, query := 0, false, parse.ID(args.Cursor), store.NameKey(args.Query)
	for _, w := range all {
		switch {
		case !strings.Contains(store.NameKey(w.Name), query):
		case w.ID == caller.Selected || w.PersonalOf == caller.UserID:
			if args.Cursor == "" {
				page = append(page, w)
			}
		case w.ID.Compare(after) <= 0:
		case size >= pageBytes:
			more = true
		default:
			page, last, size = append(page, w), w.ID, size+entryBytes+len(w.Name)
		}
	}
	list, err := e.describeWorkspaces(ctx, caller, all, page)
	if more {
		list.NextCursor = last.String()
	}
	return list, err
}

// describeWorkspaces lists some of all the workspaces that the caller reaches.
func (e *Engine) describeWorkspaces(ctx context.Context, caller schemas.Caller, all, shown []schemas.Workspace) (schemas.WorkspaceList, error) {
	list := schemas.WorkspaceList{Organizations: []schemas.OrganizationEntry{}}
	for i, w := range all {
		if i == 0 || w.ID == caller.Selected && caller.OwnSelection {
			list.DefaultWorkspaceID = &w.ID
		}
		if w.ID == caller.Selected {
			list.SelectedWorkspaceID = &w.ID
		}
		if w.PersonalOf == caller.UserID {
			list.PersonalWorkspaceID = w.ID
		}
	}
	ids := make([]schemas.ID, len(shown))
	for i, w := range shown {
		ids[i] = w.ID
	}
	stats, err := e.DB.Stats(ctx, ids...)
	for _, w := range shown {
		at := slices.IndexFunc(list.Organizations, func(o schemas.OrganizationEntry) bool { return o.ID == w.OrganizationID })
		if at < 0 {
			at = len(list.Organizations)
			list.Organizations = append(list.Organizations, schemas.OrganizationEntry{ID: w.OrganizationID, Name: w.OrganizationName, Role: w.OrganizationRole})
		}
		list.Organizations[at].Workspaces = append(list.Organizations[at].Workspaces, schemas.WorkspaceEntry{
			ID: w.ID, Name: w.Name, Role: w.Role, Access: auth.LevelIn(caller, w), ReviewMode: w.ReviewMode, DocumentCount: stats[w.ID].Active,
		})
	}
	return list, err
}
