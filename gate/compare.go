// Package gate splits text into claims and judges them against stored ones.
// Values go in and findings come out; it does no I/O.
package gate

import (
	"context"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"gyrus/schemas"
)

// The probabilities at which the gate acts.
const (
	discardAt   = 0.93
	supersedeAt = 0.94
	flagAt      = 0.55
	// A claim seldom corrects any but its nearest match, so the others need more.
	fartherSupersedeAt, fartherFlagAt = 0.975, 0.7
	// sameWordsAt is for a claim that is stored word for word under another title.
	sameWordsAt = 0.5
)

// Logits are the judge's scores for "replaces", "known" and "new".
type Logits = [3]float32

// Judge is the trained model. It reads each pair of a stored and an incoming text.
type Judge func(ctx context.Context, pairs [][2]string) ([]Logits, error)

// Pair is an incoming claim and a stored claim near it, with their memories' titles.
type Pair struct {
	Stored, Incoming           string
	StoredTitle, IncomingTitle string
	// Routines is set if the claims are the whole bodies of two Routines.
	Routines bool
	// StoredAt and IncomingAt are when each was said, which gives "yesterday" its meaning.
	StoredAt, IncomingAt time.Time
}

// Judgment is how a Pair's incoming claim stands to the stored one. It depends on nothing but the Pair.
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
	unrelated = Judgment{Finding: schemas.New, Reason: "It says something that the stored claim does not.", Certainty: 1}
	repeated  = Judgment{Finding: schemas.Known, Reason: "It repeats the stored claim word for word.", Certainty: 1}
)

// Comparer judges pairs. The zero value is ready to use, by one goroutine.
type Comparer struct {
	keys map[string]string
}

// Key is Normalize, remembered.
func (c *Comparer) Key(claim string) string {
	key, ok := c.keys[claim]
	if !ok {
		if c.keys == nil {
			c.keys = map[string]string{}
		}
		key = Normalize(claim)
		c.keys[claim] = key
	}
	return key
}

// Repeats reports whether the incoming claim is the stored one, word for word,
// under a title that cannot give it another subject.
func (c *Comparer) Repeats(pair Pair) bool {
	p := pair.withOwnTitles()
	if !c.sameWords(p) || p.onOtherDays() {
		return false
	}
	return p.StoredTitle == "" || p.IncomingTitle == "" || maps.Equal(termsOf(p.StoredTitle), termsOf(p.IncomingTitle))
}

// sameWords also holds for a few words or more cut out of the stored claim, as a search hit's snippet may be.
func (c *Comparer) sameWords(p Pair) bool {
	words := strings.Trim(p.Incoming, "… ")
	return c.Key(p.Stored) == c.Key(p.Incoming) || isExcerpt(p.Incoming) && strings.Count(words, " ") >= 2 && strings.Contains(p.Stored, words)
}

func isExcerpt(claim string) bool {
	return strings.HasPrefix(claim, "…") || strings.HasSuffix(claim, "…")
}

// Compare judges each pair, and asks the judge once for all. With a nil judge it finds exact repeats only.
func (c *Comparer) Compare(ctx context.Context, judge Judge, pairs []Pair) ([]Judgment, error) {
	judgments := make([]Judgment, len(pairs))
	var asked []int
	var readings []reading
	var questions [][2]string
	for i, pair := range pairs {
		judgments[i] = unrelated
		if c.Repeats(pair) {
			judgments[i] = repeated
		} else if judge != nil {
			r := read(pair)
			asked, readings, questions = append(asked, i), append(readings, r), append(questions, r.question)
		}
	}
	if len(asked) == 0 {
		return judgments, nil
	}
	answers, err := judge(ctx, questions)
	if err != nil {
		return nil, fmt.Errorf("judging claims: %w", err)
	}
	for n, i := range asked {
		judgments[i] = c.decide(readings[n], answers[n])
	}
	return judgments, nil
}

// decide turns the judge's answer into a finding, unless an exact comparison forbids it.
func (c *Comparer) decide(r reading, answer Logits) Judgment {
	replaces, known := Probabilities(answer)
	if c.sameWords(r.Pair) {
		// Only the titles or the days can tell the claims apart.
		if known >= sameWordsAt && !r.onOtherDays() {
			return Judgment{Finding: schemas.Known, Reason: r.whyKnown(), Certainty: known}
		}
		return unrelated
	}
	if r.Routines && r.changesExactDetail() {
		// The judge takes the steps to be the same, so this is another version of them.
		replaces, known = replaces+known, 0
	}
	switch {
	case known >= discardAt && !r.incomingCut && !r.addsExactDetail() && !strings.EqualFold(c.Key(r.Stored), c.Key(r.Incoming)):
		return Judgment{schemas.Known, r.whyKnown(), known, replaces}
	case replaces >= supersedeAt && !r.storedCut:
		return Judgment{schemas.Contradiction, r.whyReplaced(), replaces, replaces}
	case replaces >= flagAt:
		return Judgment{schemas.Possible, r.whyReplaced(), replaces, replaces}
	}
	return Judgment{schemas.New, unrelated.Reason, 1 - replaces, replaces}
}

// Probabilities returns how likely the judge finds it that the incoming claim replaces the stored one, and that it is known.
func Probabilities(logits Logits) (replaces, known float64) {
	var odds [3]float64
	for i, logit := range logits {
		odds[i] = math.Exp(float64(logit))
	}
	sum := odds[0] + odds[1] + odds[2]
	return odds[0] / sum, odds[1] / sum
}
