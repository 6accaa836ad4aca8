package retrieval

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
)

// hop is the part of a nested question that one fact answers. "Where does the
// owner of Billing live?" has two: "the owner of", and "Where does live".
type hop struct {
	// before and after are its words on either side of what it asks about.
	before, after []string
}

func (h hop) String() string { return strings.Join(slices.Concat(h.before, h.after), " ") }

var (
	// nounOpeners start a noun phrase, and so a hop.
	nounOpeners = text.Set("the a an our whoever whatever whichever")
	relatives   = text.Set("who that which whose where whoever whatever whichever")
	auxiliaries = text.Set("do does did can will")
	binders     = text.Set("of for in on to by at from with behind")
)

var nextQuestion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.;?:] +|, (and|then) +`) })

// hopsOf returns the hops of a question about the name at a span, from the name outwards.
func hopsOf(question string, name text.Span) (hops []hop) {
	// "Billing depends on a service. Who owns that?" goes on in a clause of its own.
	clauses := nextQuestion().Split(question[name.End:], -1)
	before, after := wordsIn(question[:name.Start]), wordsIn(clauses[0])
	before = withoutArticle(before)
	if isPossessive(question[name.End:]) && len(after) > 0 {
		hops, after = cutPossessed(before, after[1:])
	}
	for len(before) > 0 {
		start := len(before) - 1
		for start > 0 && !nounOpeners[before[start]] {
			start--
		}
		h := hop{before: before[start:]}
		if before = before[:start]; !nounOpeners[h.before[0]] {
			h.after, after = after, nil
		} else if lacksVerb(h.before) {
			h.after, after = cutVerb(after)
		}
		hops = append(hops, h)
	}
	hops = append(hops, hop{after: after})
	for _, clause := range clauses[1:] {
		hops = append(hops, hop{before: wordsIn(clause)})
	}
	return slices.DeleteFunc(hops, func(h hop) bool {
		// "Who is" asks nothing more, and "Where is" does.
		return !slices.ContainsFunc(slices.Concat(h.before, h.after), func(word string) bool { return word == "where" || word == "when" || isContent(word) })
	})
}

// cutPossessed returns a hop for each noun that follows a possessive, as in "Billing's owner's line manager", and the words that are left.
func cutPossessed(before, after []string) (hops []hop, rest []string) {
	for goesOn := true; goesOn && len(after) > 0; {
		end := 1
		for end < len(after) && isContent(after[end]) && !strings.HasSuffix(after[end-1], "'s") {
			end++
		}
		last := after[end-1]
		goesOn = strings.HasSuffix(last, "'s")
		// The last word is the verb in "Where does Billing's owner live?" and "Where is Billing's owner based?"
		isVerb := slices.ContainsFunc(before, func(word string) bool { return auxiliaries[word] }) || strings.HasSuffix(last, "ed") || strings.HasSuffix(last, "ing")
		if isVerb && !goesOn && end > 1 {
			end--
		}
		noun := strings.TrimSuffix(strings.Join(after[:end], " "), "'s")
		hops, after = append(hops, hop{before: strings.Fields("the " + noun + " of")}), after[end:]
	}
	return hops, after
}

// acts reports whether the name that a hop's words stand around is the one that does something. It is in
// "the service that X needs" and "the book written by X", and not in "the owner of X" or "X is owned by".
func (h hop) acts() bool {
	if n := len(h.before); n > 0 && binders[h.before[n-1]] {
		return h.before[n-1] == "by"
	}
	return slices.ContainsFunc(h.after, isContent) && !slices.Contains(h.after, "by")
}

func withoutArticle(words []string) []string {
	if last := len(words) - 1; last >= 0 && words[last] == "the" {
		return words[:last]
	}
	return words
}

func isPossessive(rest string) bool {
	return strings.HasPrefix(rest, "'s") || strings.HasPrefix(rest, "’s")
}

func wordsIn(s string) (words []string) {
	for _, span := range text.Words(s) {
		words = append(words, strings.ReplaceAll(text.Fold(span.Of(s)), "’", "'"))
	}
	return words
}

func isContent(word string) bool { return !text.IsStopWord(word) && !binders[word] }

// lacksVerb reports whether the verb of a noun phrase comes after what it is about, as in "the service that Billing needs".
func lacksVerb(words []string) bool {
	relative := slices.IndexFunc(words, func(word string) bool { return relatives[word] })
	last := words[len(words)-1]
	// "The team owning Billing" has its verb, and "the building Ana works in" does not.
	isParticiple := len(words) > 2 && strings.HasSuffix(last, "ing")
	return !binders[last] && !isParticiple && (relative < 0 || !slices.ContainsFunc(words[relative+1:], isContent))
}

// cutVerb returns the first verb of some words, with the small words and the "its data" after it, and the rest.
func cutVerb(words []string) (verb, rest []string) {
	end := slices.IndexFunc(words, isContent) + 1
	for end > 0 && end < len(words) && (binders[words[end]] || words[end] == "its" || words[end-1] == "its") {
		end++
	}
	return words[:end], words[end:]
}
