package extract

import (
	"cmp"
	"slices"
	"strings"

	"gyrus/internal/text"
)

// EntitiesMax is the most entities that one text gives.
const EntitiesMax = 20

// nameWordsMax is the length past which a run of capitals is a title, not a name.
const nameWordsMax = 4

// Entities returns the speaker and the names and identifiers in the text, the most frequent first.
func (t Text) Entities() []string {
	var names []string
	counts := map[string]int{}
	add := func(name string) {
		key := strings.ToLower(name)
		if counts[key]++; counts[key] == 1 {
			names = append(names, name)
		}
	}
	if t.Speaker != "" {
		add(t.Speaker)
	}
	for _, s := range t.Sentences {
		for _, name := range s.Names() {
			add(name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return counts[strings.ToLower(b)] - counts[strings.ToLower(a)] })
	return names[:min(len(names), EntitiesMax)]
}

// Names returns the sentence's names, each run of capitalized words as one.
func (s Sentence) Names() []string {
	var names []string
	for i := 0; i < len(s.Words) && !s.Heading; i++ {
		if !s.Words[i].Name || strings.Contains(s.Words[i].Text, "://") {
			continue
		}
		run := []string{s.Words[i].Text}
		for capitalized(s.Words[i]) && i+1 < len(s.Words) && s.Words[i+1].Joined && capitalized(s.Words[i+1]) {
			i++
			run = append(run, s.Words[i].Text)
		}
		if len(run) <= nameWordsMax {
			names = append(names, strings.Join(run, " "))
		}
	}
	return names
}

func capitalized(w Word) bool { return w.Name && w.Text[0] != w.Lower[0] }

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
