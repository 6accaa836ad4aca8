package retrieval

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gyrus/schemas"
)

// Contest is the choice of an answer among the Facts and Routines that a search has read. Each has odds of
// being about what was asked, and hands a share of them to any later one that may have changed what it says.
// For a question about the past, the later hands them to the earlier.
type Contest struct {
	Entrants  []Entrant
	Handovers []Handover
	Past      bool
}

// Entrant is a hit with the signals for its own odds.
type Entrant struct {
	*Hit
	Signals AnswerSignals
	// Retired is set for a former claim that is not shown, and only leads to its correction.
	Retired bool
	// leads is set for the few shown ones with the most points.
	leads bool
	// behind is how many points it has fewer than the best.
	behind float32
}

// Handover is a way by which one entrant may pass odds to another. From and To are places in Entrants.
type Handover struct {
	From, To int
	Signals  AnswerSignals
}

// Odds returns each entrant's own odds, which sum to 1, the share of them that it keeps, and the share that each handover takes.
func (c *Contest) Odds(weights *AnswerSignals) (own, kept, shares []float64) {
	own, kept, shares = make([]float64, len(c.Entrants)), make([]float64, len(c.Entrants)), make([]float64, len(c.Handovers))
	var total float64
	for i := range c.Entrants {
		own[i], kept[i] = c.Entrants[i].Signals.odds(weights), 1
		total += own[i]
	}
	for k := range c.Handovers {
		shares[k] = c.Handovers[k].Signals.odds(weights)
		kept[c.Handovers[k].From] += shares[k]
	}
	for i := range own {
		own[i], kept[i] = own[i]/total, 1/kept[i]
	}
	for k := range shares {
		shares[k] *= kept[c.Handovers[k].From]
	}
	return own, kept, shares
}

// Contest returns the contest for a request. It is what the answer weights are fitted on.
func (s *Searcher) Contest(ctx context.Context, req Request) (Contest, error) {
	run := s.begin(req, searchLimit)
	ranked, err := run.score(ctx, "")
	if err != nil {
		return Contest{}, err
	}
	hits, err := run.read(ctx, run.shortlist(ranked, ""))
	if err != nil {
		return Contest{}, err
	}
	hits, retired, err := run.addRivals(ctx, hits)
	return run.contestOf(hits, retired).facing(run.question.past), err
}

// addRivals adds the hits that the query missed but that may replace one that it found, and returns the retired claims that match.
func (s *search) addRivals(ctx context.Context, hits []Hit) (_, retired []Hit, err error) {
	if s.IncludePast {
		hits = s.weighFormer(hits)
	} else if hits, retired, err = s.addCorrections(ctx, hits); err != nil {
		return nil, nil, fmt.Errorf("looking for retired claims: %w", err)
	}
	if hits, err = s.addReplacing(ctx, hits); err != nil {
		return nil, nil, fmt.Errorf("looking for newer claims: %w", err)
	}
	return hits, retired, nil
}

// weighAnswers holds the contest, marks the hits that may be outdated, and sorts all by their new points.
func (s *search) weighAnswers(ctx context.Context, hits []Hit) ([]Hit, error) {
	hits, retired, err := s.addRivals(ctx, hits)
	if err != nil || len(hits) == 0 {
		return hits, err
	}
	contest := s.contestOf(hits, retired)
	s.markNewer(contest)
	s.award(contest.facing(s.question.past))
	for i := range hits {
		if h := &hits[i]; h.isFormer() && !s.question.past {
			h.addPoints("former", -formerPoints)
		}
	}
	slices.SortStableFunc(hits, byHitPoints)
	return hits, nil
}

