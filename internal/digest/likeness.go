package digest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gyrus/internal/extract"
	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Scale compares notes in a way that holds across embedders.
type Scale struct {
	// Baseline is the embedder's mean cosine between unrelated sentences.
	Baseline float32
}

// Closeness turns a cosine into 0 for unrelated texts and 1 for equal ones.
func (s Scale) Closeness(cosine float32) float64 {
	return float64((cosine - s.Baseline) / (1 - s.Baseline))
}

// likeness is the mean of how close two notes are in meaning and how many of
// their words they share, from 0 to 1. Without vectors the words decide.
func (s Scale) likeness(a, b *Note) (likeness float64, shared []string) {
	if shared = a.shared(b); len(shared) == 0 {
		return 0, nil
	}
	overlap := float64(len(shared)) / math.Sqrt(float64(len(a.keys)*len(b.keys)))
	if len(a.vectors) == 0 || len(b.vectors) == 0 {
		return overlap, shared
	}
	var cosine float32
	for _, v := range a.vectors {
		for _, w := range b.vectors {
			cosine = max(cosine, vec.Cosine(v, w))
		}
	}
	return (overlap + s.Closeness(cosine)) / 2, shared
}

// How alike notes must be to be of one theme, to be related, and to be the same event over again.
const (
	themeFrom     = 0.35
	relatedFrom   = 0.42
	recurringFrom = 0.5
	// sittingFrom is for events of one sitting, which share their subject anyway.
	sittingFrom = 0.58
	// talkFrom is for turns of a conversation, which share their manner too.
	talkFrom = 0.7
)

// RelatedMax is the most relations that one memory's extraction adds.
const RelatedMax = 3

// Related returns the candidates that are about the same thing as n, the closest first.
func (s Scale) Related(n *Note, candidates []*Note) []*Note {
	return s.ranked(n, candidates, RelatedMax, func(other *Note, likeness float64, shared []string) bool {
		// Turns of one conversation are linked by their order already.
		sameTalk := n.Text.Speaker != "" && other.Thread == n.Thread
		named := slices.ContainsFunc(shared, func(key string) bool { return n.names(key) || other.names(key) })
		return likeness >= relatedFrom && !sameTalk && (len(shared) >= 2 || named && n.Text.Speaker == "")
	})
}

func (n *Note) names(key string) bool {
	for w := range n.words {
		if w.Key == key && w.Name {
			return true
		}
	}
	return false
}

func (s Scale) ranked(n *Note, candidates []*Note, limit int, accept func(*Note, float64, []string) bool) []*Note {
	var found []*Note
	scores := map[*Note]float64{}
	for _, other := range candidates {
		if likeness, shared := s.likeness(n, other); other.ID != n.ID && accept(other, likeness, shared) {
			found, scores[other] = append(found, other), likeness
		}
	}
	slices.SortFunc(found, func(a, b *Note) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), byTime(a, b)) })
	return found[:min(len(found), limit)]
}

// Evidence returns a sentence of a Moment or a File, and a sentence of a Fact
// most of whose words it has. It supports the Fact if it also entails that sentence.
func Evidence(witness, fact *Note) (premise, hypothesis string, ok bool) {
	if witness.Kind.HasClaims() || fact.Kind != schemas.Fact {
		return "", "", false
	}
	most := 0.6
	for _, claim := range fact.Text.Sentences {
		keys := claim.Keys()
		for _, s := range witness.Text.Sentences {
			text, have := spoken(witness.Text.Speaker, s.Text), append(s.Keys(), extract.Key(witness.Text.Speaker))
			covered := float64(count(keys, func(key string) bool { return slices.Contains(have, key) })) / float64(len(keys))
			if len(keys) >= 2 && covered > most && !s.Asks() {
				premise, hypothesis, ok, most = text, claim.Text, true, covered
			}
		}
	}
	return premise, hypothesis, ok
}

// How many like Moments make a pattern, and the most that a proposal cites.
const (
	EpisodesMin = 3
	EpisodesMax = 12
)

// recurs accepts the notes that tell of the same event as n over again.
func (n *Note) recurs(other *Note, likeness float64, shared []string) bool {
	switch {
	case n.Kind != schemas.Moment || other.Kind != schemas.Moment || len(shared) < 2:
		return false
	case n.hasNameBeyond(other) && other.hasNameBeyond(n): // Two books that were each "finished" are two events.
		return false
	case n.Text.Speaker != "" || other.Text.Speaker != "":
		return likeness >= talkFrom && len(shared) >= 4 && other.Thread != n.Thread && other.Text.Speaker == n.Text.Speaker
	case other.Thread == n.Thread:
		return likeness >= sittingFrom
	}
	return likeness >= recurringFrom
}

// hasNameBeyond reports whether a note names someone or something that another does not.
func (n *Note) hasNameBeyond(other *Note) bool {
	for w := range n.words {
		if w.Name && !other.has(w.Key) {
			return true
		}
	}
	return false
}

// Repeats reports whether n tells of the same event over again as any of the candidates.
func (s Scale) Repeats(n *Note, candidates []*Note) bool {
	return len(s.ranked(n, candidates, 1, n.recurs)) > 0
}

// Recurrences returns n and the candidates that it repeats, oldest first, or nil if they are too few to be a pattern.
func (s Scale) Recurrences(n *Note, candidates []*Note) []*Note {
	like := s.ranked(n, candidates, EpisodesMax-1, n.recurs)
	// All of them must have the same words in common, not each its own.
	episodes, core := []*Note{n}, n.keys
	for _, other := range like {
		if rest := slices.DeleteFunc(slices.Clone(core), func(key string) bool { return !other.has(key) }); len(rest) >= 2 {
			episodes, core = append(episodes, other), rest
		}
	}
	if len(episodes) < EpisodesMin {
		return nil
	}
	slices.SortFunc(episodes, byTime)
	return episodes
}

// patternMax is the most characters that a Pattern quotes.
const patternMax = 240

// Pattern words a Fact about episodes that Recurrences returned, by quoting the most typical.
func (s Scale) Pattern(episodes []*Note) (title, body string) {
	typical := best(episodes, func(n *Note) float64 {
		var sum float64
		for _, other := range episodes {
			likeness, _ := s.likeness(n, other)
			sum += likeness
		}
		return sum
	})
	said := typical.Prose()
	if words := newCorpus(episodes); typical.Text.Speaker != "" {
		said = words.quote(typical, episodes[0].shared(episodes[len(episodes)-1])...).text
	} else if len(said) > patternMax || len(typical.Text.Sentences) > 3 {
		said = words.quote(typical).text
	}
	said = spoken(typical.Text.Speaker, text.Shorten(said, patternMax))
	title = "Recurring: " + text.Shorten(cmp.Or(typical.Title, said), 80)
	return title, fmt.Sprintf("Something like this came up %d times (%s): %s", len(episodes), span(episodes[0].At, episodes[len(episodes)-1].At), said)
}

func count[T any](items []T, match func(T) bool) int {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

// best returns the first item with the highest score, or the zero value if there are none.
func best[T any](items []T, score func(T) float64) (winner T) {
	top := math.Inf(-1)
	for _, item := range items {
		if s := score(item); s > top {
			winner, top = item, s
		}
	}
	return winner
}
