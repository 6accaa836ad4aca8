package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/text"
)

// shape is how a token is written.
type shape uint8

const (
	lower shape = iota
	capital
	// acronym is all capitals, and mixed has a capital inside, as in GitHub.
	acronym
	mixed
	number
	// identifier is a token that only code has, and marked one in a code span or a wikilink.
	identifier
	marked
)

// token is a word, without its possessive.
type token struct {
	text.Span
	word, folded string
	shape        shape
	// joined is set if the token may be part of one name with the token before it.
	joined     bool
	possessive bool
}

// clause is the tokens from one place where any word would have a capital to the next.
type clause struct {
	tokens []token
	// label is set if a colon, a table's bar or the end of a line ends it, and no full stop.
	label bool
}

// clauses cuts a text into tokens. It leaves out fenced code, commands in code spans, addresses and the captions of images.
func clauses(s string) []clause {
	var all []clause
	var current []token
	end := 0
	add := func(t token, fullEnd int) {
		gap := s[end:t.Start]
		abbreviated := len(current) > 0 && strings.HasPrefix(gap, ".") && isAbbreviation(current[len(current)-1])
		if abbreviated {
			gap = gap[1:]
		}
		if opensClause(gap) && len(current) > 0 {
			all, current = append(all, clause{current, !strings.ContainsAny(gap, ".!?\"“")}), nil
		}
		t.joined = len(current) > 0 && !current[len(current)-1].possessive && (gap == " " || gap == " & " || gap == "\u00a0")
		if current, end = append(current, t), fullEnd; len(current) == 1 && t.shape == number && strings.HasPrefix(s[end:], ")") {
			current = nil // A list item's number.
		}
	}
	for at := 0; at < len(s); {
		plainEnd, inner, next := nextMarkup(s, at)
		for _, span := range text.Words(s[at:plainEnd]) {
			span = text.Span{Start: at + span.Start, End: at + span.End}
			add(newToken(s, span), span.End)
		}
		if word := inner.Of(s); word != "" {
			add(token{Span: inner, word: word, folded: text.Fold(word), shape: marked}, next)
		} else if next > plainEnd {
			add(token{Span: text.Span{Start: plainEnd, End: next}}, next)
		}
		at = next
	}
	if len(current) > 0 {
		all = append(all, clause{current, !strings.ContainsAny(s[end:], ".!?")})
	}
	return all
}

func opensClause(gap string) bool {
	return gap != " " && (strings.ContainsAny(gap, ".!?:|\n\"“—–→;•=") || strings.Contains(gap, "- ") || strings.Contains(gap, "->") ||
		strings.Contains(gap, "**") || strings.ContainsFunc(gap, func(r rune) bool { return r > 0x2500 }))
}

func isAbbreviation(t token) bool {
	return t.shape == capital && (honorifics[t.folded] || t.folded == "st" || t.folded == "mt") || t.folded == "e.g" || t.folded == "i.e" || t.folded == "vs" ||
		len(t.word) == 1 && t.shape == capital && t.joined
}

// nextMarkup finds the next code or link from an offset on. It returns where that
// starts, the name that it marks if any, and where plain text goes on.
func nextMarkup(s string, from int) (start int, name text.Span, next int) {
	for start = from; start < len(s); start++ {
		rest := s[start:]
		if rest[0] != '`' && rest[0] != '[' && rest[0] != ']' {
			continue
		}
		near := rest[:min(len(rest), 2*MaxLength)]
		switch {
		case strings.HasPrefix(rest, "```"):
			if end := strings.Index(rest[3:], "```"); end >= 0 {
				return start, name, start + end + 6
			}
			return start, name, len(s)
		case rest[0] == '`':
			if end := strings.IndexByte(near[1:], '`'); end > 0 {
				if code := strings.TrimSuffix(near[1:1+end], "()"); isCodeName(code) {
					name = text.Span{Start: start + 1, End: start + 1 + len(code)}
				}
				return start, name, start + end + 2
			}
		case strings.HasPrefix(rest, "[["):
			if end := strings.Index(near, "]]"); end > 0 && !strings.Contains(near[:end], "\n") {
				target := near[:strings.IndexAny(near[2:], "|#]")+2]
				name = text.Span{Start: start + max(strings.LastIndexByte(target, '/')+1, 2), End: start + len(strings.TrimSuffix(target, ".md"))}
				if name.End <= name.Start || name.End-name.Start > MaxLength || !strings.ContainsFunc(name.Of(s), unicode.IsLetter) {
					return start, text.Span{}, start + end + 2
				}
				return start, name.Trim(s), start + end + 2
			}
		case strings.HasPrefix(rest, "[image: "):
			if end := strings.IndexByte(near, ']'); end > 0 {
				return start, name, start + end + 1
			}
		case strings.HasPrefix(rest, "]("):
			if end := strings.IndexByte(near, ')'); end > 0 {
				return start, name, start + end + 1
			}
		}
	}
	return len(s), name, len(s)
}

