package dates

import (
	"time"
)

// absolute reads a date that names its month or year.
func (p *parser) absolute(i int, sure bool) match {
	switch t := p.at(i); {
	case t.class == weekday:
		// In "Friday, 9 March" the weekday adds nothing.
		if next := p.skip(p.skip(i+1, ","), "the"); p.at(next).class != weekday {
			if m := p.absolute(next, false); m.ok() && m.Until.Equal(m.From.AddDate(0, 0, 1)) {
				return m
			}
		}
	case t.class == month && !p.glued(i):
		return p.monthFirst(i, sure)
	case t.class == season:
		if year, next := p.yearAfter(i + 1); year > 0 {
			return matched(p.months(year, t.value, 3), next)
		}
	case t.word == "q" && p.at(i+1).tight && p.at(i+1).value >= 1 && p.at(i+1).value <= 4:
		if year, next := p.yearAfter(i + 2); year > 0 {
			return matched(p.months(year, 3*p.at(i+1).value-2, 3), next)
		}
	case t.class == digits && !p.named(i) && (sure || !p.glued(i)):
		if m := p.numeric(i); m.ok() {
			return m
		}
		if m := p.dayFirst(i); m.ok() {
			return m
		}
		if p.isYear(i) && t.value <= p.today.Year()+20 && (sure || p.yearCued(i)) {
			return matched(p.months(t.value, 1, 12), i+1)
		}
	}
	return match{}
}

// named reports whether token i follows a word such as "port" or "version".
func (p *parser) named(i int) bool {
	return p.at(i-1).class == label || p.is(i-1, ":", "=") && p.at(i-2).class == label
}

// glued reports whether token i continues a name or a number, as in "gpt-4o-2024" or "1.2024".
func (p *parser) glued(i int) bool {
	before := p.at(i - 1)
	switch {
	case !p.at(i).tight || p.is(i-2, "mid"):
		return false
	case before.class != mark || p.is(i-1, "#", "$", "€", "£", "@"):
		return true
	case p.is(i-1, "/", ":", ","):
		return before.tight && p.at(i-2).class == digits && p.at(i).class == digits
	}
	return p.is(i-1, "-", ".", "_") && before.tight && p.at(i-2).class != mark
}

// runsOn reports whether the number at token i goes on, as in "3.5", "12:30", "5%" or "4k".
func (p *parser) runsOn(i int) bool {
	after := p.at(i + 1)
	if after.class == measure || after.class == unit || after.word == "%" {
		return true
	}
	return after.tight && (after.class != mark ||
		p.is(i+1, ".", ":", "/") && p.at(i+2).tight && p.at(i+2).class == digits)
}

func (p *parser) isYear(i int) bool {
	t := p.at(i)
	return t.class == digits && t.value >= 1900 && t.value <= 2100 && !p.runsOn(i)
}

// yearCued reports whether the words around a four-digit number make it a year.
func (p *parser) yearCued(i int) bool {
	switch {
	case p.is(i-1, "in", "since", "during", "throughout", "year", "early", "late", "mid"), p.is(i-2, "mid"):
		return true
	case p.is(i-1, "of"):
		return p.is(i-2, "end", "start", "beginning")
	}
	// "By 2000" and "from 2000" are as often amounts.
	return p.is(i-1, "until", "till", "before", "after") || p.is(i-1, "by", "from", "around", "for") &&
		p.at(i).value%50 != 0 && !p.is(i+1, "to")
}

// yearAfter reads the year in ", 2024", "of 2024" or "last year". It returns 0 and i if there is none.
func (p *parser) yearAfter(i int) (year, next int) {
	at := p.skip(i, ",", "of", "-")
	if p.isYear(at) {
		return p.at(at).value, at + 1
	}
	if step, ok := direction(p.at(at).word); ok && p.is(at+1, "year") {
		return p.today.Year() + step, at + 2
	}
	return 0, i
}

// numeric reads 2024-03-09, 2024-03, and a day and month in either order if only one order can be meant.
func (p *parser) numeric(i int) match {
	first, separator, second, third := p.at(i), p.at(i+1), p.at(i+2), p.at(i+4)
	if !p.is(i+1, "-", "/", ".") || !separator.tight || !second.tight || second.class != digits || second.size() > 2 {
		return match{}
	}
	whole := p.at(i+3).word == separator.word && p.at(i+3).tight && third.tight && third.class == digits
	dotted := separator.word == "."
	switch {
	case !whole:
		if p.isYear(i) && separator.word == "-" && second.size() == 2 && second.value >= 1 && second.value <= 12 &&
			!p.runsOn(i+2) {
			return matched(p.months(first.value, second.value, 1), i+3)
		}
	case first.size() == 4 && third.size() <= 2 && !dotted:
		if p.is(i+5, "t") || !p.at(i+5).tight || p.at(i+5).class == mark {
			return p.days(first.value, second.value, third.value, third.value, i+5)
		}
	case !p.isYear(i + 4), dotted && first.size()+second.size() < 4:
	case first.value > 12 || first.value == second.value:
		return p.days(third.value, second.value, first.value, first.value, i+5)
	case second.value > 12 && !dotted:
		return p.days(third.value, first.value, second.value, second.value, i+5)
	}
	return match{}
}

