package digest

import (
	"math"
	"slices"
	"strings"
	"time"

	"gyrus/internal/extract"
	"gyrus/internal/text"
	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

// quoteMax is the most characters of a quotation.
const quoteMax = 150

// corpus knows how a workspace uses its words.
type corpus struct {
	notes int
	usage map[string]usage
	// speakers are in lower case.
	speakers []string
	// prominences remembers what prominence found.
	prominences map[*Note][]float64
}

// usage counts the notes that have a key, its occurrences, and those as a noun and as a name.
type usage struct {
	notes, uses, nouns, names int
	// surelyNoun is set if it is once a name, follows an article or stands in a title.
	surelyNoun bool
}

func newCorpus(groups ...[]*Note) *corpus {
	const speakersMax = 50
	c := &corpus{usage: map[string]usage{}, prominences: map[*Note][]float64{}}
	for _, n := range slices.Concat(groups...) {
		c.notes++
		if speaker := strings.ToLower(n.Text.Speaker); speaker != "" && len(c.speakers) < speakersMax && !slices.Contains(c.speakers, speaker) {
			c.speakers = append(c.speakers, speaker)
		}
		for w := range n.words {
			u := c.usage[w.Key]
			u.uses++
			if w.Thing || n.Text.Speaker == "" && w.Joined && w.MayBeNoun() {
				u.nouns++
			}
			if w.Name {
				u.names++
			}
			u.surelyNoun = u.surelyNoun || w.Thing || n.isTitledWith(w.Key)
			c.usage[w.Key] = u
		}
		for _, key := range n.keys {
			u := c.usage[key]
			u.notes++
			c.usage[key] = u
		}
	}
	delete(c.usage, "")
	// An agent says "the user" where a person says "I".
	delete(c.usage, extract.Key("user"))
	for key, u := range c.usage {
		// People in a conversation address each other, often by a short form.
		if u.names > 0 && slices.ContainsFunc(c.speakers, func(speaker string) bool { return strings.HasPrefix(speaker, key) || extract.Key(speaker) == key }) {
			delete(c.usage, key)
		}
	}
	return c
}

// isSubject reports whether a key is mostly used as a noun.
func (c *corpus) isSubject(key string) bool {
	u := c.usage[key]
	return u.nouns > 0 && 3*u.nouns >= u.uses
}

func (c *corpus) isName(key string) bool { return 2*c.usage[key].names > c.usage[key].uses }

// weight says how much a key tells: more if it is rare, a noun or a name.
func (c *corpus) weight(key string) float64 {
	u := c.usage[key]
	if u.notes == 0 {
		return 0
	}
	rarity := math.Log(1 + float64(c.notes+5)/float64(u.notes+2))
	switch {
	case c.isName(key):
		return 1.2 * rarity
	case c.isSubject(key):
		return rarity
	}
	return rarity / 2
}

func (c *corpus) sum(keys []string) float64 {
	var sum float64
	for _, key := range keys {
		sum += c.weight(key)
	}
	return sum
}

// prominence says of each sentence of a note how likely it is to hold the note's point, and to make sense alone.
func (c *corpus) prominence(n *Note) []float64 {
	if c.prominences[n] == nil {
		for i, s := range n.Text.Sentences {
			c.prominences[n] = append(c.prominences[n], prominenceOf(n, i, s))
		}
	}
	return c.prominences[n]
}

func prominenceOf(n *Note, position int, s extract.Sentence) float64 {
	score := 1.0
	if s.Asks() || s.Heading {
		score *= 0.2
	}
	if leans(s) {
		score *= 0.6
	}
	// A note starts with its point.
	if n.Text.Speaker == "" {
		return score / min(float64(1+position), 2.5)
	}
	// Talk starts with a greeting. Its news is what people say of themselves: what they did, often with a date.
	if !ofSelf(s) {
		score *= 0.25
	}
	if len(dates.Find(s.Text, n.At)) > 0 {
		score *= 1.6
	}
	if slices.ContainsFunc(s.Words, func(w extract.Word) bool { return w.Key != "" && (w.Past() || w.Name && w.Joined) }) {
		score *= 1.4
	}
	return score * 0.6
}

// leans reports whether a sentence needs the one before it.
func leans(s extract.Sentence) bool {
	return slices.Contains([]string{"it", "they", "that", "this", "he", "she", "those", "these", "here", "then", "but", "not", "plus"}, s.Words[0].Lower)
}

func ofSelf(s extract.Sentence) bool {
	return s.Has("i", "i'm", "i've", "my", "we", "we've", "our") && !s.Has("you", "your", "you're", "you've", "you'll")
}

// salience says, for each key of a note, how far the note is about it.
func (c *corpus) salience(n *Note) map[string]float64 {
	salience := map[string]float64{}
	for i, prominence := range c.prominence(n) {
		for _, w := range n.Text.Sentences[i].Words {
			salience[w.Key] = max(salience[w.Key], prominence)
		}
	}
	for _, w := range n.heading {
		salience[w.Key] += 0.5
	}
	return salience
}

// sentence quotes one sentence of a note, scored by how much it tells a reader who sees nothing else.
func (c *corpus) sentence(n *Note, position int) quote {
	const wordsIdeal = 24
	s := n.Text.Sentences[position]
	q := quote{note: n, text: s.Text, keys: s.Keys()}
	q.score = c.prominence(n)[position] * c.sum(q.keys) / math.Sqrt(float64(max(len(s.Words), wordsIdeal/2)))
	if len(s.Words) > wordsIdeal {
		q.score *= 0.8
	}
	return q
}

// quote is a sentence of a note, with how well it serves.
type quote struct {
	note  *Note
	text  string
	keys  []string
	score float64
}

// quote picks the sentence of a note that says most about some keys, or with none, most of all.
func (c *corpus) quote(n *Note, about ...string) quote {
	top := quote{note: n, text: n.Title}
	for i := range n.Text.Sentences {
		q := c.sentence(n, i)
		if len(about) > 0 {
			q.score *= 0.1 + c.sum(common(q.keys, about))/max(c.sum(about), 1e-9)
		}
		if q.score > top.score || top.text == "" {
			top = q
		}
	}
	if n.Kind == schemas.Routine && n.Title != "" {
		top.text = n.Title
	}
	return top
}

// common returns those of some keys that are among others.
func common(keys, others []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !slices.Contains(others, key) })
}

func quoted(content string) string { return "“" + text.Shorten(content, quoteMax) + "”" }

func spoken(speaker, text string) string {
	if speaker == "" {
		return text
	}
	return speaker + ": " + text
}

// day writes a date, with its year unless it is within half a year of now.
func day(t, now time.Time) string {
	if t.Sub(now).Abs() < 180*24*time.Hour {
		return t.Format("2 Jan")
	}
	return t.Format("2 Jan 2006")
}

func span(first, last time.Time) string {
	start, end := first.Format("2 Jan 2006"), last.Format("2 Jan 2006")
	if start == end {
		return end
	}
	return strings.TrimSuffix(start, last.Format(" 2006")) + " to " + end
}

// list writes "a, b and c".
func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
