package main

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"gyrus/retrieval"
	"gyrus/schemas"
)

// fitOffers fits the weights by which hits are offered for a prompt unasked. Silence is one of each prompt's choices.
func (l *lab) fitOffers(ctx context.Context, wordsOnly bool) (retrieval.HelpSignals, error) {
	workspaces, err := l.promptedWorkspaces()
	if err != nil {
		return nil, err
	}
	var examples []example
	var names []string
	for _, s := range workspaces {
		trials, err := l.load(ctx, s.corpora)
		if err != nil {
			return nil, err
		}
		for _, t := range trials {
			if t.Limit = 0; wordsOnly {
				t.Vector = schemas.Vector{}
			}
			ids, offers, err := l.Offers(ctx, t.Request)
			if err != nil {
				return nil, err
			}
			e := example{weight: 1000 * s.weight / float64(len(trials)), candidates: make([]retrieval.Signals, 1), evidence: []bool{len(t.evidence) == 0}}
			for i, offer := range offers {
				var values retrieval.Signals
				names = slices.Sorted(maps.Keys(offer))
				for j, name := range names {
					values[j] = offer[name]
				}
				if id := l.itemIDs[ids[i]]; !slices.Contains(t.outdated, id) {
					e.candidates, e.evidence = append(e.candidates, values), append(e.evidence, slices.Contains(t.evidence, id))
				}
			}
			// If nothing that was found helps, silence is right.
			e.evidence[0] = !slices.Contains(e.evidence[1:], true)
			examples = append(examples, e)
		}
	}
	weights, byName := fitSoftmax(examples, vector{}), retrieval.HelpSignals{}
	for j, name := range names {
		byName[name] = weights[j]
	}
	return byName, nil
}

// followUps are model-written prompts that lean on the conversation, or paste an error about which nothing is stored.
var followUps = []string{
	"fix that", "run it again", "undo this", "test it", "try again", "send it", "check them", "deploy it", "why?", "change it back", "is that right?",
	"add that too", "do the rest", "update it", "explain this", "commit that", "it still fails", "continue",
	"panic: assignment to entry in nil map\n\ngoroutine 17 [running]:\nmain.(*tally).add(...)\n\t/src/tally.go:31 +0x4c\nexit status 2",
	"Traceback (most recent call last):\n  File \"plot.py\", line 8, in <module>\n    rows = load(path)\nKeyError: 'region'",
	"TypeError: Cannot read properties of undefined (reading 'length')\n    at render (list.js:42:17)\n    at processTicksAndRejections",
	"error[E0502]: cannot borrow `items` as mutable because it is also borrowed as immutable\n --> src/main.rs:14:5",
	"Exception in thread \"main\" java.lang.ArrayIndexOutOfBoundsException: Index 5 out of bounds for length 5\n\tat Grid.cell(Grid.java:22)",
}

// promptedWorkspaces returns the histories that the search adapter has not seen, with their prompts
// as questions, and variants of them that show what a match is worth in a workspace of another size.
func (l *lab) promptedWorkspaces() ([]set, error) {
	sets, err := l.sets(fitted)
	if err != nil {
		return nil, err
	}
	typed, typedErr := readForWeights(l.Histories)
	pasted, pastedErr := readForWeights(filepath.Join(l.Histories, "..", "pasted"))
	if err := errors.Join(typedErr, pastedErr); err != nil {
		return nil, err
	}
	var unanswered []question
	for _, h := range corporaOf(pasted) {
		unanswered = append(unanswered, slices.DeleteFunc(h.prompts, func(q question) bool { return len(q.evidence) > 0 })...)
	}
	own, small, large := set{weight: 1}, set{weight: 0.4}, set{weight: 0.2}
	var needless []question
	for n, h := range corporaOf(slices.Concat(typed, pasted, inSingleClaims(slices.Concat(typed, pasted)))) {
		h.questions = slices.Concat(h.prompts, h.questions[:2], []question{unanswered[n%len(unanswered)]})
		for i := range 3 {
			h.questions = append(h.questions, question{text: followUps[(3*n+i)%len(followUps)]})
		}
		own.corpora = append(own.corpora, h)
		// One small workspace has every note that helps, and the other some at random.
		for _, keep := range [...]func(int) bool{
			func(i int) bool {
				return slices.ContainsFunc(h.prompts, func(q question) bool { return slices.Contains(q.evidence, h.items[i].id) })
			},
			func(i int) bool { return i%6 == 0 },
		} {
			few := corpus{questions: h.questions}
			for i, it := range h.items {
				if it.memory = (schemas.ID{}); keep(i) {
					few.items = append(few.items, it)
				}
			}
			small.corpora = append(small.corpora, few)
		}
		for _, prompt := range h.prompts {
			needless = append(needless, question{text: prompt.text})
		}
	}
	for _, c := range sets[slices.IndexFunc(sets, func(s set) bool { return s.name == "LoCoMo Facts" })].corpora[:2] {
		c.questions = append(c.questions, needless...)
		large.corpora = append(large.corpora, c)
	}
	return []set{own, small, large}, nil
}
