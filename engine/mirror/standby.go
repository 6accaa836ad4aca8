package mirror

import (
	"context"
	"sync"

	"gyrus/internal/store"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// Standby is the in-process index that stands in for Qdrant. It loads only each
// workspace's most recently changed memories, since a whole one may not fit.
type Standby struct {
	*retrieval.Local

	db       *store.DB
	memories int
	// cut says whether a workspace's older memories were left out when it was last loaded.
	// It outlasts Drop, which another request may call between an answer and the look at this.
	cut sync.Map
}

// NewStandby returns an index that loads about so many memories of a workspace, within a budget for all.
func NewStandby(db *store.DB, memories int, budgetBytes int64) *Standby {
	s := &Standby{db: db, memories: memories}
	s.Local = retrieval.NewLocal(s, budgetBytes)
	return s
}

// Changes implements retrieval.Feed.
func (s *Standby) Changes(ctx context.Context, workspace schemas.ID, after int64, apply func(*schemas.Memory)) (int64, error) {
	if after == 0 {
		var err error
		if after, err = s.db.StampBeforeNewest(ctx, workspace, s.memories); err != nil {
			return 0, err
		}
		s.cut.Store(workspace, after > 0)
	}
	return s.db.Changes(ctx, workspace, after, apply)
}

// Partial reports whether the latest answers about a workspace left out some of its memories.
func (s *Standby) Partial(workspace schemas.ID) bool {
	cut, _ := s.cut.Load(workspace)
	return cut == true
}
