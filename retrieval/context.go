package retrieval

// reach is how many positions away a neighbour can be.
const reach = 5

// fade is the number of terms in between at which a neighbour counts for half.
// Distance is in terms, so that five short messages are as near as one long one.
const fade = 16

// horizon is how many positions away an entry still shares a topic. A thread may go on for ever, and a topic does not.
const horizon = 60

// measureContext measures what an entry's surroundings add. thread is the pool's part of one thread, by position.
func (s *scorer) measureContext(thread []Scored) {
	if len(thread) == 1 {
		// An entry that stands alone is its own context, or else every message and passage would outrank it.
		c := &thread[0]
		c.alone, c.Signals[sigMeaningInThread] = true, c.standout
		c.Signals[sigMeaningAfter] = c.standout / 2
		return
	}
	measureTopic(thread)
	for i := range thread {
		c := &thread[i]
		before, after := s.neighbours(thread, i, -1), s.neighbours(thread, i, 1)
		c.Signals[sigWordsBefore], c.Signals[sigMeaningAfter] = before.words, after.meaning
		c.Signals[sigOwnWords], c.Signals[sigMeaningBefore] = max(before.ownWords, after.ownWords), before.meaning
		if c.Speaker == "" {
			c.Signals[sigMeaningAfter] = max(after.meaning, c.standout) / 2
			// Nobody goes on speaking in a log or a document, and counting its neighbours twice would lift them over the match.
			c.Signals[sigOwnWords], c.Signals[sigMeaningBefore] = 0, 0
		}
	}
}

// measureTopic gives each entry the best standout within the horizon, faded with distance.
func measureTopic(thread []Scored) {
	var matching []*Scored
	for i := range thread {
		if thread[i].standout > 0 {
			matching = append(matching, &thread[i])
		}
	}
	for i := range thread {
		c := &thread[i]
		for len(matching) > 0 && matching[0].Position < c.Position-horizon {
			matching = matching[1:]
		}
		var best float32
		for _, n := range matching {
			distance := max(n.Position-c.Position, c.Position-n.Position)
			if distance > horizon {
				break
			}
			best = max(best, n.standout*float32(2*horizon-distance))
		}
		c.Signals[sigMeaningInThread] = best / (2 * horizon)
	}
}

// side is what lies on one side of an entry. All of it fades with distance.
type side struct {
	// words is the share of the query that only the neighbours have, and meaning their best standout.
	words, meaning float32
	// ownWords is the same share for the entries of the entry's speaker.
	ownWords float32
}

// neighbours reads the entries before one, for a step of -1, or after it, for 1.
func (s *scorer) neighbours(thread []Scored, from, step int) (v side) {
	c := &thread[from]
	between := 0
	seen, own := c.has, c.has
	for i := from + step; i >= 0 && i < len(thread); i += step {
		n := &thread[i]
		distance := (n.Position - c.Position) * step
		if distance > reach {
			break
		}
		near := fade / float32(fade+between+max(distance-1, 0))
		if n.Memory == c.Memory { // A passage is long enough to be read alone.
			near /= 3
		}
		v.words += float32(near * s.weigh(n.has.not(seen)))
		v.meaning, seen = max(v.meaning, near*n.standout), seen.or(n.has)
		if n.Speaker == c.Speaker {
			v.ownWords += float32(near * s.weigh(n.has.not(own)))
			own = own.or(n.has)
		}
		between += n.Length
	}
	return v
}
