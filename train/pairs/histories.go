package main

// This file finds pairs in labelled histories.

import (
	"slices"

	"gyrus/bench/history"
	"gyrus/gate"
	"gyrus/internal/models"
	"gyrus/schemas"
)

// markedClaim is a claim of a history, or a whole Routine.
type markedClaim struct {
	claim
	marks []history.Mark
	// gone is set once the claim was replaced, or if it was only a repeat.
	gone bool
}

// readHistoryPairs returns the pairs of each history in the files that match some patterns.
func readHistoryPairs(set *models.Set, patterns []string) (byHistory [][]foundPair, err error) {
	for _, pattern := range patterns {
		histories, err := history.Read(pattern)
		if err != nil {
			return nil, err
		}
		for _, h := range histories {
			var pairs []foundPair
			for _, kind := range []schemas.Kind{schemas.Fact, schemas.Routine} {
				r := replay{name: h.Name}
				for _, note := range h.Notes {
					if note.Kind != kind {
						continue
					}
					if err := r.write(set, markedClaims(note)); err != nil {
						return nil, err
					}
				}
				pairs = append(pairs, r.pairs...)
			}
			byHistory = append(byHistory, pairs)
		}
	}
	return byHistory, nil
}

// replay follows the notes of one kind in a history.
type replay struct {
	name    string
	stored  []markedClaim
	vectors []schemas.Vector
	index   neighbours
	pairs   []foundPair
}

// write pairs each claim of a note with those that it replaces or repeats, and with near ones that it leaves alone.
func (r *replay) write(set *models.Set, incoming []markedClaim) error {
	var plain []claim
	var noteMarks []history.Mark
	for _, c := range incoming {
		plain, noteMarks = append(plain, c.claim), append(noteMarks, c.marks...)
	}
	vectors, err := embed(set, plain)
	if err != nil {
		return err
	}
	for i, c := range incoming {
		for at, old := range r.stored {
			pair := foundPair{source: r.name, stored: old.claim, incoming: c.claim}
			switch sign := history.Relation(old.marks, c.marks); {
			case old.gone:
			case sign == history.Replaces:
				pair.labels, r.stored[at].gone = []string{replaces}, true
			case sign == history.Repeats:
				pair.labels, incoming[i].gone = []string{known}, true
			}
			if pair.labels != nil {
				r.pairs = append(r.pairs, pair)
			}
		}
		// Where one sentence of a note replaces a claim, the others may or may not.
		isMarked := func(n neighbour) bool {
			return r.stored[n.at].gone || history.Relation(r.stored[n.at].marks, noteMarks) != 0
		}
		byWords := slices.DeleteFunc(r.index.nearest(c.claim), isMarked)
		byMeaning := slices.DeleteFunc(nearestInMeaning(vectors[i], r.vectors), isMarked)
		for _, n := range distinct(slices.Concat(byWords[:min(len(byWords), 2)], byMeaning[:min(len(byMeaning), 3)])) {
			r.pairs = append(r.pairs, foundPair{source: r.name, stored: r.stored[n.at].claim, incoming: c.claim})
		}
	}
	for _, c := range plain {
		r.index.add(c)
	}
	r.stored, r.vectors = append(r.stored, incoming...), append(r.vectors, vectors...)
	return nil
}

func markedClaims(note history.Note) (marked []markedClaim) {
	if note.Kind == schemas.Routine {
		return []markedClaim{{claim: claim{note.Title, note.Body}, marks: note.Marks}}
	}
	claims := gate.Split(note.Kind, note.Title, note.Body, nil)
	var leaning []int
	for _, c := range claims {
		leaning = append(leaning, gate.Dependents(&schemas.Memory{Body: note.Body, Claims: claims}, c.ID)...)
		// A mark does not say which half of a divided sentence it means, nor what becomes of a claim that quotes another.
		if (!slices.Contains(leaning, c.ID) || len(note.MarksOf(c, claims)) > 0) && !slices.ContainsFunc(claims, func(other schemas.Claim) bool { return other.Start == c.Start && other.ID != c.ID }) {
			marked = append(marked, markedClaim{claim: claim{note.Title, c.Text}, marks: note.MarksOf(c, claims)})
		}
	}
	return marked
}
