package text

import (
	"unicode"
	"unicode/utf8"
)

// Run is a sort of adjacent characters. Words, search terms and dates are all read from runs.
type Run uint8

// The sorts of run.
const (
	// Mark is one character that is neither a letter nor a digit, such as a space.
	Mark Run = iota
	Letters
	Digits
	// Unspaced are the characters of a script that is written without spaces.
	Unspaced
)

func (r Run) inWord() bool { return r == Letters || r == Digits }

// RunAt returns the sort and the end of the run that starts at a byte offset. Past the text's end it is a Mark.
func RunAt(text string, at int) (run Run, end int) {
	first, size := classAt(text, at)
	for run, end = runOf[first], at+size; run != Mark; end += size {
		var next class
		if next, size = classAt(text, end); runOf[next] != run {
			break
		}
	}
	return run, end
}

// wordAt reports whether a letter or a digit stands at a byte offset.
func wordAt(text string, at int) bool {
	class, _ := classAt(text, at)
	return runOf[class].inWord()
}

var runOf = [...]Run{other: Mark, lower: Letters, upper: Letters, digit: Digits, unspaced: Unspaced}

// class is the sort of a character.
type class uint8

const (
	other class = iota
	lower
	upper
	digit
	unspaced
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// classAt returns the class and size of the character at a byte offset, or other past the end.
func classAt(text string, at int) (class, int) {
	if at >= len(text) {
		return other, 1
	}
	switch b := text[at]; {
	case 'a' <= b && b <= 'z':
		return lower, 1
	case 'A' <= b && b <= 'Z':
		return upper, 1
	case '0' <= b && b <= '9':
		return digit, 1
	case b < utf8.RuneSelf:
		return other, 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case r >= 0xE00 && (r == 'ー' || unicode.In(r, unspacedScripts...)):
		return unspaced, size
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r), unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return lower, size
	case unicode.IsNumber(r):
		return digit, size
	}
	return other, size
}
