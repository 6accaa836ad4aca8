package schemas

import "time"

// SearchArgs are the arguments of search_memory.
type SearchArgs struct {
	Query       string   `json:"query,omitempty" validate:"max=4000" doc:"A question or keywords, as plain text. Without it, memories are listed, newest first."`
	Kind        string   `json:"kind,omitempty" validate:"max=200,kinds" doc:"Only these kinds, comma-separated: semantic (Fact), procedural (Routine), episodic (Moment), reference (File)."`
	WorkspaceID string   `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	Limit       *int     `json:"limit,omitempty" validate:"omitnil,min=1,max=50" doc:"How many results. Default: 10."`
	Tags        []string `json:"tags,omitempty" validate:"max=20,dive,max=100" doc:"Only memories with all these tags."`
	AsOf        string   `json:"as_of,omitempty" validate:"omitempty,time" doc:"Show what was current at this time (ISO 8601)."`
	TimeArgs
	Cursor        string `json:"cursor,omitempty" validate:"max=200" doc:"When listing: the next_cursor of the page before."`
	Unasked       bool   `json:"unasked,omitempty" doc:"For hooks: the query is a user's prompt. Return only what is likely to help, which is often nothing."`
	ExceptSession string `json:"except_session,omitempty" validate:"max=200" doc:"For hooks: leave out the captured messages of this session, which the agent has already."`
	Explain       bool   `json:"explain,omitempty" doc:"Show why each hit ranks where it does."`
}

// TimeArgs are the arguments by which a search is limited to some time, or reaches the past.
type TimeArgs struct {
	Since       string `json:"since,omitempty" validate:"omitempty,time" doc:"Only what occurred at or after this date or time (ISO 8601)."`
	Until       string `json:"until,omitempty" validate:"omitempty,time" doc:"Only what occurred at or before this date or time."`
	IncludePast bool   `json:"include_past,omitempty" doc:"Also return claims that are no longer current, each with status and valid_until."`
}

// Validity says whether a hit still holds. It is empty for one that is simply current.
type Validity struct {
	// Status and ValidUntil are set for a former claim or memory.
	Status     Status    `json:"status,omitempty"`
	ValidUntil time.Time `json:"valid_until,omitzero"`
	// NewerID is a later memory that may have changed what this one says.
	NewerID ID `json:"newer_id,omitzero"`
}

// SearchHit is one result of search_memory.
type SearchHit struct {
	ID         ID        `json:"id"`
	Kind       Kind      `json:"kind"`
	Label      string    `json:"label"`
	Title      string    `json:"title"`
	Snippet    string    `json:"snippet"`
	Score      float64   `json:"score"`
	OccurredAt time.Time `json:"occurred_at"`
	Validity
	// Personal marks what comes from the personal workspace.
	Personal bool     `json:"personal,omitempty"`
	Explain  []Reason `json:"explain,omitempty"`
	// Path is the way from a hit of the query itself, if names led here.
	Path []PathStep `json:"path,omitempty"`
	// Place is set for a File.
	Place *Place `json:"place,omitempty"`
}

// Reason is what one signal added to a hit's rank, or took from it.
type Reason struct {
	Signal string  `json:"signal"`
	Points float64 `json:"points"`
}

// SearchResult is the result of search_memory.
type SearchResult struct {
	Results []SearchHit `json:"results"`
	// NextCursor is set when a listing has more.
	NextCursor string `json:"next_cursor,omitempty"`
	// Weak is set when even the best hit is a poor match, and Note then says so in words.
	Weak bool   `json:"weak,omitempty"`
	Note string `json:"note,omitempty"`
	// Degraded says what the search had to do without.
	Degraded string `json:"degraded,omitempty"`
}

// Listing selects memories to list, newest first.
type Listing struct {
	// Statuses and Kinds must not be empty.
	Statuses []Status
	Kinds    []Kind
	// Tags must all be present, in any letter case.
	Tags []string
	Range
	// BegunBy, unless zero, leaves out what had not begun to hold by then.
	BegunBy time.Time
	// HeldAt, unless zero, leaves out what had ended by then.
	HeldAt time.Time
	// Before, unless zero, is the last memory of the page before.
	Before ListPlace
	Limit  int
}

// ListPlace is a memory's place in a Listing.
type ListPlace struct {
	OccurredAt time.Time
	ID         ID
}

// Range bounds when a memory occurred. A zero end of either period is no bound.
type Range struct {
	// Instants is compared with the time itself, and Days with its WallClock.
	Instants, Days Period
}
