package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

type weakCommand struct{ sources }

// Run asks each conversation its own questions, then the next one's, then
// those again with its own speakers' names, so that a name gives nothing away.
func (w *weakCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, w.sources)
	if err != nil {
		return err
	}
	conversations, err := readConversations(w.Locomo)
	if err != nil {
		return err
	}
	for i, half := range [...][]corpus{fitted.of(conversations), reported.of(conversations)} {
		var own, foreign, renamed verdicts
		for at, c := range half {
			scope, err := l.put(ctx, c.items)
			if err != nil {
				return err
			}
			other := half[(at+1)%len(half)]
			for into, questions := range map[*verdicts][]question{&own: c.questions, &foreign: other.questions, &renamed: other.questionsAbout(c)} {
				trials, err := l.ask(ctx, scope, questions)
				if err == nil {
					err = into.add(ctx, l, trials)
				}
				if err != nil {
					return err
				}
			}
		}
		fmt.Printf("%-11s called weak: own %.1f%%, another's %.1f%% (AUC %.3f), another's with these names %.1f%% (AUC %.3f)\n",
			[...]string{"first five", "the others"}[i], own.percentWeak(), foreign.percentWeak(), own.auc(foreign), renamed.percentWeak(), own.auc(renamed))
	}
	return l.models.save()
}

// questionsAbout returns the conversation's questions with the names of another's first two speakers.
func (c corpus) questionsAbout(other corpus) []question {
	names := strings.NewReplacer(c.items[0].speaker, other.items[0].speaker, c.items[1].speaker, other.items[1].speaker)
	questions := slices.Clone(c.questions)
	for i := range questions {
		questions[i].text = names.Replace(questions[i].text)
	}
	return questions
}

// verdicts is what searches said of their own results.
type verdicts struct {
	supports []float64
	weak     float64
}

func (v *verdicts) add(ctx context.Context, l *lab, trials []trial) error {
	for _, t := range trials {
		t.Limit = 10
		result, err := l.Search(ctx, t.Request)
		if err != nil {
			return err
		}
		v.supports, v.weak = append(v.supports, result.Support), v.weak+share(result.Weak)
	}
	return nil
}

func (v verdicts) percentWeak() float64 { return 100 * v.weak / float64(len(v.supports)) }

// auc is the chance that one of these searches has more support than one of the others.
func (v verdicts) auc(others verdicts) float64 {
	var wins float64
	for _, a := range v.supports {
		for _, b := range others.supports {
			wins += (share(a > b) + share(a >= b)) / 2
		}
	}
	return wins / float64(len(v.supports)*len(others.supports))
}
