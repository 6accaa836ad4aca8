// Package termcount keeps the statistics that BM25 needs of a workspace whose index is outside the process.
package termcount

import "gyrus/schemas"

// Add counts a memory in, or with a sign of -1 takes it out.
func Add(c *schemas.TermCounts, tally schemas.TermTally, sign int) {
	if c.Having == nil {
		c.Having = map[int32]int{}
	}
	c.Entries += sign * tally.Entries
	c.Length += sign * tally.Length
	for _, term := range tally.Terms {
		c.Having[term] += sign
	}
}

// MeanLength is the mean number of terms in an entry.
func MeanLength(c schemas.TermCounts) float64 { return float64(c.Length) / float64(max(c.Entries, 1)) }
