package retrieval

import (
	"context"
	"slices"

	"gyrus/schemas"
)

// lessonsMax is how many Facts and Routines are put before the messages of conversations.
const lessonsMax = 2

// putLessonsFirst keeps a conversation's many messages on a subject from crowding out what was learnt from them.
// It searches the Facts and Routines alone, and gives those that match well the place and the points of the best message.
func (s *search) putLessonsFirst(ctx context.Context, hits []Hit) ([]Hit, error) {
	if s.overview || !s.readMessages() {
		return hits, nil
	}
	lessons, err := s.findLessons(ctx)
	if err != nil {
		return nil, err
	}
	for _, lesson := range lessons[:min(len(lessons), lessonsMax)] {
		place := slices.IndexFunc(hits, func(h Hit) bool { return h.Memory.IsTranscript() || !h.Relevant })
		if place < 0 {
			place = len(hits)
		}
		at := slices.IndexFunc(hits, func(h Hit) bool { return h.Memory.ID == lesson.Memory.ID && h.isFormer() == lesson.isFormer() })
		if at >= 0 && at < place {
			continue
		} else if at >= 0 {
			hits = slices.Delete(hits, at, at+1)
		}
		if place < len(hits) {
			lesson.Score = hits[place].Score
		}
		for _, h := range hits[place:] {
			if h.Memory.IsTranscript() && h.points > lesson.points {
				lesson.addPoints("learnt", h.points-lesson.points+0.01)
			}
		}
		hits = slices.Insert(hits, place, lesson)
	}
	return hits, nil
}

// findLessons returns the Facts and Routines that match well among themselves, best first.
func (s *search) findLessons(ctx context.Context) ([]Hit, error) {
	req := s.Request
	req.Follow, req.Kinds = false, slices.DeleteFunc([]schemas.Kind{schemas.Fact, schemas.Routine}, func(kind schemas.Kind) bool {
		return len(s.Kinds) > 0 && !slices.Contains(s.Kinds, kind)
	})
	if len(req.Kinds) == 0 {
		return nil, nil
	}
	// This search is never ended, since its hits outlive it.
	alone := s.begin(req, searchLimit)
	lessons, err := alone.hits(ctx, "")
	if err != nil {
		return nil, err
	}
	if alone.arrange(lessons); s.Unasked {
		return alone.keepHelpful(lessons), nil
	}
	s.support = max(s.support, alone.support)
	return slices.DeleteFunc(lessons, func(h Hit) bool { return !h.Relevant || alone.weak() }), nil
}

// readMessages reports whether the search has met a message of a conversation.
func (s *search) readMessages() bool {
	for _, m := range s.memories {
		if m != nil && m.IsTranscript() {
			return true
		}
	}
	return false
}
