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
	// asked is the query's terms that it has, in some form.
	asked termSet
	// otherNames has the keys of its other names, and words its terms outside all names, sorted.
	otherNames, words []string
	// namesPerson is set if one of the other names may be a person's.
	namesPerson bool
	// read is set if the text was read. Otherwise this is a guess from what the index holds.
	read bool
	// subject is set if no other name comes first, and acts if the name is the one that does something.
	subject, acts bool
	// inLongerName is set for "Geneva" in "University of Geneva".
	inLongerName bool
	// role is what it says of the name.
	role Role
	// doubt is how likely it is, from 0 to 1, that a later fact takes its place.
	doubt float32
}

// readWording reads the text of a loaded fact.
func (w *walk) readWording(c *Scored, l link) factWording {
	said := factWording{read: true, subject: true}
	_, body := w.textOf(c)
	at := w.locate(body, l.terms)
	all := w.namesIn(body)
	for _, name := range all {
		if overlap(name.Span, at) {
			said.inLongerName = !isSameName(name, l, name.Start >= at.Start && name.End <= at.End)
			at = text.Span{Start: min(at.Start, name.Start), End: max(at.End, name.End)}
		} else {
			said.namesPerson = said.namesPerson || name.MayBePerson()
			said.otherNames = append(said.otherNames, name.Key)
			said.subject = said.subject && name.Start > at.Start
		}
	}
	for _, token := range w.analyzer.Tokens(body) {
		holds := func(span text.Span) bool { return span.Start <= token.Start && token.End <= span.End }
		if holds(at) {
			continue
		}
		said.asked = said.asked.or(w.termsLike(token.Term))
		if !slices.ContainsFunc(all, func(n names.Name) bool { return holds(n.Span) }) {
			said.words = append(said.words, token.Term)
		}
	}
	slices.Sort(said.words)
	if w.KnowsRoles {
		said.role = loadRoleMap().ofFact(body, all, at, c.Vector)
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

// locate returns where a text first has some terms close together, or an empty span.
func (w *walk) locate(s string, terms []string) text.Span {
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
			return span
		}
	}
	return text.Span{}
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
	add := func(l link, key string) {
		l.terms = w.analyzer.Terms(key)
		if w.isNew(l.terms) && !c.follows(l) && !slices.ContainsFunc(links, func(other link) bool { return slices.Equal(other.terms, l.terms) }) {
			links = append(links, l)
		}
	}
	found := w.presentNames(body)
	if !text.RepeatsStart(title, body) {
		found = slices.Concat(found, slices.DeleteFunc(names.In(title), func(n names.Name) bool { return !n.Sure }))
	}
	for _, name := range found {
		before := len(links)
		if add(link{name: name.Text, doubtful: !name.Sure}, name.Key); len(links) > before {
			add(link{name: name.Text, doubtful: true, short: name.Short}, name.Short)
		}
	}
	if len(links) > 0 {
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

// presentNames returns a fact's names without the value that it changes, as Bergen in "Ana moved to Oslo from Bergen".
func (w *walk) presentNames(fact string) []names.Name {
	all := w.namesIn(fact)
	if len(all) < 3 || w.IncludePast {
		return all
	}
	present := slices.DeleteFunc(slices.Clone(all), func(n names.Name) bool { return loadRoleMap().isFormerValue(fact, all, n.Span) })
	if len(present) < 2 {
		return all
	}
	return present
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
