package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// ProjectWorkspace returns a project's workspace among those that a caller reaches, or NotFound.
// The remote decides. The folder counts only where one side has no remote, or had none when its workspace was made.
func (q Queries) ProjectWorkspace(ctx context.Context, caller schemas.Caller, p schemas.Project) (schemas.Workspace, error) {
	return one(ctx, q, "workspace", scanWorkspace, reachable+`
		AND (w.project_remote = nullif($3, '') OR w.project_folder = nullif($4, '') AND '' IN (w.project_remote, $3))
		ORDER BY w.project_remote <> $3, w.id LIMIT 1`, caller.UserID, caller.Workspaces, p.Remote, p.Folder)
}

// SetProject makes a workspace a project's.
func (q Queries) SetProject(ctx context.Context, workspace schemas.ID, p schemas.Project) error {
	_, err := q.Exec(ctx, `UPDATE workspaces SET project_remote = $2, project_folder = $3 WHERE id = $1`, workspace, p.Remote, p.Folder)
	return err
}

// ProjectOf returns the remote and the folder of a workspace's project, which are empty if it has none.
func (q Queries) ProjectOf(ctx context.Context, workspace schemas.ID) (schemas.Project, error) {
	return one(ctx, q, "workspace", pgx.RowToStructByNameLax[schemas.Project],
		`SELECT project_remote AS remote, project_folder AS folder FROM workspaces WHERE id = $1`, workspace)
}

// PersonalWorkspace returns that of the caller's user, or NotFound if there is none or the caller does not reach it.
func (q Queries) PersonalWorkspace(ctx context.Context, caller schemas.Caller) (schemas.Workspace, error) {
	return one(ctx, q, "workspace", scanWorkspace, reachable+` AND w.personal_of = $1`, caller.UserID, caller.Workspaces)
}

// SetPersonal makes a workspace a user's personal one, and reports false if it is a project's or somebody else's.
func (q Queries) SetPersonal(ctx context.Context, workspace, user schemas.ID) (bool, error) {
	done, err := q.Exec(ctx, `UPDATE workspaces SET personal_of = $2
		WHERE id = $1 AND personal_of IS NULL AND project_remote = '' AND project_folder = ''`, workspace, user)
	return done.RowsAffected() > 0, err
}
