package models

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Entailment is the NLI model's reading of a premise and a hypothesis.
type Entailment struct {
	// Logits are for contradiction, entailment and neutral, in that order.
	Logits [3]float32
	// Hidden is the final state of the first token, which the logits come from.
	Hidden []float32
}

// Positions in Entailment.Logits.
const (
	labelContradiction = iota
	labelEntailment
	labelNeutral
)

// EmbedQuery returns the unit vector of a search query. It does not queue
// behind Embed or Judge.
func (s *Set) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	vectors, err := s.embed(ctx, []string{query}, true)
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// Embed returns a unit vector for each text to be stored. A text longer than
// the model's window gets the mean of its windows.
func (s *Set) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return s.embed(ctx, texts, false)
}

func (s *Set) embed(ctx context.Context, texts []string, isQuery bool) ([][]float32, error) {
	if s.endpoint != nil {
		return s.endpoint.embed(ctx, texts, isQuery)
	}
	enc, err := s.embedder.get()
	if err != nil {
		return nil, err
	}
	prefix, lane := enc.spec.PassagePrefix, s.runner.general
	if isQuery {
		prefix, lane = enc.spec.QueryPrefix, s.runner.queries
	}
	groups := make([][]sequence, len(texts))
	for i, text := range texts {
		groups[i] = enc.tokenizer.single(prefix, text)
	}
	if err := s.runner.run(ctx, lane, enc, groups); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for i, windows := range groups {
		vectors[i] = make([]float32, len(windows[0].state))
		for _, window := range windows {
			addScaled(vectors[i], window.state, float32(len(window.ids)))
		}
		normalize(vectors[i])
	}
	return vectors, nil
}

// The judge reads the first judgeSideTokens of each text, which with three
// special tokens fit its window.
const (
	judgeSideTokens = 126
	judgeWindow     = 256
)

// Judge reads each pair of a stored claim and an incoming one, and returns the
// logits that the incoming one replaces the stored one, is known from it, or is
// new, in that order. It reads only the first 126 tokens of each text. A pair's
// logits do not depend on the other pairs.
func (s *Set) Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error) {
	enc, err := s.judge.get()
	if err != nil {
		return nil, err
	}
	side := func(text string) []int {
		ids := enc.tokenizer.encode(text)
		return ids[:min(len(ids), judgeSideTokens)]
	}
	sequences := make([]sequence, len(pairs))
	for i, pair := range pairs {
		sequences[i] = enc.tokenizer.join(side(pair[0]), side(pair[1]))
	}
	if err := s.runner.run(ctx, s.runner.general, enc, [][]sequence{sequences}); err != nil {
		return nil, err
	}
	logits := make([][3]float32, len(pairs))
	for i, seq := range sequences {
		logits[i] = [3]float32(seq.logits)
	}
	return logits, nil
}

// Entail judges each pair of premise and hypothesis. A pair longer than the
// model's window is read in windows and answered by the deciding one: a
// contradiction anywhere counts, and entailment needs all of the hypothesis.
func (s *Set) Entail(ctx context.Context, pairs [][2]string) ([]Entailment, error) {
	enc, err := s.nli.get()
	if err != nil {
		return nil, err
	}
	groups := make([][]sequence, len(pairs))
	hypothesisSplit := make([]bool, len(pairs))
	for i, pair := range pairs {
		groups[i], hypothesisSplit[i] = enc.tokenizer.pair(enc.tokenizer.encode(pair[0]), enc.tokenizer.encode(pair[1]))
	}
	if err := s.runner.run(ctx, s.runner.general, enc, groups); err != nil {
		return nil, err
	}
	results := make([]Entailment, len(pairs))
	for i, windows := range groups {
		window := decidingWindow(windows, hypothesisSplit[i])
		results[i] = Entailment{Logits: [3]float32(window.logits), Hidden: window.state}
	}
	return results, nil
}

func decidingWindow(windows []sequence, hypothesisSplit bool) sequence {
	by := func(label int) func(a, b sequence) int {
		return func(a, b sequence) int { return cmp.Compare(lead(a.logits, label), lead(b.logits, label)) }
	}
	if worst := slices.MaxFunc(windows, by(labelContradiction)); lead(worst.logits, labelContradiction) > 0 {
		return worst
	}
	if hypothesisSplit {
		return slices.MinFunc(windows, by(labelEntailment))
	}
	return slices.MaxFunc(windows, by(labelEntailment))
}

// lead is how far a label's logit is above the better of the other two.
func lead(logits []float32, label int) float32 {
	return logits[label] - max(logits[(label+1)%3], logits[(label+2)%3])
}

func addScaled(sum, v []float32, scale float32) {
	for i, x := range v[:len(sum)] {
		sum[i] += x * scale
	}
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// normalize scales v to unit length, and leaves a zero vector alone.
func normalize(v []float32) {
	if length := float32(math.Sqrt(float64(dot(v, v)))); length > 0 {
		for i := range v {
			v[i] /= length
		}
	}
}
