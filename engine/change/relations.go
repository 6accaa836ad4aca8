package change

import (
	"context"
	"fmt"
	"slices"

	"gyrus/schemas"
)

// edgesMax bounds how many of a memory's relations of one kind are read.
const edgesMax = 1000

type edgeChange struct {
	schemas.Edge
	removed bool
}

// Relate adds a relation, of which at least one end is in the working set.
// In a decision use RelateOnce, unless the relation cannot be there yet.
func (c *Change) Relate(edge schemas.Edge) { c.changeEdge(schemas.OpRelate, edge) }

// Unrelate removes a relation, of which at least one end is in the working set.
func (c *Change) Unrelate(edge schemas.Edge) { c.changeEdge(schemas.OpUnrelate, edge) }

// RelateForGood adds a relation that no revert removes. One end must be new.
func (c *Change) RelateForGood(edge schemas.Edge) { c.edges = append(c.edges, edgeChange{Edge: edge}) }

func (c *Change) changeEdge(op schemas.Op, edge schemas.Edge) {
	// Stamping one end is how indexes learn of it.
	end := edge.From
	if c.Peek(end) == nil || c.edited[edge.To] != nil {
		end = edge.To
	}
	if edge.From != edge.To && c.Peek(end) != nil {
		c.record(schemas.Effect{Op: op, MemoryID: end, Edge: edge})
		c.edges = append(c.edges, edgeChange{Edge: edge, removed: op == schemas.OpUnrelate})
	}
}

func sameEdge(a, b schemas.Edge) bool {
	return a.From == b.From && a.To == b.To && a.Relation == b.Relation
}

// Edges returns a memory's relations of one kind, in both directions, as the change leaves them.
func (c *Change) Edges(ctx context.Context, id schemas.ID, relation schemas.Relation) (edges []schemas.Edge, err error) {
	if c.stored[id] != nil {
		if edges, err = c.DB.Edges(ctx, c.Workspace.ID, []schemas.ID{id}, relation, edgesMax); err != nil {
			return nil, fmt.Errorf("loading relations: %w", err)
		}
	}
	for _, change := range c.edges {
		if change.Relation == relation && (change.From == id || change.To == id) {
			if edges = slices.DeleteFunc(edges, func(edge schemas.Edge) bool { return sameEdge(edge, change.Edge) }); !change.removed {
				edges = append(edges, change.Edge)
			}
		}
	}
	return edges, nil
}

// RelateOnce adds a relation unless it is there, so that undoing the decision does not
// remove it. A conflict that is open between the two, either way round, stays as it is.
func (c *Change) RelateOnce(ctx context.Context, edge schemas.Edge) error {
	edges, err := c.Edges(ctx, edge.From, edge.Relation)
	for _, there := range edges {
		switch {
		case there == edge, there.Open && there.Other(edge.From) == edge.To:
			return nil
		case sameEdge(there, edge):
			c.Unrelate(there)
		}
	}
	c.Relate(edge)
	return err
}

// Disputes returns the current claims that a conflict is about, as pairs of one in edge.From and one in
// edge.To. A claim that an edit reworded is followed to its new words. Routines are in dispute whole.
func (c *Change) Disputes(ctx context.Context, edge schemas.Edge) (pairs [][2]schemas.ClaimRef, err error) {
	if err := c.Load(ctx, edge.From, edge.To); err != nil || c.Peek(edge.From) == nil || c.Peek(edge.To) == nil {
		return nil, err
	}
	history, err := c.History(ctx, edge.From)
	if err != nil {
		return nil, err
	}
	recorded := false
	for _, d := range slices.Concat(c.decisions, history) {
		for _, finding := range d.Findings {
			if finding.Finding != schemas.Possible || !d.RevertedAt.IsZero() || d.Action == string(schemas.Quarantine) {
				continue
			}
			pair := [2]schemas.ClaimRef{c.incomingClaim(d.MemoryID, finding), finding.Match}
			if pair[0].MemoryID == edge.To {
				pair[0], pair[1] = pair[1], pair[0]
			}
			if pair[0].MemoryID != edge.From || pair[1].MemoryID != edge.To {
				continue
			}
			newer, newerStands := c.Reworded(pair[0])
			older, olderStands := c.Reworded(pair[1])
			if pair, recorded = [2]schemas.ClaimRef{newer, older}, true; newerStands && olderStands && !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	if !recorded {
		pairs = append(pairs, [2]schemas.ClaimRef{{MemoryID: edge.From}, {MemoryID: edge.To}})
	}
	return pairs, nil
}

// incomingClaim returns the claim of a memory that a finding is about. Gyrus 0.1.0 recorded only its words.
func (c *Change) incomingClaim(memory schemas.ID, finding schemas.ClaimFinding) schemas.ClaimRef {
	ref := schemas.ClaimRef{MemoryID: memory, ClaimID: finding.ClaimID}
	if m := c.Peek(memory); m != nil && ref.ClaimID == 0 && finding.Match.ClaimID != 0 {
		if at := slices.IndexFunc(m.Claims, func(claim schemas.Claim) bool { return claim.Text == finding.Claim }); at >= 0 {
			ref.ClaimID = m.Claims[at].ID
		}
	}
	return ref
}

// Reworded follows a claim through the edits of its loaded memory, and reports whether it is still current.
func (c *Change) Reworded(ref schemas.ClaimRef) (_ schemas.ClaimRef, current bool) {
	m := c.Peek(ref.MemoryID)
	if m == nil || m.Status != schemas.Active {
		return ref, false
	}
	for range m.Claims {
		claim := m.Claim(ref.ClaimID)
		if claim == nil || claim.SupersededBy.MemoryID != m.ID {
			break
		}
		ref = claim.SupersededBy
	}
	claim := m.Claim(ref.ClaimID)
	return ref, ref.ClaimID == 0 || claim != nil && !claim.Retired()
}

// CloseLapsedConflicts removes an active memory's conflicts whose claims are no longer both current.
// A conflict with a memory that is not active needs no closing: it counts for nothing while that lasts.
func (c *Change) CloseLapsedConflicts(ctx context.Context, id schemas.ID) error {
	if c.Peek(id).Status != schemas.Active {
		return nil
	}
	edges, err := c.Edges(ctx, id, schemas.Contradicts)
	if err != nil {
		return err
	}
	for _, edge := range edges {
		if !edge.Open {
			continue
		}
		pairs, err := c.Disputes(ctx, edge)
		if err != nil {
			return err
		}
		if other := c.Peek(edge.Other(id)); len(pairs) == 0 && other != nil && other.Status == schemas.Active {
			c.Unrelate(edge)
			c.Relate(schemas.Edge{From: edge.From, To: edge.To, Relation: schemas.Contradicts})
		}
	}
	return nil
}
