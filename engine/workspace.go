package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// Owner returns the first owner. On an empty database it creates that user,
// with an organization and a workspace named "default".
func (e *Engine) Owner(ctx context.Context) (schemas.User, error) {
	owner, err := e.DB.FirstOwner(ctx)
	if schemas.CodeOf(err) != schemas.NotFound {
		return owner, err
	}
	err = e.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.LockBootstrap(ctx); err != nil {
			return err
		}
		if owner, err = q.FirstOwner(ctx); schemas.CodeOf(err) != schemas.NotFound {
			return err
		}
		owner = schemas.User{ID: schemas.NewID(), Name: "owner"}
		workspace := schemas.Workspace{ID: schemas.NewID(), OrganizationID: schemas.NewID(), Name: "default", ReviewMode: schemas.Autonomous}
		if err := q.CreateUser(ctx, owner); err != nil {
			return err
		}
		if err := q.CreateOrganization(ctx, workspace.OrganizationID, "Personal", owner.ID); err != nil {
			return err
		}
		return q.CreateWorkspace(ctx, workspace)
	})
	return owner, err
}

// CreateWorkspace adds a workspace to an organization that the calling person administers.
func (e *Engine) CreateWorkspace(ctx context.Context, caller schemas.Caller, args schemas.CreateWorkspaceArgs) (schemas.Workspace, error) {
	if err := cmp.Or(validate.Struct(args), CheckWorkspaceName(args.Name)); err != nil {
		return schemas.Workspace{}, err
	}
	organizations, err := e.DB.AdministeredOrganizations(ctx, caller.UserID)
	if err != nil {
		return schemas.Workspace{}, err
	}
	if args.OrganizationID != "" {
		organizations = slices.DeleteFunc(organizations, func(id schemas.ID) bool { return id != parse.ID(args.OrganizationID) })
	}
	if !caller.Person || len(organizations) == 0 {
		return schemas.Workspace{}, schemas.Errorf(schemas.Forbidden, "only an owner or admin of the organization can create a workspace")
	}
	workspace := schemas.Workspace{
		ID: schemas.NewID(), OrganizationID: organizations[0],
		Name: strings.TrimSpace(args.Name), ReviewMode: cmp.Or(args.ReviewMode, schemas.Autonomous),
	}
	if err := e.DB.CreateWorkspace(ctx, workspace); err != nil {
		return schemas.Workspace{}, err
	}
	return e.Authorize(ctx, caller, workspace.ID.String(), schemas.Read)
}

// CheckWorkspaceName refuses a name that would be taken for an id.
func CheckWorkspaceName(name string) error {
	if parse.ID(name) != (schemas.ID{}) {
		return schemas.Errorf(schemas.Invalid, "name must not look like an id")
	}
	return nil
}

// administer is Authorize for a person who is an owner or admin of the workspace.
func (e *Engine) administer(ctx context.Context, caller schemas.Caller, idOrName string) (schemas.Workspace, error) {
	workspace, err := e.Authorize(ctx, caller, idOrName, schemas.Read)
	if err == nil && (!caller.Person || !workspace.Role.Administers()) {
		err = schemas.Errorf(schemas.Forbidden, "only an owner or admin can change workspace %q", workspace.Name)
	}
	return workspace, err
}

// UpdateWorkspace changes a workspace's name or review mode.
func (e *Engine) UpdateWorkspace(ctx context.Context, caller schemas.Caller, args schemas.UpdateWorkspaceArgs) (schemas.Workspace, error) {
	if err := cmp.Or(validate.Struct(args), CheckWorkspaceName(args.Name)); err != nil {
		return schemas.Workspace{}, err
	}
	workspace, err := e.administer(ctx, caller, args.WorkspaceID)
	if err != nil {
		return workspace, err
	}
	workspace.Name = cmp.Or(strings.TrimSpace(args.Name), workspace.Name)
	workspace.ReviewMode = cmp.Or(args.ReviewMode, workspace.ReviewMode)
	return workspace, e.DB.UpdateWorkspace(ctx, workspace)
}

// DeleteWorkspace destroys a workspace with everything in it.
func (e *Engine) DeleteWorkspace(ctx context.Context, caller schemas.Caller, args schemas.WorkspaceArgs) (schemas.Workspace, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Workspace{}, err
	}
	workspace, err := e.administer(ctx, caller, args.WorkspaceID)
	if err != nil {
		return workspace, err
	}
	if err := e.withLock(ctx, workspace.ID, func(q store.Queries, _ int64) error { return q.DeleteWorkspace(ctx, workspace.ID) }); err != nil {
		return workspace, err
	}
	if e.Index.Drop(workspace.ID); e.ToolServers != nil {
		e.ToolServers.Drop(workspace.ID)
	}
	return workspace, nil
}

// SelectWorkspace keeps a workspace on the caller's credential, for commands that name none.
func (e *Engine) SelectWorkspace(ctx context.Context, caller schemas.Caller, args schemas.WorkspaceArgs) (schemas.Selection, error) {
	workspace, err := e.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return schemas.Selection{}, err
	}
	if !caller.OwnSelection {
		err = e.DB.SelectWorkspace(ctx, caller.ID, workspace.ID)
	}
	return schemas.Selection{SelectedWorkspaceID: workspace.ID, Name: workspace.Name}, err
}
