package chat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// sourcesOf returns the items' ids, and for each File the place of the sentence that best fits the message.
func sourcesOf(message string, items []schemas.PacketItem) (ids []schemas.ID, places []*schemas.Place) {
	for _, item := range items {
		if item.Place != nil {
			item.Place = new(*item.Place)
			item.Place.Offset += text.BestSentence(strings.Trim(item.Text, "…"), message).Start
		}
		ids, places = append(ids, item.ID), append(places, item.Place)
	}
	return ids, places
}

// noteWhatItDrewOn decides which memories, when forgotten, take an LLM's answer with them. Those are the ones that it
// cites, and since an LLM may restate without citing, any other from which it has a word that the cited ones and the message lack.
func noteWhatItDrewOn(e *store.Exchange, message string, items []schemas.PacketItem, history []store.Exchange) {
	asked, unexplained := text.StemsOf(message), text.StemsOf(marker.ReplaceAllString(e.Answer, " "))
	unexplained.Remove(asked)
	for _, number := range e.Cited {
		unexplained.Remove(text.StemsOf(items[number-1].Title, items[number-1].Text))
	}
	for i, item := range items {
		own := text.StemsOf(item.Text)
		quotedInMessage := asked.Shared(own) == len(own)
		if !slices.Contains(e.Cited, i+1) && !quotedInMessage && unexplained.Shared(text.StemsOf(item.Title, item.Text)) == 0 {
			e.Sources[i], e.Places[i] = schemas.ID{}, nil
		}
	}
	for _, earlier := range history {
		if unexplained.Shared(text.StemsOf(earlier.Message, earlier.Answer)) > 0 {
			e.Echoes = slices.Concat(e.Echoes, earlier.Sources, earlier.Echoes)
		}
	}
	slices.SortFunc(e.Echoes, schemas.ID.Compare)
	e.Echoes = slices.Compact(e.Echoes)
}

// hasProse reports whether an item says anything. A note may be empty, or only a heading.
func hasProse(item schemas.PacketItem) bool {
	return item.Place == nil || slices.ContainsFunc(markdown.Outline(strings.Trim(item.Text, "…")), func(block markdown.Block) bool {
		return block.Kind != markdown.Heading && block.Kind != markdown.Comment
	})
}

// worthQuoting returns the best item, and the next few that share at least half as many words with the message.
func worthQuoting(message string, items []schemas.PacketItem) (kept []schemas.PacketItem) {
	asked, best := text.StemsOf(message), 0
	for i, item := range items[:min(len(items), passagesShown)] {
		shared := asked.Shared(text.StemsOf(item.Title, item.Text))
		if i == 0 {
			best = shared
		}
		if 2*shared >= best {
			kept = append(kept, item)
		}
	}
	return kept
}

var startsBlock = regexp.MustCompile("^…?(#{1,6} |[-*+>] |\\d+[.)] |\\||```)")

// numbered puts its number before a passage, in a way that keeps the passage's Markdown whole.
func numbered(number int, passage string) string {
	if startsBlock.MatchString(passage) {
		passage = "\n\n" + strings.TrimPrefix(passage, "…")
	} else {
		passage = " " + passage
	}
	if strings.Count(passage, "```")%2 == 1 {
		passage += "\n```" // It was cut inside a block of code.
	}
	return fmt.Sprintf("[%d]%s", number, passage)
}
