package retrieval

import (
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
)

var copulas = text.Set("is was are were")

// factWording is how a fact speaks of the name that led to it.
type factWording struct {
	// asked is the query's terms that it has, in some form, and unasked counts its other words that are not names.
	asked        termSet
	unasked      int
	hasOtherName bool
	// read is set if the text was read. Otherwise this is a guess from what the index holds.
	read bool
	// subject is set if no other name comes first, and acts if the name is the one that does something.
	subject, acts bool
	// inLongerName is set for "Geneva" in "University of Geneva".
	inLongerName, onlyInTitle bool
	// role is what it says of the name, and roleOfWords the part of that which its vector does not give.
	role, roleOfWords Role
	// newerOfRole is how far above sameRoleLikeness the role of a newer fact is.
	newerOfRole float32
}

// readWording reads the text of a loaded fact.
func (w *walk) readWording(c *Scored, l link) *factWording {
	said := &factWording{read: true, subject: true}
	_, body := w.textOf(c)
	at, found := w.locate(body, l.terms)
	said.onlyInTitle = !found
	all := w.namesIn(body)
	for _, name := range all {
		if overlap(name.Span, at) {
			said.inLongerName = !isSameName(name, l, name.Start >= at.Start && name.End <= at.End)
			at = text.Span{Start: min(at.Start, name.Start), End: max(at.End, name.End)}
		} else {
			said.hasOtherName = true
			said.subject = said.subject && name.Start > at.Start
		}
	}
	for _, token := range w.analyzer.Tokens(body) {
		holds := func(span text.Span) bool { return span.Start <= token.Start && token.End <= span.End }
		if holds(at) {
			continue
		}
		like := w.termsLike(token.Term)
		said.asked = said.asked.or(like)
		if like == (termSet{}) && !slices.ContainsFunc(all, func(n names.Name) bool { return holds(n.Span) }) {
			said.unasked++
		}
	}
	if w.KnowsRoles {
		said.role, said.roleOfWords = loadRoleMap().ofFact(body, all, at, c.Vector)
	}
	around := hop{before: withoutArticle(wordsIn(body[:at.Start]))}
	if said.subject && !isPossessive(body[at.End:]) {
		around.after = wordsIn(body[at.End:])
	}
	// In "The owner of Billing is Ana", it is Ana who owns.
	said.acts = around.acts() || !isPossessive(body[at.End:]) && len(around.before) > 0 && copulas[around.before[len(around.before)-1]]
	return said
}

// isSameName reports whether a name in a text is that of a link, or one is short for the other.
func isSameName(name names.Name, l link, sameWords bool) bool {
	return sameWords || name.Key == names.Key(l.name) || l.short == "" && name.Short == names.Key(l.name) || strings.HasPrefix(names.Key(l.name), name.Key)
}

// locate returns where a text first has some terms close together.
func (w *walk) locate(s string, terms []string) (text.Span, bool) {
	tokens := w.analyzer.Tokens(s)
	for i, first := range tokens {
		if !slices.Contains(terms, first.Term) {
			continue
		}
		near, span := tokens[i:min(len(tokens), i+len(terms)+1)], text.Span{Start: first.Start, End: first.End}
		if !slices.ContainsFunc(terms, func(term string) bool {
			at := slices.IndexFunc(near, func(t text.Token) bool { return t.Term == term })
			if at >= 0 {
				span.End = max(span.End, near[at].End)
			}
			return at < 0
		}) {
			return span, true
		}
	}
	return text.Span{}, false
}

// namesIn is names.In, which reads each text once in a walk.
func (w *walk) namesIn(s string) []names.Name {
	found, known := w.names[s]
	if !known {
		found = names.In(s)
		w.names[s] = found
	}
	return found
}

// factLinks returns the names by which a chain of facts goes on. If a fact has no other name, its
// first and last words may be one that has no capital, as in "Nick Rimando plays as goalkeeper".
func (w *walk) factLinks(c *chain) (links []link) {
	title, body := w.textOf(c.Scored)
	place := 0
	add := func(l link, key string) {
		l.terms, l.place = w.analyzer.Terms(key), place
		if w.isNew(l.terms) && !c.follows(l) && !slices.ContainsFunc(links, func(other link) bool { return slices.Equal(other.terms, l.terms) }) {
			links = append(links, l)
		}
	}
	found := w.namesIn(body)
	if !text.RepeatsStart(title, body) {
		found = slices.Concat(found, slices.DeleteFunc(names.In(title), func(n names.Name) bool { return !n.Sure }))
	}
	for _, name := range found {
		before := len(links)
		if add(link{name: name.Text, doubtful: !name.Sure}, name.Key); len(links) > before {
			add(link{name: name.Text, doubtful: true, short: name.Short}, name.Short)
			place++
		}
	}
	if place > 0 {
		return links[:min(len(links), linksMax)]
	}
	if runs := contentRuns(body); len(runs) > 0 {
		first, last := runs[0], runs[len(runs)-1]
		for _, words := range [][]text.Span{last[max(len(last)-2, 0):], last[len(last)-1:], first[:1]} {
			written := body[words[0].Start:words[len(words)-1].End]
			add(link{name: written, doubtful: true}, written)
		}
	}
	return links
}

// contentRuns returns the words of a text, in runs that its small words part.
func contentRuns(s string) (runs [][]text.Span) {
	open := false
	for _, span := range text.Words(s) {
		content := isContent(text.Fold(span.Of(s)))
		if content && open {
			runs[len(runs)-1] = append(runs[len(runs)-1], span)
		} else if content {
			runs = append(runs, []text.Span{span})
		}
		open = content
	}
	return runs
}
