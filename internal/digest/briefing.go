package digest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gyrus/internal/extract"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// The most items of each part, and the most memories that a theme cites. They keep a briefing to a minute's reading.
const (
	themesMax      = 4
	connectionsMax = 3
	pearlsMax      = 3
	commitmentsMax = 6
	evolutionsMax  = 4
	citedMax       = 4
)

// Week is what a briefing is made from.
type Week struct {
	Scale
	Period schemas.Period
	// Now is when the briefing is made.
	Now time.Time
	// Notes are of the week, Before of the week before it, and Older of earlier times. Each may be a sample.
	Notes, Before, Older []*Note
	// Count and CountBefore are how many memories the two weeks really have.
	Count, CountBefore int
	Commitments        []Commitment
	Changes            []Change
	// Links are relations from one of Notes to any memory.
	Links []schemas.Edge
}

// Commitment is one that was open at the end of the week.
type Commitment struct {
	MemoryID      schemas.ID
	Speaker, Text string
	Made, Due     time.Time
}

// Change is a claim that was superseded during the week.
type Change struct {
	Old, New schemas.ID
	Was, Now string
}

type composer struct {
	Week
	*corpus
	// last is the week's last instant, or now if that is earlier.
	last time.Time
	// quoted holds the memories that a part has quoted, so that no later part does.
	quoted map[schemas.ID]bool
	byID   map[schemas.ID]*Note
}

// Compose writes a briefing. Each item takes words only from the memories that it cites.
func Compose(w Week) schemas.Briefing {
	c := composer{Week: w, quoted: map[schemas.ID]bool{}, byID: map[schemas.ID]*Note{}}
	for _, notes := range [][]*Note{w.Notes, w.Before, w.Older} {
		slices.SortFunc(notes, byTime)
		for _, n := range notes {
			c.byID[n.ID] = n
		}
	}
	c.corpus = newCorpus(w.Notes, w.Before, w.Older)
	c.last = slices.MinFunc([]time.Time{w.Now, w.Period.Until.Add(-time.Microsecond)}, time.Time.Compare)
	b := schemas.Briefing{Period: w.Period, Commitments: c.commitments(), Evolutions: c.evolutions()}
	b.Connections = c.connections()
	themes := c.themes(w.Notes, themesMax)
	for _, t := range themes {
		b.Themes = append(b.Themes, c.themeItem(t))
	}
	// What happened only once is named in the headline only if nothing happened twice.
	if shared := count(themes, func(t theme) bool { return len(t.notes) > 1 }); shared > 0 {
		themes = themes[:shared]
	}
	b.Pearls, b.Delta = c.pearls(), c.delta(themes)
	b.Headline, b.HeadlineIDs = c.headline(themes, &b)
	return b
}

func (c *composer) cite(text string, memories ...schemas.ID) schemas.BriefingItem {
	c.quoted[memories[0]] = true
	return schemas.BriefingItem{Text: text, MemoryIDs: slices.Compact(memories)}
}

// said writes a quotation with who said it and when.
func (c *composer) said(q quote) string {
	source := day(q.note.At, c.last)
	if speaker := q.note.Text.Speaker; speaker != "" {
		source = speaker + ", " + source
	}
	return fmt.Sprintf("%s (%s)", quoted(q.text), source)
}

// themeItem quotes the most telling of a theme's notes that no other item has, if there is one.
func (c *composer) themeItem(t theme) schemas.BriefingItem {
	cited := t.notes[:min(len(t.notes), citedMax)]
	n := cited[max(0, slices.IndexFunc(cited, func(n *Note) bool { return !c.quoted[n.ID] }))]
	c.quoted[n.ID] = true
	text := c.said(c.quote(n, t.key))
	if len(t.notes) > 1 {
		text = fmt.Sprintf("%s, such as %s", memories(len(t.notes)), text)
	}
	return schemas.BriefingItem{Title: t.name, Text: text, MemoryIDs: IDs(cited)}
}

func memories(n int) string { return text.Count(n, "memory", "memories") }

