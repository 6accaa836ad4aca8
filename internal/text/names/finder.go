package names

import (
	"slices"
	"strings"

	"gyrus/internal/text"
)

// runMax is the most words that a name has.
const runMax = 7

// finder collects the names of one text.
type finder struct {
	source string
	german bool
	found  []Name
}

func (f *finder) add(tokens []token, sure bool) {
	span := text.Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
	if name := Of(span.Of(f.source)); name.Key != "" && len(name.Text) <= MaxLength {
		name.Span, name.Sure = span, sure
		f.found = append(f.found, name)
	}
}

func (f *finder) read(c clause) {
	tokens, heading := c.tokens, isHeading(c)
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.shape == marked:
			// A plain word in a code span is as often a value as a name.
			f.add(tokens[i:i+1], f.source[t.Start-1] != '`' || products()[t.folded] || !isCommon(t.folded) && !generic[t.folded] && len(t.word) > 2)
		case t.shape == identifier:
			f.add(tokens[i:i+1], !generic[t.folded] && (len(t.word) > 2 || products()[t.folded] || t.word[1] == '#' || followsLink(tokens, i)))
		case t.shape == lower:
			i += f.readLower(tokens, i)
		case t.shape != number:
			end := runEnd(tokens, i)
			if f.german {
				f.readGermanRun(tokens, i, end)
			} else {
				f.readRun(tokens, i, end, heading)
			}
			i = end - 1
		}
	}
}

// isHeading reports whether a clause has a capital on every word that matters, so that its capitals prove nothing.
func isHeading(c clause) bool {
	capitals, others := 0, 0
	for _, t := range c.tokens {
		switch {
		case isVerb(t):
			return false
		case t.shape == capital && !isProper(t):
			capitals++
		case t.shape == lower && t.word != "" && !grammar[t.folded] && !particles[t.folded]:
			others++
		}
	}
	return c.label && (others == 0 || capitals > 2*others)
}

// readLower reads a name without a capital, and returns how many more tokens it took.
func (f *finder) readLower(tokens []token, i int) int {
	t := tokens[i]
	next := following(tokens, i+1)
	switch {
	case t.word == "" || grammar[t.folded]:
	case sorts[next.folded] && next.shape != capital && i > 0 && articles[tokens[i-1].folded] && describes(t):
		f.add(tokens[i:i+2], !isNoun(following(tokens, i+2)))
		return 1
	case numbered[t.folded] && isLabelNumber(tokens, i+1):
		f.add(tokens[i:i+2], true)
		return 1
	case products()[t.folded] && !isCommon(t.folded):
		f.add(tokens[i:i+1], true)
	case strings.Contains(t.word, "-") && t.word[0] != '-' && (isVerb(next) || i+1 == len(tokens)):
		// It may be a repository, or an adjective.
		f.add(tokens[i:i+1], i == 0 && isVerb(next) || isRare(t.folded[:strings.IndexByte(t.folded, '-')]))
	}
	return 0
}

// following returns token i if it is joined to the one before it.
func following(tokens []token, i int) token {
	if i < len(tokens) && tokens[i].joined {
		return tokens[i]
	}
	return token{}
}

// describes reports whether a word before "service" or "team" says which one.
func describes(t token) bool {
	return !modifiers[t.folded] && !text.IsPast(t.folded) && !strings.ContainsAny(t.word, "/'’") && len(t.word) > 1
}

func isVerb(t token) bool { return t.shape == lower && (verbs[t.folded] || text.IsPast(t.folded)) }

// isNoun reports whether a word after "the billing service" makes that only part of something else.
func isNoun(t token) bool {
	return t.shape == lower && t.word != "" && !grammar[t.folded] && !isVerb(t) && !strings.HasSuffix(t.word, "s") && !strings.HasSuffix(t.word, "ly")
}

// isLabelNumber reports whether token i tells one thing from another, as in "Service 12", and is no year, version or amount.
func isLabelNumber(tokens []token, i int) bool {
	t := following(tokens, i)
	isYear := len(t.word) == 4 && !numbered[tokens[i-1].folded] && (strings.HasPrefix(t.word, "19") || strings.HasPrefix(t.word, "20"))
	next := following(tokens, i+1)
	return t.shape == number && !isYear && len(t.word) <= 5 && !strings.ContainsAny(t.word, ".,:/-") && len(strings.TrimLeft(t.word, "0123456789")) <= 1 &&
		!calendar[next.folded] && !units[strings.TrimSuffix(next.folded, "s")]
}

