package engine

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"gyrus/internal/auth"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const personalName = "personal"

// OpenProject returns a project's workspace, or for the zero project the caller's personal one. It needs Read. One that
// is missing is made, with the personal one, if the caller may write in all workspaces of an organization's owner or admin.
func (e *Engine) OpenProject(ctx context.Context, caller schemas.Caller, p schemas.Project) (schemas.Workspace, error) {
	if err := validate.Struct(p); err != nil {
		return schemas.Workspace{}, err
	}
	workspace, err := findProject(ctx, e.DB.Queries, caller, p)
	if err == nil && workspace.ProjectRemote == "" && p.Remote != "" && auth.Allows(auth.LevelIn(caller, workspace), schemas.Write) {
		return workspace, e.DB.SetProject(ctx, workspace.ID, p) // The repository has got a remote since.
	}
	if schemas.CodeOf(err) != schemas.NotFound {
		return workspace, err
	}
	err = e.DB.InTx(ctx, func(q store.Queries) error {
		// The hook and the agent's tools both ask at the start of a project's first conversation.
		if err := q.LockBootstrap(ctx); err != nil {
			return err
		}
		if err := createProject(ctx, q, caller, p); err != nil {
			return err
		}
		workspace, err = findProject(ctx, q, caller, p)
		return err
	})
	return workspace, err
}

func findProject(ctx context.Context, q store.Queries, caller schemas.Caller, p schemas.Project) (schemas.Workspace, error) {
	if p.Remote == "" && p.Folder == "" {
		return q.PersonalWorkspace(ctx, caller)
	}
	return q.ProjectWorkspace(ctx, caller, p)
}

// createProject makes the personal workspace and the project's, where they are missing.
func createProject(ctx context.Context, q store.Queries, caller schemas.Caller, p schemas.Project) error {
	all, err := q.Workspaces(ctx, caller)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(w schemas.Workspace) bool { return w.OrganizationRole.Administers() })
	if at < 0 || caller.Workspaces != nil || !auth.Allows(caller.Level, schemas.Write) {
		return schemas.Errorf(schemas.Forbidden, "this project has no workspace yet; making one needs an owner's or admin's key that may write in all workspaces")
	}
	// New workspaces are as strict as the first, so that an agent cannot get around review by making one.
	create := func(names ...string) (schemas.ID, error) {
		w := schemas.Workspace{ID: schemas.NewID(), OrganizationID: all[at].OrganizationID, ReviewMode: all[at].ReviewMode}
		w.Name = freeName(all, names)
		all = append(all, w)
		return w.ID, q.CreateWorkspace(ctx, w)
	}
	if err := ensurePersonal(ctx, q, caller, all, create); err != nil {
		return fmt.Errorf("making the personal workspace: %w", err)
	}
	if _, err := findProject(ctx, q, caller, p); schemas.CodeOf(err) != schemas.NotFound {
		return err
	}
	place := p.Remote
	if place == "" {
		place = p.Folder
	}
	id, err := create(p.Name, path.Join(path.Base(path.Dir(place)), path.Base(place)))
	if err != nil {
		return err
	}
	return q.SetProject(ctx, id, p)
}

// ensurePersonal gives the caller's user a personal workspace: the one of that name, or else a new one.
func ensurePersonal(ctx context.Context, q store.Queries, caller schemas.Caller, all []schemas.Workspace, create func(...string) (schemas.ID, error)) error {
	if _, err := q.PersonalWorkspace(ctx, caller); schemas.CodeOf(err) != schemas.NotFound {
		return err
	}
	for _, w := range all {
		if strings.EqualFold(w.Name, personalName) && w.OrganizationRole == schemas.Owner {
			if taken, err := q.SetPersonal(ctx, w.ID, caller.UserID); taken || err != nil {
				return err
			}
		}
	}
	id, err := create(personalName)
	if err == nil {
		_, err = q.SetPersonal(ctx, id, caller.UserID)
	}
	return err
}

// freeName returns the first of some names that no workspace has, or else the last with a number.
func freeName(taken []schemas.Workspace, names []string) string {
	const nameMax = 90
	for i := 0; ; i++ {
		name := text.Shorten(names[min(i, len(names)-1)], nameMax)
		if i >= len(names) {
			name = fmt.Sprint(name, " ", i-len(names)+2)
		}
		isTaken := slices.ContainsFunc(taken, func(w schemas.Workspace) bool { return store.NameKey(w.Name) == store.NameKey(name) })
		if name != "" && !isTaken && CheckWorkspaceName(name) == nil {
			return name
		}
	}
}
