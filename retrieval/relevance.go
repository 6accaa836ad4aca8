package retrieval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gyrus/internal/lifecycle"
	"gyrus/schemas"
)

// Thresholds of evidence.
const (
	weakBelow = 0.27
	// A relevant hit has at least relevantShare of the best hit's evidence.
	relevantShare = 0.55
)

// weighEvidence notes how well each entry's own text matches, and which entries nothing ties to the query.
// floor is the closeness of the last of the closest entries.
func (s *scorer) weighEvidence(all []Scored, floor float32) {
	// The more entries there are, and the closer they all lie, the closer the best of them comes by chance.
	chance := min(floor, 0.35)/2 + 0.018*float32(math.Log(float64(min(max(s.pool.Entries, 1), 2000))))
	// A faint likeness is worth showing only when there is nothing better. A lone name is not found by likeness.
	var faint float32 = 0.1
	if len(s.closest) > 0 {
		faint = min(max(faint, 0.6*s.closest[0]), 0.27)
	}
	if s.q.isName {
		faint = 0.35
	}
	for i := range all {
		c := &all[i]
		share, signals := c.coverage*s.findable, &c.Signals
		c.evidence = 0.7 * float64(share)
		if c.HasCosine {
			c.evidence = float64(max(1.5*(c.closeness+share/4-chance), 0.45*share))
		}
		// A message may mean something only with those around it.
		var byContext float32
		if c.Speaker != "" && !c.alone {
			byContext = signals[sigWordsBefore] + signals[sigOwnWords] + flag(!s.q.isName)*signals[sigMeaningInThread]
		}
		c.unrelated = len(c.Matches) == 0 && (!c.HasCosine || c.closeness < faint) && flag(signals[sigNearDate] == 1)+signals[sigNamesDate]+byContext == 0
	}
}

// weighStanding notes which hits are relevant, and gives those the points for their standing.
func (s *search) weighStanding(_ context.Context, hits []Hit) ([]Hit, error) {
	for i := range hits {
		s.support = max(s.support, min(hits[i].scored.evidence, 1))
	}
	var best float64
	for i := range hits {
		h := &hits[i]
		if i == 0 {
			best = h.points
		}
		h.Relevant = h.scored.evidence >= max(relevantShare*s.support, relevantShare*weakBelow)
		// The scale makes a hit that is e times less likely to be the answer score a fifth less.
		h.Score = max(round(s.support*math.Exp((h.points-best)/5), 3), 0.001)
		m := h.Memory
		h.adjust("strength", 0.5*(lifecycle.Strength(m, s.Now)-1))
		h.adjust("confidence", 2*(lifecycle.Confidence(m)-1))
		h.adjust("feedback", 2*math.Copysign(math.Log1p(math.Abs(float64(m.Feedback))), float64(m.Feedback)))
		h.adjust("failures", -5*math.Log1p(float64(m.Failures)))
		// A hit that a chain put just behind the first must not pass it because that one is a little in doubt.
		if at := slices.IndexFunc(h.adjustments, func(r schemas.Reason) bool { return r.Signal == "path" }); at >= 0 && i > 0 {
			const doubtMax = 1.5
			loss := min(max(best-hits[0].points, 0), doubtMax, h.adjustments[at].Points)
			h.points, h.adjustments[at].Points = h.points-loss, h.adjustments[at].Points-loss
		}
	}
	return hits, nil
}

func (s *search) weak() bool { return s.support < weakBelow }

// adjust adds points to a relevant hit. It leaves any other alone.
func (h *Hit) adjust(why string, points float64) {
	if h.Relevant && points != 0 {
		h.addPoints(why, points)
	}
}

func (h *Hit) addPoints(why string, points float64) {
	if points != 0 {
		h.points += points
		h.adjustments = append(h.adjustments, schemas.Reason{Signal: why, Points: points})
	}
}

// arrange applies the adjustments. Relevant hits trade places among
// themselves, so that an irrelevant one never rises. Then newer claims pass
// those that they may have changed, and pinned hits go first.
func (s *search) arrange(hits []Hit) {
	if s.overview {
		return
	}
	var relevant []Hit
	for _, h := range hits {
		if h.Relevant {
			relevant = append(relevant, h)
		}
	}
	slices.SortStableFunc(relevant, func(a, b Hit) int { return cmp.Compare(b.points, a.points) })
	for i := range hits {
		if hits[i].Relevant {
			relevant[0].Score = hits[i].Score
			hits[i], relevant = relevant[0], relevant[1:]
		}
	}
	newerFirst(hits)
	moveToFront(hits, "pinned", func(h *Hit) bool { return h.Memory.Pinned && !h.isFormer() })
}

// moveToFront moves the relevant hits that pass a test to the front.
func moveToFront(hits []Hit, why string, test func(*Hit) bool) {
	front := 0
	for i := range hits {
		if !hits[i].Relevant || !test(&hits[i]) {
			continue
		}
		moveUp(hits, i, front, why)
		front++
	}
}

// moveUp moves a hit to an earlier place. Scores stay in their places, and so in order.
func moveUp(hits []Hit, from, to int, why string) {
	hits[from].adjustments = append(hits[from].adjustments, schemas.Reason{Signal: why, Points: max(hits[to].points-hits[from].points, 0)})
	for j := from; j > to; j-- {
		hits[j].Score, hits[j-1].Score = hits[j-1].Score, hits[j].Score
		hits[j], hits[j-1] = hits[j-1], hits[j]
	}
}

// explain lists what moved a hit, largest first.
func explain(h *Hit, weights *Signals) []schemas.Reason {
	const slight = 0.05
	var reasons []schemas.Reason
	for i, x := range h.scored.Signals {
		name := signalNames[i].reason
		if h.scored.alone && (name == "neighbours" || name == "session") {
			name = signalNames[sigMeaning].reason
		}
		at := slices.IndexFunc(reasons, func(r schemas.Reason) bool { return r.Signal == name })
		if at < 0 {
			at, reasons = len(reasons), append(reasons, schemas.Reason{Signal: name})
		}
		reasons[at].Points += float64(x * weights[i])
	}
	reasons = slices.DeleteFunc(reasons, func(r schemas.Reason) bool { return math.Abs(r.Points) < slight })
	for _, reason := range h.adjustments {
		if reason.Points == 0 || math.Abs(reason.Points) >= slight {
			reasons = append(reasons, reason)
		}
	}
	slices.SortStableFunc(reasons, func(a, b schemas.Reason) int { return cmp.Compare(math.Abs(b.Points), math.Abs(a.Points)) })
	for i := range reasons {
		reasons[i].Points = round(reasons[i].Points, 2)
	}
	return reasons
}

func round(x float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(x*scale) / scale
}
