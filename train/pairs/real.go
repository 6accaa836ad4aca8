package main

// This file makes pairs from real notes. Their text is not ours to publish, so their labels are kept by a hash.

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"gyrus/bench/sources"
	"gyrus/gate"
	"gyrus/schemas"
)

const (
	// neighboursPerSource is how many unlabelled pairs of one source are trained on as compatible, in each epoch.
	neighboursPerSource = 60
	// nearCopy is the overlap from which an unlabelled pair may be a repeat.
	nearCopy = 0.6
	// An edit pairs a claim that left a file with one that entered it in the same commit.
	editOverlapMin = 0.4
	revisionsMax   = 30
)

// realPair is two claims of one source.
type realPair struct {
	row
	stored, incoming claim
	overlap          float64
	isEdit           bool
}

// readRealPairs returns the pairs of each training source, with their labels if they have any.
func readRealPairs(folder string) (bySource [][]realPair, err error) {
	labels := map[string][]string{}
	err = eachLine("train/labels.tsv", func(_, line string) error {
		key, letters, _ := strings.Cut(line, "\t")
		for letter := range strings.SplitSeq(letters, "") {
			labels[key] = append(labels[key], labelOfLetter[letter])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all, err := sources.Read("train/sources.tsv", folder, "train")
	for _, source := range all {
		pairs, err := pairsOf(source)
		if err != nil {
			return nil, err
		}
		for i, pair := range pairs {
			sum := sha256.Sum256([]byte(pair.stored.text + "\x00" + pair.incoming.text))
			key := hex.EncodeToString(sum[:5])
			pairs[i].row = row{Labels: labels[key], Source: source.Repository, Key: key}
		}
		bySource = append(bySource, pairs)
	}
	return bySource, err
}

// realNotes prints the labelled pairs, and a sample of the other neighbours as compatible.
func (p *printer) realNotes(bySource [][]realPair) {
	for _, pairs := range bySource {
		sampled := 0
		for _, i := range p.random.Perm(len(pairs)) {
			pair := pairs[i]
			if pair.Labels == nil && !pair.isEdit && sampled < neighboursPerSource {
				if pair.Labels, sampled = []string{fresh}, sampled+1; pair.overlap >= nearCopy {
					pair.Labels = []string{known, fresh}
				}
			}
			if pair.Labels != nil && len(pair.Labels) < len(labelOfLetter) {
				p.print(pair.stored, pair.incoming, pair.row)
			}
		}
	}
}

func (p *printer) unlabelled(bySource [][]realPair) {
	for _, pair := range slices.Concat(bySource...) {
		if pair.Labels == nil && !pair.isEdit {
			p.print(pair.stored, pair.incoming, pair.row)
		}
	}
}

// pairsOf returns each claim of a source with its two nearest in earlier notes, and the edits in its history.
func pairsOf(source sources.Source) (pairs []realPair, err error) {
	notes, err := source.AllNotes()
	if err != nil {
		return nil, err
	}
	var stored []claim
	var index neighbours
	for _, note := range notes {
		incoming := claimsOf(note)
		for _, c := range incoming {
			nearest := index.nearest(c)
			for _, n := range nearest[:min(len(nearest), 2)] {
				if n.overlap >= 0.15 {
					pairs = append(pairs, realPair{stored: stored[n.at], incoming: c, overlap: n.overlap})
				}
			}
		}
		for _, c := range incoming {
			index.add(c)
		}
		stored = append(stored, incoming...)
	}
	for _, file := range source.Paths {
		edits, err := editsOf(source, file)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, edits...)
	}
	return pairs, nil
}

func editsOf(source sources.Source, file string) (pairs []realPair, err error) {
	commits, err := source.Revisions(file, revisionsMax)
	var after []claim
	for _, commit := range commits {
		notes, err := source.Notes(commit, file)
		if err != nil {
			return nil, err
		}
		before := claimsOf(notes...)
		removed := without(before, after)
		var index neighbours
		for _, c := range removed {
			index.add(c)
		}
		for _, c := range without(after, before) {
			if nearest := index.nearest(c); len(nearest) > 0 && nearest[0].overlap >= editOverlapMin {
				pairs = append(pairs, realPair{stored: removed[nearest[0].at], incoming: c, isEdit: true})
			}
		}
		after = before
	}
	return pairs, err
}

func claimsOf(notes ...sources.Note) (claims []claim) {
	for _, note := range notes {
		for _, c := range gate.Split(schemas.Fact, note.Title, note.Body, nil) {
			claims = append(claims, claim{note.Title, c.Text})
		}
	}
	return claims
}

// without returns the claims whose text none of some others has.
func without(claims, others []claim) []claim {
	has := map[string]bool{}
	for _, c := range others {
		has[c.text] = true
	}
	return slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return has[c.text] })
}
