package schemas

import "time"

// Summary is a memory in a few words.
type Summary struct {
	ID      ID     `json:"id"`
	Kind    Kind   `json:"kind"`
	Label   string `json:"label"`
	Title   string `json:"title"`
	Snippet string `json:"snippet,omitempty"`
	Status  Status `json:"status"`
	// Personal marks what comes from the personal workspace.
	Personal bool `json:"personal,omitempty"`
}

// GetArgs are the arguments of get_memory.
type GetArgs struct {
	ID               string `json:"id" validate:"required,claimid" doc:"The memory's id."`
	IncludeRelations *bool  `json:"include_relations,omitempty" doc:"Default: true."`
	Offset           int    `json:"offset,omitempty" validate:"min=0" doc:"For a File of more than 64 KiB: the byte to start at, such as a hit's place or the last next_offset."`
}

// MemoryDetail is the result of get_memory.
type MemoryDetail struct {
	ID          ID        `json:"id"`
	WorkspaceID ID        `json:"workspace_id"`
	Kind        Kind      `json:"kind"`
	Label       string    `json:"label"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	Excerpt     string    `json:"excerpt,omitempty"`
	Status      Status    `json:"status"`
	Source      string    `json:"source"`
	Authority   Authority `json:"authority"`
	Version     int       `json:"version"`
	CreatedAt   time.Time `json:"created_at"`
	OccurredAt  time.Time `json:"occurred_at"`
	ExpiresAt   time.Time `json:"expires_at,omitzero"`
	Strength    float64   `json:"strength"`
	Decay       Decay     `json:"decay"`
	Confidence  float64   `json:"confidence"`
	Feedback    int       `json:"feedback"`
	Failures    int       `json:"failures"`
	Pinned      bool      `json:"pinned"`
	Tags        []string  `json:"tags"`
	Entities    []string  `json:"entities"`
	Domain      string    `json:"domain,omitempty"`
	SessionID   string    `json:"session_id,omitempty"`
	// NextOffset is set if a File goes on after Body.
	NextOffset *int `json:"next_offset,omitempty"`
	// Claims holds the first of a long memory's claims; MoreClaims counts the rest.
	Claims     []ClaimDetail `json:"claims"`
	MoreClaims int           `json:"more_claims,omitempty"`
	Relations  []Neighbour   `json:"relations,omitzero"`
}

// Decay holds the figures from which a memory's strength follows.
type Decay struct {
	// HalfLifeDays is 0 for a memory that does not decay.
	HalfLifeDays float64   `json:"half_life_days"`
	LastUsedAt   time.Time `json:"last_used_at"`
	Uses         int       `json:"uses"`
	ArchiveBelow float64   `json:"archive_below"`
}

// ClaimDetail is one claim: Active, Superseded by another, or Expired with none in its place.
type ClaimDetail struct {
	ID           string    `json:"id"`
	Text         string    `json:"text"`
	Status       Status    `json:"status"`
	From         time.Time `json:"valid_from"`
	Until        time.Time `json:"valid_until,omitzero"`
	Earlier      []Period  `json:"valid_earlier,omitempty"`
	LearntAt     time.Time `json:"learnt_at"`
	SupersededBy ID        `json:"superseded_by,omitzero"`
}

// Neighbour is a relation with the memory at its other end.
type Neighbour struct {
	Edge
	ID     ID     `json:"id"`
	Title  string `json:"title"`
	Status Status `json:"status"`
}

// ExploreArgs are the arguments of explore_memory_graph.
type ExploreArgs struct {
	ID          string   `json:"id,omitempty" validate:"omitempty,id" doc:"The memory to start from."`
	Entity      string   `json:"entity,omitempty" validate:"max=200" doc:"In place of id: the name of a person, service, place or other thing."`
	WorkspaceID string   `json:"workspace_id,omitempty" validate:"max=200" doc:"With entity: workspace id or name. Default: the selected one."`
	AsOf        string   `json:"as_of,omitempty" validate:"omitempty,time" doc:"With entity: show what held at this time (ISO 8601)."`
	IncludePast bool     `json:"include_past,omitempty" doc:"With entity: also the claims that have ended."`
	Relation    Relation `json:"relation,omitempty" validate:"omitempty,oneof=derived_from supports contradicts related_to precedes follows part_of" doc:"With id: follow only this relation."`
	Depth       *int     `json:"depth,omitempty" validate:"omitnil,min=1,max=2" doc:"How many steps. Default: 1."`
}

// Neighbourhood is the result of explore_memory_graph. The first node is the start.
// Around an entity it has an EntityDetail, and no nodes or edges.
type Neighbourhood struct {
	*EntityDetail
	Nodes []Summary `json:"nodes"`
	Edges []Edge    `json:"edges"`
	// Truncated is set when there were more edges than fit.
	Truncated bool `json:"truncated,omitempty"`
}
