package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// LockBootstrap keeps other processes from creating the first user until the transaction ends.
func (q Queries) LockBootstrap(ctx context.Context) error {
	_, err := q.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, bootstrapLock)
	return err
}

// FirstOwner returns the longest-standing owner of the first organization, or NotFound.
func (q Queries) FirstOwner(ctx context.Context) (schemas.User, error) {
	return one(ctx, q, "user", pgx.RowToStructByName[schemas.User], `
		SELECT u.id, u.name FROM users u JOIN organization_members m ON m.user_id = u.id
		WHERE m.role = 'owner' ORDER BY m.organization_id, u.id LIMIT 1`)
}

// CreateUser adds a user who belongs to nothing yet.
func (q Queries) CreateUser(ctx context.Context, user schemas.User) error {
	_, err := q.Exec(ctx, `INSERT INTO users (id, name) VALUES ($1, $2)`, user.ID, user.Name)
	return err
}

// CreateOrganization adds an organization with its owner.
func (q Queries) CreateOrganization(ctx context.Context, id schemas.ID, name string, owner schemas.ID) error {
	if _, err := q.Exec(ctx, `INSERT INTO organizations (id, name) VALUES ($1, $2)`, id, name); err != nil {
		return err
	}
	return q.SetOrganizationRole(ctx, id, owner, schemas.Owner)
}

// SetOrganizationRole makes a user a member of an organization, or changes their role.
func (q Queries) SetOrganizationRole(ctx context.Context, organization, user schemas.ID, role schemas.Role) error {
	_, err := q.Exec(ctx, `
		INSERT INTO organization_members (user_id, organization_id, role) VALUES ($1, $2, $3)
		ON CONFLICT (user_id, organization_id) DO UPDATE SET role = excluded.role`, user, organization, role)
	return err
}

// SetWorkspaceRole gives a member of the workspace's organization a role in it.
func (q Queries) SetWorkspaceRole(ctx context.Context, workspace, user schemas.ID, role schemas.Role) error {
	_, err := q.Exec(ctx, `
		INSERT INTO workspace_members (user_id, workspace_id, role) VALUES ($1, $2, $3)
		ON CONFLICT (user_id, workspace_id) DO UPDATE SET role = excluded.role`, user, workspace, role)
	return err
}

// SetRoleEverywhere gives a member a role in each workspace that an organization now has.
func (q Queries) SetRoleEverywhere(ctx context.Context, organization, user schemas.ID, role schemas.Role) error {
	_, err := q.Exec(ctx, `
		INSERT INTO workspace_members (user_id, workspace_id, role) SELECT $2, id, $3 FROM workspaces WHERE organization_id = $1
		ON CONFLICT (user_id, workspace_id) DO UPDATE SET role = excluded.role`, organization, user, role)
	return err
}

// CountOrganizations counts the organizations that a user belongs to.
func (q Queries) CountOrganizations(ctx context.Context, user schemas.ID) (int, error) {
	return one(ctx, q, "count", pgx.RowTo[int], `SELECT count(*) FROM organization_members WHERE user_id = $1`, user)
}

// AdministeredOrganizations returns the organizations of which a user is an owner or admin, oldest first.
func (q Queries) AdministeredOrganizations(ctx context.Context, user schemas.ID) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID], `
		SELECT organization_id FROM organization_members
		WHERE user_id = $1 AND role IN ('owner', 'admin') ORDER BY organization_id`, user)
}