// contestOf enters the hits that have claims, with handovers from the earlier to the later.
func (s *search) contestOf(hits, retired []Hit) (c Contest) {
	for i := range hits {
		if hits[i].claim != nil {
			c.Entrants = append(c.Entrants, Entrant{Hit: &hits[i]})
		}
	}
	shown := len(c.Entrants)
	for i, e := range c.Entrants {
		ahead := 0
		for j, other := range c.Entrants {
			if other.ownPoints() > e.ownPoints() || other.ownPoints() == e.ownPoints() && j < i {
				ahead++
			}
		}
		c.Entrants[i].leads = ahead < leadersMax
	}
	for i := range retired {
		c.Entrants = append(c.Entrants, Entrant{Hit: &retired[i], Retired: true})
	}
	wordings, best := make([]claimWording, len(c.Entrants)), float32(math.Inf(-1))
	for i, e := range c.Entrants {
		wordings[i], best = s.wordingOf(e.Hit), max(best, e.ownPoints())
	}
	for i, e := range c.Entrants {
		c.Entrants[i].behind = best - e.ownPoints()
	}
	ties := s.tiesOf(c.Entrants, wordings)
	for i := range c.Entrants {
		c.Entrants[i].Signals = s.measureEntrant(c.Entrants, wordings, ties, i)
	}
	for i, older := range c.Entrants {
		if i >= max(comparedMax, s.Limit) && !older.isFormer() {
			continue
		}
		for j := range shown {
			if signals, possible := s.measureHandover(c.Entrants, wordings, ties, i, j); possible {
				c.Handovers = append(c.Handovers, Handover{i, j, signals})
				c.measureTaker(&c.Handovers[len(c.Handovers)-1])
			}
		}
	}
	return c
}

// facing returns the contest with the handovers that count for a question about the past, or the present.
func (c Contest) facing(past bool) Contest {
	faced := Contest{Entrants: c.Entrants, Past: past}
	for _, h := range c.Handovers {
		older, later := c.Entrants[h.From], c.Entrants[h.To]
		if past {
			h.From, h.To = h.To, h.From
			c.measureTaker(&h)
		} else if !older.givesWayTo(later.Hit) {
			continue
		}
		faced.Handovers = append(faced.Handovers, h)
	}
	return faced
}

const (
	// keptMin is the least share of its odds that a shown hit keeps, so that it stays near the one that passed it.
	keptMin = 0.4
	// A share under shareMin is not handed over. Even a sliver of the best hit's odds would reorder the last hits.
	shareMin = 0.05
)

// award gives the entrants the points that they won. Together they have the odds
// that they came with, so that the contest does not move them against Moments and Files.
func (s *search) award(c Contest) {
	weights := s.answerWeights().of(c.Past)
	own, kept, shares := c.Odds(weights)
	won, total := make([]float64, len(own)), 0.0
	for i, e := range c.Entrants {
		won[i], total = own[i]*max(kept[i], keptMin), total+math.Exp(e.points)
	}
	why := slices.Repeat([]string{"newer"}, len(own))
	for k, h := range c.Handovers {
		if shares[k] < shareMin {
			continue
		}
		from, to, given := c.Entrants[h.From], c.Entrants[h.To], own[h.From]*shares[k]
		if c.Past {
			why[h.From], why[h.To] = "former", "former"
		} else if from.Retired && given > won[h.To] {
			why[h.To] = "correction"
			to.standIn(from.Hit)
		}
		if won[h.To] += given; shares[k] >= passesFrom {
			to.scored.evidence = max(to.scored.evidence, from.scored.evidence)
			if from.Retired {
				to.scored.closeness = max(to.scored.closeness, from.scored.closeness)
			}
		}
	}
	for i, e := range c.Entrants {
		recency := float64(e.Signals[answerLater] * weights[answerLater])
		e.addPoints("claim", math.Log(own[i]*total)-e.points-recency)
		e.addPoints("recency", recency)
		e.addPoints(why[i], math.Log(won[i]/own[i]))
	}
}

// standIn makes a hit show the claim that corrected a retired one, and match as well as that does.
func (h *Hit) standIn(retired *Hit) {
	if claim := h.Memory.Claim(retired.correction.ClaimID); claim != nil {
		h.claim = claim
	}
	h.scored.evidence = max(h.scored.evidence, retired.scored.evidence)
	h.setText(h.Title, h.Body)
	h.Start = 0
}

// givesWayTo reports whether a later hit may go before this one. What a person stands behind does not give way to an agent's word on a guess.
func (h *Hit) givesWayTo(later *Hit) bool {
	return h.isFormer() || !h.backedByPerson() || later.backedByPerson()
}

func (h *Hit) backedByPerson() bool {
	return h.Memory.Authority == schemas.High || h.claim.BackedByPerson
}
