package engine

import (
	"context"
	"slices"

	"gyrus/gate"
	"gyrus/schemas"
)

// A claim that is dated in the past may say nothing against what is current, and yet contradict what held at its date.
// "Stopped using Vim" in May agrees with next year's "is not using Vim", but ends "uses Vim", which that had retired.

// contradictedThen returns the retired claims that held when a draft's began, and that those surely contradict.
// They are found through the current claims that took their place.
func (w *writer) contradictedThen(ctx context.Context, d draft, c gate.Case) (links []gate.Link, _ error) {
	if !d.dated() || d.held != "" || d.hiddenBy != nil || w.exactOnly {
		return nil, nil
	}
	past := gate.Case{Draft: c.Draft, Claims: c.Claims, Matches: make([][]gate.Match, len(c.Claims))}
	for i, claim := range c.Claims {
		// The history of a claim that it repeats or replaces is mended with that.
		if slices.ContainsFunc(c.Matches[i], func(m gate.Match) bool { return m.Finding == schemas.Known || m.Finding == schemas.Contradiction }) {
			continue
		}
		for _, current := range c.Matches[i] {
			if current.Unlikely || current.Closeness < similarCloseness {
				continue
			}
			refs, err := w.HeldBefore(ctx, current.Ref(), claim.From)
			if err != nil {
				return nil, err
			}
			for _, ref := range refs {
				if match := (gate.Match{Memory: w.Peek(ref.MemoryID), Claim: *w.Claim(ref)}); d.ID != ref.MemoryID && !d.keep[ref.MemoryID] && !c.Protects(match) {
					past.Matches[i] = append(past.Matches[i], match)
				}
			}
		}
	}
	pairs, matches := pairsOf(past)
	if err := w.compare(ctx, pairs); err != nil {
		return nil, err
	}
	for i, match := range matches {
		match.Judgment = w.judgments[pairs[i]]
	}
	for i, claim := range c.Claims {
		for _, match := range past.Matches[i] {
			if match.Finding == schemas.Contradiction {
				links = append(links, gate.Link{Claim: claim, Stored: match})
			}
		}
	}
	return links, nil
}
