package retrieval

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"gyrus/schemas"
)

// Scored is a candidate with its signals and their weighted sum.
type Scored struct {
	*Candidate
	Signals Signals
	Score   float32

	// has marks the query's terms that the entry has, and coverage is their weight.
	has      termSet
	coverage float32
	// closeness is the cosine on a scale from 0, for unrelated text, to 1, and
	// standout is how far that is above the last of the pool's closest entries.
	closeness, standout float32
	// alone is set for an entry without neighbours.
	alone bool
	// evidence is how well the entry's own text matches, from about 0 to 1. Unlike its score, it compares between searches.
	evidence float64
	// unrelated is set if nothing ties the entry to the query: not its words, meaning, date or neighbours.
	unrelated bool
	// newerID is a later fact that the best chain took in this one's place.
	newerID schemas.ID
	// way is the chain that added lift to the score, if one did. late is set if the entry was not in the pool.
	way  *chain
	lift float32
	late bool
}

// termSet is a set of a query's terms, by number.
type termSet [termsMax / 64]uint64

func (s *termSet) add(term int)         { s[term/64] |= 1 << (term % 64) }
func (s termSet) holds(term int) bool   { return s[term/64]&(1<<(term%64)) != 0 }
func (s termSet) or(o termSet) termSet  { return termSet{s[0] | o[0], s[1] | o[1]} }
func (s termSet) not(o termSet) termSet { return termSet{s[0] &^ o[0], s[1] &^ o[1]} }

// scorer measures the signals of one pool. None is scaled by the spread of
// scores in the workspace, so that they mean the same in one of three memories.
type scorer struct {
	q        *question
	pool     *Pool
	baseline float32
	// weights is each term's share of the query, and rarity the sum that they are shares of.
	weights []float32
	rarity  float32
	// findable is the part of the query's rarity that the weights stand for.
	findable float32
	// closest is the closeness of the pool's closest entries, in falling order, and typical their mean.
	closest []float32
	typical float32
	// speakers are those whom the query names.
	speakers []string
}

// respelledWeight discounts a term that was guessed.
const respelledWeight = 0.6

// measure returns the pool's candidates with their signals, in a zeroed buffer that it may outgrow. It sorts the pool by thread and position.
func (s *scorer) measure(all []Scored) []Scored {
	pool := s.pool
	s.weighTerms()
	s.findNamedSpeakers()
	slices.SortFunc(pool.Candidates, func(a, b Candidate) int {
		if a.Thread != b.Thread {
			return bytes.Compare(a.Thread[:], b.Thread[:])
		}
		if a.Position != b.Position {
			return cmp.Compare(a.Position, b.Position)
		}
		return bytes.Compare(a.Memory[:], b.Memory[:])
	})
	all = slices.Grow(all[:0], len(pool.Candidates))[:len(pool.Candidates)]
	for i := range all {
		c := &all[i]
		c.Candidate = &pool.Candidates[i]
		for _, m := range c.Matches {
			c.has.add(int(m.Term))
		}
		c.coverage = s.weigh(c.has)
	}
	floor := s.weighMeanings(all)
	for rest := all; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[0].Thread != (schemas.ID{}) && rest[n].Thread == rest[0].Thread {
			n++
		}
		s.measureThread(rest[:n])
		rest = rest[n:]
	}
	s.weighEvidence(all, floor)
	return all
}

// measureThread measures the pool's part of one thread or document, or one entry that stands alone.
func (s *scorer) measureThread(thread []Scored) {
	for i := range thread {
		c := &thread[i]
		s.measureText(c)
		s.measureMessage(c)
		s.measureDates(c)
	}
	s.measureContext(thread)
}

func (s *scorer) weighTerms() {
	s.weights = make([]float32, len(s.pool.Terms))
	var found, absent float32
	for i, term := range s.pool.Terms {
		rarity := float32(Rarity(max(term.Entries, 1), s.pool.Entries))
		switch {
		case term.Entries == 0:
			absent += rarity * flag(!s.q.framing.holds(i))
			continue
		case term.Text != s.q.terms[i].Text:
			absent += rarity * (1 - respelledWeight)
			rarity *= respelledWeight
		}
		s.weights[i] = rarity
		found += rarity
	}
	if found == 0 {
		return
	}
	// Words that no entry has count for half: matching the rest of such a query means less.
	s.rarity = found + absent/2
	for i := range s.weights {
		s.weights[i] /= s.rarity
	}
	s.findable = s.rarity / (found + absent)
}

// weigh returns the share of the query that some of its terms make up.
func (s *scorer) weigh(terms termSet) (sum float32) {
	for i, word := range terms {
		for ; word != 0; word &= word - 1 {
			sum += s.weights[64*i+bits.TrailingZeros64(word)]
		}
	}
	return sum
}

// closeness puts a cosine on a scale from 0, for unrelated text, to 1.
func (s *scorer) closeness(cosine float32) float32 { return (cosine - s.baseline) / (1 - s.baseline) }

// usualMargin is about how much closer than the rest an entry is that has all of a query's terms.
const usualMargin = 0.2

// closenessByWords gives an entry that awaits its vector the margin that is usual for its words.
func (s *scorer) closenessByWords(c *Scored, floor float32) float32 {
	words, _ := s.words(c)
	return floor + float32(usualMargin*min(words, 1.5))
}

