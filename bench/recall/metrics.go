package main

import (
	"fmt"
	"math"
	"slices"
)

// tally sums how well questions were answered.
type tally struct {
	questions, any1, any5, any10, reciprocal, ndcg, outdated float64
}

// add counts one question, given the ids of its hits, best first.
func (t *tally) add(q question, hits []string) {
	t.questions++
	t.outdated += share(len(hits) > 0 && slices.Contains(q.outdated, hits[0]))
	var gain, ideal float64
	first := math.Inf(1)
	for i, id := range hits[:min(len(hits), 20)] {
		if slices.Contains(q.evidence, id) {
			first = min(first, float64(i+1))
			gain += share(i < 10) / math.Log2(float64(i+2))
		}
	}
	for i := range min(len(q.evidence), 10) {
		ideal += 1 / math.Log2(float64(i+2))
	}
	t.any1, t.any5, t.any10 = t.any1+share(first <= 1), t.any5+share(first <= 5), t.any10+share(first <= 10)
	t.reciprocal, t.ndcg = t.reciprocal+1/first, t.ndcg+gain/max(ideal, 1)
}

func share(counts bool) float64 {
	if counts {
		return 1
	}
	return 0
}

func (t tally) String() string {
	n := t.questions
	return fmt.Sprintf("%4.0f questions  any@1 %.1f  any@5 %.1f  any@10 %.1f  MRR@20 %.3f  nDCG@10 %.1f  outdated first %.1f",
		n, 100*t.any1/n, 100*t.any5/n, 100*t.any10/n, t.reciprocal/n, 100*t.ndcg/n, 100*t.outdated/n)
}
