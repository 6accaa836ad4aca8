package engine

import (
	"cmp"
	"encoding/json"
	"slices"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// resultBytes is the size, as JSON, that a tool's default result should stay under.
const resultBytes = 8000

func sizeOf(result any) int {
	data, _ := json.Marshal(result) // One that cannot be encoded fails when it is sent.
	return len(data)
}

const batchShortened = "Shortened to fit: some of similar, retired and reason is left out. Smaller batches show all."

// fitBatch leaves out the least useful parts of a batch's results while they are too large.
func fitBatch(batch *schemas.ReflectResult) {
	const claimLength, reasonLength = 100, 48
	if sizeOf(batch) <= resultBytes {
		return
	}
	batch.Note = batchShortened
	size, sizes := sizeOf(batch), map[*schemas.WriteResult]int{}
	for i := range batch.Results {
		sizes[&batch.Results[i]] = sizeOf(&batch.Results[i])
	}
	for _, shorten := range []func(*schemas.WriteResult){
		func(r *schemas.WriteResult) { r.Retired = r.Retired[:min(len(r.Retired), similarShown)] },
		func(r *schemas.WriteResult) { r.Similar = r.Similar[:min(len(r.Similar), 3)] },
		func(r *schemas.WriteResult) {
			for _, claims := range [][]schemas.ClaimSummary{r.Similar, r.Retired} {
				for i := range claims {
					claims[i].Text = text.Shorten(claims[i].Text, claimLength)
				}
			}
		},
		func(r *schemas.WriteResult) {
			r.Similar, r.Retired = r.Similar[:min(len(r.Similar), 1)], r.Retired[:min(len(r.Retired), 1)]
		},
		func(r *schemas.WriteResult) {
			if r != &batch.Results[0] && r.Degraded == batch.Results[0].Degraded {
				r.Degraded = ""
			}
		},
		func(r *schemas.WriteResult) {
			r.Similar = slices.DeleteFunc(r.Similar, func(c schemas.ClaimSummary) bool { return c.Replacing < similarReplacing })
		},
		func(r *schemas.WriteResult) {
			r.Reason = text.Shorten(text.Sentences(r.Reason)[0].Of(r.Reason), reasonLength)
		},
		// The writer has yet to act on what is similar, and superseded still names the memories that lost a claim.
		func(r *schemas.WriteResult) { r.Retired = r.Retired[:0] },
		func(r *schemas.WriteResult) { r.Similar = r.Similar[:0] },
	} {
		for _, result := range leastLikelyFirst(batch.Results) {
			if size <= resultBytes {
				return
			}
			shorten(result)
			shortened := sizeOf(result)
			size, sizes[result] = size-sizes[result]+shortened, shortened
		}
	}
}

// leastLikelyFirst orders results by how likely each is to have missed a correction.
func leastLikelyFirst(results []schemas.WriteResult) (ordered []*schemas.WriteResult) {
	for i := range results {
		ordered = append(ordered, &results[i])
	}
	likelihood := func(r *schemas.WriteResult) float64 {
		if len(r.Similar) == 0 {
			return 0
		}
		return r.Similar[0].Replacing
	}
	slices.SortStableFunc(ordered, func(a, b *schemas.WriteResult) int { return cmp.Compare(likelihood(a), likelihood(b)) })
	return ordered
}

// fitContext shortens the titles and snippets of a context while it is too large.
func fitContext(found *schemas.WorkspaceContext) {
	const step = 20
	for length := snippetShown - step; length >= step && sizeOf(found) > resultBytes; length -= step {
		for _, list := range [][]schemas.Summary{found.Pinned, found.Routines, found.Facts, found.Pending} {
			for i, summary := range list {
				list[i].Title, list[i].Snippet = text.Shorten(summary.Title, length), text.Shorten(summary.Snippet, length)
			}
		}
	}
}

// CutPage takes a list that was read with one item more than a page. It returns
// the page, never nil, and the id to go on from, which is zero after the last page.
func CutPage[T any](items []T, size int, id func(T) schemas.ID) ([]T, schemas.ID) {
	if len(items) <= size {
		return append([]T{}, items...), schemas.ID{}
	}
	return items[:size], id(items[size-1])
}
