package quantity

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gyrus/internal/text"
	"gyrus/internal/text/dates"
)

// Find returns the quantities of a text, in order and without overlap. Dates
// that depend on the day of writing, such as "yesterday", are left out.
func Find(source string) []Quantity {
	words := scan(source)
	r := reader{source, words}
	mentions := dates.Find(source, time.Date(anyYear, time.July, 1, 0, 0, 0, 0, time.UTC))
	var found []Quantity
	for i := 0; i < len(words); {
		for len(mentions) > 0 && (mentions[0].Relative || mentions[0].End <= words[i].Start) {
			mentions = mentions[1:]
		}
		q, next := r.quantity(i)
		if len(mentions) > 0 && mentions[0].Start <= words[i].Start && mentions[0].End >= words[i].End {
			q = dateOf(mentions[0].Period, mentions[0].NoYear)
			for next = i + 1; next < len(words) && words[next].End <= mentions[0].End; {
				next++
			}
		}
		if next == 0 {
			i++
			continue
		}
		q.Span = text.Span{Start: words[i].Start, End: words[next-1].End}
		found, i = append(found, q), next
	}
	return found
}

// reader joins the words of a text into quantities.
type reader struct {
	source string
	words  []word
}

// at returns word i in lower case, or "" outside the text.
func (r reader) at(i int) string {
	if i < 0 || i >= len(r.words) {
		return ""
	}
	return r.words[i].lower
}

var versionNumber = regexp.MustCompile(`^v?(\d+(?:\.(?:\d+|x))*)$`)

// quantity reads a quantity at word i, and returns the position after it, or 0.
func (r reader) quantity(i int) (Quantity, int) {
	if q, next := r.clock(i); next > 0 {
		return q, next
	}
	if q, next := r.shortDate(i); next > 0 {
		return q, next
	}
	if q, next := r.fraction(i); next > 0 {
		return q, next
	}
	if seconds, ok := rates[r.at(i)]; ok {
		return Quantity{Kind: Duration, Value: seconds, Implied: true}, i + 1
	}
	if tens, n := numberWords[r.at(i)], ordinals[r.at(i+1)]; tens >= 20 && n > 0 && r.source[r.words[i].End] == '-' && n != 2 {
		return Quantity{Kind: Ordinal, Value: tens + n, number: tens + n}, i + 2
	}
	if n, ok := ordinals[r.at(i)]; ok && r.at(i+1) != "party" {
		return Quantity{Kind: Ordinal, Value: n, number: n, Implied: n == 1}, i + 1
	}
	if currency, ok := currencies[r.at(i)]; ok && len(r.at(i)) <= 3 {
		if n, next := r.number(i + 1); next > 0 {
			if scale, ok := shortScales[r.at(next)]; ok {
				n, next = n*scale, next+1
			}
			if currencies[r.at(next)] == currency {
				next++
			}
			return Quantity{Kind: money + currency, Value: n, number: n}, next
		}
	}
	if n, next := r.number(i); next > 0 {
		return r.measure(i, n, next)
	}
	if m := versionNumber.FindStringSubmatch(r.at(i)); m != nil {
		return Quantity{Kind: Version, digits: m[1]}, i + 1
	}
	return r.single(i)
}

// fraction reads "three quarters of an hour" as a measure, and "a fifth" or "one in four" as a share.
func (r reader) fraction(i int) (Quantity, int) {
	parts, next := numberWords[r.at(i)], i+2
	if r.at(i) == "a" {
		parts = 1
	}
	whole := denominators[strings.TrimSuffix(r.at(i+1), "s")]
	switch {
	case r.at(i) == "half" && r.at(i+1) != "a" && r.at(i+1) != "an":
		parts, whole, next = 1, 2, i+1
	case r.at(i) == "quarter" && r.at(i+1) == "of" && r.at(i+2) == "an":
		parts, whole, next = 1, 4, i+1
	case parts > 0 && r.at(i+1) == "in" && r.at(i) != "a":
		whole, next = r.number(i + 2)
	case r.at(next) != "of" && r.at(next) != "hour":
		return Quantity{}, 0
	}
	if parts == 0 || whole <= parts {
		return Quantity{}, 0
	}
	at := next
	if r.at(at) == "of" && (r.at(at+1) == "a" || r.at(at+1) == "an") {
		at += 2
	}
	if u, ok := r.unit(at); ok {
		return u.of(parts/whole, false), at + 1
	}
	return units["%"].of(100*parts/whole, whole == 2), next
}

// single reads "an hour", "per day", "every other week" and "half a year".
func (r reader) single(i int) (Quantity, int) {
	n, at := 1.0, i+1
	switch word := r.at(i); {
	case word == "half" && (r.at(at) == "a" || r.at(at) == "an"):
		n, at = 0.5, at+1
	case word == "every" && r.at(at) == "other":
		n, at = 2, at+1
	case i > 0 && r.source[r.words[i].Start-1] == '/':
		at = i
	case word != "a" && word != "an" && word != "per" && word != "each" && word != "every":
		return Quantity{}, 0
	}
	u, ok := units[strings.TrimSuffix(r.at(at), "s")]
	if !ok || len(r.at(at)) < 3 && at > i || u.kind != Duration && r.at(i) != "a" && n == 1 {
		return Quantity{}, 0
	}
	if part := r.partAt(at + 1); part > 0 {
		n, at = n+part, at+3
	}
	return u.of(n, n == 1), at + 1
}

