package text

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// TermsVersion changes whenever some text gives other terms than before, so
// that an index that stores terms knows to rebuild.
const TermsVersion = "2"

// termMax bounds a term's bytes. Longer ones are cut, so that they still match.
const termMax = 128

// Token is a term and the bytes of the text that it came from.
type Token struct {
	Term       string
	Start, End int
}

// Analyzer turns text into the terms that lexical search matches. English words
// are stemmed and stop words dropped. An identifier such as ERR_4012 or
// store/feed.go gives its parts and itself. Scripts written without spaces give
// each character and each pair of characters.
//
// It remembers the stems that it has made, so use one
// for a batch of texts and then let it go. The zero value is ready; it is not
// safe for concurrent use.
type Analyzer struct {
	stems  map[string]string
	tokens []Token
}

// stemsMax bounds the stems that an Analyzer remembers.
const stemsMax = 1 << 16

// Tokens returns the tokens of a text, roughly in order. The slice is valid until the next call.
func (a *Analyzer) Tokens(text string) []Token {
	a.tokens = a.tokens[:0]
	for at := 0; at < len(text); {
		switch class, size := classAt(text, at); class {
		case unspaced:
			at = a.characters(text, at)
		case other:
			at += size
		default:
			at = a.compound(text, at)
		}
	}
	return a.tokens
}

// Terms returns the terms of a text, in the order of Tokens.
func (a *Analyzer) Terms(text string) []string {
	tokens := a.Tokens(text)
	terms := make([]string, len(tokens))
	for i, token := range tokens {
		terms[i] = token.Term
	}
	return terms
}

func (a *Analyzer) add(term string, start, end int) {
	if len(term) > termMax {
		term = strings.ToValidUTF8(term[:termMax], "")
	}
	if term != "" {
		a.tokens = append(a.tokens, Token{term, start, end})
	}
}

// characters reads a run of a script that has no spaces, and returns its end.
func (a *Analyzer) characters(text string, at int) int {
	for previous := -1; ; {
		class, size := classAt(text, at)
		if class != unspaced {
			return at
		}
		if previous >= 0 {
			a.add(norm.NFKC.String(text[previous:at+size]), previous, at+size)
		}
		a.add(norm.NFKC.String(text[at:at+size]), at, at+size)
		previous, at = at, at+size
	}
}

// compound reads words joined by punctuation, and returns their end. A path
// gives its words, each of its segments and itself.
func (a *Analyzer) compound(text string, start int) int {
	segment, words := start, 0
	for at := start; ; at++ {
		at = a.word(text, at)
		words++
		next, _ := classAt(text, at+1)
		joined := next.inWord() && strings.IndexByte(`_-.:@/\`, text[at]) >= 0
		if joined && text[at] != '/' && text[at] != '\\' {
			continue
		}
		if words > 1 {
			a.add(Fold(text[segment:at]), segment, at)
		}
		if !joined {
			if segment > start {
				a.add(Fold(text[start:at]), start, at)
			}
			return at
		}
		segment, words = at+1, 0
	}
}

// word reads a run of letters and digits, and returns its end. One such as
// parseHTTPHeader or utf8 gives its parts and itself.
func (a *Analyzer) word(text string, start int) int {
	part, at := start, start
	for previous := other; ; {
		class, size := classAt(text, at)
		if !class.inWord() {
			break
		}
		if previous != other && class != previous && previous != upper || startsPartAfterCapitals(text, at, previous, class, size) {
			a.addPart(text, part, at)
			part = at
		}
		previous, at = class, at+size
	}
	if part > start {
		a.addPart(text, part, at)
	}
	rest := text[at:]
	if suffix := languageSuffix(rest); suffix > 0 && at-start == 1 {
		a.add(Fold(text[start:at+suffix]), start, at+suffix)
		return at + suffix
	}
	clitic, negates := cliticOf(rest)
	if !negates {
		a.add(a.Term(text[start:at]), start, at)
	}
	return at + clitic
}

// startsPartAfterCapitals finds the H of HTTPHeader and the 2 of S2, but not the I of APIs.
func startsPartAfterCapitals(text string, at int, previous, class class, size int) bool {
	if previous != upper || class != upper {
		return previous == upper && class == digit
	}
	next, nextSize := classAt(text, at+size)
	after, _ := classAt(text, at+size+nextSize)
	return next == lower && after == lower
}

func (a *Analyzer) addPart(text string, start, end int) {
	if end-start > 1 {
		a.add(a.Term(text[start:end]), start, end)
	}
}

// languageSuffix returns the length of the signs that end C++ or C#, if rest starts with them.
func languageSuffix(rest string) int {
	for _, suffix := range [...]string{"++", "#"} {
		if strings.HasPrefix(rest, suffix) {
			return len(suffix)
		}
	}
	return 0
}

// cliticOf returns the length of the 's, 'll or the like that rest starts with, and whether it is the 't of "not".
func cliticOf(rest string) (size int, negates bool) {
	after, found := strings.CutPrefix(rest, "'")
	if !found {
		if after, found = strings.CutPrefix(rest, "’"); !found {
			return 0, false
		}
	}
	for _, clitic := range [...]string{"s", "t", "d", "m", "ll", "re", "ve"} {
		if next, _ := classAt(after, len(clitic)); !next.inWord() && strings.EqualFold(after[:min(len(after), len(clitic))], clitic) {
			return len(rest) - len(after) + len(clitic), clitic == "t"
		}
	}
	return 0, false
}

// Term returns the term of one word, or "" for a stop word. An acronym such as IT or WHO is never a stop word.
func (a *Analyzer) Term(word string) string {
	if term, ok := a.stems[word]; ok {
		return term
	}
	term := Fold(word)
	if acronym := len(word) > 1 && len(word) < 4 && word == strings.ToUpper(word); IsStopWord(term) && !acronym {
		term = ""
	} else {
		term = Stem(term)
	}
	if a.stems == nil {
		a.stems = map[string]string{}
	}
	if len(a.stems) < stemsMax {
		a.stems[word] = term
	}
	return term
}
