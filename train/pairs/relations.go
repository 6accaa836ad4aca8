package main

// This file makes pairs from phrasings of relations. They differ in one of subject, attribute
// and value, so the judge must check all three and cannot go by the wording.

import (
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/text"
)

// relation is something that a subject has one or many values of.
type relation struct {
	// Relations of one topic may bear on each other.
	topic, subjectType, valueType string
	many                          bool
	// The phrasings state a value, announce a new one, or deny one.
	states, announces, denies []string
}

// world is what train/data/relations.txt describes.
type world struct {
	relations []*relation
	names     map[string][]string
}

func readWorld(path string) (w world, err error) {
	w.names = map[string][]string{}
	err = eachLine(path, func(_, line string) error {
		sign, rest, _ := strings.Cut(line, " ")
		switch fields := strings.Fields(rest); {
		case sign == "#":
		case sign == "@":
			kind, names, _ := strings.Cut(rest, ": ")
			w.names[kind] = append(w.names[kind], strings.Split(names, ", ")...)
		case sign == "=" && len(fields) == 4 && w.names[fields[1]] != nil && w.names[fields[2]] != nil:
			w.relations = append(w.relations, &relation{topic: fields[0], subjectType: fields[1], valueType: fields[2], many: fields[3] == "many"})
		case sign == "=" || len(w.relations) == 0:
			return fmt.Errorf("want %q, with types that are listed above it", "= topic subjectType valueType one|many")
		case sign == ">":
			w.last().announces = append(w.last().announces, rest)
		case sign == "!":
			w.last().denies = append(w.last().denies, rest)
		default:
			w.last().states = append(w.last().states, line)
		}
		return nil
	})
	return w, err
}

func (w world) last() *relation { return w.relations[len(w.relations)-1] }

func (p *printer) pick(choices []string) string { return choices[p.random.IntN(len(choices))] }

// another returns a name of a type that cannot be taken for any of some others, or "" if it finds none.
func (p *printer) another(w world, kind string, others ...string) string {
	for range 10 {
		name := p.pick(w.names[kind])
		if !slices.ContainsFunc(others, func(other string) bool {
			return strings.Contains(" "+other+" ", " "+name+" ") || strings.Contains(" "+name+" ", " "+other+" ")
		}) {
			return name
		}
	}
	return ""
}

func phrase(phrasing, subject, value string) string {
	sentence := strings.NewReplacer("{s}", subject, "{o}", value).Replace(phrasing)
	if rest, ok := strings.CutPrefix(sentence, "the "); ok {
		return "The " + rest
	}
	return sentence
}

func (p *printer) relations(path string, count int) error {
	w, err := readWorld(path)
	for n := 0; n < count && err == nil; {
		r := w.relations[p.random.IntN(len(w.relations))]
		subject := p.another(w, r.subjectType)
		value, phrasing := p.another(w, r.valueType, subject), p.pick(r.states)
		if !r.many && p.random.IntN(6) == 0 {
			phrasing = p.pick(slices.Concat(r.announces, r.states[:1]))
		}
		later, label := p.laterFact(w, r, phrasing, subject, value)
		if later == "" {
			continue
		}
		stored, incoming := claim{text: phrase(phrasing, subject, value)}, claim{text: later}
		if p.random.IntN(4) == 0 {
			stored.title, incoming.title = text.Shorten(stored.text, 40), text.Shorten(incoming.text, 40)
		} else {
			p.retitle(&stored, &incoming)
		}
		p.print(stored, incoming, row{Labels: []string{label}, Source: "relations"})
		n++
	}
	return err
}

// laterFact returns a sentence to follow a stored fact, and its label. It returns none if the fact allows no such sentence.
func (p *printer) laterFact(w world, r *relation, storedPhrasing, subject, value string) (sentence, label string) {
	otherSubject, otherValue := p.another(w, r.subjectType, subject, value), p.another(w, r.valueType, subject, value)
	phrasing := p.pick(slices.Concat(r.states, r.announces, r.announces))
	if p.random.IntN(3) == 0 {
		phrasing = storedPhrasing
	}
	label = fresh
	switch chance := p.random.IntN(100); {
	case chance < 12:
		phrasing, label = p.pick(r.states), known
	case chance < 42:
		if value = otherValue; !r.many {
			label = replaces
		}
	case chance < 46 && len(r.denies) > 0:
		phrasing, label = p.pick(r.denies), replaces
	case chance < 50 && len(r.denies) > 0:
		phrasing, subject = p.pick(r.denies), otherSubject
	case chance < 62:
		subject = otherSubject
	case chance < 70:
		subject, value = otherSubject, otherValue
	case chance < 74 && r.subjectType == r.valueType:
		subject, value = value, otherValue
	default:
		return p.otherAttribute(w, r, subject, value), fresh
	}
	if subject == "" || value == "" {
		return "", ""
	}
	return phrase(phrasing, subject, value), label
}

// otherAttribute returns a sentence of another topic that names a fact's subject or its value.
func (p *printer) otherAttribute(w world, r *relation, subject, value string) string {
	for range 50 {
		other := w.relations[p.random.IntN(len(w.relations))]
		phrasing := p.pick(slices.Concat(other.states, other.announces))
		newSubject, newValue := p.another(w, other.subjectType, subject, value), p.another(w, other.valueType, subject, value)
		switch {
		case other.topic == r.topic || newValue == "":
		case other.subjectType == r.subjectType && (other.valueType == r.valueType || p.random.IntN(2) == 0):
			return phrase(phrasing, subject, newValue)
		case other.subjectType == r.valueType && p.random.IntN(2) == 0:
			return phrase(phrasing, value, newValue)
		case other.valueType == r.subjectType && newSubject != "" && p.random.IntN(2) == 0:
			return phrase(phrasing, newSubject, subject)
		}
	}
	return ""
}
