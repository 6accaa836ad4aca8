package quantity

import (
	"math"
	"strings"

	"gyrus/internal/text"
)

type unit struct {
	kind   Kind
	factor float64
}

func (u unit) of(n float64, implied bool) Quantity {
	q := Quantity{Kind: u.kind, Value: n * u.factor, number: n, Implied: implied}
	if u.kind == size {
		q.binary = n * math.Pow(1024, math.Round(math.Log10(u.factor)/3))
	}
	return q
}

const (
	day = 86400
	// A month is a twelfth of 365 days, so that it equals no whole number of days or weeks.
	month = 365 * day / 12
)

// units holds each unit's names, without a plural's s.
var units = func() map[string]unit {
	all := map[string]unit{}
	for kind, factors := range map[Kind]map[string]float64{
		Duration: {
			"ns nanosecond": 1e-9, "µs microsecond": 1e-6, "ms msec millisecond": 1e-3, "s sec second": 1, "min minute": 60,
			"h hr hour": 3600, "d day night": day, "wk week": 7 * day, "fortnight": 14 * day, "mo month": month,
			"quarter": 3 * month, "yr year annum": 12 * month, "decade": 120 * month,
		},
		size: {
			"byte": 1, "kb kilobyte": 1e3, "mb megabyte meg": 1e6, "gb gigabyte gig": 1e9, "tb terabyte": 1e12,
			"kib ki": 1 << 10, "mib mi": 1 << 20, "gib gi": 1 << 30, "tib": 1 << 40,
		},
		"length": {
			"µm micron": 1e-6, "mm millimetre millimeter": 1e-3, "cm centimetre centimeter": 0.01, "m metre meter": 1, "km kilometre kilometer": 1e3,
			"inch inches": 0.0254, "ft foot feet": 0.3048, "yard": 0.9144, "mile": 1609.344,
		},
		"mass": {
			"mcg µg microgram": 1e-6, "mg milligram": 1e-3, "g gram": 1, "kg kilo kilogram": 1e3, "tonne": 1e6,
			"oz ounce": 28.349523125, "lb": 453.59237,
		},
		"volume":    {"µl microlitre microliter": 1e-6, "ml millilitre milliliter": 1e-3, "cl": 0.01, "l litre liter": 1},
		"frequency": {"hz hertz": 1, "khz kilohertz": 1e3, "mhz megahertz": 1e6, "ghz gigahertz": 1e9},
		"bandwidth": {"kbps kbit": 1e3, "mbps mbit megabit": 1e6, "gbps gbit gigabit": 1e9},
		"power":     {"w watt": 1, "kw kilowatt": 1e3, "megawatt": 1e6},
		share:       {"% percent pct": 1},
		"pixels":    {"px pixel": 1},
	} {
		for names, factor := range factors {
			for name := range strings.FieldsSeq(names) {
				all[name] = unit{kind, factor}
			}
		}
	}
	return all
}()

var (
	currencies = map[string]Kind{
		"$": "USD", "usd": "USD", "dollar": "USD", "dollars": "USD", "bucks": "USD", "€": "EUR", "eur": "EUR", "euro": "EUR",
		"euros": "EUR", "£": "GBP", "gbp": "GBP", "pound": "GBP", "pounds": "GBP", "quid": "GBP", "¥": "JPY", "jpy": "JPY",
		"yen": "JPY", "₹": "INR", "inr": "INR", "rupees": "INR", "chf": "CHF", "francs": "CHF", "cad": "CAD", "aud": "AUD",
	}
	rates = map[string]float64{
		"hourly": 3600, "daily": day, "nightly": day, "weekly": 7 * day, "fortnightly": 14 * day, "biweekly": 14 * day,
		"monthly": month, "quarterly": 3 * month, "yearly": 12 * month, "annually": 12 * month, "annual": 12 * month,
	}
	numberWords = map[string]float64{
		"zero": 0, "one": 1, "single": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4, "five": 5, "six": 6,
		"seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14,
		"fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30,
		"forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	}
	ordinals = map[string]float64{
		"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9,
		"tenth": 10, "eleventh": 11, "twelfth": 12, "fifteenth": 15, "twentieth": 20,
	}
	scales       = map[string]float64{"dozen": 12, "hundred": 100, "thousand": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
	shortScales  = map[string]float64{"k": 1e3, "m": 1e6, "b": 1e9}
	denominators = map[string]float64{"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
	hundredths   = map[string]Kind{"cent": "USD", "cents": "USD", "pence": "GBP"}
	dayHalves    = map[string]float64{
		"am": 0, "a.m": 0, "in the morning": 0, "pm": 12, "p.m": 12, "in the afternoon": 12, "in the evening": 12, "at night": 12,
	}
	ordinalEndings = text.Set("st nd rd th")
)

// isSuffix reports whether letters that touch a number are its unit, and not part of an id.
func isSuffix(letters string) bool {
	_, isUnit := units[letters]
	_, isPlural := units[strings.TrimSuffix(letters, "s")]
	_, isHalf := dayHalves[letters]
	return isUnit || isPlural || isHalf || ordinalEndings[letters] || letters == "k" || letters == "x" || letters == "bn" || currencies[letters] != ""
}
