package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gyrus/internal/models"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// embed returns the vector of each claim's text.
func embed(set *models.Set, claims []claim) ([]schemas.Vector, error) {
	texts := make([]string, len(claims))
	for i, c := range claims {
		texts[i] = c.text
	}
	embedded, err := set.Embed(context.Background(), texts)
	if err != nil {
		return nil, fmt.Errorf("embedding claims: %w", err)
	}
	vectors := make([]schemas.Vector, len(embedded))
	for i, values := range embedded {
		vectors[i] = vec.Quantize(values)
	}
	return vectors, nil
}

// nearestInMeaning returns the positions of stored vectors, the nearest to one first.
func nearestInMeaning(vector schemas.Vector, stored []schemas.Vector) (all []neighbour) {
	for at, old := range stored {
		all = append(all, neighbour{at: at, score: float64(vec.Cosine(vector, old))})
	}
	slices.SortStableFunc(all, func(a, b neighbour) int { return cmp.Compare(b.score, a.score) })
	return all
}
