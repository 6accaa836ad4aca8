package schemas

import (
	"slices"
	"strconv"
	"time"
)

// Claim is one statement of a Fact, or one step of a Routine.
type Claim struct {
	// ID is unique within the memory, and counts from 1.
	ID int `json:"id"`
	// Text stands alone: unlike the body's wording, it names what "it" refers to.
	Text string `json:"text"`
	// Start and End are the bytes of the body that state the claim. They are equal if none do.
	// Two claims' spans are either the same or do not overlap.
	Start int `json:"start"`
	End   int `json:"end"`
	// From is when the claim last began to hold, and Until when it was retired.
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
	// Earlier are the periods before From in which it also held.
	Earlier []Period `json:"earlier,omitempty"`
	// LearntAt is when Gyrus stored it, and ConfirmedAt the latest time at which a repeat said that it held.
	LearntAt    time.Time `json:"learnt_at"`
	ConfirmedAt time.Time `json:"confirmed_at,omitzero"`
	// SupersededBy is the claim that retired this one. Its ClaimID is 0 if a whole memory did.
	SupersededBy ClaimRef `json:"superseded_by,omitzero"`
	// MayReplace are current claims that this one may have replaced, though the gate was not sure enough to retire them.
	MayReplace []MayReplace `json:"may_replace,omitempty"`
	// BackedByPerson marks a claim that a person stated, in a memory that an agent wrote.
	BackedByPerson bool `json:"backed_by_person,omitempty"`
	// Relation is what an LLM called the edge that the claim makes, such as works_at.
	Relation string `json:"relation,omitempty"`
}

// ClaimRef names one claim of a memory, or with a ClaimID of 0 the whole memory.
type ClaimRef struct {
	MemoryID ID  `json:"memory_id"`
	ClaimID  int `json:"claim_id"`
}

// MayReplace is a claim with the judge's probability that a later one replaced it.
type MayReplace struct {
	ClaimRef
	Probability float32 `json:"probability"`
}

// String is the id by which callers know the claim.
func (r ClaimRef) String() string {
	if r.ClaimID == 0 {
		return r.MemoryID.String()
	}
	return r.MemoryID.String() + "." + strconv.Itoa(r.ClaimID)
}

// Retired reports whether the claim has stopped being current.
func (c Claim) Retired() bool { return !c.Until.IsZero() }

// Claim returns the memory's claim with an id, or nil.
func (m *Memory) Claim(id int) *Claim {
	i, found := slices.BinarySearchFunc(m.Claims, id, func(c Claim, id int) int { return c.ID - id })
	if !found {
		return nil
	}
	return &m.Claims[i]
}
