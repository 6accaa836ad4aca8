package upkeep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gyrus/engine/change"
	"gyrus/gate"
	"gyrus/internal/digest"
	"gyrus/internal/extract"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// promptMax is the most characters of one memory that the LLM is sent.
const promptMax = 2000

const extractionPrompt = `You label numbered notes from a memory store. Answer in this shape:
{"notes": [{"number": 1, "entities": ["..."], "domain": "...", "commitments": ["..."], "edges": [{"from": "...", "relation": "...", "to": "..."}]}]}
entities: the people, organizations, places, products and systems that the note names, spelt as it spells them.
domain: its subject area, in one or two lower-case words.
commitments: each sentence, copied exactly, in which someone takes on a definite task that is not done yet.
edges: how one sentence relates two of the entities, from the one that it names first. relation is a verb such as works_at or owned_by.`

// enrich adds what the LLM finds to what the rules found. An entity or a
// commitment counts only if it is in the memory's own text.
func (s *Service) enrich(ctx context.Context, readings []*reading) {
	if !s.llmReady() {
		return
	}
	var input strings.Builder
	for i, r := range readings {
		fmt.Fprintf(&input, "%d. %s\n", i+1, text.Shorten(fullText(r.memory), promptMax))
	}
	var answer struct {
		Notes []struct {
			Number      int         `json:"number"`
			Entities    []string    `json:"entities"`
			Domain      string      `json:"domain"`
			Commitments []string    `json:"commitments"`
			Edges       []namedEdge `json:"edges"`
		} `json:"notes"`
	}
	if !s.ask(ctx, extractionPrompt, input.String(), &answer) {
		return
	}
	for _, labels := range answer.Notes[:min(len(answer.Notes), len(readings))] {
		if labels.Number < 1 || labels.Number > len(readings) {
			continue
		}
		r := readings[labels.Number-1]
		r.addEntities(labels.Entities)
		r.addCommitments(labels.Commitments)
		r.nameEdges(labels.Edges)
		if domain := change.Folded(labels.Domain); isDomain(domain) {
			r.domain = domain
		}
	}
}

func (r *reading) addEntities(names []string) {
	const entityMax = 80
	content := change.Folded(fullText(r.memory))
	for _, name := range names[:min(len(names), extract.EntitiesMax)] {
		name = text.OneLine(name)
		grounded := len(name) > 1 && len(name) <= entityMax && strings.Contains(content, change.Folded(name))
		if grounded && fit(name) && !containsFold(r.entities, name) {
			r.entities = append(r.entities, name)
		}
	}
}

func (r *reading) addCommitments(sentences []string) {
	for _, sentence := range sentences[:min(len(sentences), extract.CommitmentsMax)] {
		c, ok := r.text.CommitmentIn(sentence, r.memory.OccurredAt)
		if ok && r.memory.Kind != schemas.Routine && !r.memory.IsTranscript() {
			r.commit(c)
		}
	}
}

func isDomain(text string) bool {
	const domainMax = 40
	return text != "" && len(text) <= domainMax && strings.Count(text, " ") < 3 && fit(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '-' })
}

// fit reports whether the gate has nothing against storing a model's words.
func fit(text string) bool {
	return !strings.ContainsRune(text, 0) && gate.Screen(schemas.Moment, "", text) == ""
}

const consolidationPrompt = `The numbered events below resemble each other. If they show something of lasting use, state it.
Answer in this shape: {"kind": "semantic", "title": "...", "body": "..."}
kind is "semantic" for something that is true, or "procedural" for how to deal with it, with numbered steps.
The body has at most 80 words, stands alone, and says only what the events show.
If they show nothing of lasting use, answer {"kind": "none"}.`

// generalize words a proposal. It reports false if the LLM sees nothing worth proposing.
func (s *Service) generalize(ctx context.Context, r reader, episodes []*digest.Note) (schemas.Learning, bool) {
	const titleMax, bodyMax = 120, 1500
	var input strings.Builder
	for i, n := range episodes {
		fmt.Fprintf(&input, "%d. (%s) %s %s\n", i+1, n.At.Format("2 Jan 2006"), n.Title, n.Prose())
	}
	var answer struct {
		Kind  string `json:"kind"`
		Title string `json:"title"`
		Body  string `json:"body"`
	}
	if s.ask(ctx, consolidationPrompt, input.String(), &answer) {
		if answer.Kind == "none" {
			return schemas.Learning{}, false
		}
		kind, _ := parse.Kind(answer.Kind)
		title := text.Shorten(answer.Title, titleMax)
		if kind.HasClaims() && title != "" && strings.TrimSpace(answer.Body) != "" && len(answer.Body) <= bodyMax &&
			fit(title+answer.Body) && gate.Screen(kind, title, answer.Body) == "" {
			return schemas.Learning{Kind: string(kind), Title: title, Body: answer.Body}, true
		}
	}
	title, body := r.Pattern(episodes)
	return schemas.Learning{Kind: string(schemas.Fact), Title: title, Body: body}, true
}

const headlinePrompt = `Below is a weekly briefing from someone's memory store. Write its headline: one or two plain sentences,
at most 45 words, on what mattered most and what needs attention. Say only what the briefing says.
Answer in this shape: {"headline": "..."}`

// headline asks the LLM for a better one. It cites every memory that the LLM saw words of.
func (s *Service) headline(ctx context.Context, b schemas.Briefing) (item schemas.BriefingItem, ok bool) {
	const headlineMax = 400
	var input strings.Builder
	for _, p := range parts(&b) {
		if p.name == "connection" || p.name == "pearl" {
			continue
		}
		for _, line := range *p.items {
			fmt.Fprintf(&input, "%s: %s %s\n", p.name, line.Title, line.Text)
			item.MemoryIDs = append(item.MemoryIDs, line.MemoryIDs...)
		}
	}
	var answer struct {
		Headline string `json:"headline"`
	}
	if input.Len() == 0 || !s.ask(ctx, headlinePrompt, input.String(), &answer) {
		return item, false
	}
	slices.SortFunc(item.MemoryIDs, schemas.ID.Compare)
	item.Text, item.MemoryIDs = text.Shorten(answer.Headline, headlineMax), slices.Compact(item.MemoryIDs)
	return item, item.Text != "" && fit(answer.Headline)
}
