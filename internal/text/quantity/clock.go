package quantity

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/text/dates"
)

var clockTime = regexp.MustCompile(`^([01]?\d|2[0-4])(?:([:.])([0-5]\d)(?::00)?)?$`)

// clock reads a time of day at word i, as minutes after midnight.
func (r reader) clock(i int) (Quantity, int) {
	minutes, at := r.minutesTo(i)
	sure := at > i
	hour, ok := numberWords[r.at(at)]
	padded := false
	switch word := r.at(at); {
	case word == "noon" || word == "midday":
		return Quantity{Kind: Clock, Value: 720 + minutes}, at + 1
	case word == "midnight":
		return Quantity{Kind: Clock, Value: math.Mod(1440+minutes, 1440)}, at + 1
	case word != "" && text.IsDigit(word[0]):
		m := clockTime.FindStringSubmatch(word)
		if ok = m != nil; ok {
			h, _ := strconv.Atoi(m[1]) // The pattern has checked both.
			past, _ := strconv.Atoi(m[3])
			hour, minutes, sure, padded = float64(h), minutes+float64(past), sure || m[2] == ":", word[0] == '0'
		}
	}
	if !ok || hour > 24 {
		return Quantity{}, 0
	}
	next := at + 1
	if past := r.at(next); hour <= 12 && (past == "thirty" || past == "fifteen") {
		minutes, sure, next = numberWords[past], true, next+1
	}
	if r.at(next) == "o'clock" || r.at(next) == "o’clock" {
		sure, next = true, next+1
	}
	q := Quantity{Kind: Clock, partial: hour <= 12 && !padded}
	for end := next + 1; end <= min(next+3, len(r.words)); end++ {
		if half, ok := dayHalves[strings.ToLower(r.source[r.words[next].Start:r.words[end-1].End])]; ok {
			hour, q.partial, sure, next = math.Mod(hour, 12)+half, false, true, end
			break
		}
	}
	if !sure {
		return Quantity{}, 0
	}
	q.Value = math.Mod(hour*60+minutes+1440, 1440)
	return q, next
}

// minutesTo reads "half past", "a quarter to" or "ten past" at word i. It
// returns the minutes to add, and the position of the hour.
func (r reader) minutesTo(i int) (float64, int) {
	at := i
	if r.at(at) == "a" {
		at++
	}
	word, relation := r.at(at), r.at(at+1)
	minutes := numberWords[word]
	if word == "half" || word == "quarter" {
		minutes = 60 / denominators[word]
	}
	switch {
	case minutes > 0 && relation == "past":
		return minutes, at + 2
	case relation == "to" && (word == "quarter" || minutes > 0 && r.at(i-1) == "at"):
		return -minutes, at + 2
	case word == "half" && numberWords[relation] > 0:
		return 30, at + 1
	}
	return 0, i
}

var (
	monthAndYear = regexp.MustCompile(`^(0[1-9]|1[0-2])/((?:19|20)\d\d)$`)
	yearQuarter  = regexp.MustCompile(`^q([1-4])$`)
)

// shortDate reads "03/2031", "Q3" and "third quarter" at word i.
func (r reader) shortDate(i int) (Quantity, int) {
	months := func(year, first, n int, noYear bool) Quantity {
		from := time.Date(year, time.Month(first), 1, 0, 0, 0, 0, time.UTC)
		return dateOf(dates.Period{From: from, Until: from.AddDate(0, n, 0)}, noYear)
	}
	word := r.at(i)
	if n := int(ordinals[word]); n > 0 && n <= 4 && r.at(i+1) == "quarter" {
		return months(anyYear, 3*n-2, 3, true), i + 2
	}
	if len(word) == 2 && yearQuarter.MatchString(word) {
		return months(anyYear, 3*int(word[1]-'0')-2, 3, true), i + 1
	}
	if len(word) == 7 && monthAndYear.MatchString(word) {
		month, _ := time.Parse("01/2006", word) // The pattern has checked it.
		return months(month.Year(), int(month.Month()), 1, false), i + 1
	}
	return Quantity{}, 0
}

// anyYear stands in for a missing year. A leap year has every day.
const anyYear = 2024

func dateOf(period dates.Period, noYear bool) Quantity {
	return Quantity{Kind: Date, Value: float64(period.From.Unix()), number: float64(period.From.Year()), period: period, partial: noYear}
}