// dayRange reads "9", "9th" or "9-12". It returns zeros and i if there is no day.
func (p *parser) dayRange(i int) (first, last, next int) {
	day := func(i int) (value, next int) {
		t := p.at(i)
		switch {
		case t.class != digits || t.size() > 2 || t.value < 1 || t.value > 31:
			return 0, i
		case p.at(i+1).tight && p.is(i+1, "st", "nd", "rd", "th"):
			return t.value, i + 2
		case p.runsOn(i):
			return 0, i
		}
		return t.value, i + 1
	}
	first, next = day(i)
	if first > 0 && (p.is(next, "-", "–", "to", "through") || p.is(next, "and") && p.is(i-2, "between")) {
		// A month after the second day makes it a date of its own, unless the first has no month.
		if last, after := day(next + 1); last > first && (p.at(i-1).class != month || p.at(after).class != month) {
			return first, last, after
		}
	}
	return first, first, next
}

// dayFirst reads "9 March 2024", "9th of March" and "09-Mar-2024".
func (p *parser) dayFirst(i int) match {
	first, last, next := p.dayRange(i)
	at := p.skip(next, "of", "-")
	if first == 0 || p.at(at).class != month {
		return match{}
	}
	year, next := p.yearAfter(p.afterMonth(at))
	if year == 0 {
		if next = at + 1; p.isWordToo(at) && !p.is(i-1, "on", "the", "since", "until") {
			return match{}
		}
	}
	return p.dated(i, year, p.at(at).value, first, last, next)
}

// monthFirst reads "March 9, 2024", "March 2024" and "in March".
func (p *parser) monthFirst(i int, sure bool) match {
	first, last, next := p.dayRange(p.skip(p.afterMonth(i), "the"))
	if first == 0 {
		next = p.afterMonth(i)
	}
	year, after := p.yearAfter(next)
	switch {
	case year > 0:
		next = after
	case first > 0:
		if p.isWordToo(i) && !p.is(i-1, "on", "since", "until", "by") {
			return match{}
		}
	case p.monthCued(i, sure):
		next = i + 1
	default:
		return match{}
	}
	return p.dated(i, year, p.at(i).value, first, last, next)
}

// afterMonth steps over a month and the full stop that abbreviates it.
func (p *parser) afterMonth(i int) int {
	if p.abbreviated(i) {
		return p.skip(i+1, ".")
	}
	return i + 1
}

func (p *parser) abbreviated(i int) bool {
	return p.at(i).size() < len(time.Month(p.at(i).value).String())
}

// isWordToo reports whether a month is spelt as a common word, such as the verb "may".
func (p *parser) isWordToo(i int) bool {
	return p.is(i, "may", "march", "mar", "dec", "sep", "oct") && !p.at(i).capital ||
		p.is(i, "may") && p.at(i+1).class == unknown && p.at(i-1).class != digits
}

// monthCued reports whether a month on its own is meant as one, and not as a name or a verb.
func (p *parser) monthCued(i int, sure bool) bool {
	switch {
	case p.at(i+1).tight && (p.at(i+1).class != mark || p.is(i+1, "'", "’", "_")):
		return false
	case !p.abbreviated(i) && !p.is(i, "march", "april", "may", "june", "august"):
		return true
	case p.is(i-1, "in", "during", "since", "until", "throughout", "early", "late", "mid"), p.is(i-2, "mid"):
		// In "logging in may fail" the verb goes on.
		return p.at(i).capital || !p.is(i, "may", "dec", "oct", "sep") || p.at(i+1).class <= mark
	case p.is(i-1, "by", "before") && p.ahead(i) && p.at(i).capital && !p.abbreviated(i) && p.at(i+1).class <= mark:
		// A deadline ends its clause, and "before June leaves" does not.
		return true
	case p.is(i-1, "of"):
		return sure || p.is(i-2, "end", "start", "beginning", "month")
	}
	return p.at(i).capital && (sure || p.is(i, "march") && p.is(i-1, "by", "before", "after", "from", "for"))
}

// dated makes the match that starts at token i: some days, or with first 0 the month. Year 0 stands for none.
func (p *parser) dated(i, year, month, first, last, next int) match {
	in := func(year int) match {
		if first == 0 {
			return matched(p.months(year, month, 1), next)
		}
		return p.days(year, month, first, last, next)
	}
	if year > 0 {
		return in(year)
	}
	// Notes look back more often than ahead.
	earliest := p.today.AddDate(0, -9, 0)
	if p.ahead(i) {
		earliest = p.today
	} else if p.is(i-1, "since") {
		earliest = p.today.AddDate(-1, 1, 0)
	}
	for year := earliest.Year(); year <= earliest.Year()+4; year++ {
		if m := in(year); m.ok() && m.Until.After(earliest) {
			m.NoYear = true
			return m
		}
	}
	return match{}
}

// ahead reports whether the date at token i is a deadline or a plan.
func (p *parser) ahead(i int) bool { return p.at(i).future && !p.is(i-1, "since", "from") }

// days is no match if the calendar lacks one of the days.
func (p *parser) days(year, month, first, last, next int) match {
	end := time.Date(year, time.Month(month), last, 0, 0, 0, 0, p.today.Location())
	if int(end.Month()) != month || end.Day() != last || year < 1800 || year > 2200 {
		return match{}
	}
	return matched(Period{From: end.AddDate(0, 0, first-last), Until: end.AddDate(0, 0, 1)}, next)
}

func (p *parser) months(year, first, n int) Period {
	from := time.Date(year, time.Month(first), 1, 0, 0, 0, 0, p.today.Location())
	return Period{From: from, Until: from.AddDate(0, n, 0)}
}
