package text

import (
	"strings"
	"unicode/utf8"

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
// The zero value is ready; it is not safe for concurrent use.
type Analyzer struct {
	tokens []Token
}

var knownTerms WordCache[string]

// Tokens returns the tokens of a text, roughly in order. The slice is valid until the next call.
func (a *Analyzer) Tokens(text string) []Token {
	a.tokens = a.tokens[:0]
	for at := 0; at < len(text); {
		run, end := RunAt(text, at)
		if run == Unspaced {
			a.characters(text, at, end)
		} else if run.inWord() {
			end = a.compound(text, at)
		}
		at = end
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

// characters adds each character of an Unspaced run, and each pair of them.
func (a *Analyzer) characters(text string, start, end int) {
	previous := start
	for i, r := range text[start:end] {
		at, next := start+i, start+i+utf8.RuneLen(r)
		if at > start {
			a.add(norm.NFKC.String(text[previous:next]), previous, next)
		}
		a.add(norm.NFKC.String(text[at:next]), at, next)
		previous = at
	}
}

// compound reads words joined by punctuation, and returns their end. A path
// gives its words, each of its segments and itself.
func (a *Analyzer) compound(text string, start int) int {
	segment, words := start, 0
	for at := start; ; at++ {
		at = a.word(text, at)
		words++
		joined := wordAt(text, at+1) && strings.IndexByte(`_-.:@/\`, text[at]) >= 0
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

// word reads adjacent letters and digits, and returns their end. One such as
// parseHTTPHeader or utf8 gives its parts and itself.
func (a *Analyzer) word(text string, start int) int {
	at := start
	for wordAt(text, at) {
		_, end := RunAt(text, at)
		for at < end {
			part := at
			if at = partEnd(text[:end], part); part > start || wordAt(text, at) {
				a.addPart(text, part, at)
			}
		}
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

// partEnd returns where the next part of a name in camel case begins, or else the text's
// end. That is at the H of parseHTTP and the second H of HTTPHeader, but not at the I of APIs.
func partEnd(text string, at int) int {
	previous, size := classAt(text, at)
	for at += size; at < len(text); at += size {
		var current class
		if current, size = classAt(text, at); current == upper {
			next, nextSize := classAt(text, at+size)
			after, _ := classAt(text, at+size+nextSize)
			if previous == lower || next == lower && after == lower {
				break
			}
		}
		previous = current
	}
	return at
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
		if !wordAt(after, len(clitic)) && strings.EqualFold(after[:min(len(after), len(clitic))], clitic) {
			return len(rest) - len(after) + len(clitic), clitic == "t"
		}
	}
	return 0, false
}

// Term returns the term of one word, or "" for a stop word. An acronym such as IT or WHO is never a stop word.
func (*Analyzer) Term(word string) string { return knownTerms.Get(word, termOf) }

func termOf(word string) string {
	term := Fold(word)
	if acronym := len(word) > 1 && len(word) < 4 && word == strings.ToUpper(word); IsStopWord(term) && !acronym {
		return ""
	}
	return Stem(term)
}
