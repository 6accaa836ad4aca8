// Package retrieval finds memories. An Index returns candidates with raw
// signals; a Searcher ranks them, checks them against the store, and shapes
// the search result or the context packet.
package retrieval

import (
	"context"
	"math"
	"slices"
	"time"

	"gyrus/schemas"
)

// Feed is the source of truth that an index follows.
type Feed interface {
	// Changes passes apply every memory, of any status, and every tombstone
	// that was stamped after a stamp, and returns the stamp then reached.
	Changes(ctx context.Context, workspace schemas.ID, after int64, apply func(*schemas.Memory)) (stamp int64, err error)
}

// Scope is the workspace that a question is about.
type Scope struct {
	Workspace schemas.ID
	// Stamp is the latest change that the answer must include.
	Stamp int64
	// Model names the embedder. Vectors that another one made count as missing.
	Model string
}

// Index holds what Derive makes of each memory. It is safe for concurrent
// use. Package indextest has the suite that every implementation passes.
type Index interface {
	// Candidates returns the entries that may answer a query, as Query describes.
	Candidates(ctx context.Context, scope Scope, query Query) (Pool, error)

	// NearestClaims returns, for each claim, at most k current claims of
	// Active memories of a kind, ordered by MergeNearest. It works without
	// vectors, and an exact repeat (an equal RepeatKey) is always included.
	NearestClaims(ctx context.Context, scope Scope, kind schemas.Kind, claims []ClaimQuery, k int) ([][]schemas.ClaimRef, error)

	// Drop releases what this process holds for a workspace.
	Drop(workspace schemas.ID)
}

// ClaimQuery is an incoming claim. Its Vector may be missing.
type ClaimQuery struct {
	Text   string
	Vector schemas.Vector
}

// Query asks for the union of several lists of entries, all of which pass Filter:
//
//   - the Depth best by BM25 of Terms, and the Depth best by cosine with Vector;
//   - for each Focus, the same two lists, half as deep, among the entries in it;
//   - the entries of the same Thread within Reach positions of any of those.
//
// The first two kinds of list hold only each memory's best entry, so that one long
// document cannot fill them. A Depth of 0 asks only for the Pool's counts.
type Query struct {
	Terms []Term
	// Vector may be missing, and so may an entry's: such pairs are in no list by cosine.
	Vector schemas.Vector
	Filter Filter
	Focus  []Focus
	Depth  int
	Reach  int
	// Names, if any, replace those lists by one for each name: the Depth best by BM25 among the entries
	// that have all its terms. A name is given by the places of its terms, and is ranked by the first
	// Asked terms and its own rarest. Candidates still have their cosines, and their matches of all Terms.
	Names [][]int32
	Asked int
}

// Term is one distinct term of a query.
type Term struct {
	Text string
	// Word, if set, is the word as typed. When no entry has Text, the index
	// searches for the most frequent of text.Respellings(Word) instead.
	Word string
}

// Filter limits a search. The zero value accepts every current entry.
type Filter struct {
	// Kinds, if any, are the kinds to accept.
	Kinds []schemas.Kind
	// Tags must all be present. They are in the form of FoldAll.
	Tags []string
	// AsOf accepts what held at a time rather than what is current.
	AsOf time.Time
	// Former accepts only Former entries: with AsOf, those that had ended by then.
	Former bool
	Range  schemas.Range
}

// isBetween reports whether a time is in a period, either end of which may be zero for no bound.
func isBetween(t time.Time, p schemas.Period) bool {
	return (p.From.IsZero() || !t.Before(p.From)) && (p.Until.IsZero() || t.Before(p.Until))
}

// Accepts reports whether an entry passes the filter.
func (f *Filter) Accepts(e *Entry) bool {
	holds := e.Current
	if f.Former {
		holds = e.Former && (f.AsOf.IsZero() || !f.AsOf.Before(e.Until))
	} else if !f.AsOf.IsZero() {
		holds = isBetween(f.AsOf, schemas.Period{From: e.From, Until: e.Until})
	}
	if !holds || !isBetween(e.Instant(), f.Range.Instants) || !isBetween(e.OccurredAt, f.Range.Days) {
		return false
	}
	for _, tag := range f.Tags {
		if !slices.Contains(e.Tags, tag) {
			return false
		}
	}
	return len(f.Kinds) == 0 || slices.Contains(f.Kinds, e.Kind)
}

// Focus is a part of the workspace that ranking will favour, and that
// therefore needs candidates of its own. Exactly one field is set.
type Focus struct {
	Kind schemas.Kind
	// During takes in the entries that occurred in one of the periods.
	During []schemas.Period
}

// Holds reports whether an entry is in the focus.
func (f *Focus) Holds(e *Entry) bool {
	return e.Kind == f.Kind || within(e.OccurredAt, f.During)
}

func within(t time.Time, periods []schemas.Period) bool {
	return slices.ContainsFunc(periods, func(p schemas.Period) bool { return !t.Before(p.From) && t.Before(p.Until) })
}

// Pool is the answer to a Query.
type Pool struct {
	// Candidates are distinct, and in no order.
	Candidates []Candidate
	// Terms has one item for each of the query's.
	Terms []TermCount
	// Entries counts the workspace's entries, whatever the filter, and MeanLength is the mean of their Length.
	Entries    int
	MeanLength float64
}

// TermCount is the term that was searched for, which differs from the query's
// if it was respelled, and the number of the workspace's entries that have it.
type TermCount struct {
	Text    string
	Entries int
}

// Candidate is an entry with its raw signals. The Entry is shared: do not change it.
type Candidate struct {
	*Entry
	// Cosine is with the query's vector. It is valid if HasCosine, which is so whenever both have a vector.
	Cosine    float32
	HasCosine bool
	// Vector is the entry's own, and may be missing.
	Vector schemas.Vector
	// Matches lists every occurrence of one of Pool.Terms, in order.
	Matches []Match
}

// Match says that term number At of a passage is Pool.Terms[Term].
type Match struct{ Term, At int32 }

// BM25's parameters.
const (
	saturation   = 1.0
	lengthEffect = 0.6
)

// Rarity is BM25's weight for a term that some of a workspace's entries have.
// It counts a few entries more than there are, since a handful says little about which words are common.
func Rarity(having, entries int) float64 {
	const unseen = 10
	return math.Log(1 + (float64(max(entries-having, 0)+unseen)+0.5)/(float64(having)+0.5))
}

// Saturate is BM25's factor for a term that occurs count times in an entry of some length.
func Saturate(count, length, meanLength float32) float32 {
	return count * (saturation + 1) / (count + saturation*(1-lengthEffect+lengthEffect*length/max(meanLength, 1)))
}

// MergeNearest orders the result of NearestClaims: exact repeats, then the
// best by cosine and the best by BM25 in turn, without duplicates.
func MergeNearest[T comparable](exact, dense, lexical []T, k int) []T {
	merged := make([]T, 0, min(k, len(exact)+len(dense)+len(lexical)))
	add := func(list []T, i int) {
		if i < len(list) && len(merged) < k && !slices.Contains(merged, list[i]) {
			merged = append(merged, list[i])
		}
	}
	for i := range exact {
		add(exact, i)
	}
	for i := range k {
		add(dense, i)
		add(lexical, i)
	}
	return merged
}
