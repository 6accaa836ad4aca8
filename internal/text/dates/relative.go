package dates

import (
	"time"
)

// length is a unit of the calendar.
type length int

const (
	days length = iota
	weeks
	weekends
	months
	quarters
	years
)

// Week returns the week, from Monday, that holds t, in t's zone.
func Week(t time.Time) Period { return weeks.shifted(t, 0) }

// shifted returns the calendar unit n units after the one that holds day.
func (l length) shifted(day time.Time, n int) Period {
	y, m, d := day.Date()
	monday := d - (int(day.Weekday())+6)%7
	span := func(y int, m time.Month, d, months, days int) Period {
		from := time.Date(y, m, d, 0, 0, 0, 0, day.Location())
		return Period{From: from, Until: from.AddDate(0, months, days)}
	}
	switch l {
	case days:
		return span(y, m, d+n, 0, 1)
	case weeks:
		return span(y, m, monday+7*n, 0, 7)
	case weekends:
		return span(y, m, monday+7*n+5, 0, 2)
	case months:
		return span(y, m+time.Month(n), 1, 1, 0)
	case quarters:
		return span(y, m-(m-1)%3+time.Month(3*n), 1, 3, 0)
	default:
		return span(y+n, time.January, 1, 12, 0)
	}
}

// add moves a day by n units.
func (l length) add(day time.Time, n int) time.Time {
	inMonths, inDays := [...]int{months: 1, quarters: 3, years: 12}, [...]int{days: 1, weeks: 7, weekends: 7, years: 0}
	return day.AddDate(0, n*inMonths[l], n*inDays[l])
}

// nearestWeekday returns the first such weekday before (step -1) or after (step 1) a day.
func nearestWeekday(day time.Time, weekday time.Weekday, step int) Period {
	distance := (step*int(weekday-day.Weekday())+13)%7 + 1
	return days.shifted(day, step*distance)
}

func direction(word string) (step int, ok bool) {
	switch word {
	case "last", "past", "previous":
		return -1, true
	case "next", "coming":
		return 1, true
	}
	return 0, word == "this"
}

// amount reads "3", "three" or "a couple of". It returns 1 and i if there is no amount.
func (p *parser) amount(i int) (n, next int) {
	if p.is(i, "a") && p.is(i+1, "few", "couple") {
		i++
	}
	if t := p.at(i); t.class == count || t.class == digits && t.size() <= 3 && !p.glued(i) {
		return t.value, p.skip(i+1, "of")
	}
	return 1, i
}

// relative reads a date that depends on today.
func (p *parser) relative(i int) match {
	t := p.at(i)
	if p.glued(i) {
		return match{}
	}
	if step, ok := direction(t.word); ok {
		return p.stepped(i, step)
	}
	switch {
	case t.class == dayWord:
		return matched(days.shifted(p.today, t.value), i+1)
	case t.class == weekday && p.is(i-1, "on", "by", "since", "until", "till", "before", "due", "for", "from", "to"):
		return p.onWeekday(i)
	}
	return p.counted(i)
}

// onWeekday reads "on Friday" and "Friday next week".
func (p *parser) onWeekday(i int) match {
	weekday := time.Weekday(p.at(i).value)
	if step, ok := direction(p.at(i + 1).word); ok && p.is(i+2, "week") {
		return matched(p.inWeek(weekday, step), i+3)
	}
	if p.ahead(i) || p.is(i-1, "by", "until", "till", "before", "due", "for", "to") {
		return matched(nearestWeekday(p.today.AddDate(0, 0, -1), weekday, 1), i+1)
	}
	return matched(nearestWeekday(p.today.AddDate(0, 0, 1), weekday, -1), i+1)
}

func (p *parser) inWeek(weekday time.Weekday, step int) Period {
	return days.shifted(weeks.shifted(p.today, step).From, (int(weekday)+6)%7)
}

// counted reads "two weeks ago", "3 days from now" and, in a plan, "in a month".
func (p *parser) counted(i int) match {
	n, at := p.amount(i)
	if at == i || p.at(at).class != unit {
		return match{}
	}
	size, next := length(p.at(at).value), at+1
	switch {
	case p.is(next, "ago"):
		n, next = -n, next+1
	case p.is(next, "from") && p.is(next+1, "now", "today"):
		next += 2
	case !p.is(i-1, "in") || !p.ahead(i):
		return match{}
	}
	period := size.shifted(p.today, n)
	if p.is(i, "few", "several") || p.is(i+1, "few") {
		period = Period{From: size.shifted(p.today, n-1).From, Until: size.shifted(p.today, n+1).Until}
	}
	return matched(period, next)
}

// stepped reads what follows "last", "this" or "next".
func (p *parser) stepped(i, step int) match {
	if p.is(i, "this") && p.is(i+1, "past", "coming") {
		i++
		step, _ = direction(p.at(i).word)
	}
	n, at := p.amount(i + 1)
	t, next := p.at(at), at+1
	definite := p.is(i-1, "the")
	switch {
	case p.is(next, "of") && step != 0, definite && (p.is(i, "previous") || p.is(i, "next") && at == i+1):
		// "The last day of the trip" and "the next day" count from something other than today.
	case t.class == unit && step != 0 && (at > i+1 || definite && length(t.value) != weekends):
		other := length(t.value).add(p.today, step*n)
		if step < 0 {
			return matched(Period{From: other, Until: p.today.AddDate(0, 0, 1)}, next)
		}
		return matched(Period{From: p.today, Until: other.AddDate(0, 0, 1)}, next)
	case at > i+1 || t.word == "day":
	case t.class == unit:
		return matched(length(t.value).shifted(p.today, step), next)
	case t.class == weekday && step == 0:
		return matched(p.inWeek(time.Weekday(t.value), 0), next)
	case t.class == weekday:
		return matched(nearestWeekday(p.today, time.Weekday(t.value), step), next)
	case t.class == season:
		return matched(p.yearly(t.value, 3, step), next)
	case t.class == month && (t.capital || !p.isWordToo(at)) && p.at(next).class != digits:
		return matched(p.yearly(t.value, 1, step), next)
	case step < 0 && t.word == "night" && !definite, step == 0 && p.is(at, "morning", "afternoon", "evening"):
		return matched(days.shifted(p.today, step), next)
	}
	return match{}
}

// yearly returns the last, present or next run of n months that starts with first.
func (p *parser) yearly(first, n, step int) Period {
	year := p.today.Year()
	if p.months(year-1, first, n).Until.After(p.today) {
		year--
	}
	this := p.months(year, first, n)
	if step < 0 && this.Until.After(p.today) || step > 0 && !this.From.After(p.today) {
		return p.months(year+step, first, n)
	}
	return this
}
