package retrieval

import (
	"cmp"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
)

const (
	// linksMax is how many names are followed from one entry.
	linksMax = 10
	// A word of the query counts for a name in full next to it, and for half nearTokens away.
	nearTokens = 6
	// An entry of up to plainLinkTokens that has no names at all is followed by its words.
	plainLinkTokens = 12
)

// link is a name by which one entry may lead to others.
type link struct {
	name  string
	terms []string
	// short is set if the terms are those of this short form of the name.
	short string
	// near is the share of the query that stands close to the name.
	near float32
	// subject is set for the name that the entry opens with, and doubtful for a short form or what may be no name.
	subject, doubtful bool
	// asked is set for a name of the query's own.
	asked bool
}

// linksOf returns the names in a text that the query does not have, the nearest to its words first.
func (w *walk) linksOf(title, passage string) []link {
	passage = titled(title, passage)
	tokens := slices.Clone(w.analyzer.Tokens(passage))
	var links []link
	add := func(l link, key string, at text.Span) {
		l.terms, l.near = w.analyzer.Terms(key), w.nearQuery(tokens, at)
		if !w.isNew(l.terms) {
			return
		}
		if i := slices.IndexFunc(links, func(other link) bool { return slices.Equal(other.terms, l.terms) }); i >= 0 {
			links[i].near, links[i].doubtful = max(links[i].near, l.near), links[i].doubtful && l.doubtful
		} else {
			links = append(links, l)
		}
	}
	body := 0
	if strings.HasPrefix(passage, title+"\n") {
		body = len(title) + 1
	}
	found := w.namesIn(passage)
	for _, name := range found {
		if name.Sure || name.Start >= body {
			subject := name.Start <= body+len("The ")
			add(link{name: name.Text, subject: subject, doubtful: !name.Sure}, name.Key, name.Span)
			add(link{name: name.Text, subject: subject, doubtful: true, short: name.Short}, name.Short, name.Span)
		}
	}
	if len(tokens) <= plainLinkTokens && !slices.ContainsFunc(found, func(n names.Name) bool { return n.Start >= body }) {
		for _, token := range tokens {
			if span := (text.Span{Start: token.Start, End: token.End}); token.Start >= body {
				add(link{name: span.Of(passage), doubtful: true}, span.Of(passage), span)
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.near-flag(b.doubtful), a.near-flag(a.doubtful)) })
	return links[:min(len(links), linksMax)]
}

// isNew reports whether some of a name's terms are not the query's.
func (w *walk) isNew(terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { _, asked := w.asked[term]; return !asked })
}

// nearQuery returns the share of the query that a text has, each term fading with its distance from a span.
func (w *walk) nearQuery(tokens []text.Token, span text.Span) (sum float32) {
	at, _ := slices.BinarySearchFunc(tokens, span.Start, func(t text.Token, start int) int { return t.Start - start })
	var best [termsMax]float32
	for i := max(at-4*nearTokens, 0); i < min(at+4*nearTokens, len(tokens)); i++ {
		if term, asked := w.asked[tokens[i].Term]; asked {
			weight := w.scorer.weights[term] * nearTokens / float32(nearTokens+max(i-at, at-i))
			if weight > best[term] {
				sum, best[term] = sum+weight-best[term], weight
			}
		}
	}
	return sum
}

// askedLinks returns the names of the query that an entry lacks.
func (w *walk) askedLinks(c *Scored) (links []link) {
	for _, name := range names.In(w.Query) {
		terms := w.analyzer.Terms(name.Key)
		lacks := slices.ContainsFunc(terms, func(term string) bool { number, asked := w.asked[term]; return asked && !c.has.holds(number) })
		if lacks && len(links) < linksMax {
			links = append(links, link{name: name.Text, terms: terms, doubtful: !name.Sure, asked: true})
		}
	}
	return links
}
