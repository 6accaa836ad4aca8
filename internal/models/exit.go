package models

// Most pairs that the gate asks about are plainly new. The first judge has exits
// after some of its layers, which find such pairs and spare them the other layers.

import (
	"math"
	"slices"

	"gyrus/internal/models/kernel"
)

const (
	// exitAt is the log-odds from which an exit ends the reading of a pair.
	exitAt = 5.0
	// exitWidth is the size of an exit's two hidden layers.
	exitWidth = 64
)

// A token's group tells which text of a pair it is in, and whether the other text has it too.
const (
	onlyInStored = iota
	sharedInStored
	onlyInIncoming
	sharedInIncoming
	tokenGroups
)

// groupTokens returns the group of each token of a pair, whose incoming text starts at middle.
func groupTokens(ids []int, middle int) []uint8 {
	groups := make([]uint8, len(ids))
	for i, id := range ids {
		switch stored := i < middle; {
		case stored && slices.Contains(ids[middle:], id):
			groups[i] = sharedInStored
		case stored:
			groups[i] = onlyInStored
		case slices.Contains(ids[:middle], id):
			groups[i] = sharedInIncoming
		default:
			groups[i] = onlyInIncoming
		}
	}
	return groups
}

// exit estimates the log-odds that the judge's last layer would find a pair plainly new.
// It reads each token's state, sums the results in each group of tokens, and reads the sums.
type exit struct{ tokens, groups, output *kernel.Dense }

// logOdds returns a row of exitWidth values for each pair of a batch, of which the first is the estimate.
func (e *exit) logOdds(w *workspace, batch []*sequence, x []float32, spans []span, width int) []float32 {
	tokens := w.dense(&w.update, e.tokens, x, width)
	sums := make([]float32, len(batch)*tokenGroups*exitWidth)
	for i, seq := range batch {
		var sizes [tokenGroups]float64
		for _, group := range seq.groups {
			sizes[group]++
		}
		for at, group := range seq.groups {
			sum := sums[(i*tokenGroups+int(group))*exitWidth:]
			addScaled(sum[:exitWidth], tokens[(spans[i].start+at)*exitWidth:], float32(1/math.Sqrt(sizes[group])))
		}
	}
	pairs := w.dense(&w.update, e.groups, sums, tokenGroups*exitWidth)
	return w.dense(&w.wide, e.output, pairs, exitWidth)
}

// settle answers the pairs that the exit is sure of, and returns the others, moved together.
func (e *exit) settle(w *workspace, batch []*sequence, x []float32, spans []span, width int) (open []*sequence, states []float32, places []span) {
	estimates := e.logOdds(w, batch, x, spans, width)
	states = x[:0]
	for i, seq := range batch {
		if logOdds := estimates[i*exitWidth]; logOdds >= exitAt && seq.shared < secondIfShared {
			seq.logits = []float32{-math.Ln2, -math.Ln2, logOdds}
			continue
		}
		open, places = append(open, seq), append(places, span{len(states) / width, spans[i].size})
		states = append(states, x[spans[i].start*width:][:spans[i].size*width]...)
	}
	return open, states, places
}
