package schemas

import "time"

// Intent is what the caller of retrieve_memory is about to do.
type Intent string

// The intents.
const (
	IntentExecute Intent = "execute"
	IntentPlan    Intent = "plan"
	IntentAnswer  Intent = "answer"
	IntentVerify  Intent = "verify"
	IntentDebug   Intent = "debug"
)

// RetrieveArgs are the arguments of retrieve_memory.
type RetrieveArgs struct {
	Intent      Intent   `json:"intent" validate:"required,oneof=execute plan answer verify debug" doc:"execute: the Routine to follow. plan: Routines and the Facts that bound them. answer: Facts. verify: adds evidence and contradictions. debug: past failures."`
	Query       string   `json:"query" validate:"notblank,max=4000" doc:"The task or question, as plain text."`
	Entities    []string `json:"entities,omitempty" validate:"max=60,dive,max=200" doc:"People, systems or things involved. They boost and never filter."`
	Constraints []string `json:"constraints,omitempty" validate:"max=20,dive,max=500" doc:"Conditions of this task, such as 'production' or 'no downtime'. Never stored."`
	Kinds       []string `json:"kinds,omitempty" validate:"max=8,dive,max=200,kinds" doc:"Only these kinds: semantic (Fact), procedural (Routine), episodic (Moment), reference (File)."`
	WorkspaceID string   `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	RiskLevel   string   `json:"risk_level,omitempty" validate:"omitempty,oneof=low medium high" doc:"medium warns of low-confidence memories; high sets them aside."`
	Limit       *int     `json:"limit,omitempty" validate:"omitnil,min=1,max=20" doc:"How many memories. Default: 6."`
	AsOf        string   `json:"as_of,omitempty" validate:"omitempty,time" doc:"Use what was current at this time (ISO 8601)."`
	TimeArgs
	Explain bool `json:"explain,omitempty" doc:"Show why each memory ranks where it does."`
}

// Packet is the result of retrieve_memory.
type Packet struct {
	Facts []PacketItem `json:"facts"`
	// Procedure is the best Routine, or null. Alternatives are the other Routines.
	Procedure    *PacketItem  `json:"procedure"`
	Alternatives []PacketItem `json:"alternatives,omitempty"`
	Episodes     []PacketItem `json:"episodes"`
	// Evidence holds passages of Files and, to verify, what the other items rest on.
	Evidence  []PacketItem     `json:"evidence"`
	Warnings  []Warning        `json:"warnings"`
	Conflicts []PacketConflict `json:"conflicts"`
	// RetrievedIDs names every item above, best first.
	RetrievedIDs []ID `json:"retrieved_ids"`
	// Weak is set when even the best item is a poor match. A warning then says so in words.
	Weak bool `json:"weak,omitempty"`
	// Degraded says what the search had to do without.
	Degraded string `json:"degraded,omitempty"`
}

// PacketItem is one memory in a packet.
type PacketItem struct {
	ID    ID     `json:"id"`
	Title string `json:"title"`
	// Text is the body, or the part of it around the match, with "…" where it is cut.
	Text       string    `json:"text"`
	Confidence float64   `json:"confidence"`
	OccurredAt time.Time `json:"occurred_at"`
	Pinned     bool      `json:"pinned,omitempty"`
	Validity
	// Personal marks what comes from the personal workspace.
	Personal bool `json:"personal,omitempty"`
	// Path is the way from a hit of the query itself, if names led here.
	Path []PathStep `json:"path,omitempty"`
	// Place is set for a File.
	Place *Place `json:"place,omitempty"`
	// Supports is the item that this one is evidence for.
	Supports ID       `json:"supports,omitzero"`
	Explain  []Reason `json:"explain,omitempty"`
}

// Warning is something to know before relying on a packet, or on one memory of it.
type Warning struct {
	MemoryID ID     `json:"memory_id,omitzero"`
	Message  string `json:"message"`
}

// PacketConflict is two current memories that may contradict each other.
type PacketConflict struct {
	Newer ConflictSide `json:"newer"`
	Older ConflictSide `json:"older"`
}

// ConflictSide is one memory of a PacketConflict.
type ConflictSide struct {
	ID   ID     `json:"id"`
	Text string `json:"text"`
}
