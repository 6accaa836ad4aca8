package documents

import (
	"context"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/parse"
	"gyrus/schemas"
)

// SavePicture stores a picture for notes to show, as a new version if its name is taken. It needs Write.
func (l *Library) SavePicture(ctx context.Context, caller schemas.Caller, workspaceID, name string, data []byte) (schemas.FileResult, error) {
	workspace, err := l.engine.Authorize(ctx, caller, workspaceID, schemas.Write)
	if err != nil {
		return schemas.FileResult{}, err
	}
	draft, err := files.PictureDraft(name, data)
	if err != nil {
		return schemas.FileResult{}, schemas.Errorf(schemas.CodeOf(err), "%s cannot be stored: %v", name, err)
	}
	return l.engine.PutFile(ctx, workspace, engine.ActorOf(caller, workspace), files.Pictures, draft)
}

// Picture returns a workspace's picture by its path, or in any status by its id. It needs Read.
func (l *Library) Picture(ctx context.Context, caller schemas.Caller, workspaceID, pathOrID string) (files.Picture, error) {
	workspace, err := l.engine.Authorize(ctx, caller, workspaceID, schemas.Read)
	if err != nil {
		return files.Picture{}, err
	}
	var m *schemas.Memory
	if id := parse.ID(pathOrID); id != (schemas.ID{}) {
		m, _, err = l.engine.Memory(ctx, caller, id, schemas.Read)
	} else {
		m, err = files.Live(ctx, l.engine.DB.Queries, workspace.ID, files.Pictures, pathOrID)
	}
	if err != nil {
		return files.Picture{}, err
	}
	if m.WorkspaceID != workspace.ID || !files.Pictures.Holds(m) {
		return files.Picture{}, files.Pictures.Missing(pathOrID)
	}
	return files.LoadPicture(ctx, l.engine.DB.Queries, m)
}
