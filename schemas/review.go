package schemas

import "time"

// PagingArgs ask for one page of a workspace's list.
type PagingArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Cursor      string `json:"cursor,omitempty" validate:"max=200" doc:"The next_cursor of the page before."`
	Limit       int    `json:"limit,omitempty" validate:"min=0,max=100" doc:"How many to return. Default: 25."`
}

// MemoriesArgs ask for a page of memories, the latest to occur first.
type MemoriesArgs struct {
	PagingArgs
	Status Status `json:"status,omitempty" validate:"omitempty,oneof=active pending quarantined superseded expired archived" doc:"Default: active."`
	Kind   string `json:"kind,omitempty" validate:"max=200,kinds" doc:"Only these kinds, comma-separated."`
	Tag    string `json:"tag,omitempty" validate:"max=100" doc:"Only memories with this tag."`
	Pinned bool   `json:"pinned,omitempty" doc:"Only pinned memories."`
	Query  string `json:"query,omitempty" validate:"max=4000" doc:"Only memories whose text holds each of these words, in any letter case."`
	AsOf   string `json:"as_of,omitempty" validate:"omitempty,time" doc:"List what was current at this time (ISO 8601), whatever its status is now."`
}

// Card is a memory as a list shows it.
type Card struct {
	Summary
	Source     string    `json:"source"`
	Authority  Authority `json:"authority"`
	Pinned     bool      `json:"pinned"`
	Confidence float64   `json:"confidence"`
	Tags       []string  `json:"tags"`
	OccurredAt time.Time `json:"occurred_at"`
	CreatedAt  time.Time `json:"created_at"`
}

// MemoryPage is some of a workspace's memories.
type MemoryPage struct {
	Memories []Card `json:"memories"`
	// NextCursor is absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	Stats      Stats  `json:"stats"`
}

// ItemType says why something is in the Review Inbox.
type ItemType string

// The types of item.
const (
	PendingItem              = ItemType(Pending)
	QuarantinedItem          = ItemType(Quarantined)
	ConflictItem    ItemType = "conflict"
)

// InboxArgs ask for a page of the Review Inbox, newest first.
type InboxArgs struct {
	PagingArgs
	Type ItemType `json:"type,omitempty" validate:"omitempty,oneof=pending quarantined conflict" doc:"Only items of this type."`
}

// InboxItem is one question for a person.
type InboxItem struct {
	// Item names it in an answer: the draft's id, or for a conflict the ids of the newer and the older memory with "_" between.
	Item   string   `json:"item"`
	Type   ItemType `json:"type"`
	Reason string   `json:"reason"`
	// Memory is the draft, or the newer side of a conflict, and Body its text.
	Memory Card   `json:"memory"`
	Body   string `json:"body"`
	// Writer is who wrote the words in question, and WrittenAt when.
	Writer    string    `json:"writer"`
	WrittenAt time.Time `json:"written_at"`
	Touches   []Touch   `json:"touches"`
	// Sources are the memories that a draft was derived from.
	Sources []Summary `json:"sources,omitempty"`
	// Shortened is set if a list has left out some of the text or the touches.
	Shortened bool `json:"shortened,omitempty"`
	// Contested is set if the item contradicts something, so that both can be kept.
	Contested bool `json:"-"`
}

// The findings of a Touch that are not the gate's: a draft is the next version of a File, or adds to it.
const (
	Replacement Finding = "replaces"
	Addition    Finding = "extends"
)

// Touch sets some incoming words beside the stored ones that they bear on.
type Touch struct {
	Memory   Card    `json:"memory"`
	Finding  Finding `json:"finding"`
	Stored   string  `json:"stored"`
	Incoming string  `json:"incoming"`
}

// InboxCounts count what waits. Conflicts are counted up to ConflictsCounted.
type InboxCounts struct {
	Pending     int `json:"pending"`
	Quarantined int `json:"quarantined"`
	Conflicts   int `json:"conflicts"`
}

// ConflictsCounted is where counting a workspace's open conflicts stops.
const ConflictsCounted = 100

// Total counts the items of every type.
func (c InboxCounts) Total() int { return c.Pending + c.Quarantined + c.Conflicts }

