package models

import (
	"context"
	"math"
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
