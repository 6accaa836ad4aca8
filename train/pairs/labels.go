package main

// This file has the labels of pairs that were found rather than written. Real notes are not ours to
// publish, so train/labels.tsv names a pair by a hash.

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"gyrus/internal/models"
)

// foundPair is two claims of one source or history.
type foundPair struct {
	stored, incoming claim
	source           string
	// labels are nil for two claims that are only near each other, and for an edit that nobody has read.
	labels  []string
	overlap float64
	isEdit  bool
}

func (f foundPair) key() string {
	sum := sha256.Sum256([]byte(f.stored.text + "\x00" + f.incoming.text))
	return hex.EncodeToString(sum[:5])
}

// addLabels gives the pairs that train/labels.tsv lists their labels.
func addLabels(groups [][]foundPair) error {
	labels := map[string][]string{}
	err := eachLine("train/labels.tsv", func(_, line string) error {
		key, letters, _ := strings.Cut(line, "\t")
		for letter := range strings.SplitSeq(letters, "") {
			labels[key] = append(labels[key], labelOfLetter[letter])
		}
		return nil
	})
	for _, pairs := range groups {
		for i, pair := range pairs {
			if listed, ok := labels[pair.key()]; ok {
				pairs[i].labels = listed
			}
		}
	}
	return err
}

// nearCopy is the overlap from which an unlabelled pair may be a repeat.
const nearCopy = 0.6

// found prints the labelled pairs of each group, and a sample of its other neighbours as compatible.
func (p *printer) found(groups [][]foundPair, sample int) {
	for _, pairs := range groups {
		sampled := 0
		for _, i := range p.random.Perm(len(pairs)) {
			pair := pairs[i]
			if pair.labels == nil && !pair.isEdit && sampled < sample {
				if pair.labels, sampled = []string{fresh}, sampled+1; pair.overlap >= nearCopy {
					pair.labels = []string{known, fresh}
				}
			}
			if pair.labels != nil && len(pair.labels) < len(labelOfLetter) {
				p.print(pair.stored, pair.incoming, row{Labels: pair.labels, Source: pair.source})
			}
		}
	}
}

// doubted prints, for a reader to label, the unlabelled pairs that the present judge does not take to be
// plainly new. It tries at most some pairs of each group.
func (p *printer) doubted(set *models.Set, groups [][]foundPair, most int) error {
	for _, pairs := range groups {
		pairs = slices.DeleteFunc(slices.Clone(pairs), func(f foundPair) bool { return f.labels != nil })
		p.random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		pairs = pairs[:min(len(pairs), most)]
		doubts, err := doubtsOf(set, pairs)
		if err != nil {
			return err
		}
		for i, d := range doubts {
			if pair := pairs[i]; d.replaces+d.known >= doubtMin {
				p.print(pair.stored, pair.incoming, row{Source: pair.source, Key: pair.key(), Doubt: []float64{math.Round(100*d.replaces) / 100, math.Round(100*d.known) / 100}})
			}
		}
	}
	return nil
}
