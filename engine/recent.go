package engine

import (
	"context"
	"fmt"
	"time"

	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	// retryWindow is how soon an undated Moment with the same text counts as a retry, not a second event.
	retryWindow = time.Minute
	// threadGap is how close in time two Moments without a session id are to be linked.
	// A chat goes on across longer pauses than a task does.
	threadGap = 30 * time.Minute
	chatGap   = 12 * time.Hour
)

// recentWrites knows what was written just before a batch's drafts: their exact
// repeats, and the Moments that they continue.
type recentWrites struct {
	*Change
	byFingerprint map[int64][]schemas.ID
	// lastMoments has the author's latest Moment for each session id.
	lastMoments map[string]*schemas.Memory
}

func (w *writer) loadRecentWrites(ctx context.Context, drafts []draft) (*recentWrites, error) {
	r := &recentWrites{Change: w.Change, byFingerprint: map[int64][]schemas.ID{}, lastMoments: map[string]*schemas.Memory{}}
	var fingerprints []int64
	var times []time.Time
	for _, d := range drafts {
		fingerprints, times = append(fingerprints, d.Fingerprint), append(times, d.OccurredAt)
		if _, asked := r.lastMoments[d.SessionID]; d.Kind == schemas.Moment && !asked {
			last, err := w.DB.LastMoment(ctx, w.Workspace.ID, d.AuthorID, d.SessionID)
			if err != nil {
				return nil, fmt.Errorf("finding the Moment before: %w", err)
			}
			r.lastMoments[d.SessionID] = last
		}
	}
	found, err := w.DB.ByFingerprint(ctx, w.Workspace.ID, fingerprints, times, w.Now.Add(-retryWindow))
	if err != nil {
		return nil, fmt.Errorf("finding exact repeats: %w", err)
	}
	w.Include(found...)
	for _, m := range found {
		r.byFingerprint[m.Fingerprint] = append(r.byFingerprint[m.Fingerprint], m.ID)
	}
	return r, nil
}

// exactRepeat returns the memory that makes a draft needless, or nil. Active
// Facts and Routines are not looked for here: their claims are compared.
func (r *recentWrites) exactRepeat(d draft) *schemas.Memory {
	for _, ref := range d.replaces {
		if _, current := r.Reworded(ref); current {
			return nil
		}
	}
	return r.sameText(d, func(m *schemas.Memory) bool {
		return m.Status == schemas.Active && d.Kind == schemas.Moment || m.Waits() && d.held != ""
	})
}

// waitingCopy returns a stored draft with the same text and authority, or nil.
func (r *recentWrites) waitingCopy(d draft) *schemas.Memory {
	return r.sameText(d, func(m *schemas.Memory) bool {
		return m.Waits() && m.Authority == d.Authority && (m.Status == schemas.Pending || len(d.replaces) == 0)
	})
}

// sameText returns the first wanted memory that was written with a draft's text; for a Moment, about the same event.
func (r *recentWrites) sameText(d draft, wanted func(*schemas.Memory) bool) *schemas.Memory {
	for _, id := range r.byFingerprint[d.Fingerprint] {
		m := r.Peek(id)
		if m == nil || d.whole || !wanted(m) {
			continue
		}
		retry := !d.dated() && m.SessionID == d.SessionID && d.CreatedAt.Sub(m.CreatedAt) < retryWindow
		if d.Kind != schemas.Moment || retry || m.OccurredAt.Equal(d.OccurredAt) {
			return m
		}
	}
	return nil
}

// add notes a new memory, and links a Moment to the one that it continues.
func (r *recentWrites) add(m *schemas.Memory) {
	r.byFingerprint[m.Fingerprint] = append(r.byFingerprint[m.Fingerprint], m.ID)
	if m.Kind != schemas.Moment {
		return
	}
	m.Thread = m.ID
	if last := r.lastMoments[m.SessionID]; last != nil && continues(m, last) {
		m.Thread, m.Position = last.Thread, last.Position+1
		r.RelateForGood(schemas.Edge{From: last.ID, To: m.ID, Relation: schemas.Precedes})
	}
	r.lastMoments[m.SessionID] = m
}

// continues reports whether a Moment carries on from the last one with its session id.
func continues(m, last *schemas.Memory) bool {
	gap := m.OccurredAt.Sub(last.OccurredAt).Abs()
	return m.SessionID != "" || gap <= threadGap || gap <= chatGap && retrieval.SpeakerOf(m) != "" && retrieval.SpeakerOf(last) != ""
}
