package retrieval

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/internal/text/dates"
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
	lasting, err := run.lastingClaims(ctx)
	profile = []schemas.Excerpt{}
	for _, c := range lasting {
		if c.memory.Pinned || c.points < 0 || lastSession != nil && c.memory.ID == lastSession.ID && c.points == 0 {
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
		if data, _ := json.Marshal(map[string]any{"profile": longer, "last_session": lastSession}); len(data) > orientationBytes {
			break
		}
		profile = longer
	}
	return profile, lastSession, err
}

// profile returns a hit for each of the memories with the most lasting claims.
func (s *search) profile(ctx context.Context) (hits []Hit, _ error) {
	lasting, err := s.lastingClaims(ctx)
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

// lastingClaims returns current claims of Facts, the most lasting first. It
// looks at the newest Facts, and at older ones that have the words of a lasting one.
func (s *search) lastingClaims(ctx context.Context) ([]lastingClaim, error) {
	const newestMax, olderMax, claimsMax = 120, 60, 30
	filter := s.filter
	filter.Kinds = []schemas.Kind{schemas.Fact}
	pool, err := s.Index.Candidates(ctx, s.Scope, Query{Terms: lastingTerms(), Filter: filter, Depth: olderMax})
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
			claims = append(claims, lastingClaim{&m.Claims[i], m, lastingPoints(m.Title, m.Claims[i].Text)})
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

// lastingCues gives the points of the words, and pairs of words, that mark who someone is, a preference or a rule.
var lastingCues = sync.OnceValue(func() map[string]float64 {
	cues := map[string]float64{}
	for points, list := range map[float64]string{
		4: `allergic, allergy, lives in, live in, living in, works as, works at, works for, work as, work at, work for, name is, years old,
			moved to, based in, prefers, prefer, never, always, vegetarian, vegan`,
		3: `must, don t, do not, doesn t, does not, avoid, dislikes, hates, likes, wants, preference, preferences, convention, conventions, rule, rules,
			policy, partner, wife, husband, daughter, son, speaks, timezone, time zone, the user, i am, i m, job`,
		2: `no, should, only, loves, style, is a, is an, is called, not allowed, written in`,
		1: `uses, we use, stored in, runs on, owns, every`,
	} {
		for cue := range strings.SplitSeq(list, ",") {
			cues[strings.TrimSpace(cue)] = points
		}
	}
	return cues
})

// lastingTerms are the terms by which the index finds claims with a strong cue.
var lastingTerms = sync.OnceValue(func() (terms []Term) {
	var analyzer text.Analyzer
	for _, cue := range slices.Sorted(maps.Keys(lastingCues())) {
		for _, term := range analyzer.Terms(cue) {
			if lastingCues()[cue] >= 3 && len(term) > 2 && !slices.Contains(terms, Term{Text: term}) {
				terms = append(terms, Term{Text: term})
			}
		}
	}
	return terms
})

var (
	// commands open a standing instruction.
	commands = text.Set("keep use write reply answer call ask")
	// passing words mark work in progress.
	passing = text.Set("todo status progress started waiting blocked done fixed today yesterday tomorrow maybe wonders idea was were")
)

// lastingPoints rates a claim by its wording: above 0 if it reads as lasting, below if it reads as passing.
func lastingPoints(title, claim string) (points float64) {
	claim = claim[:runeStart(claim, min(len(claim), 2*profileTextBytes))]
	words := text.FoldedWords(claim)
	isPassing := strings.Contains(claim, "[ ]") || strings.Contains(claim, "[x]") || len(dates.Find(claim, time.Now())) > 0
	// Under a title such as "TODO", a command is a task and no standing instruction.
	isTask := slices.ContainsFunc(text.FoldedWords(title), func(word string) bool { return passing[word] })
	isPassing = isPassing || isTask
	for i, word := range words {
		points = max(points, lastingCues()[word], 3*float64(flag(i == 0 && commands[word] && !isTask)))
		if i > 0 {
			points = max(points, lastingCues()[words[i-1]+" "+word])
		}
		isPassing = isPassing || passing[word] || i == 0 && text.IsPast(word)
	}
	return points - 1.5*float64(flag(isPassing))
}
