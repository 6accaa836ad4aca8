// Package quantity finds the numbers, measures, prices, times of day, dates and
// versions in a text, and compares them exactly: "600 s" is "10 minutes", and
// Python 3.10 is not Python 3.1.
package quantity

import (
	"math"
	"strings"

	"gyrus/internal/text"
	"gyrus/internal/text/dates"
)

// Kind is what a Quantity measures. Money has one for each currency.
type Kind string

// The kinds that are not plain measures.
const (
	Number   Kind = "number"
	Version  Kind = "version"
	Ordinal  Kind = "ordinal"
	Date     Kind = "date"
	Clock    Kind = "clock"
	Duration Kind = "duration"
	share    Kind = "share"
	size     Kind = "size"
	bits     Kind = "bits"
	money    Kind = "money "
)

// Quantity is a number, measure, price, time of day, date or version.
type Quantity struct {
	text.Span
	Kind Kind
	// Value is in the kind's base unit. Compare quantities with Against, not by Value.
	Value float64
	// Implied is set if no number was written, as in "daily" or "a month".
	Implied bool

	number  float64 // as written, before its unit
	binary  float64 // a size's value if a kilobyte is 1,024 bytes
	digits  string  // a version or count as written
	period  dates.Period
	partial bool // a date without a year, or a time without am or pm
}

// Agreement is how one Quantity stands to another.
type Agreement int

// The agreements, from the least alike.
const (
	Unrelated Agreement = iota // they measure different things
	Different
	Tighter // it says more, as 16.2 does than 16
	Looser
	Same
)

// Against compares a quantity with a stored one.
func (q Quantity) Against(stored Quantity) Agreement {
	switch {
	case q.Kind == Date && stored.Kind == Date:
		return q.againstDate(stored)
	case q.Kind == Version && stored.digits != "" || stored.Kind == Version && q.digits != "":
		return againstVersion(q.digits, stored.digits)
	case q.Kind == stored.Kind:
		return q.againstMeasure(stored)
	case q.Kind == Number && stored.Kind == share && near(100*q.Value, stored.Value),
		q.Kind == share && stored.Kind == Number && near(q.Value, 100*stored.Value),
		q.isYear() && stored.Kind == Number && q.number == stored.number:
		return Same
	case q.Kind == Number && !stored.Implied && stored.readsAs(q.number):
		return Looser
	case stored.Kind == Number && !q.Implied && q.readsAs(stored.number):
		return Tighter
	case strings.HasPrefix(string(q.Kind), string(money)) && strings.HasPrefix(string(stored.Kind), string(money)):
		return Different
	case q.Kind == size && stored.Kind == bits, q.Kind == bits && stored.Kind == size:
		return Different
	}
	return Unrelated
}

func (q Quantity) isYear() bool {
	return q.Kind == Date && q.period.From.AddDate(1, 0, 0).Equal(q.period.Until)
}

// readsAs reports whether a bare number could stand for the quantity.
func (q Quantity) readsAs(n float64) bool {
	if q.Kind == Clock {
		return near(math.Mod(q.Value, 720), math.Mod(n*60, 720))
	}
	return near(q.number, n)
}

func (q Quantity) againstMeasure(stored Quantity) Agreement {
	switch {
	case len(q.digits) > 12 && q.digits != stored.digits: // an id, too long for a float
		return Different
	case q.Value >= 1 && strings.Contains(q.digits, ".") && strings.Contains(stored.digits, ".") && q.digits != stored.digits:
		return Different // 3.10 and 3.1 may be versions.
	case near(q.Value, stored.Value), q.Kind == size && near(q.binary, stored.binary):
		return Same
	case q.Kind == Clock && (q.partial || stored.partial) && near(math.Mod(q.Value, 720), math.Mod(stored.Value, 720)):
		if q.partial && q.Value < stored.Value {
			return Looser
		}
		if stored.partial && stored.Value < q.Value {
			return Tighter
		}
	}
	return Different
}

func (q Quantity) againstDate(stored Quantity) Agreement {
	a, b := q.period, stored.period
	if q.partial || stored.partial {
		years := b.From.Year() - a.From.Year()
		a = dates.Period{From: a.From.AddDate(years, 0, 0), Until: a.Until.AddDate(years, 0, 0)}
	}
	holds := !a.From.After(b.From) && !a.Until.Before(b.Until)
	within := !a.From.Before(b.From) && !a.Until.After(b.Until)
	switch {
	case !holds && !within:
		return Different
	case !holds || stored.partial && !q.partial:
		return Tighter
	case !within || q.partial != stored.partial:
		return Looser
	}
	return Same
}

func againstVersion(version, stored string) Agreement {
	switch {
	case version == stored || version == stored+".0" || version+".0" == stored:
		return Same
	case strings.HasPrefix(stored, strings.TrimSuffix(version, ".x")+"."):
		return Looser
	case strings.HasPrefix(version, strings.TrimSuffix(stored, ".x")+"."):
		return Tighter
	}
	return Different
}

// near allows for the rounding of floats, and for nothing more.
func near(a, b float64) bool { return math.Abs(a-b) <= 1e-13*max(math.Abs(a), math.Abs(b)) }
