package main

import (
	"cmp"
	"context"
	"log"
	"slices"

	"gyrus/bench/history"
	"gyrus/gate"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// markedClaim is a claim of a history, or a whole Routine.
type markedClaim struct {
	claim
	marks []history.Mark
	// gone is set once the claim was replaced, or if it was only a repeat.
	gone bool
}

// histories pairs each claim with those that it replaces or repeats, and with some near ones that it leaves alone.
func (p *printer) histories(pattern string) error {
	histories, err := history.Read(pattern)
	for _, h := range histories {
		p.replay(h, schemas.Fact)
		p.replay(h, schemas.Routine)
	}
	return err
}

func (p *printer) replay(h history.History, kind schemas.Kind) {
	var stored []markedClaim
	var index neighbours
	for _, note := range h.Notes {
		if note.Kind != kind {
			continue
		}
		incoming := markedClaims(note)
		for i, c := range incoming {
			for at, old := range stored {
				switch sign := history.Relation(old.marks, c.marks); {
				case old.gone:
				case sign == history.Replaces:
					p.print(old.claim, c.claim, row{Labels: []string{replaces}, Source: h.Name})
					stored[at].gone = true
				case sign == history.Repeats:
					p.print(old.claim, c.claim, row{Labels: []string{known}, Source: h.Name})
					incoming[i].gone = true
				}
			}
			isMarked := func(n neighbour) bool { return stored[n.at].gone || history.Relation(stored[n.at].marks, c.marks) != 0 }
			byWords, byMeaning := slices.DeleteFunc(index.nearest(c.claim), isMarked), slices.DeleteFunc(p.nearestInMeaning(c, stored), isMarked)
			// News of one thing is most easily mistaken for news of another, so a correction gets more neighbours.
			isCorrection := slices.ContainsFunc(c.marks, func(m history.Mark) bool { return m.Sign == history.Replaces })
			for rank, n := range slices.Concat(byWords[:min(len(byWords), 2)], byMeaning[:min(len(byMeaning), 6)]) {
				if n.overlap >= 0.3 || p.random.IntN(3+rank) == 0 || isCorrection && p.random.IntN(2) == 0 {
					p.print(stored[n.at].claim, c.claim, row{Labels: []string{fresh}, Source: h.Name})
				}
			}
		}
		for _, c := range incoming {
			index.add(c.claim)
		}
		stored = append(stored, incoming...)
	}
}

// nearestInMeaning returns the stored claims in the order of the embedder.
func (p *printer) nearestInMeaning(c markedClaim, stored []markedClaim) (all []neighbour) {
	for at, old := range stored {
		all = append(all, neighbour{at: at, score: float64(vec.Cosine(p.vector(c.text), p.vector(old.text)))})
	}
	slices.SortStableFunc(all, func(a, b neighbour) int { return cmp.Compare(b.score, a.score) })
	return all
}

func (p *printer) vector(words string) schemas.Vector {
	if _, made := p.vectors[words]; !made {
		embedded, err := p.models.Embed(context.Background(), []string{words})
		if err != nil {
			log.Fatal("embedding a claim: ", err)
		}
		p.vectors[words] = vec.Quantize(embedded[0])
	}
	return p.vectors[words]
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
