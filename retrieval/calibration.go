package retrieval

import (
	"context"
	"fmt"
	"slices"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Embedder makes the vectors of queries and of stored texts.
type Embedder interface {
	EmbedQuery(ctx context.Context, query string) ([]float32, error)
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// blandQueries ask for nothing in particular. Some texts are close to all of them, and so to any query.
var blandQueries = []string{
	"what is it", "how do I do that", "who is she", "where is it", "when was that", "why did it happen", "tell me more",
	"help me with this", "write something", "what do we use", "how much is it", "which one", "is that so", "can you explain",
	"what should I do", "make a new one", "how many are there", "what happened", "give me an example", "what does he like",
}

// blandShare is how much of the bland queries' mean is taken out of a query's vector.
const blandShare = 0.5

// Calibration is what a search must know about an embedder.
type Calibration struct {
	// bland is blandShare of the mean of blandQueries' vectors.
	bland []float32
	// scale keeps the range between an unrelated and an equal text as wide as it is for the plain vector.
	scale                    float32
	baseline, storedBaseline float32
}

// Calibrate measures an embedder.
func Calibrate(ctx context.Context, embedder Embedder) (*Calibration, error) {
	embeddings, err := embedder.Embed(ctx, Unrelated)
	if err != nil {
		return nil, fmt.Errorf("calibrating the embedder: %w", err)
	}
	c, stored, queries := &Calibration{bland: make([]float32, len(embeddings[0]))}, schemas.Vectors{}, schemas.Vectors{}
	for i, query := range slices.Concat(Unrelated, blandQueries) {
		embedding, err := embedder.EmbedQuery(ctx, query)
		if err != nil {
			return nil, fmt.Errorf("calibrating the embedder: %w", err)
		}
		if key := vec.Key(query); i < len(Unrelated) {
			stored[key], queries[key] = vec.Quantize(embeddings[i]), vec.Quantize(embedding)
			continue
		}
		for j, x := range embedding[:min(len(embedding), len(c.bland))] {
			c.bland[j] += blandShare * x / float32(len(blandQueries))
		}
	}
	var lost float32
	for _, sentence := range Unrelated {
		lost += vec.Cosine(vec.Quantize(c.bland), vec.Of(stored, sentence)) / float32(len(Unrelated))
	}
	c.scale = 1 / (1 - lost)
	c.baseline, c.storedBaseline = (Baseline(queries, stored)-lost)*c.scale, Baseline(stored, stored)
	return c, nil
}

// SetVector gives a request the vector of its query, less what all queries have in common.
func (c *Calibration) SetVector(req *Request, embedding []float32) {
	specific := slices.Clone(embedding)
	for i := range specific[:min(len(specific), len(c.bland))] {
		specific[i] = (specific[i] - c.bland[i]) * c.scale
	}
	req.Vector, req.Baseline, req.StoredBaseline = vec.Quantize(specific), c.baseline, c.storedBaseline
}
