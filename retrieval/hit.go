package retrieval

import (
	"bytes"
	"cmp"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Result is the hits of a search, best first.
type Result struct {
	Hits []Hit
	// Weak is set when no hit is a good match, and Support is the measure behind it, from 0 to 1.
	Weak    bool
	Support float64
	// NextCursor continues a listing.
	NextCursor string
	// Degraded is for the caller to say what the search had to do without.
	Degraded string
}

// Hit is one memory that a search found.
type Hit struct {
	Memory *schemas.Memory
	// Title and Body are the memory's text at the time that was searched, or that of its former claims.
	Title, Body string
	// Start and End are the bytes of Body that make up the matching passage. Snippet is the best part of it.
	Start, End int
	Snippet    string
	// Score is between 0 and 1, and never rises down the list.
	Score float64
	// Relevant is set if the memory's own text matches well, and not far worse than the best hit's.
	Relevant bool
	schemas.Validity
	// Path is set if names led to the hit from another.
	Path []schemas.PathStep
	// Explain is set if the request asked for it.
	Explain []schemas.Reason

	// scored has no Candidate if the hit did not come from the index.
	scored *Scored
	// claim is the claim that matches best, if the memory has claims.
	claim *schemas.Claim
	// points orders the hits: the weighted signals, then what later steps added.
	points      float64
	adjustments []schemas.Reason
	// handsOver is the share of its odds that it gave to the hit with NewerID.
	handsOver float64
	// correction is the claim that took the place of a former one.
	correction schemas.ClaimRef
	// marks are the query's terms in the passage, once a snippet has needed them.
	marks []text.Token
	// snippetAt and matchAt are the bytes of Body at which the latest snippet and its match start.
	snippetAt, matchAt int
}

func newHit(m *schemas.Memory) Hit { return Hit{Memory: m, scored: new(Scored)} }

// setText gives a hit its text, with the start of it as the passage.
func (h *Hit) setText(title, body string) {
	h.Title, h.Body, h.End = title, body, runeStart(body, min(len(body), 10*wholeMax))
}

// Claim returns the claim that matches best, or nil if the memory has none.
func (h *Hit) Claim() *schemas.Claim { return h.claim }

func (h *Hit) isFormer() bool { return h.Status != "" }

// since is when what the hit says began to hold.
func (h *Hit) since() time.Time {
	if h.claim != nil {
		return h.claim.From
	}
	return h.Memory.OccurredAt
}

// byAge orders hits from the oldest, and two of one time as they were written.
func byAge(a, b *Hit) int {
	return cmp.Or(a.since().Compare(b.since()), bytes.Compare(a.Memory.ID[:], b.Memory.ID[:]))
}

func byHitPoints(a, b Hit) int { return cmp.Compare(b.points, a.points) }

const weakNote = "No memory matches this well. Do not take any of these for an answer without checking it."

// SearchResult returns the result of search_memory.
func (r Result) SearchResult() schemas.SearchResult {
	result := schemas.SearchResult{Results: make([]schemas.SearchHit, len(r.Hits)), Weak: r.Weak, NextCursor: r.NextCursor}
	for i, h := range r.Hits {
		result.Results[i] = schemas.SearchHit{
			ID: h.Memory.ID, Kind: h.Memory.Kind, Label: h.Memory.Kind.Label(), Title: shorten(h.Title, titleMax), Snippet: h.Snippet,
			Score: h.Score, OccurredAt: h.Memory.OccurredAt, Validity: h.Validity, Explain: h.Explain, Place: h.Place(), Path: h.Path,
		}
	}
	if r.Weak {
		result.Note = noteOnWeak(len(r.Hits))
	}
	return result
}

func noteOnWeak(hits int) string {
	if hits == 0 {
		return "No memory matches this."
	}
	return weakNote
}
