package schemas

import "time"

// The most characters and claims that a Fact, Routine or Moment may have.
const (
	MaxBody   = 100_000
	MaxClaims = 2500
)

// The most tags and entities that a learning may have, and that merges may give a memory.
const (
	MaxTags     = 20
	MaxEntities = 60
)

// MaxBatchClaims bounds the models' work for one call.
const MaxBatchClaims = 2 * MaxClaims

// Learning is one thing to remember, as a caller drafts it.
type Learning struct {
	Kind       string   `json:"kind" validate:"required,draftkind" doc:"semantic (a Fact: what is true), procedural (a Routine: how to do something) or episodic (a Moment: what happened)."`
	Title      string   `json:"title" validate:"notblank,max=300" doc:"A short name for the memory."`
	Body       string   `json:"body" validate:"notblank,max=100000" doc:"The content, in sentences that stand alone: name the subject, one statement each. For a Routine, when it applies and then its steps."`
	Excerpt    string   `json:"excerpt,omitempty" validate:"max=2000" doc:"A short quotation that backs it up."`
	Confidence *float64 `json:"confidence,omitempty" validate:"omitnil,min=0,max=1" doc:"How sure you are. At 0.75 or more the memory is used at once; below that, or left out, it waits for approval."`
	Tags       []string `json:"tags,omitempty" validate:"max=20,dive,notblank,max=100" doc:"Labels to filter by."`
	SourceRefs []string `json:"source_refs,omitempty" validate:"max=60,dive,id" doc:"Ids of the memories that this was derived from."`
	Entities   []string `json:"entities,omitempty" validate:"max=60,dive,notblank,max=200" doc:"People, services and things that it is about. Extracted if left out."`
	Claims     []string `json:"claims,omitempty" validate:"max=60,dive,notblank,max=2000" doc:"Its separate statements. Split from the body if left out."`
	Domain     string   `json:"domain,omitempty" validate:"max=120" doc:"The subject area. Extracted if left out."`
	OccurredAt string   `json:"occurred_at,omitempty" validate:"omitempty,time" doc:"When it happened or became true (ISO 8601). Default: now."`
	ExpiresAt  string   `json:"expires_at,omitempty" validate:"omitempty,time" doc:"When it stops being true (ISO 8601), for what is temporary. It is then expired."`
	Replaces   []string `json:"replaces,omitempty" validate:"max=60,dive,claimid" doc:"What this corrects: claim ids, from a write's similar or from get_memory, or ids of whole memories. They are retired. If a result's similar shows a claim that is no longer true, write the learning again with its claim_id here."`
	SessionID  string   `json:"session_id,omitempty" validate:"max=200" doc:"Links the Moments of one conversation in order. If that was captured, a Fact or Routine cites its messages."`
}

// DraftArgs are the arguments of draft_memory.
type DraftArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Learning
}

// ReflectArgs are the arguments of reflect_session.
type ReflectArgs struct {
	WorkspaceID string     `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Learnings   []Learning `json:"learnings" validate:"required,min=1,max=25,dive" doc:"What is worth keeping, in order."`
}

// WriteResult says what became of one learning.
type WriteResult struct {
	// ID is the new memory, or for a discard or merge the one that holds the claims.
	ID         ID      `json:"id"`
	Verdict    Verdict `json:"verdict"`
	Status     Status  `json:"status"`
	Reason     string  `json:"reason"`
	DecisionID ID      `json:"decision_id"`
	Superseded []ID    `json:"superseded"`
	Conflicts  []ID    `json:"conflicts"`
	// Retired are the first of the claims that the write superseded.
	Retired []ClaimSummary `json:"retired"`
	// Similar are the current claims that it may also correct, most likely first.
	Similar   []ClaimSummary `json:"similar"`
	ReviewURL string         `json:"review_url,omitempty"`
	// Degraded says what the gate could not check.
	Degraded string `json:"degraded,omitempty"`
}

// ClaimSummary is a stored claim, with the id by which a write can replace it.
type ClaimSummary struct {
	MemoryID   ID        `json:"memory_id"`
	ClaimID    string    `json:"claim_id"`
	Text       string    `json:"text"`
	OccurredAt time.Time `json:"occurred_at,omitzero"`
	// Replacing is the judge's probability that the write replaces a similar claim.
	Replacing float64 `json:"-"`
}

// ReflectResult has one result for each learning, in order.
type ReflectResult struct {
	Results []WriteResult `json:"results"`
	// Note says what was left out to keep the result small.
	Note string `json:"note,omitempty"`
}
