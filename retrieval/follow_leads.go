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

// lead is a short fact that has a name, measured against the others that have it.
type lead struct {
	*Scored
	// signals are those that depend neither on the chain nor on the hops.
	signals FactSignals
	// closeness is, for each hop, how close the fact's vector is, and standout by how many deviations that is above the others.
	closeness, standout [hopsMax]float32
	// roles has, for each hop, the part of the role map's score that its vector gives if the name comes first in the fact, and if it comes later.
	roles [hopsMax][2]float32
}

// leadsOf measures the short facts among the entries that have one name.
func (w *walk) leadsOf(sighted []sighting) (leads []lead) {
	var lengths float32
	for _, s := range sighted {
		if isFact(s) {
			leads, lengths = append(leads, lead{Scored: s.Scored}), lengths+logs[s.Length]
		}
	}
	vectors := vectorList{cosines: make([]float32, len(leads))}
	for i := range leads {
		leads[i].signals[factLength] = logs[leads[i].Length] - lengths/float32(len(leads))
		vectors.add(leads[i].Vector)
	}
	for hop := range w.nested.asks {
		a := &w.nested.asks[hop]
		w.compareWithHop(leads, hop, vectors.compare(&a.vector, len(leads)))
		for place := range a.probes {
			for i, product := range vectors.compare(&a.probes[place].vector, len(leads)) {
				if product != cosine.Missing {
					leads[i].roles[hop][place] = product + a.probes[place].offset
				}
			}
		}
	}
	w.findTwins(leads, vectors)
	return leads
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
func (w *walk) compareWithHop(leads []lead, hop int, cosines []float32) {
	// spreadMin keeps a small margin between facts that are all alike from counting for much.
	const spreadMin = 0.025
	var sum, squares, count float32
	for i := range leads {
		if cosines[i] != cosine.Missing {
			closeness := w.aboveUnrelated(cosines[i])
			leads[i].closeness[hop] = closeness
			sum, squares, count = sum+closeness, squares+float32(closeness*closeness), count+1
		}
	}
	if count == 0 {
		return
	}
	mean := sum / count
	spread := float32(math.Sqrt(float64(max(squares/count-float32(mean*mean), 0)))) + spreadMin
	for i := range leads {
		l := &leads[i]
		l.closeness[hop] = cmp.Or(l.closeness[hop], mean)
		l.standout[hop] = (l.closeness[hop] - mean) / spread
	}
}

// findTwins notes which facts with one name say nearly the same. Of two, the later may
// be a correction. Many mean that the name is their value, as a city is of all who live there.
func (w *walk) findTwins(leads []lead, vectors vectorList) {
	const alike = 0.5
	for i := range leads {
		query := cosine.NewQuery(leads[i].Vector)
		for j, value := range vectors.compare(&query, i) {
			older, newer, likeness := &leads[i], &leads[j], w.aboveUnrelated(value)-alike
			if value == cosine.Missing || likeness <= 0 {
				continue
			}
			if cmp.Or(older.Instant().Compare(newer.Instant()), older.Memory.Compare(newer.Memory)) > 0 {
				older, newer = newer, older
			}
			older.signals[factNewerTwin] = max(older.signals[factNewerTwin], likeness)
			newer.signals[factOlderTwin] = max(newer.signals[factOlderTwin], likeness)
			older.signals[factTwins] += likeness / float32(len(leads))
			newer.signals[factTwins] += likeness / float32(len(leads))
		}
	}
}
