package retrieval

import (
	"cmp"
	"math"

	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// factTermsMax is the length up to which an entry says one thing, so that its vector stands for that.
const factTermsMax = 24

func isFact(s sighting) bool { return s.Length <= factTermsMax && !isMessage(s.Scored) }

// option is a short fact that has a name, measured against the others that have it.
type option struct {
	*Scored
	// signals are those that depend neither on the chain nor on the hops.
	signals FactSignals
	// closeness is, for each hop, how close the fact's vector is, and standout by how many deviations that is above the others.
	closeness, standout [hopsMax]float32
	// roles has, for each hop, the part of the role map's score that its vector gives if the name comes first in the fact, and if it comes later.
	roles [hopsMax][2]float32
}

// optionsOf measures the short facts among the entries that have one name.
func (w *walk) optionsOf(sighted []sighting) (options []option) {
	var lengths float32
	for _, s := range sighted {
		if isFact(s) {
			options, lengths = append(options, option{Scored: s.Scored}), lengths+logs[s.Length]
		}
	}
	vectors := vectorList{cosines: make([]float32, len(options))}
	for i := range options {
		options[i].signals[factLength] = logs[options[i].Length] - lengths/float32(len(options))
		vectors.add(options[i].Vector)
	}
	for hop := range w.nested.asks {
		a := &w.nested.asks[hop]
		w.compareWithHop(options, hop, vectors.compare(&a.vector, len(options)))
		for place := range a.probes {
			for i, product := range vectors.compare(&a.probes[place].vector, len(options)) {
				if product != cosine.Missing {
					options[i].roles[hop][place] = product + a.probes[place].offset
				}
			}
		}
	}
	w.findLookalikes(options, vectors)
	return options
}

// vectorList is the vectors of some facts, as the index's kernel takes them.
type vectorList struct {
	all     []schemas.Vector
	places  []int32
	cosines []float32
}

func (l *vectorList) add(v schemas.Vector) {
	l.all, l.places = append(l.all, v), append(l.places, int32(len(l.places)))
}

// compare returns a query's cosines with the first few vectors. They are valid until the next call.
func (l vectorList) compare(query *cosine.Query, count int) []float32 {
	query.Scan(l.all, l.places[:count], l.cosines[:count])
	return l.cosines[:count]
}

// aboveUnrelated puts a cosine on a scale from 0, for unrelated text, to 1.
func (w *walk) aboveUnrelated(value float32) float32 {
	return (value - w.StoredBaseline) / (1 - w.StoredBaseline)
}

// compareWithHop notes how close each fact is to a hop. One without a vector is as close as the others are on average.
func (w *walk) compareWithHop(options []option, hop int, cosines []float32) {
	// spreadMin keeps a small margin between facts that are all alike from counting for much.
	const spreadMin = 0.025
	var sum, squares, count float32
	for i := range options {
		if cosines[i] != cosine.Missing {
			closeness := w.aboveUnrelated(cosines[i])
			options[i].closeness[hop] = closeness
			sum, squares, count = sum+closeness, squares+float32(closeness*closeness), count+1
		}
	}
	if count == 0 {
		return
	}
	mean := sum / count
	spread := float32(math.Sqrt(float64(max(squares/count-float32(mean*mean), 0)))) + spreadMin
	for i := range options {
		o := &options[i]
		o.closeness[hop] = cmp.Or(o.closeness[hop], mean)
		o.standout[hop] = (o.closeness[hop] - mean) / spread
	}
}

// findLookalikes notes which facts with one name say nearly the same. Of two, the later may
// be a correction. Many mean that the name is their value, as a city is of all who live there.
func (w *walk) findLookalikes(options []option, vectors vectorList) {
	const alike = 0.5
	var query cosine.Query
	for i := range options {
		query.Set(options[i].Vector)
		for j, value := range vectors.compare(&query, i) {
			older, newer, likeness := &options[i], &options[j], w.aboveUnrelated(value)-alike
			if value == cosine.Missing || likeness <= 0 {
				continue
			}
			if cmp.Or(older.Instant().Compare(newer.Instant()), older.Memory.Compare(newer.Memory)) > 0 {
				older, newer = newer, older
			}
			older.signals[factNewerLookalike] = max(older.signals[factNewerLookalike], likeness)
			newer.signals[factOlderLookalike] = max(newer.signals[factOlderLookalike], likeness)
			older.signals[factLookalikes] += likeness / float32(len(options))
			newer.signals[factLookalikes] += likeness / float32(len(options))
		}
	}
}
