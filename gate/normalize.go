package gate

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

var (
	typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "\u200b", "", "\ufeff", "", "\u00ad", "")
	// caseMatters finds talk of things whose names differ by letter case alone.
	caseMatters = regexp.MustCompile(`(?i)\b(pass(word|phrase|code)|case.(in)?sensitive|(upper|lower).?case|spel(t|led)|variable|named|branch|folder|directory|username|class|function)\b`)
	caseHints   = strings.Fields("pass case spel variable named branch folder directory username class function")
)

// Normalize returns a key that is equal for exact repeats of a text. It ignores
// spacing, Unicode form, a final full stop, and the letter case of ordinary
// words. Case still counts in code, quotes, paths, flags and units, and
// indentation in fenced code.
func Normalize(text string) string {
	text = typography.Replace(norm.NFC.String(width.Fold.String(text)))
	if hasFence(text) {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		for i, line := range lines {
			lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
		}
		return strings.Join(lines, "\n")
	}
	words := strings.Fields(text)
	keepCase := talksOfCase(text)
	quoted, afterNumber := false, false
	for i, word := range words {
		marks := strings.Count(word, "`") + strings.Count(word, `"`)
		isUnit := afterNumber && len(strings.TrimRight(word, ".,;:")) <= 2
		if !quoted && marks == 0 && !isUnit && (i == 0 || !keepCase) && isOrdinary(word) {
			words[i] = strings.ToLower(word)
		}
		quoted = quoted != (marks%2 == 1)
		afterNumber = unicode.IsDigit(rune(word[len(word)-1]))
	}
	return trimFullStop(strings.Join(words, " "))
}

// talksOfCase is caseMatters, which is slow, for the few texts that have part of one of its words.
func talksOfCase(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(caseHints, func(hint string) bool { return strings.Contains(lower, hint) }) && caseMatters.MatchString(text)
}

// isOrdinary reports whether a word is made of letters, and either is all
// capitals or has none after the first.
func isOrdinary(word string) bool {
	word = strings.TrimSuffix(strings.Trim(word, ",;:!?()"), ".")
	inner, lower := false, false
	for i, r := range word {
		if !unicode.IsLetter(r) && (i == 0 || r != '\'') {
			return false
		}
		inner = inner || i > 0 && unicode.IsUpper(r)
		lower = lower || unicode.IsLower(r)
	}
	return !inner || !lower
}

// trimFullStop drops a final full stop, but not the dots of "cd .." or "./...".
func trimFullStop(text string) string {
	if rest, ok := strings.CutSuffix(text, "。"); ok {
		return strings.TrimSpace(rest)
	}
	if rest, ok := strings.CutSuffix(text, "."); ok && rest != "" && !strings.ContainsAny(rest[len(rest)-1:], "./ ") {
		return rest
	}
	return text
}

func hasFence(text string) bool {
	return strings.Contains(text, "```") || strings.Contains(text, "~~~")
}
