package models

// This file has the gate's two judges. The first, a small one, reads every pair. The second is
// four times its size, and reads only the few pairs that the first does not find plainly new.

import (
	"context"
	"errors"
	"slices"
)

// The judges read the first judgeSideTokens of each text, which with three
// special tokens fit their window.
const (
	judgeSideTokens = 126
	judgeWindow     = 256
	judgeLabels     = 3
)

const (
	// The second judge reads a pair from these log-odds of the first, each against "new".
	secondIfReplaces, secondIfKnown = -3, -0.5
	// From secondIfShared, one or two words decide, and the second judge reads the pair whatever the first says.
	secondIfShared = 0.8
	// firstShare is the first judge's part in the logits of a pair that both have read.
	firstShare = 0.3
	// aloneScale tempers the first judge, which is too sure of itself, when it must decide alone.
	aloneScale = 0.7
	// secondCost is how many tokens the first judge reads in the time that the second takes for one.
	secondCost = 4
)

// ErrOverLimit says that judging would take more than is allowed, as by WithLimit.
var ErrOverLimit = errors.New("there is too much to judge at once")

type limitKey struct{}

// WithLimit has Judge ask take before each judge starts, with its work in tokens of the first.
func WithLimit(ctx context.Context, take func(tokens int) bool) context.Context {
	return context.WithValue(ctx, limitKey{}, take)
}

// Judge reads each pair of a stored claim and an incoming one, and returns the
// logits that the incoming one replaces the stored one, is known from it, or is
// new, in that order. It reads only the first 126 tokens of each text. A pair's
// logits do not depend on the other pairs.
//
// If the second judge has failed to load, the first decides alone.
func (s *Set) Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error) {
	first, err := s.judge.get()
	if err != nil {
		return nil, err
	}
	second, err := s.secondJudge.get()
	if err != nil && s.secondJudge.failure.Load() == nil {
		return nil, err
	}
	sequences := make([]sequence, len(pairs))
	for i, pair := range pairs {
		sequences[i] = encodePair(first.tokenizer, pair)
	}
	logits, err := s.read(ctx, first, sequences)
	if err != nil {
		return nil, err
	}
	if second == nil {
		for i, l := range logits {
			logits[i] = [3]float32{aloneScale * l[0], aloneScale * l[1], aloneScale * l[2]}
		}
		return logits, nil
	}
	var doubted []int
	var again []sequence
	for i := range logits {
		if replaces, known, fresh := logits[i][0], logits[i][1], logits[i][2]; replaces-fresh >= secondIfReplaces || known-fresh >= secondIfKnown || sequences[i].shared >= secondIfShared {
			doubted, again = append(doubted, i), append(again, sequence{ids: sequences[i].ids})
		}
	}
	reread, err := s.read(ctx, second, again)
	if err != nil {
		return nil, err
	}
	for n, i := range doubted {
		for label, logit := range reread[n] {
			logits[i][label] = firstShare*logits[i][label] + (1-firstShare)*logit
		}
	}
	return logits, nil
}

func encodePair(t *tokenizer, pair [2]string) sequence {
	stored, incoming := t.encode(pair[0]), t.encode(pair[1])
	stored, incoming = stored[:min(len(stored), judgeSideTokens)], incoming[:min(len(incoming), judgeSideTokens)]
	seq := t.pair(stored, incoming)
	seq.shared, seq.groups = sharedTokens(stored, incoming), groupTokens(seq.ids, len(stored)+2)
	return seq
}

// sharedTokens returns the share of two texts' different tokens that both have.
func sharedTokens(a, b []int) float32 {
	distinct := func(tokens []int) int { return len(slices.Compact(slices.Sorted(slices.Values(tokens)))) }
	total := distinct(a) + distinct(b)
	return 2 * float32(total-distinct(slices.Concat(a, b))) / float32(max(total, 1))
}

// read returns one judge's logits for each sequence.
func (s *Set) read(ctx context.Context, judge *encoder, sequences []sequence) ([][3]float32, error) {
	lane, cost, tokens := s.runner.general, 1, 0
	if mapping := judge.pack.mapping; mapping != nil && len(sequences) > 0 {
		if err := mapping.enter(); err != nil {
			return nil, err
		}
		defer mapping.leave()
		lane, cost = s.runner.streamed, secondCost
	}
	for _, seq := range sequences {
		tokens += len(seq.ids)
	}
	if take, limited := ctx.Value(limitKey{}).(func(int) bool); limited && !take(cost*tokens) {
		return nil, ErrOverLimit
	}
	if err := s.runner.run(ctx, lane, judge, [][]sequence{sequences}); err != nil {
		return nil, err
	}
	logits := make([][3]float32, len(sequences))
	for i, seq := range sequences {
		logits[i] = [3]float32(seq.logits)
	}
	return logits, nil
}
