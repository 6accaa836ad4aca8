package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gyrus/internal/parse"
	"gyrus/schemas"
)

var allKinds = []schemas.Kind{schemas.Fact, schemas.Routine, schemas.Moment, schemas.File}

// listing returns the request's filter, for the store.
func (s *search) listing(limit int) schemas.Listing {
	l := schemas.Listing{Statuses: []schemas.Status{schemas.Active}, Kinds: allKinds, Tags: s.Tags, Range: s.Range, Limit: limit}
	if len(s.Kinds) > 0 {
		l.Kinds = slices.Compact(slices.Sorted(slices.Values(s.Kinds)))
	}
	if s.IncludePast || !s.AsOf.IsZero() {
		l.Statuses = append(l.Statuses, schemas.Superseded, schemas.Expired)
	}
	if !s.AsOf.IsZero() {
		l.Statuses, l.BegunBy = append(l.Statuses, schemas.Archived), s.AsOf
		if !s.IncludePast {
			l.HeldAt = s.AsOf
		}
	}
	return l
}

// list reads the memories of a listing, and returns their places.
func (s *search) list(ctx context.Context, l schemas.Listing) ([]schemas.ListPlace, error) {
	places, err := s.Places(ctx, s.Workspace, l)
	if err != nil {
		return nil, fmt.Errorf("listing the newest memories: %w", err)
	}
	ids := make([]schemas.ID, len(places))
	for i, place := range places {
		ids[i] = place.ID
	}
	return places, s.load(ctx, ids)
}

// List returns the memories that pass a request's filter, newest first, after the cursor of the page before.
func (s *Searcher) List(ctx context.Context, req Request, cursor string) (result Result, err error) {
	req.Query = ""
	run := s.begin(req, searchLimit)
	defer run.end()
	listing := run.listing(run.Limit + 1)
	if cursor != "" {
		micros, id, _ := strings.Cut(cursor, "_")
		at, err := strconv.ParseInt(micros, 10, 64)
		listing.Before = schemas.ListPlace{OccurredAt: time.UnixMicro(at).UTC(), ID: parse.ID(id)}
		if year := listing.Before.OccurredAt.Year(); err != nil || year < 0 || year > 10_000 || listing.Before.ID == (schemas.ID{}) {
			return result, schemas.Errorf(schemas.Invalid, "cursor must be the next_cursor of the page before")
		}
	}
	places, err := run.list(ctx, listing)
	if err != nil {
		return result, err
	}
	if len(places) > run.Limit {
		places = places[:run.Limit]
		last := places[len(places)-1]
		result.NextCursor = strconv.FormatInt(last.OccurredAt.UnixMicro(), 10) + "_" + last.ID.String()
	}
	for _, place := range places {
		if h, ok := run.hitOf(place.ID); ok {
			result.Hits = append(result.Hits, h)
		}
		if h, ok := run.formerHitOf(place.ID); ok && run.IncludePast {
			result.Hits = append(result.Hits, h)
		}
	}
	for i := range result.Hits {
		result.Hits[i].Score = 1
	}
	run.fitSnippets(result.Hits)
	return result, nil
}

// recentMax is how many of the newest memories a question about the latest looks at.
const recentMax = 30

// recentPeriod returns the time in which the newest memories occurred.
func (s *search) recentPeriod(ctx context.Context) (schemas.Period, error) {
	places, err := s.Places(ctx, s.Workspace, s.listing(recentMax))
	if len(places) == 0 {
		return schemas.Period{}, err
	}
	// An entry's time is on the writer's clock, which is less than a day off.
	return schemas.Period{From: places[len(places)-1].OccurredAt.AddDate(0, 0, -1), Until: places[0].OccurredAt.AddDate(0, 0, 1)}, nil
}

