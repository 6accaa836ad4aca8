package main

// This file pairs claims that were never meant to meet, as a large workspace does. Most pairs that
// the gate asks about are of this kind, and the first judge must learn to leave them early.

import (
	"context"
	"fmt"

	"gyrus/gate"
	"gyrus/internal/models"
)

const (
	// crowdSize claims are each paired with their crowdNearest nearest.
	crowdSize, crowdNearest = 12000, 2
	// doubtMin is the chance of "replaces" or "known" from which a pair is not plainly new.
	doubtMin = 0.1
)

// crowdPairs pairs claims by meaning. Some do contradict each other by chance,
// so unless all are wanted it keeps only the pairs that the present judges find plainly new.
func crowdPairs(set *models.Set, claims []claim, all bool) (kept []foundPair, err error) {
	claims = claims[:min(len(claims), crowdSize)]
	vectors, err := embed(set, claims)
	if err != nil {
		return nil, err
	}
	var pairs []foundPair
	for i := len(claims) / 10; i < len(claims); i++ {
		for _, n := range nearestInMeaning(vectors[i], vectors[:i])[:crowdNearest] {
			pairs = append(pairs, foundPair{source: "crowd", stored: claims[n.at], incoming: claims[i]})
		}
	}
	if all {
		return pairs, nil
	}
	doubts, err := doubtsOf(set, pairs)
	for i, doubt := range doubts {
		if doubt.replaces+doubt.known < doubtMin {
			kept = append(kept, pairs[i])
		}
	}
	return kept, err
}

// doubt is the present judges' chances for a pair.
type doubt struct{ replaces, known float64 }

func doubtsOf(set *models.Set, pairs []foundPair) ([]doubt, error) {
	questions := make([][2]string, len(pairs))
	for i, pair := range pairs {
		questions[i] = asPair(pair.stored, pair.incoming).Question()
	}
	answers, err := set.Judge(context.Background(), questions)
	if err != nil {
		return nil, fmt.Errorf("judging pairs: %w", err)
	}
	doubts := make([]doubt, len(answers))
	for i, answer := range answers {
		doubts[i].replaces, doubts[i].known = gate.Probabilities(answer)
	}
	return doubts, nil
}
