package retrieval

import (
	"math"
	"slices"

	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// ties says how a contest's entrants relate to one another, whatever the query. It is by their places.
type ties struct {
	// likeness is how alike two notes are, from about 0 to 1: by their vectors, or else by their claims' words.
	likeness [][]float32
	// rareTerms weighs the terms that two claims, with their titles, have in common. A term that no third one has counts 1.
	rareTerms [][]float32
	// blandness is how much more than usual a note is like the others. A bland note is somewhat close to any query.
	blandness []float32
	// chances is each entrant's share of the odds, by its points from the first ranking.
	chances []float32
}

func (s *search) tiesOf(entrants []Entrant, wordings []claimWording) *ties {
	t := &ties{likeness: s.likenesses(wordings), rareTerms: rareTermsInCommon(wordings), chances: chancesOf(entrants)}
	n, usual := float32(len(entrants)), float32(0)
	t.blandness = make([]float32, len(entrants))
	for i, row := range t.likeness {
		for _, likeness := range row {
			t.blandness[i] += likeness
		}
		usual += t.blandness[i] / max(n*(n-1), 1)
	}
	for i, sum := range t.blandness {
		// A handful of others say little, so this counts a few more, of usual likeness.
		const unseen = 3
		t.blandness[i] = (sum - (n-1)*usual) / (n - 1 + unseen)
	}
	return t
}

// echo is how much an entrant has of the rare terms of the likeliest others. It leaves out those of the same sitting,
// and those that are worded alike, which are as likely to be about a sibling: the error ERR_4012, beside ERR_4013.
func (t *ties) echo(all []Entrant, wordings []claimWording, at int) (sum float32) {
	for i, shared := range t.rareTerms[at] {
		if shared > 0 && laterBy(all[at].Hit, all[i].Hit) != 0 && inCommon(wordings[at].claim, wordings[i].claim) < alikeFrom {
			sum += float32(shared * t.chances[i])
		}
	}
	return sum
}

// square returns a table of zeros.
func square(size int) [][]float32 {
	return slices.Collect(slices.Chunk(make([]float32, size*size), max(size, 1)))
}

func (s *search) likenesses(wordings []claimWording) [][]float32 {
	table, notes, places := square(len(wordings)), make([]schemas.Vector, len(wordings)), make([]int32, len(wordings))
	var note cosine.Query
	for i, w := range wordings {
		notes[i], places[i] = w.note, int32(i)
		note.Set(w.note)
		note.Scan(notes, places[:i], table[i])
		for j, found := range table[i][:i] {
			if found == cosine.Missing || len(w.note.Values) == 0 {
				table[i][j] = inCommon(w.claim, wordings[j].claim)
			} else {
				table[i][j] = (found - s.StoredBaseline) / (1 - s.StoredBaseline)
			}
			table[j][i] = table[i][j]
		}
	}
	return table
}

func rareTermsInCommon(wordings []claimWording) [][]float32 {
	const weightMax = 2
	places := make(map[string]int, 8*len(wordings))
	var holders [][]int
	for i, w := range wordings {
		for _, terms := range [...][]string{w.title, w.claim} {
			for _, term := range terms {
				at, known := places[term]
				if !known {
					at, places[term], holders = len(holders), len(holders), append(holders, nil)
				}
				if !slices.Contains(holders[at], i) {
					holders[at] = append(holders[at], i)
				}
			}
		}
	}
	table := square(len(wordings))
	for _, having := range holders {
		for k, i := range having {
			for _, j := range having[:k] {
				table[i][j] = min(table[i][j]+1/float32(len(having)-1), weightMax)
				table[j][i] = table[i][j]
			}
		}
	}
	return table
}

func chancesOf(entrants []Entrant) []float32 {
	chances, total := make([]float32, len(entrants)), float32(0)
	for i, e := range entrants {
		chances[i] = float32(math.Exp(float64(-e.behind)))
		total += chances[i]
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}
