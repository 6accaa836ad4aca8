package retrieval

import (
	"cmp"
	"math"

	"gyrus/internal/vec"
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
}

// leadsOf measures the short facts among the entries that have one name.
func (w *walk) leadsOf(sighted []sighting) (leads []lead) {
	var lengths float32
	for _, s := range sighted {
		if isFact(s) {
			leads, lengths = append(leads, lead{Scored: s.Scored}), lengths+logs[s.Length]
		}
	}
	for i := range leads {
		leads[i].signals[factLength] = logs[leads[i].Length] - lengths/float32(len(leads))
	}
	for hop, a := range w.nested.asks {
		w.compareWithHop(leads, hop, a.vector)
	}
	w.findTwins(leads)
	return leads
}

// likenessOf is two vectors' cosine on a scale from 0, for unrelated text, to 1. It reports false if one is missing.
func (w *walk) likenessOf(a, b schemas.Vector) (float32, bool) {
	if len(a.Values) == 0 || len(a.Values) != len(b.Values) {
		return 0, false
	}
	return (vec.Cosine(a, b) - w.StoredBaseline) / (1 - w.StoredBaseline), true
}

// compareWithHop notes how close each fact is to a hop. One without a vector is as close as the others are on average.
func (w *walk) compareWithHop(leads []lead, hop int, vector schemas.Vector) {
	// spreadMin keeps a small margin between facts that are all alike from counting for much.
	const spreadMin = 0.025
	var sum, squares, count float32
	for i := range leads {
		if closeness, known := w.likenessOf(vector, leads[i].Vector); known {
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
func (w *walk) findTwins(leads []lead) {
	const alike = 0.5
	for i := range leads {
		for j := range i {
			older, newer := &leads[i], &leads[j]
			likeness, _ := w.likenessOf(older.Vector, newer.Vector)
			if likeness -= alike; likeness <= 0 {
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
