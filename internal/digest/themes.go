package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gyrus/internal/extract"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// nameMax is the most characters of a title that names a theme.
const nameMax = 60

// theme is a subject and the notes about it, the most telling first.
type theme struct {
	key, name string
	notes     []*Note
}

// themes picks subjects one by one, each time the one that best accounts for the notes that are left.
func (c *composer) themes(notes []*Note, limit int) []theme {
	var themes []theme
	left := slices.Clone(notes)
	saliences := map[*Note]map[string]float64{}
	for _, n := range notes {
		saliences[n] = c.salience(n)
	}
	for len(themes) < limit {
		key := c.leadingKey(left, saliences)
		if key == "" {
			break
		}
		t := c.theme(key, having(key, left))
		themes, left = append(themes, t), slices.DeleteFunc(left, func(n *Note) bool { return n.has(key) })
	}
	// In a week in which nothing came up twice, what happened once is a theme. Of many notes, a few Facts would be an arbitrary choice.
	if len(left) > themesMax {
		left = slices.DeleteFunc(left, func(n *Note) bool { return n.Kind != schemas.Moment })
	}
	for thin := len(themes) == 0; thin && len(themes) < min(limit, 3) && len(left) > 0; {
		n := best(left, func(n *Note) float64 { return c.quote(n).score })
		if key := best(n.keys, c.weight); c.weight(key) > 0 {
			t := c.theme(key, []*Note{n})
			t.name = cmp.Or(text.Shorten(n.Title, nameMax), t.name)
			themes = append(themes, t)
		}
		left = slices.DeleteFunc(left, func(other *Note) bool { return other == n })
	}
	return themes
}

// leadingKey returns the subject that most sets some notes apart, or "" if they share only words.
func (c *composer) leadingKey(left []*Note, week map[*Note]map[string]float64) string {
	counts, salience := map[string]int{}, map[string]float64{}
	for _, n := range left {
		for _, key := range n.keys {
			counts[key]++
			salience[key] += week[n][key]
		}
	}
	maps.DeleteFunc(counts, func(key string, n int) bool {
		// A word of nearly every note, such as the project's name, tells none apart.
		everywhere := len(week) >= 10 && 3*c.usage[key].notes > 2*c.notes
		return n < 2 || !c.isSubject(key) || !c.usage[key].surelyNoun || everywhere
	})
	const triedMax = 10
	keys := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(salience[b]*c.weight(b), salience[a]*c.weight(a)) })
	for _, key := range keys[:min(len(keys), triedMax)] {
		notes := having(key, left)
		inTitle := slices.ContainsFunc(notes, func(n *Note) bool { return n.isTitledWith(key) })
		if len(notes) > 2 && (c.isName(key) || inTitle) || c.holdTogether(notes) {
			return key
		}
	}
	return ""
}

func having(key string, notes []*Note) []*Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n *Note) bool { return !n.has(key) })
}

// holdTogether reports whether most of some notes are much like another of them. Those that only share a word by chance are not.
func (s Scale) holdTogether(notes []*Note) bool {
	const comparedMax = 16
	notes = notes[:min(len(notes), comparedMax)]
	withFellow := count(notes, func(n *Note) bool {
		return slices.ContainsFunc(notes, func(other *Note) bool {
			likeness, shared := s.likeness(n, other)
			byWords := (len(n.vectors) == 0 || len(other.vectors) == 0) && len(shared) >= 2
			return other != n && (likeness >= themeFrom || byWords)
		})
	})
	return 2*withFellow > len(notes)
}

func (c *corpus) theme(key string, notes []*Note) theme {
	counts := map[string]int{}
	for _, n := range notes {
		for _, other := range n.keys {
			counts[other]++
		}
	}
	quotes := make(map[*Note]quote, len(notes))
	for _, n := range notes {
		q := c.quote(n, key)
		// A note that shares more with the others speaks better for them.
		q.score *= 1 + float64(count(n.keys, func(other string) bool { return counts[other] > 1 }))/float64(len(n.keys))
		quotes[n] = q
	}
	slices.SortStableFunc(notes, func(a, b *Note) int { return cmp.Compare(quotes[b].score, quotes[a].score) })
	return theme{key: key, name: c.phrase(key, notes[:min(len(notes), citedMax)]), notes: notes}
}

// phrase names a key as the notes do: with the word beside it, if enough of them agree on one.
func (c *corpus) phrase(key string, notes []*Note) string {
	var phrases []string
	var single string
	votes := map[string]int{}
	for _, n := range notes {
		voted := map[string]bool{}
		var before extract.Word
		for w := range n.words {
			if w.Key == key && (single == "" || w.Thing && len(w.Text) < len(single)) {
				single = c.spelling(w)
			}
			pair := w.Joined && (w.Key == key || before.Key == key) && c.isSubject(w.Key) && c.isSubject(before.Key)
			if phrase := c.spelling(before) + " " + c.spelling(w); pair && !voted[phrase] {
				phrases, voted[phrase] = append(phrases, phrase), true
				votes[phrase]++
			}
			before = w
		}
	}
	if phrase := best(phrases, func(phrase string) float64 { return float64(votes[phrase]) }); votes[phrase] >= min(2, len(notes)) {
		return phrase
	}
	return single
}

// spelling keeps a word's capitals only if it is usually a name.
func (c *corpus) spelling(w extract.Word) string {
	if u := c.usage[w.Key]; w.Name && 3*u.names >= u.uses {
		return w.Text
	}
	return strings.ToLower(w.Text)
}

// named returns the memory whose words name the theme.
func (t theme) named() []schemas.ID {
	name := strings.ToLower(t.name)
	at := slices.IndexFunc(t.notes, func(n *Note) bool { return strings.Contains(strings.ToLower(n.Title+" "+n.Prose()), name) })
	return []schemas.ID{t.notes[max(at, 0)].ID}
}
