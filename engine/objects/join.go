package objects

import (
	"context"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/objecttext"
	"gyrus/internal/text/names"
	"gyrus/schemas"
)

// undescribed is the type of an object that was made only to hold names.
const undescribed = "entity"

// Join makes a name, with all that it stands for, an alias of an entity. It needs Manage.
//
// The aliases are those of the entity's object, which is made if there is none.
// If the other name has an object too, that is archived, and its relationships move.
func (g *Graph) Join(ctx context.Context, caller schemas.Caller, args schemas.JoinArgs) (schemas.JoinResult, error) {
	workspace, node, err := g.openNode(ctx, caller, args)
	if err != nil {
		return schemas.JoinResult{}, err
	}
	other, err := g.engine.FindEntity(ctx, workspace, args.Name)
	if schemas.CodeOf(err) == schemas.NotFound {
		other.Name, err = objecttext.Tidy(args.Name), nil
	} else if err == nil && other.Key == node.Key {
		err = schemas.Errorf(schemas.Conflict, "%q is already a name of %s", args.Name, node.Name)
	}
	if err != nil {
		return schemas.JoinResult{}, err
	}
	return g.rename(ctx, caller, workspace, node, func(c *engine.Change) error {
		host, t, err := objectOf(ctx, c, node)
		if err != nil {
			return err
		}
		c.Decide("edit", host.ID, fmt.Sprintf("%q is now another name for it.", other.Name))
		t.Aliases = append(t.Aliases, other.Name)
		if other.Object != nil {
			if err := absorb(ctx, c, host, &t, other.Object.ID); err != nil {
				return err
			}
		}
		t.Set(schemas.ObjectFields{Aliases: t.Aliases})
		return save(c, host, t)
	})
}

// Part makes one of an entity's other names an entity of its own. It needs Manage.
func (g *Graph) Part(ctx context.Context, caller schemas.Caller, args schemas.JoinArgs) (schemas.JoinResult, error) {
	workspace, node, err := g.openNode(ctx, caller, args)
	if err != nil {
		return schemas.JoinResult{}, err
	}
	key := names.Key(args.Name)
	isParted := func(alias string) bool { return names.Key(alias) == key }
	if !slices.ContainsFunc(node.Aliases, isParted) {
		return schemas.JoinResult{}, schemas.Errorf(schemas.Invalid, "%q is not one of the aliases of %s", args.Name, node.Name)
	}
	aliases, err := g.engine.Graph.Aliases(ctx, engine.GraphScope(workspace), []string{key}, schemas.ShortForm)
	if err != nil {
		return schemas.JoinResult{}, err
	}
	byText := slices.ContainsFunc(aliases, func(a schemas.Alias) bool { return a.Key == key && a.Basis < schemas.ObjectAlias })
	byObject := node.Object != nil && slices.ContainsFunc(node.Object.Entities, isParted)
	return g.rename(ctx, caller, workspace, node, func(c *engine.Change) error {
		var changed []engine.Node
		if byObject {
			changed = append(changed, node)
		}
		if byText {
			// An object's own name is never taken for another.
			changed = append(changed, engine.Node{Entity: schemas.Entity{Name: objecttext.Tidy(args.Name)}})
		}
		for i, n := range changed {
			m, t, err := objectOf(ctx, c, n)
			if err != nil {
				return err
			}
			if i == 0 {
				c.Decide("edit", m.ID, fmt.Sprintf("%q and %q are two entities.", node.Name, objecttext.Tidy(args.Name)))
			}
			t.Aliases = slices.DeleteFunc(t.Aliases, isParted)
			if err := save(c, m, t); err != nil {
				return err
			}
		}
		return nil
	})
}

func (g *Graph) openNode(ctx context.Context, caller schemas.Caller, args schemas.JoinArgs) (schemas.Workspace, engine.Node, error) {
	workspace, err := g.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Manage)
	if err == nil {
		_, err = objecttext.NameKey(args.Name)
	}
	if err != nil {
		return workspace, engine.Node{}, err
	}
	node, err := g.engine.FindEntity(ctx, workspace, args.Entity)
	return workspace, node, err
}

