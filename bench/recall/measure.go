package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gyrus/retrieval"
	"gyrus/schemas"
)

type measureCommand struct {
	sources
	Only   []string `help:"Only these sets, by name."`
	Fitted bool     `help:"Measure on the half that the weights were fitted on."`
}

// Run prints, for each set, how well the search does, then the search without an embedder, then BM25 alone.
func (m *measureCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, m.sources)
	if err != nil {
		return err
	}
	sets, err := m.sets(half(m.Fitted))
	if err != nil {
		return err
	}
	for _, s := range sets {
		if len(m.Only) > 0 && !slices.Contains(m.Only, s.name) {
			continue
		}
		var examples, wordExamples []example
		if s.kind == workingChats && !m.Fitted {
			if examples, wordExamples, err = l.examples(ctx); err != nil {
				return err
			}
		}
		var search, wordsOnly, bm25 tally
		for _, c := range s.corpora {
			trials, err := l.load(ctx, []corpus{c})
			if *l.Weights = *retrieval.DefaultWeights(); examples != nil {
				*l.Weights = retrieval.Weights{Usual: fitWithout(examples, c), WordsOnly: fitWithout(wordExamples, c)}
			}
			for _, t := range trials {
				err = cmp.Or(err, l.count(ctx, &search, t, l.search))
				t.Vector = schemas.Vector{}
				err = cmp.Or(err, l.count(ctx, &wordsOnly, t, l.search), l.count(ctx, &bm25, t, l.bm25))
			}
			if err != nil {
				return err
			}
		}
		fmt.Printf("%-26s %v\n  %-24s %v\n  %-24s %v\n", s.name, search, "no embedder", wordsOnly, "BM25", bm25)
	}
	return nil
}

// fitWithout returns the weights that a fit gives without one corpus's questions.
func fitWithout(examples []example, c corpus) retrieval.Signals {
	return fitRanking(slices.DeleteFunc(slices.Clone(examples), func(e example) bool {
		return slices.ContainsFunc(c.questions, func(q question) bool { return q.text == e.question })
	}))
}

func (l *lab) count(ctx context.Context, sum *tally, t trial, find func(context.Context, retrieval.Request) ([]schemas.ID, error)) error {
	ids, err := find(ctx, t.Request)
	hits := make([]string, len(ids))
	for i, id := range ids {
		hits[i] = l.itemIDs[id]
	}
	sum.add(t.question, hits)
	return err
}

func (l *lab) search(ctx context.Context, req retrieval.Request) (ids []schemas.ID, err error) {
	found, err := l.Search(ctx, req)
	for _, h := range found.Hits {
		ids = append(ids, h.Memory.ID)
	}
	return ids, err
}

// bm25 ranks memories by their best passage's BM25 score, and by nothing else.
func (l *lab) bm25(ctx context.Context, req retrieval.Request) (ids []schemas.ID, err error) {
	searcher := l.Searcher
	searcher.Weights = new(retrieval.Weights)
	if err := searcher.Weights.WordsOnly.UnmarshalJSON([]byte(`{"words": 1}`)); err != nil {
		return nil, err
	}
	ranked, err := searcher.Score(ctx, req)
	for _, c := range ranked {
		if len(ids) < req.Limit && !slices.Contains(ids, c.Memory) {
			ids = append(ids, c.Memory)
		}
	}
	return ids, err
}
