package main

// This file varies the titles of pairs, so that the judge cannot guess a label from them.

import (
	"fmt"
	"strings"

	"gyrus/internal/text"
)

// vagueTitles name no subject that a sentence could be about instead of its own.
var vagueTitles = strings.Split("Notes,Note,Fact,Update,Memory,Learning,Info,Misc,Correction,Reminder,Session,Daily log,Context,Summary,Details,Entry,"+
	"Old,New,First,Second,Overview,Decisions,Setup,Config,Basics,Background,Chat,Standup,Changes,Findings,Small stuff,Today,This week,Status,Facts,"+
	"Things to know,Housekeeping,Follow-up,Recap,Conventions,Profile,Admin,Planning,Gotchas,Meeting,activeContext,MEMORY.md,Odds and ends", ",")

// namesSubject guesses whether a claim is long enough to mean the same under any title.
func namesSubject(c claim) bool {
	return strings.Count(c.text, " ") >= 6 && !strings.Contains(c.text, "\n")
}

// retitle gives a pair no titles, one title for both, or one each.
func (p *printer) retitle(stored, incoming *claim) {
	switch chance := p.random.IntN(10); {
	case chance < 3:
		stored.title, incoming.title = "", ""
	case chance == 3:
		stored.title, incoming.title = p.titleFor(stored.text), ""
	case chance < 6:
		stored.title = p.titleFor(stored.text)
		incoming.title = stored.title
	default:
		stored.title, incoming.title = p.titleFor(stored.text), p.titleFor(incoming.text)
	}
}

// titleFor returns a vague title, or a few of a sentence's own words.
func (p *printer) titleFor(sentence string) string {
	var words []string
	for _, at := range text.Words(sentence) {
		if word := at.Of(sentence); !text.IsStopWord(strings.ToLower(word)) && !text.IsDigit(word[0]) {
			words = append(words, word)
		}
	}
	switch chance := p.random.IntN(10); {
	case chance == 0:
		const numbered = 16 // "Note 3", but not "Overview 3"
		return fmt.Sprint(vagueTitles[p.random.IntN(numbered)], " ", 1+p.random.IntN(12))
	case chance < 5 || len(words) < 2:
		return vagueTitles[p.random.IntN(len(vagueTitles))]
	}
	start := p.random.IntN(len(words)/2 + 1)
	title := strings.Join(words[start:min(len(words), start+1+p.random.IntN(3))], " ")
	if title[0] < 0x80 {
		title = strings.ToUpper(title[:1]) + title[1:]
	}
	return title
}
