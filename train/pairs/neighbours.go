package main

import (
	"cmp"
	"math"
	"slices"

	"gyrus/internal/text"
)

// neighbours finds, among the claims added so far, those that share the rarest words with another.
type neighbours struct {
	analyzer text.Analyzer
	having   map[string][]int
	sizes    []int
}

// neighbour is the position of a claim, and the share of its and the other's terms that both have.
type neighbour struct {
	at      int
	overlap float64
	score   float64
}

func (n *neighbours) terms(c claim) []string {
	return slices.Compact(slices.Sorted(slices.Values(n.analyzer.Terms(c.text))))
}

func (n *neighbours) add(c claim) {
	if n.having == nil {
		n.having = map[string][]int{}
	}
	terms := n.terms(c)
	for _, term := range terms {
		n.having[term] = append(n.having[term], len(n.sizes))
	}
	n.sizes = append(n.sizes, len(terms))
}

// nearest returns the claims that share a term with one, best first.
func (n *neighbours) nearest(c claim) []neighbour {
	terms, all := n.terms(c), make([]neighbour, len(n.sizes))
	for _, term := range terms {
		for _, at := range n.having[term] {
			size := float64(n.sizes[at] + len(terms))
			all[at] = neighbour{at, all[at].overlap + 2/size, all[at].score + math.Log(1+float64(len(all))/float64(len(n.having[term])))/size}
		}
	}
	all = slices.DeleteFunc(all, func(found neighbour) bool { return found.score == 0 })
	slices.SortStableFunc(all, func(a, b neighbour) int { return cmp.Compare(b.score, a.score) })
	return all
}

// distinct keeps the first mention of each neighbour.
func distinct(all []neighbour) (kept []neighbour) {
	for _, n := range all {
		if !slices.ContainsFunc(kept, func(other neighbour) bool { return other.at == n.at }) {
			kept = append(kept, n)
		}
	}
	return kept
}
