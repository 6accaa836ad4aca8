package dates

import (
	"strconv"
	"strings"
	"sync"

	"gyrus/internal/text"
)

// class is the part that a token can play in a date.
type class uint8

const (
	edge    class = iota // Before or after the text.
	mark                 // One character that is neither a letter nor a digit, or some of a script without spaces.
	digits               // value is the number, or -1 if it has over four digits.
	unknown              // Any word that the lexicon lacks.
	helper               // A word that means something only beside a date.
	month                // value is 1 to 12.
	weekday              // value is a time.Weekday.
	season               // value is its first month.
	unit                 // value is a length.
	count                // A number in words.
	dayWord              // value is the days from today.
	measure              // A word that makes the number before it a quantity.
	label                // A word that makes the number after it a name.
	promise              // A word that puts its sentence in the future.
)

type token struct {
	// word is the lexicon's lower-case spelling, or the mark itself.
	word       string
	start, end int
	value      int
	class      class
	// tight is set when no space comes before the token, and capital when it starts with one.
	tight, capital bool
	// future is set when its sentence has said "will" or the like.
	future bool
}

func (t token) size() int { return t.end - t.start }

const longestWord = len("milliseconds")

var lexicon = sync.OnceValue(func() map[string]token {
	words := map[string]token{}
	// Commas part the groups, whose values count up from first.
	add := func(c class, first int, groups string) {
		for i, group := range strings.Split(groups, ",") {
			for word := range strings.FieldsSeq(group) {
				words[word] = token{word: word, class: c, value: first + i}
			}
		}
	}
	add(month, 1, `january jan, february feb, march mar, april apr, may, june jun, july jul, august aug,
		september sep sept, october oct, november nov, december dec`)
	add(weekday, 0, "sunday, monday, tuesday tues tue, wednesday, thursday thurs thu, friday fri, saturday")
	add(season, 3, "spring,,, summer,,, autumn fall,,, winter")
	add(unit, int(days), "day days, week weeks, weekend weekends, month months, quarter quarters, year years")
	add(count, 1, "a an one, two couple, three few several, four, five, six, seven, eight, nine, ten, eleven, twelve")
	add(dayWord, -1, "yesterday, today tonight, tomorrow")
	add(measure, 0, `ms s sec secs seconds milliseconds minutes hours bytes bits bit kb mb gb tb px pixels rows lines
		tokens words characters chars items requests files users records steps cases tests dollars euros usd eur
		times meters metres km miles feet iterations connections entries messages people`)
	add(label, 0, "v version versions revision port ports pid build rfc issue ticket cve sha tag")
	add(promise, 0, "will ll shall going gonna due expires starts planning plan plans scheduled deadline need needs must todo")
	add(helper, 0, `the of in on by at to and for from between during since until till through throughout before after
		early late mid last past previous this next coming first second third fourth final end start beginning
		ago now night morning afternoon evening st nd rd th t q every each around`)
	return words
})

// tokenize appends the tokens of a text. It reports false if none of them could be the heart of a date.
func tokenize(tokens []token, source string) (_ []token, cued bool) {
	future := false
	for at, end, previous := 0, 0, -1; at < len(source); at = end {
		var run text.Run
		run, end = text.RunAt(source, at)
		t := token{class: mark, word: source[at:end]}
		switch {
		case run == text.Digits:
			t = numberToken(t.word)
		case run == text.Letters:
			t = wordToken(t.word)
		case t.word == "." || t.word == "\n" || t.word == "!" || t.word == "?":
			future = false
		case strings.TrimSpace(t.word) == "":
			continue
		}
		future = future || t.class == promise
		t.start, t.end, t.tight, t.future = at, end, at == previous, future
		cued = cued || t.class == digits && t.size() == 4 || t.class >= month && t.class <= unit || t.class == dayWord ||
			t.word == "last" || t.word == "this"
		tokens, previous = append(tokens, t), end
	}
	return tokens, cued
}

func numberToken(number string) token {
	value, err := strconv.Atoi(number)
	if err != nil || len(number) > 4 {
		value = -1
	}
	return token{class: digits, value: value}
}

func wordToken(word string) (t token) {
	if len(word) <= longestWord {
		var lower [longestWord]byte
		for i := range len(word) {
			lower[i] = word[i] | 0x20
		}
		t = lexicon()[string(lower[:len(word)])]
	}
	if t.class == edge {
		t.class = unknown
	}
	t.capital = word[0] <= 'Z'
	return t
}
