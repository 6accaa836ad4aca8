package retrieval

import (
	"context"
	"math"
	"slices"
	"strings"
)

// named is the entries that have one name. A walk asks the index for them once.
type named struct {
	sighted []sighting
	// options are the short facts among them, once a chain of facts has come by.
	options []option
	// commonness is the logarithm of about how many of the workspace's entries have the name.
	commonness float32
	// crowded is set if those may be more than were found.
	crowded bool
}

// findNamed gives each branch the entries that have its name.
func (w *walk) findNamed(ctx context.Context, branches []branch) error {
	var fresh []branch
	for i := range branches {
		b := &branches[i]
		key := strings.Join(b.terms, " ")
		if b.to = w.named[key]; b.to == nil {
			b.to = new(named)
			w.named[key], fresh = b.to, append(fresh, *b)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	query := w.queryFor(fresh)
	pool, err := w.Index.Candidates(ctx, w.Scope, query)
	if err != nil {
		return err
	}
	for i, b := range fresh {
		b.to.sighted = w.sightings(pool.Candidates, query.Names[i])
		having := len(b.to.sighted)
		if b.to.crowded = having >= query.Depth; b.to.crowded {
			// No more have the name than have its rarest term.
			rarest := slices.MinFunc(query.Names[i], func(x, y int32) int { return pool.Terms[x].Entries - pool.Terms[y].Entries })
			having = max(pool.Terms[rarest].Entries, query.Depth)
		}
		b.to.commonness = float32(math.Log(float64(max(having, 1))))
	}
	return nil
}

// queryFor returns the query for the entries that have the branches' names.
func (w *walk) queryFor(branches []branch) Query {
	query := Query{Vector: w.Vector, Filter: w.filter, Depth: perName}
	if len(w.nested.asks) > 0 {
		query.Depth = perFactName
	}
	for _, term := range w.pool.Terms {
		query.Terms = append(query.Terms, Term{Text: term.Text})
	}
	query.Asked = len(query.Terms)
	for _, b := range branches {
		query.Names = append(query.Names, query.number(b.terms))
	}
	return query
}

// number returns the places of some terms among the query's, and adds those that it lacks.
func (q *Query) number(terms []string) (places []int32) {
	for _, term := range terms {
		place := slices.Index(q.Terms, Term{Text: term})
		if place < 0 {
			place, q.Terms = len(q.Terms), append(q.Terms, Term{Text: term})
		}
		places = append(places, int32(place))
	}
	return places
}

// sightings returns the candidates that have a name, given by the places of its terms in their query.
func (w *walk) sightings(candidates []Candidate, name []int32) (found []sighting) {
	for i := range candidates {
		if s := sight(nil, candidates[i].Matches, name); s.count > 0 {
			s.Scored = w.measured(&candidates[i])
			found = append(found, s)
		}
	}
	return found
}

// measured returns a candidate with the signals that it has for the query itself.
func (w *walk) measured(candidate *Candidate) *Scored {
	key := entryKey{candidate.Memory, candidate.Number}
	if w.entries[key] == nil {
		own := *candidate
		own.Matches = slices.DeleteFunc(slices.Clone(own.Matches), func(m Match) bool { return int(m.Term) >= len(w.pool.Terms) })
		c := w.scorer.measureApart([]Candidate{own})[0]
		c.Score, c.late = min(c.Signals.Dot(w.search.weights), w.best-1), true
		w.entries[key] = c
	}
	return w.entries[key]
}

// sighting is an entry that has a name count times, the first of them at a place.
type sighting struct {
	*Scored
	count int
	first int32
}

// sight finds where an entry with some matches has all of a name's terms close together.
func sight(c *Scored, matches []Match, terms []int32) sighting {
	s := sighting{Scored: c}
	for _, anchor := range matches {
		if len(terms) == 0 || anchor.Term != terms[0] {
			continue
		}
		reach, start := int32(len(terms)+1), anchor.At
		found := !slices.ContainsFunc(terms[1:], func(term int32) bool {
			at := slices.IndexFunc(matches, func(m Match) bool { return m.Term == term && max(m.At-anchor.At, anchor.At-m.At) <= reach })
			if at >= 0 {
				start = min(start, matches[at].At)
			}
			return at < 0
		})
		if found {
			if s.count++; s.count == 1 {
				s.first = start
			}
		}
	}
	return s
}
