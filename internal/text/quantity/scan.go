package quantity

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/text"
)

// word is a word, a number or a sign such as $.
type word struct {
	text.Span
	lower string
}

func wordAt(source string, start, end int) word {
	return word{text.Span{Start: start, End: end}, strings.ToLower(source[start:end])}
}

// scan returns the words and signs of a text, with units parted from their numbers.
func scan(source string) []word {
	var words []word
	at := 0
	for _, span := range text.Words(source) {
		words = appendParts(appendSigns(words, source, at, span.Start), source, span.Start, span.End)
		at = span.End
	}
	return appendSigns(words, source, at, len(source))
}

// appendSigns adds the currency, percent and degree signs that stand between two words.
func appendSigns(words []word, source string, start, end int) []word {
	for i, r := range source[start:end] {
		if r == '%' || r == '°' || unicode.Is(unicode.Sc, r) {
			words = append(words, wordAt(source, start+i, start+i+utf8.RuneLen(r)))
		}
	}
	return words
}

var numberThenUnit = regexp.MustCompile(`^(-?[\d.,:]*\d)([a-zA-Zµ.]+)$`)

// appendParts adds a word, or the parts of one such as "30s" or "30-day".
func appendParts(words []word, source string, start, end int) []word {
	whole := source[start:end]
	if !strings.ContainsAny(whole, "-/0123456789") {
		return append(words, wordAt(source, start, end))
	}
	if m := numberThenUnit.FindStringSubmatch(whole); m != nil && isSuffix(strings.ToLower(m[2])) {
		return append(words, wordAt(source, start, start+len(m[1])), wordAt(source, start+len(m[1]), end))
	}
	parts := compound(whole)
	if parts == nil {
		return append(words, wordAt(source, start, end))
	}
	for _, part := range parts {
		words = appendParts(words, source, start, start+len(part))
		start += len(part) + 1
	}
	return words
}

// compound returns the parts of "read-only", "30-day", "9-17" or "56/month",
// and nil for an id such as "eu-west-1" or a path.
func compound(chunk string) []string {
	separator := "-"
	if monthAndYear.MatchString(chunk) || decimal.MatchString(chunk) {
		return nil
	} else if strings.Count(chunk, "/") == 1 {
		separator = "/"
	}
	parts := strings.Split(chunk, separator)
	if len(parts) < 2 || len(parts) > 4 {
		return nil
	}
	for i, part := range parts {
		letters := !strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) })
		isRange := len(parts) == 2 && separator == "-" && text.IsDigit(chunk[0])
		if part == "" || !letters && (!text.IsDigit(part[0]) || i > 0 && !isRange) {
			return nil
		}
	}
	return parts
}