// Tally says how a week compares with the one before, in no memory's words.
func Tally(now, before int) string {
	switch {
	case before == 0:
		return memories(now) + ", after none the week before."
	case now > before:
		return fmt.Sprintf("%s, up from %d the week before.", memories(now), before)
	case now < before:
		return fmt.Sprintf("%s, down from %d the week before.", memories(now), before)
	}
	return memories(now) + ", as many as the week before."
}

func (c *composer) delta(themes []theme) schemas.BriefingDelta {
	delta := schemas.BriefingDelta{Text: Tally(c.Count, c.CountBefore), Memories: c.Count, MemoriesBefore: c.CountBefore}
	add := func(label string, themes []theme, keep func(theme) bool) {
		var names []string
		for _, t := range themes {
			if keep(t) {
				names, delta.MemoryIDs = append(names, t.name), append(delta.MemoryIDs, t.named()...)
			}
		}
		if len(names) > 0 {
			delta.Text += fmt.Sprintf(" %s: %s.", label, list(names))
		}
	}
	among := func(notes []*Note, t theme) bool {
		return slices.ContainsFunc(notes, func(n *Note) bool { return n.has(t.key) })
	}
	add("New", themes, func(t theme) bool { return !among(c.Before, t) && !among(c.Older, t) })
	add("Back again", themes, func(t theme) bool { return !among(c.Before, t) && among(c.Older, t) })
	add("Still going", themes, func(t theme) bool { return among(c.Before, t) })
	add("Gone quiet", c.themes(c.Before, 3), func(t theme) bool { return len(t.notes) > 2 && !among(c.Notes, t) })
	return delta
}

func (c *composer) headline(themes []theme, b *schemas.Briefing) (string, []schemas.ID) {
	var names, news []string
	var cited []schemas.ID
	for _, t := range themes[:min(len(themes), 3)] {
		names, cited = append(names, t.name), append(cited, t.named()...)
	}
	headline := "A quiet week"
	if len(names) > 0 {
		headline = "Mostly about " + list(names)
	} else if len(c.Notes) > themesMax {
		headline = "No one subject stood out"
	}
	if len(c.Changes) > 0 {
		news = append(news, text.Count(len(c.Changes), "fact", "facts")+" changed")
	}
	if n := len(c.conflicts()); n > 0 {
		news = append(news, text.Count(n, "conflict awaits", "conflicts await")+" you")
	}
	if open := c.open(); len(open) > 0 {
		content := text.Count(len(open), "commitment is", "commitments are") + " open"
		if late := count(open, c.overdue); late > 0 {
			content += fmt.Sprintf(" (%d overdue)", late)
		}
		news = append(news, content)
	}
	if len(news) > 0 {
		headline += ". " + list(news)
	}
	if rest := slices.Concat(b.Commitments, b.Pearls); len(cited) == 0 && len(rest) > 0 {
		cited = rest[0].MemoryIDs
	}
	return headline + ".", cited
}

// How long a commitment is worth a reminder: after it was due, or if it has no date, after it was made.
const (
	overdueDays = 60
	undatedDays = 45
	// talkDays stands for both in talk, where people seldom say that they did what they meant to.
	talkDays = 14
)

func (c *composer) overdue(k Commitment) bool {
	return !k.Due.IsZero() && c.last.After(k.Due.AddDate(0, 0, 1))
}

// open returns the commitments with a date, the nearest to now first, and then the others, the newest first.
func (c *composer) open() []Commitment {
	open := slices.DeleteFunc(slices.Clone(c.Commitments), func(k Commitment) bool {
		from, days := k.Due, overdueDays
		if k.Due.IsZero() {
			from, days = k.Made, undatedDays
		}
		if k.Speaker != "" {
			days = talkDays
		}
		return c.last.After(from.AddDate(0, 0, days))
	})
	slices.SortStableFunc(open, func(a, b Commitment) int {
		if a.Due.IsZero() || b.Due.IsZero() {
			return cmp.Or(b.Due.Compare(a.Due), b.Made.Compare(a.Made))
		}
		return cmp.Compare(a.Due.Sub(c.last).Abs(), b.Due.Sub(c.last).Abs())
	})
	return open
}

