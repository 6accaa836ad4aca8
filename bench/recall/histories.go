package main

import (
	"slices"
	"strconv"
	"time"

	"gyrus/bench/history"
	"gyrus/gate"
	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// inSingleClaims returns histories as an agent would write them that stores each claim as a Fact of its own.
func inSingleClaims(histories []history.History) []history.History {
	histories = slices.Clone(histories)
	for i, h := range histories {
		var notes []history.Note
		for _, note := range h.Notes {
			if note.Kind != schemas.Fact {
				notes = append(notes, note)
				continue
			}
			claims := gate.Split(note.Kind, note.Title, note.Body, nil)
			for _, claim := range claims {
				single := history.Note{Kind: note.Kind, Title: text.Shorten(claim.Text, 60), Body: claim.Text, Date: note.Date}
				for _, mark := range note.MarksOf(claim, claims) {
					mark.At = history.WholeNote
					single.Marks = append(single.Marks, mark)
				}
				notes = append(notes, single)
			}
		}
		histories[i].Notes = notes
	}
	return histories
}

// corporaOf stores histories as a gate would that notices every other correction.
func corporaOf(histories []history.History) (corpora []corpus) {
	for _, h := range histories {
		c := corpus{name: h.Name}
		noticed := func(tag string) bool { return vec.Key(h.Name+tag)%2 == 0 }
		type place struct{ note, claim int }
		named, holders, replaces := map[string][]place{}, map[string][]string{}, map[string][]string{}
		for n, note := range h.Notes {
			it := item{id: strconv.Itoa(n), memory: schemas.NewID(), kind: note.Kind, title: note.Title, body: note.Body, at: timeOf(note, n)}
			if note.Kind.HasClaims() {
				it.claims = gate.Split(note.Kind, note.Title, note.Body, nil)
			}
			for _, mark := range note.Marks {
				if mark.Sign == history.Names || mark.Sign == history.Repeats {
					holders[mark.Tag] = append(holders[mark.Tag], it.id)
				}
			}
			for k := range it.claims {
				it.claims[k].From = it.at
				marks := note.MarksOf(it.claims[k], it.claims)
				noteReplaced(replaces, marks)
				for _, mark := range marks {
					switch mark.Sign {
					case history.Names, history.Repeats:
						named[mark.Tag] = append(named[mark.Tag], place{n, k})
					case history.Replaces:
						for _, old := range named[mark.Tag] {
							if noticed(mark.Tag) && old.note < n {
								c.items[old.note].claims[old.claim].Until = it.at
								c.items[old.note].claims[old.claim].SupersededBy = schemas.ClaimRef{MemoryID: it.memory, ClaimID: it.claims[k].ID}
							}
						}
					}
				}
			}
			c.items = append(c.items, it)
		}
		ask := func(q history.Question) question {
			asked := question{text: q.Text}
			for _, tag := range q.Tags {
				asked.evidence = append(asked.evidence, holders[tag]...)
				for _, at := range named[tag] {
					asked.claims = append(asked.claims, c.items[at.note].claims[at.claim].Text)
				}
				for _, old := range replaces[tag] {
					if !noticed(old) {
						asked.outdated = append(asked.outdated, holders[old]...)
					}
				}
			}
			asked.outdated = slices.DeleteFunc(asked.outdated, func(id string) bool { return slices.Contains(asked.evidence, id) })
			return asked
		}
		for _, q := range h.Questions {
			c.questions = append(c.questions, ask(q))
		}
		for _, q := range h.Prompts {
			c.prompts = append(c.prompts, ask(q))
		}
		corpora = append(corpora, c)
	}
	return corpora
}

// timeOf gives the nth note of a history a time on its day.
func timeOf(note history.Note, n int) time.Time {
	return note.Date.Add(9*time.Hour + time.Duration(n)*time.Minute)
}

// noteReplaced adds, to each tag that a claim's marks name, the tags that the claim makes outdated, directly or not.
func noteReplaced(replaced map[string][]string, marks []history.Mark) {
	for _, own := range marks {
		for _, old := range marks {
			if own.Sign == history.Names && old.Sign == history.Replaces {
				replaced[own.Tag] = append(append(replaced[own.Tag], old.Tag), replaced[old.Tag]...)
			}
		}
	}
}
