package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Members returns everyone in a workspace's organization, with their role in that workspace.
func (q Queries) Members(ctx context.Context, w schemas.Workspace) ([]schemas.Membership, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.Membership], `
		SELECT u.id AS user_id, u.name, CASE WHEN om.role = 'member' THEN coalesce(wm.role, '') ELSE om.role END AS role
		FROM organization_members om JOIN users u ON u.id = om.user_id
		LEFT JOIN workspace_members wm ON wm.user_id = u.id AND wm.workspace_id = $2
		WHERE om.organization_id = $1 ORDER BY u.id`, w.OrganizationID, w.ID)
}

// Invitations returns a workspace's open invitations.
func (q Queries) Invitations(ctx context.Context, workspace schemas.ID, now time.Time) ([]schemas.Invitation, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.Invitation],
		`SELECT id, role, note, expires_at FROM sign_in_links WHERE workspace_id = $1 AND expires_at > $2 ORDER BY id`, workspace, now)
}

// LockMembers keeps others from changing an organization's members until the transaction ends.
func (q Queries) LockMembers(ctx context.Context, organization schemas.ID) error {
	_, err := q.Exec(ctx, `SELECT FROM organizations WHERE id = $1 FOR NO KEY UPDATE`, organization)
	return err
}

// DropWorkspaceRole takes away the role that a user was given in a workspace.
func (q Queries) DropWorkspaceRole(ctx context.Context, workspace, user schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM workspace_members WHERE workspace_id = $1 AND user_id = $2`, workspace, user)
	return err
}

// RemoveMember takes a user out of an organization. One who then belongs to
// none can no longer sign in, and their keys and grants are revoked.
func (q Queries) RemoveMember(ctx context.Context, organization, user schemas.ID, now time.Time) error {
	_, err := q.Exec(ctx, `
		WITH without_organization AS (
			SELECT $2::uuid id WHERE NOT EXISTS (SELECT FROM organization_members WHERE user_id = $2 AND organization_id <> $1)),
		roles AS (DELETE FROM workspace_members WHERE user_id = $2 AND workspace_id IN (SELECT id FROM workspaces WHERE organization_id = $1)),
		login AS (DELETE FROM logins WHERE user_id IN (TABLE without_organization)),
		session AS (DELETE FROM sessions WHERE user_id IN (TABLE without_organization)),
		link AS (DELETE FROM sign_in_links WHERE user_id IN (TABLE without_organization)),
		credential AS (UPDATE credentials SET revoked_at = $3 WHERE user_id IN (TABLE without_organization) AND revoked_at = $4)
		DELETE FROM organization_members WHERE organization_id = $1 AND user_id = $2`, organization, user, now, time.Time{})
	return err
}

// VaultsOf returns the workspace to which BindVault has bound each of a user's keys: the zero id if it was deleted.
func (q Queries) VaultsOf(ctx context.Context, user schemas.ID) (map[schemas.ID]*schemas.ID, error) {
	type binding struct{ Key, Vault schemas.ID }
	bindings, err := collect(ctx, q, pgx.RowToStructByName[binding],
		`SELECT id AS key, coalesce(workspace_id, $2) AS vault FROM vault_keys JOIN credentials ON id = credential_id WHERE user_id = $1`, user, schemas.ID{})
	vaults := map[schemas.ID]*schemas.ID{}
	for _, b := range bindings {
		vaults[b.Key] = &b.Vault
	}
	return vaults, err
}
