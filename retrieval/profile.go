package retrieval

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// Sizes in bytes. The profile and the last session together take at most orientationBytes as JSON.
const (
	orientationBytes = 2000
	lastSessionBytes = 320
	profileTextBytes = 200
)

// Orient returns what is current and lasting in a workspace, apart from what is pinned, and where its last session ended.
func (s *Searcher) Orient(ctx context.Context, req Request) (profile []schemas.Excerpt, lastSession *schemas.Excerpt, err error) {
	req.Query = "last session status"
	run := s.begin(req, searchLimit)
	defer run.end()
	for _, term := range run.question.terms {
		run.pool.Terms = append(run.pool.Terms, TermCount{Text: term.Text})
	}
	run.Query = ""
	latest, err := run.latest(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	// What a person states or imports is no session's end, unless its title says so.
	latest = slices.DeleteFunc(latest, func(h Hit) bool {
		return h.Memory.Kind != schemas.Moment && h.Memory.Authority == schemas.High && run.termsIn(h.Title) == termSet{}
	})
	if len(latest) > 0 {
		h := &latest[0]
		passage := titled(h.Title, h.Body[:h.End])
		lastSession = &schemas.Excerpt{ID: h.Memory.ID, Text: shorten(text.OneLine(passage), lastSessionBytes), Date: h.Memory.OccurredAt.Format(time.DateOnly)}
	}
	run.loadProbes(ctx)
	lasting, err := run.lastingClaims(ctx, run.probes.LastingVector(), run.lastingPoints)
	// Plain facts fill the room that lasting ones leave.
	const passingBelow = -1
	profile = []schemas.Excerpt{}
	for _, c := range lasting {
		if c.memory.Pinned || c.points < passingBelow || lastSession != nil && c.memory.ID == lastSession.ID && c.points < 1 {
			continue
		}
		longer, said := slices.Clone(profile), shorten(text.OneLine(c.Text), profileTextBytes)
		if i := slices.IndexFunc(longer, func(e schemas.Excerpt) bool { return e.ID == c.memory.ID }); i >= 0 {
			// The claims of one note start with the same headings.
			if headings := said[:strings.LastIndex(said, ": ")+1]; strings.HasPrefix(longer[i].Text, headings) {
				said = strings.TrimSpace(said[len(headings):])
			}
			longer[i].Text = strings.TrimSuffix(longer[i].Text, ".") + ". " + said
		} else {
			longer = append(longer, schemas.Excerpt{ID: c.memory.ID, Text: said, Date: c.memory.OccurredAt.Format(time.DateOnly)})
		}
		if !OrientationFits(longer, lastSession) {
			break
		}
		profile = longer
	}
	return profile, lastSession, err
}

// OrientationFits reports whether a profile and a last session are small enough together.
func OrientationFits(profile []schemas.Excerpt, lastSession *schemas.Excerpt) bool {
	data, _ := json.Marshal(map[string]any{"profile": profile, "last_session": lastSession})
	return len(data) <= orientationBytes
}

// profile returns a hit for each of the memories with the most lasting claims, first those that say who the user is.
func (s *search) profile(ctx context.Context) (hits []Hit, _ error) {
	s.loadProbes(ctx)
	lasting, err := s.lastingClaims(ctx, s.probes.PersonalVector(), s.personalPoints)
	for _, c := range lasting {
		if len(hits) == s.Limit || c.points < 0 || slices.ContainsFunc(hits, func(h Hit) bool { return h.Memory == c.memory }) {
			continue
		}
		if h, ok := s.hitOf(c.memory.ID); ok {
			h.claim = c.Claim
			hits = append(hits, h)
		}
	}
	return hits, err
}

// lastingClaim is a claim with how likely it is to matter in any conversation.
type lastingClaim struct {
	*schemas.Claim
	memory *schemas.Memory
	points float64
}

// lastingClaims returns current claims of Facts, those with the most points first. It
// looks at the newest Facts, and at the older ones that are closest to a vector.
func (s *search) lastingClaims(ctx context.Context, like schemas.Vector, pointsOf func(*schemas.Memory, *schemas.Claim) float64) ([]lastingClaim, error) {
	const newestMax, olderMax, claimsMax = 120, 60, 30
	filter := s.filter
	filter.Kinds = []schemas.Kind{schemas.Fact}
	pool, err := s.Index.Candidates(ctx, s.Scope, Query{Vector: like, Filter: filter, Depth: olderMax})
	if err != nil {
		return nil, err
	}
	var ids []schemas.ID
	for _, c := range pool.Candidates {
		ids = append(ids, c.Memory)
	}
	listing := s.listing(newestMax)
	listing.Kinds, listing.Statuses = filter.Kinds, slices.Compact(slices.Sorted(slices.Values(append(listing.Statuses, schemas.Superseded))))
	if _, err := s.list(ctx, listing); err != nil {
		return nil, err
	}
	if err := s.load(ctx, ids); err != nil {
		return nil, err
	}

	var claims []lastingClaim
	for _, m := range s.memories {
		for i := 0; m != nil && m.Kind == schemas.Fact && i < min(len(m.Claims), claimsMax); i++ {
			claims = append(claims, lastingClaim{&m.Claims[i], m, pointsOf(m, &m.Claims[i])})
		}
	}
	slices.SortFunc(claims, func(a, b lastingClaim) int {
		return cmp.Or(a.From.Compare(b.From), slices.Compare(a.memory.ID[:], b.memory.ID[:]), b.ID-a.ID)
	})
	// A correction is as lasting as what it corrects, however it is worded.
	points, outdated := map[schemas.ClaimRef]float64{}, map[schemas.ClaimRef]bool{}
	for i := range claims {
		c := &claims[i]
		if inherited := points[c.ref()]; inherited > 0 {
			c.points = max(c.points, inherited)
		}
		for _, finding := range c.MayReplace {
			if older := s.memories[finding.MemoryID]; finding.Probability >= likelyReplaced && s.holds(*c) && older != nil && (!older.BackedByPerson() || c.memory.BackedByPerson()) {
				c.points, outdated[finding.ClaimRef] = max(c.points, points[finding.ClaimRef]), true
			}
		}
		points[c.ref()], points[c.SupersededBy] = c.points, max(points[c.SupersededBy], c.points)
	}
	claims = slices.DeleteFunc(claims, func(c lastingClaim) bool { return outdated[c.ref()] || !s.holds(c) })
	for i := range claims {
		if c := &claims[i]; c.points > 0 {
			c.points += float64(flag(c.ConfirmedAt.After(c.From)) + flag(c.memory.Pinned) + flag(c.memory.BackedByPerson())/2 - flag(c.memory.Failures > 0))
		}
	}
	slices.Reverse(claims)
	slices.SortStableFunc(claims, func(a, b lastingClaim) int { return cmp.Compare(b.points, a.points) })
	return claims, nil
}

func (c lastingClaim) ref() schemas.ClaimRef {
	return schemas.ClaimRef{MemoryID: c.memory.ID, ClaimID: c.ID}
}

func (s *search) holds(c lastingClaim) bool {
	return lifecycle.VisibleAt(c.memory, s.AsOf) && lifecycle.HoldsAt(*c.Claim, s.AsOf)
}

func (s *search) loadProbes(ctx context.Context) {
	if s.Probes != nil {
		s.probes = s.Probes(ctx)
	}
}

// rateLasting returns about 1 for a claim that matters in any conversation, and about 0 for one that is passing.
func (s *search) rateLasting(m *schemas.Memory, claim *schemas.Claim) float32 {
	return s.probes.RateLasting(claim.Text, s.vectorOf(m, claim))
}

// lastingPoints is above 0 for a claim that reads as lasting.
func (s *search) lastingPoints(m *schemas.Memory, claim *schemas.Claim) float64 {
	const lastingFrom, pointsPerRating, titleShare = 0.55, 8, 0.2
	// Under a title such as "TODO", a command is a task and no standing instruction.
	rating := (1-titleShare)*s.rateLasting(m, claim) + titleShare*s.probes.RateLasting(titled(m.Title, claim.Text), s.noteVector(m, m.Title, m.Body, claim))
	return pointsPerRating * float64(rating-lastingFrom)
}

// personalPoints are lastingPoints, and more for a claim that is about the user.
func (s *search) personalPoints(m *schemas.Memory, claim *schemas.Claim) float64 {
	const personalFrom, pointsPerRating = 0.3, 16
	return s.lastingPoints(m, claim) + pointsPerRating*float64(max(s.probes.RatePersonal(claim.Text, s.vectorOf(m, claim))-personalFrom, 0))
}
