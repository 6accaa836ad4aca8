package engine

import (
	"encoding/json"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// resultBytes is the size, as JSON, that a tool's default result should stay under.
const resultBytes = 8000

func isTooLarge(result any) bool {
	data, _ := json.Marshal(result) // One that cannot be encoded fails when it is sent.
	return len(data) > resultBytes
}

// fitSimilar drops the least likely similar claims from a batch's results while they are too large. Each keeps its likeliest.
func fitSimilar(results []schemas.WriteResult) {
	for shown := similarShown - 1; shown > 0 && isTooLarge(results); shown-- {
		for i, result := range results {
			results[i].Similar = result.Similar[:min(len(result.Similar), shown)]
		}
	}
}

// fitContext shortens the titles and snippets of a context while it is too large.
func fitContext(found *schemas.WorkspaceContext) {
	const step = 20
	for length := snippetShown - step; length >= step && isTooLarge(found); length -= step {
		for _, list := range [][]schemas.Summary{found.Pinned, found.Routines, found.Facts, found.Pending} {
			for i, summary := range list {
				list[i].Title, list[i].Snippet = text.Shorten(summary.Title, length), text.Shorten(summary.Snippet, length)
			}
		}
	}
}