func hasCapital(t token) bool {
	return t.shape == capital || t.shape == mixed || t.shape == acronym && !isShouted(t)
}

func isShouted(t token) bool {
	return t.shape == acronym && (isCommon(t.folded) || grammar[t.folded] || strings.Contains(t.word, "-")) &&
		!products()[t.folded] && !sorts[t.folded] && !companyForms[t.folded] && t.word != "US"
}

// runEnd returns the end of the capitalized words from token i on, with the small words between them.
func runEnd(tokens []token, i int) int {
	if isShouted(tokens[i]) {
		return i + 1
	}
	for i++; ; i++ {
		next := i
		for next < i+2 && following(tokens, next).shape == lower && (particles[following(tokens, next).word] ||
			following(tokens, next).word == "of" && isBodyWord(tokens[i-1].folded) || next > i && following(tokens, next).word == "the") {
			next++
		}
		t := following(tokens, next)
		if !hasCapital(t) || t.word == "I" && isVerb(following(tokens, next+1)) || calendar[t.folded] && !firstNames()[t.folded] ||
			honorifics[t.folded] && !honorifics[tokens[i-1].folded] {
			return i
		}
		i = next
	}
}

// readRun reads the capitalized words from start to end.
func (f *finder) readRun(tokens []token, start, end int, heading bool) {
	titled := false
	for start < end && (honorifics[tokens[start].folded] || isNeverFirst(tokens[start], end-start)) {
		titled, start = honorifics[tokens[start].folded], start+1
	}
	// "Modifying MCP" is a name with a word before it.
	if end-start == 2 && isOrdinary(tokens[start]) && tokens[start+1].shape != capital && isProper(tokens[start+1]) {
		start++
	}
	if start == end || end-start > runMax || isShouted(tokens[start]) {
		return
	}
	first, last, next := tokens[start], tokens[end-1], following(tokens, end)
	switch {
	case isLabelNumber(tokens, end) && !products()[last.folded] && !calendar[last.folded] && !firstNames()[last.folded] && (start > 0 || !isOrder(first)):
		if !parts[last.folded] {
			f.add(tokens[start:end+1], start > 0 && !heading || numbered[last.folded] || isProper(first) || isVerb(following(tokens, end+1)))
		}
	case parts[first.folded] && end-start <= 2 && !isProper(last):
	case heading && !titled:
		f.readHeading(tokens[start:end])
	case start == 0 && !isProper(first):
		f.readOpening(tokens, end)
	case sorts[next.folded] && !isNoun(following(tokens, end+1)) && !products()[first.folded] && start > 0 && articles[tokens[start-1].folded]:
		f.add(tokens[start:end+1], true)
	case end-start > 1 || titled || standsAlone(first):
		f.add(tokens[start:end], titled || isSure(tokens, start, end))
	}
}

// isSure reports whether the capitalized words from start to end, which are not in a heading, are surely a name.
func isSure(tokens []token, start, end int) bool {
	first, last, next := tokens[start], tokens[end-1], following(tokens, end)
	acts := isVerb(next) || last.possessive
	alone := end-start == 1
	switch {
	case alone && products()[first.folded] && start > 0, alone && firstNames()[first.folded]:
		return true
	case alone && first.shape == acronym:
		// "ACLs" and "a PRD" are kinds of thing, and two letters may be anything.
		counted := strings.HasSuffix(first.word, "s") || start > 0 && indefinite[tokens[start-1].folded] && !isNoun(next)
		return !counted && (len(first.word) > 2 || first.word == "US" || acts || followsLink(tokens, start))
	case alone && start == 0 && first.shape == capital && !products()[first.folded]:
		// An unknown word that opens a sentence may be a verb or an adjective, as in "Liaise with Ana".
		return acts || next.shape != lower || next.word == "" || next.folded == "and" || strings.HasSuffix(next.word, "s") && !grammar[next.folded] && !mayDescribe(first.folded)
	case slices.ContainsFunc(tokens[start:end], func(t token) bool { return !isOrdinary(t) && (!alone || isProper(t)) }):
		return true
	}
	// Ordinary words also have capitals as the name of a button, a column or an idea, as in "Start, Pause, Delete".
	return followsLink(tokens, start) && !isOrder(tokens[0]) || acts && (!alone || start > 0 && !articles[tokens[start-1].folded])
}

