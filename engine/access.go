package engine

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"

	"gyrus/engine/change"
	"gyrus/internal/auth"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// Authorize returns the workspace that an id or name stands for, if the caller
// has a level there. An empty one means the caller's selected or default
// workspace. One that the caller cannot reach is NotFound.
func (e *Engine) Authorize(ctx context.Context, caller schemas.Caller, idOrName string, needed schemas.Level) (schemas.Workspace, error) {
	workspace, err := e.findWorkspaceOnce(ctx, caller, idOrName)
	if err != nil {
		return workspace, err
	}
	if level := auth.LevelIn(caller, workspace); !auth.Allows(level, needed) {
		return workspace, schemas.Errorf(schemas.Forbidden, "this needs %s access, and you have %s access to workspace %q", needed, level, workspace.Name)
	}
	e.lastCommand.Store(e.Now().UnixMicro())
	return e.expireDue(ctx, workspace)
}

// OpenWorkspace returns a workspace for background work, which has no caller.
func (e *Engine) OpenWorkspace(ctx context.Context, id schemas.ID) (schemas.Workspace, error) {
	workspace, err := e.DB.WorkspaceByID(ctx, id)
	if err != nil {
		return workspace, err
	}
	return e.expireDue(ctx, workspace)
}

func (e *Engine) hasDue(workspace schemas.Workspace) bool {
	return !workspace.NextExpiry.IsZero() && !workspace.NextExpiry.After(e.Now())
}

// expireDue expires the memories whose time has come, so that no command ever sees one as current.
// It returns the workspace as it is after that.
func (e *Engine) expireDue(ctx context.Context, workspace schemas.Workspace) (schemas.Workspace, error) {
	if !e.hasDue(workspace) {
		return workspace, nil
	}
	err := e.Update(ctx, workspace, Worker("expiry"), func(c *Change) error {
		due, err := c.DB.DueToExpire(ctx, workspace.ID, c.Now)
		c.Include(due...)
		for _, m := range due {
			c.Decide("expire", m.ID, "It expired at the time that its writer gave.")
			c.Expire(m.ID)
		}
		return err
	})
	if err != nil {
		return workspace, fmt.Errorf("expiring memories: %w", err)
	}
	after, err := e.DB.WorkspaceByID(ctx, workspace.ID)
	workspace.Stamp, workspace.NextExpiry = after.Stamp, after.NextExpiry
	return workspace, err
}

// Open validates a command's arguments, and authorizes it in a workspace.
func (e *Engine) Open(ctx context.Context, caller schemas.Caller, args any, idOrName string, needed schemas.Level) (schemas.Workspace, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Workspace{}, err
	}
	return e.Authorize(ctx, caller, idOrName, needed)
}

// lookup is what a caller found under an id or a name.
type lookup struct {
	caller    schemas.Caller
	idOrName  string
	workspace schemas.Workspace
}

type lookupsKey struct{}

// lookups counts a call's look-ups of a workspace, and keeps the first.
type lookups struct {
	count atomic.Int32
	first atomic.Pointer[lookup]
}

// SharingLookup is for a call that is authorized twice in a row, by its transport and by its command.
// If both ask for the same workspace, the second uses the roles that the first read. Any later one reads them again.
func SharingLookup(ctx context.Context) context.Context {
	return context.WithValue(ctx, lookupsKey{}, &lookups{})
}

func (e *Engine) findWorkspaceOnce(ctx context.Context, caller schemas.Caller, idOrName string) (schemas.Workspace, error) {
	call, shares := ctx.Value(lookupsKey{}).(*lookups)
	if !shares {
		return e.findWorkspace(ctx, caller, idOrName)
	}
	if first := call.first.Swap(nil); first != nil && first.idOrName == idOrName && first.caller.UserID == caller.UserID &&
		first.caller.Selected == caller.Selected && reflect.DeepEqual(first.caller.Workspaces, caller.Workspaces) {
		return first.workspace, nil
	}
	workspace, err := e.findWorkspace(ctx, caller, idOrName)
	// One with memories to expire is about to change.
	if call.count.Add(1) == 1 && err == nil && !e.hasDue(workspace) {
		call.first.Store(&lookup{caller, idOrName, workspace})
	}
	return workspace, err
}

func (e *Engine) findWorkspace(ctx context.Context, caller schemas.Caller, idOrName string) (schemas.Workspace, error) {
	if strings.TrimSpace(idOrName) == "" {
		return e.DB.DefaultWorkspace(ctx, caller)
	}
	found, err := e.DB.FindWorkspaces(ctx, caller, idOrName)
	switch {
	case err != nil:
		return schemas.Workspace{}, err
	case len(found) == 0:
		return schemas.Workspace{}, schemas.Errorf(schemas.NotFound, "workspace_id %q was not found; list the workspaces to see those that you can use", idOrName)
	case len(found) > 1:
		return schemas.Workspace{}, schemas.Errorf(schemas.Invalid, "workspace_id %q names workspaces in several organizations; give its id", idOrName)
	}
	return found[0], nil
}

// Locate is Authorize for the workspace that holds a memory or a decision.
func (e *Engine) Locate(ctx context.Context, caller schemas.Caller, id schemas.ID, needed schemas.Level) (schemas.Workspace, error) {
	var workspace schemas.Workspace
	home, err := e.DB.WorkspaceOf(ctx, id)
	if err == nil {
		workspace, err = e.Authorize(ctx, caller, home.String(), needed)
	}
	if schemas.CodeOf(err) == schemas.NotFound {
		err = change.NoMemory(id)
	}
	return workspace, err
}

// Memory returns a memory of any status with its workspace, if the caller has a level there.
func (e *Engine) Memory(ctx context.Context, caller schemas.Caller, id schemas.ID, needed schemas.Level) (*schemas.Memory, schemas.Workspace, error) {
	workspace, err := e.Locate(ctx, caller, id, needed)
	if err != nil {
		return nil, workspace, err
	}
	found, err := e.DB.Memories(ctx, workspace.ID, []schemas.ID{id})
	if err != nil {
		return nil, workspace, err
	}
	if len(found) == 0 {
		return nil, workspace, change.NoMemory(id)
	}
	return found[0], workspace, nil
}

// ActorOf returns the actor that a caller is in a workspace.
func ActorOf(caller schemas.Caller, workspace schemas.Workspace) Actor {
	return Actor{ID: caller.ID, Name: caller.Name, Person: caller.Person, Manages: auth.LevelIn(caller, workspace) == schemas.Manage}
}

// Worker returns the actor for background work, which has an agent's authority.
func Worker(name string) Actor { return Actor{Name: name} }

func needsPerson(what string) error {
	return schemas.Errorf(schemas.Forbidden, "%s needs a person, or a credential with manage access", what)
}
