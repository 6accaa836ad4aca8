package store

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/unicode/norm"

	"gyrus/internal/parse"
	"gyrus/schemas"
)

const workspaceColumns = `w.id, w.name, w.review_mode, w.organization_id, w.stamp,
	w.project_remote, w.project_remote || w.project_folder <> '' AS is_project, coalesce(w.personal_of, '00000000-0000-0000-0000-000000000000') AS personal_of,
	coalesce((SELECT min(expires_at) FROM memories WHERE workspace_id = w.id AND ` + expiring + `), '0001-01-01Z') AS next_expiry`

// reachable selects the workspaces of user $1, limited to the ids in $2 unless that is NULL.
const reachable = `
	SELECT ` + workspaceColumns + `, o.name AS organization_name, om.role AS organization_role,
		CASE WHEN om.role = 'member' THEN wm.role ELSE om.role END AS role
	FROM workspaces w
	JOIN organizations o ON o.id = w.organization_id
	JOIN organization_members om ON om.organization_id = w.organization_id AND om.user_id = $1
	LEFT JOIN workspace_members wm ON wm.workspace_id = w.id AND wm.user_id = $1
	WHERE (om.role IN ('owner', 'admin') OR wm.role IS NOT NULL) AND ($2::uuid[] IS NULL OR w.id = ANY($2))`

var scanWorkspace = pgx.RowToStructByNameLax[schemas.Workspace]

// Workspaces returns those that a caller reaches, oldest first.
func (q Queries) Workspaces(ctx context.Context, caller schemas.Caller) ([]schemas.Workspace, error) {
	return collect(ctx, q, scanWorkspace, reachable+` ORDER BY w.id`, caller.UserID, caller.Workspaces)
}

// DefaultWorkspace returns the caller's selection, or with none its oldest workspace.
// A selection that it no longer reaches is NotFound, so that nothing meant for it lands in another.
func (q Queries) DefaultWorkspace(ctx context.Context, caller schemas.Caller) (schemas.Workspace, error) {
	workspace, err := one(ctx, q, "workspace", scanWorkspace, reachable+` ORDER BY w.id <> $3, w.id LIMIT 1`,
		caller.UserID, caller.Workspaces, caller.Selected)
	if err == nil && caller.Selected != (schemas.ID{}) && workspace.ID != caller.Selected {
		return schemas.Workspace{}, schemas.Errorf(schemas.NotFound,
			"the selected workspace was deleted or is no longer yours; choose another with select_workspace, or give workspace_id")
	}
	return workspace, err
}

// FindWorkspaces returns those that a caller reaches by an id, or by a name in
// any letter case. Organizations may each have one of that name.
func (q Queries) FindWorkspaces(ctx context.Context, caller schemas.Caller, idOrName string) ([]schemas.Workspace, error) {
	if id := parse.ID(idOrName); id != (schemas.ID{}) {
		return collect(ctx, q, scanWorkspace, reachable+` AND w.id = $3`, caller.UserID, caller.Workspaces, id)
	}
	return collect(ctx, q, scanWorkspace, reachable+` AND w.name_key = $3`, caller.UserID, caller.Workspaces, NameKey(idOrName))
}

// WorkspaceByID returns a workspace for background work, which has no caller. Its roles are empty.
func (q Queries) WorkspaceByID(ctx context.Context, id schemas.ID) (schemas.Workspace, error) {
	return one(ctx, q, "workspace", scanWorkspace,
		`SELECT `+workspaceColumns+` FROM workspaces w WHERE id = $1`, id)
}

// CreateWorkspace adds a workspace, or fails with Conflict if its organization has one of that name.
func (q Queries) CreateWorkspace(ctx context.Context, w schemas.Workspace) error {
	_, err := q.Exec(ctx, `INSERT INTO workspaces (id, organization_id, name, name_key, review_mode) VALUES ($1, $2, $3, $4, $5)`,
		w.ID, w.OrganizationID, w.Name, NameKey(w.Name), w.ReviewMode)
	return nameTaken(err, w.Name)
}

// UpdateWorkspace stores a workspace's name and review mode.
func (q Queries) UpdateWorkspace(ctx context.Context, w schemas.Workspace) error {
	_, err := q.Exec(ctx, `UPDATE workspaces SET name = $2, name_key = $3, review_mode = $4 WHERE id = $1`,
		w.ID, w.Name, NameKey(w.Name), w.ReviewMode)
	return nameTaken(err, w.Name)
}

// DeleteWorkspace removes a workspace with everything in it.
func (q Queries) DeleteWorkspace(ctx context.Context, id schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM workspaces WHERE id = $1`, id)
	return err
}

// LockWorkspace takes the workspace's write lock until the transaction ends,
// and returns the stamp for the transaction's changes.
func (q Queries) LockWorkspace(ctx context.Context, id schemas.ID) (int64, error) {
	return one(ctx, q, "workspace", pgx.RowTo[int64], `UPDATE workspaces SET stamp = stamp + 1 WHERE id = $1 RETURNING stamp`, id)
}

// Stats counts the memories of each workspace.
func (q Queries) Stats(ctx context.Context, workspaces ...schemas.ID) (map[schemas.ID]schemas.Stats, error) {
	type row struct {
		Workspace schemas.ID
		Kind      schemas.Kind
		Status    schemas.Status
		Count     int
	}
	rows, err := collect(ctx, q, pgx.RowToStructByName[row],
		`SELECT workspace_id AS workspace, kind, status, count FROM tallies WHERE workspace_id = ANY($1) AND count > 0`, workspaces)
	all := map[schemas.ID]schemas.Stats{}
	for _, id := range workspaces {
		all[id] = schemas.Stats{ByKind: map[schemas.Kind]int{}, ByStatus: map[schemas.Status]int{}}
	}
	for _, r := range rows {
		stats := all[r.Workspace]
		stats.ByStatus[r.Status] += r.Count
		if r.Status == schemas.Active {
			stats.Active += r.Count
			stats.ByKind[r.Kind] += r.Count
		}
		all[r.Workspace] = stats
	}
	return all, err
}

// NameKey is equal for workspace names that count as the same.
func NameKey(name string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(name))) }

func nameTaken(err error, name string) error {
	if isDuplicate(err) {
		return schemas.Errorf(schemas.Conflict, "a workspace named %q already exists", name)
	}
	return err
}
