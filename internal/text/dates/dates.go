// Package dates finds the days, months and years that English text names.
//
// It would rather miss a date than invent one: a bare number is not a year, and
// 01/02/2024, which reads two ways, is left alone. Weeks start on Monday, and
// seasons are those of the northern hemisphere.
package dates

import (
	"slices"
	"time"
)

// Period is a stretch of time that includes From and excludes Until.
type Period struct{ From, Until time.Time }

// Mention is one date in a text.
type Mention struct {
	// Period is made of whole days in the reference time's zone.
	Period
	// Start and End are the bytes of the text that name it.
	Start, End int
	// Relative is set for "yesterday" and the like, which mean nothing without the reference time.
	Relative bool
	// NoYear is set when the text gives no year, and one near the reference time was taken.
	NoYear bool
}

// Find returns the dates in text, in order and without overlap. Relative ones
// are resolved against ref, and days begin at midnight in its zone: pass it with
// the writer's offset, not in UTC. It takes time in proportion to the text.
func Find(text string, ref time.Time) []Mention {
	var buffer [96]token
	tokens, cued := tokenize(buffer[:0], text)
	if !cued {
		return nil
	}
	y, m, d := ref.Date()
	p := parser{tokens: tokens, today: time.Date(y, m, d, 0, 0, 0, 0, ref.Location())}
	var mentions []Mention
	for i := 0; i < len(tokens); {
		if c := tokens[i].class; c == unknown || c == mark {
			i++
			continue
		}
		found := p.phrase(i)
		if found.ok() && found.From.Year() >= 1000 && found.Until.Year() <= 9999 {
			found.Start, found.End = tokens[i].start, tokens[found.next-1].end
			mentions = append(mentions, found.Mention)
		}
		i = max(i+1, found.next)
	}
	return mentions
}

type parser struct {
	tokens []token
	today  time.Time
}

// match is a date and the index of the token after it. The zero value is no match.
type match struct {
	Mention
	next int
}

func (m match) ok() bool { return m.next > 0 }

func matched(period Period, next int) match {
	return match{Mention: Mention{Period: period}, next: next}
}

func (p *parser) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

func (p *parser) is(i int, words ...string) bool { return slices.Contains(words, p.at(i).word) }

// skip steps over token i if it is one of the words.
func (p *parser) skip(i int, words ...string) int {
	if p.is(i, words...) {
		return i + 1
	}
	return i
}

// phrase reads a date, a range, or a time given by its place in or beside a date.
func (p *parser) phrase(i int) match {
	if m := p.beside(i); m.ok() {
		return m
	}
	if m := p.weekOf(i); m.ok() {
		return m
	}
	if m := p.through(i); m.ok() {
		return m
	}
	return p.single(i, false)
}

// single reads one date. With sure set, the words around it have shown that a date is meant.
func (p *parser) single(i int, sure bool) match {
	if m := p.absolute(i, sure); m.ok() {
		return m
	}
	m := p.relative(i)
	m.Relative = m.ok()
	return m
}

// through reads "March to May 2024" and "between 2019 and 2021".
func (p *parser) through(i int) match {
	between := p.is(i-1, "between")
	first := p.single(i, between || p.is(i-1, "from") && !p.named(i-1))
	joined := p.is(first.next, "to", "through", "until", "till", "-", "–") || between && p.is(first.next, "and")
	if !first.ok() || !joined {
		return match{}
	}
	last := p.single(p.skip(first.next+1, "the"), true)
	if !last.ok() {
		return match{}
	}
	switch {
	case first.NoYear && !last.Relative:
		first.From = first.From.AddDate(last.From.Year()-first.From.Year(), 0, 0)
		if first.From.After(last.From) {
			first.From = first.From.AddDate(-1, 0, 0)
		}
		first.NoYear = last.NoYear
	case last.NoYear && !first.Relative:
		last.Until = last.Until.AddDate(first.From.Year()-last.From.Year(), 0, 0)
		if !last.Until.After(first.From) {
			last.Until = last.Until.AddDate(1, 0, 0)
		}
	}
	if !last.Until.After(first.From) {
		return match{}
	}
	first.Until, first.next, first.Relative = last.Until, last.next, first.Relative || last.Relative
	return first
}

// beside reads "the week before 9 June", "two days after Friday" and "the day before yesterday".
func (p *parser) beside(i int) match {
	n, at := p.amount(i)
	what := p.at(at)
	if what.class != unit && what.class != weekday || !p.is(at+1, "before", "after") {
		return match{}
	}
	m := p.single(p.skip(at+2, "the"), false)
	if !m.ok() {
		return match{}
	}
	anchor, sign := m.From, -1
	if p.is(at+1, "after") {
		anchor, sign = m.Until.AddDate(0, 0, -1), 1
	}
	switch size := length(what.value); {
	case what.class == weekday:
		m.Period = nearestWeekday(anchor, time.Weekday(what.value), sign)
	case size == weeks && n == 1:
		from := anchor.AddDate(0, 0, min(7*sign, 1))
		m.Period = Period{From: from, Until: from.AddDate(0, 0, 7)}
	default:
		m.Period = size.shifted(anchor, sign*n)
	}
	return m
}

// weekOf reads "the first week of May" and "the last weekend in August 2023".
func (p *parser) weekOf(i int) match {
	n := slices.Index([]string{"first", "second", "third", "fourth", "last", "final"}, p.at(i).word)
	if n < 0 || !p.is(i+1, "week", "weekend") || !p.is(i+2, "of", "in") || p.at(i+3).class != month {
		return match{}
	}
	m := p.absolute(i+3, true)
	if !m.ok() {
		return match{}
	}
	from := m.From.AddDate(0, 0, 7*n)
	if n >= 4 {
		from = m.Until.AddDate(0, 0, -7)
	}
	m.Period = Period{From: from, Until: from.AddDate(0, 0, 7)}
	return m
}
