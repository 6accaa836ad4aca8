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
	// said is how it speaks of the name.
	said factWording
	// closeness is, for each hop, how close the fact's vector is, and standout by how many deviations that is above the others.
	closeness, standout [hopsMax]float32
	// roleGuess is, for each hop, the part of the role map's score that its vector gives.
	roleGuess [hopsMax]float32
}

// optionsOf measures the short facts among the entries that have one name.
func (w *walk) optionsOf(sighted []sighting) (options []option) {
	var vectors vectorList
	for _, s := range sighted {
		if isFact(s) {
			options = append(options, option{Scored: s.Scored, said: factWording{asked: s.has}})
			vectors.add(s.Vector)
		}
	}
	products := make([]float32, 2*len(options))
	for hop := range w.nested.asks {
		a := &w.nested.asks[hop]
		w.compareWithHop(options, hop, vectors.compare(&a.vector, products))
		// Until its text is read, the name may come first in a fact or later.
		first, later := vectors.compare(&a.probes[0].vector, products), vectors.compare(&a.probes[1].vector, products[len(options):])
		for i := range options {
			if first[i] != cosine.Missing {
				options[i].roleGuess[hop] = max(first[i]+a.probes[0].offset, later[i]+a.probes[1].offset)
			}
		}
	}
	return options
}

// vectorList is some vectors, as the index's kernel takes them.
type vectorList struct {
	all    []schemas.Vector
	places []int32
}

func (l *vectorList) add(v schemas.Vector) {
	l.all, l.places = append(l.all, v), append(l.places, int32(len(l.places)))
}

// compare writes a query's product with each vector to the start of a buffer, and returns that part.
func (l *vectorList) compare(query *cosine.Query, buffer []float32) []float32 {
	query.Scan(l.all, l.places, buffer[:len(l.all)])
	return buffer[:len(l.all)]
}

// compareWithHop notes how close each fact is to a hop. One without a vector is as close as the others are on average.
func (w *walk) compareWithHop(options []option, hop int, cosines []float32) {
	// spreadMin keeps a small margin between facts that are all alike from counting for much.
	const spreadMin = 0.025
	var sum, squares, count float32
	for i := range options {
		if cosines[i] != cosine.Missing {
			closeness := (cosines[i] - w.StoredBaseline) / (1 - w.StoredBaseline)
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