// InboxPage is some of the Review Inbox.
type InboxPage struct {
	Items []InboxItem `json:"items"`
	// NextCursor is absent on the last page.
	NextCursor string      `json:"next_cursor,omitempty"`
	Counts     InboxCounts `json:"counts"`
}

// AnswerArgs give one answer to some items of the Review Inbox.
type AnswerArgs struct {
	WorkspaceID string   `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Items       []string `json:"items" validate:"required,min=1,max=100,dive,max=80" doc:"Each one's item, from the inbox."`
	Action      string   `json:"action" validate:"required,oneof=approve reject keep_both" doc:"In a conflict, approve takes the newer claim and reject the stored one."`
}

// Answered is what became of one item. If that failed, only Item and Failure are set.
type Answered struct {
	Item string `json:"item"`
	*ManageResult
	Failure *Error `json:"failure,omitempty"`
}

// AnswerResult has an entry for each item, in order.
type AnswerResult struct {
	Results []Answered `json:"results"`
}

// EditedAndApproved is the result of the approval. To undo it all, revert its decision, and then the edit's.
type EditedAndApproved struct {
	ManageResult
	// EditDecisionID is absent if the text was left as it was.
	EditDecisionID ID `json:"edit_decision_id,omitzero"`
}

// DecisionsArgs ask for a page of decisions, newest first.
type DecisionsArgs struct {
	PagingArgs
	Action   string `json:"action,omitempty" validate:"max=40" doc:"Only this action, such as merge or decay."`
	By       string `json:"by,omitempty" validate:"omitempty,oneof=person agent worker" doc:"Only what had this party behind it."`
	MemoryID string `json:"memory_id,omitempty" validate:"omitempty,id" doc:"Only decisions that name this memory."`
	Query    string `json:"query,omitempty" validate:"max=4000" doc:"Only decisions whose texts hold each of these words, in any letter case."`
	Loss     string `json:"loss,omitempty" validate:"omitempty,oneof=any retired dropped" doc:"Only decisions that retired a stored claim, or dropped incoming words as known, or either."`
}

// LossKind says how words went out of use.
type LossKind string

// The kinds of loss.
const (
	// LossRetired is a stored claim that stopped being current.
	LossRetired LossKind = "retired"
	// LossDropped is an incoming claim that was not stored, because it was taken for one that is.
	LossDropped LossKind = "dropped"
)

// Loss is one text that a decision took out of use, with the one that it kept instead, if any.
type Loss struct {
	Kind LossKind `json:"kind"`
	Lost string   `json:"lost"`
	Kept string   `json:"kept,omitempty"`
	// LostFrom and KeptIn are the memories that hold the texts. A dropped text is in none.
	LostFrom ID     `json:"lost_from,omitzero"`
	KeptIn   ID     `json:"kept_in,omitzero"`
	Reason   string `json:"reason,omitempty"`
}

// DecisionEntry is a decision with the memories that it changed.
type DecisionEntry struct {
	Decision
	// Memory is what it is about, unless that has been forgotten. Others are the first few that it also changed.
	Memory  *Summary  `json:"memory,omitempty"`
	Others  []Summary `json:"others,omitempty"`
	Losses  []Loss    `json:"losses,omitempty"`
	CanUndo bool      `json:"can_undo"`
}

// DecisionPage is some of a workspace's decisions.
type DecisionPage struct {
	Decisions []DecisionEntry `json:"decisions"`
	// NextCursor is absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	// Actions are all that occur in the workspace.
	Actions []string `json:"actions"`
}

// VersionsArgs ask for a page of a memory's earlier texts, newest first.
type VersionsArgs struct {
	ID     string `json:"id" validate:"required,id" doc:"The memory's id."`
	Cursor int    `json:"cursor,omitempty" validate:"min=0,max=1000000000" doc:"The next_cursor of the page before."`
}

// Revision is an earlier text, with the one that replaced it.
type Revision struct {
	Version
	NextTitle string `json:"-"`
	NextBody  string `json:"-"`
}

// VersionPage is some of a memory's earlier texts.
type VersionPage struct {
	Versions []Revision `json:"versions"`
	// NextCursor is absent on the last page.
	NextCursor int `json:"next_cursor,omitempty"`
}
