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

type fitCuesCommand struct {
	Histories string `type:"existingdir" default:"bench/recall/testdata/histories" help:"Labelled histories of agents' notes."`
	Out       string `required:"" help:"The folder in which to write the weights."`
}

// Run fits the weights of each kind of question, and prints how well they do in cross-validation.
func (f *fitCuesCommand) Run() error {
	for _, kind := range [...]struct {
		name  string
		label func(history.History, history.Question) bool
	}{
		{"past", asksForReplaced},
		{"about_user", func(history.History, history.Question) bool { return false }},
	} {
		examples, err := readCueExamples(f.Histories, kind.name+".txt", kind.label)
		if err != nil {
			return err
		}
		count, found := crossValidateCues(examples)
		fmt.Printf("%s: finds %.0f of %d such questions, and %.0f of %d other queries\n", kind.name, found[true], count[true], found[false], count[false])
		if err := writeJSON(filepath.Join(f.Out, kind.name+"_weights.json"), fitCues(examples)); err != nil {
			return err
		}
	}
	return nil
}

// crossValidateCues counts, by label, the examples and those that are taken for the kind.
func crossValidateCues(examples []cueExample) (count map[bool]int, found map[bool]float64) {
	const folds = 5
	count, found = map[bool]int{}, map[bool]float64{}
	for fold := range folds {
		var seen []cueExample
		for i, e := range examples {
			if i%folds != fold {
				seen = append(seen, e)
			}
		}
		weights := fitCues(seen)
		for i := fold; i < len(examples); i += folds {
			count[examples[i].ofKind]++
			found[examples[i].ofKind] += share(weights.Points(examples[i].cues) > 0)
		}
	}
	return count, found
}

// cueExample is a query's cues, and whether it is of the kind that is being fitted.
type cueExample struct {
	cues   []string
	ofKind bool
}

// readCueExamples returns the model-labelled lines of a file beside the folder of histories,
// and the questions and prompts of the fit-* and tune-* histories.
func readCueExamples(dir, file string, label func(history.History, history.Question) bool) (examples []cueExample, _ error) {
	add := func(text string, ofKind bool) {
		examples = append(examples, cueExample{retrieval.Cues(text), ofKind})
	}
	lines, err := os.ReadFile(filepath.Join(dir, "..", file))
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
				add(q.Text, label(h, q))
			}
			for _, prompt := range h.Prompts {
				add(prompt.Text, false)
			}
		}
	}
	return examples, nil
}

func asksForReplaced(h history.History, q history.Question) bool {
	return slices.ContainsFunc(q.Tags, func(tag string) bool { return isReplaced(h, tag) })
}

// isReplaced reports whether a history has a note that replaces the claim with a tag.
func isReplaced(h history.History, tag string) bool {
	return slices.ContainsFunc(h.Notes, func(note history.Note) bool {
		return slices.ContainsFunc(note.Marks, func(m history.Mark) bool { return m.Sign == history.Replaces && m.Tag == tag })
	})
}

// fitCues is a logistic regression, by coordinate descent. A lasso leaves out the cues that add little.
func fitCues(examples []cueExample) retrieval.CueWeights {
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
				gradient, curvature = gradient+share(examples[i].ofKind)-chance, curvature+chance*(1-chance)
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
	byCue := retrieval.CueWeights{}
	for j, cue := range cues {
		if weight := rounded(float32(weights[j])); weight != 0 {
			byCue[cue] = weight
		}
	}
	return byCue
}
