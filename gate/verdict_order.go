package gate

import (
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Began returns the earliest and the latest time at which a claim may have begun to hold.
// A bare date is that whole day, and a date in the future counts as the time of writing.
func Began(claim schemas.Claim) (earliest, latest time.Time) {
	const day = 24 * time.Hour
	earliest, latest = claim.From, claim.From
	if _, offset := claim.From.Zone(); offset == 0 && claim.From.Equal(claim.From.Truncate(day)) {
		latest = latest.Add(day - time.Microsecond)
	}
	if earliest.After(claim.LearntAt) {
		earliest = claim.LearntAt
	}
	if latest.After(claim.LearntAt) {
		latest = claim.LearntAt
	}
	return earliest, latest
}

// HoldsLater reports whether a claim is later than another. Where their times overlap, the later write is.
func HoldsLater(claim, other schemas.Claim) bool {
	earliest, latest := Began(claim)
	otherEarliest, otherLatest := Began(other)
	if earliest.After(otherLatest) || claim.ConfirmedAt.After(otherLatest) {
		return true
	}
	return !latest.Before(otherEarliest) && claim.LearntAt.After(other.LearntAt)
}

// Closest returns the position of the claim that has most words in common with a text.
func Closest(words string, claims []schemas.Claim) (at int) {
	var overlaps Overlaps
	for i, claim := range claims {
		if overlaps.Of(words, claim.Text) > overlaps.Of(words, claims[at].Text) {
			at = i
		}
	}
	return at
}

// Overlaps compares texts by their words, and reads each only once. The zero value is ready to use.
type Overlaps struct {
	read     map[string]terms
	analyzer text.Analyzer
}

// Of returns the share of two texts' terms that both have, from 0 to 1.
func (o *Overlaps) Of(a, b string) float32 {
	if o.read == nil {
		o.read = map[string]terms{}
	}
	for _, words := range [...]string{a, b} {
		if o.read[words] == nil {
			o.read[words] = analyzedTerms(&o.analyzer, words)
		}
	}
	one, other := o.read[a], o.read[b]
	return 2 * float32(one.shared(other)) / float32(max(len(one)+len(other), 1))
}