func (c *composer) commitments() []schemas.BriefingItem {
	var items []schemas.BriefingItem
	open := c.open()
	for _, k := range open[:min(len(open), commitmentsMax)] {
		when := "Open since " + day(k.Made, c.last)
		if c.overdue(k) {
			when = "Overdue since " + day(k.Due, c.last)
		} else if !k.Due.IsZero() {
			when = "Due " + day(k.Due, c.last)
		}
		text := when + ": " + quoted(k.Text)
		if k.Speaker != "" {
			text += " (" + k.Speaker + ")"
		}
		items = append(items, c.cite(text, k.MemoryID))
	}
	return items
}

// turns are the words in which a note tells of a change of course, and lifeTurns those in which a speaker does.
var (
	turns = []string{"switched to", "switched from", "switched over", "switch to", "migrated from", "migrated to", "moved from", "moved to",
		"no longer", "instead of", "decided to", "decided against", "changed from", "in favour of", "in favor of", "replaced", "renamed",
		"deprecate", "deprecated", "reverted"}
	lifeTurns = []string{"switched to", "moved to", "no longer", "decided to", "changed my mind", "gave up", "quit", "took up", "started",
		"joined", "signed up", "enrolled", "adopted", "new job", "lost my job", "got promoted", "got engaged", "got married", "graduated"}
)

func tellsOfTurn(n *Note, s extract.Sentence) bool {
	if n.Kind != schemas.Moment || len(s.Words) < 6 || s.Asks() || leans(s) || s.Has("if", "when", "since i", "years") {
		return false
	}
	return n.Text.Speaker == "" && s.Has(turns...) || n.Text.Speaker != "" && ofSelf(s) && s.Has(lifeTurns...)
}

// conflicts returns the relations between memories that may contradict each other, and await a person.
func (c *composer) conflicts() []schemas.Edge {
	return slices.DeleteFunc(slices.Clone(c.Links), func(link schemas.Edge) bool { return !link.Open || c.byID[link.To] == nil })
}

// evolutions gives superseded claims, then those in doubt, and then the turns that the week's own words tell of.
func (c *composer) evolutions() []schemas.BriefingItem {
	var items []schemas.BriefingItem
	for _, change := range c.Changes[:min(len(c.Changes), evolutionsMax)] {
		items = append(items, c.cite(fmt.Sprintf("Now %s Before: %s", quoted(change.Now), quoted(change.Was)), change.New, change.Old))
	}
	for _, link := range c.conflicts() {
		n, other := c.byID[link.From], c.byID[link.To]
		if len(items) == evolutionsMax || c.quoted[n.ID] {
			continue
		}
		shared := n.shared(other)
		text := fmt.Sprintf("Unsettled: %s may contradict %s", c.said(c.quote(n, shared...)), c.said(c.quote(other, shared...)))
		c.quoted[other.ID] = true
		items = append(items, c.cite(text, n.ID, other.ID))
	}
	var told []quote
	for _, n := range c.Notes {
		for i, s := range n.Text.Sentences {
			if tellsOfTurn(n, s) && count(s.Keys(), c.isSubject) > 0 {
				told = append(told, c.sentence(n, i))
			}
		}
	}
	for _, q := range c.top(told, min(3, evolutionsMax-len(items))) {
		items = append(items, c.cite(c.said(q), q.note.ID))
	}
	return items
}

// top returns the best quotations from memories that are not quoted yet, no two of them alike.
func (c *composer) top(quotes []quote, limit int) []quote {
	slices.SortStableFunc(quotes, func(a, b quote) int { return cmp.Compare(b.score, a.score) })
	var chosen []quote
	for _, q := range quotes {
		alike := func(other quote) bool {
			likeness, _ := c.likeness(q.note, other.note)
			return likeness >= recurringFrom || q.note == other.note
		}
		if len(chosen) < limit && !c.quoted[q.note.ID] && !slices.ContainsFunc(chosen, alike) {
			chosen = append(chosen, q)
		}
	}
	return chosen
}
