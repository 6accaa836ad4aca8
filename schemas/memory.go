package schemas

import (
	"slices"
	"time"
	"uuid"
)

// ID identifies any stored thing. The zero value means none.
type ID = uuid.UUID

// NewID returns an id that sorts after those made before it.
func NewID() ID { return uuid.NewV7() }

// Status says whether a memory is shown, and if not, why.
type Status string

// The statuses. Only Active memories are retrieved as current.
const (
	Active      Status = "active"
	Pending     Status = "pending"
	Quarantined Status = "quarantined"
	Superseded  Status = "superseded"
	Expired     Status = "expired"
	Archived    Status = "archived"
)

// Authority is High for what a person wrote, imported, approved or pinned.
type Authority string

// The authorities.
const (
	Low  Authority = "low"
	High Authority = "high"
)

// Period is a stretch of time that includes From and excludes Until.
type Period struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Memory is one stored memory. Its JSON form is what an export holds.
type Memory struct {
	ID          ID     `json:"id,omitzero"`
	WorkspaceID ID     `json:"-"`
	Kind        Kind   `json:"kind,omitzero"`
	Status      Status `json:"status,omitzero"`
	// ArchivedFrom is the status that restoring an Archived memory returns to.
	ArchivedFrom Status    `json:"archived_from,omitzero"`
	Authority    Authority `json:"authority,omitzero"`
	Pinned       bool      `json:"pinned,omitzero"`
	// Confidence is as stated and assessed. Show and rank by lifecycle.Confidence.
	Confidence float64 `json:"confidence,omitzero"`
	// Disputed is set while a later, active memory has an open conflict with this one. It is derived when the memory is read.
	Disputed bool `json:"-"`

	// Title and Body are as written, retired claims included. Show TextAt instead.
	Title   string `json:"title,omitzero"`
	Body    string `json:"body,omitzero"`
	Excerpt string `json:"excerpt,omitzero"`
	// Claims is empty unless Kind.HasClaims.
	Claims []Claim `json:"claims,omitzero"`
	// LastClaimID is the highest id that a claim had before it was taken out again. No id is given twice.
	LastClaimID int `json:"last_claim_id,omitzero"`
	// Version counts changes of the text, from 1.
	Version int `json:"version,omitzero"`
	// FormerWords are what the latest edits took out, other than claims, so that a search of the past finds them.
	FormerWords []FormerWords `json:"former_words,omitzero"`

	Tags       []string `json:"tags,omitzero"`
	Entities   []string `json:"entities,omitzero"`
	Domain     string   `json:"domain,omitzero"`
	SourceRefs []ID     `json:"source_refs,omitzero"`
	// Dates are the times that the text names, relative ones resolved against OccurredAt.
	Dates []Period `json:"dates,omitzero"`

	// Source is the name of the credential or person that wrote the memory, and AuthorID its id.
	Source   string `json:"source,omitzero"`
	AuthorID ID     `json:"author_id,omitzero"`
	// Moments written in sequence share a Thread, and count up by Position from 0.
	SessionID string `json:"session_id,omitzero"`
	Thread    ID     `json:"thread,omitzero"`
	Position  int    `json:"position,omitzero"`

	// OccurredAt is CreatedAt unless the writer gave a time, whose offset it keeps.
	OccurredAt time.Time `json:"occurred_at,omitzero"`
	CreatedAt  time.Time `json:"created_at,omitzero"`
	UpdatedAt  time.Time `json:"updated_at,omitzero"`
	// EndedAt is when the memory stopped being current. It is zero if it is current, or never was.
	EndedAt time.Time `json:"ended_at,omitzero"`
	// Gaps are the earlier periods for which it was archived or expired.
	Gaps []Period `json:"gaps,omitzero"`
	// ExpiresAt, unless zero, is when an active memory becomes Expired.
	ExpiresAt time.Time `json:"expires_at,omitzero"`

	// BaseStrength is the strength at LastUsedAt, from which it decays.
	BaseStrength float64   `json:"base_strength,omitzero"`
	LastUsedAt   time.Time `json:"last_used_at,omitzero"`
	Uses         int       `json:"uses,omitzero"`
	// Feedback is the sum of ratings and helpful outcomes; Failures counts misleading ones.
	Feedback int `json:"feedback,omitzero"`
	Failures int `json:"failures,omitzero"`

	// Fingerprint is equal for drafts of one kind that were written with the same text.
	Fingerprint int64 `json:"fingerprint,omitzero"`
	// Judged is false while the gate has only checked the memory for exact repeats.
	Judged bool `json:"judged,omitzero"`
	// AwaitsJudge is set on a Pending memory that needs no approval, and takes effect once the gate has judged it.
	AwaitsJudge bool `json:"awaits_judge,omitzero"`
	// VectorModel names the embedder that made Vectors; it is empty while they are missing.
	VectorModel string  `json:"vector_model,omitzero"`
	Vectors     Vectors `json:"-"`
	// LacksVectors is set while a File has the vectors of only some of its passages.
	LacksVectors bool `json:"-"`

	// Stamp is the workspace's change counter at the memory's latest change.
	Stamp int64 `json:"-"`
	// Forgotten marks a tombstone in a change feed. It has only ID, WorkspaceID and Stamp.
	Forgotten bool `json:"-"`
}

// FormerWords is text that a memory had until an edit replaced one of its versions.
type FormerWords struct {
	Version int       `json:"version"`
	Until   time.Time `json:"until"`
	Text    string    `json:"text"`
}

// Waits reports whether the memory is a draft that needs approval.
func (m *Memory) Waits() bool { return m.Status == Pending || m.Status == Quarantined }

// Clone returns a copy whose claims and scalar fields can be changed freely.
func (m *Memory) Clone() *Memory {
	clone := *m
	clone.Claims = slices.Clone(m.Claims)
	return &clone
}

// BackedByPerson reports whether a person stands behind any part of the memory.
func (m *Memory) BackedByPerson() bool {
	return m.Authority == High || slices.ContainsFunc(m.Claims, func(c Claim) bool { return c.BackedByPerson })
}

// Version is the text that a memory had before a change.
type Version struct {
	MemoryID ID      `json:"-"`
	Number   int     `json:"version"`
	Title    string  `json:"title"`
	Body     string  `json:"body"`
	Claims   []Claim `json:"-"`
	// WordsOnly is set if no undo will need more of Claims than their ids, texts and spans. The rest of them may not be kept.
	WordsOnly bool `json:"-" db:"-"`
	// ReplacedAt and ReplacedBy say when and by whom the next version was written.
	ReplacedAt time.Time `json:"replaced_at"`
	ReplacedBy string    `json:"replaced_by"`
}
