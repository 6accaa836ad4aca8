package gate

import (
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/internal/text/quantity"
)

// whyKnown says in a sentence how the stored claim covers the incoming one.
func (r reading) whyKnown() string {
	stored, incoming := termsOf(r.Stored), termsOf(r.Incoming)
	switch {
	case r.notation[0] != "":
		return fmt.Sprintf("The stored claim says this, with %s for %s.", quoted(r.notation[0]), quoted(r.notation[1]))
	case Normalize(r.Stored) == Normalize(r.Incoming):
		return repeated.Reason
	case incoming.within(stored) && len(incoming) < len(stored):
		return "The stored claim says this, and more."
	}
	return "The stored claim says this in other words."
}

// whyReplaced says in a sentence where the claims differ.
func (r reading) whyReplaced() string {
	old, now := r.changedQuantity()
	if old == "" {
		old, now = r.changedWords()
	}
	if old == "" || now == "" {
		return "It seems to change what the stored claim says."
	}
	return fmt.Sprintf("It says %s where the stored claim says %s.", quoted(now), quoted(old))
}

// changedQuantity returns the one quantity that each claim has of its own, if they measure the same.
func (r reading) changedQuantity() (old, now string) {
	stored, incoming := quantitiesOf(r.Stored), quantitiesOf(r.Incoming)
	own := func(some, others []quantity.Quantity) []quantity.Quantity {
		return slices.DeleteFunc(slices.Clone(some), func(q quantity.Quantity) bool {
			return slices.ContainsFunc(others, func(other quantity.Quantity) bool { return q.Against(other) == quantity.Same })
		})
	}
	if was, is := own(stored, incoming), own(incoming, stored); len(was) == 1 && len(is) == 1 && is[0].Against(was[0]) != quantity.Unrelated {
		return was[0].Of(r.Stored), is[0].Of(r.Incoming)
	}
	return "", ""
}

// changedWords returns what is left of each claim without the words with which both begin and end, if that is little.
func (r reading) changedWords() (old, now string) {
	const most = 6
	stored, incoming := strings.Fields(strings.TrimRight(r.Stored, ".")), strings.Fields(strings.TrimRight(r.Incoming, "."))
	start, end := sharedEnds(stored, incoming)
	if start+end == 0 || max(len(stored), len(incoming))-start-end > most {
		return "", ""
	}
	return strings.Join(stored[start:len(stored)-end], " "), strings.Join(incoming[start:len(incoming)-end], " ")
}

func quoted(words string) string { return "“" + text.Shorten(words, 60) + "”" }
