package schemas

import "time"

// Verdict is what the gate made of a draft.
type Verdict string

// The verdicts.
const (
	Create     Verdict = "create"
	Merge      Verdict = "merge"
	Discard    Verdict = "discard"
	Quarantine Verdict = "quarantine"
)

// Finding is how an incoming claim stands to a stored one.
type Finding string

// The findings. The gate acts on Known and Contradiction, and asks a person about Possible.
const (
	New           Finding = "new"
	Known         Finding = "known"
	Contradiction Finding = "contradicts"
	Possible      Finding = "possibly_contradicts"
)

// ClaimFinding is what the gate found for one incoming claim.
type ClaimFinding struct {
	Claim string `json:"claim"`
	// ClaimID is the claim's id in the memory that the decision is about, if it was stored there.
	ClaimID int     `json:"claim_id,omitempty"`
	Finding Finding `json:"finding"`
	// Match is the stored claim, and MatchText its words. A New claim has none.
	Match     ClaimRef `json:"match,omitzero"`
	MatchText string   `json:"match_text,omitempty"`
	Reason    string   `json:"reason,omitempty"`
	// Named is set if the writer named the match in replaces.
	Named bool `json:"named,omitempty"`
	// HoldsLater is set if the match is the later of two claims that contradict each other.
	HoldsLater bool `json:"holds_later,omitempty"`
}

// Decision records one thing that the gate, a worker or a caller did, with enough to undo it.
type Decision struct {
	ID          ID `json:"id"`
	WorkspaceID ID `json:"workspace_id"`
	// Seq orders stored decisions.
	Seq int64 `json:"-"`
	// MemoryID is the memory that the decision is about.
	MemoryID ID `json:"memory_id"`
	// Action is a Verdict for a write, else the name of what was done, such as "pin" or "decay".
	Action string `json:"action"`
	Reason string `json:"reason"`
	// Actor is the name of who did it. ByPerson is set if that carried a person's authority.
	Actor    string `json:"actor"`
	ActorID  ID     `json:"actor_id,omitzero"`
	ByPerson bool   `json:"by_person"`
	// Draft is the incoming text of a write.
	Draft    *Learning      `json:"draft,omitempty"`
	Findings []ClaimFinding `json:"findings,omitempty"`
	Effects  []Effect       `json:"effects,omitempty"`

	CreatedAt  time.Time `json:"created_at"`
	RevertedAt time.Time `json:"reverted_at,omitzero"`
	RevertedBy string    `json:"reverted_by,omitempty"`
}

// Op names one kind of Effect.
type Op string

// The effects that a decision can have.
const (
	OpStatus     Op = "status"     // The status went from Was to Now. Until is the EndedAt that the memory had.
	OpRetire     Op = "retire"     // One claim was retired. Until and By are what it had.
	OpPeriod     Op = "period"     // One claim's times changed. From, Until, By, Earlier and ConfirmedAt are what it had.
	OpAppend     Op = "append"     // Claims, Tags and Entities were merged in.
	OpRewrite    Op = "rewrite"    // The text was replaced. Version is the one before.
	OpTags       Op = "tags"       // The tags were replaced. Tags are the ones before.
	OpAuthority  Op = "authority"  // Claims, or with none the whole memory, got a person's authority.
	OpConfidence Op = "confidence" // The confidence changed by Delta.
	OpFailure    Op = "failure"    // The memory was reported as misleading.
	OpPin        Op = "pin"
	OpUnpin      Op = "unpin"
	OpRelate     Op = "relate"   // Edge was added.
	OpUnrelate   Op = "unrelate" // Edge was removed.
)

// Effect is one change that a decision made to one memory. It holds no text but tags and entities.
type Effect struct {
	Op          Op        `json:"op"`
	MemoryID    ID        `json:"memory_id"`
	Was         Status    `json:"was,omitempty"`
	Now         Status    `json:"now,omitempty"`
	Claims      []int     `json:"claims,omitempty"`
	From        time.Time `json:"from,omitzero"`
	Until       time.Time `json:"until,omitzero"`
	By          ClaimRef  `json:"by,omitzero"`
	Earlier     []Period  `json:"earlier,omitempty"`
	ConfirmedAt time.Time `json:"confirmed_at,omitzero"`
	Tags        []string  `json:"tags,omitempty"`
	Entities    []string  `json:"entities,omitempty"`
	Delta       float64   `json:"delta,omitempty"`
	Edge        Edge      `json:"edge,omitzero"`
	Version     int       `json:"version,omitempty"`
	// Strength and UsedAt are what decay counted from, if the effect changed that.
	Strength float64   `json:"strength,omitempty"`
	UsedAt   time.Time `json:"used_at,omitzero"`
}
