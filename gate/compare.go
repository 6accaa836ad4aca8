// Package gate splits text into claims and judges them against stored ones.
// Values go in and findings come out; it does no I/O.
package gate

import (
	"context"
	"slices"
	"strings"
	"time"

	"gyrus/gate/classifier"
	"gyrus/gate/evidence"
	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

// The probabilities at which the gate acts.
const (
	discardAt   = 0.85
	supersedeAt = 0.84
	flagAt      = 0.27
	// A pair is left as new at these probabilities: by its words alone, and after the first question.
	wordsSettleAt   = 0.97
	glanceSettlesAt = 0.88
)

// claimBytesMax is the length of the longest claim that is judged by more than exact repetition.
const claimBytesMax = 600

// Entailment is the NLI model's logits for contradiction, entailment and neutral.
type Entailment = evidence.Logits

// Entailer reads each pair of premise and hypothesis.
type Entailer func(ctx context.Context, pairs [][2]string) ([]Entailment, error)

// Pair is an incoming claim and a stored claim near it, with their memories' titles.
type Pair struct {
	Stored, Incoming           string
	StoredTitle, IncomingTitle string
	// StoredAt and IncomingAt are when each was said, which gives "yesterday" its meaning.
	StoredAt, IncomingAt time.Time
	// Closeness is (cosine - b)/(1 - b), where b is the embedder's mean cosine
	// between unrelated sentences. It only serves to skip hopeless pairs.
	Closeness float32
}

// Judgment is how a Pair's incoming claim stands to the stored one.
type Judgment struct {
	Finding schemas.Finding
	// Reason is one plain sentence for a person.
	Reason string
	// Certainty is the estimated probability of the finding, from 0 to 1.
	Certainty float64
	// Replacing is the probability that the incoming claim replaces the stored one, whatever the finding.
	Replacing float64
}

var (
	unrelated = Judgment{schemas.New, "It says something that the stored claim does not.", 1, 0}
	repeated  = Judgment{schemas.Known, "It repeats the stored claim word for word.", 1, 0}
)

// Comparer judges pairs, and parses each claim only once. The zero value is
// ready to use, by one goroutine.
type Comparer struct {
	keys   map[string]string
	claims map[string]*evidence.Claim
}

// Key is Normalize, remembered.
func (c *Comparer) Key(text string) string { return remember(&c.keys, text, Normalize) }

func (c *Comparer) claim(text string) *evidence.Claim {
	return remember(&c.claims, text, evidence.NewClaim)
}

func remember[T any](made *map[string]T, text string, build func(string) T) T {
	value, ok := (*made)[text]
	if !ok {
		if *made == nil {
			*made = map[string]T{}
		}
		value = build(text)
		(*made)[text] = value
	}
	return value
}

// Repeats reports whether the incoming claim is the stored one, word for word and about the same subject.
func (c *Comparer) Repeats(pair Pair) bool {
	if c.Key(pair.Stored) != c.Key(pair.Incoming) && !excerpts(pair.Incoming, pair.Stored) {
		return false
	}
	_, _, titles := pair.underTitles()
	return titles == oneSubject && !pair.onOtherDays()
}

// onOtherDays reports whether the claims count dates from when they were said, and so mean different ones.
func (p Pair) onOtherDays() bool {
	meant := func(text string, at time.Time) (periods []schemas.Period) {
		for _, mention := range dates.Find(text, at.UTC()) {
			if mention.Relative {
				periods = append(periods, schemas.Period(mention.Period))
			}
		}
		return periods
	}
	stored, incoming := meant(p.Stored, p.StoredAt), meant(p.Incoming, p.IncomingAt)
	return len(stored) > 0 && slices.ContainsFunc(incoming, func(period schemas.Period) bool { return !slices.Contains(stored, period) })
}

// isExcerpt reports whether a text is cut off at an end, as a search hit's snippet may be.
func isExcerpt(text string) bool {
	return strings.HasPrefix(text, "…") || strings.HasSuffix(text, "…")
}

// excerpts reports whether a text is a few words or more cut out of a claim.
func excerpts(text, claim string) bool {
	words := strings.Trim(text, "… ")
	return isExcerpt(text) && strings.Count(words, " ") >= 2 && strings.Contains(claim, words)
}

// Compare judges each pair. With a nil entail it finds exact repeats only.
//
// A pair goes through ever dearer steps until one settles it: exact repetition,
// likeness, rules, a classifier of the words, one question to the NLI model,
// and last the other questions.
func (c *Comparer) Compare(ctx context.Context, entail Entailer, pairs []Pair) ([]Judgment, error) {
	judgments := make([]Judgment, len(pairs))
	var open []*inquiry
	for i, pair := range pairs {
		judgments[i] = unrelated
		if c.Repeats(pair) {
			judgments[i] = repeated
		} else if entail != nil && isProse(pair.Stored) && isProse(pair.Incoming) {
			open = append(open, &inquiry{Pair: pair, judgment: &judgments[i]})
		}
	}
	open = slices.DeleteFunc(c.shortlist(open), c.settleByWords)
	if err := ask(ctx, entail, open, func(questions [][2]string) [][2]string { return questions[:1] }); err != nil {
		return nil, err
	}
	open = slices.DeleteFunc(open, func(q *inquiry) bool { return q.input.AtAGlance(q.answers[0]).New >= glanceSettlesAt })
	if err := ask(ctx, entail, open, func(questions [][2]string) [][2]string { return questions[1:] }); err != nil {
		return nil, err
	}
	for _, q := range open {
		*q.judgment = byOdds(q.alignment, q.input.WithAnswers(q.answers)).within(q.Pair, q.titles)
	}
	return judgments, nil
}

func isProse(claim string) bool { return len(claim) <= claimBytesMax && !hasFence(claim) }

// byRules judges what needs no estimate, and all text in languages that the models do not know.
func (c *Comparer) byRules(stored, incoming string, a *evidence.Alignment) (judgment Judgment, certain bool) {
	switch foreign := a.Stored.Foreign || a.Incoming.Foreign; {
	case c.Key(stored) == c.Key(incoming):
		return repeated, true
	case strings.EqualFold(c.Key(stored), c.Key(incoming)): // They differ in letter case where it counts.
		return Judgment{schemas.Possible, "It differs from the stored claim in letter case alone.", 0.5, 0.5}, true
	case a.Apart():
		return unrelated, true
	case a.Equal() && !foreign:
		return Judgment{schemas.Known, a.WhyKnown(), 1, 0}, true
	case foreign && a.OnlyValueChanged():
		return Judgment{schemas.Possible, a.WhyOpposed(), 0.5, 0.5}, true
	default:
		return unrelated, foreign
	}
}

func byOdds(a *evidence.Alignment, odds classifier.Odds) Judgment {
	switch {
	case odds.Known >= discardAt && a.Addition() == "":
		return Judgment{schemas.Known, a.WhyKnown(), odds.Known, odds.Contradicts}
	case !a.Related():
	case odds.Contradicts >= supersedeAt && !a.MayCoexist():
		return Judgment{schemas.Contradiction, a.WhyOpposed(), odds.Contradicts, odds.Contradicts}
	case odds.Contradicts >= flagAt:
		return Judgment{schemas.Possible, a.WhyOpposed(), odds.Contradicts, odds.Contradicts}
	}
	return Judgment{schemas.New, unrelated.Reason, odds.New, odds.Contradicts}
}

// within returns the judgment as far as the pair's titles and times let it stand.
func (j Judgment) within(pair Pair, titles subjects) Judgment {
	switch {
	case j.Finding == schemas.Known && pair.onOtherDays():
		return unrelated
	case titles == oneSubject:
		return j
	case j.Finding == schemas.Contradiction || j.Finding == schemas.Possible && j.Certainty >= 0.5:
		return Judgment{schemas.Possible, j.Reason + " Its title may name another subject.", j.Certainty / 2, j.Certainty / 2}
	}
	return unrelated
}