// weighRecency favours the newer among the relevant hits, if the question asks for the latest on some subject.
func (s *search) weighRecency(_ context.Context, hits []Hit) ([]Hit, error) {
	const pointsPerLogRank = 3
	if !s.question.latest || s.question.subjectless {
		return hits, nil
	}
	for i := range hits {
		newer := 0
		for j := range hits {
			if hits[j].Relevant && hits[j].since().After(hits[i].since()) {
				newer++
			}
		}
		hits[i].adjust("recency", -pointsPerLogRank*math.Log1p(float64(newer)))
	}
	return hits, nil
}

// giveOverview answers the questions that name no subject, and that matching therefore cannot answer:
// "where were we?", "what changed?" and "what do you know about me?".
func (s *search) giveOverview(ctx context.Context, matched []Hit) (hits []Hit, err error) {
	switch q := &s.question; {
	case q.aboutUser:
		hits, err = s.profile(ctx)
	case q.subjectless && q.latest:
		hits, err = s.latest(ctx, matched)
	case q.subjectless && q.past:
		hits, err = s.changes(ctx, matched)
	}
	if len(hits) == 0 {
		return matched, err
	}
	s.overview, s.support = true, 1
	s.markNewer(s.contestOf(hits, nil))
	for i := range hits {
		hits[i].Relevant, hits[i].Score = true, round(1/(1+0.1*float64(i)), 3)
	}
	return hits, nil
}

// sessionGap is the pause after which a memory belongs to another session.
const sessionGap = 30 * time.Minute

// latest orders the newest memories, and those that matched, by how likely each is to say where things stand.
func (s *search) latest(ctx context.Context, matched []Hit) ([]Hit, error) {
	listing := s.listing(recentMax)
	// What is dated in the future is a plan, and no session.
	listing.Instants.Until = earlierEnd(listing.Instants.Until, s.Now.Add(24*time.Hour))
	places, err := s.list(ctx, listing)
	var hits []Hit
	for _, place := range places {
		if h, ok := s.hitOf(place.ID); ok {
			hits = append(hits, h)
		}
	}
	for _, h := range matched {
		if h.Relevant && !h.isFormer() && !slices.ContainsFunc(hits, func(other Hit) bool { return other.Memory == h.Memory }) {
			hits = append(hits, h)
		}
	}
	sessions := 0
	for i := range hits {
		h := &hits[i]
		if i > 0 && hits[i-1].Memory.OccurredAt.Sub(h.Memory.OccurredAt).Abs() > sessionGap {
			sessions++
		}
		h.scored, h.points, h.adjustments = new(Scored), 0, nil
		h.addPoints("recency", -2*math.Log1p(float64(sessions))-0.05*float64(i))
		// A title such as "Current status" or "Session 12" says what a note is for.
		h.addPoints("words", 2*float64(flag(s.termsIn(h.Title) != termSet{})))
		switch h.Memory.Kind {
		case schemas.Moment:
			h.addPoints("kind", 1+1.5*float64(flag(s.question.session)))
		case schemas.Routine, schemas.File:
			h.addPoints("kind", -1)
		case schemas.Fact:
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.points, a.points) })
	return hits, err
}

// changes returns the former hits, from the last to be retired, each after the memory that replaced it.
func (s *search) changes(ctx context.Context, matched []Hit) (hits []Hit, _ error) {
	former := slices.DeleteFunc(slices.Clone(matched), func(h Hit) bool { return !h.isFormer() })
	slices.SortStableFunc(former, func(a, b Hit) int { return b.ValidUntil.Compare(a.ValidUntil) })
	successors := make([]schemas.ID, len(former))
	for i, h := range former {
		if h.claim != nil {
			successors[i] = h.claim.SupersededBy.MemoryID
		}
	}
	if err := s.load(ctx, successors); err != nil {
		return nil, err
	}
	for i, h := range former {
		if successor, ok := s.hitOf(successors[i]); ok && !slices.Contains(successors[:i], successors[i]) {
			successor.claim = cmp.Or(successor.Memory.Claim(h.claim.SupersededBy.ClaimID), successor.claim)
			hits = append(hits, successor)
		}
		hits = append(hits, h)
	}
	return hits, nil
}
