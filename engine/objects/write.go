package objects

import (
	"cmp"
	"context"
	"fmt"

	"go.yaml.in/yaml/v3"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/objecttext"
	"gyrus/internal/parse"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// change runs a command that needs Write under its workspace's lock.
func change[Result any](ctx context.Context, g *Graph, caller schemas.Caller, args any, idOrName string, fn func(*engine.Change) (Result, error)) (result Result, err error) {
	workspace, err := g.engine.Open(ctx, caller, args, idOrName, schemas.Write)
	if err != nil {
		return result, err
	}
	err = g.engine.Update(ctx, workspace, engine.ActorOf(caller, workspace), func(c *engine.Change) (err error) {
		result, err = fn(c)
		return err
	})
	if err == nil {
		g.engine.ReadLatestEntities(ctx, workspace.ID)
	}
	return result, err
}

// idOf returns the id that is given, or that of the live object with a name or an alias.
func idOf(ctx context.Context, db store.Queries, workspace schemas.ID, given string) (id schemas.ID, err error) {
	name := paths.Fold(objecttext.Tidy(given))
	named, err := db.FilesNamed(ctx, workspace, []string{name})
	id = parse.ID(given)
	for _, file := range named {
		if file.Category == files.Objects.Name && (id == schemas.ID{} || file.Key == name) {
			id = file.ID
		}
	}
	return id, err
}

// load returns an object that is active, or that waits for approval and is given by its id.
func load(ctx context.Context, c *engine.Change, given string) (*schemas.Memory, error) {
	id, err := idOf(ctx, c.DB, c.Workspace.ID, given)
	if err == nil {
		err = c.Load(ctx, id)
	}
	m := c.Peek(id)
	if err == nil && (m == nil || !files.Objects.Holds(m) || m.Status != schemas.Active && m.Status != schemas.Pending) {
		err = files.Objects.Missing(given)
	}
	return m, err
}

// Create adds an object. It needs Write.
func (g *Graph) Create(ctx context.Context, caller schemas.Caller, args schemas.CreateObjectArgs) (schemas.FileResult, error) {
	return change(ctx, g, caller, args, args.WorkspaceID, func(c *engine.Change) (schemas.FileResult, error) {
		t := objecttext.Object{Type: objecttext.Tidy(args.Type)}
		t.Set(args.ObjectFields)
		return g.write(ctx, c, nil, args.Name, t)
	})
}

// Update changes the fields of an object that are given. It needs Write.
func (g *Graph) Update(ctx context.Context, caller schemas.Caller, args schemas.UpdateObjectArgs) (schemas.FileResult, error) {
	return change(ctx, g, caller, args, args.WorkspaceID, func(c *engine.Change) (schemas.FileResult, error) {
		m, err := load(ctx, c, args.Object)
		if err != nil {
			return schemas.FileResult{}, err
		}
		if m.Status != schemas.Active {
			return schemas.FileResult{}, schemas.Errorf(schemas.Conflict, "the object waits for approval, and can be changed after that")
		}
		t, err := objecttext.Parse(m.Body)
		if err != nil {
			return schemas.FileResult{}, err
		}
		t.Type = cmp.Or(objecttext.Tidy(args.Type), t.Type)
		t.Set(args.ObjectFields)
		return g.write(ctx, c, m, cmp.Or(objecttext.Tidy(args.Name), m.Title), t)
	})
}

// write stores an object in the place of another version of it, which may be nil.
func (g *Graph) write(ctx context.Context, c *engine.Change, live *schemas.Memory, name string, t objecttext.Object) (result schemas.FileResult, err error) {
	key, err := objecttext.NameKey(name)
	if err != nil {
		return result, err
	}
	// Writing YAML is slow, so far too much is refused before that.
	if size := len(fmt.Sprint(t.Properties)); size > 8*objecttext.BytesMax {
		return result, schemas.Errorf(schemas.TooLarge, "an object's properties must have at most %d bytes, not about %d", objecttext.BytesMax, size)
	}
	body, err := yaml.Marshal(t)
	if err != nil {
		return result, err
	}
	reading, err := files.ReadObject(key, string(body))
	if err != nil {
		return result, err
	}
	named, err := c.DB.FilesNamed(ctx, c.Workspace.ID, reading.Names)
	if err != nil {
		return result, err
	}
	for _, other := range named {
		if other.Category == files.Objects.Name && (live == nil || other.ID != live.ID) {
			return result, schemas.Errorf(schemas.Conflict, "object %s already goes by the name %q; update that one, or choose another name", other.ID, other.Name)
		}
	}
	// If the write has to wait for approval, it must not undo one that is made meanwhile.
	draft := files.Draft{Title: objecttext.Tidy(name), Body: string(body), Expects: new(0)}
	if live != nil {
		draft.Expects = new(live.Version)
	}
	result, err = g.engine.WriteFile(ctx, c, files.Objects, live, draft)
	result.Path = draft.Title
	return result, err
}

// Delete archives an object and its relationships, as one decision. It needs Write, and Manage to override a person.
func (g *Graph) Delete(ctx context.Context, caller schemas.Caller, args schemas.ObjectArgs) (schemas.ManageResult, error) {
	return change(ctx, g, caller, args, args.WorkspaceID, func(c *engine.Change) (schemas.ManageResult, error) {
		m, err := load(ctx, c, args.Object)
		if err != nil {
			return schemas.ManageResult{}, err
		}
		parts, err := c.DB.Parts(ctx, m.ID)
		if err != nil {
			return schemas.ManageResult{}, err
		}
		ids := []schemas.ID{m.ID}
		for _, part := range parts {
			if part.Live {
				ids = append(ids, part.ID)
			}
		}
		return archive(ctx, c, ids...)
	})
}

// archive puts Files away as one decision about the first.
func archive(ctx context.Context, c *engine.Change, ids ...schemas.ID) (schemas.ManageResult, error) {
	if err := c.Load(ctx, ids...); err != nil {
		return schemas.ManageResult{}, err
	}
	decision := c.Decide("archive", ids[0], "Deleted from the graph.")
	for _, id := range ids {
		if m := c.Peek(id); m.BackedByPerson() && !c.Actor.Manages {
			return schemas.ManageResult{}, schemas.Errorf(schemas.Forbidden, "a person stands behind %q, so deleting it needs a person, or a credential with manage access", m.Title)
		}
		c.SetStatus(id, schemas.Archived)
	}
	return schemas.ManageResult{ID: ids[0], Status: schemas.Archived, DecisionID: decision.ID}, nil
}
