package upkeep

import (
	"context"
	"errors"
	"slices"

	"gyrus/engine"
	"gyrus/internal/digest"
	"gyrus/schemas"
)

const (
	// proposalsMax bounds a workspace's proposals that are pending or under a week old.
	proposalsMax = 5
	// proposedSample is how many episodes of the latest proposals a pattern is compared with.
	proposedSample = 120
)

var proposer = engine.Worker("consolidation")

// Why a proposal's transaction is undone.
var (
	errNotNew = errors.New("the gate did not take the proposal as a new pending memory")
	errStale  = errors.New("the episodes changed while the proposal was being written")
)

// Consolidate looks at one Moment that extraction found to recur, proposes a
// pending memory if the pattern is new, and reports whether to call again.
func (s *Service) Consolidate(ctx context.Context, id schemas.ID) (more bool, err error) {
	db := s.engine.DB
	seed, err := db.NextRecurring(ctx, id)
	if schemas.CodeOf(err) == schemas.NotFound {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if open, err := db.CountProposals(ctx, id, s.engine.Now().Add(-week)); err != nil || open >= proposalsMax {
		return false, err
	}
	workspace, err := s.engine.OpenWorkspace(ctx, id)
	if err != nil {
		return false, err
	}
	r := s.reader(ctx)
	episodes, err := s.episodes(ctx, workspace, r, seed)
	if err != nil {
		return false, err
	}
	if len(episodes) == 0 {
		return true, db.ClearRecurring(ctx, seed)
	}
	moments := digest.IDs(episodes)
	// A pattern gets one proposal, whatever became of it. Later episodes only join it.
	known, err := s.known(ctx, id, r, episodes)
	if err != nil {
		return false, err
	}
	if !known {
		if err := s.propose(ctx, workspace, r, episodes); err == nil || errors.Is(err, errStale) {
			return true, nil
		} else if !errors.Is(err, errNotNew) {
			return false, err
		}
	}
	return true, db.Consolidate(ctx, id, schemas.ID{}, moments)
}

// known reports whether any of some episodes is accounted for, or repeats one that led to a proposal.
func (s *Service) known(ctx context.Context, workspace schemas.ID, r reader, episodes []*digest.Note) (bool, error) {
	db := s.engine.DB
	if earlier, err := db.Proposals(ctx, workspace, digest.IDs(episodes)); err != nil || len(earlier) > 0 {
		return true, err
	}
	var proposed []*digest.Note
	err := db.EachProposed(ctx, workspace, proposedSample, func(m *schemas.Memory) { proposed = append(proposed, r.note(m)) })
	return slices.ContainsFunc(episodes, func(n *digest.Note) bool { return r.Repeats(n, proposed) }), err
}

// episodes returns the seed and the Moments like it, or none if they are no longer enough.
func (s *Service) episodes(ctx context.Context, workspace schemas.Workspace, r reader, seed schemas.ID) ([]*digest.Note, error) {
	var notes []*digest.Note
	err := s.engine.DB.EachActive(ctx, workspace.ID, []schemas.ID{seed}, func(m *schemas.Memory) { notes = append(notes, r.note(m)) })
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	neighbours, err := s.neighbours(ctx, workspace, r, notes, []schemas.Kind{schemas.Moment}, digest.EpisodesMax)
	if err != nil {
		return nil, err
	}
	return r.Recurrences(notes[0], neighbours[0]), nil
}

// propose drafts a memory as an agent would. It gives no confidence, so the gate holds it for approval.
func (s *Service) propose(ctx context.Context, workspace schemas.Workspace, r reader, episodes []*digest.Note) error {
	learning, worthwhile := s.generalize(ctx, r, episodes)
	if !worthwhile {
		return errNotNew
	}
	for _, n := range episodes {
		learning.SourceRefs = append(learning.SourceRefs, n.ID.String())
	}
	_, err := s.engine.Submit(ctx, workspace, proposer, engine.Batch{
		Learnings: []schemas.Learning{learning}, BeforeSave: func(c *engine.Change) error { return recordProposal(ctx, c) },
	})
	return err
}

// recordProposal ties a proposal to its episodes in the transaction that stores it. One that
// the gate finds to be known or in conflict is not stored at all: nobody needs to review that.
func recordProposal(ctx context.Context, c *engine.Change) error {
	decision := c.Decisions()[0]
	proposal := c.Peek(decision.MemoryID)
	if decision.Action != string(schemas.Create) || proposal.Status != schemas.Pending {
		return errNotNew
	}
	sources, err := c.DB.Memories(ctx, c.Workspace.ID, proposal.SourceRefs)
	if err != nil {
		return err
	}
	earlier, err := c.DB.Proposals(ctx, c.Workspace.ID, proposal.SourceRefs)
	if err != nil {
		return err
	}
	if len(sources) < len(proposal.SourceRefs) || len(earlier) > 0 {
		return errStale
	}
	for _, source := range proposal.SourceRefs {
		c.RelateForGood(schemas.Edge{From: proposal.ID, To: source, Relation: schemas.DerivedFrom})
	}
	return c.DB.Consolidate(ctx, c.Workspace.ID, proposal.ID, proposal.SourceRefs)
}
