package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// abbreviations end in a full stop that does not end the sentence.
	abbreviations = Set(`mr mrs ms dr prof sr jr st mt vs e.g i.e cf approx ca fig figs vol dept incl excl est
		ave blvd rd gen col lt sgt capt rev hon z.b bzw d.h ggf nr sra dra p.ex al resp u.s u.k ph.d`)
	// softAbbreviations end a sentence only if a capital follows.
	softAbbreviations = Set(`etc inc ltd co corp no a.m p.m min max sec hr hrs ft lb lbs oz pp ver ext
		jan feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri sat sun`)
)

// Sentences cuts a paragraph after each sentence's final mark, but not inside
// code or brackets. A line end counts as a space, so split Markdown into its
// blocks first. The spans leave out only white space.
func Sentences(text string) []Span {
	var out []Span
	start, skipTo := 0, 0
	for i, r := range text {
		if i < skipTo {
			continue
		}
		end := i + utf8.RuneLen(r)
		switch r {
		case '`', '(':
			closer := byte('`')
			if r == '(' {
				closer = ')'
			}
			skipTo = end + 1 + strings.IndexByte(text[end:min(len(text), end+200)], closer)
		case '.', '!', '?', '。', '！', '？', '।', '؟':
			skipTo = len(text) - len(strings.TrimLeft(text[end:], `.!?"')]*_”’」』）。！？`))
			if r >= utf8.RuneSelf || endsSentence(text[start:i], text[i:skipTo], text[skipTo:]) {
				out = append(out, Span{start, skipTo}.Trim(text))
				start = skipTo
			}
		}
	}
	if last := (Span{start, len(text)}).Trim(text); last.End > last.Start {
		out = append(out, last)
	}
	return out
}

// endsSentence reports whether ASCII marks between two texts end a sentence.
func endsSentence(before, marks, after string) bool {
	rest := strings.TrimLeft(after, " \t\r\n")
	if rest == after || rest == "" {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	if marks != "." {
		class, _ := classAt(rest, 0)
		return !unicode.IsLower(next) && class != other && !strings.HasPrefix(marks, "..")
	}
	tail := before[max(0, len(before)-12):]
	word := tail[strings.LastIndexAny(tail, " \n(")+1:]
	lower := strings.ToLower(word)
	switch {
	case word == "" || strings.HasSuffix(word, "/"): // a path, as in "docker build . -t x"
		return false
	case lower == "ms" && word == lower:
		return true
	case abbreviations[lower]:
		return false
	case len(word) <= 2 && word == strings.TrimSpace(before) && IsDigit(word[0]): // a step's number
		return false
	case len(word) <= 2 && IsDigit(word[0]) && germanMonth.MatchString(rest): // as in "am 3. Juli"
		return false
	case len(word) == 1 && word != lower: // an initial, unless a common word follows
		following, _, _ := strings.Cut(rest[:min(len(rest), 8)], " ")
		return openers[following]
	case softAbbreviations[lower], len(word) == 3 && word[1] == '.' && word != lower: // as in "D.C."
		return unicode.IsUpper(next)
	}
	return true
}

// germanMonth finds a month after its day. A few also start English sentences, but seldom after a small number.
var germanMonth = regexp.MustCompile(`^(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)\b`)

// openers are common first words of a sentence.
var openers = Set("The It We I He She They This That Our My Its In A")
