package retrieval

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
	"gyrus/retrieval/internal/cosine"
)

// A question with more than hopsMax hops is not read as a chain of facts.
const hopsMax = 6

// nested is a question that leads from one name through several facts.
type nested struct {
	// starts are that name and its short form, if it has one.
	starts []branch
	// name is the terms of that name.
	name termSet
	asks []ask
	// rarities has, for each of the query's terms, how rare it is from 0 to 1. Those of the name have 0.
	rarities []float32
}

// ask is a hop as the index knows it.
type ask struct {
	terms  termSet
	vector cosine.Query
	role   Role
	probes [2]roleProbe
	// acts is set if the name that the hop starts from is the one that does something.
	acts bool
}

// readNested reads the hops around the query's rarest name. It finds none unless there are several.
func (w *walk) readNested(ctx context.Context, best *Scored) (found nested, err error) {
	anchor, numbers := w.rarestOf(namesAsked(w.Query))
	if numbers == nil {
		anchor, numbers = w.rarestOf(w.wordsSharedWith(best))
	}
	hops := hopsOf(w.Query, anchor.Span)
	if numbers == nil || len(hops) < 2 || len(hops) > hopsMax {
		return nested{}, nil
	}
	root := new(chain)
	found.name = w.termsOf(anchor.Key)
	found.starts = []branch{{from: root, link: link{name: anchor.Text, terms: w.analyzer.Terms(anchor.Key), doubtful: !anchor.Sure}}}
	if terms := w.analyzer.Terms(anchor.Short); len(terms) > 0 {
		found.starts = append(found.starts, branch{from: root, link: link{name: anchor.Text, terms: terms, short: anchor.Short, doubtful: true}})
	}
	const rare = 4
	for i, term := range w.pool.Terms {
		found.rarities = append(found.rarities, flag(!found.name.holds(i))*float32(min(Rarity(term.Entries, w.pool.Entries)/rare, 1)))
	}
	for _, h := range hops {
		a := ask{terms: w.termsOf(h.String()), acts: h.acts()}
		if w.EmbedPhrase != nil && len(w.Vector.Values) > 0 {
			vector, err := w.EmbedPhrase(ctx, h.String())
			if err != nil {
				return nested{}, fmt.Errorf("embedding a part of the query: %w", err)
			}
			if a.vector = cosine.NewQuery(vector); w.KnowsRoles {
				a.role = loadRoleMap().ofHop(h, vector)
				a.probes = loadRoleMap().probesFor(&a.role)
			}
		}
		found.asks = append(found.asks, a)
	}
	return found, nil
}

// namesAsked returns what a question may start from: its names, and words with a hyphen, which may be
// names. One that "of" follows, as in "the DBA of", is a hop instead.
func namesAsked(question string) []names.Name {
	found := names.In(question)
	for _, span := range text.Words(question) {
		span.End = span.Start + len(names.WithoutPossessive(span.Of(question)))
		if word := span.Of(question); strings.Contains(word, "-") && !slices.ContainsFunc(found, func(n names.Name) bool { return overlap(span, n.Span) }) {
			found = append(found, names.Name{Span: span, Text: word, Key: names.Key(word)})
		}
	}
	isHop := func(n names.Name) bool {
		return strings.HasPrefix(question[n.End:], " of ") && strings.HasSuffix(question[:n.Start], "the ")
	}
	if slices.ContainsFunc(found, func(n names.Name) bool { return !isHop(n) }) {
		return slices.DeleteFunc(found, isHop)
	}
	return found
}

// rarestOf returns the one of the query's names that the fewest entries have, with the places of its terms.
func (w *walk) rarestOf(found []names.Name) (rarest names.Name, numbers []int32) {
	fewest := math.MaxInt
	for _, name := range found {
		places, entries := w.numbersOf(w.analyzer.Terms(name.Key)), math.MaxInt
		for _, place := range places {
			entries = min(entries, w.pool.Terms[place].Entries)
		}
		if entries > 0 && entries < fewest {
			rarest, numbers, fewest = name, places, entries
		}
	}
	return rarest, numbers
}

// numbersOf returns the places in the query of those of some terms that it has.
func (w *walk) numbersOf(terms []string) (places []int32) {
	for _, term := range terms {
		if number, asked := w.asked[term]; asked {
			places = append(places, int32(number))
		}
	}
	return places
}

// wordsSharedWith returns the query's words that an entry has, as doubtful names. People often type a name in lower case.
func (w *walk) wordsSharedWith(c *Scored) (words []names.Name) {
	for _, span := range text.Words(w.Query) {
		span.End = span.Start + len(names.WithoutPossessive(span.Of(w.Query)))
		if terms := w.termsOf(span.Of(w.Query)); terms != (termSet{}) && terms.not(c.has) == (termSet{}) {
			words = append(words, names.Name{Span: span, Text: span.Of(w.Query), Key: names.Key(span.Of(w.Query))})
		}
	}
	return words
}

// termsOf returns the query's terms that a text has.
func (w *walk) termsOf(s string) (terms termSet) {
	for _, token := range w.analyzer.Tokens(s) {
		if number, asked := w.asked[token.Term]; asked {
			terms.add(number)
		}
	}
	return terms
}

// termsLike returns the query's terms that are a term or another form of it, as "own" is of "owner".
func (w *walk) termsLike(term string) (terms termSet) {
	const sharedMin, endingMax = 3, 5
	for number, asked := range w.pool.Terms {
		short, long := term, asked.Text
		if len(short) > len(long) {
			short, long = long, short
		}
		ending, found := strings.CutPrefix(long, short)
		if found && (ending == "" || len(short) >= sharedMin && len(ending) <= min(len(short), endingMax)) && w.nested.rarities[number] > 0 {
			terms.add(number)
		}
	}
	return terms
}
