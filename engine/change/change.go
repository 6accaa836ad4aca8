// Package change holds one command's work on one workspace: a working set of
// memories, the decisions that say what was done to them, and how to undo that.
// It reads from Postgres as it goes, and writes only in Save and Erase. It calls no model.
package change

import (
	"context"
	"fmt"
	"time"

	"gyrus/internal/store"
	"gyrus/schemas"
)

// Actor is who makes a change.
type Actor struct {
	ID   schemas.ID
	Name string
	// Person is set when what the actor writes has a person's authority.
	Person bool
	// Manages is set when the actor may override a person, and its approvals and pins count as one's.
	Manages bool
}

// Rows holds memories as Postgres has them, and nil for one that is not there.
type Rows map[schemas.ID]*schemas.Memory

// Change is a working set of memories. Its methods note each effect in the current decision.
type Change struct {
	Workspace schemas.Workspace
	Actor     Actor
	Now       time.Time
	// DB runs in the transaction, if there is one. Use no other connection while the change lasts.
	DB store.Queries

	stored Rows
	// edited holds changed copies and new memories, and order their ids.
	edited    map[schemas.ID]*schemas.Memory
	order     []schemas.ID
	forgotten []*schemas.Memory
	repeated  []schemas.ID
	// versions has the texts to be saved that each memory had last, oldest first.
	versions map[schemas.ID][]schemas.Version
	// returnedTo has the version that an undo gave back to a memory.
	returnedTo map[schemas.ID]int
	edges      []edgeChange
	decisions  []*schemas.Decision
	// amended are stored decisions that were reverted or had text erased.
	amended map[schemas.ID]*schemas.Decision
	// current is the decision that effects go to, or nil for changes that need no record.
	current *schemas.Decision
}

// New returns an empty change. It adds what it reads to rows, which may come from an earlier try.
func New(workspace schemas.Workspace, actor Actor, now time.Time, db store.Queries, rows Rows) *Change {
	return &Change{
		Workspace: workspace, Actor: actor, Now: now, DB: db, stored: rows,
		edited: map[schemas.ID]*schemas.Memory{}, versions: map[schemas.ID][]schemas.Version{},
		returnedTo: map[schemas.ID]int{}, amended: map[schemas.ID]*schemas.Decision{},
	}
}

// Load brings memories into the working set, in one query.
func (c *Change) Load(ctx context.Context, ids ...schemas.ID) error {
	var missing []schemas.ID
	for _, id := range ids {
		if _, seen := c.stored[id]; !seen && c.edited[id] == nil && id != (schemas.ID{}) {
			missing, c.stored[id] = append(missing, id), nil
		}
	}
	found, err := c.DB.Memories(ctx, c.Workspace.ID, missing)
	if err != nil {
		return fmt.Errorf("loading memories: %w", err)
	}
	c.Include(found...)
	return nil
}

// Include adds stored memories that were read some other way, unless the working set has them.
func (c *Change) Include(memories ...*schemas.Memory) {
	for _, m := range memories {
		if c.stored[m.ID] == nil {
			c.stored[m.ID] = m
		}
	}
}

// Peek returns a memory of the working set as it now stands, or nil. It must not be changed.
func (c *Change) Peek(id schemas.ID) *schemas.Memory {
	if m := c.edited[id]; m != nil {
		return m
	}
	return c.stored[id]
}

// Stored returns a loaded memory as it was before the change, or nil. It must not be changed.
func (c *Change) Stored(id schemas.ID) *schemas.Memory { return c.stored[id] }

// Claim returns a claim of the working set as it now stands, or nil. It must not be changed.
func (c *Change) Claim(ref schemas.ClaimRef) *schemas.Claim {
	if m := c.Peek(ref.MemoryID); m != nil {
		return m.Claim(ref.ClaimID)
	}
	return nil
}

// Get is Load and Peek for one memory, and fails with NotFound.
func (c *Change) Get(ctx context.Context, id schemas.ID) (*schemas.Memory, error) {
	if err := c.Load(ctx, id); err != nil {
		return nil, err
	}
	if m := c.Peek(id); m != nil {
		return m, nil
	}
	return nil, NoMemory(id)
}

