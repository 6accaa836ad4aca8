// Package memstore keeps memories in memory, as the Feed and Load that
// retrieval's tests and weight fitting run on.
package memstore

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Store holds any number of workspaces, with one change counter for all. The zero value is empty.
type Store struct {
	mu       sync.Mutex
	stamp    int64
	memories map[schemas.ID]*schemas.Memory
}

// Put stores copies of memories under one new stamp.
func (s *Store) Put(memories ...*schemas.Memory) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.memories == nil {
		s.memories = map[schemas.ID]*schemas.Memory{}
	}
	s.stamp++
	for _, m := range memories {
		m.Stamp = s.stamp
		s.memories[m.ID] = m.Clone()
	}
}

// Forget replaces a memory with its tombstone.
func (s *Store) Forget(m *schemas.Memory) {
	s.Put(&schemas.Memory{ID: m.ID, WorkspaceID: m.WorkspaceID, Forgotten: true})
}

// Stamp returns the change counter.
func (s *Store) Stamp() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stamp
}

// Changes implements retrieval.Feed.
func (s *Store) Changes(ctx context.Context, workspace schemas.ID, after int64, apply func(*schemas.Memory)) (int64, error) {
	s.mu.Lock()
	stamp := s.stamp
	var changed []*schemas.Memory
	for _, m := range s.memories {
		if m.WorkspaceID == workspace && m.Stamp > after {
			changed = append(changed, m)
		}
	}
	s.mu.Unlock()
	slices.SortFunc(changed, func(a, b *schemas.Memory) int {
		return cmp.Or(cmp.Compare(a.Stamp, b.Stamp), slices.Compare(a.ID[:], b.ID[:]))
	})
	for _, m := range changed {
		apply(m.Clone())
	}
	return stamp, ctx.Err()
}

// Load returns those of the ids that are in a workspace.
func (s *Store) Load(_ context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var found []*schemas.Memory
	for _, id := range ids {
		if m := s.memories[id]; m != nil && m.WorkspaceID == workspace && !m.Forgotten {
			found = append(found, m.Clone())
		}
	}
	return found, nil
}

// Places returns the places of a workspace's memories that have a listing's statuses and kinds, newest first.
// It leaves the other conditions to the Searcher, which checks them again.
func (s *Store) Places(_ context.Context, workspace schemas.ID, l schemas.Listing) ([]schemas.ListPlace, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	newestFirst := func(a, b schemas.ListPlace) int {
		return cmp.Or(b.OccurredAt.Compare(a.OccurredAt), slices.Compare(b.ID[:], a.ID[:]))
	}
	var places []schemas.ListPlace
	for _, m := range s.memories {
		place := schemas.ListPlace{OccurredAt: m.OccurredAt, ID: m.ID}
		if m.WorkspaceID == workspace && slices.Contains(l.Statuses, m.Status) && slices.Contains(l.Kinds, m.Kind) &&
			(l.Before.ID == schemas.ID{} || newestFirst(l.Before, place) < 0) {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, newestFirst)
	return places[:min(len(places), l.Limit)], nil
}

// New returns an active memory that occurred at a time. Its body is the
// sentences, each of them a claim if the kind has claims, and its title the body's start.
func New(workspace schemas.ID, kind schemas.Kind, at time.Time, sentences ...string) *schemas.Memory {
	m := &schemas.Memory{
		ID: schemas.NewID(), WorkspaceID: workspace, Kind: kind, Status: schemas.Active, Authority: schemas.Low,
		Confidence: 0.9, BaseStrength: 1, OccurredAt: at, CreatedAt: at, LastUsedAt: time.Now(),
	}
	for i, sentence := range sentences {
		if i > 0 {
			m.Body += " "
		}
		if kind.HasClaims() {
			m.Claims = append(m.Claims, schemas.Claim{ID: i + 1, Text: sentence, Start: len(m.Body), End: len(m.Body) + len(sentence), From: at})
		}
		m.Body += sentence
	}
	m.Title = text.Shorten(m.Body, 60)
	return m
}
