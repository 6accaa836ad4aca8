package main

import (
	"slices"
	"strconv"
	"time"

	"gyrus/bench/history"
	"gyrus/gate"
	"gyrus/schemas"
)

// readHistories reads labelled histories, and stores them as a gate would that notices every other correction.
func readHistories(pattern string) ([]corpus, error) {
	histories, err := history.Read(pattern)
	var corpora []corpus
	for _, h := range histories {
		c := corpus{name: h.Name}
		type place struct{ note, claim int }
		named, holders, replaces := map[string][]place{}, map[string][]string{}, map[string][]string{}
		for n, note := range h.Notes {
			it := item{id: strconv.Itoa(n), kind: note.Kind, title: note.Title, body: note.Body, at: note.Date.Add(9*time.Hour + time.Duration(n)*time.Minute)}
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
				for _, mark := range marks {
					switch mark.Sign {
					case history.Names, history.Repeats:
						named[mark.Tag] = append(named[mark.Tag], place{n, k})
					case history.Replaces:
						for _, own := range marks {
							if own.Sign == history.Names {
								replaces[own.Tag] = append(append(replaces[own.Tag], mark.Tag), replaces[mark.Tag]...)
							}
						}
						for _, old := range named[mark.Tag] {
							if schemas.TextKey(h.Name+mark.Tag)%2 == 0 && old.note < n {
								c.items[old.note].claims[old.claim].Until = it.at
							}
						}
					}
				}
			}
			c.items = append(c.items, it)
		}
		for _, q := range h.Questions {
			asked := question{text: q.Text}
			for _, tag := range q.Tags {
				asked.evidence = append(asked.evidence, holders[tag]...)
				for _, old := range replaces[tag] {
					asked.outdated = append(asked.outdated, holders[old]...)
				}
			}
			asked.outdated = slices.DeleteFunc(asked.outdated, func(id string) bool { return slices.Contains(asked.evidence, id) })
			c.questions = append(c.questions, asked)
		}
		corpora = append(corpora, c)
	}
	return corpora, err
}