// isCodeName tells the name of a file, a package or a setting from a command, a flag or a value.
func isCodeName(code string) bool {
	first, _ := utf8.DecodeRuneInString(code)
	return len(code) > 1 && len(code) <= 80 && (unicode.IsLetter(first) || strings.ContainsRune("./@~_", first)) &&
		strings.ContainsFunc(code, unicode.IsLetter) && !strings.ContainsAny(code, " \n\t=*<>{}()[]|,;\"'$") &&
		!strings.Contains(code, "://") && !strings.HasSuffix(code, ":") && !isVersion(code)
}

// WithoutPossessive returns a word without the "'s" at its end.
func WithoutPossessive(word string) string {
	return strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
}

func newToken(s string, span text.Span) token {
	word := WithoutPossessive(span.Of(s))
	t := token{Span: text.Span{Start: span.Start, End: span.Start + len(word)}, word: word, folded: text.Fold(word)}
	t.possessive = t.End != span.End
	if len(word) > 80 || strings.Contains(word, "://") || word == "" {
		return token{Span: span}
	}
	// In "Lisbon-based", only the first part is a name.
	if head, tail, ok := strings.Cut(word, "-"); ok && isUpper(head) && isAdjective(head, text.Fold(tail)) {
		t.End, t.word, t.folded, t.possessive = t.Start+len(head), head, text.Fold(head), true
		if (isCommon(t.folded) || modifiers[t.folded]) && !products()[t.folded] {
			return token{Span: span}
		}
	}
	t.shape = shapeOf(t.word, t.folded)
	return t
}

// isAdjective reports whether two parts with a hyphen between them only describe something.
func isAdjective(head, tail string) bool {
	last := tail[strings.LastIndexByte(tail, '-')+1:]
	return isCommon(last) && !isComponent(last) && !firstNames()[last] && !firstNames()[text.Fold(head)]
}

func isUpper(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func shapeOf(word, folded string) shape {
	first, size := utf8.DecodeRuneInString(word)
	innerCapital := strings.ContainsFunc(word[size:], unicode.IsUpper)
	switch {
	case unicode.IsDigit(first):
		return number
	case isIdentifier(word, folded):
		return identifier
	case strings.ContainsAny(word, "/:") || !unicode.IsLetter(first) || isVersion(folded) || isContraction(folded):
		return lower
	case innerCapital && !strings.ContainsFunc(strings.TrimSuffix(word, "s"), unicode.IsLower):
		return acronym
	case innerCapital && !strings.ContainsAny(word, "-'’."):
		return mixed
	case unicode.IsUpper(first):
		return capital
	}
	return lower
}

func isContraction(folded string) bool {
	_, tail, found := strings.Cut(strings.ReplaceAll(folded, "’", "'"), "'")
	return found && len(tail) <= 2
}

// isVersion reports whether a word is like v2, v1.4.0 or Q3.
func isVersion(word string) bool {
	return len(word) > 1 && strings.ContainsRune("vqhpx", rune(word[0])) && text.IsDigit(word[1]) && strings.Trim(word[1:], "0123456789.x+") == ""
}

// isIdentifier reports whether a word looks like code: user_id, pkg/auth.go, s3, billing-api.
func isIdentifier(word, folded string) bool {
	if !strings.ContainsAny(word, "._-/@#+0123456789") || word[0] == '-' || isVersion(folded) || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	extension := folded[strings.LastIndexByte(folded, '.')+1:]
	switch {
	case strings.ContainsAny(word[:1], "/.~@#"):
		return len(word) > 3
	case strings.Contains(word, "."):
		return len(word) > 4 && len(extension) > 1 && !text.IsDigit(extension[0]) && (!isUpper(word[strings.LastIndexByte(word, '.')+1:]) || isUpper(word) && len(extension) > 2)
	case strings.Contains(word, "/"):
		return strings.Count(word, "/") > 1 && word == folded && !isCommon(word[strings.LastIndexByte(word, '/')+1:])
	case strings.ContainsAny(word, "_+#0123456789"):
		return len(word) > 1 && !strings.Contains(word, ":") && (len(word) > 3 || !strings.Contains(word, "+") || strings.HasSuffix(word, "++"))
	}
	parts := strings.Split(folded, "-")
	return isComponent(parts[len(parts)-1]) && !modifiers[parts[0]] || products()[parts[0]] && !isUpper(word) && !text.IsPast(parts[len(parts)-1])
}
