package graph

import (
	"path"
	"slices"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Format changes whenever Read gives another result for some memory, so that what it gave before is read again.
const Format = "4"

// Bounds on what one memory adds to the graph.
const (
	readBytesMax      = 200_000
	namesPerStatement = 16
	mentionsMax       = 2000
	keyBytesMax       = 800
	// A Moment of up to wholeBytesMax is one statement.
	wholeBytesMax = 400
)

// How objects and relationships are told from other Files, and what parts a relationship's title.
const objectTag, relationshipTag, arrow = "is:object", "is:relationship", " → "

// Reading is what some memories add to the graph.
type Reading struct {
	Mentions []schemas.Mention
	Aliases  []schemas.Alias
}

// Read returns the mentions and aliases of memories. One that was never current has none.
func Read(memories ...*schemas.Memory) (all Reading) {
	for _, m := range memories {
		r := reader{m: m}
		switch {
		case m.Forgotten || m.IsPicture() || m.Status != schemas.Active && m.EndedAt.IsZero():
		case hasTag(m, objectTag):
			r.readObject()
		case hasTag(m, relationshipTag):
			r.readRelationship()
		default:
			r.readStatements()
		}
		all.Mentions, all.Aliases = append(all.Mentions, r.Mentions...), append(all.Aliases, r.Aliases...)
	}
	return all
}

func hasTag(m *schemas.Memory, tag string) bool {
	return m.Kind == schemas.File && len(m.Tags) > 0 && m.Tags[0] == tag
}

// Text returns the words of a statement, or "" if its memory no longer has it.
func Text(m *schemas.Memory, s schemas.Statement) string {
	switch {
	case hasTag(m, relationshipTag):
		return strings.TrimSuffix(m.Title+": "+m.Body, ": ")
	case m.Claim(s.Place) != nil:
		return m.Claim(s.Place).Text
	case len(m.Claims) == 0 && s.Place <= s.End && s.End <= len(m.Body):
		return strings.ToValidUTF8(m.Body[s.Place:s.End], "")
	}
	return ""
}

type reader struct {
	Reading
	m *schemas.Memory
}

// part is a claim or a sentence, with the names in it.
type part struct {
	schemas.Statement
	text    string
	periods []schemas.Period
	current bool
	// names starts with the one that the part is about.
	names []names.Name
}

func (r *reader) wholePart(place, end int) part {
	periods := r.visible([]schemas.Period{{From: r.m.OccurredAt}})
	return part{Statement: schemas.Statement{MemoryID: r.m.ID, Place: place, End: end}, periods: periods, current: r.m.Status == schemas.Active}
}

func (r *reader) readObject() {
	p, own := r.wholePart(schemas.NoPlace, 0), names.Of(r.m.Title)
	p.names = []names.Name{own}
	r.mention(p)
	if p.current {
		r.alias(own.Key, own.Key, schemas.ObjectName)
		for _, alias := range r.m.Entities {
			r.alias(names.Key(alias), own.Key, schemas.ObjectAlias)
		}
	}
}

func (r *reader) readRelationship() {
	if ends := strings.Split(r.m.Title, arrow); len(ends) == 3 {
		p := r.wholePart(0, 0)
		p.Relation, p.names = ends[1], []names.Name{names.Of(ends[0]), names.Of(ends[2])}
		r.mention(p)
	}
}

func (r *reader) readStatements() {
	parts := r.parts()
	for i := range parts {
		p := &parts[i]
		p.names = names.In(p.text)
		// That a firm has moved does not change what its initials stand for.
		keepsInitials := r.m.Status == schemas.Active || r.m.Status == schemas.Superseded
		for at := 1; at < len(p.names); at++ {
			if p.current && names.IsAlias(p.text, p.names[at-1], p.names[at]) || keepsInitials && names.Abbreviates(p.text, p.names[at-1], p.names[at]) {
				r.alias(p.names[at].Key, p.names[at-1].Key, schemas.StatedAlias)
			}
		}
	}
	r.addGiven(parts)
	r.addTopic(parts)
	for _, p := range parts {
		r.mention(p)
	}
}

// parts returns the memory's claims, or else its sentences.
func (r *reader) parts() (parts []part) {
	m := r.m
	for _, claim := range m.Claims {
		parts = append(parts, part{
			Statement: schemas.Statement{MemoryID: m.ID, Place: claim.ID, Relation: claim.Relation},
			text:      claim.Text, current: m.Status == schemas.Active && !claim.Retired(),
			periods: r.visible(append(slices.Clip(claim.Earlier), schemas.Period{From: claim.From, Until: claim.Until})),
		})
	}
	if len(m.Claims) > 0 {
		return parts
	}
	spans := []text.Span{{End: len(m.Body)}}
	if m.Kind == schemas.File || len(m.Body) > wholeBytesMax {
		spans = sentences(m.Body)
	}
	for _, span := range spans {
		p := r.wholePart(span.Start, span.End)
		p.text = span.Of(m.Body)
		parts = append(parts, p)
	}
	return parts
}

// sentences returns the sentences of each line that is not code.
func sentences(body string) (spans []text.Span) {
	at, inCode := 0, false
	for line := range strings.Lines(body) {
		if at+len(line) > readBytesMax {
			line = line[:max(strings.LastIndexByte(line[:max(readBytesMax-at, 0)], ' '), 0)]
			body = ""
		}
		words := strings.TrimLeft(line, " \t>#*+-\ufeff")
		if strings.HasPrefix(words, "```") || strings.HasPrefix(words, "~~~") {
			inCode = !inCode
		} else if start := at + len(line) - len(words); !inCode {
			for _, span := range text.Sentences(words) {
				spans = append(spans, text.Span{Start: start + span.Start, End: start + span.End})
			}
		}
		if at += len(line); body == "" {
			break
		}
	}
	return spans
}

// addGiven adds the memory's entities to the parts that have them in any spelling.
// One that is nowhere in the text is what the writer says that all of it is about.
func (r *reader) addGiven(parts []part) {
	for _, entity := range r.m.Entities {
		if names.IsFiller(entity) {
			continue
		}
		given, placed := names.Of(entity), false
		firstWord, _, _ := strings.Cut(given.Key, " ")
		for i := range parts {
			p := &parts[i]
			if at := slices.IndexFunc(p.names, func(n names.Name) bool { return n.Key == given.Key }); at >= 0 {
				p.names[at].Sure, placed = true, true
			} else if strings.Contains(text.Fold(p.text), firstWord) {
				placed = p.place(given) || placed
			}
		}
		for i := 0; !placed && i < len(parts); i++ {
			if len(r.m.Claims) > 0 || i == 0 {
				parts[i].addSubject(given)
			}
		}
	}
}

// place adds a name where the part has its words, unless they are part of a longer name. It reports whether it has them.
func (p *part) place(name names.Name) (found bool) {
	if name.Span, found = names.Locate(p.text, name.Key); !found {
		return false
	}
	if !slices.ContainsFunc(p.names, func(n names.Name) bool { return n.Sure && n.Start <= name.Start && name.End <= n.End }) {
		p.names = slices.DeleteFunc(p.names, func(n names.Name) bool { return n.End > 0 && name.Start <= n.Start && n.End <= name.End })
		at := slices.IndexFunc(append(p.names, names.Name{Span: text.Span{Start: name.End}}), func(n names.Name) bool { return n.Start > name.Start })
		p.names = slices.Insert(p.names, at, name)
	}
	return true
}

// addSubject adds a name that is not in the part's words. The part is about it, unless it opens with a name.
func (p *part) addSubject(name names.Name) {
	const openingBytes = len("The ")
	if name.Span = (text.Span{}); len(p.names) > 0 && p.names[0].Start <= openingBytes {
		p.names = append(p.names, name)
	} else {
		p.names = slices.Insert(p.names, 0, name)
	}
}

// addTopic adds the one thing that the title names to the claims, or to the sentences that name anything.
func (r *reader) addTopic(parts []part) {
	topic, found := r.topic(r.m.Title)
	if !found {
		return
	}
	// A title is not shown once it has words that only retired claims had.
	title, _ := wording.TextAt(r.m, time.Time{})
	for i := range parts {
		p := &parts[i]
		if at := slices.IndexFunc(p.names, func(n names.Name) bool { return n.Key == topic.Key }); at >= 0 {
			p.names[at].Sure = p.names[at].Sure || topic.Sure
		} else if (title == r.m.Title || !p.current) && (len(r.m.Claims) > 0 || len(p.names) > 0 || i == 0) {
			p.addSubject(topic)
		}
	}
}

// topic returns the only sure name of a title, or the title itself if it may be a name.
func (r *reader) topic(title string) (names.Name, bool) {
	if r.m.Kind == schemas.File {
		title = strings.TrimSuffix(path.Base(title), path.Ext(title))
	}
	if echo := strings.TrimRight(title, ".… "); strings.HasPrefix(r.m.Body, echo) && strings.Count(echo, " ") >= 2 && !isOneName(title) {
		return names.Name{}, false
	}
	found := names.In(title)
	if isOneName(title) && (found[0].Sure || len(found) == 1) {
		return found[0], true
	}
	found = slices.DeleteFunc(found, func(n names.Name) bool { return !n.Sure })
	if len(found) == 1 {
		return found[0], true
	}
	// A note's file is named as links spell it, in any case.
	return names.Name{Text: title, Key: names.Key(title)}, r.m.Kind == schemas.File
}

func isOneName(title string) bool {
	found := names.In(title)
	return len(found) > 0 && found[0].Key == names.Key(title)
}

// visible returns what is left of some periods without the times at which the memory was hidden. A zero Until is no end.
func (r *reader) visible(periods []schemas.Period) []schemas.Period {
	hidden := r.m.Gaps
	if r.m.Status != schemas.Active {
		hidden = append(slices.Clip(hidden), schemas.Period{From: r.m.EndedAt})
	}
	for _, gap := range hidden {
		var left []schemas.Period
		for _, p := range periods {
			if !p.Until.IsZero() && !p.Until.After(gap.From) {
				left = append(left, p)
				continue
			}
			left = append(left, schemas.Period{From: p.From, Until: gap.From})
			if !gap.Until.IsZero() {
				left = append(left, schemas.Period{From: slices.MaxFunc([]time.Time{p.From, gap.Until}, time.Time.Compare), Until: p.Until})
			}
		}
		periods = left
	}
	return slices.DeleteFunc(periods, func(p schemas.Period) bool { return !p.Until.IsZero() && !p.Until.After(p.From) })
}

// mention adds a part's distinct names, once for each of its periods.
func (r *reader) mention(p part) {
	var keys []string
	for _, name := range p.names {
		if name.Key == "" || len(name.Key) > keyBytesMax || slices.Contains(keys, name.Key) ||
			len(keys) == namesPerStatement || len(r.Mentions) >= mentionsMax || len(p.periods) == 0 {
			continue
		}
		keys = append(keys, name.Key)
		for _, period := range p.periods {
			p.From, p.Until, p.About = period.From.UTC(), period.Until.UTC(), len(keys) == 1
			r.Mentions = append(r.Mentions, schemas.Mention{Statement: p.Statement, Key: name.Key, Name: name.Text, Sure: name.Sure})
		}
		if name.Sure {
			r.alias(name.Short, name.Key, schemas.ShortForm)
		}
	}
}

func (r *reader) alias(key, target string, basis schemas.AliasBasis) {
	alias := schemas.Alias{Key: key, Target: target, Basis: basis, MemoryID: r.m.ID}
	if key != "" && target != "" && max(len(key), len(target)) <= keyBytesMax && (key != target || basis == schemas.ObjectName) &&
		len(r.Aliases) < mentionsMax && !slices.Contains(r.Aliases, alias) {
		r.Aliases = append(r.Aliases, alias)
	}
}
