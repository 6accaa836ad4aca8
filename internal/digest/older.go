package digest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// The parts of a briefing that bring back older memories.

// unusedDays is how long a memory must have lain unused to be a pearl.
const unusedDays = 21

var lessons = []string{"never", "always", "because", "lesson", "learned", "learnt", "gotcha", "beware", "root cause", "otherwise", "must",
	"turned out", "turns out", "trick", "workaround"}

func (c *composer) pearls() []schemas.BriefingItem {
	var candidates []quote
	for _, n := range c.Older {
		if n.worth < -0.5 || c.last.Before(n.usedAt.AddDate(0, 0, unusedDays)) || len(n.Text.Commitments(n.At)) > 0 {
			continue
		}
		q, value := c.quote(n), n.worth
		if n.Kind.HasClaims() {
			value++
		}
		for i, s := range n.Text.Sentences {
			if n.Text.Speaker == "" && n.Kind != schemas.Routine && s.Has(lessons...) && !leans(s) && len(s.Words) >= 6 {
				q, value = c.sentence(n, i), value+1.5
				break
			}
		}
		// A bare event is no pearl, unless it is someone's news.
		if value >= 1 || n.Text.Speaker != "" && q.score >= 3.5 {
			// The draw, which is fixed for a week, lets pearls of like value take turns.
			draw := float64(vec.Key(n.Prose()+c.Period.From.String())%1000) / 1000
			q.score = value + q.score/4 + draw
			candidates = append(candidates, q)
		}
	}
	var items []schemas.BriefingItem
	for _, q := range c.top(candidates, pearlsMax) {
		idle := int(c.last.Sub(q.note.usedAt).Hours() / 24)
		items = append(items, c.cite(fmt.Sprintf("A %s unused for %d days: %s", q.note.Kind.Label(), idle, c.said(q)), q.note.ID))
	}
	return items
}

// connections pairs notes of the week with the older ones that they are related to.
func (c *composer) connections() []schemas.BriefingItem {
	// Above repeatFrom, the newer note only says the same again.
	const repeatFrom, longAgoDays = 0.9, 14
	type connection struct {
		now, then quote
		// shared are the keys of both quotations, from which a reader sees what joins them.
		shared []string
		score  float64
	}
	var found []connection
	for _, link := range c.Links {
		n, other := c.byID[link.From], c.byID[link.To]
		if other == nil || link.Relation == schemas.Contradicts || !other.At.Before(c.Period.From) {
			continue
		}
		likeness, shared := c.likeness(n, other)
		k := connection{now: c.quote(n, shared...), then: c.quote(other, shared...)}
		k.shared = common(k.now.keys, k.then.keys)
		k.score = c.sum(k.shared) * math.Sqrt(k.now.score*k.then.score) * min(n.At.Sub(other.At).Hours()/24, longAgoDays)
		if likeness < repeatFrom && count(k.shared, c.isSubject) > 0 {
			found = append(found, k)
		}
	}
	slices.SortStableFunc(found, func(a, b connection) int { return cmp.Compare(b.score, a.score) })
	var items []schemas.BriefingItem
	var told []string
	for _, k := range found {
		now, then := k.now.note.ID, k.then.note.ID
		if len(items) < connectionsMax && !c.quoted[now] && !c.quoted[then] && 2*len(common(k.shared, told)) < len(k.shared) {
			c.quoted[then], told = true, append(told, k.shared...)
			items = append(items, c.cite(c.said(k.now)+" recalls "+c.said(k.then), now, then))
		}
	}
	return items
}
