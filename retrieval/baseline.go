package retrieval

import (
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Unrelated are sentences that have nothing to do with one another.
var Unrelated = []string{
	"The staging database is backed up every night.",
	"Maria plays the cello in a quartet.",
	"Copper conducts heat better than steel.",
	"Invoices are due within thirty days.",
	"The ferry to the island leaves at dawn.",
	"Use tabs to indent the Makefile.",
}

// Baseline returns the mean cosine between different Unrelated sentences, given two
// sets of their vectors, such as those for queries and for passages. Measuring closeness from it lets weights
// and thresholds hold across embedders.
func Baseline(first, second schemas.Vectors) float32 {
	var sum, pairs float32
	for _, one := range Unrelated {
		for _, other := range Unrelated {
			if one != other {
				sum, pairs = sum+vec.Cosine(vec.Of(first, one), vec.Of(second, other)), pairs+1
			}
		}
	}
	return sum / pairs
}