// followsLink reports whether token i comes straight after a verb or a preposition, or after a name and "and".
func followsLink(tokens []token, i int) bool {
	if i == 0 || !tokens[i].joined || tokens[i-1].shape != lower {
		return false
	}
	before := tokens[i-1]
	if before.folded == "and" {
		return i > 1 && before.joined && followsLink(tokens, i-2)
	}
	return prepositions[before.folded] || isVerb(before) || !grammar[before.folded] && strings.HasSuffix(before.word, "s")
}

// isOrdinary reports whether a word with a capital is a common one that says nothing about being a name.
func isOrdinary(t token) bool {
	return t.shape == capital && !isProper(t) && !peoples[t.folded] && !products()[t.folded] && !isBodyWord(t.folded) && !sorts[t.folded] && !companyForms[t.folded]
}

// isNeverFirst reports whether a word is no part of the name that it stands before.
func isNeverFirst(t token, length int) bool {
	return t.shape == lower || t.shape == capital && (grammar[t.folded] || calendar[t.folded]) && (length == 1 || !firstNames()[t.folded])
}

// standsAlone reports whether one word with a capital can be a whole name.
func standsAlone(t token) bool {
	return (len(t.word) > 1 || products()[t.folded]) && !generic[t.folded] && !generic[strings.TrimSuffix(t.folded, "s")] && !peoples[t.folded] && !sorts[t.folded]
}

// isProper reports whether a word is a name even where any word has a capital.
func isProper(t token) bool {
	switch {
	case !standsAlone(t) || t.shape == lower:
		return false
	case t.shape != capital || firstNames()[t.folded]:
		return true
	}
	return !isOrder(t) && products()[t.folded] || slices.ContainsFunc(strings.Split(t.folded, "-"), isRare)
}

func isOrder(t token) bool { return orders[t.folded] || text.IsPast(t.folded) && isCommon(t.folded) }

// readOpening reads a run whose first word opens a sentence and is an ordinary one.
func (f *finder) readOpening(tokens []token, end int) {
	first, last, next := tokens[0], tokens[end-1], following(tokens, end)
	isSubject := (isVerb(next) || last.possessive) && (!isOrder(first) || end == 1)
	switch {
	case end > 1 && (isSubject || isBodyWord(first.folded) || sorts[first.folded] || !isOrder(first) && (isBodyWord(last.folded) || companyForms[last.folded])):
		f.add(tokens[:end], true)
	case end > 1 && !isOrder(first) && !slices.ContainsFunc(tokens[1:end], isProper):
		f.add(tokens[:end], false)
	case end > 1:
		f.readRun(tokens, 1, end, false)
	case sorts[next.folded] && describes(first) && !isOrder(first):
		f.add(tokens[:2], isVerb(following(tokens, 2)))
	case isSubject && standsAlone(first):
		f.add(tokens[:1], actions[next.folded] || last.possessive || products()[first.folded])
	}
}

// readHeading reads a run of words that have capitals because they are in a heading.
func (f *finder) readHeading(run []token) {
	first, last := run[0], run[len(run)-1]
	whole := len(run) > 1 && (isProper(first) && (sorts[last.folded] || isBodyWord(last.folded) || companyForms[last.folded]) ||
		len(run) == 2 && (firstNames()[first.folded] || isProper(last) && (isBodyWord(first.folded) || sorts[first.folded])))
	if whole || !slices.ContainsFunc(run, func(t token) bool { return !isProper(t) && !particles[t.word] }) {
		f.add(run, true)
		return
	}
	if len(run) > 1 || standsAlone(first) {
		f.add(run, false)
	}
	for i := 0; i < len(run); i++ {
		end := i
		for end < len(run) && isProper(run[end]) {
			end++
		}
		if end > i {
			f.add(run[i:end], true)
			i = end
		}
	}
}
