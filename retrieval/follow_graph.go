package retrieval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gyrus/internal/text/names"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Entities is what a search asks of the graph. Names are given by their keys.
type Entities interface {
	// Joined returns all the names of each name's entity, if a person or a claim has said which they are.
	Joined(ctx context.Context, scope Scope, keys []string) (map[string][]string, error)
	// Newest returns the memories of at most limit claims about a name that held at a time. The zero time is now.
	Newest(ctx context.Context, scope Scope, key string, at time.Time, limit int) ([]schemas.ID, error)
}

// lookUpJoined asks the graph about the names that the walk has met, and reports whether it knows more of any.
// Few names have aliases, so a walk takes its steps first and asks once, and is repeated if that was wrong.
func (w *walk) lookUpJoined(ctx context.Context) (bool, error) {
	if w.Graph == nil || len(w.unasked) == 0 {
		return false, nil
	}
	slices.Sort(w.unasked)
	w.unasked = slices.Compact(w.unasked)
	joined, err := w.Graph.Joined(ctx, w.Scope, w.unasked)
	if err != nil {
		return false, fmt.Errorf("reading the aliases: %w", err)
	}
	for _, key := range w.unasked {
		w.joined[key] = nil
	}
	maps.Copy(w.joined, joined)
	w.unasked = nil
	return len(joined) > 0, nil
}

// withJoinedNames adds a branch for each other name of a branch's entity, and drops a short form that is another entity's.
func (w *walk) withJoinedNames(branches []branch) []branch {
	for _, b := range branches {
		if _, asked := w.joined[b.key()]; !asked {
			w.unasked = append(w.unasked, b.key())
		}
	}
	// If such a short form is this entity's, it comes back below as one of its names.
	branches = slices.DeleteFunc(branches, func(b branch) bool { return w.joined[b.short] != nil })
	for _, b := range branches {
		for _, other := range w.joined[b.key()] {
			alias := b
			if alias.terms, alias.doubtful = w.analyzer.Terms(other), false; len(alias.terms) > 0 && !slices.Equal(alias.terms, b.terms) {
				branches = append(branches, alias)
			}
		}
	}
	return branches
}

// key returns the key of the name that a link is followed by.
func (l link) key() string {
	if l.short != "" {
		return l.short
	}
	return names.Key(l.name)
}

// addCrowdedOut adds the newest facts about the leading names that more entries have than the index gave. Of
// all that name a person, the index picks those with the question's words, and may miss where she lives.
func (w *walk) addCrowdedOut(ctx context.Context, branches []branch) error {
	const namesMax, factsMax, behindMax = 2, 8, 3
	asked := 0
	for _, b := range branches {
		if w.Graph == nil || asked == namesMax || !b.to.crowded || !b.from.isOfFacts() || b.doubtful || b.from.points < branches[0].from.points-behindMax {
			continue
		}
		ids, err := w.Graph.Newest(ctx, w.Scope, b.key(), w.AsOf, factsMax)
		if err != nil {
			return fmt.Errorf("reading the claims about a name: %w", err)
		}
		ids = slices.DeleteFunc(ids, func(id schemas.ID) bool {
			return slices.ContainsFunc(b.to.sighted, func(s sighting) bool { return s.Memory == id })
		})
		if err := w.load(ctx, ids); err != nil {
			return err
		}
		query := w.queryFor([]branch{b})
		var more []Candidate
		for _, id := range ids {
			if m := w.visible(id); m != nil && len(m.Body) <= wholeMax {
				more = append(more, w.candidatesOf(m, query.Terms)...)
			}
		}
		b.to.sighted = append(b.to.sighted, w.sightings(more, query.Names[0])...)
		b.to.options, b.to.crowded, asked = nil, false, asked+1
	}
	return nil
}

// candidatesOf returns a memory's short entries as the index would for a query with some terms.
func (w *walk) candidatesOf(m *schemas.Memory, terms []Term) (found []Candidate) {
	for _, p := range Derive(&w.analyzer, m, w.Model).Passages {
		if p.Length > factTermsMax || !w.filter.Accepts(&p.Entry) {
			continue
		}
		c := Candidate{Entry: &p.Entry, Vector: p.Vector}
		if c.HasCosine = len(p.Vector.Values) > 0 && len(p.Vector.Values) == len(w.Vector.Values); c.HasCosine {
			c.Cosine = vec.Cosine(w.Vector, p.Vector)
		}
		for at, term := range p.Terms {
			if number := slices.Index(terms, Term{Text: term}); number >= 0 {
				c.Matches = append(c.Matches, Match{int32(number), int32(at)})
			}
		}
		found = append(found, c)
	}
	return found
}
