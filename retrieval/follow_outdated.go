package retrieval

import (
	"math"
	"slices"
)

// Two facts may be about one thing from a Likeness of sameRole. The older is marked from likelySameRole, and outdated from surelySameRole.
const sameRole, likelySameRole, surelySameRole = 0.4, 0.55, 0.7

// compareByAge compares a fact that was just read with the others that have its name and were read before.
func (w *walk) compareByAge(fact *option, all []option) {
	for i := range all {
		if other := &all[i]; other.said.read && other.Memory != fact.Memory {
			w.noteIfReplaced(fact, other)
			w.noteIfReplaced(other, fact)
		}
	}
}

// noteIfReplaced notes if a later fact gives another value for what an older one says of their name, though the gate left both current.
// The older is then outdated, and leads nowhere. It is only marked if a person stands behind it, or the search is for more than the present value.
func (w *walk) noteIfReplaced(older, later *option) {
	was, is := w.soleClaimOf(older), w.soleClaimOf(later)
	if was.claim == nil || is.claim == nil || is.since().Before(was.since()) {
		return
	}
	likeness, replacing := older.said.role.Likeness(&later.said.role), later.said.role.replacing()
	if w.KnowsRoles && likeness <= sameRole {
		return
	}
	// Two values that were written together both hold.
	rivals := is.since().After(was.since()) && mayDisagree(&older.said, &later.said)
	if rivals {
		older.said.doubt = max(older.said.doubt, (likeness-sameRole)/float32(1+math.Exp(float64(-replacing))))
	}
	if rivals && likeness > likelySameRole && replacing > 0 {
		older.newerID = later.Memory
	}
	if w.probabilityOfReplacing(&was, is.Memory) >= likelyReplaced || rivals && likeness > surelySameRole && replacing > 0 {
		older.newerID = later.Memory
		if was.givesWayTo(&is) && !was.Memory.Pinned && !w.question.all && !w.IncludePast {
			w.outdated[older.Scored] = true
		}
	}
}

// mayDisagree reports whether a later fact gives another value, of the same sort, than an older one.
// It does not if the query's words pick the older of two that are worded alike, as "staging" does between two databases.
func mayDisagree(older, later *factWording) bool {
	isNew := func(key string) bool { return !slices.Contains(older.otherNames, key) }
	differs := slices.ContainsFunc(later.otherNames, isNew) || len(later.otherNames) == 0 && len(older.otherNames) == 0
	toldApart := older.asked.not(later.asked) != termSet{} && inCommon(older.words, later.words) >= alikeFrom
	return differs && !toldApart && older.namesPerson == later.namesPerson
}

// soleClaimOf returns a hit for a loaded fact. It has no claim unless the memory has exactly one.
func (w *walk) soleClaimOf(fact *option) Hit {
	h := Hit{Memory: w.memories[fact.Memory]}
	if len(h.Memory.Claims) == 1 {
		h.claim = &h.Memory.Claims[0]
	}
	return h
}