// partAt returns the value of "and a half" or "and a quarter" at word i, or 0.
func (r reader) partAt(i int) float64 {
	if whole := denominators[r.at(i+2)]; whole > 0 && r.at(i) == "and" && r.at(i+1) == "a" {
		return 1 / whole
	}
	return 0
}

// measure reads what follows the number that fills words i up to next.
func (r reader) measure(i int, n float64, next int) (Quantity, int) {
	if r.at(next) == "°" || strings.TrimSuffix(r.at(next), "s") == "degree" {
		if scale := r.at(next + 1); scale == "f" || scale == "fahrenheit" {
			return Quantity{Kind: "temperature", Value: (n - 32) * 5 / 9, number: n}, next + 2
		} else if scale == "c" || scale == "celsius" {
			next++
		}
		return Quantity{Kind: "temperature", Value: n, number: n}, next + 1
	}
	if currency, ok := currencies[r.at(next)]; ok {
		return Quantity{Kind: money + currency, Value: n, number: n}, next + 1
	}
	if currency, ok := hundredths[r.at(next)]; ok {
		return Quantity{Kind: money + currency, Value: n / 100, number: n}, next + 1
	}
	if r.at(next) == "nines" && n < 10 {
		return units["%"].of(100-math.Pow(10, 2-n), false), next + 1
	}
	if r.at(next) == "x" || r.at(next) == "times" {
		return Quantity{Kind: Number, Value: n, number: n}, next + 1
	}
	if ordinalEndings[r.at(next)] && r.words[next].Start == r.words[next-1].End {
		return Quantity{Kind: Ordinal, Value: n, number: n}, next + 1
	}
	if r.at(next) == "per" && r.at(next+1) == "cent" {
		return units["%"].of(n, false), next + 2
	}
	if u, ok := r.unit(next); ok {
		q := u.of(n, false)
		// "1 hour 30 minutes" is one quantity.
		at := next + 1
		if r.at(at) == "and" {
			at++
		}
		if more, after := r.number(at); after > 0 {
			if small, ok := r.unit(after); ok && small.kind == u.kind && small.factor*more < u.factor {
				q.Value, next = q.Value+small.factor*more, after
			}
		}
		return q, next + 1
	}
	q := Quantity{Kind: Number, Value: n, number: n}
	q.Implied = r.at(i) == "once" || r.at(i) == "single" || r.at(i) == "both" || r.at(i) == "one" && next == i+1
	if next == i+1 && text.IsDigit(r.at(i)[0]) && !strings.Contains(r.at(i), ",") {
		q.digits = r.at(i)
		if strings.Contains(q.digits, ".") && r.namesProduct(i-1) {
			q.Kind = Version
		}
	}
	return q, next
}

// namesProduct reports whether a decimal after word i is a version, in which 16.2 is a case of 16.
func (r reader) namesProduct(i int) bool {
	if i < 0 || text.IsStopWord(r.at(i)) {
		return false
	}
	return unicode.IsUpper(rune(r.source[r.words[i].Start])) || r.at(i) == "version" || r.at(i) == "release"
}

func (r reader) unit(i int) (unit, bool) {
	name := r.at(i)
	u, ok := units[name]
	if !ok && len(name) > 2 {
		u, ok = units[strings.TrimSuffix(name, "s")]
	}
	if ok && u.kind == size && len(name) == 2 {
		// A megabit is written Mb, and a megabyte MB or mb.
		if written := r.words[i].Of(r.source); written != name && written[1] == 'b' {
			u.factor, u.kind = u.factor/8, bits
		}
	}
	return u, ok
}

var decimal = regexp.MustCompile(`^-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d\d?)?$`)

// number reads digits or number words at word i, and returns the position after them, or 0.
func (r reader) number(i int) (float64, int) {
	first, next := r.at(i), i+1
	n, ok := numberWords[first]
	switch {
	case first == "one" && (r.at(next) == "of" || r.at(i-1) == "no" || r.at(i-1) == "the"):
		return 0, 0
	case ok:
	case first == "minus" && r.at(next) != "minus":
		n, next = r.number(next)
		return -n, next
	case first == "a" && scales[r.at(next)] > 0:
		n = 1
	case first == "half" && r.at(next) == "a" && scales[r.at(next+1)] > 0:
		n, next = 0.5, next+1
	case first != "" && len(first) < 40 && text.IsDigit(first[len(first)-1]) && decimal.MatchString(first):
		n, _ = strconv.ParseFloat(strings.ReplaceAll(first, ",", ""), 64) // The pattern has checked it.
		if r.at(next) == "k" || r.at(next) == "m" && r.source[r.words[next].Start] == 'M' {
			return n * shortScales[r.at(next)], next + 1
		}
	default:
		return 0, 0
	}
	total := 0.0
	for ; next < i+12; next++ {
		more, isWord := numberWords[r.at(next)]
		switch scale := scales[r.at(next)]; {
		case scale >= 1000:
			total, n = total+n*scale, 0
		case scale > 0:
			n *= scale
		case r.partAt(next) > 0:
			n, next = n+r.partAt(next), next+2
		case r.at(next) == "and" && scales[r.at(next-1)] >= 100 && numberWords[r.at(next+1)] > 0:
		case isWord && (scales[r.at(next-1)] >= 100 || r.at(next-1) == "and" || numberWords[r.at(next-1)] >= 20 && more < 10):
			n += more
		default:
			return total + n, next
		}
	}
	return total + n, next
}
