package retrieval

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gyrus/internal/text/names"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

const (
	// factTermsMax is the length up to which an entry says one thing, so that its vector stands for that.
	factTermsMax = 24
	// A question with more than hopsMax hops is not read as a chain of facts.
	hopsMax = 6
)

// nested is a question that leads from one name through several facts.
type nested struct {
	// name is the numbers of the name's terms.
	name []int32
	asks []ask
}

// ask is a hop as the index knows it.
type ask struct {
	before, after termSet
	vector        schemas.Vector
}

// readNested reads the hops around the query's rarest name. It finds none unless there are several.
func (w *walk) readNested(ctx context.Context) (found nested, err error) {
	var anchor names.Name
	fewest := math.MaxInt
	for _, name := range names.In(w.Query) {
		var numbers []int32
		entries := math.MaxInt
		for _, term := range w.analyzer.Terms(name.Key) {
			if number, asked := w.asked[term]; asked {
				numbers, entries = append(numbers, int32(number)), min(entries, w.pool.Terms[number].Entries)
			}
		}
		if entries > 0 && entries < fewest {
			anchor, found.name, fewest = name, numbers, entries
		}
	}
	hops := hopsOf(w.Query, anchor.Span)
	if found.name == nil || len(hops) < 2 || len(hops) > hopsMax {
		return nested{}, nil
	}
	for _, h := range hops {
		a := ask{before: w.termsOf(h.before), after: w.termsOf(h.after)}
		if w.EmbedPhrase != nil && len(w.Vector.Values) > 0 {
			if a.vector, err = w.EmbedPhrase(ctx, h.String()); err != nil {
				return nested{}, fmt.Errorf("embedding a part of the query: %w", err)
			}
		}
		found.asks = append(found.asks, a)
	}
	return found, nil
}

func (w *walk) termsOf(words []string) (terms termSet) {
	for _, term := range w.analyzer.Terms(strings.Join(words, " ")) {
		if number, asked := w.asked[term]; asked {
			terms.add(number)
		}
	}
	return terms
}

// sighting is an entry that has a name count times, the first of them at a place.
type sighting struct {
	*Scored
	count int
	first int32
}

func isFact(s sighting) bool { return s.Length <= factTermsMax }

// answer returns the chains in which each of some facts with one name answers the
// next ask after those of a chain. The signals that all have in common are given.
func (w *walk) answer(from *chain, facts []sighting, common StepWeights) (chains []*chain) {
	asks := w.nested.asks[from.answered:]
	meanings := closerThanOthers(facts, asks[0].vector)
	for i, fact := range facts {
		own := asks[0]
		// A question may spend two hops on one fact, as in "the database that holds the data of".
		if len(asks) > 1 && w.wordsOf(fact, asks[1].before.or(asks[1].after).not(own.before.or(own.after))) > 0 {
			double := common
			double[factTakesTwo] = 1
			both := ask{before: own.before.or(asks[1].before), after: own.after.or(asks[1].after)}
			chains = append(chains, w.answered(from, fact, both, 2, meanings[i], double))
		}
		chains = append(chains, w.answered(from, fact, own, 1, meanings[i], common))
	}
	return chains
}

// answered returns the chain in which a fact answers some asks, given as one.
func (w *walk) answered(from *chain, fact sighting, a ask, asks int, meaning float32, signals StepWeights) *chain {
	c := &chain{Scored: fact.Scored, covered: from.covered.or(fact.has), answered: from.answered + asks}
	signals[factHasWord], signals[factMeaning] = min(w.wordsOf(fact, a.before.or(a.after)), 1), meaning
	signals[factOpensWith], signals[factEnds] = 2/float32(2+fact.first), flag(c.answered == len(w.nested.asks))
	signals[factLength] = logs[fact.Length]
	for _, m := range fact.Matches {
		// "The service that Billing needs" is not one that needs Billing.
		if a.after.holds(int(m.Term)) {
			signals[factSameOrder] = 2*flag(m.At > fact.first) - 1
		}
	}
	c.points = from.points + signals.dot(w.weights)
	return c
}

// wordsOf counts the terms of a set that a fact has. One that many entries have counts for less.
func (w *walk) wordsOf(fact sighting, terms termSet) (sum float32) {
	const rare = 4
	for term, count := range w.pool.Terms {
		if terms.holds(term) && fact.has.holds(term) && !slices.Contains(w.nested.name, int32(term)) {
			sum += float32(min(Rarity(count.Entries, w.pool.Entries), rare) / rare)
		}
	}
	return sum
}

// closerThanOthers returns by how many deviations each fact is closer to a vector than the facts are on average.
func closerThanOthers(facts []sighting, vector schemas.Vector) []float32 {
	scores := make([]float32, len(facts))
	var sum, squares, count float64
	for i, fact := range facts {
		if len(vector.Values) > 0 && len(vector.Values) == len(fact.Vector.Values) {
			scores[i] = vec.Cosine(vector, fact.Vector)
			sum, squares, count = sum+float64(scores[i]), squares+float64(scores[i]*scores[i]), count+1
		}
	}
	mean := sum / count
	deviation := math.Sqrt(max(squares/count-mean*mean, 0)) + 0.005
	for i, cosine := range scores {
		if cosine != 0 {
			scores[i] = float32((float64(cosine) - mean) / deviation)
		}
	}
	return scores
}
