package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/bench/history"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

type exportCommand struct {
	Files []string `arg:"" help:"Labelled histories."`
	Cache string   `required:"" help:"A folder in which to keep vectors between runs."`
}

// exportedHistory is what train/search/adapter.py reads.
type exportedHistory struct {
	// Notes has the text that is embedded for each current note.
	Notes   []string        `json:"notes"`
	Queries []exportedQuery `json:"queries"`
	// SingleClaims is set if each claim was stored as a note of its own.
	SingleClaims bool `json:"single_claims"`
}

// exportedQuery has, in each of its lists, a value for each note.
type exportedQuery struct {
	Text string `json:"text"`
	// Words is the points that the note gets for the query's words.
	Words    []float32 `json:"words"`
	Right    []bool    `json:"right"`
	Outdated []bool    `json:"outdated"`
}

// keptForWeights reports whether a fit-* history is among the quarter that the search adapter is not trained on.
// The weights are fitted on those, since on the others they would trust the adapter too much.
func keptForWeights(h history.History) bool { return vec.Key(h.Name)%4 == 0 }

// readForWeights returns the fit-* and tune-* histories of a folder that the search adapter is not trained on.
func readForWeights(dir string) ([]history.History, error) {
	fit, fitErr := history.Read(filepath.Join(dir, "fit-*.history"))
	tune, tuneErr := history.Read(filepath.Join(dir, "tune-*.history"))
	return append(slices.DeleteFunc(fit, func(h history.History) bool { return !keptForWeights(h) }), tune...), errors.Join(fitErr, tuneErr)
}

// Run prints two lines of JSON for each history: one as it was written, and one in single claims.
func (c *exportCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, sources{Cache: c.Cache})
	if err != nil {
		return err
	}
	*l.Weights = retrieval.Weights{}
	if err := l.Weights.Usual.UnmarshalJSON([]byte(`{"words": 2.5, "coverage": 1.5}`)); err != nil {
		return err
	}
	var histories []history.History
	for _, file := range c.Files {
		more, err := history.Read(file)
		if err != nil {
			return err
		}
		if strings.HasPrefix(filepath.Base(file), "fit-") {
			more = slices.DeleteFunc(more, keptForWeights)
		}
		histories = append(histories, more...)
	}
	for n, notes := range corporaOf(slices.Concat(histories, inSingleClaims(histories))) {
		notes.questions = append(slices.Concat(notes.questions, notes.prompts), question{text: followUps[n%len(followUps)]})
		exported, err := l.export(ctx, notes)
		if err != nil {
			return err
		}
		exported.SingleClaims = n >= len(histories)
		if err := json.NewEncoder(os.Stdout).Encode(exported); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) export(ctx context.Context, notes corpus) (exported exportedHistory, _ error) {
	trials, err := l.load(ctx, []corpus{notes})
	if err != nil {
		return exported, err
	}
	var current []schemas.ID
	for _, it := range notes.items {
		memories, err := l.store.Load(ctx, trials[0].Workspace, []schemas.ID{it.memory})
		if err != nil {
			return exported, err
		}
		if m := memories[0]; m.Status == schemas.Active {
			current, exported.Notes = append(current, m.ID), append(exported.Notes, retrieval.Texts(m)[0])
		}
	}
	for _, t := range trials {
		scored, err := l.Score(ctx, t.Request)
		if err != nil {
			return exported, err
		}
		words := map[schemas.ID]float32{}
		for _, c := range scored {
			words[c.Memory] = max(words[c.Memory], c.Score)
		}
		q := exportedQuery{Text: t.text}
		for _, memory := range current {
			q.Words = append(q.Words, words[memory])
			q.Right = append(q.Right, slices.Contains(t.evidence, l.itemIDs[memory]))
			q.Outdated = append(q.Outdated, slices.Contains(t.outdated, l.itemIDs[memory]))
		}
		// A question about the past may have no answer among the current notes.
		if len(t.evidence) == 0 || slices.Contains(q.Right, true) {
			exported.Queries = append(exported.Queries, q)
		}
	}
	return exported, nil
}