// NoMemory is the error for a memory that is absent or out of the caller's reach.
func NoMemory(id schemas.ID) error {
	return schemas.Errorf(schemas.NotFound, "memory %s was not found; use an id from a search or a write", id)
}

// Edit returns the copy of a loaded memory that will be stored. Changes made
// to it directly are not recorded. Replace its slices, other than Claims,
// instead of changing their items.
func (c *Change) Edit(id schemas.ID) *schemas.Memory {
	if c.edited[id] == nil {
		c.Add(c.stored[id].Clone())
	}
	return c.edited[id]
}

// Add puts a new memory into the working set.
func (c *Change) Add(m *schemas.Memory) {
	if c.edited[m.ID] == nil {
		c.order = append(c.order, m.ID)
	}
	c.edited[m.ID] = m
}

// Changed returns the memories that the change added or edited.
func (c *Change) Changed() []*schemas.Memory {
	changed := make([]*schemas.Memory, len(c.order))
	for i, id := range c.order {
		changed[i] = c.edited[id]
	}
	return changed
}

// Forgotten returns the memories that the change purges.
func (c *Change) Forgotten() []*schemas.Memory { return c.forgotten }

// Decide starts the record of a decision about a memory. Later effects go to it.
func (c *Change) Decide(action string, memory schemas.ID, reason string) *schemas.Decision {
	c.current = &schemas.Decision{
		ID: schemas.NewID(), WorkspaceID: c.Workspace.ID, MemoryID: memory, Action: action, Reason: reason,
		Actor: c.Actor.Name, ActorID: c.Actor.ID, ByPerson: c.Actor.Person || c.Actor.Manages, CreatedAt: c.Now,
	}
	c.decisions = append(c.decisions, c.current)
	return c.current
}

// EndDecision closes the current decision and returns its id, or the zero id if there
// was none. Later changes are in no record, and no revert undoes them.
func (c *Change) EndDecision() (id schemas.ID) {
	if c.current != nil {
		id = c.current.ID
	}
	c.current = nil
	return id
}

// Decisions returns the decisions that the change recorded.
func (c *Change) Decisions() []*schemas.Decision { return c.decisions }

// record notes an effect, and returns the memory that it is about to change.
func (c *Change) record(effect schemas.Effect) *schemas.Memory {
	if c.current != nil {
		c.current.Effects = append(c.current.Effects, effect)
	}
	return c.Edit(effect.MemoryID)
}

// Save writes everything under a stamp, in one round trip. The caller holds the workspace's lock.
func (c *Change) Save(ctx context.Context, stamp int64) error {
	writes := store.Writes{Workspace: c.Workspace.ID}
	for _, m := range c.Changed() {
		m.Stamp = stamp
		before := c.stored[m.ID]
		if before != nil && before.Body != m.Body && m.Version > 1 && c.versions[m.ID] == nil {
			return fmt.Errorf("saving memory %s: its text was changed without its versions, which depend on it", m.ID)
		}
		writes.SaveMemory(before, m)
		writes.SaveVersions(m, c.versions[m.ID])
	}
	if len(c.repeated) > 0 {
		writes.MarkRepeated(c.repeated, c.Now)
	}
	for id, number := range c.returnedTo {
		writes.MarkUndone(id, number)
	}
	for _, edge := range c.edges {
		if edge.removed {
			writes.DeleteEdge(edge.Edge)
		} else {
			writes.SaveEdge(edge.Edge)
		}
	}
	for _, decision := range c.amended {
		writes.UpdateDecision(decision)
	}
	for _, decision := range c.decisions {
		writes.AddDecision(decision)
	}
	for _, m := range c.forgotten {
		writes.ForgetMemory(m, stamp)
	}
	if err := c.DB.Send(ctx, &writes); err != nil {
		return fmt.Errorf("saving the change: %w", err)
	}
	return nil
}
