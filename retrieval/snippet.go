package retrieval

import (
	"encoding/json"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Sizes in bytes. Ten hits take at most 4,000 as JSON, with room for a note.
const (
	hitBytes   = 375
	snippetMax = 600
	snippetMin = 40
	titleMax   = 100
)

// shorten cuts a text to about room bytes.
func shorten(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return text[:cutAfter(text, 0, room, len(text))] + "…"
}

// fitSnippets gives the hits the longest snippets that keep the result small.
func (s *search) fitSnippets(hits []Hit) {
	budget := hitBytes * max(len(hits), 10)
	shrinkToFit(budget, len(hits), min(snippetMax, budget/max(len(hits), 1)), func(room int) any {
		for i := range hits {
			share := 1
			if i == 0 && s.question.all { // The best hit may be the whole list.
				share = 4
			} else if i == 0 && (hits[i].Memory == nil || hits[i].Memory.Kind != schemas.File) { // It is the one that is read. A File is opened at its snippet instead.
				share = 2
			}
			hits[i].Snippet = tight(s.snippet(&hits[i], share*room))
		}
		results := Result{Hits: hits}.SearchResult().Results
		for i := range results {
			results[i].Explain = nil
		}
		return results
	})
}

// tight drops extra white space but keeps line ends, on which the meaning of code and lists depends.
func tight(passage string) string {
	var lines []string
	for line := range strings.Lines(passage) {
		if line = text.OneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// shrinkToFit calls build with less and less room for each of some texts, until its value fits a budget as JSON.
func shrinkToFit(budget, texts, room int, build func(room int) any) {
	for {
		data, err := json.Marshal(build(room))
		excess := len(data) - budget
		if err != nil || excess <= 0 || room <= snippetMin {
			return
		}
		room = max(room-max(min(excess/max(texts, 1), room/3), room/10), snippetMin)
	}
}

// snippet returns about room bytes of a hit's passage, around the most of the query's terms.
func (s *search) snippet(h *Hit, room int) string {
	start, end := h.Start, h.End
	if h.Memory != nil && h.Memory.Kind == schemas.File {
		h.matchAt, _ = s.densest(h, room*4/5)
	}
	if end-start > room {
		first, last := s.densest(h, room*4/5)
		if at, size := h.claimPlace(); at >= 0 && size <= room {
			first, last = at, at+size
		}
		// What follows a match usually says more than what precedes it.
		start = max(min(first-(room-(last-first))/3, h.End-room), h.Start)
		end = min(start+room, h.End)
		start, end = cutBefore(h.Body, start, first, h.Start), cutAfter(h.Body, min(last, end), end, h.End)
	}
	h.snippetAt = start
	text := strings.TrimSpace(h.Body[start:end])
	if start > 0 {
		text = "…" + text
	}
	if end < len(h.Body) {
		text += "…"
	}
	return text
}

// claimPlace returns where the passage of a Fact states the claim that matches best, or -1.
func (h *Hit) claimPlace() (at, size int) {
	if h.claim == nil || h.Memory.Kind != schemas.Fact || h.claim.Start == h.claim.End {
		return -1, 0
	}
	sentence := h.Memory.Body[h.claim.Start:h.claim.End]
	if at = strings.Index(h.Body[h.Start:h.End], sentence); at < 0 {
		return -1, 0
	}
	return h.Start + at, len(sentence)
}

// densest returns the stretch of at most width bytes that holds the rarest set of the query's terms.
func (s *search) densest(h *Hit, width int) (first, last int) {
	if h.marks == nil {
		h.marks = []text.Token{}
		for _, token := range s.analyzer.Tokens(h.Body[h.Start:h.End]) {
			if slices.ContainsFunc(s.pool.Terms, func(t TermCount) bool { return t.Text == token.Term }) {
				h.marks = append(h.marks, token)
			}
		}
		slices.SortStableFunc(h.marks, func(a, b text.Token) int { return a.Start - b.Start })
	}
	rarity := make(map[string]float64, len(s.pool.Terms))
	for _, term := range s.pool.Terms {
		rarity[term.Text] = Rarity(term.Entries, s.pool.Entries)
	}
	counts := map[string]int{}
	var sum, best float64
	from := 0
	for i, mark := range h.marks {
		if counts[mark.Term]++; counts[mark.Term] == 1 {
			sum += rarity[mark.Term]
		}
		for ; from < i && mark.End-h.marks[from].Start > width; from++ {
			gone := h.marks[from].Term
			if counts[gone]--; counts[gone] == 0 {
				sum -= rarity[gone]
			}
		}
		if sum > best+1e-9 {
			best, first, last = sum, h.marks[from].Start, min(mark.End, h.marks[from].Start+width)
		}
	}
	return h.Start + first, h.Start + last
}

// cutBefore moves a snippet's start forward to a sentence or a word, but not past keep.
func cutBefore(text string, start, keep, edge int) int {
	if start == edge {
		return start
	}
	for _, mark := range [...]string{"\n", ". ", " "} {
		if i := strings.Index(text[start:max(start, keep)], mark); i >= 0 {
			return start + i + len(mark)
		}
	}
	return runeStart(text, start)
}

// cutAfter moves a snippet's end back to a word, but not before keep.
func cutAfter(text string, keep, end, edge int) int {
	const wordMax = 30
	if end == edge {
		return end
	}
	from := max(keep, end-wordMax)
	if i := strings.LastIndexAny(text[from:end], " \n"); i >= 0 {
		return from + i
	}
	return runeStart(text, end)
}
