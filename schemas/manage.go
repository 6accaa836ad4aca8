package schemas

// ManageArgs are the arguments of manage_memory.
type ManageArgs struct {
	ID     string `json:"id" validate:"required,claimid" doc:"A memory's id. For retire, a claim's id from get_memory or a write's similar. For revert, also a decision's id."`
	Action string `json:"action" validate:"required,oneof=pin unpin archive restore forget rate approve reject revert edit retire"`
	Title  string `json:"title,omitempty" validate:"max=300" doc:"For edit: the new title. Default: unchanged."`
	Body   string `json:"body,omitempty" validate:"max=100000" doc:"For edit: the whole new body. Sentences that you leave out are retired. Default: unchanged."`
	Value  int    `json:"value,omitempty" validate:"min=-1,max=1" doc:"For rate: 1 or -1."`
}

// ManageResult says how a memory stands after an action.
type ManageResult struct {
	ID     ID     `json:"id"`
	Status Status `json:"status"`
	// DecisionID undoes the action when reverted. It is absent if nothing was recorded.
	DecisionID ID `json:"decision_id,omitzero"`
	// The rest is what the gate made of an approved, edited or restored memory.
	Verdict    Verdict        `json:"verdict,omitempty"`
	Reason     string         `json:"reason,omitempty"`
	Superseded []ID           `json:"superseded,omitempty"`
	Conflicts  []ID           `json:"conflicts,omitempty"`
	Retired    []ClaimSummary `json:"retired,omitempty"`
	Similar    []ClaimSummary `json:"similar,omitempty"`
	ReviewURL  string         `json:"review_url,omitempty"`
	Degraded   string         `json:"degraded,omitempty"`
	// AlsoReverted are the decisions that could only be reverted together with the one that was asked for.
	AlsoReverted []ID `json:"also_reverted,omitempty"`
}

// Forgotten is the status reported for a memory that has just been purged.
const Forgotten Status = "forgotten"

// EditArgs replace a memory's text.
type EditArgs struct {
	ID    string `json:"id" validate:"required,id"`
	Title string `json:"title" validate:"notblank,max=300"`
	Body  string `json:"body" validate:"notblank,max=100000"`
	// Tags replace the memory's, unless nil.
	Tags []string `json:"tags,omitempty" validate:"max=20,dive,notblank,max=100"`
	// ExpectVersion, unless 0, is the version that was edited. If the memory has another by now, nothing changes.
	ExpectVersion int `json:"expect_version,omitempty" validate:"min=0"`
}

// SettleArgs answer a possible contradiction: the open edge from a later write to a stored memory.
type SettleArgs struct {
	From string `json:"from" validate:"required,id"`
	To   string `json:"to" validate:"required,id"`
	// Keep is "both", or the side whose claim supersedes the other's: "new" (From) or "old" (To).
	Keep string `json:"keep" validate:"required,oneof=both new old"`
}

// OutcomeArgs are the arguments of record_outcome.
type OutcomeArgs struct {
	Outcome     string       `json:"outcome" validate:"required,oneof=success failure" doc:"How the task ended."`
	Items       []Assessment `json:"items" validate:"required,min=1,max=50,dive" doc:"The memories that you were given."`
	WorkspaceID string       `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name."`
}

// Assessment says what one memory did for a task.
type Assessment struct {
	MemoryID   string `json:"memory_id" validate:"required,id"`
	Assessment string `json:"assessment" validate:"required,oneof=helpful unused misleading outdated"`
	ClaimID    string `json:"claim_id,omitempty" validate:"omitempty,claimid" doc:"With outdated: the one claim that is no longer true, by its id from get_memory. Without it the whole memory expires."`
}

// OutcomeResult has one entry for each item, in order.
type OutcomeResult struct {
	Results []Assessed `json:"results"`
}

// Assessed says what an assessment changed.
type Assessed struct {
	MemoryID   ID      `json:"memory_id"`
	Assessment string  `json:"assessment"`
	Change     string  `json:"change"`
	Status     Status  `json:"status"`
	Confidence float64 `json:"confidence"`
	Strength   float64 `json:"strength"`
	DecisionID ID      `json:"decision_id,omitzero"`
}
