package dates

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// class is the part that a token can play in a date.
type class uint8

const (
	edge    class = iota // Before or after the text.
	mark                 // One character that is neither a letter nor a digit.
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

// tokenize appends the tokens of text. It reports false if none of them could be the heart of a date.
func tokenize(tokens []token, text string) (_ []token, cued bool) {
	words, future := lexicon(), false
	for at, previous := 0, -1; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r != '\n' && unicode.IsSpace(r) {
			at += size
			continue
		}
		t, end := token{class: mark, word: text[at : at+size]}, at+size
		switch {
		case isDigit(r):
			t, end = readNumber(text, at)
		case isLetter(r):
			t, end = readWord(words, text, at)
		case r == '.' || r == '\n' || r == '!' || r == '?':
			future = false
		}
		future = future || t.class == promise
		t.start, t.end, t.tight, t.future = at, end, at == previous, future
		cued = cued || t.class == digits && t.size() == 4 || t.class >= month && t.class <= unit || t.class == dayWord ||
			t.word == "last" || t.word == "this"
		tokens = append(tokens, t)
		at, previous = end, end
	}
	return tokens, cued
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isLetter leaves out scripts without spaces, in which a date touches the words around it.
func isLetter(r rune) bool { return r < 0x2e80 && unicode.IsLetter(r) }

func readNumber(text string, start int) (t token, end int) {
	t.class = digits
	for end = start; end < len(text) && isDigit(rune(text[end])); end++ {
		t.value = t.value*10 + int(text[end]-'0')
	}
	if end-start > 4 {
		t.value = -1
	}
	return t, end
}

func readWord(words map[string]token, text string, start int) (t token, end int) {
	var lower [longestWord]byte
	for end = start; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !isLetter(r) {
			break
		}
		if end-start < longestWord {
			lower[end-start] = text[end] | 0x20
		}
		end += size
	}
	if end-start <= longestWord {
		t = words[string(lower[:end-start])]
	}
	if t.class == edge {
		t.class = unknown
	}
	t.capital = text[start] <= 'Z'
	return t, end
}
