package transfer

import (
	"context"

	"gyrus/schemas"
)

// linkProject makes a new workspace the project's or the personal one that the export was, unless another workspace is that.
func (r *restoration) linkProject(ctx context.Context) (err error) {
	var holder schemas.Workspace
	db, was := r.engine.DB, "a project's workspace"
	switch {
	case r.head.Personal:
		was = "a personal workspace"
		holder, err = db.PersonalWorkspace(ctx, r.caller)
	case r.head.Project != schemas.Project{}:
		holder, err = db.ProjectWorkspace(ctx, r.caller, r.head.Project)
	default:
		return nil
	}
	switch {
	case err == nil && holder.ID == r.workspace.ID:
		return nil
	case err == nil:
		r.warn(r.Path, "it comes from", was+", and agents go on using", holder.Name, "as that; import it there for them to see it")
		return nil
	case schemas.CodeOf(err) != schemas.NotFound:
		return err
	case r.workspace.Stamp > 0 || r.workspace.IsProject || r.workspace.PersonalOf != schemas.ID{}:
		r.warn(r.Path, "it comes from", was+", which only a new workspace becomes")
		return nil
	case r.head.Personal:
		_, err = db.SetPersonal(ctx, r.workspace.ID, r.caller.UserID)
		return err
	}
	return db.SetProject(ctx, r.workspace.ID, r.head.Project)
}