// rename stores one decision about a node's names, and returns the entity as that leaves it.
func (g *Graph) rename(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, node engine.Node, decide func(*engine.Change) error) (result schemas.JoinResult, err error) {
	err = g.engine.Update(ctx, workspace, engine.ActorOf(caller, workspace), func(c *engine.Change) error {
		err := decide(c)
		result.DecisionID = c.EndDecision()
		return err
	})
	if err == nil {
		workspace, err = g.engine.DB.WorkspaceByID(ctx, workspace.ID)
	}
	if err == nil {
		node, err = g.engine.FindEntity(ctx, workspace, node.Name)
	}
	result.Entity = node.Entity
	return result, err
}

// objectOf returns a node's object. A new one starts archived, which is what a revert of save leaves.
func objectOf(ctx context.Context, c *engine.Change, node engine.Node) (*schemas.Memory, objecttext.Object, error) {
	if node.Object != nil {
		m, err := load(ctx, c, node.Object.ID.String())
		if err != nil {
			return nil, objecttext.Object{}, err
		}
		t, err := objecttext.Parse(m.Body)
		return m, t, err
	}
	m := c.NewFile(node.Name, "type: "+undescribed+"\n", c.Now)
	m.Status, m.Tags = schemas.Archived, []string{files.Objects.Tag()}
	c.Add(m)
	return m, objecttext.Object{Type: undescribed}, nil
}

// save gives an object a text, as part of the current decision, and makes it active.
func save(c *engine.Change, m *schemas.Memory, t objecttext.Object) error {
	body, err := yaml.Marshal(t)
	if err != nil {
		return err
	}
	if string(body) != m.Body {
		c.Rewrite(m.ID, m.Title, string(body))
	}
	c.SetStatus(m.ID, schemas.Active)
	return nil
}

// absorb archives an object, and gives a host its aliases, its relationships and what else the host's text lacks.
func absorb(ctx context.Context, c *engine.Change, host *schemas.Memory, t *objecttext.Object, id schemas.ID) error {
	m, absorbed, err := objectOf(ctx, c, engine.Node{Object: &schemas.Memory{ID: id}})
	if err != nil {
		return err
	}
	own := t.Properties
	t.Aliases, t.Properties = append(t.Aliases, absorbed.Aliases...), absorbed.Properties
	if t.Set(schemas.ObjectFields{Properties: own}); t.Description == "" {
		t.Description = absorbed.Description
	}
	if t.Type == undescribed {
		t.Type = absorbed.Type
	}
	c.SetStatus(id, schemas.Archived)
	parts, err := c.DB.Parts(ctx, id)
	for _, part := range parts {
		if err == nil && part.Live && part.Category == files.Relationships.Name {
			err = move(ctx, c, part.ID, m, host)
		}
	}
	return err
}

// move makes a relationship of one object another's, or archives it if that has it already.
func move(ctx context.Context, c *engine.Change, relationship schemas.ID, from, to *schemas.Memory) error {
	m, err := c.Get(ctx, relationship)
	if err != nil {
		return err
	}
	title := objecttext.WithEnd(m.Title, files.Objects.KeyOf(from), to.Title)
	duplicates, err := files.LoadLive(ctx, c, files.Relationships, files.Draft{Title: title})
	if err != nil {
		return err
	}
	if duplicates[0] != nil {
		c.SetStatus(m.ID, schemas.Archived)
		return nil
	}
	c.Rewrite(m.ID, title, m.Body)
	c.Unrelate(schemas.Edge{From: m.ID, To: from.ID, Relation: schemas.PartOf})
	c.Relate(schemas.Edge{From: m.ID, To: to.ID, Relation: schemas.PartOf})
	return nil
}
