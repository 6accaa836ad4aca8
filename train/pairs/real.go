package main

// This file finds pairs in real notes.

import (
	"slices"

	"gyrus/bench/sources"
	"gyrus/gate"
	"gyrus/internal/models"
	"gyrus/schemas"
)

const (
	// embeddedMax is how many of a source's first claims are also paired by meaning, which is slow.
	embeddedMax = 300
	// An edit pairs a claim that left a file with one that entered it in the same commit.
	editOverlapMin = 0.4
	revisionsMax   = 30
)

// readRealPairs returns the pairs of each training source of a list.
func readRealPairs(set *models.Set, list, folder string) (bySource [][]foundPair, err error) {
	all, err := sources.Read(list, folder, "train")
	for _, source := range all {
		pairs, err := neighboursIn(set, source)
		if err != nil {
			return nil, err
		}
		for _, file := range source.Paths {
			edits, err := editsOf(source, file)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, edits...)
		}
		bySource = append(bySource, pairs)
	}
	return bySource, err
}

// neighboursIn pairs each claim of a source with its nearest in earlier notes: two by words, and one by meaning.
func neighboursIn(set *models.Set, source sources.Source) (pairs []foundPair, err error) {
	notes, err := source.AllNotes()
	if err != nil {
		return nil, err
	}
	all := claimsOf(notes...)
	vectors, err := embed(set, all[:min(len(all), embeddedMax)])
	if err != nil {
		return nil, err
	}
	var index neighbours
	stored := 0
	for _, note := range notes {
		incoming := claimsOf(note)
		for i, c := range incoming {
			nearest := index.nearest(c)
			nearest = slices.DeleteFunc(nearest[:min(len(nearest), 2)], func(n neighbour) bool { return n.overlap < 0.15 })
			if stored > 0 && stored+i < len(vectors) {
				nearest = append(nearest, nearestInMeaning(vectors[stored+i], vectors[:stored])[0])
			}
			for _, n := range distinct(nearest) {
				pairs = append(pairs, foundPair{source: source.Repository, stored: all[n.at], incoming: c, overlap: n.overlap})
			}
		}
		for _, c := range incoming {
			index.add(c)
		}
		stored += len(incoming)
	}
	return pairs, nil
}

func editsOf(source sources.Source, file string) (pairs []foundPair, err error) {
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
				pairs = append(pairs, foundPair{source: source.Repository, stored: removed[nearest[0].at], incoming: c, isEdit: true})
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