// weighMeanings sets each entry's closeness and standout, and returns the closeness of the last of the closest.
func (s *scorer) weighMeanings(all []Scored) (floor float32) {
	s.closest = make([]float32, 0, len(all))
	keepClosest := func() {
		slices.Sort(s.closest)
		slices.Reverse(s.closest)
		s.closest = s.closest[:min(len(s.closest), depth, s.pool.Entries/2+1)]
	}
	for i := range all {
		if c := &all[i]; c.HasCosine {
			c.closeness = s.closeness(c.Cosine)
			s.closest = append(s.closest, c.closeness)
		}
	}
	if keepClosest(); len(s.closest) > 0 {
		floor = s.closest[len(s.closest)-1]
	}
	for i := range all {
		c := &all[i]
		if !c.HasCosine {
			c.closeness = s.closenessByWords(c, floor)
			s.closest = append(s.closest, c.closeness)
		}
		c.standout = max(c.closeness-floor, 0)
	}
	keepClosest()
	for _, closeness := range s.closest {
		s.typical += closeness / float32(len(s.closest))
	}
	return floor
}

// logs is the natural logarithm of small counts.
var logs = func() (logs [64]float32) {
	for n := 1; n < len(logs); n++ {
		logs[n] = float32(math.Log(float64(n)))
	}
	return logs
}()

// shortLength is the most terms of a short entry.
const shortLength = 40

// measureText measures the entry's own text.
func (s *scorer) measureText(c *Scored) {
	words, phrase := s.words(c)
	trust := s.trustInTerms(c)
	c.Signals[sigWords], c.Signals[sigPhrase] = words*min(s.rarity, 60)/30, trust*phrase
	c.Signals[sigCoverage], c.Signals[sigOpening] = trust*c.coverage, s.opening(c)
	c.Signals[sigMeaning] = c.closeness - s.typical
}

// trustInTerms is what it counts that an entry has some of the query's terms, from 0 to 1. Among long
// documents many have most of any query's words, and without a cosine nothing corrects for that.
func (s *scorer) trustInTerms(c *Scored) float32 {
	if c.HasCosine {
		return 1
	}
	return float32(shortLength / max(s.pool.MeanLength, shortLength))
}

// findNamedSpeakers notes the speakers whom the query names. Only one who says
// "I" counts, which tells a person from a label such as "Error: ".
func (s *scorer) findNamedSpeakers() {
	var asked []string
	for _, c := range s.pool.Candidates {
		if c.Speaker != "" && c.FirstPerson && !slices.Contains(asked, c.Speaker) {
			if asked = append(asked, c.Speaker); s.q.namesSpeaker(c.Speaker) {
				s.speakers = append(s.speakers, c.Speaker)
			}
		}
	}
}

// words returns an entry's BM25 score, and the weight of the terms that follow one another as in the query.
func (s *scorer) words(c *Scored) (score, phrase float32) {
	if len(c.Matches) == 0 {
		return 0, 0
	}
	var counts [termsMax]uint16
	var paired termSet
	for i, m := range c.Matches {
		counts[m.Term]++
		if last := c.Matches[max(i-1, 0)]; last.Term == m.Term-1 && m.At-last.At <= 2 {
			paired.add(int(m.Term))
		}
	}
	for i, weight := range s.weights {
		if counts[i] > 0 {
			score += float32(weight * Saturate(float32(counts[i]), float32(c.Length), float32(s.pool.MeanLength)))
		}
	}
	return score, s.weigh(paired)
}

// opening returns the share of the query that is among the first terms of an entry.
// It is 0 for a message, which has no title, for a short note, and for an entry with a cosine, which already reflects the title.
func (s *scorer) opening(c *Scored) float32 {
	const openingTerms = 10
	var early termSet
	for _, m := range c.Matches {
		if m.At >= openingTerms || c.Speaker != "" || c.Length <= shortLength || c.HasCosine {
			break
		}
		early.add(int(m.Term))
	}
	return s.weigh(early)
}

// measureMessage measures who said an entry and how, if it is a message.
func (s *scorer) measureMessage(c *Scored) {
	if c.Speaker == "" {
		return
	}
	other := len(s.speakers) > 0 && !slices.Contains(s.speakers, c.Speaker)
	c.Signals[sigOtherSpeaker], c.Signals[sigAssistant] = flag(other), flag(other && c.Speaker == assistant)
	c.Signals[sigAcknowledges] = flag(c.Acknowledges && c.Speaker == user)
	c.Signals[sigVague] = flag(!c.Specific)
}

// measureDates measures the times that the query names or asks for.
func (s *scorer) measureDates(c *Scored) {
	c.Signals[sigTellsWhen] = flag(s.q.asksWhen && len(c.Dates) > 0)
	for _, p := range s.q.periods {
		// A Fact that was stored today is no more about today than an older one.
		if c.Kind == schemas.Moment || c.Kind != schemas.Routine && p.Until.Before(s.q.now) {
			gap := max(4*p.From.Sub(c.OccurredAt).Hours(), c.OccurredAt.Sub(p.Until).Hours(), 0)
			c.Signals[sigNearDate] = max(c.Signals[sigNearDate], float32(1-gap/aftermath.Hours()))
		}
		for _, d := range c.Dates {
			// "In 2023" says little about one day of that year.
			if d.From.Before(p.Until) && p.From.Before(d.Until) && d.Until.Sub(d.From) <= max(p.Until.Sub(p.From), 8*24*time.Hour) {
				c.Signals[sigNamesDate] = 1
			}
		}
	}
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
