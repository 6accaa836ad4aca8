// Package text reads plain text: its sentences, words, stems and search terms.
// Its subpackages read dates and quantities. None imports another part of Gyrus.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Span is a range of bytes of a text.
type Span struct{ Start, End int }

// Of returns the part of a text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Trim returns the span without the white space at its ends.
func (s Span) Trim(text string) Span {
	s.Start = s.End - len(strings.TrimLeftFunc(s.Of(text), unicode.IsSpace))
	s.End = s.Start + len(strings.TrimRightFunc(s.Of(text), unicode.IsSpace))
	return s
}

// Words returns the words of a text. What people write as one stays one:
// "don't", "eu-west-1", "1,200.50", "C++", "--force" and "/etc/hosts". In a
// script without spaces, a whole run of characters is one word.
func Words(text string) []Span {
	var words []Span
	for at := 0; at < len(text); {
		run, end := RunAt(text, at)
		switch {
		case run == Unspaced:
			words = append(words, Span{at, end})
		case run.inWord() || isPrefixMark(text, at):
			end = wordEnd(text, end)
			words = append(words, Span{at, end})
		}
		at = end
	}
	return words
}

// joiningMarksMax is the most marks in a row that a word may hold, as in "https://host".
const joiningMarksMax = 3

// isPrefixMark reports whether the mark at a byte offset starts a path, a flag, a tag or a negative number.
func isPrefixMark(text string, at int) bool {
	if strings.IndexByte("/-.#@~", text[at]) < 0 || at > 0 && strings.IndexByte(" \t\n`(\"'=", text[at-1]) < 0 {
		return false
	}
	marks := text[at+1 : min(len(text), at+1+joiningMarksMax)]
	next, _ := RunAt(text, at+1+len(marks)-len(strings.TrimLeft(marks, "-/.")))
	return next.inWord() && (next != Digits || text[at] != '#' && text[at] != '~')
}

// wordEnd returns the end of the word that has been read up to a byte offset.
func wordEnd(text string, at int) int {
	end := at
	for at < len(text) && at-end <= joiningMarksMax {
		run, next := RunAt(text, at)
		mark, afterDigit := text[at:next], IsDigit(text[at-1])
		switch {
		case run.inWord(), (mark == "+" || mark == "#") && at == end && !afterDigit:
			end = next
		case mark == "," && afterDigit && at+1 < len(text) && IsDigit(text[at+1]):
		case !strings.Contains("._-/:@'’", mark) || strings.HasPrefix(text[at:], "..."):
			return end
		}
		at = next
	}
	return end
}

// FoldedWords returns the parts of a text between its marks, folded, stop words included.
func FoldedWords(text string) (words []string) {
	text, start := Fold(text), 0
	for at := 0; at <= len(text); {
		run, end := RunAt(text, at)
		if run == Mark {
			if at > start {
				words = append(words, text[start:at])
			}
			start = end
		}
		at = end
	}
	return words
}

// Fold returns text in lower case, without accents or differences of width.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text)))
}

// Set returns the set of the words of a list, which white space parts.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// IsDigit reports whether a byte is one of 0 to 9.
func IsDigit(b byte) bool { return '0' <= b && b <= '9' }

// IsUnspaced reports whether a text starts in a script that is written without spaces.
func IsUnspaced(text string) bool {
	class, _ := classAt(text, 0)
	return class == unspaced
}
