package extract

import (
	"cmp"
	"slices"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
)

// EntitiesMax is the most entities that one text gives.
const EntitiesMax = 20

// Entities returns the sure names in a title and a body, the most frequent first.
func Entities(title, body string) []string {
	var found []names.Name
	counts := map[string]int{}
	for _, name := range names.In(title + "\n" + body) {
		if !name.Sure {
			continue
		}
		if counts[name.Key]++; counts[name.Key] == 1 {
			found = append(found, name)
		}
	}
	slices.SortStableFunc(found, func(a, b names.Name) int { return counts[b.Key] - counts[a.Key] })
	var entities []string
	for _, name := range found[:min(len(found), EntitiesMax)] {
		entities = append(entities, name.Text)
	}
	return entities
}

// Domain returns the subject area with the most words in the text, the first named among equals, or "".
func (t Text) Domain() string {
	var named []string
	counts, total := map[string]int{}, 0
	for _, s := range t.Sentences {
		for _, key := range s.Keys() {
			total++
			if domain := cmp.Or(words().domains[key], words().domains[text.Stem(key)]); domain != "" {
				if counts[domain]++; counts[domain] == 1 {
					named = append(named, domain)
				}
			}
		}
	}
	best := ""
	for _, domain := range named {
		if counts[domain] > counts[best] {
			best = domain
		}
	}
	// One stray word does not place a long text.
	if counts[best] < 2 && total > 15 {
		return ""
	}
	return best
}

// WithTitle returns the text under a title. The capitals of a title make no names.
func (t Text) WithTitle(title string) Text {
	if words := split(title); len(words) > 0 {
		t.Sentences = append([]Sentence{{Text: title, Words: words, Heading: true}}, t.Sentences...)
	}
	return t
}
