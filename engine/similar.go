package engine

import (
	"cmp"
	"slices"

	"gyrus/gate"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	// A result shows so many claims, with so many characters of each.
	similarShown, retiredShown, claimShown = 5, 20, 240
	// A claim is similar from this closeness on, or from this probability that it is replaced.
	similarCloseness, similarReplacing = 0.4, 0.03
	// mayReplaceKept is how many such claims an incoming one remembers.
	mayReplaceKept = 3
)

// settledBy returns the stored claims that a ruling repeats or retires.
func settledBy(r gate.Ruling) map[schemas.ClaimRef]bool {
	settled := map[schemas.ClaimRef]bool{}
	for _, link := range slices.Concat(r.Known, r.Replacements) {
		settled[link.Stored.Ref()] = true
	}
	return settled
}

// unsettled returns those of some matches that are close and not settled, the likeliest to be replaced first.
func unsettled(matches []gate.Match, settled map[schemas.ClaimRef]bool) []gate.Match {
	for _, match := range matches {
		settled[match.Ref()] = settled[match.Ref()] || match.Finding == schemas.Known
	}
	matches = slices.DeleteFunc(slices.Clone(matches), func(m gate.Match) bool {
		return settled[m.Ref()] || settled[schemas.ClaimRef{MemoryID: m.Memory.ID}] || m.Replacing < similarReplacing && m.Closeness < similarCloseness
	})
	likelihood := func(m gate.Match) float64 {
		if m.Replacing < similarReplacing {
			return 0
		}
		return m.Replacing
	}
	slices.SortStableFunc(matches, func(a, b gate.Match) int {
		return cmp.Or(cmp.Compare(likelihood(b), likelihood(a)), cmp.Compare(b.Closeness, a.Closeness))
	})
	return matches
}

// similar returns the current claims that a draft may correct, for its writer to look at.
func (w *writer) similar(c gate.Case, r gate.Ruling) []schemas.ClaimSummary {
	similar := []schemas.ClaimSummary{}
	for _, match := range unsettled(slices.Concat(c.Matches...), settledBy(r)) {
		summary := w.summarize(match.Ref())
		summary.OccurredAt, summary.Replacing = match.Claim.From, match.Replacing
		listed := slices.ContainsFunc(similar, func(other schemas.ClaimSummary) bool { return other.ClaimID == summary.ClaimID })
		if _, current := w.Reworded(match.Ref()); current && !listed {
			if similar = append(similar, summary); len(similar) == similarShown {
				break
			}
		}
	}
	return similar
}

// summarize describes a claim of the working set, or a memory that has none.
func (w *writer) summarize(ref schemas.ClaimRef) schemas.ClaimSummary {
	words := w.Peek(ref.MemoryID).Body
	if claim := w.Claim(ref); claim != nil {
		words = claim.Text
	}
	return schemas.ClaimSummary{MemoryID: ref.MemoryID, ClaimID: ref.String(), Text: text.Shorten(words, claimShown)}
}

// noteMayReplace keeps on each of a draft's claims the stored ones that it may have replaced, so that a reader can be told.
func noteMayReplace(m *schemas.Memory, c gate.Case, r gate.Ruling) {
	settled := settledBy(r)
	for i, claim := range c.Claims {
		var likely []schemas.MayReplace
		for _, match := range unsettled(c.Matches[i], settled) {
			if match.Replacing >= similarReplacing && len(likely) < mayReplaceKept {
				likely = append(likely, schemas.MayReplace{ClaimRef: match.Ref(), Probability: float32(match.Replacing)})
			}
		}
		m.Claim(claim.ID).MayReplace = likely
	}
}
