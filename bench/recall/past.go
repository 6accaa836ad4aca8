package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/bench/history"
	"gyrus/retrieval"
)

type fitPastCommand struct {
	Histories string `type:"existingdir" default:"bench/recall/testdata/histories" help:"Labelled histories of agents' notes."`
	Out       string `required:"" help:"The folder in which to write the weights."`
}

// Run fits the weights, and prints how well they do in cross-validation.
func (f *fitPastCommand) Run() error {
	examples, err := readPastExamples(f.Histories)
	if err != nil {
		return err
	}
	const folds = 5
	count, found := map[bool]int{}, map[bool]float64{}
	for fold := range folds {
		var seen []pastExample
		for i, e := range examples {
			if i%folds != fold {
				seen = append(seen, e)
			}
		}
		weights := fitPast(seen)
		for i := fold; i < len(examples); i += folds {
			count[examples[i].past]++
			found[examples[i].past] += share(weights.Points(examples[i].cues) > 0)
		}
	}
	fmt.Printf("finds %.0f of %d questions about the past, and %.0f of %d other queries\n", found[true], count[true], found[false], count[false])
	return writeJSON(filepath.Join(f.Out, "past_weights.json"), fitPast(examples))
}

// pastExample is a query's cues, and whether it asks how things used to be.
type pastExample struct {
	cues []string
	past bool
}

// readPastExamples returns the model-labelled lines of past.txt, beside the folder of histories,
// and the questions and prompts of the fit-* and tune-* histories.
func readPastExamples(dir string) (examples []pastExample, _ error) {
	add := func(text string, past bool) {
		examples = append(examples, pastExample{retrieval.PastCues(text), past})
	}
	lines, err := os.ReadFile(filepath.Join(dir, "..", "past.txt"))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(lines)) {
		add(strings.TrimSpace(line[1:]), line[0] == '+')
	}
	for _, files := range [...]string{"fit-*.history", "tune-*.history"} {
		histories, err := history.Read(filepath.Join(dir, files))
		if err != nil {
			return nil, err
		}
		for _, h := range histories {
			for _, q := range h.Questions {
				add(q.Text, slices.ContainsFunc(q.Tags, func(tag string) bool { return isReplaced(h, tag) }))
			}
			for _, prompt := range h.Prompts {
				add(prompt.Text, false)
			}
		}
	}
	return examples, nil
}

// isReplaced reports whether a history has a note that replaces the claim with a tag.
func isReplaced(h history.History, tag string) bool {
	return slices.ContainsFunc(h.Notes, func(note history.Note) bool {
		return slices.ContainsFunc(note.Marks, func(m history.Mark) bool { return m.Sign == history.Replaces && m.Tag == tag })
	})
}

// fitPast is a logistic regression, by coordinate descent. A lasso leaves out the cues that add little.
func fitPast(examples []pastExample) retrieval.PastWeights {
	const sweeps, lasso, ridge = 200, 0.2, 0.1
	having := map[string][]int{}
	var cues []string
	for i, e := range examples {
		for _, cue := range e.cues {
			if having[cue] = append(having[cue], i); len(having[cue]) == 2 {
				cues = append(cues, cue)
			}
		}
	}
	weights, points := make([]float64, len(cues)), make([]float64, len(examples))
	for range sweeps {
		for j, cue := range cues {
			gradient, curvature := -ridge*weights[j], ridge
			for _, i := range having[cue] {
				chance := 1 / (1 + math.Exp(-points[i]))
				gradient, curvature = gradient+share(examples[i].past)-chance, curvature+chance*(1-chance)
			}
			free := weights[j] + gradient/curvature
			change := math.Copysign(max(math.Abs(free)-lasso/curvature, 0), free) - weights[j]
			// Newton's method overshoots from far away.
			change = min(max(change, -0.5), 0.5)
			weights[j] += change
			for _, i := range having[cue] {
				points[i] += change
			}
		}
	}
	byCue := retrieval.PastWeights{}
	for j, cue := range cues {
		if weight := rounded(float32(weights[j])); weight != 0 {
			byCue[cue] = weight
		}
	}
	return byCue
}
